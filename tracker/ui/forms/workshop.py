"""Forms about items and the shared tools."""

from collections.abc import Callable

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.english import listed
from tracker.engine.model import Campaign, Item
from tracker.engine.values.fields import COUNT, NAME
from tracker.engine.values.names import match
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    fields_of,
    main_first,
)
from tracker.ui.dialogs.form import Form, edit_record
from tracker.ui.dialogs.menus import DO_NOTHING, DetailDialog, MenuAction
from tracker.ui.host import Host

MAIN_FIELDS = (
    *("name", "hp", "max_hp", "value", "level", "conditions", "group"),
    *("repair_time", "repair_uses"),
)


def item_fields(campaign: Campaign) -> list[FormField]:
    fields = fields_of(Item)
    usual = campaign.rules.items
    fields["kind"].offer(["item", "design"], closed=False)
    fields["crafted_by"].offer(each.name for each in campaign.characters.values())
    fields["group"].offer(list(campaign.groups()), closed=False)
    hints = {
        "hp": "the maximum",
        "max_hp": usual.hp,
        "level": usual.level,
        "size": usual.size,
        "quality": usual.quality,
    }
    for name, hint in hints.items():
        fields[name].hint = str(hint)
    fields["conditions"].closed = False
    stock = {each.name: f"{each.count:,} in stock" for each in campaign.stock.values()}
    fields["repair_uses"].offer(stock, closed=False)
    fields["repair_uses"].help = "The stock that a repair assumes, and beside it how many."
    return main_first(fields, *MAIN_FIELDS)


def new_item(app: Host, then: Callable[[Item], object], name: str = "") -> None:
    form = Form(
        "New item",
        item_fields(app.campaign),
        lambda run, values: run(edits.add_item, values),
        {"name": name},
        start="hp" if name else "",
        then=lambda report: then(report.value),
    )
    app.open(form)


def edit_item(app: Host, item: Item, start: str = "") -> None:
    edit_record(app, item, item_fields(app.campaign), edits.edit_item, start)


def remove_item(app: Host, item: Item) -> None:
    jobs = [job.label for job in app.campaign.jobs_on(item.id)]

    def remove() -> None:
        app.act(edits.remove_item, item.id, cancel_jobs=bool(jobs))

    if jobs:
        actions = [DO_NOTHING, MenuAction("x", "Remove it and cancel them", "", remove)]
        app.open(
            DetailDialog(
                f"Remove {item.name}?", [f"It is needed by {listed(jobs, 'and')}."], actions, [item]
            )
        )
    else:
        remove()


def other_tools(campaign: Campaign, name: str) -> dict[str, int]:
    return {each: count for each, count in campaign.tools.items() if each != name}


def edit_tool(app: Host, name: str = "", *, least: int = 0) -> None:
    """Open the form for a shared tool. The count that is filled in is at least `least`."""
    tools, context = app.campaign.tools, app.campaign.context
    named = [each for job in app.campaign.open_jobs() for each in job.order.tools or ()]
    tool = FormField("tool", "A job that names it holds one while it runs.")
    tool.offer([each for each in named if each not in tools], closed=False)
    count = FormField("count", "How many the crew has.", label="How many")

    def save(run: ActionRunner, values: Values) -> Report[None]:
        new = tool.read(values, NAME, context)
        changed = other_tools(app.campaign, name)
        changed[match(new, changed) or new] = count.read(values, COUNT, context)
        return run(edits.edit_campaign, {"tools": changed})

    values = {"tool": name, "count": str(max(least, tools.get(name, 1)))}
    start = "count" if name else ""
    form = Form(
        "Shared tool", [tool, count], save, values, watch=lambda now: now.tools, start=start
    )
    app.open(form)


def remove_tool(app: Host, name: str) -> None:
    opened = app.as_seen()
    others = other_tools(app.campaign, name)
    app.attempt(lambda: edits.edit_campaign(opened, {"tools": others}))

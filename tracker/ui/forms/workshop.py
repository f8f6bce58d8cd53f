"""Forms about items, faults, shared tools and the purse."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tracker.actions import edits
from tracker.actions.desk import Action, Report
from tracker.engine import fields
from tracker.engine.errors import Problems, Refusal, listed
from tracker.engine.events import Event
from tracker.engine.model import Campaign, Fault, Item, Job
from tracker.engine.names import match
from tracker.ui.dialogs.entries import YES_OR_NO, Entry, entries_of, reason
from tracker.ui.dialogs.form import Doer, Form, Values, what_it_logs
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.lazy import job_forms

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def item_entries(campaign: Campaign) -> list[Entry]:
    entries = entries_of(Item)
    entries["kind"].offer(["item", "design"], closed=False)
    entries["crafted_by"].offer(list(campaign.characters))
    entries["hp"].hint, entries["max_hp"].hint = "the maximum", str(campaign.rules.items.hp)
    # The usual item is a name and its damage, so those come first.
    return [entries[name] for name in dict.fromkeys(("name", "hp", "max_hp", "value", *entries))]


def new_item(app: "TrackerApp", then: Callable[[Item], object]) -> None:
    entries = item_entries(app.campaign)
    app.open(
        Form(
            "New item",
            entries,
            lambda do, values: do(edits.add_item, values),
            then=lambda report: then(report.value),
        )
    )


def edit_item(app: "TrackerApp", item: Item) -> None:
    def save(do: Doer, values: Values) -> Report[Item]:
        changes = {key: text for key, text in values.items() if key != "reason"}
        return do(edits.edit_item, item.name, changes, values.get("reason", ""))

    def watch(campaign: Campaign) -> object:
        found = campaign.items.get(item.name)
        return found and [getattr(found, name) for name in fields.editable(Item)]

    values = fields.shown(item, app.campaign.units)
    app.open(
        Form(
            f"Edit {item.name}",
            [*item_entries(app.campaign), reason()],
            save,
            values,
            only_changes=True,
            watch=watch,
        )
    )


def remove_item(app: "TrackerApp", item: Item) -> None:
    jobs = [job.label for job in app.campaign.open_jobs() if item.name in (job.item, job.design)]

    def remove() -> None:
        app.attempt(lambda: edits.remove_item(app.desk, item.name, cancel_jobs=bool(jobs)))

    if jobs:
        offers = [
            Offer("", "Leave it", "", lambda: None),
            Offer("x", "Remove it and cancel them", "", remove),
        ]
        app.open(Sheet(f"Remove {item.name}?", [f"It is needed by {listed(jobs, 'and')}."], offers))
    else:
        remove()


def faults(app: "TrackerApp", bearer: Item | Job) -> None:
    reference, desk = (
        bearer.number if isinstance(bearer, Job) else bearer.name,
        app.desk.based_on(app.view.revision),
    )

    def change(action: Action[Any, None], number: int) -> None:
        app.attempt(lambda: action(desk, reference, number))

    def add() -> None:
        entries = entries_of(Fault)
        entries["hidden"].hint = "yes" if app.campaign.rules.items.faults_start_hidden else "no"

        def save(do: Doer, values: Values) -> Report[None]:
            return do(
                edits.add_fault, reference, {key: text for key, text in values.items() if text}
            )

        app.open(Form(f"New fault on {bearer.name}", entries.values(), save))

    offers = []
    for number, fault in enumerate(bearer.faults, 1):
        if fault.hidden or fault.thought_fixed:
            offers.append(
                Offer(
                    "",
                    f"Reveal fault {number}",
                    "The players learn of it.",
                    partial(change, edits.reveal_fault, number),
                )
            )
        offers.append(
            Offer(
                "",
                f"Clear fault {number}",
                "It is gone.",
                partial(change, edits.clear_fault, number),
            )
        )
    if (
        isinstance(bearer, Item)
        and bearer.kind == "design"
        and any(not fault.hidden for fault in bearer.faults)
    ):
        order = {
            "who": bearer.crafted_by,
            "task": "design",
            "item": bearer.name,
            "name": f"Rectify {bearer.name}"[:120],
        }
        offers.insert(
            0, Offer("i", "Queue its rectification", "", lambda: job_forms.new_job(app, order))
        )
    lines = [f"Fault {number}: {fault}" for number, fault in enumerate(bearer.faults, 1)] or [
        "No faults."
    ]
    app.open(
        Sheet(f"Faults of {bearer.name}", lines, [*offers, Offer("n", "Add a fault", "", add)])
    )


def read_field(app: "TrackerApp", values: Values, name: str, kind: fields.Kind) -> Any:
    with (problems := Problems()).at(name):
        return kind.read(values[name], app.campaign.units)
    raise Refusal(problems)


def tool(app: "TrackerApp", name: str = "") -> None:
    tools = app.campaign.tools
    wanted = [
        each for job in app.campaign.open_jobs() for each in job.tools or () if each not in tools
    ]
    entries = [
        Entry("tool", "A job that names it holds one while it runs.").offer(wanted, closed=False),
        Entry("count", "How many the crew has."),
    ]

    def save(do: Doer, values: Values) -> Report[None]:
        new = read_field(app, values, "tool", fields.NAME)
        others = {each: count for each, count in app.campaign.tools.items() if each != name}
        changed = others | {
            match(new, others) or new: read_field(app, values, "count", fields.COUNT)
        }
        return do(edits.edit_campaign, {"tools": changed})

    values = {"tool": name, "count": str(tools.get(name, 1))}
    app.open(
        Form(
            "Shared tool",
            entries,
            save,
            values,
            watch=lambda now: now.tools,
            start="count" if name else "",
        )
    )


def remove_tool(app: "TrackerApp", name: str) -> None:
    others = {each: count for each, count in app.campaign.tools.items() if each != name}
    app.attempt(
        lambda: edits.edit_campaign(app.desk.based_on(app.view.revision), {"tools": others})
    )


def purse(app: "TrackerApp") -> None:
    kinds = {
        "income": "added to the purse",
        "expense": "taken from it",
        "balance": "the purse is set to this",
    }
    entries = [
        Entry("amount", "In credits."),
        Entry("kind", options=kinds, hint="income"),
        Entry("reason", "What it was for. Players see this, unless it is secret."),
        Entry("secret", "Players see the purse change, but not why.", YES_OR_NO, hint="no"),
    ]

    def save(do: Doer, values: Values) -> Report[None]:
        secret = read_field(app, {"secret": values["secret"] or "no"}, "secret", fields.FLAG)
        kind = read_field(app, {"kind": values["kind"] or "income"}, "kind", fields.Word(*kinds))
        if kind == "balance":
            return do(edits.set_purse, values["amount"], values["reason"], secret=secret)
        return do(
            edits.adjust_purse,
            values["amount"],
            values["reason"],
            secret=secret,
            spend=kind == "expense",
        )

    def preview(report: Report[None]) -> list[str]:
        return [f"Purse {app.campaign.credits:,} → {report.view.campaign.credits:,} cr"]

    app.open(Form("Purse", entries, save, preview=preview, preview_rows=2))


def correct_entry(app: "TrackerApp", event: Event) -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        difference = read_field(app, values, "amount", fields.SIGNED) - event.credits
        why = ": ".join(filter(None, (f"correction of line {event.number}", values["reason"])))
        return do(edits.adjust_purse, difference, why, secret=event.secret)

    entries = [Entry("amount", "The sum as it should have been. An expense is negative."), reason()]
    app.open(
        Form(
            f"Correct line {event.number}",
            entries,
            save,
            {"amount": str(event.credits)},
            preview=what_it_logs,
            preview_rows=2,
        )
    )

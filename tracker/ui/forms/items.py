"""Forms about an item."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.engine.errors import listed
from tracker.engine.model import Campaign, Item
from tracker.ui.dialogs.entries import Entry, entries_of
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import LEAVE_IT, Offer, Sheet
from tracker.ui.forms.records import edit_record

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def item_entries(campaign: Campaign) -> list[Entry]:
    entries, usual = entries_of(Item), campaign.rules.items
    entries["kind"].offer(["item", "design"], closed=False)
    entries["crafted_by"].offer(list(campaign.characters))
    hints = {
        "hp": "the maximum",
        "max_hp": usual.hp,
        "level": usual.level,
        "size": usual.size,
        "quality": usual.quality,
    }
    for name, hint in hints.items():
        entries[name].hint = str(hint)
    # The usual item is a name and its damage, so those come first.
    return [entries[name] for name in dict.fromkeys(("name", "hp", "max_hp", "value", *entries))]


def new_item(app: "TrackerApp", then: Callable[[Item], object], name: str = "") -> None:
    app.open(
        Form(
            "New item",
            item_entries(app.campaign),
            lambda do, values: do(edits.add_item, values),
            {"name": name},
            start="hp" if name else "",
            then=lambda report: then(report.value),
        )
    )


def edit_item(app: "TrackerApp", item: Item) -> None:
    edit_record(app, item.name, lambda now: now.items, item_entries(app.campaign), edits.edit_item)


def remove_item(app: "TrackerApp", item: Item) -> None:
    jobs = [job.label for job in app.campaign.jobs_on(item.name)]

    def remove() -> None:
        app.act(edits.remove_item, item.name, cancel_jobs=bool(jobs))

    if jobs:
        offers = [LEAVE_IT, Offer("x", "Remove it and cancel them", "", remove)]
        app.open(Sheet(f"Remove {item.name}?", [f"It is needed by {listed(jobs, 'and')}."], offers))
    else:
        remove()

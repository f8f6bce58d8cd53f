"""What the forms of characters and items share."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tracker.actions.opened import Action, Report
from tracker.engine import fields
from tracker.engine.model import Campaign, Character, Item
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values, reason, without
from tracker.ui.dialogs.form import Form

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def edit_record(
    app: "TrackerApp",
    name: str,
    records: Callable[[Campaign], Mapping[str, Character | Item]],
    entries: Iterable[Entry],
    action: Action[Any, Any],
    start: str = "",
) -> None:
    def save(do: Doer, values: Values) -> Report[Any]:
        return do(action, name, without(values, "reason"), values.get("reason", ""))

    def shown(campaign: Campaign) -> Values:
        found = records(campaign).get(name)
        return fields.shown(found, campaign.units) if found else {}

    rows, values = [*entries, reason()], shown(app.campaign)
    app.open(Form(f"Edit {name}", rows, save, values, only_changes=True, watch=shown, start=start))

"""Which record each name in a form's fields stands for."""

from collections.abc import Iterable, Iterator

from tracker.actions.opened import View
from tracker.actions.subjects import Record, Subject, in_play, name_of
from tracker.engine.lookup import number_in
from tracker.engine.model import Campaign, Character, Item, Named, Stock
from tracker.engine.values.names import fold
from tracker.ui.dialogs.entries import Entries, rows_of
from tracker.ui.dialogs.fields import FormField, Values

KINDS: dict[str, type[Named]] = {
    "character": Character,
    "purse": Character,
    "item": Item,
    "stock": Stock,
}


def record_named(campaign: Campaign, what: str, name: str) -> Record | None:
    if what == "job":
        return campaign.jobs.get(number_in(name) or 0)
    records = campaign.table_of(KINDS[what]).values()
    return next((each for each in records if fold(each.name) == fold(name)), None)


def with_new_names(field: FormField, text: str, new_names: Values) -> str:
    entries = Entries(field, text)
    renamed = [cells for cells in entries.rows if cells[0] in new_names]
    for cells in renamed:
        cells[0] = new_names[cells[0]]
        entries.whole.add(cells[0])
    return entries.text(field) if renamed else text


class References:
    """The record that each name in a form's fields stands for.

    A name keeps the record that it had when it was entered, even through a rename, until the GM
    retypes it.
    """

    def __init__(self) -> None:
        self.by_field: dict[str, dict[str, Subject]] = {}

    def note(self, view: View, field: FormField, text: str) -> None:
        known = self.by_field.get(field.name, {})
        found = {}
        for name, *_ in rows_of(field, text):
            if name in known:
                found[name] = known[name]
            elif name and (record := record_named(view.campaign, field.refers_to, name)):
                # A job goes by its number, which no rename changes.
                own_name = "" if field.refers_to == "job" else name_of(record)
                found[name] = Subject.seen(view, record, field.name, own_name)
        self.by_field[field.name] = found

    def forget(self, field: str, name: str) -> None:
        self.by_field.get(field, {}).pop(name, None)

    def follow_renames(self, campaign: Campaign, field: str) -> Values:
        """The new name for each of a field's names whose record has been renamed."""
        new_names = {}
        followed = {}
        for name, subject in self.by_field.get(field, {}).items():
            now = in_play(campaign, subject.record)
            if subject.name and now and name_of(now) != subject.name:
                new_names[name] = name_of(now)
                followed[name_of(now)] = subject._replace(name=name_of(now))
            else:
                followed[name] = subject
        self.by_field[field] = followed
        return new_names

    def subjects(self, fields: Iterable[str]) -> Iterator[Subject]:
        for field in fields:
            yield from self.by_field.get(field, {}).values()

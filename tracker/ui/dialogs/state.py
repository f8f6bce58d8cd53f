"""What has been typed into a form, where its cursor is and what was refused. It draws nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from tracker.actions.opened import View
from tracker.actions.subjects import Subject
from tracker.engine.errors import Problem, Refusal
from tracker.text import events as wording
from tracker.ui.dialogs.entries import Entries
from tracker.ui.dialogs.fields import LINE_BREAK, FormField, Values
from tracker.ui.dialogs.references import References, with_new_names

MOST_ERRORS = 3
MORE, AFRESH = "(more)", "(afresh)"
"""The names of the form's two rows that are not fields: More, and Start afresh."""
FieldsFor = Callable[[Values], Iterable[FormField]]


class FormDraft(NamedTuple):
    """The input of a form that was left unsaved."""

    values: Values
    typed: frozenset[str]


class FormState:
    def __init__(
        self,
        view: Callable[[], View],
        fields: Iterable[FormField] | FieldsFor,
        values: Mapping[str, str] | None = None,
        *,
        only_changes: bool = False,
        start: str = "",
    ) -> None:
        """`view` is called only for fields that name records, so a form may have no campaign."""
        self.view = view
        fixed = [] if callable(fields) else list(fields)
        self.fields_for: FieldsFor = fields if callable(fields) else lambda _: fixed
        self.fill_in: Callable[[], Values] = dict
        """Gives the values that follow from the typed ones, such as a task that suits the worker."""
        self.original = {
            name: text.replace("\n", LINE_BREAK) for name, text in (values or {}).items()
        }
        self.values: Values = dict(self.original)
        self.proposed: Values = {}
        """Values that are typed in for the GM when the form opens, and that count as changes."""
        self.fresh: Values = {}
        """The values before anything was typed."""
        self.only_changes = only_changes
        self.fields: dict[str, FormField] = {}
        self.at = start
        """The name of the row that has the cursor."""
        self.entries = Entries(FormField(""), "")
        self.typed: set[str] = set()
        """The names of the fields that the GM has typed in."""
        self.left: set[str] = set()
        """The names of the fields that the cursor has been in and left."""
        self.has_draft = self.more_is_open = self.is_typing = False
        self.errors: dict[str, str] = {}
        self.general_errors: list[str] = []
        self.references = References()
        self.row_subjects: dict[str, Subject] = {}

    @property
    def stops(self) -> dict[str, FormField]:
        """The rows that the cursor can be on, by name: the visible fields, More and Start afresh."""
        found = {name: each for name, each in self.fields.items() if not each.more}
        if self.more_is_open:
            found |= self.fields
        elif self.under_more:
            notes = {}
            for each in self.under_more:
                value = self.values.get(each.name, "")
                notes[each.label] = value if each.is_set(value) else ""
            found[MORE] = FormField("more", "Tab opens them, or type one.", notes)
        if self.has_draft:
            about = "This is the draft that you left. Enter here throws it away."
            found[AFRESH] = FormField("draft", about, label="Start afresh")
        return found

    @property
    def under_more(self) -> list[FormField]:
        return [each for each in self.fields.values() if each.more]

    @property
    def field(self) -> FormField:
        """The current field, or in a table the current cell."""
        field = self.stops[self.at]
        return field.second(self.entries.name) if field.second and self.entries.column else field

    def begin(self, draft: FormDraft | None = None) -> None:
        """Start from the form's first values, or from a draft."""
        self.values = self.original | self.proposed
        self.typed = set()
        self.left = set()
        self.fields = {}
        self.errors = {}
        self.general_errors = []
        self.has_draft = draft is not None
        self.references = References()
        self.refresh()
        self.fresh = dict(self.values)
        if draft:
            self.values = dict(draft.values)
            self.typed = set(draft.typed)
            self.fields = {}
            self.refresh()
        self.go_to(self.at)

    def draft(self) -> FormDraft | None:
        """The input to keep if the form is left now, or None if the GM has changed nothing."""
        if any(self.values.get(name, "") != self.fresh.get(name, "") for name in self.typed):
            return FormDraft(dict(self.values), frozenset(self.typed))
        return None

    def refresh(self) -> list[str]:
        """List the fields anew for the values. Returns those that name a renamed record."""
        renamed = self.follow_renames()
        self.values.update(self.fill_in())
        self.fields = {field.name: field for field in self.fields_for(self.values)}
        if self.at not in self.fields and self.at not in self.stops:
            self.at = next(iter(self.fields))
        self.note_records()
        return renamed

    def note_records(self) -> None:
        """Remember the records that the fields name or are about."""
        for name, field in self.fields.items():
            if field.refers_to:
                self.references.note(self.view(), field, self.values.get(name, ""))
            if field.about and name not in self.row_subjects:
                self.row_subjects[name] = Subject.seen(self.view(), field.about, name)

    def follow_renames(self) -> list[str]:
        """Give the fields the names that their records have now. Returns the changed fields."""
        renamed = []
        for name, field in self.fields.items():
            if not field.refers_to:
                continue
            if new_names := self.references.follow_renames(self.view().campaign, name):
                renamed.append(name)
                for values in (self.values, self.original, self.fresh):
                    if name in values:
                        values[name] = with_new_names(field, values[name], new_names)
        return renamed

    def subjects(self) -> Iterator[Subject]:
        """The records that the filled-in fields name or are about."""
        yield from (each for name, each in self.row_subjects.items() if self.values.get(name))
        yield from self.references.subjects(self.fields)

    def go_to(self, name: str, row: int = 0) -> None:
        if name != self.at:
            self.left.add(self.at)
        if name in self.fields and self.fields[name].more:
            self.more_is_open = True
        self.at = name
        self.is_typing = False
        self.entries = Entries(self.stops[name], self.values.get(name, ""), row)

    def stop_after(self, steps: int) -> str:
        """The name of the row so many steps from the cursor. Only a single step wraps around."""
        names = list(self.stops)
        index = names.index(self.at) + steps
        if abs(steps) == 1:
            return names[index % len(names)]
        return names[max(0, min(index, len(names) - 1))]

    def put(self, text: str) -> bool:
        """Put typed text in the current cell. Returns whether the field's value has changed."""
        self.typed.add(self.at)
        if not self.entries.column:
            self.references.forget(self.at, self.entries.name)
        if text != self.field.shown(self.entries.cell):
            self.entries.put(self.field.completed(text))
        value = self.entries.text(self.fields[self.at])
        if value == self.values.get(self.at, ""):
            return False
        self.values[self.at] = value
        self.is_typing = True
        self.errors.pop(self.at, None)
        return True

    def is_given(self, name: str) -> bool:
        """Whether a field's value was typed or came with the form, and was not filled in by it."""
        return name in self.typed or name in self.original

    def given(self) -> Values:
        """The text of each of the form's fields, or with `only_changes` of each that was changed."""
        given = {}
        for name in self.fields:
            text = self.values.get(name, "")
            if not self.only_changes or text != self.original.get(name, ""):
                given[name] = text.replace(LINE_BREAK, "\n")
        return given

    def field_of(self, problem: Problem) -> str | None:
        """The name of the field that a problem is about, or None if it is about none."""
        return next((name for name in problem.place if name in self.fields), None)

    def note_errors(self, refusal: Refusal) -> None:
        self.errors = {}
        self.general_errors = []
        for problem in refusal.problems:
            if name := self.field_of(problem):
                inner = problem.place[problem.place.index(name) + 1 :]
                self.errors.setdefault(name, wording.sentence(": ".join((*inner, problem.cause))))
            else:
                self.general_errors.append(wording.sentence(str(problem)))

    def error_texts(self) -> list[str]:
        named = [
            f"{field.label}: {self.errors[name]}"
            for name, field in self.fields.items()
            if name in self.errors
        ]
        return [*self.general_errors, *named][:MOST_ERRORS]

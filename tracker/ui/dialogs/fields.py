"""A form's fields as data, and how a form runs its action."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, ParamSpec, TypeVar

from tracker.actions.opened import Action, OpenCampaign, Report, View
from tracker.actions.subjects import Record
from tracker.engine.errors import refusals_at
from tracker.engine.values.clock import Context
from tracker.engine.values.fields import (
    Flag,
    Integer,
    Kind,
    ListOf,
    Reference,
    TableOf,
    Word,
    editable,
)
from tracker.engine.values.names import fold, is_same_thing, keyword, spoken, title
from tracker.text import events as wording
from tracker.text.labels import LABELS
from tracker.ui.widgets.lines import Line

Values = dict[str, str]
LINE_BREAK = "⏎"
"""The character that stands for a note's line break in the one-line editor."""
NUMBER_LAST = re.compile(r"(?P<name>[^=]+?) (?P<value>[-+]?\d[^=]*)")
NUMBER_FIRST = re.compile(r"(?P<value>\d[\d,]*)x? (?P<name>[^=]+)")
BETWEEN_ROWS = re.compile(r"(?<!\d),|,(?!\d{3})")
"""A comma, unless it parts the thousands of a number."""
P = ParamSpec("P")
T = TypeVar("T")


@dataclasses.dataclass
class FormField:
    name: str
    help: str = ""
    options: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """The values that can be picked, each with a short note to show beside it."""
    closed: bool = True
    """Whether the value must be an option. If so, typing the start of an option picks it."""
    many: bool = False
    """Whether the field takes several values on one line, separated by commas."""
    hint: str = ""
    """The value that applies if the field is left blank, shown dimmed in its place."""
    label: str = ""
    more: bool = False
    """Whether the field is hidden until the form's More row is opened."""
    rows: bool = False
    """Whether the field has a row for each entry. Its value is still one comma-separated text."""
    second: Callable[[str], "FormField"] | None = None
    """Gives the field for a row's second cell from its first, such as a count beside a name."""
    keywords: bool = False
    """Whether the values are keys such as `arm_bomb`, which are shown with spaces."""
    by_note: bool = False
    """Whether the options are job numbers, whose notes are then searched and shown too."""
    masked: bool = False
    """Whether the value is a secret, and is drawn as dots."""
    aside: str = ""
    """A dimmed text at the right end of the field, such as "of 40" after an item's HP."""
    refers_to: str = ""
    """What the field's names stand for: a character, a purse, an item, stock or a job."""
    about: Record | None = None
    """The record that this row is about, in a form with a row for each of several."""

    def __post_init__(self) -> None:
        self.label = self.label or LABELS.get(self.name) or title(self.name)

    def offer(self, options: Iterable[str], *, closed: bool = True) -> "FormField":
        self.options = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
        self.closed = closed
        return self

    def matches(self, text: str) -> list[str]:
        """The options that typed text could mean, the likeliest first."""
        typed = keyword(text)
        if self.by_note and (number := typed.lstrip("#")).isdigit():
            return [option for option in self.options if option == f"#{number}"]
        ranks = {}
        for option in self.options:
            word = keyword(self.options[option] if self.by_note else option)
            is_the_plural = self.refers_to == "stock" and is_same_thing(text, option)
            fits = (word == typed, is_the_plural, word.startswith(typed), f"_{typed}" in word)
            if any(fits):
                ranks[option] = fits.index(True)
        return sorted(ranks, key=ranks.__getitem__)

    def completed(self, text: str) -> str:
        """The option that typed text stands for, or the text itself if it stands for none."""
        if self.many or not text.strip() or text in self.options:
            return text
        if self.second and not self.matches(text) and (rows := self.rows_typed_in(text)):
            return rows
        if self.closed:
            return next(iter(self.matches(text)), text)
        if self.refers_to == "stock":
            # Any other text is new stock, so a later word of a listed name doesn't pick that name.
            for each in self.matches(text):
                if is_same_thing(text, each) or fold(each).startswith(fold(text)):
                    return each
        return text

    def rows_typed_in(self, text: str) -> str:
        """The rows in a cell such as `hull -9, pump -2`. It is blank if none of them is known."""
        typed = [each.strip() for each in BETWEEN_ROWS.split(text) if each.strip()]
        found = [self.name_and_number(each) for each in typed]
        if not any(found):
            return ""
        return ", ".join(
            row or self.completed(each) for row, each in zip(found, typed, strict=True)
        )

    def name_and_number(self, text: str) -> str:
        """Both cells of a row as `name=value`, if they are typed in one: `5 parts` or `hull -9`."""
        for form in (NUMBER_LAST, NUMBER_FIRST):
            parts = form.fullmatch(text.strip())
            if parts is None:
                continue
            name = self.completed(parts["name"])
            # New stock's name may end in a number, as `Mk 2` does, but seldom starts with one.
            is_new_stock = self.refers_to == "stock" and not self.closed and form is NUMBER_FIRST
            if name in self.options or is_new_stock:
                return f"{name}={parts['value']}"
        return ""

    def shown(self, value: str) -> str:
        return spoken(value) if self.keywords else value

    def is_set(self, value: str) -> bool:
        return value not in ("", self.hint)

    def suggestion(self, text: str) -> str:
        """The typed text, extended to the first option that starts with it, if there is one."""
        last = text.rpartition(",")[2].lstrip() if self.many else text
        if not last:
            return text
        for option in map(self.shown, self.options):
            if fold(option).startswith(last.casefold()):
                return text + option[len(last) :]
        return text

    def read(self, values: Values, kind: Kind, context: Context) -> Any:
        """The field's text, or its hint if it is blank or hidden, parsed as `kind`."""
        with refusals_at(self.name):
            return kind.read(values.get(self.name) or self.hint, context)


def fields_of(record: type, names: Iterable[str] | None = None) -> dict[str, FormField]:
    """A form field for each editable field of a record class, or for those in `names`, by name."""
    found = {}
    for name in names or editable(record):
        declared = editable(record)[name]
        field = found[name] = FormField(name, declared.help).offer(declared.kind.choices)
        kind, default = declared.kind, declared.default
        each = kind.each if isinstance(kind, ListOf | TableOf) else kind
        # A few dice read best on one line.
        field.many = isinstance(kind, ListOf) and isinstance(each, Integer)
        field.rows = each is not kind and not field.many
        field.keywords = isinstance(each, Word)
        named = kind.key if isinstance(kind, TableOf) else each
        field.refers_to = named.what if isinstance(named, Reference) else ""
        if isinstance(kind, TableOf):
            field.second = count_cell(kind.bare or "")
        if isinstance(kind, Flag):
            field.hint = "" if default is None else kind.choices[default]
        elif isinstance(default, str) or (
            isinstance(kind, Integer) and type(default) is int and default >= 0
        ):
            field.hint = str(default)
    return found


def count_cell(usual: str) -> Callable[[str], FormField]:
    return lambda name: FormField("count", f"The number for {name}.", hint=usual, label="Number")


def main_first(fields: Mapping[str, FormField], *main: str) -> list[FormField]:
    """The fields as a list: those named in `main` first, in that order, and the rest under More."""
    for name, field in fields.items():
        field.more = name not in main
    return [fields[name] for name in dict.fromkeys((*main, *fields)) if name in fields]


def yes_or_no(name: str, help: str, *, usual: str = "no", label: str = "") -> FormField:
    return FormField(name, help, hint=usual, label=label).offer(["no", "yes"])


def without(values: Values, *names: str) -> Values:
    return {name: text for name, text in values.items() if name not in names}


def filled(values: Values) -> Values:
    return {name: text for name, text in values.items() if text}


def reason() -> FormField:
    return FormField("reason", "Why, for the log. Players don't see it.")


class ActionRunner(NamedTuple):
    """Runs a form's action: for real, or as a dry run that saves nothing."""

    opened: OpenCampaign
    dry_run: bool = False

    def __call__(self, action: Action[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Report[T]:
        if not self.dry_run:
            return action(self.opened, *args, **kwargs)
        game, value = action.preview(self.opened, *args, **kwargs)
        # The view has revision 0, since a dry run is never stored.
        return Report("", View(game.campaign, 0), value, game.events)


def logged_lines(report: Report[Any]) -> list[Line]:
    return [wording.line(event) for event in report.events] or ["Nothing would change."]

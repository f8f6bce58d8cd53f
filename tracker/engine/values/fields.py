"""Fields are declared once, on dataclasses. Files, forms, commands and the store read them here."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tracker.engine.english import nearest, quote
from tracker.engine.errors import Problems, Refusal, unknown
from tracker.engine.values.comma_lists import join, split
from tracker.engine.values.names import LONGEST_NAME, fold, keyword

if TYPE_CHECKING:
    from tracker.engine.values.clock import Context

LARGEST_NUMBER = 10**12
LONGEST_NOTE = 10_000
REQUIRED: Any = dataclasses.MISSING

# Controls, direction overrides and lone surrogates: a terminal would act on them or fail.
UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
INTEGER = re.compile(r"[+-]? ?(\d{1,30}|[1-9]\d{0,2}([, ]\d{3}){1,9})(\.00?)?")
SCIENTIFIC = re.compile(r"[+-]?\d(\.\d{1,20})?e\+?\d{1,2}", re.IGNORECASE)
DOTTED = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
UNIT = r"(?:credits?|creds?|cr\.?|gp|[$€£¥₡])"
CURRENCY = re.compile(rf"(?:^|(?<=^[+-])) ?{UNIT} ?(?=[\d+-])|(?<=\d) ?{UNIT}$", re.IGNORECASE)
"""The unit of an amount, on either side: -Cr103,870, $2 or 40 credits."""
YES = ("yes", "y", "true", "on", "1", "x", "✓", "✔")
NO = ("no", "n", "false", "off", "0")

R = TypeVar("R")
Values = Mapping[str, Any]


class Kind:
    """One type of value. `read` accepts what `write` (TOML) and `show` (text) give.

    A kind that reads the same in every campaign, such as a number, can be called with no context.
    """

    hint = "TEXT"
    choices: tuple[str, ...] = ()
    what = ""
    """The sort of record that a value names, such as "item"; empty if the value is no name."""

    def read(self, raw: Any, context: Context) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> Any:
        return value

    def show(self, value: Any, context: Context) -> str:
        return str(self.write(value))


class Text(Kind):
    def __init__(self, limit: int, *, lines: bool = False, what: str = "") -> None:
        self.limit, self.lines, self.what = limit, lines, what

    def read(self, raw: Any, context: Context | None = None) -> str:
        if type(raw) not in (str, int, float):
            raise Refusal(f"{quote(raw)} is not text. Put it in quotes.")
        text = unicodedata.normalize("NFC", str(raw)).strip()
        if len(text) > self.limit:
            raise Refusal(
                f"{quote(text)} has {len(text):,} characters. The most is {self.limit:,}."
            )
        if UNSAFE.search(text):
            raise Refusal(f"{quote(text)} holds a control character. Take it out.")
        if self.lines:
            return "\n".join(text.replace("\t", " ").splitlines())
        if not text:
            raise Refusal("it is blank. Give it a name.")
        return " ".join(text.split())


@lru_cache(maxsize=1024)
def word_in(text: str) -> str:
    """Text as a checked keyword. It is cached, since a campaign repeats a few words very often."""
    return keyword(NAME.read(text))


class Word(Kind):
    hint = "WORD"

    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def read(self, raw: Any, context: Context) -> str:
        word = word_in(raw) if isinstance(raw, str) else keyword(NAME.read(raw, context))
        if self.choices and word not in self.choices:
            raise unknown("choice", raw, self.choices)
        return word


class Choice(Word):
    def __init__(self, members: type[StrEnum], *only: StrEnum) -> None:
        self.members = {member.value: member for member in only or members}
        self.choices = tuple(self.members)

    def read(self, raw: Any, context: Context) -> Any:
        exact = self.members.get(raw) if isinstance(raw, str) else None
        return exact or self.members[super().read(raw, context)]

    def write(self, value: Any) -> str:
        return str(value)


class Reference(Kind):
    """The id of a character, an item, stock or a job; 0 for none. It is typed and shown as a name."""

    def __init__(self, what: str) -> None:
        self.what = what

    def read(self, raw: Any, context: Context) -> int:
        return context.find(self.what, raw)

    def show(self, value: Any, context: Context) -> str:
        return f"#{value}" if self.what == "job" else context.name_of(value)


class Raw(Kind):
    """A value that the tracker wrote for itself: a number, text, or a list or table of those."""

    def read(self, raw: Any, context: Context) -> Any:
        if isinstance(raw, list | tuple):
            return tuple(self.read(part, context) for part in raw)
        if isinstance(raw, dict):
            return {self.read(key, context): self.read(raw[key], context) for key in raw}
        if not isinstance(raw, int | str) or UNSAFE.search(str(raw)):
            raise Refusal(f"{quote(raw)} is not a value that the tracker wrote.")
        return raw


class Integer(Kind):
    hint = "N"

    def __init__(self, low: int = 0, high: int = LARGEST_NUMBER, *, credits: bool = False) -> None:
        self.low, self.high, self.credits = low, high, credits

    def bare(self, raw: Any) -> str:
        """A typed number with plain spaces and a plain minus sign, and without a unit of credits."""
        text = " ".join(str(raw).replace("−", "-").split())
        return CURRENCY.sub("", text) if self.credits else text

    def read(self, raw: Any, context: Context | None = None) -> int:
        if type(raw) is int and self.low <= raw <= self.high:
            return raw
        number = raw
        text = self.bare(raw) if isinstance(raw, str) else ""
        if text and INTEGER.fullmatch(text):
            number = int(re.sub("[, ]", "", text.partition(".")[0]))
        elif text and SCIENTIFIC.fullmatch(text) and Decimal(text) == int(Decimal(text)):
            number = int(Decimal(text))
        elif text and DOTTED.fullmatch(text):
            raise Refusal(
                f"{quote(raw)} could mean {text.replace('.', '')} or {float(text):g}. "
                "Write a whole number with no dot."
            )
        elif isinstance(raw, float) and raw.is_integer():
            number = int(raw)
        if type(number) is not int:
            raise Refusal(f"{quote(raw)} is not a whole number, such as {max(self.low, 12)}.")
        if not self.low <= number <= self.high:
            bound = f"least is {self.low:,}" if number < self.low else f"most is {self.high:,}"
            raise Refusal(f"{quote(raw)} is out of range. The {bound}.")
        return number


class Factor(Kind):
    hint = "X"

    def __init__(self, low: float = 0, high: float = 1000) -> None:
        self.low, self.high = low, high

    def read(self, raw: Any, context: Context) -> float:
        try:
            number = float(str(raw))
        except ValueError:
            raise Refusal(f"{quote(raw)} is not a number, such as 0.5.") from None
        if not self.low <= number <= self.high:
            raise Refusal(f"{quote(raw)} is out of range. Use {self.low:g} to {self.high:g}.")
        return int(number) if number.is_integer() else number


class Flag(Kind):
    hint = "yes|no"
    choices = ("no", "yes")

    def read(self, raw: Any, context: Context | None = None) -> bool:
        word = fold(str(raw))
        if word not in (*YES, *NO):
            raise Refusal(f"{quote(raw)} is neither yes (true) nor no (false).")
        return word in YES

    def show(self, value: Any, context: Context | None = None) -> str:
        return "yes" if value else "no"


def names_for(kind: Kind, context: Context, text: str = "") -> Iterable[str]:
    """The existing names that a list of this kind may hold."""
    return context.names(kind.what, text) if kind.what else ()


def parts_of(text: str, kind: Kind, context: Context) -> list[str]:
    return split(text, names_for(kind, context, text) if "," in text else ())


class ListOf(Kind):
    hint = "A,B"

    def __init__(self, each: Kind, *, unique: bool = False) -> None:
        self.each, self.unique = each, unique

    def read(self, raw: Any, context: Context) -> tuple[Any, ...]:
        parts = parts_of(raw, self.each, context) if isinstance(raw, str) else raw
        if not isinstance(parts, list | tuple):
            parts = [parts]
        problems = Problems()
        found = []
        for part in parts:
            try:
                found.append(self.each.read(part, context))
            except Refusal as refusal:
                problems.add(refusal.problems)
        problems.refuse_any()
        return tuple({fold(str(v)): v for v in found}.values() if self.unique else found)

    def write(self, value: Any) -> list[Any]:
        return [self.each.write(part) for part in value]

    def show(self, value: Any, context: Context) -> str:
        names = names_for(self.each, context) if len(value) > 1 else ()
        return join([self.each.show(part, context) for part in value], names)


class TableOf(Kind):
    hint = "A=1,B=2"

    def __init__(self, key: Kind, each: Kind, *, bare: str | None = None) -> None:
        """`bare` is the value of a key that is typed alone."""
        self.key, self.each, self.bare = key, each, bare

    def pair(self, text: str) -> tuple[str, str]:
        key, equals, value = text.rpartition("=")
        if not equals and self.bare is None:
            raise Refusal(f"{quote(text)} lacks its value. Write name=value.")
        return (key, value) if equals else (text, self.bare or "")

    def pairs(self, raw: str | dict[Any, Any], context: Context) -> Iterable[tuple[Any, Any]]:
        if isinstance(raw, dict):
            return raw.items()
        return map(self.pair, parts_of(raw, self.key, context))

    def read(self, raw: Any, context: Context) -> dict[Any, Any]:
        if not isinstance(raw, str | dict):
            raise Refusal(f"{quote(raw)} is not a table, such as {{ name = 1 }}.")
        problems = Problems()
        found = {}
        seen = set()
        for key, value in self.pairs(raw, context):
            try:
                name = self.key.read(key, context)
                if fold(str(name)) in seen:
                    raise Refusal("it is given twice. Keep one.")
                seen.add(fold(str(name)))
                found[name] = self.each.read(value, context)
            except Refusal as refusal:
                problems.add(refusal.problems, quote(key.strip())[1:-1])
        problems.refuse_any()
        return found

    def write(self, value: Any) -> dict[str, Any]:
        return {str(key): self.each.write(each) for key, each in value.items()}

    def show(self, value: Any, context: Context) -> str:
        keys = (self.key.show(key, context) for key in value)
        shown = (self.each.show(each, context) for each in value.values())
        return join([f"{key}={each}" for key, each in zip(keys, shown, strict=True)])


class Nested(Kind):
    def __init__(self, record: type) -> None:
        self.record = record

    def read(self, raw: Any, context: Context) -> Any:
        return read(self.record, raw, context)

    def write(self, value: Any) -> dict[str, Any]:
        return write(value)

    def show(self, value: Any, context: Context) -> str:
        return str(value)


REQUEST_WORDS = Text(500)
NAME = Text(LONGEST_NAME)
NOTE = Text(LONGEST_NOTE, lines=True)
WORD = Word()
FLAG = Flag()
RAW = Raw()
COUNT = Integer()
ID = Integer()
SIGNED = Integer(-LARGEST_NUMBER)
CREDITS = Integer(credits=True)
SIGNED_CREDITS = Integer(-LARGEST_NUMBER, credits=True)
FACTOR = Factor()
TOOL = Text(LONGEST_NAME, what="tool")
TOOLS = ListOf(TOOL, unique=True)
NAMES = ListOf(NAME, unique=True)
# The tracker's own totals and text may pass the limits on input.
TOTAL = Integer(-(2**63) + 1, 2**63 - 1)
PROSE = Text(100 * LONGEST_NOTE, lines=True)


def per_type(function: Callable[[type], R]) -> Callable[[type], R]:
    """Cache a function of a class. Unlike `functools.cache`, its type accepts any class."""
    return cache(function)


class Field(NamedTuple):
    name: str
    kind: Kind
    default: Any
    help: str
    """The help text. Forms and commands leave out a field that has none."""


def declare(kind: Kind, default: Any = REQUIRED, help: str = "") -> Any:
    metadata = {"field": (kind, default, help)}
    if isinstance(default, dict):
        return dataclasses.field(default_factory=dict, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


@per_type
def declared(record: type) -> dict[str, Field]:
    every = dataclasses.fields(record)
    return {f.name: Field(f.name, *f.metadata["field"]) for f in every if f.metadata}


@per_type
def editable(record: type) -> dict[str, Field]:
    return {name: field for name, field in declared(record).items() if field.help}


@per_type
def required(record: type) -> tuple[str, ...]:
    return tuple(name for name, field in declared(record).items() if field.default is REQUIRED)


def read_values(
    fields: Mapping[str, Field], raw: Any, context: Context, needed: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The values of a table, each read by its field's kind.

    A blank stands for the field's default.
    """
    if not isinstance(raw, Mapping):
        raise Refusal(f"{quote(raw)} is not a table of keys and values.")
    problems = Problems()
    values = {}
    seen = set()
    for key, value in raw.items():
        field = fields.get(key) or fields.get(keyword(key))
        if field is None:
            usual = [name for name, each in fields.items() if each.help]
            offered = fields if not usual or nearest(key, fields, 0.8) else usual
            problems.add(unknown("key", key, offered).problems)
        elif field.name in seen:
            problems.add("it is given twice. Keep one.", field.name)
        elif isinstance(value, str) and not value.strip():
            if field.default is not REQUIRED:
                values[field.name] = {} if field.default == {} else field.default
            elif field.name not in needed:
                needed = (*needed, field.name)
        else:
            seen.add(field.name)
            try:
                values[field.name] = field.kind.read(value, context)
            except Refusal as refusal:
                problems.add(refusal.problems, field.name)
    for name in needed:
        if name not in seen:
            problems.add(f"it is missing. {fields[name].help}".strip(), name)
    problems.refuse_any()
    return values


def read(record: type[R], raw: Any, context: Context) -> R:
    return record(**read_values(declared(record), raw, context, required(record)))


def entered(record: type[R], raw: Values, context: Context) -> R:
    """A new record from a form or a command."""
    return record(**read_values(editable(record), raw, context, required(record)))


def revised(old: R, raw: Values, context: Context) -> R:
    """A copy of a record with the changes from a form or a command."""
    return changed(old, **read_values(editable(type(old)), raw, context))


def write(record: object) -> dict[str, Any]:
    values = vars(record)
    return {
        name: field.kind.write(values[name])
        for name, field in declared(type(record)).items()
        if values[name] != field.default
    }


def show(record: object, name: str, context: Context) -> str:
    """A field's value as a GM would type it."""
    field = declared(type(record))[name]
    value = getattr(record, name)
    if value is None or value is REQUIRED:
        return ""
    text = field.kind.show(value, context)
    if not text and field.default is None:
        return "none"
    return text


def shown(record: object, context: Context) -> dict[str, str]:
    return {name: show(record, name, context) for name in editable(type(record))}


_blank: Callable[[type], Any] = object.__new__


def clone(record: R) -> R:
    """A shallow copy of a record.

    That is enough, as its tuples and dicts are never changed in place.
    """
    copy: R = _blank(type(record))
    copy.__dict__ = record.__dict__.copy()
    return copy


def changed(record: R, **values: Any) -> R:
    """A copy of a record with these values. `dataclasses.replace` is too slow for the forecast."""
    copy: R = _blank(type(record))
    copy.__dict__.update(record.__dict__, **values)
    return copy


@dataclasses.dataclass
class Change:
    """A field's value before and after, each as it would be typed."""

    what: str = declare(PROSE)
    before: str = declare(PROSE, "")
    after: str = declare(PROSE, "")

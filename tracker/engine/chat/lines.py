"""Reads a job from one line: `WHO TASK [WHAT] [TIME] [with NAME and NAME] [key=value ...]`.

It knows only the names that it is given, so the players' board can use it too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine.english import listed, quote
from tracker.engine.errors import Refusal, unknown
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.clock import Context
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import (
    FLAG,
    NAME,
    WORD,
    Choice,
    ListOf,
    Nested,
    TableOf,
    Text,
    declare,
)
from tracker.engine.values.names import LONGEST_NAME, fold, keyword, match, spoken, title

LONGEST_LINE, MOST_LINES = 500, 500
LINE = Text(LONGEST_LINE)
EXAMPLE = "Bo repair Water pump 1d"
BULLET = re.compile(r"(?:[-*•·◦‣–—+>]+|\d{1,3}[.)]) ?")
TIME_STAMP = re.compile(r"(?i)\[[^]]*\d:\d\d[^]]*\] ?|\d{1,2}:\d\d(?: ?[ap]m)? ")
SPEAKER = re.compile(r"(?:<([^>]+)>:?|([^:]+):) ?(.*)")
WILL = re.compile(r"(?i)^(?:i['’]ll|i will|i|will) ")
OPTION = re.compile(r"(?:^| )([\w-]+) ?=")
QUOTED = re.compile(r'["“]([^"“”]*)["”]')
NUMBER_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
NUMBERS = {word: str(n) for n, word in enumerate(NUMBER_WORDS)} | {"a": "1", "an": "1"}
MOST_TIME_WORDS = 7
OTHER_VERBS = {"repair": "fix", "study": "learn", "training": "train", "construct": "build"}

Words = Sequence[str]


class Subject(StrEnum):
    """What a line's WHAT is, for a task."""

    ITEM = auto()
    NEW_ITEM = auto()
    ITEM_OR_NAME = auto()
    PATIENT = auto()
    SKILL = auto()
    NAME = auto()


@dataclass
class TaskWords:
    subject: Subject = declare(Choice(Subject))
    needs_time: bool = declare(FLAG, False)


@dataclass
class Person:
    name: str = declare(NAME)
    skills: tuple[str, ...] = declare(ListOf(WORD), ())
    tasks: dict[str, TaskWords] = declare(TableOf(WORD, Nested(TaskWords)), {})
    player: str = declare(NAME, "")


@dataclass
class Vocabulary:
    """All that a line may name."""

    people: tuple[Person, ...] = declare(ListOf(Nested(Person)), ())
    items: tuple[str, ...] = declare(ListOf(NAME), ())

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.people]

    @property
    def called(self) -> dict[str, str]:
        """By each name that they go by: the whole, and its first word if no other has that."""
        firsts = Counter(fold(name.split()[0]) for name in self.names)
        short = {name.split()[0]: name for name in self.names}
        usable = {w: name for w, name in short.items() if firsts[fold(w)] == 1 and fold(w) != "the"}
        return usable | {name: name for name in self.names}


class Reading(NamedTuple):
    what: str
    time: str = ""
    companions: tuple[str, ...] = ()
    companions_first: bool = False
    """Whether they stood before the time."""


def numbered_lines(text: str) -> dict[int, str]:
    """The lines that aren't blank, by their numbers."""
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t\xa0\ufeff")}
    if len(lines) > MOST_LINES:
        raise Refusal(f"there are {len(lines):,} lines. The most at once is {MOST_LINES}.")
    return lines


def read_line(
    line: str, known: Vocabulary, context: Context, keys: Iterable[str] = ()
) -> dict[str, str]:
    """A job's values, as a form would give them. `keys` are those that it may set with `=`."""
    text = from_the_worker(LINE.read(line.lstrip("\ufeff"), context), known)
    text, options = split_options(text, list(keys))
    starts = people_at(text.replace(":", ": ", 1).split(), known) or people_at(text.split(), known)
    if not starts:
        raise unknown("character", (text.split() or [""])[0].rstrip(":,"), known.names)
    refusals = []
    for who, rest in starts:
        try:
            person = known.people[known.names.index(who)]
            return with_options(
                read_task(person, WILL.sub("", " ".join(rest)).split(), known, context, options),
                options,
            )
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def from_the_worker(text: str, known: Vocabulary) -> str:
    """Without a bullet, a chat's time or a player's name. A player of one character stands for them."""
    for mark in (TIME_STAMP, BULLET):
        if not people_at(text.split(), known) and (found := mark.match(text)):
            text = text[found.end() :]
    if not (said := SPEAKER.fullmatch(text)):
        return text
    speaker, rest = said[1] or said[2], said[3]
    theirs = [
        each.name for each in known.people if each.player and fold(each.player) == fold(speaker)
    ]
    if theirs and people_at(rest.split(), known):
        return rest
    if match(speaker, known.called):
        return f"{speaker} {rest}"
    return f"{theirs[0]} {rest}" if len(theirs) == 1 else text


def people_at(words: Words, known: Vocabulary) -> list[tuple[str, Words]]:
    called = known.called
    return [(called[name], rest) for name, rest in leading(words, called)]


def leading(words: Words, names: Iterable[str]) -> list[tuple[str, Words]]:
    """The names that the words start with, the longest first, each with the words after it."""
    found = []
    for name in names:
        start = fold(" ".join(words[: (size := len(name.split()))]))
        if fold(name) in (start, start.rstrip(":,.")):
            found.append((name, words[size:]))
    return sorted(found, key=lambda each: len(each[1]))


def split_options(text: str, keys: list[str]) -> tuple[str, dict[str, str]]:
    """A value runs to the next key, so it needs quotes only if it holds one."""
    unquoted = QUOTED.sub(lambda found: "_" * len(found[0]), text)
    marks = list(OPTION.finditer(unquoted))
    if not marks:
        return text, {}
    if not keys:
        raise Refusal("a request names only who, the task, what, the time and with whom.")
    if keyword(marks[0][1]) not in keys:
        raise unknown("key", marks[0][1], keys)
    marks, options = [mark for mark in marks if keyword(mark[1]) in keys], dict[str, str]()
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        if (key := keyword(mark[1])) in options:
            raise Refusal("it is given twice. Keep one.", key)
        value = text[mark.end() : end].strip().rstrip(",.")
        options[key] = whole[1] if (whole := QUOTED.fullmatch(value)) else value
    return text[: marks[0].start()].rstrip(","), options


def with_options(values: dict[str, str], options: dict[str, str]) -> dict[str, str]:
    for key in options.keys() & values.keys() - {"name"}:
        raise Refusal("it is given twice. Keep one.", key)
    return values | options


def spellings(task: str) -> set[str]:
    """`arm_bomb` may be typed as `arms bomb`, and `modify` as `modifies`."""
    verb, _, rest = spoken(task).partition(" ")
    verbs = {verb, OTHER_VERBS.get(task, verb)}
    forms = {f for v in verbs for f in (v, f"{v}s", f"{v}es", re.sub("y$", "ies", v))}
    return {task, f"{task}s", f"{spoken(task)}s", *(f"{form} {rest}".strip() for form in forms)}


def read_task(
    person: Person, words: Words, known: Vocabulary, context: Context, options: dict[str, str]
) -> dict[str, str]:
    choices = [
        *((task, "") for task in person.tasks),
        *(("check", skill) for skill in person.skills),
    ]
    found = [
        (len(rest), spelt != spoken(skill or task), task, skill, rest)
        for task, skill in choices
        for spelt, rest in leading(words, spellings(skill or task))
        if task in person.tasks
    ]
    if not words:
        raise Refusal(f"say what {person.name} does, as in {quote(EXAMPLE)}.")
    if not found:
        typed, every = words[0].rstrip(":,."), (spoken(skill or task) for task, skill in choices)
        raise unknown(f"task of {person.name}'s called", typed, every)
    best = min(found, key=lambda each: each[:2])
    _, _, task, skill, rest = best
    if len({each[2:4] for each in found if each[:2] == best[:2]}) > 1:
        raise Refusal(f"{quote(words[0])} could be a task or a skill. Use the job form for it.")
    about = person.tasks[task]
    values = {"who": person.name, "task": task} | ({"skill": skill} if skill else {})
    values |= read_rest(person, about.subject, rest, known, context)
    if about.needs_time and "time" not in values | options:
        raise Refusal("it is missing. Give the working time, such as 6h or 2d.", "time")
    what = values.get("item") or values.get("patient") or title(values.get("skill", ""))
    usual = f"{what} check" if skill else f"{title(task)} {what}".strip()
    return {"name": usual[:LONGEST_NAME]} | values


def read_rest(
    person: Person, subject: Subject, words: Words, known: Vocabulary, context: Context
) -> dict[str, str]:
    """What follows the task."""
    skills = [spoken(skill) for skill in person.skills]
    kind, names = {
        Subject.PATIENT: ("character", [*known.called]),
        Subject.SKILL: (f"skill of {person.name}'s called", skills),
    }.get(subject, ("item", known.items))
    every = list(readings(words, known, context))
    named = [
        each._replace(what=name)
        for each in every
        if subject is not Subject.NAME and (name := named_in(each.what, names))
    ]
    if len(named := list(dict.fromkeys(named))) > 1:
        raise Refusal(
            f"it could be about {listed(quote(each.what) for each in named)}. Put the name in quotes."
        )
    reading = named[0] if named else free_reading(every, words, known, context)
    key = {Subject.PATIENT: "patient", Subject.SKILL: "skill"}.get(subject, "item")
    if not named and subject in (Subject.NAME, Subject.ITEM_OR_NAME):
        key = "name"
    elif not named and subject is not Subject.NEW_ITEM and reading.what:
        refusal = unknown(kind, reading.what, names)
        if subject is Subject.SKILL:
            raise Refusal(f"{refusal} To learn a new skill, first put it on their sheet at 0.")
        raise refusal
    elif not reading.what and subject in (Subject.PATIENT, Subject.NEW_ITEM):
        raise Refusal(f"it is missing. Name the {key} after the task.", key)
    if not named and reading.what and reading.companions_first:
        raise Refusal(
            f"{quote('with ' + reading.companions[0])} could be part of the name, or name a helper. "
            "Put the name in quotes, or the helpers after the time."
        )
    if subject is Subject.PATIENT:
        reading = reading._replace(what=known.called[reading.what])
    if subject is Subject.SKILL and len(reading.companions) > 1:
        raise Refusal("a lesson has one teacher. Name one after `with`.", "teacher")
    companions = (
        {"teacher": "".join(reading.companions)}
        if subject is Subject.SKILL
        else {"helpers": join([*reading.companions])}
    )
    values = {key: keyword(reading.what) if key == "skill" else reading.what, "time": reading.time}
    return {name: value for name, value in (values | companions).items() if value}


def named_in(what: str, names: Iterable[str]) -> str | None:
    typed = whole[1] if (whole := QUOTED.fullmatch(what.rstrip(".,"))) else what
    ways = (typed, typed.rstrip(".,"), without_the(typed), without_the(typed.rstrip(".,")))
    return next(filter(None, (match(way, names) for way in ways)), None)


def without_the(text: str) -> str:
    return re.sub(r"(?i)^the ", "", text)


def free_reading(
    every: list[Reading], words: Words, known: Vocabulary, context: Context
) -> Reading:
    """Where WHAT is no known name: the reading that leaves the least for it."""
    reading = every[0]
    own = QUOTED.sub("_", reading.what).split()
    for at, word in enumerate(map(fold, own)):
        if word == "with" and any(time for time, _ in times_at_end(own[:at], context)):
            named = map(str.strip, re.split(r",|\band\b", " ".join(own[at + 1 :]).rstrip(".")))
            if stranger := next((n for n in named if n and not match(n, known.called)), ""):
                raise unknown("character", stranger, known.names)
            raise Refusal('a name is missing after "with" or "and".')
    if own and re.fullmatch(r"\d+d\d+[a-z]+", fold(own[-1])):
        JOB_TIME.read(own[-1], context)
    what = reading.what.rstrip(".,")
    return reading._replace(
        what=whole[1] if (whole := QUOTED.fullmatch(what)) else without_the(what)
    )


def readings(words: Words, known: Vocabulary, context: Context) -> Iterator[Reading]:
    """Each way to part the words, those with the shortest WHAT first. `with` may precede the time."""
    found = [
        (what, time, companions, False)
        for companions, before in companions_at_end(words, known)
        for time, what in times_at_end(before, context)
    ]
    found += [
        (what, time, companions, True)
        for time, before in times_at_end(words, context)
        for companions, what in companions_at_end(before, known)
        if time and companions
    ]
    for what, time, companions, first in sorted(found, key=lambda each: len(each[0])):
        yield Reading(" ".join(what), time, companions, first)


def times_at_end(words: Words, context: Context) -> Iterator[tuple[str, Words]]:
    yield "", words
    for start in range(max(0, len(words) - MOST_TIME_WORDS), len(words)):
        first = NUMBERS.get(fold(words[start]), words[start])
        text = " ".join((first, *words[start + 1 :])).rstrip(".,")
        with suppress(Refusal):
            JOB_TIME.read(text, context)
            has_for = start and fold(words[start - 1]) == "for"
            yield text, words[: start - bool(has_for)]


def companions_at_end(words: Words, known: Vocabulary) -> Iterator[tuple[tuple[str, ...], Words]]:
    yield (), words
    for start in (at for at, word in enumerate(words) if fold(word) == "with"):
        rest, names = words[start + 1 :], []
        while found := people_at(rest, known):
            name, rest = found[0]
            names.append(name)
            rest = rest[1:] if len(rest) > 1 and fold(rest[0]) in ("and", "&", "+") else rest
        if names and not rest:
            yield tuple(names), words[:start]

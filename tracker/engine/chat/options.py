"""The key=value options at the end of a line."""

import re
from typing import NamedTuple

from tracker.engine.chat.drafts import Draft
from tracker.engine.english import quote
from tracker.engine.errors import unknown
from tracker.engine.model import Order
from tracker.engine.values.fields import editable
from tracker.engine.values.names import keyword

KEY = re.compile(r"(?:^| )([^\W\d][\w-]{0,40}) ?=(?![=>)])")
QUOTED = re.compile(r'["“]([^"“”]*)["”]')


class Options(NamedTuple):
    text: str
    """The line without its options."""
    values: dict[str, str]
    problem: str = ""


def split_options(line: str) -> Options:
    """A value runs to the next key, so it needs quotes only if it holds one."""
    keys = list(editable(Order))
    marks = list(KEY.finditer(QUOTED.sub(lambda found: "_" * len(found[0]), line)))
    if not marks:
        return Options(line, {})
    problem = ""
    if keyword(marks[0][1]) not in keys:
        if not re.match(r"\S", line[marks[0].end() :]):
            return Options(line, {})
        cause = str(unknown("key", marks[0][1], keys))
        problem = cause[0].upper() + cause[1:]
    text = line[: marks[0].start()]
    marks = [mark for mark in marks if keyword(mark[1]) in keys]
    ends = [mark.start() for mark in marks[1:]] + [len(line)]
    values: dict[str, str] = {}
    for mark, end in zip(marks, ends, strict=False):
        value = line[mark.end() : end].strip().rstrip(",.")
        if keyword(mark[1]) in values:
            problem = f"{quote(line[mark.start() : end])} repeats a key."
        elif in_quotes := QUOTED.fullmatch(value):
            values[keyword(mark[1])] = in_quotes[1]
        else:
            values[keyword(mark[1])] = value
    return Options(text, values, problem)


def set_options(draft: Draft, options: Options, *, is_a_request: bool) -> None:
    if is_a_request and (options.values or options.problem):
        draft.confirm("A request can't set key=value. Go on without that?")
        return
    if options.problem:
        draft.confirm(f"{options.problem} Go on without it?")
    draft.options = options.values


def apply_options(draft: Draft) -> None:
    """Set the values that were typed as key=value. Each answers the question about its key."""
    is_a_job = "task" in draft.values
    for key, value in draft.options.items():
        said = draft.values.get(key)
        if not (is_a_job or said or key == "secret"):
            draft.confirm(f"{key}= is only for a new job. Go on without it?")
            continue
        draft.questions = [each for each in draft.questions if each.key != key]
        if said and key not in (*draft.assumed, "name", "purse"):
            draft.ask_for(key, f"The {key} is given twice. Which is meant?", [value, said])
        draft.assumed = [each for each in draft.assumed if each != key]
        draft.values[key] = value

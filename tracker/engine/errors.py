"""The one kind of error that users see."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tracker.engine.english import listed, nearest, quote

MOST_CHOICES_LISTED = 14


class Problem(NamedTuple):
    place: tuple[str, ...]
    cause: str

    def __str__(self) -> str:
        return ": ".join((*self.place, self.cause))


class Refusal(Exception):
    """An error for the user: what was asked was not done, and nothing changed."""

    def __init__(self, cause: str | Iterable[Problem], *place: str) -> None:
        found = [Problem((), cause)] if isinstance(cause, str) else cause
        self.problems = [Problem((*place, *each.place), each.cause) for each in found]

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems(list[Problem]):
    """Gathers refusals, so that all of them are reported at once."""

    @contextmanager
    def at(self, *place: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.add(refusal.problems, *place)

    def add(self, cause: str | Iterable[Problem], *place: str) -> None:
        self.extend(Refusal(cause, *place).problems)

    def refuse_any(self) -> None:
        if self:
            raise Refusal(self)


@contextmanager
def refusals_at(*place: str) -> Iterator[None]:
    """Say where a refusal arose: in which table, record or field."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.problems, *place) from None


def advice_for(error: OSError) -> str:
    """The operating system's message for an error, with advice on what to do about it."""
    for codes, advice in (
        ((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space and try again."),
        (
            (errno.EACCES, errno.EPERM, errno.EROFS),
            "Ask its owner for access, or choose another place.",
        ),
        ((errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST), "Check the path."),
    ):
        if error.errno in codes:
            return f"{error.strerror}. {advice}"
    return f"{error.strerror or error}."


def unknown(what: str, value: object, choices: Iterable[str], *place: str) -> Refusal:
    """The refusal of an unknown name. It offers the nearest of `choices`, or else lists them."""
    known = list(choices)
    advice = ""
    if close := nearest(str(value), known):
        advice = f' Did you mean "{close}"?'
    elif known:
        more = ["…"] if len(known) > MOST_CHOICES_LISTED else []
        advice = f" Use {listed(known[:MOST_CHOICES_LISTED] + more)}."
    return Refusal(f"there is no {what} {quote(value)}.{advice}", *place)

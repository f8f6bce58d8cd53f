"""Small pieces of English that messages share: quotes, lists and plurals."""

from collections.abc import Iterable

LONGEST_QUOTE = 60


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quote(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value).lstrip(" ")
    cut = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"
    return f'"{printable(cut)}"'


def listed(words: Iterable[str], last: str = "or") -> str:
    *most, final = list(words) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def credits_text(credits: int, *, signed: bool = False) -> str:
    return f"{credits:+,} cr" if signed else f"{credits:,} cr"


def counted(number: int, thing: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {thing}{ending}"


def nearest(value: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    spelt = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(value[:200].casefold(), spelt, n=1, cutoff=cutoff)
    return spelt[close[0]] if close else None

"""Lists as they are typed: parts between commas, where a name may itself hold a comma."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterable

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.values.names import fold

THOUSANDS = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
LONGEST_LIST = 10_000


def in_quotes(part: str) -> str:
    return '"{}"'.format(part.replace('"', '""'))


def split(text: str, names: Iterable[str] = ()) -> list[str]:
    """The parts of a typed list.

    It is not split inside double quotes, one of `names` or `a=1,500`.
    """
    if len(text) > LONGEST_LIST:
        raise Refusal(f"{quote(text)} is too long. The most is {LONGEST_LIST:,} characters.")
    if fold(text) == "none":
        return []
    text = " ".join(unicodedata.normalize("NFC", text).split())
    typed = fold(text).replace(" ", "")
    for_pattern = (n for n in names if "," in n and fold(n).replace(" ", "") in typed)
    known = sorted(set(for_pattern), key=len, reverse=True)
    patterns = (" ?, ?".join(re.escape(p.strip()) for p in name.split(",")) for name in known)
    whole = "".join(f"({pattern})|" for pattern in patterns)

    def protected(found: re.Match[str]) -> str:
        name = next((n for n, typed in zip(known, found.groups(), strict=False) if typed), "")
        if found["plain"] is None and not name:
            return found[0]
        return in_quotes((name or found["plain"]) + (found["value"] or ""))

    text = re.sub(
        rf"""(?:^|(?<=,)) ?(?:"(?:[^"]|"")*+|(?:{whole}(?P<plain>[^,=]++(?==)))"""
        r"(?P<value> ?=[^,]*+(?:(?<=\d),\d{3})*)?(?= ?(?:,|$)))",
        protected,
        text,
        flags=re.IGNORECASE,
    )
    return [part for part in next(csv.reader([text], skipinitialspace=True)) if part.strip()]


def join(parts: Iterable[str], names: Iterable[str] = ()) -> str:
    """Parts as a typed list that `split` reads back.

    A part that begins one of `names` is quoted.
    """
    special = {"none", *(fold(name.partition(",")[0]) for name in names if "," in name)}
    return ", ".join(
        in_quotes(p) if re.search('[,"]', p) or fold(p) in special else p for p in parts
    )


def without_thousands(text: str) -> str:
    """Text without the commas in numbers such as 1,200, which don't divide a list."""
    return THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)

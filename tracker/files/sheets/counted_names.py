"""Names of stock that hold their count, such as `Flare (5)` or `3x Javelin`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.model import Campaign
from tracker.engine.values.names import LONGEST_NAME, fold
from tracker.files.sheets.rows import DASHES, Rows

COUNT = r"(?P<count>\d+(?:,\d{3})*)"
FORMS = (
    re.compile(rf"(?P<name>.+?) ?\((?:[x×] ?)?{COUNT}(?: ?[x×])?\)"),
    re.compile(rf"{COUNT} ?[x×] (?P<name>\D.*)"),
    re.compile(rf"(?P<name>.*\D) [x×] ?{COUNT}"),
)
"""The ways to write a count in a name. A size, such as `2 x 4 plank`, is none of them."""


class CountedName(NamedTuple):
    name: str
    number: str


def counted_names(campaign: Campaign, rows: Rows, keys: Sequence[str]) -> dict[int, CountedName]:
    """The name and the count in each row of stock whose count is in its name, by row number.

    A name is kept whole if its row has a count, or if the campaign has stock of that very name.
    """
    listed = {fold(each.name) for each in campaign.stock.values()}
    found = {}
    for number, row in rows.items():
        cells = dict(zip(keys, row, strict=False))
        name = cells.get("name", "")
        has_a_count = cells.get("count", "") not in ("", *DASHES)
        if has_a_count or len(name) > LONGEST_NAME or fold(name) in listed:
            continue
        for form in FORMS:
            if parts := form.fullmatch(name):
                found[number] = CountedName(parts["name"], parts["count"])
                break
    return found

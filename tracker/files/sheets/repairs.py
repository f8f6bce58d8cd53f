"""A ship sheet's columns Repair time and Parts needed, as a GM would type them in a form."""

import re
from collections.abc import Iterable

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.values import comma_lists
from tracker.engine.values.fields import UNIT
from tracker.engine.values.names import fold, singular
from tracker.files.sheets.counted_names import COUNT, FORMS
from tracker.files.sheets.rows import NOTHING

UNIT_IN_HEADER = re.compile(r"(?<![a-z])(?:h|hrs|hours|days|weeks)(?![a-z])")
BARE_NUMBER = re.compile(r"[\d.]+|\d*d\d+")
SEPARATOR = re.compile(r";|(?: and | & | ?\+ ?)(?=\d|an? )")
PART_FORMS = (
    re.compile(r"(?P<name>.+?) ?[=:] ?(?P<count>[^=:]*)"),
    *FORMS,
    re.compile(rf"{COUNT} (?P<name>.+)"),
)
ARTICLE = re.compile(r"^(?:an?|one) ", re.IGNORECASE)
NOT_A_NAME = re.compile(rf"[\W\d]*(?:{UNIT}[\W\d]*)?|\d*(?:d|[./–-])\d+ .*", re.IGNORECASE)
"""A part that is only a number or credits, or whose count is dice, a fraction or a range."""
BY_DAMAGE = re.compile(
    r"(?:\b(?:per|for each|for every) |/ ?)(?:\d+ ?)?(?:hp|hit points?|points?)\b"
)
"""The end of a rate, as in `2 days per HP`."""
COUNT_AND_NAME = re.compile(r"\d+ ?x? [^\W\d]")


def refuse_a_rate(cell: str, example: str) -> None:
    if BY_DAMAGE.search(fold(cell)):
        raise Refusal(
            f"{quote(cell)} depends on the damage. Give it for a whole repair, such as {example}, "
            "or leave the column out."
        )


def holds_parts(cells: Iterable[str]) -> bool:
    """Whether a column's cells name parts, where they might only count them."""
    return any(COUNT_AND_NAME.match(cell) for cell in cells)


def time_text(cell: str, header: str) -> str:
    """A repair's time. A bare number takes the unit in a header such as `Repair time (days)`."""
    if fold(cell) in NOTHING:
        return ""
    refuse_a_rate(cell, "6 days")
    unit = UNIT_IN_HEADER.search(fold(header))
    return f"{cell} {unit[0]}" if unit and BARE_NUMBER.fullmatch(cell) else cell


class PartsReader:
    """Reads cells such as `4 spare parts, 1 fuse`. A name and its plural are the same stock."""

    def __init__(self, listed: Iterable[str]) -> None:
        names = list(listed)
        self.exact = {fold(name): name for name in names}
        self.by_singular = {singular(fold(name)): name for name in names}

    def text(self, cell: str) -> str:
        """The cell as a list of `name=count`."""
        if fold(cell) in NOTHING:
            return ""
        refuse_a_rate(cell, "4 spare parts")
        listed = SEPARATOR.sub(", ", comma_lists.without_thousands(cell))
        parts = comma_lists.split(listed, self.exact.values())
        return comma_lists.join([self.part(each.strip()) for each in parts])

    def part(self, text: str) -> str:
        name, count = self.name_and_count(text)
        if NOT_A_NAME.fullmatch(name):
            raise Refusal(f"{quote(text)} is not a count and a name, such as 4 spare parts.")
        known = self.exact.get(fold(name))
        return f"{known or self.by_singular.setdefault(singular(fold(name)), name)}={count}"

    def name_and_count(self, text: str) -> tuple[str, str]:
        if fold(text) in self.exact:
            return text, "1"
        for form in PART_FORMS:
            if parts := form.fullmatch(text):
                return parts["name"], parts["count"]
        return ARTICLE.sub("", text), "1"

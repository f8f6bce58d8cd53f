"""Which columns of numbers in a crew's sheet are skills, and whether they are Ratings or bonuses."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from tracker.engine.edits.skills import HIGHEST_LIKELY_BONUS
from tracker.engine.values.names import keyword
from tracker.files.sheets.rows import DASHES, Rows

SKILLS_FILE = Path(__file__).with_name("usual_skills.toml")
SCORE = re.compile(r"(?P<sign>[+−-])? ?(?P<number>\d{1,3})(?:\.00?)? ?(?P<percent>%)?")


@cache
def usual_skills() -> frozenset[str]:
    """The names of the usual games' skills, spelt as keys."""
    lists = tomllib.loads(SKILLS_FILE.read_text(encoding="utf-8"))
    return frozenset(keyword(name) for names in lists.values() for name in names.split(","))


def cells_at(rows: Rows, at: int) -> list[str]:
    """The filled cells of the column with the index `at`."""
    cells = (row[at] for row in rows.values() if at < len(row))
    return [cell for cell in cells if cell and cell not in DASHES]


def holds_scores(cells: Sequence[str]) -> bool:
    """Whether a column holds Ratings or bonuses. Half will do, so that a bad cell gets an error."""
    return bool(cells) and 2 * sum(map(bool, map(SCORE.fullmatch, cells))) >= len(cells)


def kind_of_score(cell: str) -> str:
    """`bonus` for a cell with a sign, `rating` for one too high for a bonus, and otherwise blank."""
    if (score := SCORE.fullmatch(cell)) is None:
        return ""
    if score["sign"]:
        return "bonus"
    is_high = int(score["number"]) > HIGHEST_LIKELY_BONUS
    return "rating" if is_high or score["percent"] else ""


def kinds_of_scores(cells: Iterable[str]) -> set[str]:
    return set(map(kind_of_score, cells)) - {""}


def is_unclear_score(cell: str) -> bool:
    """Whether a cell is a low number with no sign, which may be a Rating or a bonus."""
    return bool(SCORE.fullmatch(cell)) and not kind_of_score(cell)

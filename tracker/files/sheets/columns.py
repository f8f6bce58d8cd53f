"""Finds a sheet's header, the table that it holds, and what each column is taken for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from tracker.engine.document.sections import NAMED
from tracker.engine.edits.skills import skill_type
from tracker.engine.english import quote
from tracker.engine.errors import Refusal, unknown
from tracker.engine.model import Campaign, Named
from tracker.engine.validation.skills import fixed_sides
from tracker.engine.values import fields
from tracker.engine.values.names import fold, pick
from tracker.files.sheets import wages
from tracker.files.sheets.counted_names import CountedName, counted_names
from tracker.files.sheets.headers import (
    OTHER_NAMES,
    TABLES,
    header_word,
    may_head_names,
    usual_headers,
    usual_keys,
)
from tracker.files.sheets.other_rows import headings_and_totals
from tracker.files.sheets.repairs import holds_parts
from tracker.files.sheets.rows import MOST_TITLE_ROWS, Rows, Sheet, letters
from tracker.files.sheets.scores import cells_at, holds_scores, kinds_of_scores, usual_skills
from tracker.files.sheets.wages import WAGE

SKILL_ROW = ("skill", "kind", "focus", "value", "trained", "ranks", "xp")
"""The columns that give one skill in a sheet with a row per skill, as `csv characters` writes."""
SKILL, RANKS = "_skill", "_ranks"
"""The endings of the column keys for a skill's score and its ranks, as in `piloting_skill`."""
WITHHELD = (
    *("note", "tools", "credits", WAGE, "away_for", "kind", "group", "conditions", "repair_uses"),
    *SKILL_ROW[:3],
)
"""The keys, besides the skills', that players would read and that a record can do without."""
NAMED_SKILL = re.compile(r"skill:?_(.+)|(.+)_skill")
SKILL_SCORE = re.compile(r"(.+?)(?:_bonus|_rating|_total|_mod|_%)?")
NUMBER = re.compile(r"[+-]?\d[\d,./ ]*")


@dataclass(frozen=True)
class Choices:
    """The GM's choices for importing a sheet.

    A blank choice is guessed from the sheet's headers.
    """

    sheet: str = ""
    table: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The key to read each column as, by the column's header or letter. A blank leaves it out."""
    update: bool = False
    wage_every: str = ""
    """How often the wages are paid that don't say so themselves."""


@dataclass
class Column:
    letter: str
    header: str
    key: str = ""
    """The field or the skill that the column is read as. Blank if the column is left out."""
    is_hidden: bool = False
    score: str = ""
    """For a new skill: `rating` or `bonus`, as which a low number with no sign is read."""

    @property
    def label(self) -> str:
        return quote(self.header)[1:-1] or self.letter


@dataclass
class Layout:
    table: str
    columns: list[Column]
    header_row: int
    """The number of the header's row, or 0 if the cells came with no header."""
    rows: Rows
    """The rows under the header that hold records."""
    rivals: list[str]
    """Other tables that fit the headers as well as `table`. If there are any, the GM must pick."""
    skipped: Rows = field(default_factory=dict)
    """The headings and the totals under the header, which are not among `rows`."""
    hidden: Rows = field(default_factory=dict)
    """Those of `rows` that the workbook hides."""
    counted: dict[int, CountedName] = field(default_factory=dict)
    """The rows of stock whose count is written in the name, by row number."""

    @property
    def keys(self) -> list[str]:
        return [each.key for each in self.columns]

    def records_in(self, campaign: Campaign) -> dict[int, Named]:
        """The campaign's record of the same name, for each row that has one, by row number."""
        if self.table not in NAMED or "name" not in self.keys:
            return {}
        at = self.keys.index("name")
        names = {number: row[at] for number, row in self.rows.items() if at < len(row)}
        names |= {number: each.name for number, each in self.counted.items()}
        records = {fold(each.name): each for each in campaign.table_of(NAMED[self.table]).values()}
        return {
            number: records[fold(name)] for number, name in names.items() if fold(name) in records
        }

    @property
    def left_out(self) -> list[Column]:
        """The sheet's columns that have a header or a value, but are not imported."""
        filled = {at for row in self.rows.values() for at, cell in enumerate(row) if cell}
        return [
            each
            for at, each in enumerate(self.columns)
            if not each.key and (each.header or at in filled)
        ]

    @property
    def possible_skills(self) -> list[Column]:
        """The columns of a crew's sheet that are left out, but hold numbers as a skill's would."""
        if self.table != "characters":
            return []
        return [
            each
            for at, each in enumerate(self.columns)
            if not each.key and each.header and holds_scores(cells_at(self.rows, at))
        ]


def layout_of(campaign: Campaign, sheet: Sheet, choices: Choices) -> Layout:
    """Guess a sheet's header row, its table and each column's key, following the GM's `choices`.

    A choice that names no real column, key or table is refused.
    """
    top, headers = headers_of(campaign, sheet.rows, choices)
    chosen = chosen_words(headers, choices.columns)
    below = {number: row for number, row in sheet.rows.items() if number > top}
    words = [
        chosen[at] if at in chosen else guessed_word(campaign, header, cells_at(below, at))
        for at, header in enumerate(headers)
    ]
    if choices.table:
        table, rivals = pick("table", choices.table, TABLES, "table"), []
    else:
        table, *rivals = best_tables(campaign, words)
    words = with_hidden_withheld(campaign, table, words, sheet.hidden_columns - chosen.keys())
    keys = column_keys(campaign, sheet, table, words, chosen)
    columns = [
        Column(letters(at), header, key, at in sheet.hidden_columns)
        for at, (header, key) in enumerate(zip(headers, keys, strict=True))
    ]
    skipped = headings_and_totals(below, keys, sheet.bold_rows) if "name" in keys else {}
    rows = {number: row for number, row in below.items() if number not in skipped}
    hidden = {number: row for number, row in rows.items() if number in sheet.hidden_rows}
    counted = counted_names(campaign, rows, keys) if table == "stock" else {}
    choose_scores(campaign, columns, rows)
    return Layout(table, columns, top, rows, rivals, skipped, hidden, counted)


def usual_skill_in(header: str) -> str:
    """The skill of the usual games that a header such as `Piloting bonus` names, or a blank."""
    parts = SKILL_SCORE.fullmatch(header_word(header))
    return parts[1] if parts and parts[1] in usual_skills() else ""


def guessed_word(campaign: Campaign, header: str, cells: list[str]) -> str:
    """A header spelt as a key. The cells decide whether a usual skill's name or Parts is one."""
    skill = usual_skill_in(header)
    if skill and holds_scores(cells) and is_new_skill(campaign, skill):
        return skill + SKILL
    if header_word(header) in ("parts", "spares", "materials") and holds_parts(cells):
        return "parts_needed"
    return header_word(header)


def is_new_skill(campaign: Campaign, skill: str) -> bool:
    """Whether a sheet may choose a skill's die. A name like a house rule's skill is no new one."""
    try:
        return fixed_sides(campaign, skill) is None
    except Refusal:
        return False


def choose_scores(campaign: Campaign, columns: list[Column], rows: Rows) -> None:
    """Set `score` on each column of a new skill, so that all its cells are for the same die.

    A spreadsheet drops the sign from +7. So a usual skill's low numbers are bonuses, unless some
    skill in the sheet has Ratings.
    """
    kinds = {
        at: kinds_of_scores(cells_at(rows, at))
        for at, column in enumerate(columns)
        if column.key.endswith(SKILL)
    }
    has_ratings = any("rating" in each for each in kinds.values())
    for at, found in kinds.items():
        column = columns[at]
        if not is_new_skill(campaign, column.key.removesuffix(SKILL)):
            continue
        if len(found) == 1:
            (column.score,) = found
        elif not (found or has_ratings) and usual_skill_in(column.header):
            column.score = "bonus"


def headers_of(campaign: Campaign, rows: Rows, choices: Choices) -> tuple[int, list[str]]:
    """The number of the header's last row, or 0 if there is no header, and each column's header."""
    top = header_row_of(campaign, rows, choices)
    for lower in (top, top + 1):
        if joined := joined_headers(campaign, rows.get(lower - 1), rows.get(lower)):
            return lower, joined
    return top, rows[top] if top else [""] * max(map(len, rows.values()))


def is_withheld(key: str) -> bool:
    """Whether a hidden cell with this key must not be given to a record that players can see."""
    return key in WITHHELD or key.endswith((SKILL, RANKS))


def with_hidden_withheld(
    campaign: Campaign, table: str, words: list[str], hidden: set[int]
) -> list[str]:
    """The headers, with a `hidden` Note taken for the GM's note.

    Any other hidden header is blank if its column is to be withheld or holds the names.
    """
    words = list(words)
    for at, key in enumerate(keys_in(campaign, table, words)):
        may_be_names = key == "name" or (not key and may_head_names(words[at]))
        if at in hidden and (may_be_names or is_withheld(key)):
            words[at] = "gm_note" if key == "note" else ""
    return words


def column_keys(
    campaign: Campaign, sheet: Sheet, table: str, words: list[str], chosen: Mapping[int, str]
) -> list[str]:
    """The key that each column is read as. A guess gives way to a column that the GM has `chosen`."""
    keys = keys_in(campaign, table, words)
    for at, word in chosen.items():
        if word and not keys[at]:
            raise unknown(f"key of {table} called", word, possible_keys(campaign, table), "column")
    # Several columns may go in the GM's note.
    taken = {keys[at] for at in chosen} - {"gm_note"}
    for at, key in enumerate(keys):
        # Starfinder's Medicine is a bonus, and a campaign's may be a Rating.
        is_other_skill = sheet.has_only_bonuses and is_rated(campaign, key)
        if at not in chosen and (key in taken or is_other_skill):
            keys[at] = ""
    return keys


def is_rated(campaign: Campaign, key: str) -> bool:
    """Whether a column's key belongs to a skill that has a d100 Rating in this campaign."""
    if not key.endswith((SKILL, RANKS)):
        return False
    skill = key.removesuffix(SKILL).removesuffix(RANKS)
    return "rating" in fields.required(skill_type(campaign, skill, {"bonus": 0}))


def joined_headers(
    campaign: Campaign, upper: list[str] | None, lower: list[str] | None
) -> list[str]:
    """The headers that two rows make together, such as HP above Current and Max, if any."""
    if not upper or not lower or not any(upper[1:]) or any(map(NUMBER.fullmatch, lower)):
        return []
    endings = ("_bonus", "_rating", "_total", RANKS)
    skills = usual_skills().union(campaign.rules.skills)
    known = usual_headers() | {skill + each for skill in skills for each in endings}
    headers = []
    group = ""
    has_a_pair = False
    for above, below in zip_longest(upper, lower, fillvalue=""):
        # A cell that spans several columns is saved in the first of them.
        group = above or group
        if group and below and header_word(f"{group} {below}") in known:
            headers.append(f"{group} {below}")
            has_a_pair = True
        else:
            headers.append(below or above)
    return headers if has_a_pair else []


def header_row_of(campaign: Campaign, rows: Rows, choices: Choices) -> int:
    """The number of a sheet's header row, or 0 if it has none.

    The header is the row near the top with the most known column names.
    """
    known = usual_headers() | campaign.rules.skills.keys() | set(map(header_word, choices.columns))
    scores = {}
    for number, row in islice(rows.items(), MOST_TITLE_ROWS + 1):
        words = set(map(header_word, filter(None, row)))
        count = sum(word in known or word.endswith("_name") for word in words)
        has_a_number = any(NUMBER.fullmatch(cell) for cell in row)
        if count > 1 or not has_a_number:
            scores[number] = count, len(words)
    best = max(scores, key=lambda number: scores[number], default=0)
    if best and scores[best][0]:
        return best
    # With no known column name, the header is the first full row, unless that has a number.
    widest = max(sum(map(bool, row)) for row in rows.values())
    first = next(number for number, row in rows.items() if 2 * sum(map(bool, row)) > widest)
    return first if first in scores else 0


def chosen_words(headers: list[str], given: Mapping[str, str]) -> dict[int, str]:
    """The keys that the GM chose for columns, by column index. A blank leaves a column out."""
    places = {fold(letters(at)): at for at in range(len(headers))}
    for at, header in reversed(list(enumerate(headers))):
        places[fold(header)] = at
    # The screens name a column as `#A`, which no header can be mistaken for.
    places |= {fold(f"#{letters(at)}"): at for at in range(len(headers))}
    chosen = {}
    for name, key in given.items():
        if fold(name) not in places:
            names = [header or letters(at) for at, header in enumerate(headers)]
            raise unknown("column", name, names, "column")
        chosen[places[fold(name)]] = "" if key.strip() in ("", "-") else header_word(key)
    return chosen


def best_tables(campaign: Campaign, words: list[str]) -> list[str]:
    """The table (characters, items, stock or jobs) that best fits a sheet's headers, and any ties.

    A sheet with a skill's column is taken for characters.
    """
    scores = {}
    for table, record in TABLES.items():
        keys = set(keys_in(campaign, table, words)) - {""}
        has_a_skill = any(key.endswith(SKILL) for key in keys)
        if table != "jobs" or keys.issuperset(fields.required(record)):
            scores[table] = "name" in keys, table == "jobs", has_a_skill, len(keys)
    best = [table for table in scores if scores[table] == max(scores.values())]
    if best == ["items"] and {"name", "player"} <= set(keys_in(campaign, "characters", words)):
        # A crew sheet's Level and HP would otherwise turn its characters into items.
        return ["characters", "items"]
    return best


def keys_in(campaign: Campaign, table: str, words: list[str]) -> list[str]:
    """The field of `table` that each header in `words` stands for, or a blank if there is none."""
    known = usual_keys(table)
    keys = [known.get(word, "") for word in words]
    if "name" not in keys:
        others = other_name_columns(table, words, keys)
        if len(others) == 1:
            keys[others[0]] = "name"
    if keys.count("hp") == 2 and "hp" in words and "max_hp" not in keys:
        # Beside Current HP, a plain HP is the most that the item can have.
        keys[words.index("hp")] = "max_hp"
    if "hp" in keys and "max" in words and "max_hp" not in keys:
        keys[words.index("max")] = "max_hp"
    if table == "characters":
        add_skill_keys(campaign, words, keys)
        for at, word in enumerate(words):
            if wages.HEADER.fullmatch(word):
                keys[at] = WAGE
    return keys


def other_name_columns(table: str, words: list[str], keys: list[str]) -> list[int]:
    """The indexes of the columns that may hold the names, in a sheet with no Name column."""
    if usual := [at for at, word in enumerate(words) if word in OTHER_NAMES[table]]:
        return usual
    unread = {at: word for at, word in enumerate(words) if not keys[at]}
    # Beside an item or a task, Who says who has it or does it.
    if (
        table == "characters"
        and "task" not in words
        and not any(map(may_head_names, unread.values()))
    ):
        return [at for at, word in unread.items() if word == "who"]
    return [at for at, word in unread.items() if word.endswith("_name")]


def add_skill_keys(campaign: Campaign, words: list[str], keys: list[str]) -> None:
    has_skill_rows = {"skill", "value"} <= set(words)
    skill = ""
    for at, word in enumerate(words):
        named, score = NAMED_SKILL.fullmatch(word), SKILL_SCORE.fullmatch(word)
        if keys[at]:
            continue
        if has_skill_rows and word in SKILL_ROW:
            keys[at] = word
        elif named:
            skill = named[1] or named[2]
            keys[at] = skill + SKILL
        elif score and score[1] in campaign.rules.skills:
            skill = score[1]
            keys[at] = skill + SKILL
        elif word == "ranks" and skill and keys[at - 1] == skill + SKILL:
            keys[at] = skill + RANKS
    for at, word in enumerate(words):
        if word.endswith(RANKS) and word.removesuffix(RANKS) + SKILL in keys:
            keys[at] = word
        elif word == "ranks" and not keys[at] and "engineering" + SKILL in keys:
            keys[at] = "engineering" + RANKS


def possible_keys(campaign: Campaign, table: str) -> list[str]:
    """The keys that a column can be read as: the table's fields, and for characters the skills."""
    keys = list(fields.editable(TABLES[table]))
    if table == "characters":
        keys.append(WAGE)
        keys += [skill + SKILL for skill in campaign.rules.skills]
        keys += [name + RANKS for name, rule in campaign.rules.skills.items() if rule.sides == 20]
    return keys

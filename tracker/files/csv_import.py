"""Reads a spreadsheet's rows as the tables of a campaign file, and adds them to a campaign."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tracker.engine.document.reading import SheetRow
from tracker.engine.document.sections import NAMED
from tracker.engine.edits.campaign import add_file
from tracker.engine.edits.skills import read_scores
from tracker.engine.english import counted, listed, quote
from tracker.engine.errors import Problem, Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Order
from tracker.engine.values import comma_lists, fields
from tracker.engine.values.names import fold, keyword, pick
from tracker.files.spreadsheet import from_text
from tracker.files.text_file import read_text

LARGEST_FILE_BYTES = 5 * 10**6
MOST_ROWS, MOST_COLUMNS, MOST_TITLE_ROWS, MOST_PROBLEMS = 5000, 200, 50, 20
LONGEST_HEADER = 5000
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
ENDINGS = (".csv", ".tsv", *WORKBOOKS)
SEPARATORS = "\t;,"

TABLES: dict[str, type] = {**NAMED, "jobs": Order}
OTHER_HEADERS = {
    "characters": {"retired": "retired"},
    "items": {"price": "value", "ship": "group"},
    "stock": {"qty": "count", "quantity": "count"},
}
SKILL_ROW = ("skill", "kind", "focus", "value", "trained", "ranks", "xp")
"""The columns of `csv characters`, which has a row for each skill."""
FOCUSES = {"speciality": "specialities", "specific": "specifics"}
SKILL_COLUMN = "skills."
"""Starts the key of a column that is named after a skill."""
NEW_SKILL = re.compile(r"skill:?_(.+)|(.+)_\(?skill\)?")
OTHER_NAMES = ("character", "system")
"""Headers that stand for Name, where there is none."""
DASHES = ("-", "–", "—")

Rows = dict[int, list[str]]


class ManyProblems(Refusal):
    """It lists the first problems, and counts the rest."""

    def __init__(self, found: list[Problem]) -> None:
        rest = Problem((), f"and {counted(len(found) - MOST_PROBLEMS, 'more problem')}.")
        super().__init__([*found[:MOST_PROBLEMS], rest])
        self.total = len(found)


class Added(NamedTuple):
    counts: dict[str, int]
    left_out: tuple[str, ...] = ()
    """The headers of the columns that were not read."""
    table: str = ""

    @property
    def what(self) -> str:
        return listed((counted(number, thing) for thing, number in self.counts.items()), "and")

    @property
    def notes(self) -> list[str]:
        columns = "columns" if len(self.left_out) > 1 else "column"
        if not self.left_out:
            return []
        if self.table == "characters":
            advice = 'To keep a new skill, end its header with "skill", as in "Medicine skill".'
        else:
            advice = "To keep one, give it a key's name as its header, such as Note."
        return [f"Left out the {columns} {listed(self.left_out, 'and')}.", advice]


def header_word(header: str) -> str:
    return keyword(re.sub(r"(?i)[?:*]$|\((cr|credits)\)$", "", header.strip(' "\n')))


def header_words(headers: list[str]) -> list[str]:
    words = [header_word(each) for each in headers]
    return words if "name" in words else ["name" if w in OTHER_NAMES else w for w in words]


def keys_of(table: str, campaign: Campaign, words: set[str]) -> dict[str, str]:
    """The key that each header means in a table."""
    keys = {key: key for key in fields.editable(TABLES[table])} | OTHER_HEADERS.get(table, {})
    if table != "characters":
        return keys
    keys |= {key: key for key in SKILL_ROW if {"skill", "value"} <= words}
    new = filter(None, map(NEW_SKILL.fullmatch, words))
    keys |= {found[0]: SKILL_COLUMN + (found[1] or found[2]) for found in new}
    return {skill: SKILL_COLUMN + skill for skill in campaign.rules.skills} | keys


def find_header(lines: list[str], campaign: Campaign) -> int:
    """Of the first lines that have a Name, the one with the most known headers."""
    known = {word for table in TABLES for word in keys_of(table, campaign, set())}
    scores = {}
    for index, line in enumerate(lines[: MOST_TITLE_ROWS + 1]):
        words = set(header_words(re.split(f"[{SEPARATORS}]", line[:LONGEST_HEADER])))
        if "name" in words:
            scores[index] = len(words & known)
    if not scores:
        raise Refusal(
            "it has no header row with a Name column. Put one at the top, "
            "with commas, semicolons or tabs between the columns."
        )
    return max(scores, key=scores.__getitem__)


def separator_in(header: str) -> str:
    sniffer = csv.Sniffer()
    # A header may well hold a comma, and hardly a tab.
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(re.sub('"[^"]*"', "x", header[:LONGEST_HEADER]), SEPARATORS).delimiter
    except csv.Error:
        return ","  # There is only one column.


def rows_in(text: str, campaign: Campaign) -> Rows:
    """The header and the rows that aren't empty, by the numbers that a spreadsheet shows."""
    lines = [f"{line}\n" for line in text.split("\n")]
    number = find_header(lines, campaign)
    separator, rows = separator_in(lines[number]), Rows()
    try:
        for row in csv.reader(
            lines[number:], delimiter=separator, skipinitialspace=True, strict=True
        ):
            number += 1
            # A table that was copied from a chat may end with a code fence.
            if any(cells := [from_text(cell.strip()) for cell in row]) and cells != ["```"]:
                rows[number] = cells
            if len(rows) > MOST_ROWS + 1 or any(cells[MOST_COLUMNS:]):
                raise Refusal(
                    f"it is too large. The most is {MOST_ROWS:,} rows of {MOST_COLUMNS} columns."
                )
    except csv.Error:
        cause = 'a cell is too long, or a quote (") is out of place. Save the sheet as CSV again.'
        raise Refusal(cause, f"row {number + 1}") from None
    if len(rows) < 2:
        raise Refusal("it has no rows under its header.")
    return rows


def table_for(words: set[str], campaign: Campaign) -> str:
    """The table that knows the most headers."""
    scores = {
        table: len(words & keys_of(table, campaign, words).keys())
        for table, record in TABLES.items()
        if words.issuperset(fields.required(record))
    }
    best = [table for table in scores if scores[table] == max(scores.values())]
    if len(best) != 1:
        raise Refusal(
            f"its headers fit {listed(best or TABLES)}. Say which table it is (in a command, with --table)."
        )
    return best[0]


def letters(column: int) -> str:
    """A, B, … Z, AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class SheetReader:
    def __init__(self, campaign: Campaign, rows: Rows, table: str) -> None:
        self.campaign, self.rows, self.problems = campaign, rows, Problems()
        self.header = rows.pop(top := min(rows))
        words = header_words(self.header)
        self.table = table or table_for(set(words), campaign)
        known = keys_of(self.table, campaign, set(words))
        self.columns: dict[str, int] = {}
        left_out = []
        for column, word in enumerate(words):
            if (key := known.get(word)) is None:
                if word or any(any(row[column : column + 1]) for row in rows.values()):
                    left_out.append(self.label(column))
            elif (first := self.columns.setdefault(key, column)) != column:
                both = f"columns {letters(first)} and {letters(column)}"
                raise Refusal(f"{both} both give the {key.split('.')[-1]}. Keep one.", f"row {top}")
        self.left_out = tuple(left_out)
        for key in fields.required(TABLES[self.table]):
            if key not in self.columns:
                raise Refusal(f"a sheet of {self.table} needs a {key.capitalize()} column.")
        self.records = list(self.read_rows())

    def label(self, column: int) -> str:
        return quote(self.header[column])[1:-1] or letters(column)

    def cells_in(self, row: list[str]) -> dict[str, Any]:
        if any(row[len(self.header) :]):
            raise Refusal(
                "it has more cells than the header. Put quotes around a cell that holds a separator."
            )
        cells, declared = {}, fields.declared(TABLES[self.table])
        for key, column in self.columns.items():
            text, kind = "".join(row[column : column + 1]), key in declared and declared[key].kind
            if isinstance(kind, fields.ListOf | fields.TableOf):
                text = text.replace("\n", ", ")
            if text and (isinstance(kind, fields.Text) or text not in DASHES):
                cells[key] = text
        return cells

    def read_rows(self) -> Iterator[SheetRow]:
        named: dict[str, SheetRow] = {}
        for number, row in self.rows.items():
            if row == self.header:
                continue
            with self.problems.at(f"row {number}"):
                record = SheetRow(self.cells_in(row), number)
                name = fold(record.get("name", ""))
                if number == max(self.rows) and name.rstrip(":") in ("total", "totals", "sum"):
                    raise Refusal("it looks like a row of totals. Take it out.", "name")
                if self.table != "characters":
                    yield record
                    continue
                skill = {key: record.pop(key) for key in SKILL_ROW if key in record}
                scores = {k: record.pop(k) for k in list(record) if k.startswith(SKILL_COLUMN)}
                first = named.setdefault(name, record) if name and skill else record
                if first is record:
                    yield record
                for key, value in record.items():
                    if key != "name" and first.setdefault(key, value) != value:
                        self.problems.add(f"row {first.number} differs.", f"row {number}", key)
                skills = first.setdefault("skills", {})
                for key, score in scores.items():
                    with self.problems.at(f"row {number}", key):
                        skills |= self.read_score(key.removeprefix(SKILL_COLUMN), score)
                if skill:
                    self.add_skill_row(skills, skill)

    def read_score(self, skill: str, score: str) -> dict[str, Any]:
        """A Rating or a bonus, as the skill's die needs."""
        return read_scores(self.campaign, comma_lists.join([f"{skill}={score.removesuffix('%')}"]))

    def add_skill_row(self, skills: dict[str, Any], cells: dict[str, str]) -> None:
        for key in ("skill", "value"):
            if key not in cells:
                raise Refusal("it is missing.", key)
        name, kind = keyword(cells.pop("skill")), keyword(cells.pop("kind", ""))
        focus, value = cells.pop("focus", ""), cells.pop("value")
        if kind:
            pick("kind", kind, ("rating", "bonus", *FOCUSES), "kind")
        if bool(focus) != (kind in FOCUSES):
            raise Refusal("a speciality or a specific needs one, and no other kind.", "focus")
        with refusals_at("value"):
            fields.SIGNED.read(value, None)
            score = {focus or kind: value} if kind else self.read_score(name, value)[name]
        skill = skills.setdefault(name, {})
        table = skill.setdefault(FOCUSES[kind], {}) if focus else skill
        if table.keys() & score.keys():
            raise Refusal("it is given twice. Keep one.", "skill")
        table |= score
        skill |= cells

    def located(self, problems: list[Problem]) -> Iterator[tuple[int, Problem]]:
        """Each problem with its row's number, and its place as a row and a column."""
        rows: dict[str, list[int]] = {f"row {number}": [number] for number in self.rows}
        for record in self.records:
            name = " ".join(record.get("name", "").split())
            place = fold(f"{self.table.removesuffix('s')} {quote(name)}")
            rows.setdefault(place, []).append(record.number)
        for problem in problems:
            if not (numbers := rows.get(fold("".join(problem.place[:1])))):
                yield 0, problem
                continue
            place = f"row {listed([*map(str, numbers[:3]), *'…' * (len(numbers) > 3)])}"
            rest = problem.place[1:]
            for key in (".".join(rest[:2]), *rest[:1]):
                if key in self.columns:
                    place, rest = f"{place}, column {self.label(self.columns[key])}", ()
                    break
            yield numbers[0], Problem((place, *rest), problem.cause)

    def refuse_any(self) -> None:
        ordered = sorted(self.located(self.problems), key=lambda each: each[0])
        found = list(dict.fromkeys(problem for _, problem in ordered))
        if len(found) > MOST_PROBLEMS:
            raise ManyProblems(found)
        Problems(found).refuse_any()


def load(path: Path) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise Refusal("it is a workbook. Save the sheet as CSV, and import that.", str(path))
    return read_text(path, LARGEST_FILE_BYTES)


def add_sheet(game: GameState, text: str, source: str, table: str = "") -> Added:
    """With no `table`, the headers decide."""
    table = table and pick("table", table, TABLES, "table")
    with refusals_at(source):
        sheet = SheetReader(game.campaign, rows_in(text, game.campaign), table)
    counts: dict[str, int] = {}
    with sheet.problems.at():
        counts = add_file(game, {sheet.table: sheet.records}, source)
    sheet.refuse_any()
    return Added(counts, sheet.left_out, sheet.table)

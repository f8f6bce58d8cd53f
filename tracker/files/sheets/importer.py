"""Reads a sheet's rows as records, and adds them to a campaign: all of them, or none."""

import re
from collections.abc import Iterator
from typing import Any

from tracker.engine.document.reading import SheetRow
from tracker.engine.edits.imports import Counts, add_file
from tracker.engine.edits.skills import read_scores
from tracker.engine.english import counted, listed, quote
from tracker.engine.errors import Problem, Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.values import comma_lists, fields
from tracker.engine.values.names import fold, keyword, pick
from tracker.files.sheets.columns import RANKS, SKILL, SKILL_ROW, Column, Layout
from tracker.files.sheets.headers import TABLES
from tracker.files.sheets.rows import MOST_ROWS, NO_VALUE, SHARED_NUMBER, TOO_LARGE, Sheet

MOST_PROBLEMS = 20
FOCUSES = {"speciality": "specialities", "specific": "specifics"}
DASHES = ("-", "–", "—")
CELL_ERROR = re.compile(r"#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)")
HP_OF_MAX = re.compile(r"(\d[^/]*)/([^/]+)")
WITH_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d+|\d{1,3}(?:[. ]\d{3})+),00?(?![\d,])")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class ManyProblems(Refusal):
    """A refusal that lists the first problems, and counts the rest."""

    def __init__(self, found: list[Problem]) -> None:
        rest = Problem((), f"and {counted(len(found) - MOST_PROBLEMS, 'more problem')}.")
        super().__init__([*found[:MOST_PROBLEMS], rest])
        self.total = len(found)


def add_sheet(
    game: GameState, sheet: Sheet, layout: Layout, source: str, *, update: bool
) -> Counts:
    with refusals_at(source):
        refuse_unclear_layout(layout)
        if update and layout.table == "jobs":
            raise Refusal("jobs are only added, and never updated. Leave out --update.")
    reader = RecordReader(game.campaign, sheet, layout)
    counts = Counts({}, {})
    with reader.problems.at():
        counts = add_file(game, {layout.table: reader.records}, source, update=update)
    reader.refuse_any()
    return counts


def refuse_unclear_layout(layout: Layout) -> None:
    keys = [each.key for each in layout.columns]
    if "name" not in keys:
        example = layout.columns[0].label
        raise Refusal(
            "it has no header row with a Name column. Add one, or say which column has the names "
            f'(in a command, with --column "{example}=name").'
        )
    if layout.rivals:
        tables = listed([layout.table, *layout.rivals])
        raise Refusal(f"its headers fit {tables}. Pick the table (in a command, with --table).")
    for key in fields.required(TABLES[layout.table]):
        if key not in keys:
            raise Refusal(f"a sheet of {layout.table} needs a {key.capitalize()} column.")
    for column in layout.columns:
        first = layout.columns[keys.index(column.key)]
        if first is not column and column.key not in ("", "gm_note"):
            both = f"columns {first.letter} and {column.letter}"
            cause = f"{both} both give the {column.key.removesuffix(SKILL)}. Leave one out."
            raise Refusal(cause, f"row {layout.header_row}")
    if not layout.rows:
        raise Refusal("it has no rows under its header.")
    if len(layout.rows) > MOST_ROWS:
        raise Refusal(TOO_LARGE)


class RecordReader:
    """Turns a sheet's rows into records as a campaign file has them, and collects the problems."""

    def __init__(self, campaign: Campaign, sheet: Sheet, layout: Layout) -> None:
        self.campaign, self.sheet, self.layout = campaign, sheet, layout
        self.problems = Problems()
        self.columns: dict[str, Column] = {each.key: each for each in layout.columns if each.key}
        self.by_name: dict[str, SheetRow] = {}
        self.records: list[SheetRow] = []
        header = [each.header for each in layout.columns if each.header]
        for number, row in layout.rows.items():
            if list(filter(None, row)) != header:
                with self.problems.at(f"row {number}"):
                    self.read_row(SheetRow(self.cells_in(row), number))

    def cells_in(self, row: list[str]) -> dict[str, Any]:
        if any(row[len(self.layout.columns) :]):
            raise Refusal(
                "it has more cells than the header. Put quotes around a cell that holds a separator."
            )
        cells: dict[str, str] = {}
        for column, text in zip(self.layout.columns, row, strict=False):
            if column.key and text:
                with refusals_at(column.key):
                    value = self.value_of(column.key, text)
                if column.key in cells:
                    # Notes and Description both go in the GM's note.
                    value = f"{cells[column.key]}\n{value}"
                cells[column.key] = value
        return {key: text for key, text in cells.items() if text}

    def value_of(self, key: str, text: str) -> str:
        """A cell's text as it would be typed in a form's `key` field.

        A spreadsheet error is refused.
        """
        if text == NO_VALUE:
            raise Refusal("its formula has no saved result. Open the workbook and save it again.")
        if text == SHARED_NUMBER:
            raise Refusal("it is merged with the number above. Give each row its own number.")
        if CELL_ERROR.fullmatch(text):
            raise Refusal(f"the cell shows the error {text}. Mend it in the spreadsheet.")
        declared = fields.declared(TABLES[self.layout.table]).get(key)
        kind = declared.kind if declared else None
        if isinstance(kind, fields.Text):
            return text
        if text in DASHES:
            return ""
        if isinstance(kind, fields.ListOf | fields.TableOf):
            return text.replace("\n", ", ")
        if not self.sheet.has_decimal_commas:
            return text
        if AMBIGUOUS.fullmatch(text):
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise Refusal(
                f"{quote(text)} could mean {whole} or {float(decimal):g}. Write it with no comma."
            )
        return WITH_DECIMAL_COMMA.sub(lambda found: re.sub("[. ]", "", found[1]), text)

    def read_row(self, record: SheetRow) -> None:
        name = fold(record.get("name", ""))
        if not record:
            return
        if self.layout.table == "characters":
            self.read_character(record, name)
        elif self.layout.table == "stock" and name in self.by_name:
            self.add_up(self.by_name[name], record)
        else:
            split_hit_points(record)
            self.records.append(record)
            if name:
                self.by_name[name] = record

    def add_up(self, first: SheetRow, record: SheetRow) -> None:
        """Merge a later row for the same stock into the `first`, adding counts and joining notes.

        Rows that differ in anything else are refused.
        """
        if "count" not in first or "count" not in record:
            cause = f"row {first.number} has the same name, so they add up. Give each a count."
            raise Refusal(cause, "count")
        for key, value in record.items():
            if key == "count":
                with refusals_at(key):
                    first[key] = sum(fields.COUNT.read(each, None) for each in (first[key], value))
            elif key in ("note", "gm_note") and first.get(key, value) != value:
                first[key] += f"\n{value}"
            elif key != "name" and not self.agree(key, first.setdefault(key, value), value):
                raise Refusal(
                    f"row {first.number} has the same name and differs. Make them agree.", key
                )

    def agree(self, key: str, one: str, other: str) -> bool:
        kind = fields.declared(TABLES[self.layout.table])[key].kind
        with refusals_at(key):
            return one == other or kind.read(one, None) == kind.read(other, None)

    def read_character(self, record: SheetRow, name: str) -> None:
        """Read one row as a character, or as one more skill of a character in an earlier row."""
        skill_row = {key: record.pop(key) for key in SKILL_ROW if key in record}
        scores = {key: record.pop(key) for key in list(record) if key.endswith((SKILL, RANKS))}
        first = self.by_name.setdefault(name, record) if name and skill_row else record
        if first is record:
            self.records.append(record)
        for key, value in record.items():
            if key != "name" and first.setdefault(key, value) != value:
                self.problems.add(f"row {first.number} differs.", f"row {record.number}", key)
        if "tools" in record and not self.sheet.lists_all_tools:
            own = (
                each.tools for each in self.campaign.characters.values() if fold(each.name) == name
            )
            record["tools"] = [*next(own, ()), record["tools"]]
        skills = first.setdefault("skills", {})
        for key, text in scores.items():
            with self.problems.at(f"row {record.number}", key):
                if key.endswith(SKILL):
                    skill = key.removesuffix(SKILL)
                    score = self.read_score(skill, text)
                    skills.setdefault(skill, {}).update(score)
                elif fields.COUNT.read(text, None):
                    skills.setdefault(key.removesuffix(RANKS), {})["ranks"] = text
        if skill_row:
            self.add_skill_row(skills, skill_row)

    def read_score(self, skill: str, score: str) -> dict[str, Any]:
        """A skill's cell as the skill's fields: a Rating for a d100 skill, or a bonus for a d20
        one.
        """
        typed = comma_lists.join([f"{skill}={score.removesuffix('%')}"])
        found: dict[str, Any] = dict(*read_scores(self.campaign, typed).values())
        if score.endswith("%") and "bonus" in found:
            raise Refusal(f"{quote(score)} is a percentage. Give the bonus to the d20, such as +7.")
        return found

    def add_skill_row(self, skills: dict[str, Any], cells: dict[str, str]) -> None:
        for key in ("skill", "value"):
            if key not in cells:
                raise Refusal("it is missing.", key)
        name = keyword(cells.pop("skill"))
        kind = keyword(cells.pop("kind", ""))
        focus = cells.pop("focus", "")
        value = cells.pop("value")
        if kind:
            pick("kind", kind, ("rating", "bonus", *FOCUSES), "kind")
        if bool(focus) != (kind in FOCUSES):
            raise Refusal("a speciality or a specific needs one, and no other kind.", "focus")
        with refusals_at("value"):
            fields.SIGNED.read(value, None)
            score = {focus or kind: value} if kind else self.read_score(name, value)
        skill = skills.setdefault(name, {})
        table = skill.setdefault(FOCUSES[kind], {}) if focus else skill
        if table.keys() & score.keys():
            raise Refusal("it is given twice. Keep one.", "skill")
        table |= score
        skill |= cells

    def located(self) -> Iterator[tuple[int, Problem]]:
        """Each problem found, with its row's number, reworded to name the row and the column."""
        rows = {f"row {number}": [number] for number in self.layout.rows}
        for record in self.records:
            name = " ".join(record.get("name", "").split())
            place = fold(f"{self.layout.table.removesuffix('s')} {quote(name)}")
            rows.setdefault(place, []).append(record.number)
        for problem in self.problems:
            if not (numbers := rows.get(fold("".join(problem.place[:1])))):
                yield 0, problem
                continue
            shown = [*map(str, numbers[:3]), "…"] if len(numbers) > 3 else map(str, numbers)
            place = f"row {listed(shown)}"
            rest = problem.place[1:]
            if column := self.column_at(rest):
                place += f", column {column.label}"
                rest = ()
            yield numbers[0], Problem((place, *rest), problem.cause)

    def column_at(self, place: tuple[str, ...]) -> Column | None:
        if place[:1] == ("skills",) and len(place) > 1:
            return self.columns.get(place[1] + (RANKS if place[-1] == "ranks" else SKILL))
        return self.columns.get(place[0]) if place else None

    def refuse_any(self) -> None:
        ordered = sorted(self.located(), key=lambda each: each[0])
        found = list(dict.fromkeys(problem for _, problem in ordered))
        if len(found) > MOST_PROBLEMS:
            raise ManyProblems(found)
        Problems(found).refuse_any()


def split_hit_points(record: SheetRow) -> None:
    """Split a record's HP cell such as 35/120 into its `hp` and its `max_hp`."""
    if both := HP_OF_MAX.fullmatch(record.get("hp", "")):
        record["hp"], most = both[1].strip(), both[2].strip()
        if record.setdefault("max_hp", most) != most:
            raise Refusal(
                f"it gives {most} as the most, and the other column {record['max_hp']}.", "hp"
            )

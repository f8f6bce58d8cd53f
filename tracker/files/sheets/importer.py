"""Reads a sheet's rows as records, and adds them to a campaign: all of them, or none."""

import re
from collections.abc import Iterator
from typing import Any

from tracker.engine.document.reading import SheetRow
from tracker.engine.edits.imports import Counts, add_file
from tracker.engine.edits.skills import read_scores
from tracker.engine.edits.wages import Wage, set_wages
from tracker.engine.english import counted, listed, quote
from tracker.engine.errors import Problem, Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.secrecy import is_secret
from tracker.engine.values import comma_lists, fields
from tracker.engine.values.clock import DEFAULT_CONTEXT
from tracker.engine.values.names import fold, keyword, pick
from tracker.files import spreadsheet
from tracker.files.sheets.cells import value_of
from tracker.files.sheets.columns import (
    NUMBER,
    RANKS,
    SKILL,
    SKILL_ROW,
    Choices,
    Column,
    Layout,
    is_withheld,
)
from tracker.files.sheets.headers import TABLES
from tracker.files.sheets.repairs import PartsReader, time_text
from tracker.files.sheets.rows import MOST_ROWS, TOO_LARGE, Sheet
from tracker.files.sheets.scores import is_unclear_score
from tracker.files.sheets.wages import WAGE, read_period, read_wage

MOST_PROBLEMS = 20
FOCUSES = {"speciality": "specialities", "specific": "specifics"}
HP_OF_MAX = re.compile(r"(\d[^/]*)/([^/]+)")


class ManyProblems(Refusal):
    """A refusal that lists the first problems, and counts the rest."""

    def __init__(self, found: list[Problem]) -> None:
        rest = Problem((), f"and {counted(len(found) - MOST_PROBLEMS, 'more problem')}.")
        super().__init__([*found[:MOST_PROBLEMS], rest])
        self.total = len(found)


def add_sheet(
    game: GameState, sheet: Sheet, layout: Layout, source: str, choices: Choices
) -> Counts:
    update = choices.update
    with refusals_at(source):
        refuse_unclear_layout(layout)
        if update and layout.table == "jobs":
            raise Refusal("jobs are only added, and never updated. Leave out --update.")
    reader = RecordReader(game.campaign, sheet, layout)
    counts = Counts({}, {})
    with reader.problems.at():
        tables = {layout.table: reader.records}
        gives_kits = gives_usual_kits(sheet, layout)
        counts = add_file(game, tables, source, update=update, gives_kits=gives_kits)
    reader.refuse_any()
    if not reader.wages:
        return counts
    paid = add_wages(game, reader.wages, choices.wage_every)
    return Counts({**counts.added, **paid.added}, {**counts.updated, **paid.updated})


def add_wages(game: GameState, by_name: dict[str, Wage], period: str) -> Counts:
    campaign = game.campaign
    with refusals_at("--wage-every"):
        usual = read_period(period, campaign.context) if period else None
    ids = {fold(each.name): id for id, each in campaign.characters.items()}
    return set_wages(game, {ids[name]: wage for name, wage in by_name.items()}, usual)


def gives_usual_kits(sheet: Sheet, layout: Layout) -> bool:
    """Whether new characters get their skills' kits, since the sheet says nothing of tools.

    A character builder's export has a whole inventory, so there a kit that is missing is not owned.
    """
    return "tools" not in layout.keys and sheet.lists_all_tools


def likely_names(layout: Layout) -> Column:
    """The column to suggest for the names: the first of those with the most different texts.

    A column that is left out comes before one that has a meaning.
    """

    def likeness(at: int) -> tuple[bool, int]:
        cells = {row[at] for row in layout.rows.values() if at < len(row) and row[at]}
        texts = sum(not NUMBER.fullmatch(cell) for cell in cells)
        return bool(texts) and not layout.columns[at].key, texts

    return layout.columns[max(range(len(layout.columns)), key=likeness)]


def refuse_without_names(layout: Layout) -> None:
    if "name" in layout.keys:
        return
    column = likely_names(layout)
    cause = "it has no header row with a Name column. Add one"
    if column.is_hidden:
        cause = f"its column {column.label} is hidden, and players see names. Show the column"
    raise Refusal(
        f"{cause}, or say which column has the names "
        f'(in a command, with --column "{column.label}=name").'
    )


def refuse_unclear_layout(layout: Layout) -> None:
    keys = layout.keys
    if table := spreadsheet.ONLY_WRITTEN.get(" ".join(each.header for each in layout.columns)):
        raise Refusal(f"it is the tracker's {table}, which can't be imported.")
    refuse_without_names(layout)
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
        self.existing = layout.records_in(campaign)
        self.by_name: dict[str, SheetRow] = {}
        self.records: list[SheetRow] = []
        self.new_and_hidden: list[SheetRow] = []
        self.wages: dict[str, Wage] = {}
        """Each character's wage, by their folded name."""
        self.parts = PartsReader(campaign.names("stock"))
        header = [each.header for each in layout.columns if each.header]
        for number, row in layout.rows.items():
            if list(filter(None, row)) != header:
                with self.problems.at(f"row {number}"):
                    self.read_row(SheetRow(self.cells_in(row), number))
        # A record's other rows may say that it is not secret, so this comes last.
        for record in self.new_and_hidden:
            record["secret"] = "yes"
        for record in self.records:
            with self.problems.at(f"row {record.number}", WAGE):
                self.take_wage(record)

    def take_wage(self, record: SheetRow) -> None:
        if cell := record.pop(WAGE, ""):
            wage = read_wage(cell, self.columns[WAGE].header, self.campaign.context)
            self.wages[fold(record.get("name", ""))] = wage

    def value_in(self, column: Column, text: str) -> str:
        value = value_of(self.sheet, self.layout.table, column.key, text)
        if column.key == "repair_time":
            return time_text(value, column.header)
        if column.key == "repair_uses":
            return self.parts.text(value)
        return value

    def cells_in(self, row: list[str]) -> dict[str, Any]:
        if any(row[len(self.layout.columns) :]):
            raise Refusal(
                "it has more cells than the header. Put quotes around a cell that holds a separator."
            )
        cells: dict[str, str] = {}
        for column, text in zip(self.layout.columns, row, strict=False):
            if column.key and text:
                with refusals_at(column.key):
                    value = self.value_in(column, text)
                if column.key in cells:
                    # Notes and Description both go in the GM's note.
                    value = f"{cells[column.key]}\n{value}"
                cells[column.key] = value
        return {key: text for key, text in cells.items() if text}

    def withhold_hidden_cells(self, record: SheetRow) -> None:
        """Take from a hidden row's `record` the cells that would tell players a secret.

        A record that exists is not made secret, since a filter may have hidden its row.
        """
        existing = self.existing.get(record.number)
        if existing is None or is_secret(self.campaign, existing.id):
            record.pop("secret", None)
        else:
            of_a_skill = SKILL_ROW if "skill" in self.columns else ()
            for key in [key for key in record if is_withheld(key) or key in of_a_skill]:
                del record[key]

    def read_row(self, record: SheetRow) -> None:
        if not record:
            return
        if counted := self.layout.counted.get(record.number):
            record["name"], record["count"] = counted
        is_hidden = record.number in self.layout.hidden
        if is_hidden:
            self.withhold_hidden_cells(record)
        name = fold(record.get("name", ""))
        if self.layout.table == "characters":
            self.read_character(record, name)
        elif self.layout.table == "stock" and name in self.by_name:
            self.add_up(self.by_name[name], record)
        else:
            split_hit_points(record)
            self.records.append(record)
            if name:
                self.by_name[name] = record
        if is_hidden and record.number not in self.existing:
            self.new_and_hidden.append(self.by_name.get(name, record))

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
                    first[key] = sum(fields.COUNT.read(each) for each in (first[key], value))
            elif key in ("note", "gm_note") and first.get(key, value) != value:
                first[key] += f"\n{value}"
            elif key != "name" and not self.agree(key, first.setdefault(key, value), value):
                raise Refusal(
                    f"row {first.number} has the same name and differs. Make them agree.", key
                )

    def agree(self, key: str, one: str, other: str) -> bool:
        kind = fields.declared(TABLES[self.layout.table])[key].kind
        if one == other:
            return True
        with refusals_at(key):
            return bool(kind.read(one, DEFAULT_CONTEXT) == kind.read(other, DEFAULT_CONTEXT))

    def read_character(self, record: SheetRow, name: str) -> None:
        """Read one row as a character, or as one more skill of a character in an earlier row."""
        skill_row = {key: record.pop(key) for key in SKILL_ROW if key in record}
        scores = {key: record.pop(key) for key in list(record) if key.endswith((SKILL, RANKS))}
        has_skill_rows = name and "skill" in self.columns
        first = self.by_name.setdefault(name, record) if has_skill_rows else record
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
                    skills.setdefault(key.removesuffix(SKILL), {}).update(self.score_at(key, text))
                elif fields.COUNT.read(text):
                    skills.setdefault(key.removesuffix(RANKS), {})["ranks"] = text
        if skill_row:
            self.add_skill_row(skills, skill_row)

    def score_at(self, key: str, cell: str) -> dict[str, Any]:
        kind = self.columns[key].score
        if kind and is_unclear_score(cell):
            return {kind: cell}
        return self.read_score(key.removesuffix(SKILL), cell)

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
            fields.SIGNED.read(value)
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

"""Every Rating and bonus, and the steps that make them grow."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.engine import projection
from tracker.engine.events import EventKind
from tracker.engine.forecasting.odds import typical_job
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Skill
from tracker.engine.names import spoken, title
from tracker.engine.resolution import d100, progression
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import D100Rules
from tracker.text import records as record_text
from tracker.text.events import check_sum
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER
from tracker.ui.panes.sheet import LABEL_WIDTH, SheetListing, SheetPane, fact_lines
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import band_bar
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, fit
from tracker.ui.widgets.pictures import meter
from tracker.ui.widgets.table import Cell, Column, widest

TOP_OF_BAR = 101
FULL_BONUS = 20
"""The d20 bonus that fills a bar."""
LONGEST_BAR, WIDEST_PICTURE = 30, 80
OPEN_CHOICE, AT_CAP = "+", "!"


class SkillRow(NamedTuple):
    who: int
    skill: str = ""
    focus: str = ""

    @property
    def label(self) -> str:
        return f"  {self.focus}" if self.focus else title(self.skill)


class RatingScale(NamedTuple):
    """A bar with a mark at each threshold. The cell after a mark fills once it is reached."""

    marks: list[int]
    points_per_cell: int

    def parts(self) -> list[range]:
        return [
            range(low, high, self.points_per_cell)
            for low, high in pairwise((1, *self.marks, TOP_OF_BAR))
        ]

    def bar(self, rating: int, style: Style = styles.GOOD) -> Text:
        bar = Text()
        for part in self.parts():
            filled = sum(rating >= at for at in part)
            bar.append("│" if bar else "", styles.QUIET)
            bar.append(meter(1, filled, style)).append(meter(0, len(part) - filled))
        return bar

    def heading(self) -> str:
        text, x = "", -1
        for number, (mark, part) in enumerate(zip(self.marks, self.parts(), strict=False)):
            x += len(part) + 1
            label = f"{mark - 1}│{mark}" if number == 0 else f"│{mark}"
            text = text.ljust(x - label.index("│")) + label
        return text


def focuses(skill: Skill) -> list[str]:
    return [*skill.specialities | skill.specifics] if isinstance(skill, D100Skill) else []


def rating_of(rules: D100Rules, name: str, skill: D100Skill, focus: str) -> tuple[int, str]:
    """The Rating in a skill or one of its focuses, and which kind of focus that is."""
    if focus in skill.specialities:
        return skill.specialities[focus], "Speciality"
    rating = sum(d100.own_terms(rules, name, skill, focus).values())
    return rating, f"Specific, {skill.specifics[focus]:+}" if focus else ""


def next_step(rules: D100Rules, skill: Skill) -> Text:
    """Marked where it waits for the GM."""
    text = record_text.next_step(rules, skill)
    if progression.can_specialise(rules, skill):
        return Text.assemble((f"{OPEN_CHOICE} {text}", styles.ACCENT))
    if progression.at_cap(rules, skill):
        return Text.assemble((f"{AT_CAP} {text}", styles.WARNING))
    return Text.assemble((f"  {text}", styles.QUIET))


def skill_lines(rules: D100Rules, skills: dict[str, Skill], width: int) -> list[Line]:
    """Each skill as a bar, with its Specialities and Specifics under it."""
    rows: list[tuple[str, str, float, str]] = []
    for name, skill in skills.items():
        if isinstance(skill, D20Skill):
            ranks = f"{skill.ranks} rank{'s' * (skill.ranks != 1)}" if skill.ranks else ""
            rows.append((title(name), f"{skill.bonus:+}", skill.bonus / FULL_BONUS, ranks))
            continue
        for focus in ("", *focuses(skill)):
            rating, kind = rating_of(rules, name, skill, focus)
            kind = kind or ("" if skill.trained else "self-taught")
            rows.append((f"  {focus}" if focus else title(name), str(rating), rating / 100, kind))
    names = max(LABEL_WIDTH, min(width // 3, max((cell_len(r[0]) + 1 for r in rows), default=0)))
    cells = max(5, min(LONGEST_BAR, width - names - len(" 100  Specific, +10")))
    return [
        Text.assemble(
            fit(name, names - 1) + " ",
            meter(share, cells),
            (f" {number:>3}  ", styles.STRONG),
            (kind, styles.QUIET),
        )
        for name, number, share, kind in rows
    ]


def typical_roll(campaign: Campaign, row: SkillRow, width: int) -> list[Line]:
    """What the skill means at the table: the bands of a usual job."""
    job = typical_job(campaign, *row)
    if (check := projection.current_check(GameState(campaign), job)) is None:
        return []
    heading = f"A typical {title(row.skill)} {spoken(job.order.task)}"
    heading += f" in {row.focus}" * bool(row.focus)
    picture = band_bar(task_of(campaign, job), check, min(width, WIDEST_PICTURE))
    return [Text(heading, styles.STRONG), check_sum(check), *picture]


def open_steps(rules: D100Rules, skill: Skill) -> list[Text]:
    """The steps that this skill allows now, with their keys."""
    steps = {("raise", "Add points"): not progression.at_cap(rules, skill)}
    if isinstance(skill, D100Skill):
        trade = f"Trade {rules.speciality_costs} points for a Speciality"
        steps["train", "Train, to lift the cap"] = not skill.trained
        steps["specialise", trade] = progression.can_specialise(rules, skill)
        steps["convert", "Turn points into a Specific"] = skill.rating > 0
    return [
        Text.assemble((key_for(f"skill.{action}"), styles.KEY), f" {text}")
        for (action, text), allowed in steps.items()
        if allowed
    ]


class SkillList(SheetListing[SkillRow]):
    TITLE = "Skills"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("plus", "raise", "Raise", "Add points.", show=True),
        key("T", "train", "Train", "Grant formal training, which lifts the cap.", show=True),
        key("S", "specialise", "Specialise", "Give up base points for a Speciality."),
        key("C", "convert", "Convert", "Turn base points into a Specific."),
        key("e", "edit", "Edit", "Override the skill's numbers, with a reason."),
        key("n", "new", "New", "Give someone another skill."),
        key("x", "remove", "Remove", "Take the whole skill off their sheet."),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[SkillRow], Sequence[Column]]:
        rows, rules = [], self.campaign.rules.d100
        for character in self.campaign.crew():
            for name, skill in character.skills.items():
                rows += [SkillRow(character.id, name, focus) for focus in ("", *focuses(skill))]
        rows = [row for row in rows if self.matches(self.who(row).name, row.skill, row.focus)]
        marks = {rules.self_taught_cap + 1, rules.notice_from, rules.expert_from}
        width = self.pane.list_width
        on_bar = sorted(mark for mark in marks if 1 < mark < TOP_OF_BAR)
        self.scale = RatingScale(
            on_bar, points_per_cell=5 if width < 86 else 4 if width < 110 else 2
        )
        hint = f"Nobody has a skill yet. {key_for('skill.new')} adds one."
        self.empty = "No skill matches." if self.search else hint
        self.heading = self.filtered(self.TITLE)
        return rows, (
            widest("Who", [self.who(row).name for row in rows], width // 8),
            widest("Skill", [row.label for row in rows], width // 6),
            Column("", 3, right=True),
            Column(self.scale.heading(), len(self.scale.bar(0))),
            Column("  Next step", share=1),
        )

    def who(self, row: SkillRow) -> Character:
        return self.campaign.characters[row.who]

    def skill_of(self, row: SkillRow) -> Skill:
        return self.who(row).skills[row.skill]

    def cells(self, row: SkillRow) -> Sequence[Cell]:
        skill, rules = self.skill_of(row), self.campaign.rules.d100
        who, step = self.who(row).name, next_step(rules, skill)
        if isinstance(skill, D20Skill):
            bar = meter(skill.bonus / FULL_BONUS, self.columns[3].width, styles.ACCENT)
            return who, row.label, f"{skill.bonus:+}", bar, step
        rating, kind = rating_of(rules, row.skill, skill, row.focus)
        if row.focus:
            bar = self.scale.bar(rating, styles.GOOD + styles.QUIET)
            return "", row.label, str(rating), bar, (f"  {kind}", styles.QUIET)
        return who, row.label, str(rating), self.scale.bar(rating), step

    def name_of(self, row: SkillRow) -> str:
        return f"{self.who(row).name}: {title(row.skill)}"

    def sections(self, row: SkillRow, width: int) -> list[list[Line]]:
        rules, skill = self.campaign.rules.d100, self.skill_of(row)
        return [
            fact_lines([("You can", step) for step in open_steps(rules, skill)]),
            typical_roll(self.campaign, row, width),
        ]

    def log_filter(self, row: SkillRow) -> history.LogFilter:
        return history.LogFilter(who=(row.who,), kind=EventKind.SKILL)

    def in_menu(self, row: SkillRow, action: str) -> bool:
        return isinstance(self.skill_of(row), D100Skill) or action in ("raise", "edit", "remove")

    @property
    def selected(self) -> tuple[Character, str]:
        return self.who(self.chosen), self.chosen.skill

    def action_raise(self) -> None:
        forms.characters.raise_skill(self.host, *self.selected, self.chosen.focus)

    def action_train(self) -> None:
        forms.characters.train(self.host, *self.selected)

    def action_specialise(self) -> None:
        forms.characters.specialise(self.host, *self.selected)

    def action_convert(self) -> None:
        forms.characters.convert(self.host, *self.selected, self.chosen.focus)

    def action_edit(self) -> None:
        forms.characters.edit_skill(self.host, *self.selected)

    def action_new(self) -> None:
        forms.characters.new_skill(self.host, self.who(self.row).name if self.row else "")

    def action_remove(self) -> None:
        row = self.chosen
        if row.focus:
            forms.characters.edit_skill(self.host, *self.selected)
        else:
            self.host.act(edits.remove_skill, self.who(row).name, row.skill)


class SkillsPane(SheetPane):
    """Each Rating as a bar, with its Specialities and Specifics under it. The marks are the
    self-taught cap, the Rating at which a designer may notice a fumble, and the one at which a
    fumble is no catastrophe. A d20 bonus fills its bar at +20. + marks an open choice of
    Speciality, and ! a skill at its cap."""

    LISTINGS = (SkillList,)

"""Every Rating and bonus, and the steps that make them grow."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.actions.subjects import Record
from tracker.engine import present
from tracker.engine.forecasting.odds import typical_job
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Skill
from tracker.engine.model.events import EventKind
from tracker.engine.resolution import d100, progression
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import D100Rules, Rules
from tracker.engine.values.names import spoken, title
from tracker.text import records as record_text
from tracker.text.events import check_sum
from tracker.text.odds import point_odds
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER
from tracker.ui.panes.sheet import LABEL_WIDTH, SheetListing, SheetPane, fact_lines
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import band_bar
from tracker.ui.widgets.keys import KeyHint, declared_keys, hints, key, key_for
from tracker.ui.widgets.lines import Line, fit
from tracker.ui.widgets.pictures import meter
from tracker.ui.widgets.table import Cell, Column, widest

TOP_OF_BAR = 101
FULL_BONUS = 20
"""The d20 bonus that fills a bar."""
LONGEST_BAR = 30
WIDEST_PICTURE = 80
COST_WIDTH = 27
ODDS_BESIDE_FROM = 70
OPEN_CHOICE = "+"
AT_CAP = "!"
AFFORDABLE = "*"
EXPERIENCE_ACTIONS = ("buy", "award")


class SkillRow(NamedTuple):
    who: int
    skill: str = ""
    focus: str = ""

    @property
    def label(self) -> str:
        return f"  {self.focus}" if self.focus else title(self.skill)


class RatingScale(NamedTuple):
    """The scale of a Rating's bar, which has a mark at each threshold in the rules.

    The cell after a mark is filled once the Rating reaches that threshold.
    """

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
        text = ""
        x = -1
        for number, (mark, part) in enumerate(zip(self.marks, self.parts(), strict=False)):
            x += len(part) + 1
            label = f"{mark - 1}│{mark}" if number == 0 else f"│{mark}"
            text = text.ljust(x - label.index("│")) + label
        return text


def rating_of(rules: D100Rules, name: str, skill: D100Skill, focus: str) -> tuple[int, str]:
    """The Rating in a skill or one of its focuses, and which kind of focus that is."""
    if focus in skill.specialities:
        return skill.specialities[focus], "Speciality"
    rating = sum(d100.own_terms(rules, name, skill, focus).values())
    kind = f"Specific, {skill.specifics[focus]:+}" if focus else ""
    return rating, kind


def next_step(rules: Rules, row: SkillRow, skill: Skill, kind: str = "") -> Text:
    """The text in a skill's Next step column, with a sign if the GM can act on it now."""
    if row.focus in progression.affordable(rules, skill):
        return Text.assemble((f"{AFFORDABLE} can buy a point", styles.GOOD))
    if row.focus:
        return Text.assemble((f"  {kind}", styles.QUIET))
    text = record_text.next_step(rules.d100, skill, plain=rules.skills[row.skill].is_plain)
    if progression.can_specialise(rules.d100, skill):
        return Text.assemble((f"{OPEN_CHOICE} {text}", styles.ACCENT))
    if progression.at_cap(rules.d100, skill):
        return Text.assemble((f"{AT_CAP} {text}", styles.WARNING))
    return Text.assemble((f"  {text}", styles.QUIET))


def point_lines(campaign: Campaign, row: SkillRow, skill: D100Skill, width: int) -> list[Line]:
    """The lines for a skill's experience, the cost and odds of each next point, and any teachers."""
    rules, task = campaign.rules, typical_job(campaign, *row).order.task
    facts: list[tuple[str, Line]] = [("Experience", Text(f"{skill.xp:,}", styles.STRONG))]
    names = max(map(cell_len, ("base", *skill.focuses)))
    for focus in ("", *skill.focuses):
        now = progression.number_for(skill, focus)
        cost = progression.cost_of(rules, skill, focus)
        line = Text(fit(focus or "base", min(names, LABEL_WIDTH)))
        if progression.room(rules.d100, skill, focus) == 0:
            line.append(" is at the self-taught cap", styles.WARNING)
        else:
            short = f", {cost - skill.xp} short" if cost > skill.xp else ""
            line.append(f" {now:>2} → {now + 1:<2}  ")
            line.append(f"costs {cost}{short}", styles.QUIET if short else styles.GOOD)
            odds = f"{task} {point_odds(campaign, row.who, row.skill, focus)}"
            if width >= ODDS_BESIDE_FROM:
                line.truncate(max(line.cell_len, min(names, LABEL_WIDTH) + COST_WIDTH), pad=True)
                line.append(f" {odds}")
            else:
                line.append(f"\n  {odds}", styles.QUIET)
        facts.append(("Next point", line))
    if skill.is_self_taught:
        teachers = present.able_teachers(campaign, row.who, row.skill)
        named = (f"{each.name} {each.skills[row.skill].score}" for each in teachers)
        facts.append(("Teachers", ", ".join(named) or "none on the crew"))
    return fact_lines(facts)


def skill_lines(rules: D100Rules, skills: dict[str, Skill], width: int) -> list[Line]:
    """Each skill as a bar, with its Specialities and Specifics under it."""
    rows: list[tuple[str, str, float, str]] = []
    for name, skill in skills.items():
        if isinstance(skill, D20Skill):
            noun = "rank" if skill.ranks == 1 else "ranks"
            ranks = f"{skill.ranks} {noun}" if skill.ranks else ""
            rows.append((title(name), skill.score_text, skill.score / FULL_BONUS, ranks))
            continue
        for focus in ("", *skill.focuses):
            rating, kind = rating_of(rules, name, skill, focus)
            if skill.is_self_taught and not kind:
                kind = "self-taught"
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
    """The lines that show a typical job's check with this skill: its sum and its bar of bands."""
    job = typical_job(campaign, *row)
    if (check := present.current_check(GameState(campaign), job)) is None:
        return []
    heading = f"A typical {title(row.skill)} {spoken(job.order.task)}"
    if row.focus:
        heading += f" in {row.focus}"
    picture = band_bar(task_of(campaign, job), check, min(width, WIDEST_PICTURE))
    return [Text(heading, styles.STRONG), check_sum(check), *picture]


def open_steps(rules: Rules, row: SkillRow, skill: Skill) -> dict[str, str]:
    """A short label for each action that the skill allows now, by the action's name."""
    capped = progression.at_cap(rules.d100, skill)
    lesson = f"Queue {progression.lesson_for(skill)}"
    if capped:
        lesson += ", to lift the cap"
    steps = {("raise", "Add points for free"): not capped, ("new_job", lesson): True}
    if isinstance(skill, D100Skill):
        trade = f"Trade {rules.d100.speciality_costs} points for a Speciality"
        steps = {
            ("buy", "Buy a point"): row.focus in progression.affordable(rules, skill),
            ("award", "Award experience"): True,
            **steps,
            ("train", "Grant training at once"): skill.is_self_taught,
            ("specialise", trade): progression.can_specialise(rules.d100, skill),
            ("convert", "Turn points into a Specific"): skill.rating > 0,
        }
    return {action: text for (action, text), allowed in steps.items() if allowed}


def step_lines(steps: dict[str, str], width: int) -> list[Line]:
    """The "You can" lines: each allowed step with its key, as many to a line as fit."""
    lines = [Text()]
    for action, text in steps.items():
        step = Text.assemble((key_for(f"skill.{action}"), styles.KEY), f" {text}  ")
        if lines[-1] and lines[-1].cell_len + step.cell_len > width - LABEL_WIDTH:
            lines.append(Text())
        lines[-1].append(step)
    return fact_lines([("You can", line) for line in lines])


class SkillList(SheetListing[SkillRow]):
    TITLE = "Skills"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("B", "buy", "Buy", "Spend experience on points.", show=True),
        key("X", "award", "Award", "Award experience.", show=True),
        key("plus", "raise", "Raise", "Add points for free.", show=True),
        key("i", "new_job", "Lesson", "Queue a lesson, and choose a teacher.", show=True),
        key("T", "train", "Train", "Grant formal training, which lifts the cap."),
        key("S", "specialise", "Specialise", "Give up base points for a Speciality."),
        key("C", "convert", "Convert", "Turn base points into a Specific."),
        key("e", "edit", "Edit", "Override the skill's numbers, with a reason."),
        key("n", "new", "New", "Give someone another skill, of any name."),
        key("x", "remove", "Remove", "Take the whole skill off their sheet."),
        FILTER,
    ]
    was_on_d20 = False

    def load(self) -> tuple[Sequence[SkillRow], Sequence[Column]]:
        rows = []
        rules = self.campaign.rules.d100
        for character in self.campaign.crew():
            for name, skill in character.skills.items():
                rows += [SkillRow(character.id, name, focus) for focus in ("", *skill.focuses)]
        rows = [row for row in rows if self.matches(self.who(row).name, row.skill, row.focus)]
        marks = {rules.self_taught_cap + 1, rules.notice_from, rules.expert_from}
        width = self.pane.list_width
        on_bar = sorted(mark for mark in marks if 1 < mark < TOP_OF_BAR)
        if width < 86:
            points_per_cell = 7
        elif width < 110:
            points_per_cell = 5
        else:
            points_per_cell = 2
        self.scale = RatingScale(on_bar, points_per_cell)
        hint = f"Nobody has a skill yet. {key_for('skill.new')} adds one."
        self.empty = "No skill matches." if self.search else hint
        self.heading = self.filtered(self.TITLE)
        d100_rows = [row for row in rows if isinstance(self.skill_of(row), D100Skill)]
        has_marks = any(not self.campaign.rules.skills[row.skill].is_plain for row in d100_rows)
        return rows, (
            widest("Who", [self.who(row).name for row in rows], width // 8),
            widest("Skill", [row.label for row in rows], width // 6),
            Column("", 3, right=True),
            Column(self.scale.heading() if has_marks else "", len(self.scale.bar(0))),
            Column("XP", 3, right=True) if d100_rows else Column(""),
            Column("  Next step", share=1),
        )

    @property
    def on_d20(self) -> bool:
        # The keys may be drawn before the rows have caught up with the campaign.
        rule = self.campaign.rules.skills.get(self.row.skill) if self.row else None
        return rule is not None and rule.sides == 20

    def key_hints(self) -> list[KeyHint]:
        keys = declared_keys(type(self))
        return hints(b for b in keys if not (self.on_d20 and b.action in EXPERIENCE_ACTIONS))

    def moved(self) -> None:
        super().moved()
        if self.was_on_d20 != self.on_d20:
            self.was_on_d20 = self.on_d20
            self.host.show_keys()

    def who(self, row: SkillRow) -> Character:
        return self.campaign.characters[row.who]

    def records_of(self, row: SkillRow) -> Sequence[Record]:
        return [self.who(row)]

    def skill_of(self, row: SkillRow) -> Skill:
        return self.who(row).skills[row.skill]

    def cells(self, row: SkillRow) -> Sequence[Cell]:
        skill = self.skill_of(row)
        rules = self.campaign.rules
        who = self.who(row).name
        cells = self.columns[3].width
        if isinstance(skill, D20Skill):
            bar = meter(skill.score / FULL_BONUS, cells, styles.ACCENT)
            return who, row.label, skill.score_text, bar, "", next_step(rules, row, skill)
        rating, kind = rating_of(rules.d100, row.skill, skill, row.focus)
        style = styles.GOOD + styles.QUIET if row.focus else styles.GOOD
        # The marks mean nothing to a plain skill.
        plain = rules.skills[row.skill].is_plain
        bar = meter(rating / 100, cells, style) if plain else self.scale.bar(rating, style)
        who, xp = ("", "") if row.focus else (who, str(skill.xp))
        return who, row.label, str(rating), bar, xp, next_step(rules, row, skill, kind)

    def name_of(self, row: SkillRow) -> str:
        return f"{self.who(row).name}: {title(row.skill)}"

    def sections(self, row: SkillRow, width: int) -> list[list[Line]]:
        rules = self.campaign.rules
        skill = self.skill_of(row)
        return [
            point_lines(self.campaign, row, skill, width) if isinstance(skill, D100Skill) else [],
            step_lines(open_steps(rules, row, skill), width),
            typical_roll(self.campaign, row, width),
        ]

    def log_filter(self, row: SkillRow) -> history.LogFilter:
        return history.LogFilter(who=(row.who,), kinds=(EventKind.SKILL, EventKind.AWARDED))

    def in_menu(self, row: SkillRow, action: str) -> bool:
        return action in (
            "edit",
            "remove",
            *open_steps(self.campaign.rules, row, self.skill_of(row)),
        )

    @property
    def selected(self) -> tuple[Character, str]:
        return self.who(self.chosen), self.chosen.skill

    def action_buy(self) -> None:
        forms.skills.buy(self.host, *self.selected, self.chosen.focus)

    def action_award(self) -> None:
        forms.skills.award(self.host, *self.selected)

    def action_new_job(self) -> None:
        forms.skills.offer_lesson(self.host, *self.selected)

    def action_raise(self) -> None:
        forms.skills.raise_skill(self.host, *self.selected, self.chosen.focus)

    def action_train(self) -> None:
        forms.skills.train(self.host, *self.selected)

    def action_specialise(self) -> None:
        forms.skills.specialise(self.host, *self.selected)

    def action_convert(self) -> None:
        forms.skills.convert(self.host, *self.selected, self.chosen.focus)

    def action_edit(self) -> None:
        forms.skills.edit_skill(self.host, *self.selected)

    def action_new(self) -> None:
        forms.skills.new_skill(self.host, self.row.who if self.row else 0)

    def action_remove(self) -> None:
        row = self.chosen
        if row.focus:
            forms.skills.edit_skill(self.host, *self.selected)
        else:
            self.host.act(edits.remove_skill, row.who, row.skill)


class SkillsPane(SheetPane):
    """Each Rating as a bar, with its Specialities and Specifics under it. The marks are the
    self-taught cap, the Rating at which a designer may notice a fumble, and the one at which a
    fumble is no catastrophe. A d20 bonus fills its bar at +20. XP is experience, which only GMs
    see. * marks a point that it can buy, + an open choice of Speciality, and ! a skill at its cap."""

    LISTINGS = (SkillList,)

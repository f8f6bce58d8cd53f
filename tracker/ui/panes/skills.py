"""Every Rating and bonus, and the steps that make them grow."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.engine.events import EventKind
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Skill
from tracker.engine.names import title
from tracker.engine.resolution import d100, progression
from tracker.text import records as record_text
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

TOP_OF_BAR = 101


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

    def bar(self, rating: int) -> str:
        return "│".join(
            "".join("■" if rating >= at else "·" for at in part) for part in self.parts()
        )

    def heading(self) -> str:
        text, x = "", -1
        for number, (mark, part) in enumerate(zip(self.marks, self.parts(), strict=False)):
            x += len(part) + 1
            label = f"{mark - 1}│{mark}" if number == 0 else f"│{mark}"
            text = text.ljust(x - label.index("│")) + label
        return text


def open_steps(campaign: Campaign, skill: Skill) -> Text:
    """The keys of the steps that this skill allows now, and what it is heading for."""
    rules = campaign.rules.d100
    steps = {("+", "raise"): not progression.at_cap(rules, skill)}
    if isinstance(skill, D100Skill):
        steps["T", "train"] = not skill.trained
        steps["S", "specialise"] = progression.can_specialise(rules, skill)
        steps["C", "convert"] = skill.rating > 0
    line = Text()
    for (name, step), allowed in steps.items():
        if allowed:
            line.append(name, styles.KEY).append(f" {step}  ")
    return line.append(f"· {record_text.next_step(rules, skill)}", styles.QUIET)


class SkillList(Listing[SkillRow]):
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
                focuses = (
                    skill.specialities | skill.specifics if isinstance(skill, D100Skill) else {}
                )
                rows += [SkillRow(character.id, name, focus) for focus in ("", *focuses)]
        rows = [row for row in rows if self.matches(self.who(row).name, row.skill, row.focus)]
        marks = {rules.self_taught_cap + 1, rules.notice_from, rules.expert_from}
        width = self.app.size.width
        on_bar = sorted(mark for mark in marks if 1 < mark < TOP_OF_BAR)
        self.scale = RatingScale(on_bar, points_per_cell=5 if width < 120 else 2)
        self.empty = "No skill matches." if self.search else "Nobody has a skill yet. n adds one."
        return rows, (
            widest("Who", [self.who(row).name for row in rows], width // 8),
            widest("Skill", [row.label for row in rows], width // 6),
            Column("", 3, right=True),
            Column(self.scale.heading(), len(self.scale.bar(0))),
            Column(self.filtered("Next step"), share=1),
        )

    def who(self, row: SkillRow) -> Character:
        return self.campaign.characters[row.who]

    def skill_of(self, row: SkillRow) -> Skill:
        return self.who(row).skills[row.skill]

    def cells(self, row: SkillRow) -> Sequence[Cell]:
        skill, rules = self.skill_of(row), self.campaign.rules.d100
        ready = progression.at_cap(rules, skill) or progression.can_specialise(rules, skill)
        step = record_text.next_step(rules, skill), styles.WARNING if ready else styles.PLAIN
        if isinstance(skill, D20Skill):
            ranks = f"d20, {skill.ranks} ranks", styles.QUIET
            return self.who(row).name, row.label, f"{skill.bonus:+}", ranks, step
        rating = sum(d100.own_terms(rules, row.skill, skill, row.focus).values())
        if not row.focus:
            return self.who(row).name, row.label, str(rating), self.scale.bar(rating), step
        if row.focus in skill.specialities:
            kind, rating = "Speciality", skill.specialities[row.focus]
        else:
            kind = f"Specific: base {skill.specifics[row.focus]:+}"
        bar = self.scale.bar(rating)
        return "", row.label, str(rating), (bar, styles.QUIET), (kind, styles.QUIET)

    def name_of(self, row: SkillRow) -> str:
        return f"{self.who(row).name}: {record_text.skill_text(row.skill, self.skill_of(row))}"

    def facts(self, row: SkillRow, room: int | None) -> list[Line]:
        wanted = history.LogFilter(who=(row.who,), kind=EventKind.SKILL)
        events = self.host.log_lines(wanted, room and room - 1)
        steps = open_steps(self.campaign, self.skill_of(row))
        return [steps, *(self.history(events) or ["No change yet."])]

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


class SkillsPane(Pane):
    """Each Rating as a bar, with its Specialities and Specifics under it. The marks are the
    self-taught cap, the Rating at which a designer may notice a fumble, and the one at which a
    fumble is no catastrophe. Each step shows before and after, or says why it isn't allowed."""

    LISTINGS = (SkillList,)

"""Every Rating and bonus, and the steps that make them grow."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, reading
from tracker.engine.model import Campaign, D20Skill, D100Skill, Skill
from tracker.engine.names import title
from tracker.engine.reports import summaries
from tracker.engine.resolution import d100, progression
from tracker.ui import forms, styles
from tracker.ui.keys import key
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

TOP_OF_BAR = 101


class Rating(NamedTuple):
    who: str
    skill: str = ""
    focus: str = ""

    @property
    def label(self) -> str:
        return f"  {self.focus}" if self.focus else title(self.skill)


class Scale(NamedTuple):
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
    return line.append(f"· {progression.next_step(rules, skill)}", styles.QUIET)


class Ratings(Listing[Rating]):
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

    def load(self) -> tuple[Sequence[Rating], Sequence[Column]]:
        rows, rules = [], self.campaign.rules.d100
        for character in self.campaign.crew():
            for name, skill in character.skills.items():
                focuses = (
                    skill.specialities | skill.specifics if isinstance(skill, D100Skill) else {}
                )
                rows += [Rating(character.name, name, focus) for focus in ("", *focuses)]
        rows = [row for row in rows if self.matches(*row)]
        marks = {rules.self_taught_cap + 1, rules.notice_from, rules.expert_from}
        width = self.app.size.width
        on_bar = sorted(mark for mark in marks if 1 < mark < TOP_OF_BAR)
        self.scale = Scale(on_bar, points_per_cell=5 if width < 120 else 2)
        self.empty = "No skill matches." if self.search else "Nobody has a skill yet. n adds one."
        return rows, (
            widest("Who", [row.who for row in rows], width // 8),
            widest("Skill", [row.label for row in rows], width // 6),
            Column("", 3, right=True),
            Column(self.scale.heading(), len(self.scale.bar(0))),
            Column(self.filtered("Next step"), share=1),
        )

    def skill_of(self, row: Rating) -> Skill:
        return self.campaign.characters[row.who].skills[row.skill]

    def cells(self, row: Rating) -> Sequence[Cell]:
        skill, rules = self.skill_of(row), self.campaign.rules.d100
        ready = progression.at_cap(rules, skill) or progression.can_specialise(rules, skill)
        step = progression.next_step(rules, skill), styles.WARNING if ready else styles.PLAIN
        if isinstance(skill, D20Skill):
            ranks = f"d20, {skill.ranks} ranks", styles.QUIET
            return row.who, row.label, f"{skill.bonus:+}", ranks, step
        rating = sum(d100.own_terms(rules, row.skill, skill, row.focus).values())
        if not row.focus:
            return row.who, row.label, str(rating), self.scale.bar(rating), step
        if row.focus in skill.specialities:
            kind, rating = "Speciality", skill.specialities[row.focus]
        else:
            kind = f"Specific: base {skill.specifics[row.focus]:+}"
        bar = self.scale.bar(rating)
        return "", row.label, str(rating), (bar, styles.QUIET), (kind, styles.QUIET)

    def name_of(self, row: Rating) -> str:
        return f"{row.who}: {summaries.skill_text(row.skill, self.skill_of(row))}"

    def facts(self, row: Rating, room: int | None) -> list[Line]:
        wanted = reading.LogFilter(
            who=reading.names_of(row.who, self.campaign.characters), tag="skill"
        )
        events = self.tracker.log_lines(wanted, room and room - 1)
        steps = open_steps(self.campaign, self.skill_of(row))
        return [steps, *(self.history(events) or ["No change yet."])]

    def offers(self, row: Rating, action: str) -> bool:
        return isinstance(self.skill_of(row), D100Skill) or action in ("raise", "edit", "remove")

    def action_raise(self) -> None:
        forms.skills.raise_skill(self.tracker, *self.chosen)

    def action_train(self) -> None:
        forms.skills.train(self.tracker, self.chosen.who, self.chosen.skill)

    def action_specialise(self) -> None:
        forms.skills.specialise(self.tracker, self.chosen.who, self.chosen.skill)

    def action_convert(self) -> None:
        forms.skills.convert(self.tracker, *self.chosen)

    def action_edit(self) -> None:
        forms.skills.override(self.tracker, self.chosen.who, self.chosen.skill)

    def action_new(self) -> None:
        forms.skills.new_skill(self.tracker, self.row.who if self.row else "")

    def action_remove(self) -> None:
        row = self.chosen
        if row.focus:
            forms.skills.override(self.tracker, row.who, row.skill)
        else:
            self.tracker.act(edits.remove_skill, row.who, row.skill)


class SkillsPane(Pane):
    """Each Rating as a bar, with its Specialities and Specifics under it. The marks are the
    self-taught cap, the Rating at which a designer may notice a fumble, and the one at which a
    fumble is no catastrophe. Each step shows before and after, or says why it isn't allowed."""

    LISTINGS = (Ratings,)

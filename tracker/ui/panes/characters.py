"""The Crew tab: the characters, and the chosen one's sheet."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.engine import present
from tracker.engine.model import Character
from tracker.text import records as record_text
from tracker.text.purse import has_own_purses
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER
from tracker.ui.panes.sheet import SheetListing, SheetPane, fact_lines
from tracker.ui.panes.skills import SkillRow, skill_lines, typical_roll
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest


class CharacterList(SheetListing[Character]):
    TITLE = "Crew"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a character.", show=True),
        key("i", "new_job", "Job", "Add a job for them.", show=True),
        key("N", "routine", "Routine", "Set what they do whenever they are free.", show=True),
        key("e", "edit", "Edit", "Change their name, tools, shift, absence or notes.", show=True),
        key("O", "absence", "Away", "Lay them up with a wound, or send them on leave."),
        key("z", "retire", "Retire", "Take them off the crew, or bring them back."),
        key("x", "remove", "Remove", "Remove them. The log keeps their name."),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Character], Sequence[Column]]:
        self.activities = present.activities(self.campaign)
        everyone = sorted(self.campaign.characters.values(), key=lambda each: each.retired)
        rows = [
            each
            for each in everyone
            if self.matches(
                each.name, each.player, self.doing(each), self.routine(each), *each.skills
            )
        ]
        self.heading = self.filtered(self.TITLE)
        hint = f"Nobody is here yet. {key_for('character.new')} adds a character, or paste a sheet's cells."
        self.empty = "Nobody matches." if self.search else hint
        width = self.pane.list_width
        skills = [f"{record_text.skills_in_brief(each)} " for each in rows]
        columns = [
            widest("Name ", [f"{each.name} " for each in rows], width // 4),
            widest("Skills", skills, width * 9 // 20),
            Column("Doing", share=1),
        ]
        self.shows_purses = has_own_purses(self.campaign)
        if self.shows_purses:
            amounts = [f"{each.credits:,}" for each in rows]
            columns.insert(1, widest("Purse", amounts, width // 5, right=True))
        return rows, columns

    def doing(self, row: Character) -> str:
        activity = self.activities[row.id]
        if activity.job and activity.job.order.routine:
            return f"{activity.job.name} (routine)"
        return record_text.activity_text(self.campaign, row, activity)

    def routine(self, row: Character) -> str:
        return ", ".join(job.name for job in self.campaign.routines_of(row.id))

    def identity(self, row: Character) -> Hashable:
        return row.id

    def cells(self, row: Character) -> Sequence[Cell]:
        usual = styles.QUIET if row.retired else styles.PLAIN
        style = styles.WARNING if self.activities[row.id].is_idle else usual
        skills = record_text.skills_in_brief(row)
        cells: list[Cell] = [(row.name, usual), (skills, usual), (self.doing(row), style)]
        if self.shows_purses:
            cells.insert(1, (f"{row.credits:,}", styles.BAD if row.credits < 0 else usual))
        return cells

    def name_of(self, row: Character) -> str:
        return row.name

    def sections(self, row: Character, width: int) -> list[list[Line]]:
        campaign = self.campaign
        skills = skill_lines(campaign.rules.d100, row.skills, width)
        none = Text("None. Add one on the Skills screen.", styles.QUIET)
        job, routine = key_for("character.new_job"), key_for("character.routine")
        hint = "" if row.retired else f"Press {job} to add one, or {routine} for a routine."
        rolled = row.skills if self.pane.wide else {}
        return [
            skills or fact_lines([("Skills", none)]),
            self.job_lines(campaign.jobs_with(row.id), hint, row.id),
            fact_lines([*record_text.about_character(campaign, row)]),
            *(typical_roll(campaign, SkillRow(row.id, name), width) for name in rolled),
        ]

    def log_filter(self, row: Character) -> history.LogFilter:
        return history.LogFilter(who=(row.id,))

    def action_new(self) -> None:
        forms.characters.new_character(self.host, self.select)

    def action_edit(self) -> None:
        forms.characters.edit_character(self.host, self.chosen)

    def action_absence(self) -> None:
        forms.characters.edit_character(self.host, self.chosen, "away")

    def action_new_job(self) -> None:
        forms.jobs.new_job(self.host, {"who": self.chosen.name})

    def action_routine(self) -> None:
        forms.jobs.edit_routine(self.host, self.chosen.id)

    def action_retire(self) -> None:
        character = self.chosen
        if character.retired:
            self.host.act(edits.recall_character, character.id)
        else:
            forms.characters.remove_from_crew(
                self.host, character, "Retire", edits.retire_character
            )

    def action_remove(self) -> None:
        forms.characters.remove_from_crew(self.host, self.chosen, "Remove", edits.remove_character)


class CharactersPane(SheetPane):
    """Everyone on the crew, with what they are doing and the sheet of the one chosen. A new
    character starts with their skill's kit. Skills grow on the Skills screen."""

    LISTINGS = (CharacterList,)

"""The crew."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.engine import projection
from tracker.engine.model import Character
from tracker.text import records as record_text
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest


class CharacterList(Listing[Character]):
    TITLE = "Characters"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a character.", show=True),
        key("e", "edit", "Edit", "Change their name, tools, shift, absence or notes.", show=True),
        key("i", "new_job", "Job", "Add a job for them.", show=True),
        key("z", "retire", "Retire", "Take them off the crew, or bring them back."),
        key("x", "remove", "Remove", "Remove them. The log keeps their name."),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Character], Sequence[Column]]:
        self.activities = projection.activities(self.campaign)
        everyone = sorted(self.campaign.characters.values(), key=lambda each: each.retired)
        rows = [
            each
            for each in everyone
            if self.matches(each.name, each.player, self.doing(each), *each.skills)
        ]
        self.empty = "Nobody matches." if self.search else "Nobody is here yet. n adds a character."
        most = self.app.size.width // (2 if self.search else 5)
        name = widest(self.filtered("Name"), [each.name for each in rows], most)
        return rows, (
            name,
            Column("Skills", 10, 1, most=48),
            Column("Shift", 11),
            Column("Doing", 10, 1),
        )

    def doing(self, row: Character) -> str:
        return record_text.activity_text(self.campaign, row, self.activities[row.id])

    def identity(self, row: Character) -> Hashable:
        return row.id

    def cells(self, row: Character) -> Sequence[Cell]:

        usual = styles.QUIET if row.retired else styles.PLAIN
        style = styles.WARNING if self.activities[row.id].is_idle else usual
        shift = self.campaign.shift_of(row)
        return row.name, record_text.skills_in_brief(row), str(shift), (self.doing(row), style)

    def name_of(self, row: Character) -> str:
        return row.name

    def facts(self, row: Character, room: int | None) -> list[Line]:
        facts = record_text.character_facts(self.campaign, row)
        wanted = history.LogFilter(who=(row.id,))
        return self.record_detail(facts, self.campaign.jobs_of(row.id), wanted, room)

    def action_new(self) -> None:
        forms.characters.new_character(self.host, self.select)

    def action_edit(self) -> None:
        forms.characters.edit_character(self.host, self.chosen)

    def action_new_job(self) -> None:
        forms.jobs.new_job(self.host, {"who": self.chosen.name})

    def action_retire(self) -> None:
        character = self.chosen
        if character.retired:
            self.host.act(edits.recall_character, character.name)
        else:
            forms.characters.remove_from_crew(
                self.host, character, "Retire", edits.retire_character
            )

    def action_remove(self) -> None:
        forms.characters.remove_from_crew(self.host, self.chosen, "Remove", edits.remove_character)


class CharactersPane(Pane):
    """Everyone on the crew, with their skills, their shift and what they are doing. A new character
    starts with their skill's kit. Skills grow on the Skills screen."""

    LISTINGS = (CharacterList,)

"""The crew."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits, reading
from tracker.engine.model import Character
from tracker.engine.reports import outlook, summaries
from tracker.ui import forms, styles
from tracker.ui.keys import key
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest


class Characters(Listing[Character]):
    TITLE = "Characters"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a character.", show=True),
        key("e", "edit", "Edit", "Change their name, tools, shift, absence or notes.", show=True),
        key("i", "new_job", "Job", "Add a job for them.", show=True),
        key("z", "retire", "Retire", "Take them off the crew, or bring them back."),
        key("x", "remove", "Remove", "Remove them. The log keeps their name."),
        FILTER,
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self.doing: dict[str, str] = {}

    def load(self) -> tuple[Sequence[Character], Sequence[Column]]:
        self.doing = outlook.activities(self.campaign)
        everyone = sorted(self.campaign.characters.values(), key=lambda each: each.retired)
        rows = [
            each
            for each in everyone
            if self.matches(each.name, each.player, self.doing[each.name], *each.skills)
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

    def identity(self, row: Character) -> Hashable:
        return row.row

    def cells(self, row: Character) -> Sequence[Cell]:
        doing = self.doing[row.name]
        usual = styles.QUIET if row.retired else styles.PLAIN
        style = styles.WARNING if outlook.is_idle(doing) else usual
        shift = self.campaign.shift_of(row)
        return row.name, summaries.skills_in_brief(row), str(shift), (doing, style)

    def name_of(self, row: Character) -> str:
        return row.name

    def facts(self, row: Character, room: int | None) -> list[Line]:
        facts = summaries.character_facts(self.campaign, row)
        wanted = reading.LogFilter(who=(row.name, *row.formerly))
        return self.dossier(facts, self.campaign.jobs_of(row.name), wanted, room)

    def action_new(self) -> None:
        forms.characters.new_character(
            self.tracker, lambda new: self.point_at(lambda row: row.name == new.name)
        )

    def action_edit(self) -> None:
        forms.characters.edit_character(self.tracker, self.chosen)

    def action_new_job(self) -> None:
        forms.jobs.new_job(self.tracker, {"who": self.chosen.name})

    def action_retire(self) -> None:
        character = self.chosen
        if character.retired:
            self.tracker.act(edits.recall_character, character.name)
        else:
            forms.characters.take_leave(self.tracker, character, "Retire", edits.retire_character)

    def action_remove(self) -> None:
        forms.characters.take_leave(self.tracker, self.chosen, "Remove", edits.remove_character)


class CharactersPane(Pane):
    """Everyone on the crew, with their skills, their shift and what they are doing. A new character
    starts with their skill's kit. Skills grow on the Skills screen."""

    LISTINGS = (Characters,)

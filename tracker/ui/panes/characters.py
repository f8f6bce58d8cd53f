"""The crew."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits, reading
from tracker.engine.model import Character
from tracker.engine.reports import outlook, summaries
from tracker.ui import styles
from tracker.ui.keys import key
from tracker.ui.lazy import character_forms, job_forms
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

    def load(self) -> tuple[Sequence[Character], Sequence[Column]]:
        self.doing = outlook.activities(self.campaign)
        everyone = sorted(self.campaign.characters.values(), key=lambda each: each.retired)
        rows = [
            each
            for each in everyone
            if self.matches(each.name, each.player, self.doing[each.name], *each.skills)
        ]
        self.empty = "Nobody matches." if self.search else "Nobody is here yet. n adds a character."
        name = widest(
            self.filtered("Name"),
            [each.name for each in rows],
            self.app.size.width // (2 if self.search else 5),
        )
        return rows, (name, Column("Skills", 10, 1), Column("Shift", 11), Column("Doing", 10, 1))

    def identity(self, row: Character) -> Hashable:
        return row.row

    def cells(self, row: Character) -> Sequence[Cell]:
        doing = self.doing[row.name]
        style = (
            styles.QUIET
            if row.retired
            else styles.WARNING
            if doing.startswith("idle")
            else styles.PLAIN
        )
        skills = ", ".join(
            summaries.skill_in_brief(name, skill) for name, skill in row.skills.items()
        )
        return row.name, skills, str(summaries.shift_of(self.campaign, row)), (doing, style)

    def name_of(self, row: Character) -> str:
        return row.name

    def facts(self, row: Character, room: int | None) -> list[Line]:
        lines: list[Line] = [*summaries.character_facts(self.campaign, row)]
        jobs = [job.label for job in self.campaign.open_jobs() if job.who == row.name]
        lines.append(f"Jobs: {', '.join(jobs) or 'none'}")
        if room is None:
            wanted = reading.LogFilter(who=(row.name, *row.formerly))
            lines += [
                "",
                *self.history(
                    self.tracker.read(lambda: reading.log(self.tracker.desk, wanted, 30))
                ),
            ]
        return lines

    def action_new(self) -> None:
        character_forms.new_character(
            self.tracker, lambda new: self.point_at(lambda row: row.name == new.name)
        )

    def action_edit(self) -> None:
        character_forms.edit_character(self.tracker, self.chosen)

    def action_new_job(self) -> None:
        job_forms.new_job(self.tracker, {"who": self.chosen.name})

    def action_retire(self) -> None:
        character = self.chosen
        if character.retired:
            self.tracker.attempt(lambda: edits.recall_character(self.tracker.desk, character.name))
        else:
            character_forms.take_leave(self.tracker, character, "Retire", edits.retire_character)

    def action_remove(self) -> None:
        character_forms.take_leave(self.tracker, self.chosen, "Remove", edits.remove_character)


class CharactersPane(Pane):
    """Everyone on the crew, with their skills, their shift and what they are doing. A new character
    starts with their skill's kit. Skills grow on the Skills screen."""

    LISTINGS = (Characters,)

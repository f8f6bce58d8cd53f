"""A form that shows only the fields of the chosen task, and previews the job as it is typed."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, NamedTuple

from textual.binding import BindingType

from tracker.actions.opened import Report
from tracker.engine.errors import Refusal
from tracker.engine.fields import LONGEST_NAME
from tracker.engine.model import Character, D20Skill, Item, Job
from tracker.engine.names import match, title
from tracker.engine.reports import outlook, summaries
from tracker.engine.ruleset.rules import Task
from tracker.engine.validation import orders
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values, entries_of
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS, Form
from tracker.ui.forms import items, job_rows
from tracker.ui.forms.job_preview import Draft
from tracker.ui.keys import key
from tracker.ui.widgets.bar import Hint
from tracker.ui.widgets.lines import Line

ONLY_IN_THE_QUEUE = ("name", "after", "overtime", "pinned", "note", "gm_note")
STAND_INS = {"time": "1h", "value": "0"}


class Preview(NamedTuple):
    draft: Draft | None
    lines: list[Line]
    hints: Values


class JobForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [key("ctrl+n", "new_item")]

    def __init__(
        self,
        heading: str,
        act: Callable[[Doer, Values], Report[Job]],
        values: Values | None = None,
        *,
        editing: Job | None = None,
        at_once: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            heading,
            self.rows,
            self.submit,
            values,
            preview=lambda _: [],
            preview_rows=5,
            only_changes=editing is not None,
            verb="Roll" if at_once else "Save",
            **options,
        )
        self.act, self.editing, self.at_once = act, editing, at_once
        self.hints: dict[str, str] = {}
        self.candidates: dict[str, str] = {}
        self.kind: Task | None = None
        self.draft: Draft | None = None
        self.doing: dict[str, str] = {}

    def rows(self, values: Values) -> Iterable[Entry]:
        campaign, entries = self.campaign, entries_of(Job)
        self.doing = self.doing or outlook.activities(campaign)
        crew = [each for each in campaign.crew() if each.skills or not self.at_once]
        entries["who"].offer(
            {each.name: self.candidates.get(each.name) or self.about(each) for each in crew}
        )
        if self.at != "who" or not self.entries:
            values["who"] = values.get("who") or self.likely_worker(crew, values.get("task", ""))
        worker = campaign.characters.get(match(values["who"], campaign.characters) or "")
        self.kind = task = self.settle_task(entries, worker, values) if worker else None
        shown = orders.keys_of(task) if task else {"name", "who", "task"}
        if worker and task:
            editing = self.editing.number if self.editing else None
            others = [job for job in campaign.open_jobs() if job.number != editing]
            job_rows.offer_options(entries, campaign, others, worker, task, values)
            self.keep_among(entries["grade"])
            shown -= job_rows.needless(entries, task, job_rows.chosen_item(campaign, values))
        entries["name"].hint = self.usual_name()
        for name, hint in self.hints.items():
            entries[name].hint = hint
        if not self.at_once:
            return [entry for name, entry in entries.items() if name in shown]
        entries["rolls"].label, entries["rolls"].hint = "Die", "the tracker rolls"
        order = dict.fromkeys(("who", "task", "skill", "grade", "item", "rolls", *entries))
        return [entries[name] for name in order if name in shown and name not in ONLY_IN_THE_QUEUE]

    def is_idle(self, character: Character) -> bool:
        return outlook.is_idle(self.doing.get(character.name, ""))

    def about(self, character: Character) -> str:
        skills = summaries.skills_in_brief(character)
        return f"{skills}, idle" if skills and self.is_idle(character) else skills

    def likely_worker(self, crew: list[Character], task: str) -> str:
        def unfit(each: Character) -> tuple[bool, bool]:
            if self.at_once:
                return not any(isinstance(skill, D20Skill) for skill in each.skills.values()), False
            able = not task or task in orders.tasks_for(self.campaign.rules, each)
            return not able, not self.is_idle(each)

        return min(crew, key=unfit).name if crew else ""

    def settle_task(
        self, entries: dict[str, Entry], worker: Character, values: Values
    ) -> Task | None:
        """Offer the worker's tasks and skills, and keep the choices in step with them."""
        rules = self.campaign.rules
        tasks = {name: self.task_of(worker, name) for name in orders.tasks_for(rules, worker)}
        entries["task"].offer(
            {name: task.about for name, task in tasks.items() if task.sides or not self.at_once}
        )
        self.keep_among(entries["task"], "repair" if "repair" in tasks else "")
        if values.get("task") not in tasks:
            return None
        skills = orders.skills_for(rules, worker, values["task"])
        if (job := self.editing) and job.task == values["task"] and job.skill in worker.skills:
            skills = [*skills, job.skill]
        entries["skill"].offer(skills)
        self.keep_among(entries["skill"])
        return rules.tasks_of.get(values["skill"], {}).get(values["task"])

    def task_of(self, worker: Character, name: str) -> Task:
        tasks_of = self.campaign.rules.tasks_of
        return next(
            tasks_of[skill][name] for skill in (*worker.skills, "") if name in tasks_of[skill]
        )

    def keep_among(self, entry: Entry, usual: str = "") -> None:
        """A choice that another field has made impossible goes back to the usual one."""
        value, before = self.values.get(entry.name), self.entries.get(entry.name)
        being_typed = self.at == entry.name and bool(self.entries)
        # What was never an option stays, to be refused in the GM's own words.
        mistyped = value and before and value not in before.options
        if value not in entry.options and not being_typed and not mistyped:
            self.values[entry.name] = usual or next(iter(entry.options), "")

    def usual_name(self) -> str:
        name = f"{title(self.values.get('task', ''))} {self.values.get('item', '')}"
        return name.strip()[:LONGEST_NAME]

    def given(self) -> Values:
        values, skill = super().given(), self.values.get("skill", "")
        if not self.editing:
            name = values.get("name") or self.usual_name()
            return dict.fromkeys(entries_of(Job), "") | values | {"name": name, "skill": skill}
        if skill != self.editing.skill or "task" in values:
            values["skill"] = skill
        return values

    def blanks(self) -> frozenset[str]:
        """The fields that the job can't be saved without, and that are still to be filled in."""
        task = self.kind
        needed = {
            "time": task and not task.grades,
            "value": task and task.does == "mend" and "value" in self.entries,
        }
        return frozenset(name for name in needed if needed[name] and not self.values.get(name))

    def submit(self, do: Doer, values: Values) -> Report[Job]:
        if "value" in self.blanks():
            raise Refusal("parts cost a share of the item's value. Give it, or 0.", "value")
        return self.act(do, values)

    def refused(self, refusal: Refusal) -> None:
        super().refused(refusal)
        unknown = self.values.get("item") and not job_rows.chosen_item(self.campaign, self.values)
        if "item" in self.errors and self.needs_item() and unknown:
            self.errors["item"] += " Ctrl+n adds it."
            self.draw()

    def needs_item(self) -> bool:
        """Whether the task works on an item that exists, where another would make one."""
        return "item" in self.entries and self.entries["item"].closed

    def key_hints(self) -> list[Hint]:
        keys = super().key_hints()
        if self.at == "item" and self.needs_item():
            keys.append(Hint("ctrl+n", "New item", "ctrl+n"))
        return keys

    def action_new_item(self) -> None:
        """Add the item without leaving the job."""

        def use(item: Item) -> None:
            self.values["item"] = item.name
            self.errors.pop("item", None)
            self.changed()
            self.go_to("item")

        if self.needs_item():
            typed = self.editor.value if self.at == "item" else self.values.get("item", "")
            items.new_item(self.tracker, use, "" if typed in self.campaign.items else typed)

    def rehearse(self) -> None:
        doer, blanks = Doer(self.tracker.opened, simulation=True), self.blanks()
        values = self.given() | {name: STAND_INS[name] for name in blanks}

        def compute() -> Preview:
            try:
                report = self.act(doer, values)
            except Refusal as refusal:
                return Preview(None, self.worded(refusal), {})
            draft = Draft(report.view.campaign, report.value, blanks, self.at_once)
            return Preview(draft, draft.lines(), draft.hints())

        self.tracker.background("preview", compute, self.show_job, PREVIEW_DELAY_SECONDS)

    def show_job(self, preview: Preview) -> None:
        if self.is_attached:
            self.draft, self.hints = preview.draft, preview.hints
            self.show_preview(preview.lines)
            self.show_candidates(self.candidates if self.at == "who" else {})
            self.compare_workers()

    def go_to(self, name: str) -> None:
        super().go_to(name)
        self.compare_workers()

    def compare_workers(self) -> None:
        if self.at == "who" and self.draft and self.draft.job.is_open:
            self.tracker.background("candidates", self.draft.candidates, self.show_candidates)

    def show_candidates(self, candidates: Values) -> None:
        if self.is_attached:
            self.candidates = candidates
            self.refresh_entries()
            self.draw()

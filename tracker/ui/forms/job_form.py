"""The job form, with its preview and the odds of each candidate."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar

from textual.binding import BindingType

from tracker.actions import history
from tracker.actions.opened import Report
from tracker.engine import present
from tracker.engine.errors import Refusal
from tracker.engine.model import Character, Item, Job, Order
from tracker.engine.values.goods import PARTY
from tracker.text import records as record_text
from tracker.ui.dialogs.dialog import PANEL_COLUMNS
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS, Form
from tracker.ui.forms.job_choices import JobChoices, filled_in
from tracker.ui.forms.job_fields import COMPANIONS, job_fields, ruled_out, usual_name
from tracker.ui.forms.job_preview import JobPreview, TrialJob
from tracker.ui.forms.workshop import new_item
from tracker.ui.widgets.keys import KeyHint, key

PLACEHOLDERS = {"time": "1h", "value": "0", "item": "…"}
MISSING = {
    "item": "say what it makes, such as Fuel scoop.",
    "value": "parts cost a share of the item's value. Give it, or 0.",
}
FIELD_ROWS = 9
PREVIEW_ROWS = 8


class JobForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [key("ctrl+n", "new_item")]

    def __init__(
        self,
        heading: str,
        act: Callable[[ActionRunner, Values], Report[Job]],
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
            preview_rows=PREVIEW_ROWS,
            only_changes=editing is not None,
            verb="Roll" if at_once else "Save",
            **options,
        )
        self.act, self.editing, self.at_once = act, editing, at_once
        self.hints: dict[str, str] = {}
        self.candidates: dict[str, Values] = {}
        """The chance and finish for each possible worker, helper and teacher."""
        self.choices = self.choices_for(self.state.values)
        """What the values stood for when the form last filled them in."""
        self.state.fill_in = self.fill_in
        self.trial: TrialJob | None = None
        self.job_preview = JobPreview([], [], 0)
        self.least_rows = FIELD_ROWS
        self.last_purses: dict[tuple[int, str], int] = {}
        """The purse last used, by worker and task. It is kept to avoid a query after each key."""

    @cached_property
    def idle(self) -> set[int]:
        return {id for id, each in present.activities(self.campaign).items() if each.is_idle}

    def choices_for(self, values: Values) -> JobChoices:
        return JobChoices(self.campaign, dict(values), self.state.original, self.at_once)

    def fill_in(self) -> Values:
        choices = filled_in(self.choices_for(self.state.values), self.state, self.idle)
        self.choices = choices
        if choices.task and not self.editing and not self.state.is_given("purse"):
            return choices.values | {"purse": self.last_purse(choices.task.order)}
        return choices.values

    def rows(self, values: Values) -> list[FormField]:
        choices = self.choices_for(values)
        editing = self.editing.number if self.editing else None
        others = [job for job in self.campaign.open_jobs() if job.number != editing]
        hints = self.assumed(choices) | self.hints
        fields = job_fields(choices, others, self.candidates, hints)
        self.offer_workers(next(each for each in fields if each.name == "who"), choices)
        return fields

    def assumed(self, choices: JobChoices) -> Values:
        """What blank fields take from the item. A job that is being edited takes nothing."""
        return {} if self.editing else choices.assumed

    def offer_workers(self, field: FormField, choices: JobChoices) -> None:
        """Offer the crew, and at the table also each skill, which stands for the best at it."""
        odds = self.candidates.get("who", {})
        crew = {each.name: odds.get(each.name) or self.about(each) for each in choices.crew}
        skills = {
            name: f"{best.name} {best.skills[name].score_text}"
            for name, best in choices.best_at.items()
        }
        field.offer(crew | skills)
        if choices.at_once:
            field.help = "Who rolls, or a skill for the best at it."
        if best := choices.best_at.get(choices.value("who")):
            field.aside = best.name

    def last_purse(self, order: Order) -> str:
        """The owner of the purse that the worker's last job of this task used, or "" for the party."""
        asked = order.who, order.task
        if asked not in self.last_purses:
            jobs = self.host.read(lambda: history.jobs_like(self.host.opened, *asked, limit=1))
            self.last_purses[asked] = jobs[0].order.purse if jobs else PARTY
        owner = self.campaign.characters.get(self.last_purses[asked])
        return owner.name if owner and not owner.retired else ""

    def about(self, character: Character) -> str:
        skills = record_text.skills_in_brief(character)
        return f"{skills}, idle" if skills and character.id in self.idle else skills

    def given(self) -> Values:
        values = super().given()
        skill = self.state.values.get("skill", "")
        if not skill and "skill" in self.state.fields:
            skill = self.state.fields["skill"].hint
        if not self.editing:
            name = values.get("name") or usual_name(self.choices, self.state.fields)
            if self.at_once and (worker := self.choices.worker):
                values |= {"who": worker.name, "task": self.choices.task_name}
                skill = self.choices.checked_skill or skill
            return dict.fromkeys(fields_of(Order), "") | values | {"name": name, "skill": skill}
        if skill != self.editing.order.skill or "task" in values:
            values["skill"] = skill
        if "routine" in values:
            values |= {
                name: "" for name in ruled_out(self.choices) if self.state.original.get(name)
            }
        return values

    def blanks(self) -> frozenset[str]:
        """The fields that the job can't be saved without, and that are still to be filled in."""
        task = self.choices.task
        is_batch = task and task.makes_batches and self.state.values.get("makes")
        makes_stock = is_batch or self.choices.is_routine
        needed = {
            "time": task and not task.rule.grades and "time" not in self.assumed(self.choices),
            "item": task and task.creates and not makes_stock,
            "value": task is not None and task.prices_item and "value" in self.state.fields,
        }
        return frozenset(
            name for name in needed if needed[name] and not self.state.values.get(name)
        )

    def submit(self, run: ActionRunner, values: Values) -> Report[Job]:
        blanks = self.blanks()
        for name, cause in MISSING.items():
            if name in blanks:
                raise Refusal(cause, name)
        return self.act(run, values)

    def refused(self, refusal: Refusal) -> None:
        super().refused(refusal)
        unknown = self.state.values.get("item") and not self.choices.item
        if "item" in self.state.errors and self.needs_item() and unknown:
            self.state.errors["item"] += " Ctrl+n adds it."
            self.draw()

    def needs_item(self) -> bool:
        """Whether the chosen task works on an existing item, as opposed to making one."""
        return "item" in self.state.fields and self.state.fields["item"].closed

    def key_hints(self) -> list[KeyHint]:
        keys = super().key_hints()
        if self.state.at == "item" and self.needs_item():
            keys.append(KeyHint("ctrl+n", "New item", "ctrl+n"))
        return keys

    def action_new_item(self) -> None:
        """Open the form for a new item over the job form, and put that item in the job."""

        def use(item: Item) -> None:
            self.state.values["item"] = item.name
            self.state.errors.pop("item", None)
            self.changed()
            self.go_to("item")

        if self.needs_item():
            typed = (
                self.editor.value if self.state.at == "item" else self.state.values.get("item", "")
            )
            new_item(self.host, use, "" if self.campaign.has_item(typed) else typed)

    def update_preview(self) -> None:
        runner = ActionRunner(self.guarded(), dry_run=True)
        blanks = self.blanks()
        values = self.given() | {name: PLACEHOLDERS[name] for name in blanks}

        width = self.room.width - PANEL_COLUMNS

        def compute() -> tuple[TrialJob, JobPreview, Values] | Refusal:
            try:
                report = self.act(runner, values)
            except Refusal as refusal:
                return refusal
            trial = TrialJob(report.view.campaign, report.value, blanks, self.at_once)
            return trial, trial.preview(width), trial.hints()

        self.host.background("preview", compute, self.show_job, PREVIEW_DELAY_SECONDS)

    def on_resize(self) -> None:
        if self.state.fields:
            self.update_preview()

    def show_job(self, found: tuple[TrialJob, JobPreview, Values] | Refusal) -> None:
        if not self.is_attached:
            return
        if isinstance(found, Refusal):
            self.trial = None
            self.hints = {}
            self.candidates = {}
            self.refresh_fields()
            self.show_preview(found)
            return
        trial, self.job_preview, self.hints = found
        self.trial = trial
        self.compare()

    @property
    def role(self) -> str:
        """The field whose candidates the preview compares: "who", "helpers" or "teacher"."""
        return self.state.at if self.state.at in COMPANIONS else "who"

    def go_to(self, name: str, row: int = 0) -> None:
        role = self.role
        super().go_to(name, row)
        if self.role != role:
            self.compare()

    def compare(self) -> None:
        if trial := self.trial:
            show = partial(self.show_candidates, trial, self.role)
            show(self.candidates.get(self.role, {}))
            if trial.job.is_open:
                self.host.background("candidates", partial(trial.candidates, self.role), show)

    def show_candidates(self, trial: TrialJob, role: str, candidates: Values) -> None:
        if self.is_attached and trial is self.trial and role == self.role:
            self.candidates = {role: candidates}
            self.refresh_fields()
            self.show_preview(self.job_preview.lines(role, candidates))

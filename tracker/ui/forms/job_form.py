"""The job form. It shows only the fields of the chosen task, and previews the job."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions.opened import Report
from tracker.engine import projection
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Item, Job, Order
from tracker.engine.names import LONGEST_NAME, fold, title
from tracker.engine.resolution.tasks import Design, Make, Mend, Research, Task, task_for, task_of
from tracker.engine.rules.schema import Grade, TaskRule
from tracker.engine.validation import orders
from tracker.text import jobs as job_text
from tracker.text import odds as odds_text
from tracker.text import records as record_text
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS, Form
from tracker.ui.forms.campaign import preset_options
from tracker.ui.forms.workshop import new_item
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Line

Record = TypeVar("Record", Character, Item)
ONLY_IN_THE_QUEUE = ("name", "after", "overtime", "pinned", "note", "gm_note")
PLACEHOLDERS = {"time": "1h", "value": "0"}


def set_options(
    fields: Mapping[str, FormField],
    campaign: Campaign,
    others: list[Job],
    worker: Character,
    task: Task,
    values: Values,
) -> None:
    """`others` are the open jobs but the one in the form."""
    skill = worker.skills.get(values["skill"])
    d20_skills = [name for name, each in worker.skills.items() if isinstance(each, D20Skill)]
    fields["item"].offer(item_options(campaign, others, worker, task), closed=not task.creates)
    fields["item"].hint = "named after the job" if task.creates else ""
    fields["design"].offer(design_options(campaign, others))
    fields["remove"].offer(removable(chosen_item(campaign, values)), closed=False)
    fields["grade"].offer({name: grade_note(grade) for name, grade in task.rule.grades.items()})
    fields["circumstances"].offer({name: f"{by:+}" for name, by in task.rule.circumstances.items()})
    fields["hide"].offer(name for name in d20_skills if name != values["skill"])
    fields["tools"].offer([*worker.tools, *campaign.tools, "none"])
    fields["after"].offer({job.name: f"#{job.number}" for job in others})
    fields["presets"].offer(preset_options(campaign))
    if isinstance(skill, D100Skill):
        fields["focus"].offer([*skill.specialities, *skill.specifics], closed=False)
    if isinstance(task, Mend):
        fields["value"].help = "Parts cost a share of the item's value, and it has none yet."


def unneeded_fields(fields: Mapping[str, FormField], task: Task, item: Item | None) -> set[str]:
    """The task's fields that leave nothing to choose."""
    found = {name for name in ("skill", "grade") if len(fields[name].options) < 2}
    if isinstance(task, Mend) and (item is None or item.value is not None):
        found.add("value")
    return found


def named(records: Mapping[int, Record], name: str) -> Record | None:
    return next((each for each in records.values() if fold(each.name) == fold(name)), None)


def chosen_item(campaign: Campaign, values: Values) -> Item | None:
    return named(campaign.items, values.get("item", ""))


def item_options(campaign: Campaign, jobs: list[Job], worker: Character, task: Task) -> Values:
    stalled = worker.stalled if isinstance(task, Research) else ()
    options = {campaign.name_of(id): "stalled" for id in stalled}
    options |= {item.name: item.state(campaign.rules) for item in campaign.items.values()}
    for name in made_by(campaign, jobs, Make):
        options.setdefault(name, "to be made")
    return options


def made_by(campaign: Campaign, jobs: list[Job], kind: type[Task]) -> list[str]:
    makers = (job for job in jobs if isinstance(task_of(campaign, job), kind))
    return [campaign.name_of(job.order.item) for job in makers]


def design_options(campaign: Campaign, jobs: list[Job]) -> list[str]:
    existing = [item.name for item in campaign.items.values() if item.kind == "design"]
    return existing + made_by(campaign, jobs, Design)


def removable(item: Item | None) -> list[str]:
    if item is None:
        return []
    return [*item.conditions, "fault"] if item.has_known_fault else [*item.conditions]


def grade_note(grade: Grade) -> str:
    dc = "no check" if grade.dc is None else f"DC {grade.dc}"
    if grade.dc is not None and grade.per_level:
        dc += f" + {grade.per_level:g} x level"
    return ", ".join(filter(None, (grade.example, dc, str(grade.time))))


class JobDraft(NamedTuple):
    """The job as it would be saved, with a placeholder for each field that is still blank."""

    campaign: Campaign
    job: Job
    blanks: frozenset[str]
    at_once: bool

    def lines(self) -> list[Line]:
        """Its check, time, cost, odds and finish."""
        campaign, job = self.campaign, self.job
        if not job.is_open:
            return [f"It would end now: {job.result}."]
        rolls = task_of(campaign, job).die.sides
        *sums, needs = job_text.arithmetic(GameState(campaign), job)
        lines: list[Line] = [*map(warning, job_text.warnings(campaign, job)), *sums]
        if "time" in self.blanks:
            chance = (
                f"{odds_text.percent(odds.odds_of(campaign, job).p_done)} to be done. "
                if rolls
                else ""
            )
            return [*lines, Text(f"{chance}Give the time to see the finish.", styles.QUIET)]
        lines.append(f"{needs} · parts need the item's value" if "value" in self.blanks else needs)
        if rolls:
            lines.append(odds_text.odds_line(campaign, job))
        return lines if self.at_once else [*lines, self.finish()]

    def finish(self) -> Text:
        future = projection.projected(self.campaign)
        if due := job_text.due(self.job, future, self.campaign):
            return Text(f"Due {due}", styles.STRONG)
        later = future.jobs[self.job.number]
        why = job_text.reason(GameState(future), later) or later.state
        return warning(f"It can't finish as things stand: {why}")

    def hints(self) -> Values:
        """What its blank DC and time stand for."""
        campaign, job, found = self.campaign, self.job, {}
        task = task_of(campaign, job)
        if job.is_open and task.die.sides == 20:
            check = task.check(GameState(campaign), job)
            found["dc"] = "no check" if check is None or check.dc is None else str(check.dc)
        if job.is_open and task.rule.grades:
            found["time"] = job_text.time_sum(campaign, job)
        return found

    def candidates(self) -> Values:
        """Each possible worker's chance and likely finish."""
        found = {}
        for each in odds.worker_odds(self.campaign, self.job):
            who = self.campaign.name_of(each.who)
            found[who] = odds_text.percent(each.p_done)
            if "time" not in self.blanks and not self.at_once:
                finish = self.campaign.context.moment(each.finish) if each.finish else "held up"
                found[who] += f", {finish}"
        return found


def warning(text: str) -> Text:
    return Text(f"! {text}", styles.WARNING)


class JobPreview(NamedTuple):
    draft: JobDraft | None
    lines: list[Line]
    hints: Values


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
            preview_rows=5,
            only_changes=editing is not None,
            verb="Roll" if at_once else "Save",
            **options,
        )
        self.act, self.editing, self.at_once = act, editing, at_once
        self.hints: dict[str, str] = {}
        self.candidates: dict[str, str] = {}
        self.chosen_task: Task | None = None
        self.draft: JobDraft | None = None
        self.doing: dict[int, projection.Activity] = {}

    def rows(self, values: Values) -> Iterable[FormField]:
        campaign, fields = self.campaign, fields_of(Order)
        self.doing = self.doing or projection.activities(campaign)
        crew = [each for each in campaign.crew() if each.skills or not self.at_once]
        fields["who"].offer(
            {each.name: self.candidates.get(each.name) or self.about(each) for each in crew}
        )
        if self.at != "who" or not self.fields:
            values["who"] = values.get("who") or self.likely_worker(crew, values.get("task", ""))
        worker = named(campaign.characters, values["who"])
        self.chosen_task = task = self.choose_task(fields, worker, values) if worker else None
        shown = task.options() if task else {"name", "who", "task"}
        if worker and task:
            editing = self.editing.number if self.editing else None
            others = [job for job in campaign.open_jobs() if job.number != editing]
            set_options(fields, campaign, others, worker, task, values)
            self.keep_among(fields["grade"])
            shown -= unneeded_fields(fields, task, chosen_item(campaign, values))
        fields["name"].hint = self.usual_name()
        for name, hint in self.hints.items():
            fields[name].hint = hint
        if not self.at_once:
            return [field for name, field in fields.items() if name in shown]
        fields["rolls"].label, fields["rolls"].hint = "Die", "the tracker rolls"
        order = dict.fromkeys(("who", "task", "skill", "grade", "item", "rolls", *fields))
        return [fields[name] for name in order if name in shown and name not in ONLY_IN_THE_QUEUE]

    def is_idle(self, character: Character) -> bool:
        return character.id in self.doing and self.doing[character.id].is_idle

    def about(self, character: Character) -> str:
        skills = record_text.skills_in_brief(character)
        return f"{skills}, idle" if skills and self.is_idle(character) else skills

    def likely_worker(self, crew: list[Character], task: str) -> str:
        def unfit(each: Character) -> tuple[bool, bool]:
            if self.at_once:
                return not any(isinstance(skill, D20Skill) for skill in each.skills.values()), False
            able = not task or task in orders.tasks_for(self.campaign.rules, each)
            return not able, not self.is_idle(each)

        return min(crew, key=unfit).name if crew else ""

    def choose_task(
        self, fields: dict[str, FormField], worker: Character, values: Values
    ) -> Task | None:
        """Offer the worker's tasks and skills, and reset the choices that no longer fit."""
        rules = self.campaign.rules
        tasks = {name: self.rule_of(worker, name) for name in orders.tasks_for(rules, worker)}
        fields["task"].offer(
            {name: task.about for name, task in tasks.items() if task.sides or not self.at_once}
        )
        self.keep_among(fields["task"], "repair" if "repair" in tasks else "")
        if values.get("task") not in tasks:
            return None
        skills = orders.skills_for(rules, worker, values["task"])
        if (
            (job := self.editing)
            and job.order.task == values["task"]
            and job.order.skill in worker.skills
        ):
            skills = [*skills, job.order.skill]
        fields["skill"].offer(skills)
        self.keep_among(fields["skill"])
        return task_for(rules, Order("", worker.id, values["task"], values["skill"]))

    def rule_of(self, worker: Character, name: str) -> TaskRule:
        tasks_of = self.campaign.rules.tasks_of
        return next(
            tasks_of[skill][name] for skill in (*worker.skills, "") if name in tasks_of[skill]
        )

    def keep_among(self, field: FormField, usual: str = "") -> None:
        """A choice that another field has made impossible goes back to the usual one."""
        value, before = self.values.get(field.name), self.fields.get(field.name)
        being_typed = self.at == field.name and bool(self.fields)
        # What was never an option stays, to be refused in the GM's own words.
        mistyped = value and before and value not in before.options
        if value not in field.options and not being_typed and not mistyped:
            self.values[field.name] = usual or next(iter(field.options), "")

    def usual_name(self) -> str:
        name = f"{title(self.values.get('task', ''))} {self.values.get('item', '')}"
        return name.strip()[:LONGEST_NAME]

    def given(self) -> Values:
        values, skill = super().given(), self.values.get("skill", "")
        if not self.editing:
            name = values.get("name") or self.usual_name()
            return dict.fromkeys(fields_of(Order), "") | values | {"name": name, "skill": skill}
        if skill != self.editing.order.skill or "task" in values:
            values["skill"] = skill
        return values

    def blanks(self) -> frozenset[str]:
        """The fields that the job can't be saved without, and that are still to be filled in."""
        task = self.chosen_task
        needed = {
            "time": task and not task.rule.grades,
            "value": isinstance(task, Mend) and "value" in self.fields,
        }
        return frozenset(name for name in needed if needed[name] and not self.values.get(name))

    def submit(self, run: ActionRunner, values: Values) -> Report[Job]:
        if "value" in self.blanks():
            raise Refusal("parts cost a share of the item's value. Give it, or 0.", "value")
        return self.act(run, values)

    def refused(self, refusal: Refusal) -> None:
        super().refused(refusal)
        unknown = self.values.get("item") and not chosen_item(self.campaign, self.values)
        if "item" in self.errors and self.needs_item() and unknown:
            self.errors["item"] += " Ctrl+n adds it."
            self.draw()

    def needs_item(self) -> bool:
        """Whether the task works on an item that exists, where another would make one."""
        return "item" in self.fields and self.fields["item"].closed

    def key_hints(self) -> list[KeyHint]:
        keys = super().key_hints()
        if self.at == "item" and self.needs_item():
            keys.append(KeyHint("ctrl+n", "New item", "ctrl+n"))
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
            new_item(self.host, use, "" if self.campaign.has_item(typed) else typed)

    def update_preview(self) -> None:
        runner, blanks = ActionRunner(self.host.opened, dry_run=True), self.blanks()
        values = self.given() | {name: PLACEHOLDERS[name] for name in blanks}

        def compute() -> JobPreview:
            try:
                report = self.act(runner, values)
            except Refusal as refusal:
                return JobPreview(None, self.as_lines(refusal), {})
            draft = JobDraft(report.view.campaign, report.value, blanks, self.at_once)
            return JobPreview(draft, draft.lines(), draft.hints())

        self.host.background("preview", compute, self.show_job, PREVIEW_DELAY_SECONDS)

    def show_job(self, preview: JobPreview) -> None:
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
            self.host.background("candidates", self.draft.candidates, self.show_candidates)

    def show_candidates(self, candidates: Values) -> None:
        if self.is_attached:
            self.candidates = candidates
            self.refresh_fields()
            self.draw()

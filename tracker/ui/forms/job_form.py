"""The job form. Its first fields are the same for every task, and the rest are the task's own."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeVar

from textual.binding import BindingType

from tracker.actions import history
from tracker.actions.opened import Report
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import projection, suggestions
from tracker.engine.model import Campaign, Character, D100Skill, Item, Job, Order, Skill
from tracker.engine.resolution.tasks import Task, task_for, task_of
from tracker.engine.rules.schema import Grade, TaskRule
from tracker.engine.validation import orders, people
from tracker.engine.validation.routines import NOT_FOR_A_ROUTINE
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import LONGEST_NAME, fold, named_like, title
from tracker.text import records as record_text
from tracker.text.purse import has_own_purses
from tracker.ui.dialogs.dialog import PANEL_COLUMNS
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of, main_first
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS, Form
from tracker.ui.forms.campaign import offer_presets
from tracker.ui.forms.job_preview import JobPreview, TrialJob
from tracker.ui.forms.purse_fields import offer_purses
from tracker.ui.forms.workshop import new_item
from tracker.ui.widgets.keys import KeyHint, key

Record = TypeVar("Record", Character, Item)
MAIN = ("name", "who", "task", "item", "time", "cost")
MAIN_AT_THE_TABLE = ("who", "task", "grade", "item", "rolls")
COMPANIONS = ("helpers", "teacher")
FIRST_UNDER_MORE = (
    *("skill", "focus", "modifier", "after", "tools", "uses", "makes", "pays"),
    *("repeat", "budget", "routine", "purse"),
)
ONLY_IN_THE_QUEUE = ("name", "after", "overtime", "pinned", "note", "gm_note", "routine")
HIDDEN_IN_A_ROUTINE = (*NOT_FOR_A_ROUTINE, "budget", "pinned")
NAMED_BY = ("task", "patient", "item", "makes")
PLACEHOLDERS = {"time": "1h", "value": "0", "item": "…"}
MISSING = {
    "item": "say what it makes, such as Fuel scoop.",
    "value": "parts cost a share of the item's value. Give it, or 0.",
}
MAKES = fields_of(Order, ["makes"])["makes"]
FIELD_ROWS = 9
PREVIEW_ROWS = 9


def set_options(
    fields: Mapping[str, FormField],
    campaign: Campaign,
    others: list[Job],
    worker: Character,
    task: Task,
    values: Values,
) -> None:
    """Set the options, hints and help of the job form's fields for this worker and task.

    `others` are the open jobs, without the job being edited.
    """
    skill = worker.skills.get(task.order.skill)
    d20_skills = [name for name, each in worker.skills.items() if each.sides == 20]
    fields["item"].offer(item_options(campaign, others, worker, task), closed=not task.creates)
    if task.creates:
        fields["item"].help = "The name of what it makes."
        if task.makes_batches:
            fields["item"].help += " Leave it blank to make only the stock under Makes."
    stock = {each.name: f"{each.count:,} in stock" for each in campaign.stock.values()}
    fields["uses"].offer(stock)
    fields["uses"].help = "Stock taken when it first starts, and beside it how many."
    fields["makes"].offer(stock, closed=False)
    fields["makes"].help = "Stock gained when it is finished, and beside it how many: 3, or 1d6."
    fields["design"].offer(design_options(campaign, others))
    fields["remove"].offer(removable(chosen_item(campaign, values)), closed=False)
    fields["grade"].offer({name: grade_note(grade) for name, grade in task.rule.grades.items()})
    fields["grade"].help = "How hard it is."
    fields["circumstances"].offer({name: f"{by:+}" for name, by in task.rule.circumstances.items()})
    fields["hide"].offer(name for name in d20_skills if name != values["skill"])
    tools = dict.fromkeys(campaign.tools, "shared") | dict.fromkeys(worker.tools, "their own")
    fields["tools"].offer(tools | {"none": "it needs no tool"}, closed=False)
    fields["tools"].hint = ", ".join(" or ".join(each) for each in task.tools())
    fields["after"].offer({f"#{job.number}": job.name for job in others}).by_note = True
    offer_presets(fields["presets"], campaign)
    fields["focus"].offer(focus_options(skill), closed=False)
    if skill:
        fields["task"].aside = f"{title(task.order.skill)} {skill.score_text}"
    if task.prices_item:
        fields["value"].help = "Parts cost a share of the item's value, and it has none yet."


def offer_people(
    fields: Mapping[str, FormField], campaign: Campaign, task: Task, odds: Mapping[str, Values]
) -> None:
    """Offer the possible helpers, teachers and patients.

    Beside a helper or teacher is the job's chance and finish with them, from `odds`, or their
    skills until that is known.
    """
    order, moment = task.order, campaign.context.moment
    others = [each for each in campaign.crew() if each.id != order.who]
    is_treatment = "patient" in task.options()
    helpers = [each for each in others if not (is_treatment and each.is_away(campaign.clock))]
    teachers = []
    for each in others:
        if not task.teaches or order.skill not in each.skills:
            continue
        with suppress(Refusal):
            people.teacher_fits(campaign, changed(order, teacher=each.id))
            teachers.append(each)
    for role, able in zip(COMPANIONS, (helpers, teachers), strict=True):
        known = odds.get(role, {})
        skills = {each.name: record_text.skills_in_brief(each) for each in able}
        fields[role].offer(known | {name: skills[name] for name in skills if name not in known})
    fields["teacher"].hint = "none" if teachers else "nobody can teach it"
    fields["patient"].offer(
        {
            each.name: ", ".join(filter(None, (each.away_for, f"until {moment(each.away or 0)}")))
            for each in others
            if each.is_away(campaign.clock)
        }
    )
    fields["patient"].hint = "" if fields["patient"].options else "nobody is away"


def focus_options(skill: Skill | None) -> Values:
    if not isinstance(skill, D100Skill):
        return {}
    found = {name: f"Speciality {rating}" for name, rating in skill.specialities.items()}
    return found | {n: f"Specific +{p}" for n, p in skill.specifics.items() if n not in found}


def needed_fields(fields: Mapping[str, FormField], task: Task, item: Item | None) -> list[str]:
    """The names of the fields that most jobs of this task need, which are shown above More."""
    needed = {
        "grade": len(fields["grade"].options) > 1,
        "time": not task.rule.grades,
        "dc": not task.rule.grades,
        "points": task.teaches,
        "design": bool(fields["design"].options),
        "value": lacks_value(task, item),
        "uses": bool(fields["uses"].options),
        "makes": task.makes_batches,
        "successes": True,
        "teacher": True,
        "skill": task.teaches and len(fields["skill"].options) > 1,
    }
    return [name for name in needed if needed[name]]


def routine_fields(task: Task, values: Values) -> list[str]:
    """The names of the routine's fields to show above More, if the job is or could be a routine."""
    if is_routine(task, values):
        pay = [] if task.pays_wages or task.teaches or task.creates else ["pays"]
        return [*pay, "routine", "until"]
    if task.may_be_routine and (values.get("makes") or not task.creates):
        return ["routine"]
    return []


def is_routine(task: Task | None, values: Values) -> bool:
    return task is not None and task.may_be_routine and values.get("routine") == "yes"


def first_fields(main: Iterable[str], fields: Mapping[str, FormField], task: Task) -> list[str]:
    """The names of the form's first fields: `main`, adapted to the task.

    The patient replaces the item in a treatment, and the skill follows a task that several of the
    worker's skills can do.
    """
    swapped = {"item": ["patient"]} if "patient" in task.options() else {}
    if task.rule.skills and len(fields["skill"].options) > 1:
        swapped["task"] = ["task", "skill"]
    return [name for each in main for name in swapped.get(each, [each])]


def lacks_value(task: Task | None, item: Item | None) -> bool:
    return task is not None and task.prices_item and item is not None and item.value is None


def named(records: Mapping[int, Record], name: str) -> Record | None:
    return next((each for each in records.values() if fold(each.name) == fold(name)), None)


def chosen_item(campaign: Campaign, values: Values) -> Item | None:
    return named(campaign.items, values.get("item", ""))


def item_options(campaign: Campaign, jobs: list[Job], worker: Character, task: Task) -> Values:
    stalled = worker.stalled if task.rule.does == "research" else ()
    options = {campaign.name_of(id): "stalled" for id in stalled}
    for item in campaign.items.values():
        if not item.hp or task.keeps(item):
            options[item.name] = item.state(campaign.rules)
    if task.creates:
        return options
    for name in made_by(campaign, jobs):
        options.setdefault(name, "to be made")
    return options


def made_by(campaign: Campaign, jobs: list[Job]) -> list[str]:
    return [campaign.name_of(job.order.item) for job in jobs if task_of(campaign, job).creates]


def design_options(campaign: Campaign, jobs: list[Job]) -> list[str]:
    existing = [item.name for item in campaign.items.values() if item.kind == "design"]
    designing = [job for job in jobs if task_of(campaign, job).rule.does == "design"]
    return existing + made_by(campaign, designing)


def removable(item: Item | None) -> list[str]:
    if item is None:
        return []
    return [*item.conditions, "fault"] if item.has_known_fault else [*item.conditions]


def grade_note(grade: Grade) -> str:
    dc = "no check" if grade.dc is None else f"DC {grade.dc}"
    if grade.dc is not None and grade.per_level:
        dc += f" + {grade.per_level:g} x level"
    return ", ".join(filter(None, (grade.example, dc, str(grade.time))))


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
        self.chosen_task: Task | None = None
        self.trial: TrialJob | None = None
        self.job_preview = JobPreview([], [], 0)
        self.least_rows = FIELD_ROWS
        self.shown: set[str] = set()
        self.doing: dict[int, projection.Activity] = {}
        self.last_purses: dict[tuple[int, str], int] = {}
        """The purse last used, by worker and task. It is kept to avoid a query after each key."""

    def rows(self, values: Values) -> Iterable[FormField]:
        campaign = self.campaign
        fields = fields_of(Order)
        self.doing = self.doing or projection.activities(campaign)
        crew = [each for each in campaign.crew() if each.skills or not self.at_once]
        workers = self.candidates.get("who", {})
        fields["who"].offer(
            {each.name: workers.get(each.name) or self.about(each) for each in crew}
        )
        if self.at != "who" or not self.fields:
            values["who"] = values.get("who") or self.likely_worker(crew, values)
        worker = named(campaign.characters, values["who"])
        self.chosen_task = task = self.choose_task(fields, worker, values) if worker else None
        main = [*(MAIN_AT_THE_TABLE if self.at_once else MAIN)]
        shown = set(main)
        needed: list[str] = []
        if worker and task:
            shown.update(task.options())
            editing = self.editing.number if self.editing else None
            others = [job for job in campaign.open_jobs() if job.number != editing]
            set_options(fields, campaign, others, worker, task, values)
            offer_people(fields, campaign, task, self.candidates)
            self.keep_among(fields["grade"])
            lacks_patient = values.get("patient", "") in ("", worker.name)
            if "patient" in shown and lacks_patient and not self.is_given("patient"):
                values["patient"] = next(iter(fields["patient"].options), "")
            self.offer_focus(fields["focus"], task)
            item = chosen_item(campaign, values)
            main = first_fields(main, fields, task)
            needed = needed_fields(fields, task, item)
            if not self.at_once:
                if fields["helpers"].options:
                    needed.append("helpers")
                needed += routine_fields(task, values)
            offer_purses(fields["purse"], campaign)
            last_purse = self.last_purse(worker, task)
            if not self.editing and not self.is_given("purse"):
                values["purse"] = last_purse
            if last_purse or has_own_purses(campaign):
                needed.append("purse")
            shown.difference_update(task.not_taken, self.ruled_out())
            if is_routine(task, values):
                fields["time"].help = "The working time of one cycle: 1d for a shift, or 1w."
                fields["until"].hint = "no end"
            if task.prices_item and not lacks_value(task, item):
                shown.remove("value")
            fields["grade"].hint = next(iter(fields["grade"].options), "none for this task")
        self.shown = shown
        fields["name"].hint = self.usual_name()
        for name, hint in self.hints.items():
            fields[name].hint = hint
        if self.at_once:
            fields["rolls"].label = "Die"
            fields["rolls"].hint = "the tracker rolls"
            shown -= {*ONLY_IN_THE_QUEUE}
        order = dict.fromkeys((*FIRST_UNDER_MORE, *fields))
        return main_first({name: fields[name] for name in order if name in shown}, *main, *needed)

    def last_purse(self, worker: Character, task: Task) -> str:
        """The owner of the purse that the worker's last job of this task used, or "" for the party."""
        asked = worker.id, task.order.task
        if asked not in self.last_purses:
            jobs = self.host.read(lambda: history.jobs_like(self.host.opened, *asked, limit=1))
            self.last_purses[asked] = jobs[0].order.purse if jobs else PARTY
        owner = self.campaign.characters.get(self.last_purses[asked])
        return owner.name if owner and not owner.retired else ""

    def ruled_out(self) -> tuple[str, ...]:
        """The fields to hide: those that a routine can't have, or `until` in any other job."""
        return HIDDEN_IN_A_ROUTINE if is_routine(self.chosen_task, self.values) else ("until",)

    def is_given(self, name: str) -> bool:
        """Whether the field's value was typed or came with the job, and was not chosen by the form."""
        return name in self.typed or name in self.original

    def offer_focus(self, field: FormField, task: Task) -> None:
        """Put first in the focus field, and fill in, a Speciality or Specific named like the item."""
        item = self.values.get("item", "")
        alike = [name for name in field.options if named_like(name, item) and not task.teaches]
        field.offer({name: field.options[name] for name in (*alike, *field.options)}, closed=False)
        if not self.is_given("focus"):
            self.values["focus"] = next(iter(alike), "")

    def is_idle(self, character: Character) -> bool:
        return character.id in self.doing and self.doing[character.id].is_idle

    def about(self, character: Character) -> str:
        skills = record_text.skills_in_brief(character)
        return f"{skills}, idle" if skills and self.is_idle(character) else skills

    def likely_worker(self, crew: list[Character], values: Values) -> str:
        """The name to fill in as the worker: the best for the task or item, or else someone idle."""
        item = chosen_item(self.campaign, values)
        task = values.get("task", "")
        if item and not task:
            task = "repair"
        if task and not self.at_once:
            who = suggestions.worker_for(self.campaign, task, item)
            if who:
                return self.campaign.name_of(who)

        def unfit(each: Character) -> tuple[bool, bool]:
            if self.at_once:
                return not any(skill.sides == 20 for skill in each.skills.values()), False
            able = not task or task in orders.tasks_for(self.campaign.rules, each)
            return not able, not self.is_idle(each)

        return min(crew, key=unfit).name if crew else ""

    def choose_task(
        self, fields: dict[str, FormField], worker: Character, values: Values
    ) -> Task | None:
        """Offer the worker's tasks and skills, and return the chosen task.

        A choice that no longer fits the worker is reset.
        """
        rules = self.campaign.rules
        tasks = {name: self.rule_of(worker, name) for name in orders.tasks_for(rules, worker)}
        fields["task"].offer(
            {name: task.about for name, task in tasks.items() if task.sides or not self.at_once}
        )
        if not self.is_given("task"):
            values["task"] = ""
        self.keep_among(fields["task"], "repair" if "repair" in tasks else "")
        if values.get("task") not in tasks:
            return None
        skills = orders.skills_for(rules, worker, values["task"])
        if tasks[values["task"]].does == "study":
            skills = [*skills, *worker.skills]
        if (
            self.original.get("task") == values["task"]
            and self.original.get("skill") in worker.skills
        ):
            skills = [*skills, self.original["skill"]]
        # Mechanics comes before a skill that is only like it.
        skills = sorted(skills, key=lambda name: bool(name) and rules.skills[name].like != name)
        fields["skill"].offer({name: worker.skills[name].score_text for name in skills if name})
        fields["skill"].hint = next(iter(skills), "")
        if not self.is_given("skill"):
            values["skill"] = ""
        self.keep_among(fields["skill"])
        # While a skill's name is half typed, the fields stay those of the usual skill.
        skill = values["skill"] if values["skill"] in skills else fields["skill"].hint
        needs_successes = values.get("successes") and values.get("routine") != "yes"
        successes = 1 if needs_successes else 0
        return task_for(rules, Order("", worker.id, values["task"], skill, successes=successes))

    def rule_of(self, worker: Character, name: str) -> TaskRule:
        tasks_of = self.campaign.rules.tasks_of
        return next(
            tasks_of[skill][name] for skill in (*worker.skills, "") if name in tasks_of[skill]
        )

    def keep_among(self, field: FormField, usual: str = "") -> None:
        """Reset the field to `usual`, or its first option, if its value is no longer an option."""
        value = self.values.get(field.name)
        before = self.fields.get(field.name)
        being_typed = self.at == field.name and bool(self.fields) and field.name in self.typed
        # What was never an option stays, to be refused in the GM's own words.
        mistyped = value and before and value not in before.options
        if value not in field.options and not being_typed and not mistyped:
            self.values[field.name] = usual or next(iter(field.options), "")

    def usual_name(self) -> str:
        values = {
            name: self.values.get(name, "") if name in self.shown else "" for name in NAMED_BY
        }
        made = ", ".join(name for name, _ in rows_of(MAKES, values["makes"]))
        task = self.chosen_task
        skill = f"({title(task.order.skill)})" if task and task.rule.skills else ""
        subject = values["patient"] or values["item"] or made or skill
        return f"{title(values['task'])} {subject}".strip()[:LONGEST_NAME]

    def given(self) -> Values:
        values = super().given()
        skill = self.values.get("skill", "")
        if not skill and "skill" in self.fields:
            skill = self.fields["skill"].hint
        if not self.editing:
            name = values.get("name") or self.usual_name()
            return dict.fromkeys(fields_of(Order), "") | values | {"name": name, "skill": skill}
        if skill != self.editing.order.skill or "task" in values:
            values["skill"] = skill
        if "routine" in values:
            values |= {name: "" for name in self.ruled_out() if self.original.get(name)}
        return values

    def blanks(self) -> frozenset[str]:
        """The fields that the job can't be saved without, and that are still to be filled in."""
        task = self.chosen_task
        is_batch = task and task.makes_batches and self.values.get("makes")
        makes_stock = is_batch or is_routine(task, self.values)
        needed = {
            "time": task and not task.rule.grades,
            "item": task and task.creates and not makes_stock,
            "value": task is not None and task.prices_item and "value" in self.fields,
        }
        return frozenset(name for name in needed if needed[name] and not self.values.get(name))

    def submit(self, run: ActionRunner, values: Values) -> Report[Job]:
        blanks = self.blanks()
        for name, cause in MISSING.items():
            if name in blanks:
                raise Refusal(cause, name)
        return self.act(run, values)

    def refused(self, refusal: Refusal) -> None:
        super().refused(refusal)
        unknown = self.values.get("item") and not chosen_item(self.campaign, self.values)
        if "item" in self.errors and self.needs_item() and unknown:
            self.errors["item"] += " Ctrl+n adds it."
            self.draw()

    def needs_item(self) -> bool:
        """Whether the chosen task works on an existing item, as opposed to making one."""
        return "item" in self.fields and self.fields["item"].closed

    def key_hints(self) -> list[KeyHint]:
        keys = super().key_hints()
        if self.at == "item" and self.needs_item():
            keys.append(KeyHint("ctrl+n", "New item", "ctrl+n"))
        return keys

    def action_new_item(self) -> None:
        """Open the form for a new item over the job form, and put that item in the job."""

        def use(item: Item) -> None:
            self.values["item"] = item.name
            self.errors.pop("item", None)
            self.changed()
            self.go_to("item")

        if self.needs_item():
            typed = self.editor.value if self.at == "item" else self.values.get("item", "")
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
        if self.fields:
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
        return self.at if self.at in COMPANIONS else "who"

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

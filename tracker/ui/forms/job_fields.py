"""The fields of the job form. The first are the same for every task, and the rest are its own."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress

from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Character, Item, Job, Order
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.rules.schema import PLAIN_CHECK, Grade
from tracker.engine.validation import people
from tracker.engine.validation.routines import NOT_FOR_A_ROUTINE
from tracker.engine.values.fields import changed
from tracker.engine.values.names import LONGEST_NAME, title
from tracker.text import records as record_text
from tracker.text.purse import has_own_purses
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import FormField, Values, fields_of, main_first
from tracker.ui.forms.campaign import offer_presets
from tracker.ui.forms.job_choices import JobChoices
from tracker.ui.forms.purse_fields import offer_purses

MAIN = ("name", "who", "task", "item", "time", "cost")
MAIN_AT_THE_TABLE = ("who", "task", "grade", "item", "rolls")
COMPANIONS = ("helpers", "teacher")
FIRST_UNDER_MORE = (
    *("skill", "focus", "modifier", "after", "tools", "uses", "makes", "pays"),
    *("budget", "routine", "purse"),
)
ONLY_IN_THE_QUEUE = ("name", "after", "overtime", "pinned", "note", "gm_note", "routine")
HIDDEN_IN_A_ROUTINE = (*NOT_FOR_A_ROUTINE, "budget", "pinned")
NAMED_BY = ("patient", "item", "makes")
MAKES = fields_of(Order, ["makes"])["makes"]


def job_fields(
    choices: JobChoices, others: list[Job], odds: Mapping[str, Values], hints: Values
) -> list[FormField]:
    """The job form's fields in their order, without the options for its worker.

    `others` are the open jobs, without the job being edited. `odds` has the chance and finish with
    each helper and teacher, and `hints` what the preview found that blank fields stand for.
    """
    fields = fields_of(Order)
    offer_tasks(fields, choices)
    first = [*(MAIN_AT_THE_TABLE if choices.at_once else MAIN)]
    shown = set(first)
    if task := choices.task:
        set_options(fields, choices, task, others)
        offer_people(fields, choices, task, odds)
        first = first_fields(first, fields, task) + own_first_fields(fields, choices, task)
        shown = shown_fields(choices, task, shown)
    fields["name"].hint = usual_name(choices, shown)
    for name, hint in hints.items():
        fields[name].hint = hint
    if choices.at_once:
        fields["rolls"].label = "Die"
        fields["rolls"].hint = "the tracker rolls"
        shown -= {*ONLY_IN_THE_QUEUE}
    order = dict.fromkeys((*FIRST_UNDER_MORE, *fields))
    return main_first({name: fields[name] for name in order if name in shown}, *first)


def shown_fields(choices: JobChoices, task: Task, main: set[str]) -> set[str]:
    """The names of all the fields that the task has, above More and under it."""
    shown = (main | task.options()).difference(task.not_taken, ruled_out(choices))
    if task.prices_item and not lacks_value(task, choices.item):
        shown.remove("value")
    if choices.checked_skill:
        shown -= {"skill", "grade"}
    return shown


def ruled_out(choices: JobChoices) -> tuple[str, ...]:
    """The fields to hide: those that a routine can't have, or `until` in any other job."""
    return HIDDEN_IN_A_ROUTINE if choices.is_routine else ("until",)


def own_first_fields(fields: Mapping[str, FormField], choices: JobChoices, task: Task) -> list[str]:
    """The names of the fields that follow the main ones above More."""
    if choices.at_once and choices.task_name == PLAIN_CHECK:
        return ["dc"]
    names = needed_fields(fields, task, choices.item)
    if not choices.at_once:
        names += ["repeat", "secret"]
        if fields["helpers"].options:
            names.append("helpers")
        names += routine_fields(choices, task)
    if choices.value("purse") or has_own_purses(choices.campaign):
        names.append("purse")
    return names


def usual_name(choices: JobChoices, shown: Container[str]) -> str:
    """The name that the job gets if it is given none, from the fields that are shown."""
    values = {name: choices.value(name) if name in shown else "" for name in NAMED_BY}
    made = ", ".join(name for name, _ in rows_of(MAKES, values["makes"]))
    task = choices.task
    skill = f"({title(task.order.skill)})" if task and task.rule.skills else ""
    subject = values["patient"] or values["item"] or made or skill
    return f"{title(choices.task_name)} {subject}".strip()[:LONGEST_NAME]


def offer_tasks(fields: Mapping[str, FormField], choices: JobChoices) -> None:
    fields["task"].offer(choices.task_options)
    if choices.at_once:
        fields["task"].help = "A task, or any skill for a plain check."
    if worker := choices.worker:
        scores = {name: worker.skills[name].score_text for name in choices.skills if name}
        fields["skill"].offer(scores).hint = next(iter(choices.skills), "")


def set_options(
    fields: Mapping[str, FormField], choices: JobChoices, task: Task, others: list[Job]
) -> None:
    """Set the options, hints and help of the job form's fields for this worker and task."""
    campaign = choices.campaign
    worker = campaign.characters[task.order.who]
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
    fields["remove"].offer(removable(choices.item), closed=False)
    fields["grade"].offer({name: grade_note(grade) for name, grade in task.rule.grades.items()})
    fields["grade"].help = "How hard it is."
    fields["grade"].hint = next(iter(task.rule.grades), "none for this task")
    fields["circumstances"].offer({name: f"{by:+}" for name, by in task.rule.circumstances.items()})
    fields["hide"].offer(name for name in d20_skills if name != task.order.skill)
    tools = dict.fromkeys(campaign.tools, "shared") | dict.fromkeys(worker.tools, "their own")
    fields["tools"].offer(tools | {"none": "it needs no tool"}, closed=False)
    fields["tools"].hint = ", ".join(" or ".join(each) for each in task.tools())
    fields["after"].offer({f"#{job.number}": job.name for job in others}).by_note = True
    offer_presets(fields["presets"], campaign)
    focuses = dict.fromkeys(choices.focuses_like_the_item, "") | choices.focuses
    fields["focus"].offer(focuses, closed=False)
    offer_purses(fields["purse"], campaign)
    if choices.is_routine:
        fields["time"].help = "The working time of one cycle: 1d for a shift, or 1w."
        fields["until"].hint = "no end"
    if skill:
        fields["task"].aside = f"{title(task.order.skill)} {skill.score_text}"
    if task.prices_item:
        fields["value"].help = "Parts cost a share of the item's value, and it has none yet."


def offer_people(
    fields: Mapping[str, FormField], choices: JobChoices, task: Task, odds: Mapping[str, Values]
) -> None:
    """Offer the possible helpers, teachers and patients.

    Beside a helper or teacher is the job's chance and finish with them, from `odds`, or their
    skills until that is known.
    """
    campaign = choices.campaign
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
            for each in choices.patients
        }
    )
    fields["patient"].hint = "" if fields["patient"].options else "nobody is away"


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


def routine_fields(choices: JobChoices, task: Task) -> list[str]:
    """The names of the routine's fields to show above More, if the job is or could be a routine."""
    if choices.is_routine:
        pay = [] if task.pays_wages or task.teaches or task.creates else ["pays"]
        return [*pay, "routine", "until"]
    if task.may_be_routine and (choices.value("makes") or not task.creates):
        return ["routine"]
    return []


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

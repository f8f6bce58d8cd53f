"""What makes a job's order valid: which keys its task takes, and which values."""

from collections.abc import Iterator

from tracker.engine.errors import Problems, Refusal, listed, nearest, quote, unknown
from tracker.engine.fields import editable
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Job
from tracker.engine.names import match, pick, spoken, title
from tracker.engine.resolution import d20
from tracker.engine.ruleset.rules import Rules, Task

ANY_JOB = frozenset(
    {"name", "who", "task", "skill", "item", "time", "cost", "tools", "after"}
    | {"overtime", "pinned", "note", "gm_note", "secret"}
)


def keys_of(task: Task) -> set[str]:
    """The fields that mean something to a task."""
    keys = {*ANY_JOB, *task.keys}
    for applies, more in (
        (task.does in ("study", "training"), "points focus"),
        (task.sides, "modifier rolls presets"),
        (task.sides == 100, "focus tech_level"),
        (task.sides == 20, "dc take repeat budget other_rolls"),
        (task.does == "make", "design go_ahead value level size tech_level"),
        (task.does == "mend", "remove value"),
        (task.grades, "grade"),
        (task.circumstances, "circumstances"),
        (task.take_20 == "research", "research"),
        (any(grade.per_level for grade in task.grades.values()), "level"),
    ):
        keys.update(more.split() if applies else ())
    return keys


def tasks_for(rules: Rules, worker: Character) -> list[str]:
    rolled = (
        name
        for skill in worker.skills
        for name, task in rules.tasks_of[skill].items()
        if task.sides
    )
    return list(dict.fromkeys((*rolled, *rules.time.tasks)))


def skills_for(rules: Rules, worker: Character, task_name: str) -> list[str]:
    """The worker's skills that could do a task; [""] where it needs none."""
    plain = rules.time.tasks.get(task_name)
    if plain is None:
        return [skill for skill in worker.skills if task_name in rules.tasks_of[skill]]
    if plain.does not in ("study", "training"):
        return [""]
    d100 = [name for name, skill in worker.skills.items() if isinstance(skill, D100Skill)]
    if d100 or plain.does == "training":
        return d100
    return list(worker.skills) or [""]


def settle_skill(rules: Rules, worker: Character, job: Job) -> Task:
    """Fill in the job's skill where the worker's skills leave no doubt, and give its task."""
    if not job.skill:
        job.skill = only_skill_for(rules, worker, job.task)
    elif pick("skill", job.skill, rules.skills, "skill") not in worker.skills:
        raise Refusal(f"{worker.name} has no {title(job.skill)} skill.", "who")
    if job.task not in (tasks := rules.tasks_of[job.skill]):
        raise unknown(f"{title(job.skill)} task", job.task, tasks, "task")
    return tasks[job.task]


def only_skill_for(rules: Rules, worker: Character, task_name: str) -> str:
    fitting = skills_for(rules, worker, task_name)
    if len(fitting) > 1:
        raise Refusal(f"{worker.name} could use {listed(fitting)}. Say which.", "skill")
    if fitting:
        return fitting[0]
    able = [title(name) for name, tasks in rules.tasks_of.items() if name and task_name in tasks]
    if not able:
        every = dict.fromkeys(name for tasks in rules.tasks_of.values() for name in tasks)
        raise unknown("task", task_name, every, "task")
    needed = "a d100 skill" if task_name in rules.time.tasks else listed(able)
    raise Refusal(f"{spoken(task_name)} needs {needed}, which {worker.name} lacks.", "who")


def verify_presets(rules: Rules, presets: dict[str, str]) -> None:
    for decision, option in presets.items():
        options = rules.decisions()[pick("decision", decision, rules.decisions(), "presets")]
        pick(f"{spoken(decision)} option", option, options, "presets")


def verify_order(campaign: Campaign, job: Job) -> None:
    """What must always hold of an open job. Defaults are filled in."""
    rules, worker = campaign.rules, campaign.character(job.who, "who")
    job.who = worker.name
    if worker.retired:
        raise Refusal(f"{worker.name} has retired. Choose someone else.", "who")
    task, problems = settle_skill(rules, worker, job), Problems()
    job.grade = job.grade or next(iter(task.grades), "")
    for key, cause in (*misfits(job, task), *lacks(worker, job, task)):
        problems.add(cause, key)
    if task.grades:
        with problems.at("grade"):
            pick(f"{spoken(job.task)} grade", job.grade, task.grades)
    for name in job.circumstances if task.circumstances else ():
        with problems.at("circumstances"):
            pick("circumstance", name, task.circumstances)
    if job.presets:
        with problems.at():
            verify_presets(rules, job.presets)
    problems.refuse_any()
    if task.creates:
        job.item = job.item or job.name


def misfits(job: Job, task: Task) -> Iterator[tuple[str, str]]:
    """Each key that doesn't fit the task, with the cause."""
    keys, values = keys_of(task), vars(job)
    for name, field in editable(Job).items():
        if name not in keys and values[name] != field.default:
            what = f"{title(job.skill)} {spoken(job.task)}".strip()
            yield name, f"it doesn't apply to the task {what}. Leave it out."
    if not task.grades and job.time is None:
        yield "time", "it is missing. Give the working time, such as 6h or 2d."
    if not task.grades and task.sides == 20 and job.dc is None:
        yield "dc", "it is missing. A plain check needs the GM's DC, such as 15."
    for die in job.rolls:
        if task.sides and die > task.sides:
            yield "rolls", f"{die} is not on a d{task.sides}. Use 1 to {task.sides}."


def lacks(worker: Character, job: Job, task: Task) -> Iterator[tuple[str, str]]:
    """Each key that asks for a skill which the worker hasn't got, with the cause."""
    if job.hide and not isinstance(worker.skills.get(job.hide), D20Skill):
        yield "hide", f"{worker.name} has no d20 skill {quote(job.hide)}. Add it on their sheet."
    if task.does == "study" and job.points and not job.skill:
        yield "points", f"{worker.name} has no skill to put them into. Add one first."
    if task.does == "training" and not isinstance(worker.skills.get(job.skill), D100Skill):
        yield "skill", f"{title(job.skill)} has no cap to lift. Use the task study."


def cautions(campaign: Campaign, job: Job) -> list[str]:
    """What the GM should know before this job is queued."""
    task, item = campaign.task_of(job), campaign.items.get(job.item)
    skill, found = campaign.characters[job.who].skills.get(job.skill), []
    if item and task.set_off_by in item.conditions:
        danger = f"{item.name} has {task.set_off_by}"
        found.append(f"{danger}: it will go off unless they are cleared first.")
    if item and task.does == "mend" and job.started is None:
        if d20.nothing_to_mend(job, item):
            has = f"no {job.remove}" if job.remove else "all its HP"
            found.append(f"{item.name} has {has}: nothing to repair yet.")
        elif item.value is None:
            found.append(f"{item.name} has no value, so its parts are free.")
    if job.focus and isinstance(skill, D100Skill):
        focuses = [*skill.specialities, *skill.specifics]
        if not match(job.focus, focuses):
            close = nearest(job.focus, focuses)
            hint = f' Did you mean "{close}"?' if close else ""
            found.append(f"{job.who} has no Speciality or Specific in {job.focus}.{hint}")
    return found

"""What makes a job's order valid: which keys its task takes, and which values."""

from tracker.engine import attempt, blocks, d20
from tracker.engine.clock import Span
from tracker.engine.errors import Problems, Refusal, listed, nearest, quote, unknown
from tracker.engine.fields import editable
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Job
from tracker.engine.names import match, pick, spoken, title
from tracker.engine.play import Play
from tracker.engine.rules import Rules, Task

ANY_JOB = (
    "name",
    "who",
    "task",
    "skill",
    "item",
    "time",
    "cost",
    "tools",
    "after",
    "overtime",
    "pinned",
    "note",
    "gm_note",
    "secret",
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
    return d100 or ([] if plain.does == "training" else list(worker.skills) or [""])


def settle_skill(rules: Rules, worker: Character, job: Job) -> Task:
    """Fill in the job's skill where the worker's skills leave no doubt, and give its task."""
    if job.skill:
        pick("skill", job.skill, rules.skills, "skill")
        if job.skill not in worker.skills:
            raise Refusal(f"{worker.name} has no {title(job.skill)} skill.", "who")
        if job.task not in rules.tasks_of[job.skill]:
            raise unknown(f"{title(job.skill)} task", job.task, rules.tasks_of[job.skill], "task")
        return rules.tasks_of[job.skill][job.task]
    fitting = skills_for(rules, worker, job.task)
    if len(fitting) > 1:
        raise Refusal(f"{worker.name} could use {listed(fitting)}. Say which.", "skill")
    if not fitting:
        able = [title(name) for name, tasks in rules.tasks_of.items() if name and job.task in tasks]
        if not able:
            raise unknown(
                "task",
                job.task,
                dict.fromkeys(t for ts in rules.tasks_of.values() for t in ts),
                "task",
            )
        needed = "a d100 skill" if job.task in rules.time.tasks else listed(able)
        raise Refusal(f"{spoken(job.task)} needs {needed}, which {worker.name} lacks.", "who")
    job.skill = fitting[0]
    return rules.tasks_of[job.skill][job.task]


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
    keys, values = keys_of(task), vars(job)
    for name, field in editable(Job).items():
        if name not in keys and values[name] != field.default:
            what = f"{title(job.skill)} {spoken(job.task)}".strip()
            problems.add(f"it doesn't apply to the task {what}. Leave it out.", name)
    if task.grades:
        job.grade = job.grade or next(iter(task.grades))
        if job.grade not in task.grades:
            problems.add(
                unknown(f"{spoken(job.task)} grade", job.grade, task.grades, "grade").problems
            )
    elif job.time is None:
        problems.add("it is missing. Give the working time, such as 6h or 2d.", "time")
    if task.sides == 20 and not task.grades and job.dc is None:
        problems.add("it is missing. A plain check needs the GM's DC, such as 15.", "dc")
    for name in job.circumstances if task.circumstances else ():
        with problems.at("circumstances"):
            pick("circumstance", name, task.circumstances)
    for die in job.rolls:
        if task.sides and die > task.sides:
            problems.add(f"{die} is not on a d{task.sides}. Use 1 to {task.sides}.", "rolls")
    if job.hide and not isinstance(worker.skills.get(job.hide), D20Skill):
        problems.add(
            f"{worker.name} has no d20 skill {quote(job.hide)}. Add it on their sheet.", "hide"
        )
    if job.points and not job.skill and "points" in keys:
        problems.add(
            f"{worker.name} has no skill to put {job.points} points into. Add one first.", "points"
        )
    if task.does == "training" and not isinstance(worker.skills.get(job.skill), D100Skill):
        problems.add(f"{title(job.skill)} has no cap to lift. Use the task study.", "skill")
    with problems.at():
        verify_presets(rules, job.presets)
    problems.refuse_any()
    if task.creates:
        job.item = job.item or job.name


def admit(play: Play, job: Job, coming: set[str]) -> None:
    """What must hold as a job is entered. Later changes may only block it.

    `coming` has the items that open jobs will create.
    """
    campaign, problems = play.campaign, Problems()
    task, item = campaign.task_of(job), campaign.items.get(job.item)
    known = (
        coming.union(campaign.characters[job.who].stalled) if task.does == "research" else coming
    )
    for field, name in (("item", job.item), ("design", job.design)):
        if name and name not in campaign.items and name not in known:
            problems.add(unknown(field, name, [*campaign.items, *known], field).problems)
    if (design := campaign.items.get(job.design)) and design.kind != "design":
        problems.add(f'{design.name} is not a design. Set its kind to "design".', "design")
    if job.design and job.design == job.item:
        problems.add(f"{job.design} can't be built from itself. Name the new item.", "item")
    if job.take == 20 and (task.take_20 == "no" or job.alarm):
        why = "where there is an alarm" if job.alarm else f"for {spoken(job.task)}"
        problems.add(f"take 20 is not allowed {why}. Roll, or take 10.", "take")
    if task.take_20 == "research" and not job.research and (job.take == 20 or job.repeat):
        problems.add(
            f"to take 20 or repeat, {spoken(job.task)} needs a means of research.", "research"
        )
    if job.remove and not job.item:
        problems.add(f"there is no item to take {quote(job.remove)} off. Name one.", "item")
    elif job.remove and item:
        # A condition that the item lacks may yet come. One that is nearly spelt is a slip.
        removable = (*item.conditions, d20.KNOWN_FAULT)
        if job.remove not in removable and nearest(job.remove, removable, 0.8):
            problems.add(unknown("condition", job.remove, removable, "remove").problems)
    with problems.at("other_rolls"):
        verify_other_rolls(campaign, job, task)
    if task.does == "mend" and item and job.value is not None:
        if item.value not in (None, job.value):
            problems.add(
                f"{item.name} is worth {item.value:,}, not {job.value:,}. Edit the item.", "value"
            )
        item.value, job.value = job.value, None
    block = None if job.started is not None else blocks.skill_block(play, job, task)
    if block and block.cause == "ranks":
        problems.add(f"{block}.", "level")
    elif block and block.cause == "hopeless" and not helped_by_kit(campaign, job, task):
        problems.add(f"{block}.", "repeat")
    problems.refuse_any()


def helped_by_kit(campaign: Campaign, job: Job, task: Task) -> bool:
    """Whether a hopeless repeat only waits for a shared kit to come free."""
    unhurried = Play(campaign)
    unhurried.holders = {}
    return blocks.skill_block(unhurried, job, task) is None


def verify_other_rolls(campaign: Campaign, job: Job, task: Task) -> None:
    if not job.other_rolls:
        return
    spans: list[Span] = [span for span in attempt.time(campaign, job, task)[:1] if span.dice]
    spans += [campaign.rules.d20.repair.damage] if task.does == "mend" else []
    for total in job.other_rolls:
        if spans and not any(span.dice <= total <= span.dice * span.sides for span in spans):
            dice = spans[0]
            raise Refusal(
                f"{total} can't come from {dice}. Use {dice.dice} to {dice.dice * dice.sides}."
            )


def cautions(campaign: Campaign, job: Job) -> list[str]:
    """What the GM should know before this job is queued."""
    task, item = campaign.task_of(job), campaign.items.get(job.item)
    skill, found = campaign.characters[job.who].skills.get(job.skill), []
    if item and task.set_off_by in item.conditions:
        found.append(
            f"{item.name} has {task.set_off_by}: it will go off unless they are cleared first."
        )
    if item and task.does == "mend" and job.started is None:
        if d20.nothing_to_mend(job, item):
            has = f"no {job.remove}" if job.remove else "all its HP"
            found.append(f"{item.name} has {has}: nothing to repair yet.")
        elif item.value is None:
            found.append(f"{item.name} has no value, so its parts are free.")
    if (
        job.focus
        and isinstance(skill, D100Skill)
        and not match(job.focus, [*skill.specialities, *skill.specifics])
    ):
        close = nearest(job.focus, [*skill.specialities, *skill.specifics])
        hint = f' Did you mean "{close}"?' if close else ""
        found.append(f"{job.who} has no Speciality or Specific in {job.focus}.{hint}")
    return found

"""What makes a job's order valid: always, and as it is entered."""

from collections.abc import Iterable, Iterator

from tracker.engine.english import listed, nearest, quote
from tracker.engine.errors import Problems, Refusal, unknown
from tracker.engine.game import with_tools_free
from tracker.engine.model import Campaign, Character, D20Skill, Job, Order, Status
from tracker.engine.resolution import needs
from tracker.engine.resolution.tasks import KINDS, KNOWN_FAULT, Task, task_for, task_of
from tracker.engine.rules.schema import Rules
from tracker.engine.validation import people, routines
from tracker.engine.values.fields import changed, editable
from tracker.engine.values.names import pick, spoken, title
from tracker.engine.values.reasons import Why

MISSPELLING_CUTOFF = 0.8
SKILL_NEEDED = {"earn": "a d20 skill", "treat": "a plain skill such as Medicine"}


def tasks_for(rules: Rules, worker: Character) -> list[str]:
    every = (pair for skill in worker.skills for pair in rules.tasks_of[skill].items())
    return list(dict.fromkeys((*(name for name, rule in every if rule.sides), *rules.time.tasks)))


def skills_for(rules: Rules, worker: Character, task_name: str) -> list[str]:
    """The worker's skills that could do a task; [""] if the task needs none."""
    if rule := rules.time.tasks.get(task_name):
        return KINDS[rule.does].skills_it_raises(rules, worker)
    return [skill for skill in worker.skills if task_name in rules.tasks_of[skill]]


def suits(task: Task) -> bool:
    """Whether a task takes all that its order gives, and has something to work on."""
    order = task.order
    rule = task.rule
    options = task.options()
    given = {name for name, field in editable(Order).items() if vars(order)[name] != field.default}
    if not given <= options or ("patient" in options and not order.patient):
        return False
    if order.grade:
        return order.grade in rule.grades
    if not rule.grades or rule.is_own or task.pays_wages or order.patient:
        return True
    if task.creates:
        return bool(order.item or order.makes)
    # The tables for locks, bombs and the like suit only a job that names their grade.
    return bool(order.item and rule.does)


def unknown_task(campaign: Campaign, worker: Character, order: Order) -> Refusal:
    """Refuse a task's name. The advice has its likely spelling, or else the tasks that fit."""
    rules, skill = campaign.rules, order.skill
    what = f"{title(skill)} task".strip()
    tables = [rules.tasks_of[skill]] if skill else rules.tasks_of.values()
    if close := nearest(order.task, [name for table in tables for name in table]):
        return unknown(what, order.task, [close], "task")
    theirs = list(rules.tasks_of[skill]) if skill else tasks_for(rules, worker)
    tasks = []
    for name in theirs:
        skills = [skill] if skill else skills_for(rules, worker, name)
        tasks += [task_for(rules, changed(order, task=name, skill=each)) for each in skills]
    fitting = dict.fromkeys(task.order.task for task in tasks if task and suits(task))
    return unknown(what, order.task, fitting or theirs, "task")


def only_skill_for(campaign: Campaign, worker: Character, order: Order) -> str:
    """The one skill that the worker would use for an order that names none, or a refusal.

    Among several, a teacher picks a skill of theirs, a DC a d20 skill, and no DC a d100 one.
    """
    rules, task_name = campaign.rules, order.task
    fitting = skills_for(rules, worker, task_name)
    if teacher := campaign.characters.get(order.teacher):
        own = fitting if task_name == "training" else list(worker.skills)
        fitting = [name for name in own if name in teacher.skills] or fitting
    elif len(fitting) > 1 and not any(rules.tasks_of[name][task_name].grades for name in fitting):
        sides = 100 if order.dc is None else 20
        fitting = [name for name in fitting if rules.skills[name].sides == sides] or fitting
    if len(fitting) > 1:
        raise Refusal(f"{worker.name} could use {listed(fitting)}. Give one as the skill.", "skill")
    if fitting:
        return fitting[0]
    raise lack_of_skill(campaign, worker, order)


def lack_of_skill(campaign: Campaign, worker: Character, order: Order) -> Refusal:
    """The refusal for a task that none of the worker's skills has."""
    rules, task_name = campaign.rules, order.task
    able = [title(name) for name, tasks in rules.tasks_of.items() if name and task_name in tasks]
    general = {*rules.d100.general, *rules.d20.general}
    if not able and task_name not in general:
        return unknown_task(campaign, worker, order)
    if task_name in general:
        needed = SKILL_NEEDED.get(task_name, "a skill")
    elif task_name in rules.time.tasks:
        needed = "a d100 skill with a cap"
    else:
        needed = listed(able)
    return Refusal(f"{spoken(task_name)} needs {needed}, which {worker.name} lacks.", "who")


def worker_of(campaign: Campaign, order: Order) -> Character:
    worker = campaign.characters.get(order.who)
    if worker is None or worker.retired:
        gone = "has retired" if worker else "has been removed"
        raise Refusal(f"{campaign.name_of(order.who)} {gone}. Choose someone else.", "who")
    return worker


def with_defaults(campaign: Campaign, order: Order) -> Task:
    """The task for an order, holding a copy of the order with the skill and the grade filled in."""
    rules = campaign.rules
    worker = worker_of(campaign, order)
    skill = order.skill
    if not skill:
        skill = only_skill_for(campaign, worker, order)
    elif pick("skill", skill, rules.skills, "skill") not in worker.skills:
        raise Refusal(f"{worker.name} has no {title(skill)} skill.", "who")
    if order.task not in (known := rules.tasks_of[skill]):
        raise unknown_task(campaign, worker, order)
    grade = order.grade or next(iter(known[order.task].grades), "")
    same = (skill, grade) == (order.skill, order.grade)
    task = task_for(rules, order if same else changed(order, skill=skill, grade=grade))
    assert task is not None
    return task


def validate_presets(rules: Rules, presets: dict[str, str]) -> None:
    for decision, option in presets.items():
        options = rules.decisions()[pick("decision", decision, rules.decisions(), "presets")]
        pick(f"{spoken(decision)} option", option, options, "presets")


def valid_order(campaign: Campaign, order: Order) -> Order:
    """Check what must always hold of an open job, and return its order with the defaults filled in."""
    problems = Problems()
    task = with_defaults(campaign, order)
    order, rule = task.order, task.rule
    for key, cause in problems_of(campaign, task):
        problems.add(cause, key)
    if rule.grades:
        with problems.at("grade"):
            pick(f"{spoken(order.task)} grade", order.grade, rule.grades)
    if rule.circumstances:
        for name in order.circumstances:
            with problems.at("circumstances"):
                pick("circumstance", name, rule.circumstances)
    if order.presets:
        with problems.at():
            validate_presets(campaign.rules, order.presets)
    problems.refuse_any()
    return order


def problems_of(campaign: Campaign, task: Task) -> Iterator[tuple[str, str]]:
    """Each key of an order that doesn't fit its task or its worker, with the cause."""
    yield from keys_that_do_not_apply(task)
    yield from removed_records(campaign, task.order)
    if task.order.companions or task.order.patient:
        yield from people.problems_of(campaign, task)
    yield from missing_keys(task)
    yield from problems_of_the_roll(campaign, task)
    yield from task.problems(campaign)
    yield from routines.problems_of(campaign, task)


def keys_that_do_not_apply(task: Task) -> Iterator[tuple[str, str]]:
    order, keys = task.order, task.options()
    values = vars(order)
    for name, field in editable(Order).items():
        if name not in keys and name not in routines.KEYS and values[name] != field.default:
            what = f"{title(order.skill)} {spoken(order.task)}".strip()
            yield name, f"it doesn't apply to the task {what}. Leave it out."


def removed_records(campaign: Campaign, order: Order) -> Iterator[tuple[str, str]]:
    values = vars(order)
    for key in ("item", "design", "purse"):
        if (gone := campaign.inactive.get(values[key])) and gone.status is Status.REMOVED:
            yield key, f"{gone.name} has been removed. Name another."
    for key in ("uses", "makes"):
        for cause in unlisted_stock(campaign, values[key]):
            yield key, cause


def missing_keys(task: Task) -> Iterator[tuple[str, str]]:
    """The keys that the GM must give for a task that has no table of grades."""
    if task.rule.grades:
        return
    if task.order.time is None:
        yield "time", "it is missing. Give the working time, such as 6h or 2d."
    if task.order.dc is None and "dc" in task.options():
        yield "dc", "it is missing. A plain check needs the GM's DC, such as 15."


def problems_of_the_roll(campaign: Campaign, task: Task) -> Iterator[tuple[str, str]]:
    order, sides = task.order, task.die.sides
    worker = campaign.characters[order.who]
    for die in order.rolls:
        if sides and die > sides:
            yield "rolls", f"{die} is not on a d{sides}. Use 1 to {sides}."
    if order.hide and not isinstance(worker.skills.get(order.hide), D20Skill):
        yield "hide", f"{worker.name} has no d20 skill {quote(order.hide)}. Add it on their sheet."


def unlisted_stock(campaign: Campaign, ids: Iterable[int]) -> Iterator[str]:
    for gone in (campaign.inactive[id] for id in ids if id not in campaign.stock):
        if gone.status is Status.REMOVED:
            yield f"{gone.name} has been removed. Name another."
        else:
            yield str(unknown("stock", gone.name, (each.name for each in campaign.stock.values())))


def validate_new(campaign: Campaign, job: Job, coming: set[int]) -> None:
    """Refuse a job that can't be entered. A job that fails these tests later is only blocked.

    `coming` has the items that open jobs will make.
    """
    problems = Problems()
    task = task_of(campaign, job)
    for key, id in (("item", job.order.item), ("design", job.order.design)):
        missing = id in campaign.inactive and id not in coming
        if missing and (key == "design" or task.item_problem(campaign)):
            names = [*map(campaign.name_of, [*campaign.items, *sorted(coming - {0})])]
            problems.add(unknown(key, campaign.name_of(id), dict.fromkeys(names), key).problems)
    for test in (
        routines.ends_in_the_future,
        design_fits,
        take_20_is_allowed,
        condition_is_known,
        other_rolls_fit,
        value_fits,
    ):
        with problems.at():
            test(campaign, task)
    with problems.at():
        people.fit_as_entered(campaign, job.order, started=job.started is not None)
    with problems.at():
        worker_can_succeed(campaign, job, task)
    problems.refuse_any()


def worker_can_succeed(campaign: Campaign, job: Job, task: Task) -> None:
    """Refuse a new job whose worker has too few ranks, or that repeats and can never succeed."""
    if job.started is not None:
        return
    block = needs.Worker().block(with_tools_free(campaign), job, task)
    if block and block.why is Why.RANKS:
        raise Refusal(f"{block}.", "level")
    if block and block.why is Why.HOPELESS:
        raise Refusal(f"{block}.", "successes" if job.order.successes else "repeat")


def design_fits(campaign: Campaign, task: Task) -> None:
    order = task.order
    if (design := campaign.items.get(order.design)) and design.kind != "design":
        raise Refusal(f'{design.name} is not a design. Set its kind to "design".', "design")
    if order.design and order.design == order.item:
        name = campaign.name_of(order.design)
        raise Refusal(f"{name} can't be built from itself. Name the new item.", "item")


def take_20_is_allowed(campaign: Campaign, task: Task) -> None:
    order, allowed = task.order, task.rule.take_20
    if order.take == 20 and (allowed == "no" or order.alarm):
        where = "where there is an alarm" if order.alarm else f"for {spoken(order.task)}"
        raise Refusal(f"take 20 is not allowed {where}. Roll, or take 10.", "take")
    if allowed == "research" and not order.research and (order.take == 20 or order.repeats):
        cause = f"to take 20 or repeat, {spoken(order.task)} needs a means of research."
        raise Refusal(cause, "research")


def condition_is_known(campaign: Campaign, task: Task) -> None:
    """Refuse a condition to remove that looks misspelt.

    One that the item merely lacks may yet come.
    """
    remove = task.order.remove
    if remove and not task.order.item:
        raise Refusal(f"there is no item to take {quote(remove)} off. Name one.", "item")
    if remove and (item := campaign.items.get(task.order.item)):
        removable = (*item.conditions, KNOWN_FAULT)
        if remove not in removable and nearest(remove, removable, MISSPELLING_CUTOFF):
            raise unknown("condition", remove, removable, "remove")


def other_rolls_fit(campaign: Campaign, task: Task) -> None:
    thrown = task.dice_totalled()
    if not thrown:
        return
    for total in task.order.other_rolls:
        if not any(span.can_total(total) for span in thrown):
            span = thrown[0]
            advice = f"Use {span.dice} to {span.dice * span.sides}."
            raise Refusal(f"{total} can't come from {span}. {advice}", "other_rolls")


def value_fits(campaign: Campaign, task: Task) -> None:
    item = campaign.items.get(task.order.item)
    value = task.order.value
    if task.prices_item and item and value is not None and item.value not in (None, value):
        cause = f"{item.name} is worth {item.value:,}, not {value:,}. Edit the item."
        raise Refusal(cause, "value")

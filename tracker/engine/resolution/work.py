"""One job from start to end: a stretch starts, is rolled, is decided and ends."""

from math import prod

from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState, Order, Roll, Stretch
from tracker.engine.model.events import EventKind
from tracker.engine.resolution import needs, results, tasks
from tracker.engine.resolution.die_system import Options, Throw
from tracker.engine.resolution.needs import Block, blocker
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.secrecy import is_secret
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import MINUTE, divide_up, scale_up
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import Goods, negated
from tracker.engine.values.reasons import Reason, Why, because

DIE = "die"
"""The decision that asks for a physical die."""
ROLL = "roll"
WORKING, FAILED = JobState.WORKING, Result.FAILED
WORK_ITEM = needs.WorkItem()


def options(job: Job) -> tuple[str, ...]:
    if job.asking == DIE:
        return (ROLL,)
    return tuple(job.stretch.options) if job.asking and job.stretch else ()


def preset(campaign: Campaign, job: Job, decision: str) -> str | None:
    return job.order.presets.get(decision) or campaign.presets.get(decision)


def default_option(campaign: Campaign, job: Job, table: str, options: Options) -> Outcome:
    """The outcome that is taken if the GM doesn't choose: the preset one, or else the first.

    A preset doesn't apply to a decision that is already open.
    """
    wanted = None if job.asking == table else preset(campaign, job, table)
    return options.get(wanted or "") or next(iter(options.values()))


def length_of(campaign: Campaign, job: Job, outcome: Outcome) -> int:
    """The seconds that a job's stretch takes under an outcome, never less than a routine's minimum."""
    assert job.stretch is not None
    length = scale_up(job.stretch.base, outcome.time)
    if not job.order.routine or outcome.cut_short:
        return length
    earlier = job.worked - job.stretch.done - job.attempt_from
    return max(length, campaign.rules.time.shortest_cycle * MINUTE - earlier)


def release(game: GameState, job: Job, block: Block | None = None) -> None:
    """Put a job back in the queue, and free its tools. The job keeps its work and its roll."""
    game.return_tools(job)
    job.state = JobState.QUEUED
    if block and game.logging:
        game.log(EventKind.BLOCKED, job, reason=block.reason)


def time_left_for_new_worker(campaign: Campaign, base: int, done: int) -> int:
    return max(base - done, scale_up(base, campaign.rules.time.reassigned_minimum))


def scale_time(campaign: Campaign, job: Job, before: int, after: int) -> None:
    """Multiply the time of a job's current or next stretch by `after / before`.

    The roll and the work done are kept.
    """
    if job.carried:
        job.carried = divide_up(job.carried * after, before)
    if stretch := job.stretch:
        stretch.base = divide_up(stretch.base * after, before)
        if default := next(iter(stretch.options.values()), None):
            stretch.length = length_of(campaign, job, default)


def change_order(campaign: Campaign, job: Job, order: Order) -> None:
    """Replace what a job was told to do.

    If a started job gains or loses a helper or a teacher, its time shrinks or grows to match.
    """
    if job.started is not None and order.companions != job.order.companions:
        # The inverse shares are round numbers, such as 1.5 for one helper.
        old, new = (
            round(10**6 / prod(tasks.shared_time(campaign.rules, each).values()))
            for each in (job.order, order)
        )
        scale_time(campaign, job, new, old)
    job.order = order


def refuse_if_rerolling(job: Job) -> None:
    if job.rerolling:
        raise Refusal(f"{job.label} is being rerolled. Answer its decision first.")


def hand_over(game: GameState, job: Job, who: int) -> None:
    """Give a job to another worker, who rolls afresh for what is left of its stretch."""
    refuse_if_rerolling(job)
    if job.at_table:
        raise Refusal(f"{job.label} is a check at the table. Cancel it and make another.", "who")
    secret = job.order.secret or is_secret(game.campaign, job.order.who)
    change_order(game.campaign, job, changed(job.order.without(who), who=who, secret=secret))
    if stretch := job.stretch:
        job.carried = time_left_for_new_worker(game.campaign, stretch.base, stretch.done) or None
    job.stretch = None
    job.asking = ""
    job.worker_from = job.worked
    if job.state is WORKING:
        release(game, job)


def begin(game: GameState, job: Job) -> None:
    """Start work on an unblocked job: on its current stretch, or else on a new one."""
    campaign = game.campaign
    task = task_of(campaign, job)
    if job.state is not WORKING:
        job.state, job.taken_up = WORKING, campaign.clock
    needs.hold_all(game, job, task)
    if job.stretch:
        return
    ending = task.cut_short(campaign, job)
    if not job.has_begun and game.logging:
        game.log(EventKind.STARTED, job)
    if not (ending or job.rerolling):
        pay(game, job, task)
    if job.started is None:
        job.started = campaign.clock
    if ending:
        job.stretch = Stretch(0, options={ending.result.value: ending})
        return
    job.stretch = Stretch(0 if job.rerolling else base_time(game, job, task))
    job.carried = None
    roll(game, job)


def pay(game: GameState, job: Job, task: Task) -> None:
    """Take the stock and the credits that the next attempt needs."""
    if task.takes_goods:
        price = task.price(game.campaign, job)
        job.parts_in_hand, job.paid_once = task.after_paying(game.campaign, job)
        charge(game, job, price)


def charge(game: GameState, job: Job, price: dict[Why, int], *, correction: bool = False) -> None:
    """Take a price from the purse, and from the stock what an unstarted job uses."""
    if job.started is None and job.order.uses:
        used = game.move(negated(Goods(0, job.order.uses)))
        if game.logging and any(used.stock.values()):
            game.log(EventKind.USED, job, game.transfer(used), correction=correction)
    for why, amount in price.items():
        paid = game.move(Goods(-amount, purse=job.order.purse), is_cost=True)
        job.spent += amount
        if game.logging:
            game.log(
                EventKind.PAID, job, game.transfer(paid), reason=Reason(why), correction=correction
            )


def base_time(game: GameState, job: Job, task: Task) -> int:
    span, factors = task.time(game.campaign, job)
    if not span.dice:
        return tasks.base_time(span, 1, factors) if factors else span.unit
    thrown = throw_dice(game, job, task, ("time", span))
    game.log(EventKind.ROLLED, job, roll=thrown)
    return tasks.base_time(span, thrown.die, factors)


def has_typed_total(job: Job, span: Span) -> bool:
    """Whether the job's next typed total is one that these dice could have thrown."""
    return bool(job.order.other_rolls) and span.can_total(job.order.other_rolls[0])


def throw_dice(game: GameState, job: Job, task: Task, throw: Throw) -> Roll:
    purpose, what = throw
    order = job.order
    die, source = 0, "rolled"
    if isinstance(what, Span):
        if has_typed_total(job, what):
            die = order.other_rolls[0]
            source = "typed"
            job.order = changed(order, other_rolls=order.other_rolls[1:])
        for _ in range(what.dice):
            if source == "rolled":
                die += game.dice(job, what.sides, None)
            job.dice_used += 1
        if purpose == "time" and order.time:
            job.rolled_time = what.value(die)
    else:
        if order.take and purpose == "check":
            die, source = order.take, "taken"
        elif order.rolls:
            die = order.rolls[0]
            source = "typed"
            job.order = changed(order, rolls=order.rolls[1:])
        else:
            die = game.dice(job, what.sides, what)
        job.dice_used += 1
    return task.judge(throw, die, source)


def wants_physical_die(game: GameState, job: Job, throw: Throw) -> bool:
    if game.auto or job.order.routine:
        return False
    purpose, what = throw
    have_one = isinstance(what, Span) or job.order.rolls or (job.order.take and purpose == "check")
    if have_one or preset(game.campaign, job, DIE):
        return False
    return game.campaign.dice_of(job.order.who) == "ask"


def roll(game: GameState, job: Job, *, answered: bool = False) -> None:
    """Throw the dice that a job's stretch still needs, and set its outcomes.

    It stops early if a physical die must be asked for.
    """
    campaign, stretch = game.campaign, job.stretch
    assert stretch is not None
    task = task_of(campaign, job)
    job.asking = ""
    while throw := task.next_throw(game, job, stretch.rolls):
        if not answered and wants_physical_die(game, job, throw):
            job.asking = DIE
            return
        stretch.rolls += (throw_dice(game, job, task, throw),)
        answered = False
    stretch.table, stretch.options = task.outcomes(campaign, stretch.rolls)
    default, *others = stretch.options.values()
    stretch.length = length_of(campaign, job, default)
    changes_time = bool(others) and any(other.time != default.time for other in others)
    if game.logging:
        for each in stretch.rolls:
            if each.purpose == "check" and not (changes_time or job.rerolling):
                times = {"base": stretch.base, "seconds": stretch.length}
                factors = task.worker_factors(campaign)
                game.log(EventKind.ROLLED, job, roll=each, **times, factors=factors)
            else:
                game.log(EventKind.ROLLED, job, roll=each)
    if changes_time:
        ask(game, job)


def ask(game: GameState, job: Job) -> None:
    stretch = job.stretch
    assert stretch is not None
    option = preset(game.campaign, job, stretch.table)
    if option in stretch.options:
        choose(game, job, option, Why.PRESET)
    elif game.auto or job.order.routine:
        choose(game, job, next(iter(stretch.options)), Why.DEFAULT)
    else:
        job.asking = stretch.table


def choose(game: GameState, job: Job, option: str, how: Why) -> None:
    stretch = job.stretch
    assert stretch is not None
    job.asking = ""
    stretch.options = {option: stretch.options[option]}
    stretch.length = length_of(game.campaign, job, stretch.options[option])
    if game.logging:
        times = {"base": stretch.base, "seconds": stretch.length if stretch.left else None}
        reason = because(how, option)
        game.log(EventKind.DECIDED, job, reason=reason, **times, by_gm=how is Why.CHOSEN)


def answer(game: GameState, job: Job, option: str, how: Why = Why.CHOSEN) -> None:
    """Settle the job's open decision, and carry out what was waiting for it."""
    if job.asking == DIE:
        roll(game, job, answered=True)
    else:
        choose(game, job, option, how)
    go_on(game, job)


def go_on(game: GameState, job: Job) -> None:
    """Take a job as far as it goes with no time passing.

    That ends a stretch whose time is worked, and resolves a check at the table or a reroll.
    """
    while job.at_once and job.is_open and not job.asking:
        if job.state is WORKING and job.stretch:
            add_work(job, job.stretch.left)
            finish(game, job)
        elif not job.rerolling and (block := blocker(game, job)):
            finished = task_of(game.campaign, job).hides_failure
            results.end(game, job, Result.FAILED, finished, reason=block.reason)
        else:
            begin(game, job)
    if job.state is WORKING and not job.asking and job.stretch and not job.stretch.left:
        finish(game, job)


def add_work(job: Job, seconds: int) -> None:
    assert job.stretch is not None
    job.stretch.done += seconds
    job.worked += seconds


def finish(game: GameState, job: Job) -> None:
    """Apply the outcome of a stretch whose time is worked, unless the GM has yet to choose one."""
    stretch = job.stretch
    assert stretch is not None
    if len(stretch.options) > 1:
        ask(game, job)
        if job.asking:
            return
    (outcome,) = stretch.options.values()
    task = task_of(game.campaign, job)
    needs_item = job.order.item and outcome.result is not FAILED and not job.rerolling
    if needs_item and (block := WORK_ITEM.block(game, job, task)):
        release(game, job, block)
        return
    job.stretch = None
    if stretch.rolls and stretch.rolls[0].purpose == "check":
        job.last_rolls = stretch.rolls
    xp = earn_experience(game, job, stretch.rolls[0]) if game.logging and stretch.rolls else 0
    results.apply_outcome(game, job, task, outcome, xp)
    if job.state is WORKING and not job.at_once and (block := blocker(game, job)):
        release(game, job, block)


def earn_experience(game: GameState, job: Job, roll: Roll) -> int:
    """Give the worker the experience for a roll, and return how much.

    A later correction leaves it alone.
    """
    xp = task_of(game.campaign, job).die.experience(game.campaign.rules, roll)
    if job.rerolling or not xp:
        return 0
    worker = game.campaign.characters[job.order.who]
    name = job.order.skill
    skill = worker.skills[name]
    worker.skills = worker.skills | {name: changed(skill, xp=skill.xp + xp)}
    return xp


def reconcile(game: GameState) -> None:
    """Stop the work that can no longer go on after an edit, and share out the tools again."""
    working = [
        job for job in game.campaign.jobs.values() if job.state is WORKING and not job.at_once
    ]
    game.holders = {}
    jobs = [job for job in working if not job.order.routine]
    keep_working(game, jobs)
    busy = {id for job in jobs if job.state is WORKING for id in job.order.people}
    routines = [job for job in working if job.order.routine]
    for job in routines:
        if job.order.who in busy:
            job.holding = ()
            release(game, job)
    keep_working(game, [job for job in routines if job.state is WORKING])


def keep_working(game: GameState, jobs: list[Job]) -> None:
    """Give these jobs their tools afresh, and release those that can't go on."""
    campaign = game.campaign
    # Whoever has a tool keeps it while there are enough, even if a job ahead now wants one.
    for job in jobs:
        held = job.holding
        job.holding = ()
        tools = (n for n in needs.needs_of(task_of(campaign, job)) if isinstance(n, needs.Tool))
        wanted = {tool for need in tools for tool in need.choices}
        for tool in held:
            if tool in wanted and game.can_use(job, tool):
                game.take_tool(job, tool)
    for job in jobs:
        # What only bars the next attempt is for the clock to find, when that attempt is due.
        block = blocker(game, job, only=needs.LASTING_NEEDS)
        is_gone = campaign.gone_until(job.order.who)
        if not (block or is_gone):
            needs.hold_all(game, job, task_of(campaign, job), kit=False)
        elif not job.asking:
            release(game, job, None if is_gone else block)

"""One job's life: a stretch starts, is rolled, is decided and ends."""

from tracker.engine.clock import Span, scale_up
from tracker.engine.errors import Refusal
from tracker.engine.events import Roll
from tracker.engine.game import GameState
from tracker.engine.model import Job, Stretch
from tracker.engine.resolution import attempt, d20, results
from tracker.engine.resolution.blocks import BARS_A_ROLL, Block, blocker, item_block
from tracker.engine.ruleset.rules import Task

DIE = "die"
"""The decision that asks for a physical die."""
ROLL = "roll"


def options(job: Job) -> tuple[str, ...]:
    if job.asking == DIE:
        return (ROLL,)
    return tuple(job.stretch.options) if job.asking and job.stretch else ()


def take_tools(game: GameState, job: Job, task: Task) -> None:
    for choices in attempt.tools_needed(game.campaign, job, task):
        at_hand = game.campaign.characters[job.who].tools + job.holding
        if set(choices).isdisjoint(at_hand):
            game.take(job, next(tool for tool in choices if game.can_use(job, tool)))


def take_kit(game: GameState, job: Job, task: Task) -> None:
    """A d20 check takes a shared kit if one is free, and goes ahead without it if not."""
    campaign = game.campaign
    kit = attempt.optional_kit(campaign, job, task)
    if kit in campaign.tools and game.can_use(job, kit) and attempt.check(game, job, task):
        game.take(job, kit)


def release(game: GameState, job: Job, block: Block | None = None) -> None:
    """Free the worker and the tools. The work and the roll are kept."""
    game.put_back_tools(job)
    job.state = "queued"
    if block and game.logging:
        game.record("blocked", job, text=str(block))


def hand_over(game: GameState, job: Job, who: str) -> None:
    """Give a job to another worker, who rolls afresh for what is left of its stretch."""
    if job.at_once:
        raise Refusal(f"{job.label} is a check at the table. Cancel it and make another.", "who")
    job.who = game.campaign.character(who, "who").name
    if stretch := job.stretch:
        least = scale_up(stretch.base, game.campaign.rules.time.reassigned_minimum)
        job.carried = max(stretch.base - stretch.done, least) or None
    job.stretch, job.asking = None, ""
    if job.state == "working":
        release(game, job)


def begin(game: GameState, job: Job) -> None:
    """Set an unblocked job working: on the stretch that it has, else on a new one."""
    campaign = game.campaign
    task = campaign.task_of(job)
    if job.state != "working":
        job.state, job.taken_up = "working", campaign.clock
    if campaign.tools:
        # The kit first, since it may also serve as the tool that the task needs.
        take_kit(game, job, task)
        take_tools(game, job, task)
    if job.stretch:
        return
    due = attempt.price(campaign, job, task)
    ending = attempt.cut_short(campaign, job, task, due)
    if job.started is None:
        job.started = campaign.clock
        if game.logging:
            game.record("started", job)
    if ending:
        job.stretch = Stretch(0, options={ending.result: ending})
        return
    if due:
        pay(game, job, task, due)
    job.stretch = Stretch(base_time(game, job, task))
    job.carried = None
    roll(game, job)


def pay(game: GameState, job: Job, task: Task, due: dict[str, int]) -> None:
    campaign = game.campaign
    for what, amount in due.items():
        campaign.credits -= amount
        job.spent += amount
        if game.logging:
            game.record("paid", job, credits=-amount, text=what)
    if "parts" in due and task.does == "mend":
        job.paid_once = job.paid_once or d20.parts(campaign, job, campaign.items[job.item])[1]


def base_time(game: GameState, job: Job, task: Task) -> int:
    span, factors = attempt.time(game.campaign, job, task)
    if not span.dice:
        return attempt.base_time(span, 1, factors) if factors else span.unit
    thrown = throw_dice(game, job, task, ("time", span))
    game.record("rolled", job, roll=thrown)
    return attempt.base_time(span, thrown.die, factors)


def throw_dice(game: GameState, job: Job, task: Task, throw: attempt.Throw) -> Roll:
    purpose, what = throw
    die, source = 0, "rolled"
    if isinstance(what, Span):
        if job.other_rolls:
            die, source, job.other_rolls = job.other_rolls[0], "typed", job.other_rolls[1:]
        for _ in range(what.dice):
            die += game.dice(job, what.sides, None) if source == "rolled" else 0
            job.dice_used += 1
    else:
        if job.take and purpose == "check":
            die, source = job.take, "taken"
        elif job.rolls:
            die, source, job.rolls = job.rolls[0], "typed", job.rolls[1:]
        else:
            die = game.dice(job, what.sides, what)
        job.dice_used += 1
    return attempt.judge(game.campaign, task, throw, die, source)


def wants_physical_die(game: GameState, job: Job, throw: attempt.Throw) -> bool:
    purpose, what = throw
    have_one = isinstance(what, Span) or job.rolls or (job.take and purpose == "check")
    return not (have_one or game.auto or attempt.preset(game.campaign, job, DIE))


def roll(game: GameState, job: Job, *, answered: bool = False) -> None:
    """Throw what the stretch still needs, and fix its outcome. It may stop to ask for a die."""
    campaign, stretch = game.campaign, job.stretch
    assert stretch is not None
    task = campaign.task_of(job)
    job.asking = ""
    while throw := attempt.next_throw(game, job, task, stretch.rolls):
        if campaign.dice == "ask" and not answered and wants_physical_die(game, job, throw):
            job.asking = DIE
            return
        stretch.rolls += (throw_dice(game, job, task, throw),)
        answered = False
    stretch.table, stretch.options = attempt.outcomes(campaign, job, task, stretch.rolls)
    default, *others = stretch.options.values()
    stretch.length = scale_up(stretch.base, default.time)
    changes_time = bool(others) and any(other.time != default.time for other in others)
    if game.logging:
        record_rolls(game, job, task, stretch, undecided=changes_time)
    if changes_time:
        ask(game, job)


def record_rolls(
    game: GameState, job: Job, task: Task, stretch: Stretch, *, undecided: bool
) -> None:
    factors = d20.worker_factors(game.campaign, job, task) if task.sides == 20 else {}
    for each in stretch.rolls:
        if each.purpose == "check" and not undecided:
            game.record(
                "rolled", job, roll=each, base=stretch.base, seconds=stretch.length, factors=factors
            )
        else:
            game.record("rolled", job, roll=each)


def ask(game: GameState, job: Job) -> None:
    stretch = job.stretch
    assert stretch is not None
    preset = attempt.preset(game.campaign, job, stretch.table)
    if preset in stretch.options:
        choose(game, job, preset, "preset")
    elif game.auto:
        choose(game, job, next(iter(stretch.options)), "the default")
    else:
        job.asking = stretch.table


def choose(game: GameState, job: Job, option: str, how: str = "") -> None:
    stretch = job.stretch
    assert stretch is not None
    job.asking = ""
    stretch.options = {option: stretch.options[option]}
    stretch.length = scale_up(stretch.base, stretch.options[option].time)
    if game.logging:
        text = f"{option} ({how})" if how else option
        seconds = stretch.length if stretch.left else None
        game.record("decided", job, text=text, base=stretch.base, seconds=seconds, by_gm=not how)


def answer(game: GameState, job: Job, option: str, how: str = "") -> None:
    """Settle the job's open decision, and carry out what was waiting for it."""
    if job.asking == DIE:
        roll(game, job, answered=True)
    else:
        choose(game, job, option, how)
    go_on(game, job)


def go_on(game: GameState, job: Job) -> None:
    """Do what needs no clock: end a stretch whose time is worked, or all of a check at the table."""
    if job.at_once:
        resolve_at_once(game, job)
    elif job.state == "working" and not job.asking and job.stretch and not job.stretch.left:
        finish(game, job)


def resolve_at_once(game: GameState, job: Job) -> None:
    while job.is_open and not job.asking:
        if job.state == "working" and job.stretch:
            put_in(job, job.stretch.left)
            finish(game, job)
        elif block := blocker(game, job):
            results.end(game, job, "failed", text=str(block))
        else:
            begin(game, job)


def put_in(job: Job, seconds: int) -> None:
    assert job.stretch is not None
    job.stretch.done += seconds
    job.worked += seconds


def finish(game: GameState, job: Job) -> None:
    """The stretch's time is worked: apply its outcome, unless the GM has yet to choose one."""
    campaign, stretch = game.campaign, job.stretch
    assert stretch is not None
    if len(stretch.options) > 1:
        ask(game, job)
        if job.asking:
            return
    task = campaign.task_of(job)
    (outcome,) = stretch.options.values()
    if outcome.result != "failed" and (block := item_block(campaign, job, task)):
        release(game, job, block)
        return
    job.stretch = None
    results.apply(game, job, task, outcome)
    if job.state == "working" and not job.at_once and (block := blocker(game, job)):
        release(game, job, block)


def reconcile(game: GameState) -> None:
    """After the GM has changed something: stop the work that can no longer go on."""
    campaign = game.campaign
    working = [job for job in campaign.jobs.values() if job.state == "working" and not job.at_once]
    # Whoever has a tool keeps it while there are enough, even if a job ahead now wants one.
    held = {job.number: job.holding for job in working}
    game.holders = {}
    for job in working:
        job.holding = ()
        task = campaign.task_of(job)
        wanted = {tool for need in attempt.tools_needed(campaign, job, task) for tool in need}
        wanted.add(attempt.optional_kit(campaign, job, task))
        for tool in held[job.number]:
            if tool in wanted and game.can_use(job, tool):
                game.take(job, tool)
    for job in working:
        if block := blocker(game, job):
            # What only bars the next roll is the tick's to find, when that roll is due.
            if not job.asking and block.cause not in BARS_A_ROLL:
                release(game, job, block)
        elif campaign.tools:
            take_tools(game, job, campaign.task_of(job))

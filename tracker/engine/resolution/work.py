"""One job's life: a stretch starts, is rolled, is decided and ends."""

from tracker.engine.clock import Span, scale_up
from tracker.engine.errors import Refusal
from tracker.engine.events import Roll
from tracker.engine.model import Job, Stretch
from tracker.engine.play import Play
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


def take_tools(play: Play, job: Job, task: Task) -> None:
    for choices in attempt.tools_needed(play.campaign, job, task):
        at_hand = play.campaign.characters[job.who].tools + job.holding
        if set(choices).isdisjoint(at_hand):
            play.take(job, next(tool for tool in choices if play.can_use(job, tool)))


def take_kit(play: Play, job: Job, task: Task) -> None:
    """A d20 check takes a shared kit if one is free, and goes ahead without it if not."""
    campaign = play.campaign
    kit = attempt.optional_kit(campaign, job, task)
    if kit in campaign.tools and play.can_use(job, kit) and attempt.check(play, job, task):
        play.take(job, kit)


def release(play: Play, job: Job, block: Block | None = None) -> None:
    """Free the worker and the tools. The work and the roll are kept."""
    play.put_back_tools(job)
    job.state = "queued"
    if block and play.logging:
        play.record("blocked", job, text=str(block))


def hand_over(play: Play, job: Job, who: str) -> None:
    """Give a job to another worker, who rolls afresh for what is left of its stretch."""
    if job.at_once:
        raise Refusal(f"{job.label} is a check at the table. Cancel it and make another.", "who")
    job.who = play.campaign.character(who, "who").name
    if stretch := job.stretch:
        least = scale_up(stretch.base, play.campaign.rules.time.reassigned_minimum)
        job.carried = max(stretch.base - stretch.done, least) or None
    job.stretch, job.asking = None, ""
    if job.state == "working":
        release(play, job)


def begin(play: Play, job: Job) -> None:
    """Set an unblocked job working: on the stretch that it has, else on a new one."""
    campaign = play.campaign
    task = campaign.task_of(job)
    if job.state != "working":
        job.state, job.taken_up = "working", campaign.clock
    if campaign.tools:
        # The kit first, since it may also serve as the tool that the task needs.
        take_kit(play, job, task)
        take_tools(play, job, task)
    if job.stretch:
        return
    due = attempt.price(campaign, job, task)
    ending = attempt.cut_short(campaign, job, task, due)
    if job.started is None:
        job.started = campaign.clock
        if play.logging:
            play.record("started", job)
    if ending:
        job.stretch = Stretch(0, options={ending.result: ending})
        return
    if due:
        pay(play, job, task, due)
    job.stretch = Stretch(base_time(play, job, task))
    job.carried = None
    roll(play, job)


def pay(play: Play, job: Job, task: Task, due: dict[str, int]) -> None:
    campaign = play.campaign
    for what, amount in due.items():
        campaign.credits -= amount
        job.spent += amount
        if play.logging:
            play.record("paid", job, credits=-amount, text=what)
    if "parts" in due and task.does == "mend":
        job.paid_once = job.paid_once or d20.parts(campaign, job, campaign.items[job.item])[1]


def base_time(play: Play, job: Job, task: Task) -> int:
    span, factors = attempt.time(play.campaign, job, task)
    if not span.dice:
        return attempt.base_time(span, 1, factors) if factors else span.unit
    thrown = throw_dice(play, job, task, ("time", span))
    play.record("rolled", job, roll=thrown)
    return attempt.base_time(span, thrown.die, factors)


def throw_dice(play: Play, job: Job, task: Task, throw: attempt.Throw) -> Roll:
    purpose, what = throw
    die, source = 0, "rolled"
    if isinstance(what, Span):
        if job.other_rolls:
            die, source, job.other_rolls = job.other_rolls[0], "typed", job.other_rolls[1:]
        for _ in range(what.dice):
            die += play.dice(job, what.sides, None) if source == "rolled" else 0
            job.dice_used += 1
    else:
        if job.take and purpose == "check":
            die, source = job.take, "taken"
        elif job.rolls:
            die, source, job.rolls = job.rolls[0], "typed", job.rolls[1:]
        else:
            die = play.dice(job, what.sides, what)
        job.dice_used += 1
    return attempt.judge(play.campaign, task, throw, die, source)


def wants_physical_die(play: Play, job: Job, throw: attempt.Throw) -> bool:
    purpose, what = throw
    have_one = isinstance(what, Span) or job.rolls or (job.take and purpose == "check")
    return not (have_one or play.auto or attempt.preset(play.campaign, job, DIE))


def roll(play: Play, job: Job, *, answered: bool = False) -> None:
    """Throw what the stretch still needs, and fix its outcome. It may stop to ask for a die."""
    campaign, stretch = play.campaign, job.stretch
    assert stretch is not None
    task = campaign.task_of(job)
    job.asking = ""
    while throw := attempt.next_throw(play, job, task, stretch.rolls):
        if campaign.dice == "ask" and not answered and wants_physical_die(play, job, throw):
            job.asking = DIE
            return
        stretch.rolls += (throw_dice(play, job, task, throw),)
        answered = False
    stretch.table, stretch.options = attempt.outcomes(campaign, job, task, stretch.rolls)
    default, *others = stretch.options.values()
    stretch.length = scale_up(stretch.base, default.time)
    changes_time = bool(others) and any(other.time != default.time for other in others)
    if play.logging:
        record_rolls(play, job, task, stretch, undecided=changes_time)
    if changes_time:
        ask(play, job)


def record_rolls(play: Play, job: Job, task: Task, stretch: Stretch, *, undecided: bool) -> None:
    factors = d20.worker_factors(play.campaign, job, task) if task.sides == 20 else {}
    for each in stretch.rolls:
        if each.purpose == "check" and not undecided:
            play.record(
                "rolled", job, roll=each, base=stretch.base, seconds=stretch.length, factors=factors
            )
        else:
            play.record("rolled", job, roll=each)


def ask(play: Play, job: Job) -> None:
    stretch = job.stretch
    assert stretch is not None
    preset = attempt.preset(play.campaign, job, stretch.table)
    if preset in stretch.options:
        choose(play, job, preset, "preset")
    elif play.auto:
        choose(play, job, next(iter(stretch.options)), "the default")
    else:
        job.asking = stretch.table


def choose(play: Play, job: Job, option: str, how: str = "") -> None:
    stretch = job.stretch
    assert stretch is not None
    job.asking = ""
    stretch.options = {option: stretch.options[option]}
    stretch.length = scale_up(stretch.base, stretch.options[option].time)
    if play.logging:
        text = f"{option} ({how})" if how else option
        seconds = stretch.length if stretch.left else None
        play.record("decided", job, text=text, base=stretch.base, seconds=seconds, by_gm=not how)


def answer(play: Play, job: Job, option: str, how: str = "") -> None:
    """Settle the job's open decision, and carry out what was waiting for it."""
    if job.asking == DIE:
        roll(play, job, answered=True)
    else:
        choose(play, job, option, how)
    go_on(play, job)


def go_on(play: Play, job: Job) -> None:
    """Do what needs no clock: end a stretch whose time is worked, or all of a check at the table."""
    if job.at_once:
        resolve_at_once(play, job)
    elif job.state == "working" and not job.asking and job.stretch and not job.stretch.left:
        finish(play, job)


def resolve_at_once(play: Play, job: Job) -> None:
    while job.is_open and not job.asking:
        if job.state == "working" and job.stretch:
            put_in(job, job.stretch.left)
            finish(play, job)
        elif block := blocker(play, job):
            results.end(play, job, "failed", text=str(block))
        else:
            begin(play, job)


def put_in(job: Job, seconds: int) -> None:
    assert job.stretch is not None
    job.stretch.done += seconds
    job.worked += seconds


def finish(play: Play, job: Job) -> None:
    """The stretch's time is worked: apply its outcome, unless the GM has yet to choose one."""
    campaign, stretch = play.campaign, job.stretch
    assert stretch is not None
    if len(stretch.options) > 1:
        ask(play, job)
        if job.asking:
            return
    task = campaign.task_of(job)
    (outcome,) = stretch.options.values()
    if outcome.result != "failed" and (block := item_block(campaign, job, task)):
        release(play, job, block)
        return
    job.stretch = None
    results.apply(play, job, task, outcome)
    if job.state == "working" and not job.at_once and (block := blocker(play, job)):
        release(play, job, block)


def reconcile(play: Play) -> None:
    """After the GM has changed something: stop the work that can no longer go on."""
    campaign = play.campaign
    working = [job for job in campaign.jobs.values() if job.state == "working" and not job.at_once]
    # Whoever has a tool keeps it while there are enough, even if a job ahead now wants one.
    held = {job.number: job.holding for job in working}
    play.holders = {}
    for job in working:
        job.holding = ()
        task = campaign.task_of(job)
        wanted = {tool for need in attempt.tools_needed(campaign, job, task) for tool in need}
        wanted.add(attempt.optional_kit(campaign, job, task))
        for tool in held[job.number]:
            if tool in wanted and play.can_use(job, tool):
                play.take(job, tool)
    for job in working:
        if block := blocker(play, job):
            # What only bars the next roll is the tick's to find, when that roll is due.
            if not job.asking and block.cause not in BARS_A_ROLL:
                release(play, job, block)
        elif campaign.tools:
            take_tools(play, job, campaign.task_of(job))

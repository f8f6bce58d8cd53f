"""Jobs in words: a row's cells, the arithmetic, and a decision's options."""

from tracker.engine.english import listed, nearest
from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, Job, JobState, Order, Roll, Stretch
from tracker.engine.resolution import tasks, work
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.clock import MINUTE, Context
from tracker.engine.values.names import match, named_like, spoken, title
from tracker.text import events
from tracker.text.goods import counts_text, goods_text, number
from tracker.text.records import fault_lines, notes

BAR_CELLS = 6


def bar(share: float, cells: int = BAR_CELLS) -> str:
    filled = min(cells, int(share * cells))
    return "━" * filled + "┄" * (cells - filled)


def reason(game: GameState, job: Job, reader: int = 0) -> str:
    """Why a job is blocked, or what it asks. On a character's own sheet they are the `reader`."""
    if job.asking == work.DIE:
        return "waits for a die"
    if job.asking:
        return f"decide the {spoken(job.asking)}: {listed(work.options(job))}"
    if block := projection.block_of(game, job):
        return str(block)
    awaited = (
        game.campaign.name_of(id) for id in projection.awaited_people(game, job) if id != reader
    )
    return f"waits for {names}" if (names := listed(awaited, "and")) else ""


def progress(game: GameState, job: Job, reader: int = 0) -> str:
    """How far along a job is, or why it isn't running."""
    if not job.is_open:
        return (job.result or job.state) + (f" ({', '.join(job.mishaps)})" if job.mishaps else "")
    if job.asking or job.state is not JobState.WORKING:
        count = f"{job.succeeded}/{job.order.successes} " * bool(job.order.successes)
        return "! " * bool(job.asking) + count + (reason(game, job, reader) or job.state)
    item = game.campaign.items.get(job.order.item)
    if job.order.repeat and item and task_of(game.campaign, job).heals:
        return f"{item.hp}/{item.max_hp} HP"
    if needed := job.order.successes:
        return f"{bar(job.succeeded / needed)} {job.succeeded}/{needed}"
    if job.stretch is None:
        return "next roll due"
    share = min(1, job.stretch.done / (job.stretch.length or 1))
    return f"{bar(share)} {int(share * 100)}%"


def due(job: Job, future: Campaign, campaign: Campaign) -> str:
    ended = future.jobs.get(job.number, job).ended
    # To the minute, so that it fits a column. The log has the seconds.
    return "" if ended is None else campaign.context.moment(-(-ended // MINUTE) * MINUTE)


def people_text(campaign: Campaign, order: Order) -> str:
    """`Ada + Bo + Cy`."""
    return " + ".join(map(campaign.name_of, order.people))


def heading(campaign: Campaign, job: Job) -> str:
    order = job.order
    what = " ".join(filter(None, (title(order.skill), spoken(order.task))))
    grade = f" ({spoken(order.grade)})" if order.grade not in ("", "standard") else ""
    who, others = (
        campaign.name_of(order.who),
        listed(map(campaign.name_of, order.companions), "and"),
    )
    who += f", {'taught by' if order.teacher else 'with'} {others}" if others else ""
    parts = who, what + grade, campaign.name_of(order.patient), campaign.name_of(order.item)
    return " · ".join(filter(None, parts))


def options(job: Job) -> list[str]:
    order = job.order
    found = [flag for flag in ("overtime", "repeat", "pinned", "secret") if getattr(order, flag)]
    found += [f"{job.succeeded}/{order.successes} successes"] if order.successes else []
    found += [f"after {', '.join(f'#{link}' for link in order.after)}"] if order.after else []
    found += [f"budget {order.budget:,} cr"] if order.budget is not None else []
    found += [f"dice typed ahead: {', '.join(map(str, order.rolls))}"] if order.rolls else []
    return found


def check_roll(job: Job) -> Roll | None:
    """The check's roll that an open job runs under, or that ended a job."""
    pending = job.stretch.rolls if job.stretch else ()
    rolls = pending if job.is_open else job.last_rolls if job.result else ()
    return next((roll for roll in rolls if roll.purpose == "check"), None)


def rolled(roll: Roll) -> str:
    """`89, failure`, or on a d20 `16 + 9 = 25, success`."""
    text = events.SOURCES[roll.source].format(roll.die).removeprefix("rolled ")
    if (check := roll.check) and check.sides != 100:
        text += f" {'-' if check.score < 0 else '+'} {abs(check.score)} = {roll.total}"
    return ", ".join(filter(None, (text, spoken(roll.band))))


def facts(game: GameState, job: Job) -> list[str]:
    """All about a job but its log."""
    order, context = job.order, game.campaign.context
    lines = [" · ".join((heading(game.campaign, job), *options(job)))]
    if job.is_open:
        lines += arithmetic(game, job)
        if why := reason(game, job):
            lines.append(
                events.sentence(f"Blocked: {why}" if projection.block_of(game, job) else why)
            )
        lines += [pending(context, job.stretch)] if job.stretch and job.stretch.options else []
    else:
        spent = f"{job.spent:,} cr spent" + (f" · {job.earned:,} cr earned" if job.earned else "")
        lines.append(f"{progress(game, job)} · {context.work_time(job.worked)} worked · {spent}")
    lines += [f"Quality {job.quality}"] if job.quality != 1 else []
    return [*lines, *fault_lines(job.faults), *notes(order)]


def pending(context: Context, stretch: Stretch) -> str:
    """The roll that a stretch runs under, and what it will lead to."""
    if len(stretch.options) > 1:
        return events.sentence(events.roll_text(stretch.rolls[0]))
    (outcome,) = stretch.options.values()
    judged = (roll for roll in stretch.rolls if roll.band)
    rolled = [f"{events.SOURCES[r.source].format(r.die)}, {spoken(r.band)}" for r in judged]
    ahead = f"in {context.work_time(stretch.left)} of work: {events.outcome_text(outcome, context.name_of)}"
    return events.sentence("; ".join((*rolled, ahead)))


def time_sum(campaign: Campaign, job: Job) -> str:
    task, work_time = task_of(campaign, job), campaign.context.work_time
    span, factors = task.time(campaign, job)
    factors = factors | task.worker_factors(campaign)
    dice = JOB_TIME.show(span, campaign.context) if job.order.time else str(span)
    text = dice if span.dice else work_time(tasks.base_time(span, 1, {}))
    text += "".join(f" x{factor:.3g} {why}" for why, factor in factors.items())
    if factors and not span.dice:
        text += f" = {work_time(tasks.base_time(span, 1, factors))}"
    return f"{text} of work"


def bands_text(task: Task, check: Check) -> str:
    bands = task.die.bands(task.rules, task.rule, check)
    return ", ".join(f"{spoken(band)} {events.faces(low, high)}" for band, low, high in bands)


def check_line(job: Job, check: Check) -> str:
    text, take = events.check_sum(check), job.order.take
    if check.dc is None:
        return text
    return text + (f": takes {take}" if take else f": needs {max(1, check.dc - check.score)}+")


def arithmetic(game: GameState, job: Job) -> list[str]:
    """An open job's check, bands, time, tools and price, a line each."""
    campaign = game.campaign
    task, check = task_of(campaign, job), projection.current_check(game, job)
    lines = [check_line(job, check)] if check else []
    if check and check.sides == 100 and check.score > 0:
        lines.append(bands_text(task, check))
    needs = [time_sum(campaign, job), *map(listed, task.tools())]
    if not job.stretch:
        needs += [f"{what} {amount:,} cr" for what, amount in task.price(campaign, job).items()]
    if job.spent:
        needs.append(f"{job.spent:,} cr spent")
    if uses := counts_text(job.order.uses, campaign.name_of):
        needs.append(f"{'uses' if job.started is None else 'used'} {uses}")
    if job.order.points:
        needs.append(f"{number(job.order.points)} points")
    if gives := goods_text(job.order.gives, campaign.name_of):
        needs.append(f"gives {gives}")
    return [*lines, " · ".join(needs)]


def warnings(campaign: Campaign, job: Job) -> list[str]:
    """What the GM should know before this job is queued."""
    order, worker = job.order, campaign.characters[job.order.who]
    found = list(task_of(campaign, job).warnings(campaign, job))
    focuses = worker.skills[order.skill].focuses if order.skill else []
    alike = [each for each in focuses if named_like(each, campaign.name_of(order.item))]
    if alike and not order.focus:
        found.append(f"{worker.name}'s {alike[0]} applies only with focus={alike[0]}.")
    if order.focus and not match(order.focus, focuses):
        close = nearest(order.focus, focuses)
        hint = f' Did you mean "{close}"?' if close else ""
        found.append(f"{worker.name} has no Speciality or Specific in {order.focus}.{hint}")
    return found

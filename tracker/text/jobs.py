"""Jobs in words: a row's cells, the list of a job's facts, and warnings."""

from collections.abc import Iterator

from tracker.engine import present
from tracker.engine.english import counted, credits_text, listed, nearest
from tracker.engine.forecasting.chain import Odds
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, Job, JobState, Order, Roll
from tracker.engine.resolution import tasks, work
from tracker.engine.resolution.routines import endless_routine_ahead, is_paid_by_time
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.clock import MINUTE, divide_up
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import match, named_like, spoken, title
from tracker.text import events
from tracker.text import odds as odds_text
from tracker.text.goods import counts_text, goods_text, number

BAR_CELLS = 6
Fact = tuple[str, str]
"""One fact about a job, as a label and a text: ("Cost", "200 cr")."""


def bar(share: float, cells: int = BAR_CELLS) -> str:
    filled = min(cells, int(share * cells))
    return "━" * filled + "┄" * (cells - filled)


def reason(game: GameState, job: Job, reader: int = 0) -> str:
    """Why a job isn't running, in words: a decision, a block or people to wait for. Else blank.

    `reader` is the id of the character whose sheet shows this, who is not named as awaited.
    """
    if job.asking == work.DIE:
        return "waits for a die"
    if job.asking:
        return f"decide the {spoken(job.asking)}: {listed(work.options(job))}"
    if block := present.block_of(game, job):
        return str(block)
    awaited = (
        game.campaign.name_of(id) for id in present.awaited_people(game, job) if id != reader
    )
    names = listed(awaited, "and")
    return f"waits for {names}" if names else ""


def progress(game: GameState, job: Job, reader: int = 0) -> str:
    """The text of a job's Progress column: its result, how far along it is, or why it waits."""
    if not job.is_open:
        return (job.result or job.state) + (f" ({', '.join(job.mishaps)})" if job.mishaps else "")
    if job.asking or job.state is not JobState.WORKING:
        return waiting_text(game, job, reader)
    item = game.campaign.items.get(job.order.item)
    if job.order.repeat and item and task_of(game.campaign, job).heals:
        return f"{item.hp}/{item.max_hp} HP"
    if needed := job.order.successes:
        return f"{bar(job.succeeded / needed)} {job.succeeded}/{needed}"
    if job.stretch is None:
        return "routine" if job.order.routine else "next roll due"
    share = min(1, job.stretch.done / (job.stretch.length or 1))
    if job.order.routine:
        return f"routine {int(share * 100)}%"
    return f"{bar(share)} {int(share * 100)}%"


def waiting_text(game: GameState, job: Job, reader: int) -> str:
    """The Progress text of an open job that isn't running: any progress so far, then the reason."""
    parts = ["!"] if job.asking else []
    if job.order.successes:
        parts.append(f"{job.succeeded}/{job.order.successes}")
    elif job.stretch and job.stretch.done and job.stretch.length and not job.asking:
        parts.append(f"{min(100, 100 * job.stretch.done // job.stretch.length)}%,")
    usual = "routine" if job.order.routine and job.state is JobState.QUEUED else job.state
    return " ".join((*parts, reason(game, job, reader) or usual))


def forfeit_text(campaign: Campaign, job: Job) -> str:
    """A sentence on the goods and points that are lost by cancelling a job, or blank.

    Pay by time is not lost, since the time worked is paid.
    """
    order = job.order
    goods = changed(order.gives, credits=0) if is_paid_by_time(campaign, job) else order.gives
    parts = [goods_text(goods, campaign.name_of)] if goods else []
    if order.points:
        parts.append(f"{number(order.points)} points")
    return f"It forfeits {listed(parts, 'and')}." if parts else ""


def cancelled_text(campaign: Campaign, job: Job, paid: int) -> str:
    """The confirmation that a job is cancelled, with what it `paid` and what it forfeits."""
    parts = [f"Cancelled {job.label}."]
    if paid:
        parts.append(f"It pays {credits_text(paid)} for the time worked.")
    if forfeit := forfeit_text(campaign, job):
        parts.append(forfeit)
    return " ".join(parts)


def due(job: Job, future: Campaign, campaign: Campaign) -> str:
    ended = future.jobs.get(job.number, job).ended
    if job.order.routine and job.is_open:
        ended = job.order.until
    # The time is rounded up to the minute, so that it fits a column. The log has the seconds.
    return "" if ended is None else campaign.context.moment(divide_up(ended, MINUTE) * MINUTE)


def people_text(campaign: Campaign, order: Order) -> str:
    """The names of everyone who takes part in a job: `Ada + Bo + Cy`."""
    return " + ".join(map(campaign.name_of, order.people))


def heading(campaign: Campaign, job: Job) -> str:
    order = job.order
    what = " ".join(filter(None, (title(order.skill), spoken(order.task))))
    grade = f" ({spoken(order.grade)})" if order.grade not in ("", "standard") else ""
    who = campaign.name_of(order.who)
    if order.companions:
        others = listed(map(campaign.name_of, order.companions), "and")
        who += f", {'taught by' if order.teacher else 'with'} {others}"
    parts = who, what + grade, campaign.name_of(order.patient), campaign.name_of(order.item)
    return " · ".join(filter(None, parts))


def options(job: Job) -> list[str]:
    order = job.order
    found = [flag for flag in ("overtime", "repeat", "pinned", "secret") if getattr(order, flag)]
    if order.successes:
        found.append(f"{job.succeeded}/{order.successes} successes")
    if order.after:
        found.append(f"after {', '.join(f'#{link}' for link in order.after)}")
    if order.budget is not None:
        found.append(f"budget {credits_text(order.budget)}")
    if order.rolls:
        found.append(f"dice typed ahead: {', '.join(map(str, order.rolls))}")
    return found


def rolled(roll: Roll) -> str:
    """A roll and its band in words: `89, failure`, or on a d20 `16 + 9 = 25, success`."""
    text = events.SOURCES[roll.source].format(roll.die).removeprefix("rolled ")
    check = roll.check
    if check and check.sides != 100:
        text += f" {'-' if check.score < 0 else '+'} {abs(check.score)} = {roll.total}"
    return ", ".join(filter(None, (text, spoken(roll.band))))


def time_sum(campaign: Campaign, job: Job) -> str:
    task = task_of(campaign, job)
    work_time = campaign.context.work_time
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
    text = events.check_sum(check)
    if check.dc is None:
        return text
    if job.order.take:
        return f"{text}: takes {job.order.take}"
    return f"{text}: needs {max(1, check.dc - check.score)}+"


def shown_check(game: GameState, job: Job) -> Check | None:
    """The check that an open job faces, or that ended a job."""
    if job.is_open:
        return present.current_check(game, job)
    roll = odds_text.check_roll(job)
    return roll.check if roll else None


def facts(game: GameState, job: Job) -> list[str]:
    return [f"{label}: {text}" for label, text in about_job(game, job)]


def about_job(game: GameState, job: Job, odds: Odds | None = None) -> list[Fact]:
    """A job's facts as (label, text) pairs, without its log, for commands, details and previews."""
    campaign, order = game.campaign, job.order
    found = [
        ("Job", heading(campaign, job)),
        *standing_facts(game, job),
        *roll_facts(game, job, odds),
        *work_facts(campaign, job, odds),
        *goods_facts(campaign, job),
        (
            "Purse",
            f"{campaign.name_of(order.purse)}'s" if campaign.purse_in_play(order.purse) else "",
        ),
        ("Routine", routine_text(campaign, job)),
        ("Options", ", ".join(options(job))),
        ("Quality", str(job.quality) if job.quality != 1 else ""),
        *((f"Fault {n}", events.fault_text(fault)) for n, fault in enumerate(job.faults, 1)),
        ("Note", order.note),
        ("GM note", order.gm_note),
    ]
    return [(label, text) for label, text in found if text]


def routine_text(campaign: Campaign, job: Job) -> str:
    if not job.order.routine:
        return ""
    cycles = counted(job.cycles, "cycle")
    if not job.is_open:
        return cycles
    parts = ["whenever they are free", f"{cycles} so far"]
    if job.order.until is not None:
        parts.append(f"until {campaign.context.moment(job.order.until)}")
    return ", ".join(parts)


def standing_facts(game: GameState, job: Job) -> Iterator[Fact]:
    """One labelled fact: a closed job's result, or what an open job waits for."""
    if not job.is_open:
        yield "Result", progress(game, job)
    elif job.asking:
        yield "Decide", reason(game, job)
    else:
        yield "Waits", reason(game, job).removeprefix("waits ")


def roll_facts(game: GameState, job: Job, odds: Odds | None) -> Iterator[Fact]:
    campaign = game.campaign
    check = shown_check(game, job)
    if roll := odds_text.check_roll(job):
        text = rolled(roll)
        if job.is_open and job.stretch:
            for other in job.stretch.rolls:
                if other.band and other is not roll:
                    text += f"; {other.purpose} {rolled(other)}"
            if len(job.stretch.options) == 1:
                (ahead,) = job.stretch.options.values()
                text += f" → {events.outcome_text(ahead, campaign.name_of)}"
        yield "Rolled", text
    if job.is_open and (pay := odds_text.likely_pay(campaign, job)):
        yield "Pays", pay
    elif odds and odds_text.in_brief(odds, job).endswith("%"):
        yield "Odds", odds_text.chances(odds)
    if check:
        yield "Check", check_line(job, check)
    if check and job.is_open and check.sides == 100 and check.score > 0:
        yield "Bands", bands_text(task_of(campaign, job), check)


def work_facts(campaign: Campaign, job: Job, odds: Odds | None) -> Iterator[Fact]:
    context, stretch = campaign.context, job.stretch
    costs = [f"{credits_text(job.spent)} spent"] if job.spent else []
    if job.is_open:
        task = task_of(campaign, job)
        time = time_sum(campaign, job)
        likely = odds_text.likely_time(odds, context) if odds and not stretch else ""
        if likely.removeprefix("usually ") not in time:
            time += f"; {likely}"
        yield "Time", time
        if stretch and stretch.length:
            yield "Progress", f"{context.work_time(stretch.left)} to go"
        yield "Tools", ", ".join(map(listed, task.tools()))
        if not stretch:
            for what, amount in task.price(campaign, job).items():
                costs.append(
                    credits_text(amount) if what == "cost" else f"{credits_text(amount)} for {what}"
                )
    else:
        yield "Worked", context.work_time(job.worked)
    yield "Cost", ", ".join(costs)


def goods_facts(campaign: Campaign, job: Job) -> Iterator[Fact]:
    """Labelled facts on the stock, credits and points that a job uses and gives.

    Amounts are as ordered, so dice are shown unrolled.
    """
    order, name_of = job.order, campaign.name_of
    yield "Uses" if job.started is None else "Used", counts_text(order.uses, name_of)
    if job.is_open or job.looks_finished:
        yield "Gives", goods_text(order.gives, name_of)
        yield "Points", number(order.points) if order.points else ""
    yield "Earned", credits_text(job.earned) if job.earned else ""
    if job.is_open:
        effects = (
            f"{spoken(band)}: {', '.join(amounts)}"
            for band, outcome in task_of(campaign, job).rule.on.items()
            if (amounts := events.amounts_of(outcome, name_of))
        )
        yield "Effects", " · ".join(effects)


def cost_warning(campaign: Campaign, mean_cost: float, purse: int = PARTY) -> str:
    cost = round(mean_cost)
    held = campaign.holder_of(purse).credits
    if cost <= max(0, held):
        return ""
    whose = f"{campaign.name_of(purse)}'s" if purse else "the"
    return f"It should cost about {credits_text(cost)}, and {whose} purse has {held:,}."


RISK_TO_WARN_OF = 0.1


def warnings(campaign: Campaign, job: Job) -> list[str]:
    """Sentences that warn the GM about a new job, such as a cost that the purse can't meet."""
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
    may_cost = order.takes.credits or task_of(campaign, job).has_parts or order.repeats
    if may_cost:
        too_dear = cost_warning(campaign, odds_of(campaign, job).mean_cost, order.purse)
        if too_dear:
            found.append(too_dear)
    # The margin keeps an exact one in ten from being lost to rounding.
    if order.item and (risk := odds_of(campaign, job).p_destroyed) > RISK_TO_WARN_OF - 1e-9:
        found.append(f"It may destroy {campaign.name_of(order.item)}: the chance is {risk:.0%}.")
    if ahead := endless_routine_ahead(campaign, job):
        found.append(f"It won't run, since {ahead.label} comes first and has no end.")
    return found

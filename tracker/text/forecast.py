"""A forecast and a plan in words, and the chart. The screen and the commands show the same."""

from bisect import bisect_right

from tracker.engine.clock import DAY, HOUR, Context
from tracker.engine.fields import changed
from tracker.engine.forecasting.arrangements import PlanStep
from tracker.engine.forecasting.delays import Cause, Delay
from tracker.engine.forecasting.forecast import NEVER, Chances, Forecast
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.forecasting.planner import Plan
from tracker.engine.model import Campaign, JobState
from tracker.text.odds import percent, points

HEADS = ("Done", "±", "50% by", "90% by", "Spend", "Fault", "Cata.")
STEP_HEADS = ("#", "Job", "Who", "Place", "Own odds")
EIGHTHS = " ▁▂▃▄▅▆▇█"
AXIS = 5
MOST_JOBS_NAMED = 4
TOPS = (0.02, 0.06, 0.1, 0.2, 0.4, 0.6, 1.0)


def scope(campaign: Campaign, wanted: tuple[int, ...], every: int, *, numbers: bool = True) -> str:
    """Players get no `numbers`, since a gap in them would reveal a secret job."""
    if len(wanted) == 1:
        job = campaign.jobs[wanted[0]]
        return job.label if numbers else job.name
    if len(wanted) == every:
        return f"All {every} jobs"
    if len(wanted) > MOST_JOBS_NAMED or not numbers:
        return f"All {len(wanted)} chosen jobs"
    return "Jobs " + ", ".join(f"#{number}" for number in wanted)


def headline(campaign: Campaign, forecast: Forecast) -> str:
    together = forecast.together
    what = scope(campaign, forecast.wanted, len(forecast.jobs), numbers=not forecast.for_players)
    chance = f"{percent(together.p_done)} {points(together.margin)}"
    return f"{what} done by {campaign.context.moment(forecast.deadline)}: {chance}"


def date(context: Context, at: int | None) -> str:
    """To the minute, rounded up so that "by" stays true."""
    return "never" if at is None else context.moment(-(-at // 60) * 60)


def cells(context: Context, chances: Chances) -> tuple[str, ...]:
    return (
        percent(chances.p_done),
        points(chances.margin)[1:],
        date(context, chances.ended_50),
        date(context, chances.ended_90),
        f"{chances.mean_spend:,.0f}",
        percent(chances.p_hidden_fault),
        percent(chances.p_catastrophe),
    )


def summary(context: Context, chances: Chances) -> list[str]:
    done, margin, half, most, spend, fault, catastrophe = cells(context, chances)
    return [
        f"Done by the deadline: {done} ±{margin}. Done at all: {percent(chances.done_by(NEVER))}.",
        f"Ended, whatever the result: 50% by {half}, 90% by {most}.",
        f"Still to spend: {spend} cr on average, and 90% of runs within {chances.spend_90:,}.",
        f"Risk of a hidden fault {fault}, and of a catastrophe {catastrophe}.",
    ]


def cause_text(cause: Cause) -> str:
    return {
        Delay.ROLL: f"a roll on {cause.name}",
        Delay.WORKER: f"a worker: {cause.name} has too little time",
        Delay.TOOL: f"a tool: no {cause.name} is free",
        Delay.PURSE: f"the purse: the budget of {cause.name}"
        if cause.name
        else "the purse runs short",
        Delay.BLOCKED: f"a block on {cause.name}" if cause.name else "something blocks the work",
    }[cause.kind]


def cause_lines(chances: Chances, most: int) -> list[str]:
    return [f"{percent(share):>4}  {cause_text(cause)}" for cause, share in chances.causes[:most]]


def chart(context: Context, chances: Chances, deadline: int, width: int, height: int) -> list[str]:
    """The chance of being done against the date: `height` rows, an axis and a row of dates."""
    columns, curve = max(10, width - AXIS), chances.curve
    ceiling = curve[-1][1] if curve else 0.0
    top = next(each for each in TOPS if each >= ceiling) if ceiling else 1.0
    settled = next((at for at, chance in curve if chance >= 0.95 * ceiling), deadline)
    span = max(deadline - context.now, settled - context.now, HOUR) * 1.15
    moments = [at for at, _ in curve]
    marked = min(columns - 1, int((deadline - context.now) * columns / span))
    levels = []
    for column in range(columns):
        until = deadline if column == marked else context.now + (column + 1) * span / columns
        chance = curve[risen - 1][1] if (risen := bisect_right(moments, until)) else 0
        levels.append(max(bool(chance), round(chance / top * height * 8)))
    rows = []
    for row in reversed(range(height)):
        marks = [EIGHTHS[max(0, min(8, level - row * 8))] for level in levels]
        marks[marked] = "┊" if marks[marked] == " " else "▒"
        label = f"{top * (row + 1) / height:.0%}┤" if row + 1 in (height, height / 2) else "│"
        rows.append((label.rjust(AXIS) + "".join(marks)).rstrip())
    return rows + date_axis(context, span, columns, marked)


def date_axis(context: Context, span: float, columns: int, marked: int) -> list[str]:
    """The axis with the deadline's column marked, and under it the dates that have room."""
    axis, dates = ["─"] * columns, [" "] * columns

    def put(text: str, at: int) -> bool:
        around = dates[max(0, at - 1) : at + len(text) + 1]
        room = at + len(text) <= columns and not "".join(around).strip()
        if room:
            # So that a space within a date doesn't count as room.
            dates[at : at + len(text)] = text.replace(" ", "\0")
        return room

    put("deadline", max(0, min(marked - 4, columns - 8)))
    step = max(1, int(span * 9 / columns) // DAY + 1) * DAY
    put(context.day_text(context.now) if span > DAY else context.moment(context.now), 0)
    for day in range(context.now // DAY * DAY + step, int(context.now + span), step):
        if put(context.day_text(day), at := int((day - context.now) * columns / span)):
            axis[at] = "┬"
    axis[marked] = "▲"
    under = "".join(dates).replace("\0", " ").rstrip()
    return ["0%└".rjust(AXIS) + "".join(axis), " " * AXIS + under]


def change(before: object, after: object) -> str:
    return str(before) if before == after else f"{before} → {after}"


def step_cells(campaign: Campaign, step: PlanStep) -> tuple[str, ...]:
    job, given = step.job, changed(step.job, order=changed(step.job.order, who=step.who))
    before, after = (percent(odds_of(campaign, each).p_done) for each in (job, given))
    return (
        str(job.number),
        job.name,
        change(campaign.name_of(job.order.who), campaign.name_of(step.who)),
        change(step.old_position, step.position),
        change(before, after),
    )


def verdict(campaign: Campaign, plan: Plan) -> list[str]:
    every = sum(job.state is not JobState.PAUSED for job in campaign.open_jobs())
    goal = f"{scope(campaign, plan.wanted, every)} done by {campaign.context.moment(plan.deadline)}"
    tried = f"{plan.tried:,} arrangement{'s' * (plan.tried != 1)}"
    if plan.steps:
        gain = f"{(plan.p_after - plan.p_before) * 100:.1f} points {points(plan.margin)}"
        return [
            f"{goal}: {percent(plan.p_before)} now, {percent(plan.p_after)} with this plan",
            f"The best of {tried}. On fresh dice it gains {gain}.",
        ]
    if plan.tried == 1:
        why = "No job that bears on it can take another worker or place."
    elif plan.p_before < 0.001:
        why = f"None of {tried} has a real chance. Try a later deadline or fewer jobs."
    else:
        why = f"None of {tried} does better by more than the noise."
    return [f"{goal}: {percent(plan.p_before)}. Leave the queue as it is.", why]

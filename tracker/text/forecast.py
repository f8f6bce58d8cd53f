"""A forecast and a plan in words, and the chart. The screen and the commands show the same."""

from math import ceil

from tracker.engine.english import counted, credits_text
from tracker.engine.forecasting.arrangements import PlanStep
from tracker.engine.forecasting.delays import Cause, Delay
from tracker.engine.forecasting.forecast import NEVER, Chances, Forecast, chance_by
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.forecasting.planner import Plan
from tracker.engine.forecasting.simulation import covered
from tracker.engine.model import Campaign
from tracker.engine.values.clock import DAY, HOUR, MINUTE, Context, divide_up
from tracker.engine.values.fields import changed
from tracker.text.odds import percent, points

HEADS = ("Finished", "Sound too", "Likely end", "To pay")
CAUSES_HEAD = "What goes wrong, and how often"
LEGEND = "── finished  ██ sound too"
STEP_HEADS = ("#", "Job", "Who", "Place", "Its odds")
EIGHTHS = " ▁▂▃▄▅▆▇█"
FLAT, TOP, UPRIGHT, FOOT = LINE = ("─", "╭", "│", "╯")
AXIS = 5
MOST_JOBS_NAMED = 4
TOPS = (0.02, 0.06, 0.1, 0.2, 0.4, 0.6, 1.0)


def scope(campaign: Campaign, wanted: tuple[int, ...], every: int, *, numbers: bool = True) -> str:
    """The words for the jobs that a forecast is about: `all 5 jobs`, or `jobs #1, #4`.

    `every` is the count of all jobs. Players get no `numbers`, since a gap would reveal a secret
    job.
    """
    if len(wanted) == 1:
        job = campaign.jobs[wanted[0]]
        return job.label if numbers else job.name
    if len(wanted) == every:
        return "both jobs" if every == 2 else f"all {every} jobs"
    if len(wanted) > MOST_JOBS_NAMED or not numbers:
        return f"the {len(wanted)} chosen jobs"
    return "jobs " + ", ".join(f"#{number}" for number in wanted)


def headline(campaign: Campaign, forecast: Forecast, group: str = "") -> tuple[str, str]:
    """A forecast's two main sentences: the chance of finishing in time, and with no fault."""
    together, wanted = forecast.together, forecast.wanted
    what = scope(campaign, wanted, len(forecast.jobs), numbers=not forecast.for_players)
    by = campaign.context.moment(forecast.deadline)
    verb = "is" if len(wanted) == 1 or group else "are"
    if group:
        what = f"the work on {group}"
    why = ": faulty work looks finished" if together.p_done < together.p_finished else ""
    return (
        f"{percent(together.p_finished)} chance that {what} {verb} finished by {by}.",
        f"{percent(together.p_done)} chance that the work is sound too{why}.",
    )


def ready_text(campaign: Campaign, forecast: Forecast) -> str:
    """A sentence on the chance that the forecast's ship is unbroken by the deadline, or blank."""
    if forecast.ship is None or forecast.p_ready is None:
        return ""
    chance, by = percent(forecast.p_ready), campaign.context.moment(forecast.deadline)
    if not forecast.ship.name:
        return f"{chance} chance that all is ready by {by}, with nothing broken."
    return f"{chance} chance that {forecast.ship.name} is ready by {by}, with nothing broken."


def group_text(campaign: Campaign, forecast: Forecast) -> str:
    """A sentence naming the ship's damaged or faulty items that no forecast job is on, or blank."""
    if forecast.ship is None:
        return ""
    worked_on = {job.order.item for job, _ in forecast.jobs}
    wrong = []
    for item in forecast.ship.items:
        if item.id in worked_on:
            continue
        is_faulty = item.has_known_fault if forecast.for_players else bool(item.faults)
        if item.hp < item.max_hp:
            wrong.append(f"{item.name} ({item.state(campaign.rules)})")
        elif is_faulty:
            wrong.append(f"{item.name} (faulty)")
    return f"No job is on {', '.join(wrong)}." if wrong else ""


def debt_text(forecast: Forecast) -> str:
    chance = forecast.p_in_debt
    return f"{percent(chance)} chance that the purse is in debt by then." if chance else ""


def date(context: Context, at: int | None) -> str:
    """A moment in words, rounded up to the minute so that "by then" stays true. None is `never`."""
    return "never" if at is None else context.moment(divide_up(at, MINUTE) * MINUTE)


def cells(context: Context, chances: Chances) -> tuple[str, ...]:
    return (
        percent(chances.p_finished),
        percent(chances.p_done),
        date(context, chances.ended_50),
        f"{chances.mean_spend:,.0f} cr" if chances.mean_spend else "",
    )


def ending_text(context: Context, chances: Chances) -> str:
    if chances.ended_50 is None:
        return "more often stuck than not"
    half, most = date(context, chances.ended_50), date(context, chances.ended_90)
    if half == most:
        return f"by {most}, 9 times in 10"
    tail = "but it may get stuck" if chances.ended_90 is None else f"by {most} 9 times in 10"
    return f"by {half} half the time, {tail}"


def facts(context: Context, chances: Chances) -> list[tuple[str, str]]:
    """A forecast's details as (label, text) pairs: chances with margins, end, cost and risks."""

    def in_time(chance: float, margin: float, ever: float) -> str:
        later = f", {percent(ever)} with no deadline" if percent(ever) != percent(chance) else ""
        return f"{percent(chance)} {points(margin)}{later}"

    cost = f"{chances.mean_spend:,.0f} cr" if chances.mean_spend else "nothing"
    if chances.spend_90 != chances.mean_spend:
        cost += f" on average, at most {credits_text(chances.spend_90)} 9 times in 10"
    risks = ("a hidden fault", chances.p_hidden_fault), ("a catastrophe", chances.p_catastrophe)
    return [
        (
            "Finished",
            in_time(chances.p_finished, chances.finished_margin, chances.finished_by(NEVER)),
        ),
        ("Sound too", in_time(chances.p_done, chances.margin, chances.done_by(NEVER))),
        ("Ends", ending_text(context, chances)),
        ("To pay", cost),
        ("Risks", ", ".join(f"{what} {percent(p)}" for what, p in risks if p) or "none"),
    ]


def cause_text(cause: Cause) -> str:
    return {
        Delay.ROLL: f"A bad roll on {cause.name}",
        Delay.WORKER: f"{cause.name} has too little time",
        Delay.TOOL: f"No {cause.name} is free",
        Delay.PURSE: f"{cause.name} runs out of budget" if cause.name else "The purse runs short",
        Delay.STOCK: f"Not enough {cause.name} in stock",
        Delay.BLOCKED: f"Stuck: {cause.name}" if cause.name else "The work is stuck",
    }[cause.kind]


def cause_lines(chances: Chances, most: int) -> list[str]:
    return [f"{percent(share):>4}  {cause_text(cause)}" for cause, share in chances.causes[:most]]


def line_mark(row: int, before: int, after: int) -> str:
    """The character that draws the chart's rising line in one cell, which is in `row`.

    In the cell's column, the line comes in at the row `before` and goes out at the row `after`.
    """
    if row == after:
        return FLAT if before == after else TOP
    if row == before:
        return FOOT
    return UPRIGHT if before < row < after else " "


def chart(context: Context, chances: Chances, deadline: int, width: int, height: int) -> list[str]:
    """The forecast's chart as lines of text: `height` rows, an axis and the dates.

    The chance of being finished by each date is a line, and that of having no fault too is an area.
    """
    columns = max(10, width - AXIS)
    ceiling = chances.finished_by(NEVER)
    top = next(each for each in TOPS if each >= ceiling) if ceiling else 1.0
    settled = next((at for at, p in chances.finished_curve if p >= 0.95 * ceiling), deadline)
    span = max(deadline - context.now, settled - context.now, HOUR) * 1.15
    marked = min(columns - 1, int((deadline - context.now) * columns / span))
    moments = [context.now + (column + 1) * span / columns for column in range(columns)]
    moments[marked] = deadline
    line = [ceil(chance_by(chances.finished_curve, at) / top * height) - 1 for at in moments]
    sound = [chance_by(chances.done_curve, at) for at in moments]
    levels = [max(1, round(chance / top * height * 8)) if chance else 0 for chance in sound]
    rows = []
    for row in reversed(range(height)):
        marks = [
            EIGHTHS[min(8, level - row * 8)] if level > row * 8 else line_mark(row, before, after)
            for level, before, after in zip(levels, [-1, *line], line, strict=False)
        ]
        marks[marked] = {" ": "┊", "█": "▒"}.get(marks[marked], marks[marked])
        label = f"{top * (row + 1) / height:.0%}┤" if row + 1 in (height, height / 2) else "│"
        rows.append((label.rjust(AXIS) + "".join(marks)).rstrip())
    return rows + date_axis(context, span, columns, marked)


def date_axis(context: Context, span: float, columns: int, marked: int) -> list[str]:
    """The chart's last two lines: the axis with the deadline marked, and the dates that fit."""
    axis, dates = ["─"] * columns, [" "] * columns

    def put(text: str, at: int) -> bool:
        around = dates[max(0, at - 1) : at + len(text) + 1]
        room = at + len(text) <= columns and not "".join(around).strip()
        if room:
            # A space within a date is replaced for now, so that it doesn't count as room.
            dates[at : at + len(text)] = text.replace(" ", "\0")
        return room

    put("deadline", max(0, min(marked - 4, columns - 8)))
    step = max(1, int(span * 9 / columns) // DAY + 1) * DAY
    put(context.day_text(context.now) if span > DAY else context.moment(context.now), 0)
    for day in range(context.now // DAY * DAY + step, int(context.now + span), step):
        at = int((day - context.now) * columns / span)
        if put(context.day_text(day), at):
            axis[at] = "┬"
    axis[marked] = "▲"
    under = "".join(dates).replace("\0", " ").rstrip()
    return ["0%└".rjust(AXIS) + "".join(axis), " " * AXIS + under]


def change(before: object, after: object) -> str:
    return str(before) if before == after else f"{before} → {after}"


def step_cells(campaign: Campaign, step: PlanStep) -> tuple[str, ...]:
    job = step.job
    given = changed(job, order=changed(job.order, who=step.who))
    before, after = (percent(odds_of(campaign, each).p_done) for each in (job, given))
    return (
        str(job.number),
        job.name,
        change(campaign.name_of(job.order.who), campaign.name_of(step.who)),
        change(step.old_position, step.position),
        change(before, after),
    )


def verdict(campaign: Campaign, plan: Plan) -> list[str]:
    every = len(covered(campaign))
    what = scope(campaign, plan.wanted, every)
    by = campaign.context.moment(plan.deadline)
    goal = f"{what[:1].upper()}{what[1:]} finished and sound by {by}"
    tried = counted(plan.tried, "arrangement")
    if plan.steps:
        gain = f"{(plan.p_after - plan.p_before) * 100:.1f} points {points(plan.margin)}"
        return [
            f"{goal}: {percent(plan.p_before)} now, {percent(plan.p_after)} with this plan",
            f"The best of {tried}. It gains {gain}.",
        ]
    if plan.tried == 1:
        why = "No job that matters can take another worker or place."
    elif plan.p_before < 0.001:
        why = f"None of {tried} has a real chance. Try a later deadline or fewer jobs."
    else:
        why = f"None of {tried} is clearly better."
    return [f"{goal}: {percent(plan.p_before)}", f"Leave the queue as it is. {why}"]

"""Odds, the forecast and the planner, each with its report."""

from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.declaring import argument, command, flag, group, option
from tracker.cli.lazy import (
    edits,
    events,
    forecast_json,
    forecast_text,
    forecasting,
    history,
    job_odds,
    odds_json,
    odds_text,
    parallel,
    planner,
    present,
    simulation,
)
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, Order
from tracker.engine.values import fields
from tracker.engine.values.clock import duration
from tracker.engine.values.names import spoken

if TYPE_CHECKING:
    from tracker.engine.forecasting.chain import Ending
    from tracker.engine.forecasting.forecast import Forecast
    from tracker.engine.forecasting.planner import Plan

commands = group()

CHART_WIDTH, CHART_HEIGHT = 72, 6
MOST_CAUSES = 5


# The job's keys that change its odds.
ODDS_KEYS = (
    *("grade", "time", "dc", "remove", "value", "level", "size", "circumstances", "alarm"),
    *(
        "electronic",
        "repeat",
        "successes",
        "budget",
        "take",
        "research",
        "modifier",
        "cost",
        "presets",
    ),
)

By = Annotated[
    str | None,
    option(
        "MOMENT",
        "The deadline, or a time from now. By default the next reminder, else the queue's end.",
    ),
]
Wanted = Annotated[
    list[str] | None, option("JOB", "A job that matters; repeat it. By default all.", "--job")
]
Group = Annotated[str, option("G", "The jobs on this group's items matter.", "--group")]


@command(
    commands,
    "odds mechanics repair --rating 50 --time 8h",
    "odds engineering repair --bonus 9 --level 4 --repeat --hp 80 --max-hp 200 --value 10000",
    "odds --job 3",
    records=[Order],
    without=[key for key in fields.editable(Order) if key not in ODDS_KEYS],
    changes=False,
)
def odds(
    session: Session,
    skill: Annotated[str, argument("Such as mechanics.", "SKILL")] = "",
    task: Annotated[str, argument("Such as repair.", "TASK")] = "",
    rating: Annotated[str | None, option("N", "The Rating in a d100 skill.")] = None,
    bonus: Annotated[str | None, option("N", "The bonus in a d20 skill.")] = None,
    ranks: Annotated[str | None, option("N", "Its ranks, for crafting.")] = None,
    kit: Annotated[bool, typer.Option(help="Whether a d20 worker has their kit.")] = True,
    hp: Annotated[str | None, option("N", "The HP of an item to repair.")] = None,
    max_hp: Annotated[str | None, option("N", "Its HP when intact. By default 100.")] = None,
    job: Annotated[str | None, option("JOB", "A job of the campaign instead.", "--job")] = None,
) -> None:
    """Show the odds, time and cost of one task.

    No campaign is needed; add -c for its house rules.
    """
    own = {"rating": rating, "bonus": bonus, "ranks": ranks, "hp": hp, "max_hp": max_hp}
    values = session.values | {key: value for key, value in own.items() if value is not None}
    if job is not None:
        if skill or values or not kit:
            raise Refusal("--job takes everything from the job. Leave out the rest.")
        campaign, subject = history.job(session.opened, job)
        if not subject.is_open:
            raise Refusal(f"{subject.label} is no longer open, so it has no odds.")
    elif not task:
        raise Refusal("give a skill and a task, such as `mechanics repair`, or --job.")
    else:
        setting = session.opened.view().campaign if session.campaign else Campaign()
        campaign, subject = job_odds.example_job(setting, skill, task, values, kit=kit)
    lines = odds_lines(campaign, subject)
    if job is None and not session.campaign:
        lines.append("These are the default rules. For a campaign's house rules, add -c NAME.")
    session.show(odds_json.odds_json(campaign, subject), lines)


def chance_text(chance: float) -> str:
    return "<0.01%" if 0 < chance < 0.00005 else f"{chance:.2%}"


def ending_cells(ending: "Ending", chance: float) -> tuple[str, str]:
    parts = (ending.result, ending.effect, "hidden fault" if ending.hidden_fault else "")
    return ", ".join(filter(None, parts)), chance_text(chance).rjust(7)


def odds_lines(campaign: Campaign, job: Job) -> list[str]:
    odds = job_odds.odds_of(campaign, job)
    check = present.current_check(GameState(campaign), job)
    lines = [events.check_sum(check) if check else "No roll"]
    if odds.blocked:
        return [*lines, f"No chance: {odds.blocked}."]
    if job.stretch or job.order.rolls:
        lines.append("The dice already thrown or typed stand.")
    bands = [
        (
            spoken(band),
            events.faces(low, high),
            f"{events.outcome_text(to, campaign.name_of)}; time x{to.time:g}",
        )
        for band, low, high, to in job_odds.d100_bands(campaign, job)
    ]
    endings = [ending_cells(*each) for each in odds.in_order()]
    left = " left" if job.started is not None else ""
    if bands:
        lines += ["", *table([("Band", "Roll", "By default"), *bands])]
    lines += [
        "",
        *table([("Outcome", " Chance"), *endings]),
        "",
        f"Working time{left}: {duration(round(odds.mean_time))} on average; within "
        f"{duration(odds.time_50)} half the time, {duration(odds.time_90)} 9 times in 10",
        f"Expected cost{left}: {odds.mean_cost:,.0f} cr",
    ]
    if odds.runs:
        lines.append(
            f"Simulated {odds.runs:,} times: "
            f"the chance of done is good to {odds_text.points(odds.margin)} points."
        )
    else:
        lines.append("Exact, with decisions at their defaults.")
    return lines


def deadline_from(campaign: Campaign, by: str | None, *, for_players: bool = False) -> int:
    with refusals_at("--by"):
        if by is None:
            return simulation.usual_deadline(campaign, for_players=for_players)
        return simulation.deadline_of(campaign, by)


def jobs_wanted(
    campaign: Campaign, named: list[str] | None, item_group: str, *, for_players: bool = False
) -> list[int | str]:
    wanted: list[int | str] = list(named or ())
    if item_group:
        wanted += simulation.jobs_of_group(campaign, item_group, for_players=for_players)
    return wanted


@command(
    commands,
    'forecast --by "day 10"',
    'forecast --by "day 10" --job 1 --job "Patch the hull" --players',
    changes=False,
)
def forecast(
    session: Session,
    by: By = None,
    wanted: Wanted = None,
    item_group: Group = "",
    runs: Annotated[int, option("N", "More runs, less error.", min=1, max=1_000_000)] = 2000,
    players: Annotated[
        bool, flag("--players", "Use only what the players know, for the default --by too.")
    ] = False,
) -> None:
    """Show the chance that the work is finished by a deadline, and what goes wrong."""
    campaign = session.opened.view().campaign
    deadline = deadline_from(campaign, by, for_players=players)
    jobs = jobs_wanted(campaign, wanted, item_group, for_players=players)
    forecaster = forecasting.Forecaster(
        campaign, deadline, jobs, for_players=players, group=item_group
    )
    parallel.run_in_parallel(forecaster, runs, session.progress.percent("Forecasting"))
    found = forecaster.so_far()
    lines = forecast_lines(campaign, found, "" if wanted else item_group)
    if ready := forecast_text.ready_text(campaign, found):
        lines.insert(0, ready)
    session.show(forecast_json.forecast_json(campaign, found), lines)


def forecast_table(campaign: Campaign, found: "Forecast") -> list[str]:
    """The lines of a table with each job's forecast.

    If only some were chosen, a star marks them.
    """
    star = "*" if len(found.wanted) < len(found.jobs) else ""
    rows: list[tuple[str, ...]] = [("" if found.for_players else "#", "Job", *forecast_text.HEADS)]
    for job, chances in found.jobs:
        mark = star if job.number in found.wanted else ""
        number = "" if found.for_players else job.number
        rows.append((f"{number}{mark}", job.name, *forecast_text.cells(campaign.context, chances)))
    whole = "Chosen jobs" if star else "All jobs"
    return table([*rows, (star, whole, *forecast_text.cells(campaign.context, found.together))])


def forecast_lines(campaign: Campaign, found: "Forecast", item_group: str) -> list[str]:
    context, together = campaign.context, found.together
    lines = [
        *forecast_text.headline(campaign, found, item_group),
        *filter(
            None,
            [forecast_text.group_text(campaign, found), forecast_text.debt_text(found)],
        ),
        "",
        *forecast_text.chart(context, together, found.deadline, CHART_WIDTH, CHART_HEIGHT),
        forecast_text.LEGEND.rjust(CHART_WIDTH),
        "",
        *forecast_table(campaign, found),
    ]
    if causes := forecast_text.cause_lines(together, MOST_CAUSES):
        lines += ["", forecast_text.CAUSES_HEAD, *causes]
    knowledge = "players know" if found.for_players else "GM knows"
    basis = "Based on", f"{found.runs:,} runs, with what the {knowledge}"
    return [*lines, "", *table([*forecast_text.facts(context, together), basis])]


@command(commands, 'plan --by "day 10"', 'plan --by "day 10" --job 1 --job 2 --apply')
def plan(
    session: Session,
    by: By = None,
    wanted: Wanted = None,
    item_group: Group = "",
    apply: Annotated[bool, flag("--apply", "Carry it out, as one undo step.")] = False,
) -> None:
    """Suggest who should do each unstarted job, and in what order, to best meet a deadline."""
    campaign, revision = session.opened.view()
    deadline = deadline_from(campaign, by)
    jobs = jobs_wanted(campaign, wanted, item_group)
    found = planner.plan(campaign, deadline, jobs, session.progress.percent("Planning"))
    lines = plan_lines(campaign, found, applied=apply)
    applied = apply and bool(found.steps)
    if applied:
        basis = revision if session.revision is None else session.revision
        revision = edits.apply_plan(session.opened, found, basis).view.revision
    session.show(
        forecast_json.plan_json(campaign, found) | {"applied": applied, "revision": revision},
        lines,
        saved=applied,
    )


def plan_lines(campaign: Campaign, plan: "Plan", *, applied: bool) -> list[str]:
    lines = forecast_text.verdict(campaign, plan)
    if plan.steps:
        rows = [forecast_text.step_cells(campaign, step) for step in plan.steps]
        closing = "Applied. `tracker undo` takes it back." if applied else "Add --apply to do it."
        lines += ["", *table([forecast_text.STEP_HEADS, *rows]), "", closing]
    return lines

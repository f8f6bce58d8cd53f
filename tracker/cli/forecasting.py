"""Odds, the forecast and the planner."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import reading
from tracker.cli.output import status_line
from tracker.cli.session import Session
from tracker.engine import fields
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.model import Campaign, Job

commands = group()

# The job's keys that change its odds.
ODDS_KEYS = (
    *("grade", "time", "dc", "remove", "value", "level", "size", "circumstances", "alarm"),
    *("electronic", "repeat", "budget", "take", "research", "modifier", "cost", "presets"),
)

By = Annotated[
    str | None,
    typer.Option(
        metavar="MOMENT",
        help="The deadline, or a time from now. By default the next reminder, else the queue's end.",
    ),
]
Wanted = Annotated[
    list[str] | None,
    typer.Option("--job", metavar="JOB", help="A job that matters; repeat it. By default all."),
]


def number_option(help: str) -> Any:
    return typer.Option(metavar="N", help=help)


@command(
    commands,
    "odds mechanics repair --rating 50 --time 8h",
    "odds engineering repair --bonus 9 --level 4 --repeat --hp 80 --max-hp 200 --value 10000",
    "odds --job 3",
    records=[Job],
    without=[key for key in fields.editable(Job) if key not in ODDS_KEYS],
    changes=False,
)
def odds(
    session: Session,
    skill: Annotated[str, typer.Argument(metavar="SKILL", help="Such as mechanics.")] = "",
    task: Annotated[str, typer.Argument(metavar="TASK", help="Such as repair.")] = "",
    rating: Annotated[str | None, number_option("The Rating in a d100 skill.")] = None,
    bonus: Annotated[str | None, number_option("The bonus in a d20 skill.")] = None,
    ranks: Annotated[str | None, number_option("Its ranks, for crafting.")] = None,
    kit: Annotated[bool, typer.Option(help="Whether a d20 worker has their kit.")] = True,
    hp: Annotated[str | None, number_option("The HP of an item to repair.")] = None,
    max_hp: Annotated[str | None, number_option("Its HP when intact. By default 100.")] = None,
    job: Annotated[
        str | None, typer.Option("--job", metavar="JOB", help="A job of the campaign instead.")
    ] = None,
) -> None:
    """Show the exact odds of one task. It needs no campaign; name one for its house rules."""
    from tracker.cli.odds_report import odds_json, odds_lines
    from tracker.engine.forecasting.what_if import imagined

    own = {"rating": rating, "bonus": bonus, "ranks": ranks, "hp": hp, "max_hp": max_hp}
    values = session.values | {key: value for key, value in own.items() if value is not None}
    if job is not None:
        if skill or values or not kit:
            raise Refusal("--job takes everything from the job. Leave out the rest.")
        campaign, subject = reading.job(session.opened, job)
        if not subject.is_open:
            raise Refusal(f"{subject.label} is no longer open, so it has no odds.")
    elif not task:
        raise Refusal("give a skill and a task, such as `mechanics repair`, or --job.")
    else:
        setting = session.opened.view().campaign if session.campaign else Campaign()
        campaign, subject = imagined(setting, skill, task, values, kit=kit)
    lines = odds_lines(campaign, subject)
    if job is None and not session.campaign:
        lines.append("These are the default rules. For a campaign's house rules, add -c NAME.")
    session.show(odds_json(campaign, subject), lines)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    with status_line() as show:
        yield lambda share: show(f"{doing}… {share:.0%}")


def deadline_from(campaign: Campaign, by: str | None) -> int:
    from tracker.engine.forecasting.simulation import deadline_of, usual_deadline

    with refusals_at("--by"):
        return usual_deadline(campaign) if by is None else deadline_of(campaign, by)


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
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, max=1_000_000, help="More runs, less error.")
    ] = 2000,
    players: Annotated[
        bool, typer.Option("--players", help="Use only what the players know.")
    ] = False,
) -> None:
    """Show the chance that the queue is done by a deadline, and what makes it late."""
    from tracker.cli.forecast_report import forecast_json, forecast_lines
    from tracker.engine.forecasting.forecast import Forecaster

    campaign = session.opened.view().campaign
    forecaster = Forecaster(
        campaign, deadline_from(campaign, by), wanted or (), for_players=players
    )
    with progress("Forecasting") as tell:
        forecaster.run(runs, tell)
    found = forecaster.so_far()
    session.show(forecast_json(found), forecast_lines(campaign, found))


@command(commands, 'plan --by "day 10"', 'plan --by "day 10" --job 1 --job 2 --apply')
def plan(
    session: Session,
    by: By = None,
    wanted: Wanted = None,
    apply: Annotated[bool, typer.Option("--apply", help="Carry it out, as one undo step.")] = False,
) -> None:
    """Find who should do each unstarted job, and in what order, for the best chance."""
    from tracker.actions.planning import apply_plan
    from tracker.cli.forecast_report import plan_json, plan_lines
    from tracker.engine.forecasting import planner

    campaign, revision = session.opened.view()
    deadline = deadline_from(campaign, by)
    with progress("Planning") as tell:
        found = planner.plan(campaign, deadline, wanted or (), tell)
    lines, applied = plan_lines(campaign, found, applied=apply), apply and bool(found.steps)
    if applied:
        basis = revision if session.revision is None else session.revision
        revision = apply_plan(session.opened, found, basis).view.revision
    session.show(
        plan_json(found) | {"applied": applied, "revision": revision}, lines, saved=applied
    )

"""A job as a picture of its roll, and labelled facts."""

from collections.abc import Iterator

from rich.text import Text

from tracker.engine.english import listed
from tracker.engine.forecasting import projection, supply
from tracker.engine.forecasting.chain import Odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, Job, Roll
from tracker.engine.resolution.tasks import Task, task_for
from tracker.engine.values.names import spoken
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import odds as odds_text
from tracker.text.goods import counts_text, goods_text
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import BAND_LOOKS, band_bar
from tracker.ui.widgets.keys import key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.pictures import labelled, meter

METER_WIDTH, WIDEST_BAR = 12, 80
BAND_LABEL_WIDTH = 20


def detail(
    game: GameState, job: Job, odds: Odds | None, width: int, *, roomy: bool
) -> list[list[Line]]:
    """Groups of lines, some empty. With little room, what the list doesn't show comes first."""
    task, roll = task_for(game.campaign.rules, job.order), job_text.check_roll(job)
    check = projection.current_check(game, job) if job.is_open else roll and roll.check
    picture: list[Line] = []
    die = roll.die if roll else job.order.take or None
    if task and check and (check.score > 0 or check.dc is not None):
        # Under other rules than today's, the bar would put the roll in the wrong band.
        bands = task.die.bands(task.rules, task.rule, check)
        if not roll or any(b == roll.band and low <= roll.die <= high for b, low, high in bands):
            picture += band_bar(task, check, min(width, WIDEST_BAR), die)
    result: list[Line] = [*outcome(game, job, odds)]
    result += [labelled("Check", job_text.check_line(job, check))] if check else []
    heading: list[Line] = [job_text.heading(game.campaign, job)]
    facts: list[Line] = [
        *work(game, job, task, odds),
        *stock_and_pay(game.campaign, job),
        *remarks(job),
    ]
    if not roomy:
        return [[*picture, *result, labelled("Job", heading[0]), *facts]]
    key = (
        [*band_key(game.campaign, task, check)]
        if picture and task and check and job.is_open and not die
        else []
    )
    return [heading, picture, result, facts, key]


def outcome(game: GameState, job: Job, odds: Odds | None) -> Iterator[Text]:
    """What holds it up, what was rolled, and how it will end or has."""
    if not job.is_open:
        style = styles.BY_STATE.get(job.result or job.state, styles.PLAIN)
        yield labelled("Result", Text(job_text.progress(game, job), style))
    elif why := job_text.reason(game, job):
        label, style = ("Decide", styles.BAD) if job.asking else ("Waits", styles.WARNING)
        yield labelled(label, Text(why.removeprefix("waits ") if label == "Waits" else why, style))
    if job.is_open and job.order.uses and (missing := supply.missing_for(game.campaign, job)):
        yield labelled(
            "Stock",
            f"Press {key_for('job.buy')} to buy {counts_text(missing, game.campaign.name_of)}",
        )
    if roll := job_text.check_roll(job):
        text = Text(job_text.rolled(roll), BAND_LOOKS.get(roll.band, ("", styles.PLAIN))[1])
        if job.is_open and job.stretch and len(job.stretch.options) == 1:
            (ahead,) = job.stretch.options.values()
            text = Text.assemble(text, f" → {wording.outcome_text(ahead, game.campaign.name_of)}")
        yield labelled("Rolled", text)
    if job.is_open and (pay := odds_text.likely_pay(game.campaign, job)):
        yield labelled("Pays", pay)
    elif odds and odds_text.in_brief(odds, job).endswith("%"):
        yield labelled("Odds", odds_text.chances(odds))


def work(game: GameState, job: Job, task: Task | None, odds: Odds | None) -> Iterator[Text]:
    campaign, stretch = game.campaign, job.stretch
    context, costs = campaign.context, [f"{job.spent:,} cr spent"] if job.spent else []
    if task is None or not job.is_open:
        yield labelled("Worked", context.work_time(job.worked))
    else:
        time = job_text.time_sum(campaign, job)
        likely = odds_text.likely_time(odds, context) if odds and not stretch else ""
        if likely.removeprefix("usually ") not in time:
            time += f"; {likely}"
        yield labelled("Time", time)
        if stretch and stretch.length:
            left = f" {context.work_time(stretch.left)} to go"
            yield labelled("Progress", meter(stretch.done / stretch.length, METER_WIDTH) + left)
        if not stretch:
            price = task.price(campaign, job).items()
            costs += [f"{n:,} cr" + f" for {what}" * (what != "cost") for what, n in price]
        if tools := ", ".join(map(listed, task.tools())):
            yield labelled("Tools", tools)
    if costs:
        yield labelled("Cost", ", ".join(costs))


def stock_and_pay(campaign: Campaign, job: Job) -> Iterator[Text]:
    """What the dice made of an ended job's stock is in its history."""
    found = [
        (
            "Uses" if job.started is None else "Used",
            counts_text(job.order.uses, campaign.name_of),
        ),
        (
            "Gives",
            goods_text(job.order.gives, campaign.name_of) * (job.is_open or job.looks_finished),
        ),
        ("Earned", f"{job.earned:,} cr" if job.earned else ""),
    ]
    return (labelled(label, text) for label, text in found if text)


def remarks(job: Job) -> Iterator[Text]:
    found = [
        ("Options", ", ".join(job_text.options(job))),
        ("Quality", str(job.quality) if job.quality != 1 else ""),
        *((f"Fault {n}", fault.describe()) for n, fault in enumerate(job.faults, 1)),
        ("Note", job.order.note),
        ("GM note", job.order.gm_note),
    ]
    return (labelled(label, text) for label, text in found if text)


def band_key(campaign: Campaign, task: Task, check: Check) -> Iterator[Line]:
    """What each band would lead to."""
    yield Text("If the die shows", styles.STRONG)
    for band, low, high in task.die.bands(task.rules, task.rule, check):
        roll = Roll("check", low, "rolled", band, low, high, "", check)
        _, options = task.die.outcomes(task.rules, task.rule, task.order, (roll,))
        ends = [wording.option_text(each, campaign.name_of) for each in options.values()]
        text = "\nor: ".join(ends)
        label = f"{wording.faces(low, high):<7}{spoken(band)}"
        yield labelled(label, text, BAND_LABEL_WIDTH, BAND_LOOKS[band][1])

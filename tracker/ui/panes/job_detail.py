"""A job as a picture of its roll, and labelled facts."""

from collections.abc import Iterator

from rich.text import Text

from tracker.engine.forecasting import supply
from tracker.engine.forecasting.chain import Odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, Job, Roll
from tracker.engine.resolution.tasks import Task, task_for
from tracker.engine.values.names import spoken
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import odds as odds_text
from tracker.text.goods import counts_text
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import BAND_LOOKS, band_bar
from tracker.ui.widgets.keys import key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.pictures import labelled, meter

METER_WIDTH = 12
WIDEST_BAR = 80
BAND_LABEL_WIDTH = 20
RESULT_LABELS = ("Result", "Decide", "Waits", "Rolled", "Pays", "Odds", "Check")
"""The labels of the job's facts that are shown right under the picture of its roll."""


def detail(
    game: GameState, job: Job, odds: Odds | None, width: int, *, roomy: bool
) -> list[list[Line]]:
    """A job's detail as groups of lines, some of which may be empty.

    Unless `roomy`, there is one group, which starts with what the job list doesn't show.
    """
    bar, key = bar_and_key(game, job, width)
    (_, heading), *found = job_text.about_job(game, job, odds)
    result: list[Line] = []
    facts: list[Line] = []
    for label, text in found:
        # The bar shows the bands.
        if label != "Bands":
            group = result if label in RESULT_LABELS else facts
            group.append(labelled(label, styled(job, label, text)))
    if job.is_open and job.order.uses and (missing := supply.missing_for(game.campaign, job)):
        short = counts_text(missing, game.campaign.name_of)
        after_reason = 1 if job_text.reason(game, job) else 0
        result.insert(after_reason, labelled("Stock", f"Press {key_for('job.buy')} to buy {short}"))
    if not roomy:
        return [[*bar, *result, labelled("Job", heading), *facts]]
    return [[heading], bar, result, facts, key]


def bar_and_key(game: GameState, job: Job, width: int) -> tuple[list[Line], list[Line]]:
    """The bar of a job's bands and, until the die is known, the key that explains them."""
    task = task_for(game.campaign.rules, job.order)
    check = job_text.shown_check(game, job)
    if not (task and check) or (check.score <= 0 and check.dc is None):
        return [], []
    die = job.order.take or None
    if roll := odds_text.check_roll(job):
        die = roll.die
        bands = task.die.bands(task.rules, task.rule, check)
        if not any(band == roll.band and low <= die <= high for band, low, high in bands):
            # Under other rules than today's, the bar would put the roll in the wrong band.
            return [], []
    bar: list[Line] = list(band_bar(task, check, min(width, WIDEST_BAR), die))
    if job.is_open and not die:
        return bar, list(band_key(game.campaign, task, check))
    return bar, []


def styled(job: Job, label: str, text: str) -> Line:
    match label:
        case "Result":
            return Text(text, styles.BY_STATE.get(job.result or job.state, styles.PLAIN))
        case "Decide":
            return Text(text, styles.BAD)
        case "Waits":
            return Text(text, styles.WARNING)
        case "Rolled" if (roll := odds_text.check_roll(job)) and roll.band in BAND_LOOKS:
            die = job_text.rolled(roll)
            return Text.assemble((die, BAND_LOOKS[roll.band][1]), text.removeprefix(die))
        case "Progress" if job.stretch:
            return meter(job.stretch.done / job.stretch.length, METER_WIDTH) + f" {text}"
    return text


def band_key(campaign: Campaign, task: Task, check: Check) -> Iterator[Line]:
    """A heading, and a line for each band of a check with its die faces and its outcomes."""
    yield Text("If the die shows", styles.STRONG)
    for band, low, high in task.die.bands(task.rules, task.rule, check):
        roll = Roll("check", low, "rolled", band, low, high, "", check)
        _, options = task.die.outcomes(task.rules, task.rule, task.order, (roll,))
        ends = [wording.option_text(each, campaign.name_of) for each in options.values()]
        text = "\nor: ".join(ends)
        label = f"{wording.faces(low, high):<7}{spoken(band)}"
        yield labelled(label, text, BAND_LABEL_WIDTH, BAND_LOOKS[band][1])

"""A job in the form, as it would be saved."""

from typing import NamedTuple

from rich.text import Text

from tracker.engine.forecasting import odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.reports import outlook, summaries
from tracker.engine.resolution import attempt
from tracker.engine.validation import orders
from tracker.ui import styles
from tracker.ui.dialogs.entries import Values
from tracker.ui.widgets.lines import Line


class Draft(NamedTuple):
    """A rehearsed job. Where a field is still blank, the rehearsal had a stand-in for it."""

    campaign: Campaign
    job: Job
    blanks: frozenset[str]
    at_once: bool

    def lines(self) -> list[Line]:
        """Its check, time, cost, odds and finish."""
        campaign, job = self.campaign, self.job
        if not job.is_open:
            return [f"It would end now: {job.result}."]
        rolls = campaign.task_of(job).sides
        *sums, needs = outlook.arithmetic(GameState(campaign), job)
        lines: list[Line] = [*map(warning, orders.cautions(campaign, job)), *sums]
        if "time" in self.blanks:
            chance = (
                f"{odds.percent(odds.odds_of(campaign, job).p_done)} to be done. " if rolls else ""
            )
            return [*lines, Text(f"{chance}Give the time to see the finish.", styles.QUIET)]
        lines.append(f"{needs} · parts need the item's value" if "value" in self.blanks else needs)
        if rolls:
            lines.append(odds.odds_line(campaign, job))
        return lines if self.at_once else [*lines, self.finish()]

    def finish(self) -> Text:
        future = outlook.projected(self.campaign)
        if due := summaries.due(self.job, future, self.campaign):
            return Text(f"Due {due}", styles.STRONG)
        fate = outlook.standing(GameState(future), future.jobs[self.job.number])
        return warning(f"It can't finish as things stand: {fate.reason or fate.state}")

    def hints(self) -> Values:
        """What its blank DC and time stand for."""
        campaign, job, found = self.campaign, self.job, {}
        task = campaign.task_of(job)
        if job.is_open and task.sides == 20:
            check = attempt.check(GameState(campaign), job, task)
            found["dc"] = "no check" if check is None or check.dc is None else str(check.dc)
        if job.is_open and task.grades:
            found["time"] = outlook.time_sum(campaign, job).replace(" of work", "")
        return found

    def candidates(self) -> Values:
        """Each possible worker's chance and likely finish."""
        found = {}
        for each in odds.candidates(self.campaign, self.job):
            found[each.who] = odds.percent(each.p_done)
            if "time" not in self.blanks and not self.at_once:
                finish = self.campaign.units.moment(each.finish) if each.finish else "held up"
                found[each.who] += f", {finish}"
        return found


def warning(text: str) -> Text:
    return Text(f"! {text}", styles.WARNING)

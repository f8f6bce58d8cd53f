"""The job form's preview: the chance, the finish and the cost, and then how they come about."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from tracker.engine import present
from tracker.engine.english import credits_text
from tracker.engine.forecasting import odds, projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.resolution.effects import SetAbsence
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import Result
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Why
from tracker.text import jobs as job_text
from tracker.text.odds import likely_pay, percent
from tracker.ui.dialogs.fields import Values
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import band_bar
from tracker.ui.widgets.lines import Line, fit, shortened
from tracker.ui.widgets.pictures import LABEL_WIDTH, labelled

WORKER_ROWS = 2
ROLES = {"who": "Workers", "helpers": "Helpers", "teacher": "Teachers"}
RISKS = {Result.FAULTY: "looks done but is faulty", Result.FAILED: "fails"}
SHOWN_ELSEWHERE = ("Job", "Waits", "Pays", "Bands", "Cost", "Points", "Options", "Note", "GM note")
"""The labels of the job's facts that the fields, the first line or the bar of bands show."""
TRADE_LABELS = ("Uses", "Used", "Gives")
FIRST_LABELS = ("Effects", "Check", "Risk")


def warning(text: str) -> Text:
    return Text(f"! {text}", styles.WARNING)


class JobPreview(NamedTuple):
    """The preview's lines above and below the candidates' odds, which are worked out later."""

    above: list[Line]
    below: list[Line]
    width: int

    def lines(self, role: str, workers: Values) -> list[Line]:
        """The whole preview, with as many of the candidates in `workers` as fit, in their order."""
        room = self.width - LABEL_WIDTH
        cells = [f"{shortened(who, room // 5)} {text}" for who, text in workers.items()]
        if role == "who" and len(cells) == 1:
            # A single worker has nobody to be compared with.
            cells = []
        column = max(map(cell_len, cells), default=0) + 3
        across = max(1, (room + 3) // column)
        rows = [
            "".join(fit(cell, column) for cell in cells[start : start + across]).rstrip()
            for start in range(0, len(cells), across)
        ]
        compared = [
            labelled(ROLES[role] if number == 0 else "", row)
            for number, row in enumerate(rows[:WORKER_ROWS])
        ]
        return [*self.above, *compared, *self.below]


class TrialJob(NamedTuple):
    """The job as it would be saved, with a placeholder for each field that is still blank."""

    campaign: Campaign
    job: Job
    blanks: frozenset[str]
    at_once: bool

    @property
    def has_finish(self) -> bool:
        return not (self.at_once or "time" in self.blanks or self.job.order.routine)

    def preview(self, width: int) -> JobPreview:
        campaign, job = self.campaign, self.job
        if not job.is_open:
            return JobPreview([f"It would end now: {job.result}."], [], width)
        task = task_of(campaign, job)
        check = present.current_check(GameState(campaign), job)
        found = odds.odds_of(campaign, job)
        chance = f"{percent(found.p_done)} to succeed" if task.die.sides else "No roll"
        future = projection.projected(campaign) if self.has_finish else None
        finish, held_up = self.cycle() if job.order.routine else self.finish(future)
        pay = likely_pay(campaign, job)
        outcome = f"Pays {pay}" if pay else chance
        parts = outcome, finish, self.cost(found.mean_cost)
        above: list[Line] = [Text("  ·  ".join(filter(None, parts)), styles.STRONG)]
        warnings = [*held_up, *self.points_lost(), *job_text.warnings(campaign, job)]
        above += map(warning, warnings)
        facts = self.facts()
        if trade := [f"{label} {facts.pop(label)}" for label in TRADE_LABELS if label in facts]:
            above.append(("Each cycle: " if job.order.routine else "") + "  ·  ".join(trade))
        above += self.patient_back(future)
        if check:
            rolled = job.stretch.rolls[0].die if job.stretch and job.stretch.rolls else None
            above += band_bar(task, check, width, rolled)
        chances = {text: found.chance(result) for result, text in RISKS.items()}
        if risks := [f"{percent(p)} {text}" for text, p in chances.items() if p]:
            facts["Risk"] = " · ".join(risks)
        labels = dict.fromkeys((*FIRST_LABELS, *facts))
        below: list[Line] = [labelled(label, facts[label]) for label in labels if label in facts]
        return JobPreview(above, below, width)

    def facts(self) -> dict[str, str]:
        """The job's facts by label, but for those that the form shows in another way."""
        left_out = set(SHOWN_ELSEWHERE)
        if "time" in self.blanks:
            left_out.add("Time")
        if self.job.order.routine:
            left_out |= {"Time", "Routine"}
        found = job_text.about_job(GameState(self.campaign), self.job)
        return {label: text for label, text in found if label not in left_out}

    def cycle(self) -> tuple[str, list[str]]:
        """The text for a routine's cycle time, and any warning that the routine can't start."""
        block = present.block_of(GameState(self.campaign), self.job)
        held_up = [f"It can't start as things stand: {block}"] if block else []
        if "time" in self.blanks:
            return "give the time of a cycle", held_up
        return f"a cycle is {job_text.time_sum(self.campaign, self.job)}", held_up

    def finish(self, future: Campaign | None) -> tuple[str, list[str]]:
        """The text for when the job is due, and any warning that the job can't finish."""
        if self.at_once:
            return "", []
        if future is None:
            return "give the time to see the finish", []
        if due := job_text.due(self.job, future, self.campaign):
            return f"due {due}", []
        later = future.jobs[self.job.number]
        why = job_text.reason(GameState(future), later) or later.state
        return "no finish", [f"It can't finish as things stand: {why}"]

    def patient_back(self, future: Campaign | None) -> list[Line]:
        campaign, job = self.campaign, self.job
        if not (patient := campaign.characters.get(job.order.patient)):
            return []
        end = None
        if self.at_once:
            end = campaign.clock
        elif future:
            end = future.jobs[job.number].ended
        if end is None or patient.treated:
            return []
        effects = task_of(campaign, job).work_effects(campaign, changed(job, ended=end), ())
        back = next((each.away for each in effects if isinstance(each, SetAbsence)), None)
        if back is None:
            return [warning(f"{patient.name} will be back before it ends.")]
        sooner, usual = map(campaign.context.moment, (back, patient.away or 0))
        lines: list[Line] = [f"On a success {patient.name} is back {sooner}, not {usual}."]
        others = (each for each in campaign.open_jobs() if each.number != job.number)
        if other := next((each for each in others if each.order.patient == patient.id), None):
            lines.append(warning(f"#{other.number} treats them too, and only one success counts."))
        return lines

    def cost(self, mean: float) -> str:
        if "value" in self.blanks:
            return "parts need the item's value"
        if self.job.spent and not mean:
            return f"{credits_text(self.job.spent)}, paid"
        if not mean:
            return "no cost"
        return f"about {mean:,.0f} cr" if self.job.order.repeat else f"{mean:,.0f} cr"

    def points_lost(self) -> list[str]:
        """A warning if the cap or the teacher will cost points of study, after the earlier jobs."""
        task = task_of(self.campaign, self.job)
        if not (task.teaches and self.job.order.points):
            return []
        before = self.campaign.copy()
        theirs = before.jobs_of(self.job.order.who)
        for job in theirs[[each.number for each in theirs].index(self.job.number) :]:
            job.state = JobState.PAUSED
        if (lost := task.points_lost(projection.projected(before))) is None:
            return []
        if lost.why is Why.LOST_TO_CAP:
            text = "{} of the {} points will be lost: the cap without training is {}."
        else:
            text = "{} of the {} points will be lost: {} can teach no more."
        dice = "" if isinstance(self.job.order.points, int) else "At the highest roll, "
        return [dice + text.format(*lost.facts)]

    def hints(self) -> Values:
        """The values that apply if the DC and time are left blank, as hints by field name."""
        campaign, job = self.campaign, self.job
        found = {}
        task = task_of(campaign, job)
        if job.is_open and task.die.sides == 20:
            check = task.check(GameState(campaign), job)
            found["dc"] = "no check" if check is None or check.dc is None else str(check.dc)
        if job.is_open and task.rule.grades:
            found["time"] = job_text.time_sum(campaign, job)
        return found

    def candidates(self, role: str) -> Values:
        """The job's chance and likely finish with each possible worker, helper or teacher, by name."""
        found = {}
        rolls = task_of(self.campaign, self.job).die.sides and not likely_pay(
            self.campaign, self.job
        )
        for each in odds.worker_odds(self.campaign, self.job, role):
            parts = [percent(each.p_done)] if rolls else []
            if each.is_projected and self.has_finish:
                parts.append(
                    self.campaign.context.moment(each.finish) if each.finish else "held up"
                )
            if parts:
                found[self.campaign.name_of(each.who)] = ", ".join(parts)
        return found

"""What a started job's roll could be, to players who have seen only how long it has run."""

from tracker.engine.clock import scale_up
from tracker.engine.fields import clone
from tracker.engine.forecasting import branches
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, Stretch
from tracker.engine.ruleset.rules import Outcome

NEGLIGIBLE = 1e-9

Redraws = list[tuple[float, Stretch]]
"""Each stretch that the job could be in, with its weight."""


def outcomes(campaign: Campaign, job: Job) -> list[tuple[float, Outcome]]:
    """Of a fresh roll of the check that the job runs under."""
    check = job.stretch.rolls[0].check if job.stretch and job.stretch.rolls else None
    unasked = clone(job)
    unasked.asking = ""
    found = branches.outcomes(GameState(campaign), unasked, campaign.task_of(job), check=check)
    return [(chance, outcome) for chance, _, outcome in found]


def under(outcome: Outcome, base: int, done: int) -> Stretch:
    return Stretch(base, done, scale_up(base, outcome.time), "", {"": outcome})


def from_first_roll(campaign: Campaign, job: Job) -> Redraws:
    """A d100 job that runs long may have had a near miss or a slow roll, and they can't tell which.

    Empty where the time worked doesn't follow from the job's time, as after a change of worker.
    """
    if campaign.task_of(job).sides != 100 or not job.time or not (job.stretch or job.carried):
        return []
    rolled, found, starts = outcomes(campaign, job), [], set()
    weight, base, before = 1.0, job.time, 0
    while weight > NEGLIGIBLE and before <= job.worked:
        starts.add((base, before))
        near_miss = 0.0, 0
        for chance, outcome in rolled:
            stretch = under(outcome, base, job.worked - before)
            if stretch.left:
                found.append((weight * chance, stretch))
            elif outcome.result == "unfinished":
                near_miss = chance, stretch.length
        weight, before = weight * near_miss[0], before + near_miss[1]
        base = scale_up(job.time, campaign.rules.d100.near_miss_time)
    in_hand = job.stretch or Stretch(job.carried or 0)
    return found if (in_hand.base, job.worked - in_hand.done) in starts else []


def of_stretch(campaign: Campaign, job: Job) -> Redraws:
    """Draws only the stretch in hand afresh."""
    stretch, rolled = job.stretch, outcomes(campaign, job)
    assert stretch is not None
    thrown = branches.base_times(GameState(campaign), job, campaign.task_of(job))
    times = [(chance, base) for chance, _, base in thrown]
    if all(base != stretch.base for _, base in times):
        times = [(1.0, stretch.base)]
    every = [
        (chance * further, under(outcome, base, stretch.done))
        for chance, base in times
        for further, outcome in rolled
    ]
    # Work that is still going on will take longer than it has taken.
    least = min(stretch.done + bool(stretch.left), max(each.length for _, each in every))
    return [(chance, each) for chance, each in every if each.length >= least]

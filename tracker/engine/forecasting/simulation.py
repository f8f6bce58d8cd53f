"""Plays the queue forward on a copy, as often as is wanted, from what the GM or the players know."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from tracker.engine.clock import DAY, LONGEST_ADVANCE, moment_ahead
from tracker.engine.dice import Dice, plain_successes
from tracker.engine.errors import Refusal, quote
from tracker.engine.fields import clone
from tracker.engine.forecasting import redraws
from tracker.engine.game import GameState
from tracker.engine.lookup import JobIndex
from tracker.engine.model import Campaign, Job, Stretch
from tracker.engine.resolution import attempt
from tracker.engine.resolution.tick import START, Hours, Tick, take_defaults

COVERED = ("queued", "working")
FINE_DIE = 2**53

Progress = Callable[[float], None]
"""Is told the share of the work that is done. It may raise, to cancel."""


def is_secret(campaign: Campaign, job: Job) -> bool:
    concerned = (job, campaign.characters.get(job.who), campaign.items.get(job.item))
    if any(each and each.secret for each in concerned):
        return True
    if not job.item or job.item in campaign.items or campaign.makes_its_item(job):
        return False
    # As on the board, an item that only secret jobs set out to make is secret before it exists.
    on_it = (each for each in campaign.jobs.values() if each.item == job.item)
    makers = [each for each in on_it if campaign.makes_its_item(each)]
    return bool(makers) and all(is_secret(campaign, maker) for maker in makers)


def covered(campaign: Campaign, *, for_players: bool = False) -> list[Job]:
    return [
        job
        for job in campaign.jobs.values()
        if job.state in COVERED and not (for_players and is_secret(campaign, job))
    ]


def chosen(
    campaign: Campaign, references: Iterable[int | str], *, for_players: bool = False
) -> tuple[int, ...]:
    """The numbers of the jobs that matter: those named, else all that a forecast covers."""
    every, index = covered(campaign, for_players=for_players), JobIndex(campaign.jobs)
    named = {(job := index.find(reference)).number: job for reference in references}
    for job in named.values():
        if job.state not in COVERED:
            raise Refusal(f"{job.label} is {job.state}. A forecast covers open jobs, not paused.")
        if for_players and is_secret(campaign, job):
            raise Refusal(f"{job.label} is secret, so the players' forecast leaves it out.")
    if not every:
        raise Refusal("there is no job to forecast. Add one, or resume one that is paused.")
    return tuple(job.number for job in every if job.number in named or not named)


def deadline_of(campaign: Campaign, text: str) -> int:
    """A moment, or a duration from now."""
    units, now = campaign.units, campaign.clock
    at = moment_ahead(text, units)
    if at < now:
        raise Refusal(f"{units.moment(at)} is before the clock, {units.moment(now)}.")
    if at - now > LONGEST_ADVANCE:
        raise Refusal(f"{quote(text)} is too far. The most is 100 years.")
    return at


def trimmed(campaign: Campaign, jobs: list[Job]) -> Campaign:
    """A copy with only these jobs and what they touch."""
    cast, numbers = clone(campaign), {job.number for job in jobs}
    links = {link for job in jobs for link in job.after}
    cast.jobs = {n: job for n, job in campaign.jobs.items() if n in numbers or n in links}
    named = {name for job in jobs for name in (job.item, job.design)}
    cast.items = {name: item for name, item in campaign.items.items() if name in named}
    cast.characters = {job.who: campaign.characters[job.who] for job in jobs}
    cast.reminders = ()
    return cast.copy()


def unrolled(job: Job) -> None:
    """Put a plain success in place of the dice that the job has."""
    job.rolls = job.other_rolls = ()
    if (stretch := job.stretch) and stretch.base:
        job.stretch = Stretch(stretch.base, stretch.done, stretch.base, "", attempt.PLAIN_WORK)
        job.asking = job.asking and "redrawn"


class Simulation:
    def __init__(self, campaign: Campaign, *, for_players: bool = False) -> None:
        self.start = trimmed(campaign, covered(campaign, for_players=for_players))
        self.hours: Hours = {}
        self.pending: dict[int, tuple[list[float], list[Stretch]]] = {}
        if for_players:
            self.forget_secrets(campaign)
        self.asking = any(job.asking for job in self.start.jobs.values())

    def forget_secrets(self, campaign: Campaign) -> None:
        start = self.start
        start.jobs = {n: job for n, job in start.jobs.items() if not is_secret(campaign, job)}
        for item in start.items.values():
            item.faults = tuple(f for f in item.faults if not (f.hidden or f.thought_fixed))
        for job in covered(start):
            job.after = tuple(link for link in job.after if link in start.jobs)
            # Even the count of dice thrown would tell of a fumble or of damage.
            job.rolls, job.other_rolls, job.dice_used = (), (), 0
            if drawn := redraws.from_first_roll(start, job):
                job.stretch, job.carried = Stretch(job.time or 0, job.worked), None
            elif job.stretch and job.stretch.base:
                drawn = redraws.of_stretch(start, job)
            if drawn:
                chances, stretches = zip(*drawn, strict=True)
                self.pending[job.number] = list(accumulate(chances)), list(stretches)
                unrolled(job)

    def run(
        self,
        dice: Dice,
        stops_at: Callable[[Job], bool] | None = None,
        start: Campaign | None = None,
    ) -> Tick:
        """Play on until nothing more can happen. The tick holds the campaign as it then is."""
        campaign = (start or self.start).copy()
        for number, (weights, stretches) in self.pending.items() if start is None else ():
            job = campaign.jobs[number]
            drawn = (dice(job, FINE_DIE, None) - 1) / FINE_DIE * weights[-1]
            job.stretch = clone(stretches[min(bisect_right(weights, drawn), len(weights) - 1)])
            job.dice_used += 1
        game = GameState(campaign, dice, auto=True, quiet=True)
        if self.asking:
            take_defaults(game)
        tick = Tick(game, self.hours)
        tick.run((campaign.clock + LONGEST_ADVANCE, START), stops_at)
        return tick

    def without_luck(self) -> Campaign:
        """The end of the queue if every roll, made or not, were a plain success."""
        plain = self.start.copy()
        for job in covered(plain):
            unrolled(job)
        return self.run(plain_successes(plain.rules.d100.fumble_from), start=plain).campaign


def usual_deadline(campaign: Campaign) -> int:
    """The next reminder, else the end of the day on which the queue would run out without luck."""
    if coming := [each.at for each in campaign.reminders if each.at > campaign.clock]:
        return min(*coming, campaign.clock + LONGEST_ADVANCE)
    ends = (job.ended or 0 for job in Simulation(campaign).without_luck().jobs.values())
    return (max((campaign.clock, *ends)) // DAY + 1) * DAY

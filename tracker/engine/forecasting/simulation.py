"""Plays the queue forward on copies of a campaign, from what the GM or the players know."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Any

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import branches
from tracker.engine.forecasting.look_ahead import LookAhead
from tracker.engine.forecasting.plain_dice import PlainDice
from tracker.engine.game import Dice, GameState
from tracker.engine.lookup import JobIndex
from tracker.engine.model import Campaign, Job, JobState, Order, Stretch
from tracker.engine.resolution import needs, results, work
from tracker.engine.resolution.die_system import PLAIN_WORK
from tracker.engine.resolution.tasks import task_of
from tracker.engine.resolution.tick import Hours, Tick, take_defaults
from tracker.engine.rules.schema import Result
from tracker.engine.secrecy import is_secret, is_secret_entry, is_secret_job, public_order
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import DAY, LONGEST_ADVANCE, MOMENT_AHEAD, scale_up
from tracker.engine.values.fields import changed, clone

COVERED = (JobState.QUEUED, JobState.WORKING)
NEGLIGIBLE = 1e-9
FINE_DIE = 2**53

Progress = Callable[[float], None]
"""A callback that gets the share of a computation that is done. It may raise to cancel it."""


def is_public(campaign: Campaign, job: Job) -> bool:
    return not (is_secret_job(campaign, job) or (job.is_open and job.at_once))


def running(campaign: Campaign, *, for_players: bool = False) -> list[Job]:
    """The open jobs that aren't paused, routines included. For players, only the public ones."""
    jobs = (job for job in campaign.jobs.values() if job.state in COVERED)
    return [job for job in jobs if not for_players or is_public(campaign, job)]


def covered(campaign: Campaign, *, for_players: bool = False) -> list[Job]:
    """The jobs that a forecast gives chances for: open jobs that aren't paused or routines."""
    return [job for job in running(campaign, for_players=for_players) if not job.order.routine]


def chosen(
    campaign: Campaign, references: Iterable[int | str], *, for_players: bool = False
) -> tuple[int, ...]:
    """The numbers of the jobs that a forecast or plan aims at: those in `references`, else all."""
    every, index = covered(campaign, for_players=for_players), JobIndex(campaign.jobs)
    named = {(job := index.find(reference)).number: job for reference in references}
    for job in named.values():
        if job.state not in COVERED:
            raise Refusal(f"{job.label} is {job.state}. A forecast covers open jobs, not paused.")
        if job.order.routine:
            raise Refusal(f"{job.label} is a routine, so it has no end to forecast.")
        if for_players and is_secret_job(campaign, job):
            raise Refusal(f"{job.label} is secret, so the players' forecast leaves it out.")
    if not every:
        raise Refusal("there is no job to forecast. Add one, or resume one that is paused.")
    return tuple(job.number for job in every if job.number in named or not named)


def jobs_of_group(campaign: Campaign, name: str, *, for_players: bool = False) -> list[int]:
    items = {item.id for item in campaign.group(name, "group")}
    jobs = covered(campaign, for_players=for_players)
    if not (found := [job.number for job in jobs if job.order.item in items]):
        raise Refusal(f"no open job is on an item of {quote(name)}. Queue its repairs.", "group")
    return found


def deadline_of(campaign: Campaign, text: str) -> int:
    """Read a typed deadline, which is a moment or a duration from now, as a time on the clock."""
    context, now = campaign.context, campaign.clock
    at = MOMENT_AHEAD.read(text, context)
    if at < now:
        raise Refusal(f"{context.moment(at)} is before the clock, {context.moment(now)}.")
    if at - now > LONGEST_ADVANCE:
        raise Refusal(f"{quote(text)} is too far. The most is 100 years.")
    return at


def without_typed_dice(job: Job) -> None:
    if job.order.rolls or job.order.other_rolls:
        job.order = changed(job.order, rolls=(), other_rolls=())


def plain_stretch(base: int, done: int) -> Stretch:
    return Stretch(base, done, base, "", PLAIN_WORK)


def possible_stretches(campaign: Campaign, job: Job) -> tuple[Stretch, list[tuple[float, Stretch]]]:
    """Guess at a started job's present attempt from what the players know, without its roll.

    Returns the attempt as a plain success, and then every attempt that fits, with its weight.
    Players see only the order and the time worked, so they can't tell whether a job that runs long
    had a near miss or a slow roll.
    """
    game, task = GameState(campaign), task_of(campaign, job)
    fresh = changed(job, carried=None, rolled_time=None, stretch=None, asking="")
    inherited = max(0, job.worker_from - job.attempt_from)
    done = job.worked - max(job.worker_from, job.attempt_from)
    rolled = [(chance, outcome) for chance, _, outcome in branches.outcomes(game, fresh, task)]
    times = [
        (
            chance,
            work.time_left_for_new_worker(campaign, base, inherited),
            results.time_after_near_miss(campaign, timed),
        )
        for chance, timed, base in branches.base_times(game, fresh, task)
    ]
    found = []
    for weight, base, further in times:
        before = 0
        while weight > NEGLIGIBLE and before <= done:
            near_miss = 0.0, 0
            for chance, outcome in rolled:
                stretch = Stretch(
                    base, done - before, scale_up(base, outcome.time), "", {"": outcome}
                )
                if stretch.left:
                    found.append((weight * chance, stretch))
                elif outcome.result is Result.UNFINISHED:
                    near_miss = near_miss[0] + chance, stretch.length
            weight, before = weight * near_miss[0], before + near_miss[1]
            base = further
    about_to_end = [(chance, Stretch(0, options={"": outcome})) for chance, outcome in rolled]
    return plain_stretch(times[0][1], done), found or about_to_end


class Simulation:
    def __init__(self, campaign: Campaign, *, for_players: bool = False, deadline: int = 0) -> None:
        """Prepare a copy of the campaign to play from.

        With `for_players`, secrets are left out of the copy. `campaign.jobs` must then include the
        closed jobs that gave an item a condition, since those decide whether the condition is
        secret.
        """
        self.start = campaign.copy(running(campaign, for_players=for_players))
        self.deadline = deadline
        self.hours: Hours = {}
        self.pending: dict[int, tuple[list[float], list[Stretch]]] = {}
        for job in self.start.jobs.values():
            if job.state is JobState.PAUSED:
                # A paused job is here only because another waits for it, and its worker may not be.
                job.asking = ""
        if for_players:
            self.forget_secrets(campaign)
        for job in running(self.start):
            # The needs are cached on the job, so that no run has to work them out again.
            needs.needs_of(task_of(self.start, job))
        self.asking = any(job.asking for job in self.start.jobs.values())

    def forget_secrets(self, campaign: Campaign) -> None:
        start = self.start
        start.jobs = {n: job for n, job in start.jobs.items() if is_public(campaign, job)}
        secret = {n for n, job in campaign.jobs.items() if is_secret_job(campaign, job)}
        start.timed = {e.id: e for e in campaign.schedule if not is_secret_entry(campaign, e)}
        for item in start.items.values():
            item.faults = tuple(fault for fault in item.faults if not fault.hidden)
            seen = (each for each in item.conditions if item.condition_jobs.get(each) not in secret)
            item.conditions = tuple(seen)
        for job in running(start):
            job.faults = tuple(fault for fault in job.faults if not fault.hidden)
            job.order = self.known_order(campaign, job)
            job.dice_used, job.asking, job.rolled_time = 0, "", None
            job.pay_carried = Fraction(0)
            self.forget_the_roll(job)

    def known_order(self, campaign: Campaign, job: Job) -> Order:
        """A job's order as far as players know it."""

        def public(counts: dict[int, Any]) -> dict[int, Any]:
            return {id: count for id, count in counts.items() if not is_secret(campaign, id)}

        order = public_order(campaign, job)
        return changed(
            order,
            after=tuple(link for link in job.order.after if link in self.start.jobs),
            design=0 if is_secret(campaign, job.order.design) else job.order.design,
            uses=public(order.uses),
            makes=public(order.makes),
            # Even the count of dice thrown would tell of a fumble or of damage.
            rolls=(),
            other_rolls=(),
        )

    def forget_the_roll(self, job: Job) -> None:
        """Put a plain attempt in place of a job's own, and keep those that it may really be."""
        has_paid_for_parts = job.stretch and task_of(self.start, job).has_parts
        if job.worked == job.attempt_from and job.stretch and not has_paid_for_parts:
            job.stretch = None
        elif job.carried or (job.stretch and job.stretch.base):
            plain, possible = possible_stretches(self.start, job)
            if job.worked == job.worker_from and not has_paid_for_parts:
                # A new worker has yet to begin, and may turn out to be unable to.
                job.stretch, job.carried = None, plain.base
                return
            chances, stretches = zip(*possible, strict=True)
            self.pending[job.number] = list(accumulate(chances)), list(stretches)
            job.stretch, job.carried = plain, None

    def draw_hidden_rolls(self, campaign: Campaign, dice: Dice) -> None:
        """Give each started job whose roll the players don't know one of its possible attempts."""
        for number, (weights, stretches) in self.pending.items():
            job = campaign.jobs[number]
            drawn = (dice(job, FINE_DIE, None) - 1) / FINE_DIE * weights[-1]
            job.stretch = clone(stretches[min(bisect_right(weights, drawn), len(weights) - 1)])
            job.dice_used += 1
            if isinstance(job.order.time, Span):
                job.rolled_time = job.stretch.base or None

    def run(
        self,
        dice: Dice,
        stops_at: Callable[[Job], bool] | None = None,
        start: Campaign | None = None,
        at_deadline: Callable[[Campaign], None] | None = None,
    ) -> Tick:
        """Play the queue once with these dice. The result's `campaign` is the state at the end."""
        campaign = (start or self.start).copy()
        if start is None:
            self.draw_hidden_rolls(campaign, dice)
        game = GameState(campaign, dice, auto=True, quiet=True)
        if self.asking:
            take_defaults(game)
        tick = LookAhead(game, self.hours, self.deadline)
        if at_deadline:
            tick.run_to_deadline()
            at_deadline(campaign)
        tick.run_out(stops_at)
        return tick

    def without_luck(self) -> Campaign:
        """The campaign at the end of its queue if every roll, even one already made, were average."""
        plain = self.start.copy()
        for job in running(plain):
            without_typed_dice(job)
            if (stretch := job.stretch) and stretch.base:
                job.stretch, job.asking = plain_stretch(stretch.base, stretch.done), ""
        return self.run(PlainDice(plain), start=plain).campaign


def usual_deadline(campaign: Campaign, *, for_players: bool = False) -> int:
    """The default deadline: the next reminder, else the end of the queue's last expected day."""
    reminders = (each for each in campaign.reminders if each.public or not for_players)
    if coming := [each.at for each in reminders if each.at > campaign.clock]:
        return min(*coming, campaign.clock + LONGEST_ADVANCE)
    future = Simulation(campaign, for_players=for_players).without_luck()
    ends = [job.ended or 0 for job in future.jobs.values() if not job.order.routine]
    last_day = max([campaign.clock, *ends]) // DAY
    return (last_day + 1) * DAY

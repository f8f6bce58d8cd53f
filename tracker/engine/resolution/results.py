"""Carries out a job's result, and takes it back.

A result's effects are kept in parts. `done` and `faulty` share `work`, which is the same for any
die, and `side`, which is not. Each of the three results has a part of its own too. So a correction
changes only the parts that differ. The pay and the stock are a part too, `reward`, which a job has
given for as long as it looks finished.
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Item, ItemMemory, Job, JobState, Status
from tracker.engine.model.events import EventKind, FaultChange, differences
from tracker.engine.resolution import progression, rewards
from tracker.engine.resolution.effects import (
    ChangeFault,
    Effect,
    Effects,
    GiveGoods,
    SetAbsence,
    SetTrained,
    SetValue,
    read_effect,
    write_effect,
)
from tracker.engine.resolution.tasks import Task, shared_time, task_for
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.secrecy import is_secret, is_secret_job
from tracker.engine.values.clock import scale_up
from tracker.engine.values.fields import Change, changed, clone
from tracker.engine.values.goods import Goods, added, negated
from tracker.engine.values.reasons import Reason, Why, because

DONE, FAILED, UNFINISHED = Result.DONE, Result.FAILED, Result.UNFINISHED
WORK, SIDE, REWARD = "work", "side", "reward"
PARTS: dict[Result | None, tuple[str, ...]] = {
    None: (),
    Result.DONE: (WORK, SIDE, "done"),
    Result.FAULTY: (WORK, SIDE, "faulty"),
    Result.FAILED: ("failed",),
}
REMEMBERED = ("hp", "quality", "conditions")
END_A_REPEAT = ("alarm", "detonation", "research")
NO_GOODS = Goods(0)
LOGGED = ("hp", "conditions", "quality", "notice_dc")


class ResultChange:
    """Applies one change to a job's result, the first or a correction, and notes what that did."""

    def __init__(self, game: GameState, job: Job) -> None:
        campaign = game.campaign
        self.game, self.job = game, job
        self.item = item = campaign.any_item(job.order.item)
        self.faults = item.faults if item else ()
        self.correcting = job.result is not None
        self.locked: set[str] = set()
        """The keys of the item's values that later play has changed, and that a correction leaves.
        """
        self.left_alone: list[Reason] = []
        if item and self.correcting:
            memory = job.memory
            self.faults = memory.faults if memory else ()
            if memory:
                self.locked = {k for k in REMEMBERED if getattr(memory, k) != getattr(item, k)}
            elif item.status is Status.ACTIVE:
                self.locked = set(REMEMBERED)
        self.absentee: Character | None = None
        self.absence_locked = False
        if game.logging and (task := task_for(campaign.rules, job.order)):
            self.absentee = them = campaign.characters.get(task.absentee())
            self.away_before = them.away if them else None
            self.absence_locked = bool(them and job.result and (them.away or 0) != job.absence_left)
        if game.logging:
            worker = campaign.characters.get(job.order.who)
            self.before = clone(item) if item else None
            self.skill_before = worker.skills.get(job.order.skill) if worker else None
            self.points_lost: Reason | None = None
        self.gains = NO_GOODS

    def apply(self, effects: Iterable[Effect]) -> tuple[dict[str, Any], ...]:
        """Apply effects, and return the effects that take them back, in their stored form."""
        game, job = self.game, self.job
        reverses: list[Effect] = []
        for effect in effects:
            if self.locked and isinstance(effect, SetValue) and effect.item:
                key = effect.key.replace("condition_jobs", "conditions")
                if key in self.locked:
                    name = game.campaign.name_of(effect.item)
                    self.left_alone.append(because(Why.CHANGED_SINCE, key, name))
                    # This effect changes nothing, but makes the next correction list the value too.
                    reverses.append(SetValue(effect.item, effect.key))
                    continue
            if self.absence_locked and isinstance(effect, SetAbsence):
                name = game.campaign.name_of(effect.character)
                self.left_alone.append(because(Why.CHANGED_SINCE, "absence", name))
                reverses.append(effect)
            elif reverse := effect.apply(game, job):
                reverses.append(reverse)
                if isinstance(effect, GiveGoods) and isinstance(reverse, GiveGoods):
                    self.note_gain(effect.goods, negated(reverse.goods))
            elif isinstance(effect, SetTrained) and effect.is_kept(game):
                self.left_alone.append(because(Why.TRAINING_STAYS))
        return tuple(map(write_effect, reversed(reverses))) if game.logging else ()

    def note_gain(self, wanted: Goods[int], moved: Goods[int]) -> None:
        self.gains = added(self.gains, moved)
        for id, count in moved.stock.items():
            if self.correcting and (gone := count - wanted.stock[id]):
                name = self.game.campaign.name_of(id)
                self.left_alone.append(because(Why.STOCK_GONE, gone, name))

    def settle_reward(self, task: Task, outcome: Outcome, *, finished: bool) -> None:
        if task.gives_goods and finished != self.job.looks_finished:
            if finished:
                self.carry_out(task, outcome, [REWARD])
            else:
                self.take_back([REWARD])

    def take_gains(self) -> Goods[int]:
        """The goods that effects have moved since the last call."""
        stock = {id: count for id, count in self.gains.stock.items() if count}
        gains = changed(self.gains, stock=stock)
        self.gains = NO_GOODS
        return gains

    def log_gains(self) -> None:
        if gains := self.take_gains():
            moved = self.game.transfer(gains)
            self.game.log(EventKind.GAINED, self.job, moved, correction=self.correcting)

    def take_back(self, parts: Iterable[str]) -> None:
        job = self.job
        for part in reversed(list(parts)):
            job.redo = job.redo | {part: self.apply(map(read_effect, job.undo.get(part, ())))}
            job.undo = {name: effects for name, effects in job.undo.items() if name != part}

    def carry_out(self, task: Task, outcome: Outcome, parts: Iterable[str]) -> None:
        """Apply these parts of a result.

        A part that was taken back is restored as it was, and any other is worked out from the
        outcome.
        """
        game, job = self.game, self.job
        if not (game.logging or self.correcting):
            # A simulation takes nothing back, so it needn't keep the reverses.
            for part in parts:
                for effect in self.effects_of(task, outcome, part):
                    effect.apply(game, job)
            return
        for part in parts:
            if part in job.redo:
                effects: Iterable[Effect] = map(read_effect, job.redo[part])
                job.redo = {name: each for name, each in job.redo.items() if name != part}
            else:
                effects = self.effects_of(task, outcome, part)
            if undo := self.apply(effects):
                job.undo = job.undo | {part: undo}

    def effects_of(self, task: Task, outcome: Outcome, part: str) -> Effects:
        campaign, job = self.game.campaign, self.job
        if part == REWARD:
            yield from rewards.pay_and_stock(self.game, job)
        if part == WORK and not outcome.cut_short:
            yield from self.effects_of_the_work(task)
        if part == outcome.result and (self.faults or outcome.fault or outcome.quality != 1):
            yield from task.result_effects(campaign, job, outcome, self.faults)
        if part == SIDE and job.order.successes and not outcome.cut_short:
            overridden = self.correcting and not job.rerolling
            count = job.order.successes if overridden else job.succeeded + 1
            yield SetValue(0, "succeeded", job.succeeded, count)
        if part in (SIDE, FAILED):
            yield from self.side_effects(task, outcome)

    def effects_of_the_work(self, task: Task) -> Effects:
        campaign, job = self.game.campaign, self.job
        if task.teaches:
            order = changed(task.order, points=rewards.points(self.game, job))
            task = changed(task, order=order)
            self.points_lost = task.points_lost(campaign) if self.game.logging else None
        yield from task.work_effects(campaign, job, self.faults)
        if self.faults and task.reveals and not is_secret_job(campaign, job):
            yield from self.findings()

    def side_effects(self, task: Task, outcome: Outcome) -> Effects:
        if outcome.has_amounts:
            outcome = rewards.with_dice_thrown(self.game, self.job, outcome)
        elif not (outcome.hp or outcome.effect or outcome.notice_dc is not None or task.pays_wages):
            return
        yield from task.side_effects(self.game.campaign, self.job, outcome)

    def findings(self) -> Effects:
        for index, fault in enumerate(self.faults):
            if fault.hidden:
                effect = ChangeFault(
                    self.job.order.item, index, fault, changed(fault, hidden=False)
                )
                if self.correcting:
                    yield effect
                else:
                    # What the players found in play stays known, so this has no reverse.
                    effect.apply(self.game, self.job)

    def finish(self, *, correction: bool = False) -> dict[str, Any]:
        """Note the item on the job, log any change of skill, and return the event's details."""
        game, job, item = self.game, self.job, self.item
        if not game.logging:
            return {}
        self.log_skill_changes(correction=correction)
        details: dict[str, Any] = {"left_alone": self.all_left_alone() if self.correcting else ()}
        if item and self.before:
            self.remember(item)
            details |= item_changes(game.campaign, self.before, item, made=job.made)
        if (them := self.absentee) and not self.absence_locked:
            job.absence_left = them.away or 0
            if them.away != self.away_before:
                absence = absence_change(game.campaign, them, self.away_before)
                details["changes"] = (*details.get("changes", ()), absence)
        return details

    def log_skill_changes(self, *, correction: bool) -> None:
        game, job = self.game, self.job
        if worker := game.campaign.characters.get(job.order.who):
            skill, lost = job.order.skill, self.points_lost
            changes = progression.skill_changes(skill, self.skill_before, worker.skills.get(skill))
            if changes or lost:
                game.log(EventKind.SKILL, job, changes=changes, reason=lost, correction=correction)

    def remember(self, item: Item) -> None:
        """Keep on the job how it left its item, so that a correction can tell what changed since."""
        job = self.job
        if job.memory or not self.locked:
            left = {k: getattr(job.memory if k in self.locked else item, k) for k in REMEMBERED}
            job.memory = ItemMemory(**left, faults=self.faults)

    def all_left_alone(self) -> tuple[Reason, ...]:
        campaign, order = self.game.campaign, self.job.order
        records = filter(
            None, map(campaign.record, (order.who, order.patient, order.item, *order.makes))
        )
        removed = (because(Why.REMOVED, r.name) for r in records if r.status is Status.REMOVED)
        is_design = self.job.made or (self.before and self.before.kind == "design")
        built = (
            because(Why.BUILT_FROM, each.name, campaign.name_of(order.item))
            for each in campaign.items.values()
            if is_design and order.item and each.built_from == order.item
        )
        return tuple(dict.fromkeys(chain(self.left_alone, removed, built)))


def absence_change(campaign: Campaign, character: Character, before: int | None) -> Change:
    """The change to a character's absence. One that was already over counts as none."""
    moment = campaign.context.moment
    old = moment(before) if before and before > campaign.clock else ""
    new = moment(character.away) if character.away else ""
    return Change(f"{character.name} away until", old, new)


def item_changes(campaign: Campaign, before: Item, after: Item, *, made: bool) -> dict[str, Any]:
    existed, exists = (each.status is Status.ACTIVE for each in (before, after))
    if not exists:
        return {"changes": (Change("item", before=before.name),)} if existed else {}
    first: tuple[Change, ...] = ()
    if not existed or (made and after.hp and not before.hp):
        first = (Change("made", after=after.name),)
        before = Item(after.name, hp=after.hp).fill_in(campaign.rules)
    return {
        "changes": first + differences(before, after, campaign.context, LOGGED),
        "faults": FaultChange.between(before.faults, after.faults),
    }


def time_after_near_miss(campaign: Campaign, job: Job) -> int:
    seconds = scale_up(job.whole_time, campaign.rules.d100.near_miss_time)
    for share in shared_time(campaign.rules, job.order).values():
        seconds = scale_up(seconds, share)
    return seconds


def apply_outcome(game: GameState, job: Job, task: Task, outcome: Outcome, xp: int = 0) -> None:
    """Carry out a finished stretch. The job ends, unless another attempt is to follow."""
    if outcome.result is UNFINISHED:
        job.carried = time_after_near_miss(game.campaign, job)
        game.log(EventKind.ATTEMPTED, job, result=UNFINISHED, seconds=job.carried)
        return
    # A job that is being rerolled keeps its reward, until its new result is known.
    kept = {REWARD: job.undo[REWARD]} if REWARD in job.undo else {}
    change = ResultChange(game, job)
    job.undo = {}
    needs_more = needs_more_successes(job, outcome)
    change.carry_out(task, outcome, (SIDE,) if needs_more else PARTS[outcome.result])
    ending: Outcome | None = outcome
    if needs_more or tries_again(change, task, outcome):
        ending = ending_before_next_attempt(game.campaign, job, task, outcome)
    if kept:
        job.undo = job.undo | kept
    if ending is None:
        end_attempt(change, outcome, xp)
    else:
        end_work(change, task, outcome, ending, xp)
    if game.logging and change.gains:
        change.log_gains()


def needs_more_successes(job: Job, outcome: Outcome) -> bool:
    is_a_success = outcome.result is not FAILED and not outcome.cut_short
    return is_a_success and job.succeeded + 1 < job.order.successes


def tries_again(change: ResultChange, task: Task, outcome: Outcome) -> bool:
    """Whether a repeating job has more to do after this outcome, and may do it."""
    if not change.job.order.repeats or outcome.cut_short or "hp" in change.locked:
        return False
    item = change.game.campaign.items.get(task.order.item)
    if outcome.effect in END_A_REPEAT or (item and not item.hp and not task.creates):
        return False
    return outcome.result is FAILED or bool(item and task.heals and item.hp < item.max_hp)


def ending_before_next_attempt(
    campaign: Campaign, job: Job, task: Task, last: Outcome
) -> Outcome | None:
    """How a job ends if it can't make another attempt, such as for its budget; None if it can."""
    ending = task.cut_short(campaign, job)
    if ending is None or ending.effect:
        return None
    if ending.result is not last.result:
        # A correction takes back the last attempt's effects as those of the job's result.
        job.undo = {PARTS[ending.result][0]: tuple(chain(*reversed(job.undo.values())))}
    return ending


def end_attempt(change: ResultChange, outcome: Outcome, xp: int) -> None:
    """Log an attempt that another is to follow."""
    game, job = change.game, change.job
    details = change.finish() | {"xp": xp} if game.logging else {}
    if job.order.successes:
        details["reason"] = because(Why.SUCCESSES, job.succeeded, job.order.successes)
    job.attempt_from = job.worked
    mishaps = (outcome.effect,) if outcome.effect else ()
    game.log(EventKind.ATTEMPTED, job, result=outcome.result, mishaps=mishaps, **details)


def end_work(change: ResultChange, task: Task, last: Outcome, ending: Outcome, xp: int) -> None:
    """End a job or a routine's cycle. `ending` is the `last` outcome, unless the job was cut short."""
    game, job = change.game, change.job
    finished = looks_finished(task, ending.result, last.known)
    change.settle_reward(task, last, finished=finished)
    details = change.finish() | {"xp": xp} if game.logging else {}
    if job.order.routine and not ending.cut_short:
        end_cycle(change, task, ending.result, **details)
    else:
        end(game, job, ending.result, finished, reason=ending.cut_short, **details)


def looks_finished(task: Task, result: Result, fault_known: bool) -> bool:
    """Whether the crew believes that a job succeeded, so that the jobs `after` it may start."""
    if task.hides_failure or result is DONE:
        return True
    return result is Result.FAULTY and not fault_known


def end_cycle(change: ResultChange, task: Task, result: Result, **details: Any) -> None:
    """Log a routine's cycle with its goods, and queue the next. A past cycle can't be corrected."""
    game, job = change.game, change.job
    if game.logging:
        moved = game.transfer(change.take_gains())
        seconds = job.worked - job.attempt_from
        game.log(
            EventKind.CYCLED,
            job,
            moved,
            result=result,
            mishaps=job.mishaps,
            seconds=seconds,
            **details,
        )
    if task.pays_wages and result is not FAILED:
        job.pay_carried = task.wages_due(game.campaign, job) % 1
    next_cycle(game, job)


def next_cycle(game: GameState, job: Job) -> None:
    if job.order.other_rolls:
        rewards.use_up_totals(job, job.order.amounts)
    game.return_tools(job)
    job.state = JobState.QUEUED
    job.cycles += 1
    job.attempt_from = job.worker_from = job.worked
    job.started = job.stretch = job.carried = job.rolled_time = job.absence_left = None
    job.asking = ""
    job.undo = {}
    job.last_rolls = job.mishaps = job.faults = ()
    job.quality = 1


def close(game: GameState, job: Job, state: JobState) -> None:
    if job.holding:
        game.return_tools(job)
    job.state = state
    job.stretch = job.carried = None
    job.asking = ""
    job.attempt_from = job.worker_from = 0
    if game.logging and not job.rerolling:
        campaign, order = game.campaign, job.order
        named = order.who, order.patient, order.item, order.purse
        job.closed_in_secret = is_secret(campaign, *named)
        secret = (id for id in order.companions if is_secret(campaign, id))
        job.unseen = tuple(dict.fromkeys((*job.unseen, *secret)))


def end(game: GameState, job: Job, result: Result, finished: bool, **details: Any) -> None:
    close(game, job, JobState.ENDED)
    job.result, job.looks_finished = result, finished
    if job.ended is None:
        job.ended = game.campaign.clock
    if game.logging:
        details |= {"result": result, "mishaps": job.mishaps, "seconds": job.worked}
        game.log(EventKind.ENDED, job, **details)
    job.rerolling = False

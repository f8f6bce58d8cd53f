"""What an outcome does to the item, the worker and the job."""

from dataclasses import replace
from typing import Any

from tracker.engine.clock import scale_down, scale_up
from tracker.engine.events import Change, differences
from tracker.engine.fields import LARGEST_NUMBER, clone
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Fault, Item, Job, Trace
from tracker.engine.resolution import attempt, d20, progression
from tracker.engine.ruleset.rules import Outcome, Task

WATCHED = ("hp", "conditions", "quality", "notice_dc", "faults")


def apply(game: GameState, job: Job, task: Task, outcome: Outcome) -> None:
    """Carry out a finished stretch. The job ends, unless another attempt is to follow."""
    campaign = game.campaign
    if outcome.result == "unfinished":
        job.carried = scale_up(job.time or 1, campaign.rules.d100.near_miss_time)
        game.record("attempted", job, result=outcome.result, seconds=job.carried)
        return
    changes = carry_out(game, job, task, outcome)
    result, reason = outcome.result, outcome.cut_short
    if job.repeat and not reason and tries_again(campaign, job, task, outcome):
        ending = attempt.cut_short(campaign, job, task)
        if ending is None or ending.effect:
            if game.logging:
                game.record("attempted", job, result=result, changes=changes)
            return
        result, reason = ending.result, ending.cut_short
    job.looks_finished = looks_finished(result, fault_known=outcome.known)
    end(game, job, result, changes=changes, text=reason)


def looks_finished(result: str, *, fault_known: bool) -> bool:
    return result == "done" or (result == "faulty" and not fault_known)


def tries_again(campaign: Campaign, job: Job, task: Task, outcome: Outcome) -> bool:
    item = campaign.items.get(job.item)
    if outcome.effect or (item and not item.hp and not task.creates):
        return False
    healing = task.does == "mend" and not job.remove and item is not None and item.hp < item.max_hp
    return healing or outcome.result == "failed"


def end(game: GameState, job: Job, result: str, **details: Any) -> None:
    if job.holding:
        game.put_back_tools(job)
    job.state, job.result, job.ended = "ended", result, game.campaign.clock
    job.stretch, job.carried, job.asking = None, None, ""
    if game.logging:
        game.record("ended", job, result=result, effects=job.effects, seconds=job.worked, **details)


def carry_out(game: GameState, job: Job, task: Task, outcome: Outcome) -> tuple[Change, ...]:
    """Change the world as the outcome says, and tell how the item changed."""
    campaign = game.campaign
    old = campaign.items.get(job.item)
    before = clone(old) if old and game.logging else None
    worked_out = outcome.result != "failed" and not outcome.cut_short
    if task.creates and (worked_out or outcome.fault) and not (old and old.hp):
        make(campaign, job, task, old)
    item = campaign.items.get(job.item)
    # What a secret job finds out, the players don't.
    unseen = campaign.is_covert(job)
    if item and worked_out:
        succeed(job, task, outcome, item, unseen=unseen)
    if outcome.quality != 1 or outcome.fault:
        mark(job, outcome, item or job, unseen=unseen)
    if item and outcome.hp:
        item.hp = max(0, min(item.max_hp, item.hp + outcome.hp))
    if outcome.effect:
        suffer(campaign, job, outcome.effect, item)
    if worked_out and not task.sides:
        progression.learn(game, job, task)
    if not (item and game.logging):
        return ()
    made = item is not old
    if task.sides:
        job.trace = trace_of(before, item, outcome, made=made)
    if before and not made:
        return differences(before, item, campaign.units, WATCHED)
    blank = Item(item.name, hp=item.hp).fill_in(campaign.rules)
    return (Change("made", after=item.name), *differences(blank, item, campaign.units, WATCHED))


def trace_of(before: Item | None, after: Item, outcome: Outcome, *, made: bool) -> Trace | None:
    if before is None or made:
        return Trace(made=True, hp=after.hp if before else 0)
    lost_faults = tuple(each for each in before.faults if each not in after.faults)
    trace = Trace(
        hp=after.hp - before.hp,
        quality=outcome.quality,
        gained=tuple(each for each in after.conditions if each not in before.conditions),
        lost=tuple(each for each in before.conditions if each not in after.conditions),
        # A fault that was only revealed differs too, but then there are as many as before.
        cleared=lost_faults if len(after.faults) < len(before.faults) else (),
    )
    return None if trace == Trace() else trace


def make(campaign: Campaign, job: Job, task: Task, wreck: Item | None) -> None:
    """Create the job's item. One that replaces a wreck keeps the wreck's description."""
    item = clone(wreck) if wreck else Item(job.item, secret=job.secret).fill_in(campaign.rules)
    design = campaign.items.get(job.design)
    item.hp, item.crafted_by, item.notice_dc = item.max_hp, job.who, None
    item.conditions = item.modifications = ()
    item.quality = design.quality if design else campaign.rules.items.quality
    item.faults = design.faults if design else ()
    item.secret = item.secret or (not wreck and campaign.characters[job.who].secret)
    if task.does == "design":
        item.kind = "design"
    for name in ("value", "level", "size", "tech_level"):
        if (given := getattr(job, name)) not in (None, ""):
            setattr(item, name, given)
    campaign.items[item.name] = item


def succeed(job: Job, task: Task, outcome: Outcome, item: Item, *, unseen: bool) -> None:
    if task.does == "repair":
        item.hp, item.conditions = item.max_hp, ()
    elif task.does == "modify":
        item.modifications += (job.name,)
    if item.faults and (task.does == "reveal" or (task.grades and task.grades[job.grade].reveals)):
        item.faults = item.faults if unseen else tuple(map(revealed, item.faults))
    elif item.faults:
        item.faults = faults_after(job, task, outcome, item.faults)
    if job.remove or task.removes or task.adds:
        kept = (
            each for each in item.conditions if each not in (job.remove, task.removes, task.adds)
        )
        item.conditions = (*kept, task.adds) if task.adds else tuple(kept)
    if outcome.notice_dc is not None:
        item.notice_dc = outcome.notice_dc


def faults_after(
    job: Job, task: Task, outcome: Outcome, faults: tuple[Fault, ...]
) -> tuple[Fault, ...]:
    if task.does in ("repair", "design"):
        if outcome.result == "faulty":
            return tuple(replace(f, thought_fixed=not (f.hidden or outcome.known)) for f in faults)
        return tuple(f for f in faults if f.hidden and task.does == "repair")
    if job.remove == d20.KNOWN_FAULT:
        first_known = next((i for i, fault in enumerate(faults) if not fault.hidden), None)
        return tuple(fault for i, fault in enumerate(faults) if i != first_known)
    return faults


def revealed(fault: Fault) -> Fault:
    return replace(fault, hidden=False, thought_fixed=False)


def mark(job: Job, outcome: Outcome, bearer: Item | Job, *, unseen: bool = False) -> None:
    """Put the work's quality and fault on the item, or on the job if it has none."""
    bearer.quality = min(bearer.quality * outcome.quality, LARGEST_NUMBER)
    if outcome.fault:
        bearer.faults += (Fault(outcome.fault, unseen or not outcome.known, job.number, job.name),)


def suffer(campaign: Campaign, job: Job, effect: str, item: Item | None) -> None:
    job.effects += (effect,)
    worker = campaign.characters[job.who]
    if effect == "research" and job.item and job.item not in worker.stalled:
        worker.stalled += (job.item,)
    elif item and effect in ("explosion", "detonation"):
        item.hp = 0
    elif item and effect == "breakage":
        left = max(1, scale_down(item.max_hp, campaign.rules.items.breakage_leaves))
        item.hp = 0 if item.state(campaign.rules) in ("broken", "destroyed") else min(item.hp, left)

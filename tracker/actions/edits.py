"""The actions that change a campaign. Most are one edit of the engine's, run against the store."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.actions.opened import Action, OpenCampaign, Report, game_of
from tracker.engine.edits import (
    adventures,
    calendar,
    campaign,
    characters,
    clock,
    corrections,
    items,
    jobs,
    purse,
    queue,
    schedule,
    skills,
    stock,
)
from tracker.engine.edits.adventures import Aftermath as Aftermath
from tracker.engine.edits.adventures import sharers as sharers
from tracker.engine.edits.items import FaultOwner as FaultOwner
from tracker.engine.errors import Refusal
from tracker.engine.forecasting.planner import Plan
from tracker.engine.model import Campaign
from tracker.engine.resolution.tick import Stop as Stop
from tracker.store import history
from tracker.store.records import UnitOfWork

add_job = Action(jobs.add_job)
add_jobs = Action(jobs.add_jobs)
edit_job = Action(jobs.edit_job)
remove_job = Action(jobs.remove_job)
duplicate_job = Action(jobs.duplicate_job)
retry_job = Action(jobs.retry_job)
check_now = Action(jobs.check_now)

pause_job = Action(queue.pause_job)
resume_job = Action(queue.resume_job)
cancel_job = Action(queue.cancel_job)
assign_job = Action(queue.assign_job)
rush_job = Action(queue.rush_job)
move_job = Action(queue.move_job)

enter_aftermath = Action(adventures.enter_aftermath)

decide = Action(clock.decide)
decide_all = Action(clock.decide_all)
type_dice = Action(clock.type_dice)
change_roll = Action(corrections.change_roll)
override_result = Action(corrections.override_result)

add_character = Action(characters.add_character)
edit_character = Action(characters.edit_character)
retire_character = Action(characters.retire_character)
recall_character = Action(characters.recall_character)
remove_character = Action(characters.remove_character)

raise_skill = Action(skills.raise_skill)
award_experience = Action(skills.award_experience)
buy_points = Action(skills.buy_points)
train_skill = Action(skills.train_skill)
specialise_skill = Action(skills.specialise_skill)
convert_skill = Action(skills.convert_skill)
set_skill = Action(skills.set_skill)
remove_skill = Action(skills.remove_skill)

add_item = Action(items.add_item)
edit_item = Action(items.edit_item)
set_hit_points = Action(items.set_hit_points)
remove_item = Action(items.remove_item)
add_fault = Action(items.add_fault)
reveal_fault = Action(items.reveal_fault)
clear_fault = Action(items.clear_fault)
adjust_purse = Action(purse.adjust_purse)
set_purse = Action(purse.set_purse)
give_credits = Action(purse.give_credits)
split_credits = Action(purse.split_credits)

add_stock = Action(stock.add_stock)
edit_stock = Action(stock.edit_stock)
remove_stock = Action(stock.remove_stock)
buy_stock = Action(stock.buy_stock)
buy_several = Action(stock.buy_several)
sell_stock = Action(stock.sell_stock)

add_entry = Action(schedule.add_entry)
edit_entry = Action(schedule.edit_entry)
remove_entry = Action(schedule.remove_entry)
add_reminder = Action(schedule.add_reminder)
edit_reminder = Action(schedule.edit_reminder)
remove_reminder = Action(schedule.remove_reminder)

edit_campaign = Action(campaign.edit_campaign)
edit_calendar = Action(calendar.edit_calendar)
set_rule = Action(campaign.set_rule)

# These change nothing. Forms and commands use them to prepare an action's arguments.
copy_values = jobs.copy_values
destination = clock.destination
typed_destination = clock.typed_destination
require_clock_at = clock.require_clock_at
read_scores = skills.read_scores


class Advance(NamedTuple):
    why: Stop
    since: int
    until: int | None
    """The moment that the advance was going to, or None if it was to the next end of a job."""


def advance(
    opened: OpenCampaign,
    target: Callable[[Campaign], int | None],
    *,
    auto: bool = False,
    minds_setbacks: bool = False,
) -> Report[Advance]:
    """Move the clock, as one undo step. With `auto`, every decision takes its default.

    `target` is called with the locked campaign, and returns the moment to go to, or None for the
    next end of a job.
    """
    with opened.writing() as db:
        unit = UnitOfWork(db)
        game = game_of(unit, auto=auto)
        current = game.campaign
        since, until = current.clock, target(current)
        stop = Advance(clock.advance(game, until, minds_setbacks=minds_setbacks), since, until)
        label = f"Advanced from {current.context.span(since, current.clock)}"
        if current.clock == since:
            label = f"Did what was due at {current.context.moment(since)}"
        return opened.save(unit, game, label, stop, advanced=True, auto=auto, until=until)


def adventure(
    opened: OpenCampaign,
    target: Callable[[Campaign], int],
    who: str | Sequence[int] = "",
    name: str = "",
    *,
    auto: bool = False,
) -> Report[Advance]:
    """Move the clock to `target` while some characters are on an adventure and do no work.

    `who` has their typed names or their ids, and by default means all who have a player and
    are not away.
    """
    with opened.writing() as db:
        unit = UnitOfWork(db)
        game = game_of(unit, auto=auto)
        since, until = game.campaign.clock, target(game.campaign)
        adventures.set_out(game, until, who, name)
        stop = Advance(clock.advance(game, until), since, until)
        label = f"Set out on an adventure from {game.campaign.context.span(since, until)}"
        return opened.save(unit, game, label, stop, advanced=True, auto=auto, until=until)


def stopped_on_way_to(opened: OpenCampaign, now: int) -> int | None:
    """The moment that the last advance was going to, if it stopped early.

    Failing that, the end of the adventure under way, or None.
    """
    with opened.transaction() as db:
        step = history.last_advance(db)
        if step and step.until is not None and step.until > now:
            return int(step.until)
        latest = UnitOfWork(db).campaign.adventure
    return latest.end if latest and latest.end > now else None


def resume_advance(opened: OpenCampaign, *, auto: bool = False) -> Report[Advance]:
    view = opened.view()
    if (until := stopped_on_way_to(opened, view.campaign.clock)) is None:
        raise Refusal("there is no stopped advance to carry on. Give a duration, or --to a moment.")
    return advance(
        opened if opened.basis else opened.based_on(view.revision), lambda _: until, auto=auto
    )


def apply_plan(opened: OpenCampaign, plan: Plan, revision: int) -> Report[None]:
    """Rearrange the queue as a plan says, in one undo step.

    Refused if the campaign has changed since `revision`, when the plan was made.
    """
    with opened.based_on(revision).writing() as db:
        unit = UnitOfWork(db)
        game = game_of(unit)
        queue.rearrange(game, plan.steps)
        label = f"Applied a plan for {game.campaign.context.moment(plan.deadline)}"
        return opened.save(unit, game, label, None)

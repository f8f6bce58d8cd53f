"""The actions that are one edit of the engine's. Each takes a desk in place of the play."""

from tracker.actions.opened import Action
from tracker.engine.edits import (
    copies,
    decisions,
    faults,
    jobs,
    overrides,
    purse,
    queueing,
    rerolls,
    revisions,
    roster,
    settings,
    skills,
    workshop,
)

add_job = Action(jobs.add_job)
edit_job = Action(revisions.edit_job)
remove_job = Action(jobs.remove_job)
duplicate_job = Action(copies.duplicate_job)
retry_job = Action(copies.retry_job)
check_now = Action(jobs.check_now)

pause_job = Action(queueing.pause_job)
resume_job = Action(queueing.resume_job)
cancel_job = Action(queueing.cancel_job)
assign_job = Action(queueing.assign_job)
move_job = Action(queueing.move_job)

decide = Action(decisions.decide)
decide_all = Action(decisions.decide_all)
type_dice = Action(decisions.type_dice)
change_roll = Action(rerolls.change_roll)
override_result = Action(overrides.override_result)

add_character = Action(roster.add_character)
edit_character = Action(roster.edit_character)
retire_character = Action(roster.retire_character)
recall_character = Action(roster.recall_character)
remove_character = Action(roster.remove_character)

raise_skill = Action(skills.raise_skill)
train_skill = Action(skills.train_skill)
specialise_skill = Action(skills.specialise_skill)
convert_skill = Action(skills.convert_skill)
set_skill = Action(skills.set_skill)
remove_skill = Action(skills.remove_skill)

add_item = Action(workshop.add_item)
edit_item = Action(workshop.edit_item)
remove_item = Action(workshop.remove_item)
add_fault = Action(faults.add_fault)
reveal_fault = Action(faults.reveal_fault)
clear_fault = Action(faults.clear_fault)
adjust_purse = Action(purse.adjust_purse)
set_purse = Action(purse.set_purse)

edit_campaign = Action(settings.edit_campaign)
edit_calendar = Action(settings.edit_calendar)
add_reminder = Action(settings.add_reminder)
remove_reminder = Action(settings.remove_reminder)
set_rule = Action(settings.set_rule)

# What a form or a command starts from.
order_of = copies.order_of
duplicate_order = copies.duplicate_order
skill_type = skills.skill_type
read_scores = skills.read_scores

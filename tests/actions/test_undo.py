"""Undo, redo and rewind, on a stored campaign."""

import pytest

from tests.support import at, refused
from tracker.actions import campaigns, edits, history
from tracker.actions.opened import OpenCampaign

TWO_JOBS = """
jobs = [
  { name = "Fix", who = "Cy", task = "repair", time = "4h", rolls = [70] },
  { name = "Pick", who = "Eli", task = "lock", time = "1h", dc = 28, repeat = true },
]
"""
BY_HAND = """
campaign.dice = "ask"
jobs = [
  { name = "Fix", who = "Cy", task = "repair", time = "4h" },
  { name = "Draw", who = "Dee", task = "design", time = "4h" },
]
"""


def advance(opened, text, **options):
    return edits.advance(
        opened, lambda campaign: edits.typed_destination(campaign, text), **options
    )


def line_of(opened, kind, job):
    return next(
        event.number for event in history.log(opened) if (event.kind, event.job) == (kind, job)
    )


def dice_of(opened, job):
    return [
        (event.at, event.roll.die)
        for event in history.log(opened)
        if event.roll and event.job == job
    ]


def test_undo_and_redo_say_what_they_did_and_survive_a_restart(stored):
    opened = stored(TWO_JOBS)
    first = campaigns.export(opened)
    advance(opened, "1d")
    second = campaigns.export(opened)
    assert (
        history.undo(OpenCampaign(opened.folder)).summary
        == "Undid: Advanced from day 1 08:00 to day 2 08:00"
    )
    assert campaigns.export(opened) == first
    with refused("nothing to undo"):
        history.undo(opened)
    assert history.redo(OpenCampaign(opened.folder)).summary.startswith("Redid: Advanced")
    assert campaigns.export(opened) == second


def test_advancing_again_after_an_undo_rolls_the_same_and_ends_the_redo(stored):
    opened = stored(TWO_JOBS)
    advance(opened, "1d")
    rolled = campaigns.export(opened)
    history.undo(opened)
    advance(opened, "5h")
    advance(opened, "19h")
    assert campaigns.export(opened) == rolled
    with refused("nothing to redo"):
        history.redo(opened)


def test_undo_gives_a_job_s_number_back(stored):
    opened, chore = stored(), {"name": "Sweep", "who": "Bo", "task": "other", "time": "1h"}
    edits.add_job(opened, chore)
    history.undo(opened)
    assert edits.add_job(opened, chore).value.number == 1


def test_an_edit_that_changes_nothing_is_no_step(stored):
    opened = stored(TWO_JOBS)
    assert edits.edit_job(opened, 1, {"time": "240m"}).summary == "Nothing changed"
    with refused("nothing to undo"):
        history.undo(opened)


def test_rewind_fix_and_go_on_with_everyone_else_s_dice_as_they_were(stored):
    opened = stored(TWO_JOBS)
    advance(opened, "1w")
    edits.raise_skill(opened, "Cy", "mechanics", 1)
    others, before = dice_of(opened, 2), campaigns.export(opened)
    line = line_of(opened, "ended", 1)
    shown = history.preview_rewind(opened, line)
    assert (shown.lines[0].number, len(shown.steps), campaigns.export(opened)) == (line, 2, before)

    campaign = history.rewind(opened, line).view.campaign
    assert (campaign.clock, campaign.jobs[1].state) == (at("day 1 12:00"), "working")
    assert len(history.log(opened)) == line - 1
    edits.change_roll(opened, 1, "40")
    assert edits.resume_advance(opened).view.campaign.clock == at("day 8 08:00")
    assert history.job(opened, 1)[1].result == "done"
    assert dice_of(opened, 2) == others and len(others) > 1


def test_a_rewind_can_be_undone_and_rewound_past(stored):
    opened = stored(TWO_JOBS)
    advance(opened, "1w")
    edits.adjust_purse(opened, 5, "a tip")
    before = campaigns.export(opened)
    history.rewind(opened, line_of(opened, "ended", 1))
    again = history.rewind(opened, line_of(opened, "started", 1))
    assert [label.split()[0] for label, _ in again.value.steps] == ["Advanced", "Rewound"]
    assert (again.view.campaign.clock, history.log(opened)) == (at("day 1 08:00"), [])
    history.undo(opened)
    history.undo(opened)
    assert campaigns.export(opened) == before


def test_the_preview_includes_earlier_lines_that_must_go_too(stored):
    opened = stored(TWO_JOBS)
    advance(opened, "1h")
    assert history.preview_rewind(opened, line_of(opened, "rolled", 2)).lines == history.log(opened)


@pytest.mark.parametrize(("wrong", "other"), [(1, 2), (2, 1)])
def test_a_rewind_keeps_the_dice_typed_for_other_jobs(stored, wrong, other):
    opened = stored(BY_HAND)
    advance(opened, "1d")
    edits.decide_all(opened, {1: "44", 2: "44"})
    edits.resume_advance(opened)
    jobs = history.rewind(opened, line_of(opened, "rolled", wrong)).view.campaign.jobs
    assert (jobs[wrong].asking, dice_of(opened, wrong)) == ("die", [])
    assert dice_of(opened, other) == [(at("day 1 08:00"), 44)]


def test_only_a_line_that_a_step_wrote_can_be_rewound_to(stored):
    opened = stored("campaign.credits = 5")
    for line, cause in ((1, "came with the campaign's file"), (2, "no line 2"), (0, "no line 0")):
        with refused(cause):
            history.rewind(opened, line)


def test_a_stopped_advance_carries_on_to_where_it_was_going(stored):
    opened = stored(BY_HAND)
    with refused("no stopped advance"):
        edits.resume_advance(opened)
    stopped = advance(opened, "3d")
    assert (stopped.value.why, stopped.summary) == (
        edits.Stop.DECISION,
        "Did what was due at day 1 08:00",
    )
    edits.decide_all(opened, {1: "44", 2: "44"})
    assert edits.resume_advance(opened).view.campaign.clock == at("day 4 08:00")

"""Undo, redo and rewind, on a stored campaign."""

import pytest

from tests.support import at, refused
from tracker.actions import campaigns, clock, edits, reading, undo
from tracker.actions.desk import Desk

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


def advance(desk, text, **options):
    return clock.advance(desk, lambda campaign: clock.typed_destination(campaign, text), **options)


def line_of(desk, kind, job):
    return next(
        event.number for event in reading.log(desk) if (event.kind, event.job) == (kind, job)
    )


def dice_of(desk, job):
    return [
        (event.at, event.roll.die) for event in reading.log(desk) if event.roll and event.job == job
    ]


def test_undo_and_redo_say_what_they_did_and_survive_a_restart(desk_of):
    desk = desk_of(TWO_JOBS)
    first = campaigns.export(desk)
    advance(desk, "1d")
    second = campaigns.export(desk)
    assert undo.undo(Desk(desk.folder)).summary == "Undid: Advanced from day 1 08:00 to day 2 08:00"
    assert campaigns.export(desk) == first
    with refused("nothing to undo"):
        undo.undo(desk)
    assert undo.redo(Desk(desk.folder)).summary.startswith("Redid: Advanced")
    assert campaigns.export(desk) == second


def test_advancing_again_after_an_undo_rolls_the_same_and_ends_the_redo(desk_of):
    desk = desk_of(TWO_JOBS)
    advance(desk, "1d")
    rolled = campaigns.export(desk)
    undo.undo(desk)
    advance(desk, "5h")
    advance(desk, "19h")
    assert campaigns.export(desk) == rolled
    with refused("nothing to redo"):
        undo.redo(desk)


def test_undo_gives_a_job_s_number_back(desk_of):
    desk, chore = desk_of(), {"name": "Sweep", "who": "Bo", "task": "other", "time": "1h"}
    edits.add_job(desk, chore)
    undo.undo(desk)
    assert edits.add_job(desk, chore).value.number == 1


def test_an_edit_that_changes_nothing_is_no_step(desk_of):
    desk = desk_of(TWO_JOBS)
    assert edits.edit_job(desk, 1, {"time": "240m"}).summary == "Nothing changed"
    with refused("nothing to undo"):
        undo.undo(desk)


def test_rewind_fix_and_go_on_with_everyone_else_s_dice_as_they_were(desk_of):
    desk = desk_of(TWO_JOBS)
    advance(desk, "1w")
    edits.raise_skill(desk, "Cy", "mechanics", 1)
    others, before = dice_of(desk, 2), campaigns.export(desk)
    line = line_of(desk, "ended", 1)
    shown = undo.preview_rewind(desk, line)
    assert (shown.lines[0].number, len(shown.steps), campaigns.export(desk)) == (line, 2, before)

    campaign = undo.rewind(desk, line).view.campaign
    assert (campaign.clock, campaign.jobs[1].state) == (at("day 1 12:00"), "working")
    assert len(reading.log(desk)) == line - 1
    edits.change_roll(desk, 1, "40")
    assert clock.resume(desk).view.campaign.clock == at("day 8 08:00")
    assert reading.job(desk, 1)[1].result == "done"
    assert dice_of(desk, 2) == others and len(others) > 1


def test_a_rewind_can_be_undone_and_rewound_past(desk_of):
    desk = desk_of(TWO_JOBS)
    advance(desk, "1w")
    edits.adjust_purse(desk, 5, "a tip")
    before = campaigns.export(desk)
    undo.rewind(desk, line_of(desk, "ended", 1))
    again = undo.rewind(desk, line_of(desk, "started", 1))
    assert [label.split()[0] for label, _ in again.value.steps] == ["Advanced", "Rewound"]
    assert (again.view.campaign.clock, reading.log(desk)) == (at("day 1 08:00"), [])
    undo.undo(desk)
    undo.undo(desk)
    assert campaigns.export(desk) == before


def test_the_preview_includes_earlier_lines_that_must_go_too(desk_of):
    desk = desk_of(TWO_JOBS)
    advance(desk, "1h")
    assert undo.preview_rewind(desk, line_of(desk, "rolled", 2)).lines == reading.log(desk)


@pytest.mark.parametrize(("wrong", "other"), [(1, 2), (2, 1)])
def test_a_rewind_keeps_the_dice_typed_for_other_jobs(desk_of, wrong, other):
    desk = desk_of(BY_HAND)
    advance(desk, "1d")
    edits.decide_all(desk, {1: "44", 2: "44"})
    clock.resume(desk)
    jobs = undo.rewind(desk, line_of(desk, "rolled", wrong)).view.campaign.jobs
    assert (jobs[wrong].asking, dice_of(desk, wrong)) == ("die", [])
    assert dice_of(desk, other) == [(at("day 1 08:00"), 44)]


def test_only_a_line_that_a_step_wrote_can_be_rewound_to(desk_of):
    desk = desk_of("campaign.credits = 5")
    for line, cause in ((1, "came with the campaign's file"), (2, "no line 2"), (0, "no line 0")):
        with refused(cause):
            undo.rewind(desk, line)


def test_a_stopped_advance_carries_on_to_where_it_was_going(desk_of):
    desk = desk_of(BY_HAND)
    with refused("no stopped advance"):
        clock.resume(desk)
    stopped = advance(desk, "3d")
    assert (stopped.value.why, stopped.summary) == (
        clock.DECISION,
        "Did what was due at day 1 08:00",
    )
    edits.decide_all(desk, {1: "44", 2: "44"})
    assert clock.resume(desk).view.campaign.clock == at("day 4 08:00")

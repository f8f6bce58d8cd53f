"""Each thing is in one recap."""

import pytest

from tests.support import order
from tracker.actions import edits, history, recaps


@pytest.fixture
def opened(stored):
    """A repair has just ended, and 300 was spent at that same moment."""
    opened = stored("campaign.credits = 1000")
    edits.add_job(opened, order("Cy", "repair", time="1h", rolls=[40]))
    edits.advance(opened, lambda _: None)
    edits.adjust_purse(opened, -300, "fuel")
    return opened


def copied(opened):
    """Which of the things that may happen in these tests the next recap tells of."""
    given = recaps.recap(opened, None)
    recaps.note_recap(opened, given)
    return {word for word in ("Repair", "fuel", "rent") if word in "".join(given.parts)}


def wait_a_day(opened):
    edits.advance(opened, lambda campaign: edits.destination(campaign, by="1d"))


def test_what_ends_one_recap_is_not_in_the_next(opened):
    assert copied(opened) == {"Repair", "fuel"}
    edits.adjust_purse(opened, -50, "rent")
    wait_a_day(opened)
    assert copied(opened) == {"rent"}


def test_a_recap_can_be_copied_again_until_more_happens(opened):
    assert copied(opened) == copied(opened) == {"Repair", "fuel"}
    edits.adjust_purse(opened, -50, "rent")
    assert copied(opened) == copied(opened) == {"rent"}


def test_what_takes_the_line_of_an_undone_step_is_told(opened):
    copied(opened)
    history.undo(opened)
    edits.adjust_purse(opened, -50, "rent")
    assert copied(opened) == {"rent"}


def test_what_is_undone_and_redone_is_not_told_again(opened):
    copied(opened)
    history.undo(opened)
    history.redo(opened)
    wait_a_day(opened)
    assert copied(opened) == set()


def test_a_rewind_tells_again_only_what_it_took_back(opened):
    edits.add_job(opened, order("Cy", "other", name="Pay the rent", time="2h"))
    edits.add_job(opened, order("Bo", "other", name="Find fuel", time="1h"))
    wait_a_day(opened)
    copied(opened)
    history.rewind(opened, history.log(opened)[-1].number)
    wait_a_day(opened)
    assert copied(opened) == {"rent"}


def test_an_override_does_not_bring_a_job_into_a_second_recap(opened):
    copied(opened)
    edits.override_result(opened, 1, "faulty", "a slip")
    edits.change_roll(opened, 1, "10")
    wait_a_day(opened)
    assert copied(opened) == set()

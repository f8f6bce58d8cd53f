"""Each thing is in one recap."""

import pytest

from tests.support import order
from tracker.actions import edits, history, players, recaps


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


CHANGES = {
    "a wound": (edits.edit_character, "Bo", {"away": "2d", "away_for": "burns"}),
    "a new job": (edits.add_job, order("Bo", "other", name="Paint", time="1d")),
    "a deadline": (edits.add_reminder, {"text": "Launch", "at": "day 9", "public": True}),
    "a new item": (edits.add_item, {"name": "Crane"}),
    "a note": (edits.edit_job, 1, {"note": "It was the seal."}),
}


@pytest.mark.parametrize(
    ("change", "word"), zip(CHANGES, ("burns", "Paint", "Launch", "Crane", "seal"), strict=True)
)
def test_what_players_see_anew_is_news_though_the_clock_has_not_moved(opened, change, word):
    given = recaps.recap(opened, None)
    recaps.note_posted(opened, given, len(given.parts))
    assert recaps.is_all_posted(opened)
    action, *arguments = CHANGES[change]
    action(opened, *arguments)
    (text,) = recaps.recap(opened, None).parts
    assert not recaps.is_all_posted(opened) and word in text and "fuel" not in text


def test_a_corrected_repair_is_told_only_as_the_items_new_state(stored):
    opened = stored('items = [{ name = "Pump", hp = 10 }]')
    edits.add_job(opened, order("Cy", "repair", item="Pump", time="1h", rolls=[100]))
    edits.advance(opened, lambda now: now.clock + 86_400, auto=True)
    recaps.note_recap(opened, recaps.recap(opened, None))
    edits.override_result(opened, 1, "done", "misread")
    (text,) = recaps.recap(opened, None).parts
    assert "At full HP: Pump." in text and "Cy" not in text


def test_what_leaves_the_players_view_is_no_news(opened):
    edits.add_item(opened, {"name": "Crane", "hp": 5})
    edits.add_job(opened, order("Bo", "other", name="Paint", time="1d"))
    given = recaps.recap(opened, None)
    recaps.note_posted(opened, given, len(given.parts))
    edits.edit_item(opened, "Crane", {"secret": "yes"})
    edits.remove_job(opened, "Paint")
    assert recaps.is_all_posted(opened)


def test_no_day_of_a_routine_is_in_two_recaps(opened):
    edits.add_job(opened, order("Bo", "other", name="Ferry", time="1w", routine=True))
    edits.advance(opened, lambda now: now.clock + 3 * 86_400)
    recaps.note_recap(opened, recaps.recap(opened, None))
    edits.add_job(opened, order("Bo", "other", name="Paint", time="10d"))
    edits.advance(opened, lambda now: now.clock + 15 * 86_400)
    assert "**Ferry**, in spare time (5 days)." in recaps.recap(opened, None).parts[0]


@pytest.mark.parametrize(("days", "since"), [(10, "day 21"), (45, "day 41")])
def test_the_page_covers_the_latest_recap_or_30_days_if_that_is_longer(stored, days, since):
    opened = stored()
    edits.advance(opened, lambda now: now.clock + 40 * 86_400)
    recaps.note_recap(opened, recaps.recap(opened, None))
    edits.advance(opened, lambda now: now.clock + days * 86_400)
    before = players.latest(opened)
    recaps.note_recap(opened, recaps.recap(opened, None))
    assert before.context.day_text(before.since) == since
    assert players.latest(opened).since == before.since

"""Nothing is done twice."""

import pytest

from tests.engine.chat.crew import accept, game, kinds, read, rows, wishes_in
from tests.settling import history_of, tried
from tests.support import advance, refused
from tracker.engine.edits.wishes.settling import settle_wishes

LOAN = "I lend Cy 20 credits"


def status(text, played):
    (row,) = rows(text, played)
    return row.get("question") or row.get("status") or row["kind"]


@pytest.mark.parametrize(
    ("first", "second", "later", "expected"),
    [
        ("Today at 7:02 PM", "Yesterday at 7:02 PM", True, "settled"),
        ("Today at 7:02 PM", "12/30/2026 19:02", True, "settled"),
        ("30/12/26 19:02", "December 30, 2026 7:02 PM", True, "settled"),
        ("12/30, 7:02 PM", "12/30/2026 7:02 PM", True, "settled"),
        ("Today at 7:02 PM", "Today at 7:03 PM", False, "ready"),
        ("Today at 7:02 PM", "Today at 7:02 AM", False, "ready"),
        ("12/30/2026 7:02 PM", "12/31/2026 7:02 PM", False, "ready"),
        ("5 minutes ago", "2 hours ago", False, "settled"),
        ("5 minutes ago", "2 hours ago", True, "Accepted on day 1. Again?"),
        ("5 minutes ago", "7:02 PM", True, "Accepted on day 1. Again?"),
        (None, None, False, "settled"),
        (None, None, True, "ready"),
    ],
)
def test_the_headers_say_whether_the_same_words_are_the_same_wish(first, second, later, expected):
    def message(stamp):
        return f"Pat — {stamp}\n{LOAN}" if stamp else f"Pat: {LOAN}"

    played = game()
    accept(played, message(first))
    if later:
        advance(played, "1d")
    assert status(message(second), played) == expected


def test_another_speaker_another_line_or_a_typed_line_is_a_new_wish():
    played = game()
    accept(played, f"Pat: {LOAN}\nBo lends Cy 20")
    for text in (f"Bo: {LOAN}", f"Pat: {LOAN} please", "Bo lends Cy 20"):
        assert status(text, played) == "ready"


def test_the_same_line_twice_in_one_paste_is_one_wish_but_the_same_words_twice_in_a_line_are_two():
    assert kinds(f"Pat: {LOAN}\nPat: {LOAN}") == ["give", "settled"]
    assert kinds("Sam: radio\nSam: radio") == ["job", "settled"]
    assert kinds(f"Pat: {LOAN}, then {LOAN}") == ["give", "give"]


def test_a_wish_that_is_made_again_after_it_was_withdrawn_stands():
    assert kinds(f"Pat: {LOAN}\nPat: scratch that\nPat: {LOAN}") == ["withdrawn", "give"]


def test_only_the_accepted_part_of_a_line_is_settled():
    played, text = game(), "Pat: Cy fixes the hull 1d, then the radio"
    first, _ = wishes_in(text, played)
    settle_wishes(played, history_of(played), [first])
    settled, rest = rows(text, played)
    assert (settled["kind"], settled["note"]) == ("settled", "Accepted on day 1")
    assert (rest["who"], rest["item"]) == ("Cy", "Radio")


def test_a_later_cancel_of_an_accepted_wish_cancels_its_job():
    played, text = game(), "Pat: fix the radio, 2 days"
    accept(played, text)
    assert kinds(f"{text}\nPat: forget the radio", played) == ["settled", "cancel"]
    assert kinds(f"{text}\nPat: scratch that", played) == ["settled", "unread"]


def test_a_later_change_to_an_accepted_wish_is_a_question():
    played, text = game(), "Pat: fix the radio, 2 days"
    accept(played, text)
    (wish,) = read(f"{text}\nPat: make that 3 days", played)
    assert wish["question"] == "Accepted on day 1, but more is said of it now. Again?"


def test_a_wish_that_is_accepted_again_on_the_gms_word_is_carried_out():
    played, text = game(), f"Pat — 5 minutes ago\n{LOAN}"
    accept(played, text)
    advance(played, "1d")
    accept(played, text, "again")
    assert played.campaign.debts[0].credits == 40
    with refused("no wish", "Accepted on day"):
        accept(played, text)


def test_a_wish_that_was_accepted_after_it_was_read_is_settled():
    played, text = game(), f"Pat: {LOAN}"
    stale = wishes_in(text, played)
    accept(played, text)
    assert [each.wish.kind for each in tried(played, stale, history_of(played))] == ["settled"]

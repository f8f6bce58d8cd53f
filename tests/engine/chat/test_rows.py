"""Each word is in a row, and a wish is ready only if each of its words was used."""

import pytest

from tests.engine.chat.crew import assert_reads, game, kinds, read, rows, wishes_in
from tests.settling import NO_HISTORY
from tracker.engine.chat.reader import picked_up
from tracker.text.wishes import explanation


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("great session everyone", "talk"),
        ("lol", "talk"),
        ("I loved that session", "talk"),
        ("...", "talk"),
        ("how long would the radio take?", "unread"),
        ("that was 200 credits", "unread"),
        ("who has first aid?", "unread"),
        ("Bo wants to elope", "unread"),
        ("I eloped", "unread"),
        ('"Five lanterns, mister."', "unread"),
        ("see https://example.org/2", "unread"),
        ("changed my mind, Bo drops the sim", "unread"),
    ],
)
def test_a_sentence_that_is_no_wish_is_unread_if_it_may_be_one(said, kind):
    assert [(row["kind"], row["words"]) for row in rows(f"Pat: {said}")] == [(kind, said)]


def test_an_entry_in_a_list_is_unread_and_the_gms_words_are_talk():
    assert kinds("Pat — 7:02 PM\n- elopement\nGM — 7:03 PM\nfix the radio, 2 days") == [
        "unread",
        "talk",
    ]


def test_a_wish_that_the_gm_passes_on_is_unread():
    assert kinds("GM: Pat phoned. Bo fixes the radio for two days") == ["unread"]


def test_one_players_cancel_does_not_part_anothers_wish_in_two():
    said = "Pat: I'll fix the radio\nSam: buy 2 medkits\nSam: scratch that\nPat: radio, 2 days"
    assert kinds(said) == ["job", "withdrawn"]


def test_a_sentence_before_a_wish_has_a_row_of_its_own():
    found = rows("Pat: changed my mind, Bo drops the sim. he'll fix the radio, 2 days")
    assert [(row["kind"], row["words"]) for row in found] == [
        ("unread", "changed my mind, Bo drops the sim."),
        ("job", "he'll fix the radio, 2 days"),
    ]


def test_a_withdrawn_wish_is_shown_with_the_words_that_withdrew_it():
    found = rows("Pat: I'll fix the radio 2d, then study mechanics 1d\nPat: actually scratch that")
    assert [row["kind"] for row in found] == ["job", "withdrawn"]
    assert found[0]["status"] == "ready"
    assert found[1]["words"] == "then study mechanics 1d actually scratch that"


def test_a_wish_that_another_replaces_is_withdrawn():
    assert kinds("Pat: radio, 5 hrs\nPat: the hull instead, 2h") == ["withdrawn", "job"]


@pytest.mark.parametrize(
    ("said", "unused"),
    [
        ("I pay the fixer 200 credits to find Cy", ["find", "Cy"]),
        ("I'll pay 100 for Cy's surgery", ["Cy"]),
        ("can I borrow 200 off the captain?", ["off", "captain"]),
        ("I refuse to fix the radio for 2 days", None),
        ("a week to think about the radio", ["think"]),
        ("get the radio open, 2 hours", ["get", "open"]),
        ("fix the radio 2h, then tinker for the evening", None),
        (
            "I'd stay for 2 more hours but I have school tomorrow",
            ["'d", "but", "have", "school", "tomorrow"],
        ),
        ("I'll give Cy 30 silver", ["silver"]),
        ("I'll give Cy 30 sp", ["sp"]),
        ("sell 50% of the medkits", ["%"]),
        ("I was going to fix the radio for 2 days", ["was", "going", "to"]),
        ("I have 200 in the kitty", ["have"]),
        ("we give Cy 200", ["we"]),
        ("the radio is fine for 2 days", ["is"]),
        ("~~study~~ fix the radio, 2 days", ["~~study~~"]),
        ('fix the radio, 2 days "that is what I will tell the captain anyway"', None),
        ("fix the radio, 2 days ❌", ["❌"]),
        ("visit Cy's mother for 2 days", ["Cy"]),
        ("visit the 3 Moons for 2 days", ["3"]),
        ("visit the radio for 2 days", ["radio"]),
        ("avoid working at the docks for 2 days", ["avoid"]),
        ("fix the radio for 2 days because Cy broke it", ["because", "Cy", "broke"]),
        ("fix the radio for 2 days while it rains", ["while", "rains"]),
        ("fix the radio for 2 days, as a cover story", ["cover", "story"]),
        ("fix the radio 2 days when pigs fly", ["pigs", "fly"]),
        ("fix the radio for 2 days with Cy's spanner", ["Cy", "spanner"]),
        ("rest of the time I'll study mechanics, 2 days", ["2", "days"]),
        ("buy 2 medkits with my own money from the kitty", ["from", "kitty"]),
        ("give Cy 20 for the radio", ["radio"]),
    ],
)
def test_a_wish_with_unused_words_is_not_ready(said, unused):
    found = read(f"Pat: {said}")
    assert "ready" not in [wish["status"] for wish in found[-1:]]
    assert unused is None or found[0]["unused"] == unused


@pytest.mark.parametrize(
    "said",
    [
        "ok so I'm gonna fix the radio, about 2 days I think, because it squeaks",
        "fix the radio for 2 days so we can call home",
        "it's quiet here, so I'll fix the radio for 2 days",
        "I'll fix the radio for 2 days, as I'm bored",
        "could Bo fix the radio for 2 days?",
        "fix the radio, like 2 days?",
        "fix the radio, maybe 2 days",
        "have Cy fix the radio for 2 days",
        "fix the ship's radio for 2 days at the yard",
        "give Cy 20 for his trouble, from my own money",
        "buy 3 sacks of spare parts",
        "first I'll buy 3 medkits",
        'go to "The 3 Moons" for 2 days',
        "Right. Fix the radio, 2 days. Such a lovely view of the harbour",
    ],
)
def test_fillers_and_a_plain_reason_leave_a_wish_ready(said):
    assert_reads(f"Pat: {said}", {"unused": []})


@pytest.mark.parametrize(
    "said",
    [
        "if it rains, fix the radio for 2 days and buy 2 medkits",
        "I dreamt I'd fix the radio for 2 days and buy 2 medkits",
        "things I won't do:\n- fix the radio, 2 days\n- buy 2 medkits",
        "buy 2 medkits. Ha.",
        "buy 2 medkits. That's what he tells everybody",
        "buy 2 medkits. If they are cheap.",
        "If they are cheap. Buy 2 medkits",
        "buy 2 medkits\nthey don't sell those here",
        "buy 2 medkits\nPat — 7:03 PM\nonly if they are cheap",
        "buy 2 medkits\nPat — 7:03 PM\nplease disregard my last message",
        "buy 2 medkits\nPat — 7:03 PM\nchange of plan, I'll fix the radio for 2 days",
    ],
)
def test_words_around_a_wish_that_may_turn_it_round_hold_it_up(said):
    statuses = [wish["status"] for wish in read(f"Pat — 7:02 PM\n{said}")]
    assert set(statuses) == {"ask"}


def test_a_later_message_or_another_speakers_doubt_holds_up_nothing():
    text = "Pat: buy 2 medkits\nSam: not again\nPat: can't believe that session"
    assert_reads(text, {"count": 2})


def test_a_cancel_that_is_denied_cancels_nothing():
    assert kinds("Pat: don't cancel the winch") == ["unread"]


def test_a_player_who_speaks_for_another_players_character_is_asked_about():
    for said in ("Mara fixes the radio", "I borrow 20 from Mara"):
        (wish,) = wishes_in(f"Pat: {said}", game())
        assert "Sam's character" in wish.question_text and not wish.questions[0].is_guessed
    assert_reads("Pat: Mara and I fix the radio", {"who": "Mara Voss", "helpers": ["Bo"]})


def test_each_word_says_what_it_was_taken_for():
    (wish,) = wishes_in("Pat: ok Bo gives Cy a hand, sadly", game())
    assert explanation(wish) == [
        *(("ok", "filler"), ("Bo", "who"), ("gives", "task"), ("Cy", "job")),
        *(("a hand", "task"), ("sadly", "unused")),
    ]


@pytest.mark.parametrize(
    ("text", "values", "question"),
    [
        ("Pat: how long to fix the radio", {"item": "Radio", "who": "Bo"}, "Not used"),
        ("Pat: pub crawl", {"name": "Pub crawl", "task": "other"}, "Which task"),
        ("Pat: secretly, a pub crawl", {"secret": "yes"}, "Which task"),
        ("zed: pub crawl", {"task": "other"}, 'Who is "zed"'),
        ("Pat: radio 2h. nvm", {"item": "Radio", "time": "2 hours"}, "taken back"),
    ],
)
def test_any_row_can_be_made_a_wish_with_the_best_guess(text, values, question):
    played = game()
    (row,) = wishes_in(text, played)
    (wish,) = picked_up(played.campaign, NO_HISTORY, row)
    assert wish.is_wish and values.items() <= wish.values.items()
    assert question in wish.question_text

"""The less usual ways to say a wish. Each is what one of the reader's branches is there for."""

import pytest

from tests.engine.chat.crew import (
    CREW,
    ITEMS,
    accept,
    assert_reads,
    game,
    kinds,
    read,
    rows,
    wishes_in,
)
from tests.settling import NO_HISTORY
from tests.support import order
from tracker.engine.chat.reader import picked_up, read_request
from tracker.engine.chat.wishes import UNUSED_WORDS, answered
from tracker.engine.model.events import Request

ASK = {"status": "ask"}
PUMP, HULL, RADIO = ({"item": name} for name in ("Water pump", "Hull plating", "Radio"))
HEADER = "Pat — 7:02 PM\n"
CLINIC = order("Bo", "other", name="Shifts at the clinic", time="2d")
BOS_HULL = order("Bo", "repair", item="Hull plating", time="2d")


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("Pat: fix the radio until it runs for 4h", [{"repeat": True, "hours": 4}]),
        ("Pat: once the winch is done the radio, 2h", [RADIO]),
        ("Pat: if it rains fix the radio, 2h", [RADIO | ASK]),
        ("Pat: since I'm here anyway I'll fix the radio, 2h", [RADIO]),
        ("Sam: fix the radio, then fix the radio", [RADIO, RADIO]),
        ("Pat: radio, 2h\nPat: scratch that, 3 days", [RADIO | {"hours": 24}]),
        ("Sam: radio\nSam: 3 days to the session", [RADIO | {"hours": 0}]),
        ("Sam: radio\nSam: my pc took so long yesterday, 3 days ago", [RADIO | {"hours": 0}]),
        (
            "Pat: Cy fixes the radio, 2h\nPat: he'll fix the hull too, 1d",
            [RADIO, {"who": "Cy"} | ASK],
        ),
        (
            "Pat: Cy fixes the radio, 2h\nPat: he'll fix the hull 1d, then the pump 1d",
            [{}, ASK, ASK],
        ),
        (
            "Pat: Voss fixes the radio\nSam: Mraa fixes the hull",
            [ASK, {"assumed": ["who", "repeat"]}],
        ),
        ("GM: the radio is down\nPat: I'll fix it, 2h", [RADIO | ASK]),
        ("Bo repair Radio\n3 days", [RADIO | ASK, ASK]),
        (f"{HEADER}Sell:\n- 2 medkits", [{"kind": "sell", "count": 2}]),
        (f"{HEADER}- fix the radio, 2d\n- 2 medkits", [{"uses": {}}, {"kind": "buy"} | ASK]),
        ("Sam: fix the radio, Cy mends the hull, 1d, Eli fixes it", [RADIO, HULL, {"who": "Eli"}]),
        ("Sam: fix the radio, then 2 days of glassblowing", [{"hours": 0}, {"hours": 16} | ASK]),
        ("Pat: fix the radio 2h, 2 days of glassblowing", [{"hours": 2}, {"hours": 16} | ASK]),
        ("Pat: build a still and build a raft", [{"item": "still"} | ASK, {"item": "raft"} | ASK]),
        (
            "Pat: fix the radio 2h, Doc helps with the winch",
            [{"helpers": []}, {"kind": "help"} | ASK],
        ),
        ("Pat: fix the radio 2h and go drinking for 2 days", [RADIO, {"task": "other"}]),
        ("Sam: I'll busk at the docks for 2 days, for cash", [{"task": "earn"}]),
        ("Bo other Dance for cash 2h", [{"task": "other", "name": "Dance for cash"}]),
        ('Pat: build a thing "Big Bertha", 2d', [{"item": "Big Bertha"} | ASK]),
        ('Bo repair Radio 1h with "Vane, Jr."', [{"helpers": ["Vane, Jr."]}]),
        ('Pat: "I will fix the radio for about two days"', [RADIO]),
        (
            "Sam: in my spare time I'm flying the ferry for cash",
            [{"name": "Flying the ferry for cash", "routine": True}],
        ),
        ("Sam: getting the gremlins out of the radio, 9 hours", [RADIO | {"hours": 9} | ASK]),
        ("Sam: Plans for the stop (one week):", []),
        ("Sam: inspect the hull, then 2 days on the radio", [{}, RADIO | {"task": "repair"}]),
        ("Sam: I'll water down, 2 hours", [ASK]),
        ("Sam: shift 2 medkits", [{"kind": "sell", "count": 2} | ASK]),
        ("Sam: 2 medkits please", [{"kind": "buy", "count": 2}]),
        ("Sam: I'll drive for the convoy, 3 days at 20 a day", [{"pays": 60} | ASK]),
        ("Sam: I'll stay at the inn, 3 days at 20 a day", [{"cost": 60} | ASK]),
        ("Pat: buy half a dozen medkits", [{"count": 6}]),
        ("Pat: buy two hundred and fifty parts", [{"count": 250} | ASK]),
        ("Pat: buy a few medkits", [{"count": 3, "unused": ["few"]} | ASK]),
        ("Pat: buy 2 med kits", [{"stock": "Medkits"}]),
        ("Pat: buy 2 medkits and a lamp", [{}, {"stock": "lamp"} | ASK]),
        ("Pat: build a still, 2d, 50 bucks", [{"cost": 50} | ASK]),
        ("Pat: radio 2 days and 3 hours on the pump", [{"hours": 16}, PUMP | {"hours": 3}]),
        ("Sam: I'll diagnose and repair the radio", [RADIO | {"task": "diagnose"}, RADIO]),
        ("Pat: I'll take 200 from the kitty", [{"purse": "party", "to": "Bo"} | ASK]),
        ("Pat: get 200 from the kitty", [{"purse": "party", "to": "Bo"} | ASK]),
        ("Pat: drop 200 in the kitty", [{"kind": "give", "to": "party"} | ASK]),
        ("Pat: go to the 10:30 show for 2h", [{"unused": ["10:30"]} | ASK]),
        ("Pat: I'll relax at the rad for 2h", [{"name": "Relax at the rad"}]),
        ("Pat: I'll reapir the radio, 2h", [{"assumed": ["task"]}]),
        ("Pat: study mechanics, 2h", [{"name": "Study Mechanics"}]),
        ("Kim: patch up Eli, 2h", [{"assumed": []}]),
        ("Pat: give Cy 20 and a hand", [{"kind": "give"} | ASK]),
        ("Pat: fix the radio 2h, then buy 2 medkits, Cy", [{}, {"who": "Cy"} | ASK]),
        ("Pat: Bo fixes the radio 2h, Cy", [{"who": "Bo"} | ASK]),
        ('Bo repair Radio 1h note="a, b=c."', [RADIO]),
        ("Pat: fix the radio 2h\nPat: mood = good", [RADIO]),
        ("Pat: fix the hull 1d ||then fix the radio, 2h||", [{"secret": False}, {"secret": True}]),
        (
            "Pat: fix the radio 2h " + "la " * 56 + "buy 2 medkits",
            [RADIO | ASK, {"kind": "buy"}],
        ),
    ],
)
def test_how_it_is_read(text, wishes):
    assert_reads(text, *wishes)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Pat: radio 2h, then hull 3h\nPat: make that 4h", "Is it this one?"),
        (
            "Pat: radio 2h, then hull 3h\nPat: the pump instead, 4h",
            'instead of "Repair Hull plating"',
        ),
        ("Pat: Bo and Cy study mechanics, 2d", "Who teaches?"),
        ("Sam: fix the radio, rolled 18 total", "What did the die show?"),
        ("Pat: fix the radio, a day or two", "How long is"),
        ("Pat: beacon, 2 days", "not damaged"),
        ("Pat: have a look at the radio, 2h", "only a look"),
        ("Pat: I'll build for 2 days", "What is made?"),
        ("Sam: make medkits", "How many are made?"),
        ("Sam: make a fuss", "an item to be made?"),
        ("Pat: buy 2 medkits at 15 each", "price of each?"),
        ("Pat: 2 medkits", "Is this a purchase?"),
        ("Pat: can I borrow 200", "Whose credits"),
        ("Pat: lend me 200", "Whose credits"),
        ("Pat: Bo and Doc help Cy", "Only Bo"),
        ("Pat: radio 2h\nSam: I'll help", "Is it help for Bo"),
        ("Pat: cancel the radio", "No open job fits"),
        ("Kim: I'll study for 2 days", "Which skill?"),
        ("Bo repair Radio 1h cost=1 cost=2", "repeats a key"),
        ("Bo repair Radio 1h. Lovely weather we are having here", "weather"),
        ("Bo elopes, 2 days, with flowers", "flowers"),
    ],
)
def test_what_is_asked(text, question):
    assert question in " ".join(each["question"] or "" for each in read(text)) + str(
        [each.questions for each in wishes_in(text, game())]
    )


@pytest.mark.parametrize(
    "said",
    [
        "I need to fix my life by the next session",
        "I know how to fix the radio",
        "you should go drinking for 2 days",
        "the radio yesterday",
    ],
)
def test_a_remark_is_no_wish(said):
    assert "job" not in kinds(f"Sam: {said}")[:1]


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("Pat: not doing the clinic after all", [{"kind": "cancel", "task": "other"}]),
        ("Pat: cancel my repair", [{"kind": "cancel"} | HULL]),
        ("Pat: cancel the radio repair", [{"kind": "cancel", "item": None} | ASK]),
        ("Pat: I can't drop the hull", []),
        ("Pat: Bo fixes the winch first, 2h", [{"kind": "first", "who": "Bo", "hours": 2}]),
        ("Sam: fix the radio\nSam: scratch that, the hull is worse", []),
    ],
)
def test_an_open_job_is_found_by_any_of_its_words(text, wishes):
    assert_reads(text, *wishes, played=game(CLINIC, BOS_HULL))


def test_several_open_jobs_that_fit_are_a_question():
    assert read("Pat: cancel the hull", game(BOS_HULL, BOS_HULL))[0]["question"] == "Which job?"


def test_a_job_waits_for_someone_who_is_named_without_their_job():
    (outcome,) = accept(game(), "Pat: once Cy is done I'll fix the radio, 2h")
    assert outcome.job.order.after == (1,)


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("fix the tank", {"item": "Fuel tank"}),
        ("fix the port thruster", {"item": "Port main thruster"}),
        ("fix the Magpie's fuel tank", {"item": "Fuel tank"}),
        ("fix the boxes", {"item": "Box"}),
        ("build the heat shield", {"item": "Heat shield Mk 1"}),
        ("fix the pump", {"assumed": ["focus"]}),
    ],
)
def test_an_item_is_found_among_others_like_it(said, values):
    damaged = ("Port main thruster", "Aft main thruster", "Port hatch", "Box", "Water pump")
    items = [
        *({"name": name, "hp": 40} for name in damaged),
        {"name": "Fuel tank", "hp": 40, "group": "The Magpie"},
        {"name": "Water tank"},
        {"name": "Heat shield", "kind": "design"},
    ]
    skills = {"mechanics": {"rating": 45, "specifics": {"pumps": 4}}}
    crew = [CREW[0] | {"skills": skills}, *CREW[1:]]
    played = game(items=[*items, ITEMS[3]], characters=crew)
    assert_reads(f"Pat: {said}, 2h", values, played=played)


def test_a_short_form_of_a_name_is_asked_about_unless_it_is_the_speakers_own():
    played = game(characters=[*CREW, {"name": "Brannoch", "player": "Dani", "credits": 50}])
    assert 'Who is "bran"' in read("Pat: I lend bran 20", played)[0]["question"]
    assert_reads("Dani: bran lends Cy 20", {"purse": "Brannoch", "assumed": ["who"]}, played=played)


def test_a_player_with_two_characters_is_asked_which_and_an_alias_may_hold_a_slash():
    played = game(characters=[*CREW, {"name": "Bee", "player": "Pat", "aliases": ["b/e"]}])
    assert "Which is it?" in read("Pat: buy 2 medkits", played)[0]["question"]
    assert_reads("b/e: buy 2 medkits", {"who": "Bee"}, played=played)


@pytest.mark.parametrize(
    ("words", "sender", "question"),
    [
        ("cancel the winch", "Pat", "doesn't play Cy"),
        ("take 20 from the kitty", "Pat", "party's purse"),
    ],
)
def test_a_request_for_what_is_not_the_senders_is_a_question(words, sender, question):
    (wish,) = read_request(game().campaign, NO_HISTORY, Request("key", 1, "pat", words, sender))
    assert question in str(wish.questions)


def test_a_wish_takes_only_so_many_later_details():
    first, *rest = rows("Pat: fix the radio" + "".join(f"\nPat: make that {n}h" for n in range(40)))
    assert first["time_s"] < 39 * 3600 and "unread" in [row["kind"] for row in rest]


def test_the_words_of_a_wish_in_two_lines_stay_apart():
    assert read(f"{HEADER}fix the radio\n2 days")[0]["words"] == "fix the radio 2 days"


def test_a_short_line_above_a_speakers_next_time_is_no_name():
    assert_reads(f"{HEADER}hi\nok\n[7:03 PM]\nbuy 2 medkits", {"who": "Bo"})


def test_confirmed_words_are_no_longer_unused():
    (wish,) = wishes_in("Pat: buy 2 medkits, sadly", game())
    assert wish.unused and not answered(wish, UNUSED_WORDS, UNUSED_WORDS.answers[0]).unused


def test_a_remark_in_a_secret_message_is_secret_when_it_is_made_a_wish():
    played = game()
    row = wishes_in(f"{HEADER}Bo elopes\nkeep it quiet, would you", played)[0]
    assert picked_up(played.campaign, NO_HISTORY, row)[0].is_set("secret")


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("I'm sending Cy the 20 I owe him", "ready"),
        ("I give 20 to Cy off what I owe", "ready"),
        ("I pay Cy 20", "ready"),
        ("I pay him back the 20", "ask"),
    ],
)
def test_a_repayment_goes_from_the_debtor_to_the_creditor(said, status):
    debts = [{"who": "Bo", "to": "Cy", "credits": 20}]
    repayment = {"purse": "Bo", "to": "Cy", "credits": 20, "repay": True, "status": status}
    assert_reads(f"Pat: {said}", repayment, played=game(campaign={"debts": debts}))


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("cooking dinner for the night shift, 1 day", "Cooking dinner for the night shift"),
        ("Bo visits the zoo in the meantime, 1 day", "Visits the zoo"),
    ],
)
def test_a_name_is_a_whole_phrase(said, name):
    (wish,) = read(f"Pat: {said}")
    assert (wish["name"], wish["task"], wish["hours"]) == (name, "other", 8)


def test_first_moves_no_job_on_another_item():
    played = game(order("Bo", "repair", name="Fix the hull", item="Hull plating", time="2d"))
    assert_reads("Pat: port engine first, 8 hours to fix", {"item": "Port engine"}, played=played)


def test_a_very_short_name_inside_a_handle_does_not_make_it_the_likeliest():
    (wish,) = wishes_in("<hambone> Doc here, I'll buy 2 medkits", game())[-1:]
    assert [each.answers[0].label for each in wish.questions if each.key == "speaker"] == ["Doc"]


def test_time_on_someone_who_is_wounded_is_a_treatment():
    (wish,) = read("Kim: 6 hours on Eli")
    assert (wish["task"], wish["patient"], wish["hours"]) == ("treat", "Eli", 6)


def test_something_unlisted_that_is_picked_up_is_a_purchase_of_its_own():
    shifts, purchase = read("Kim: 5 days of paid shifts and picks up a crowbar, 30 cr")
    assert (shifts["pays"], purchase["kind"], purchase["stock"]) == (None, "buy", "crowbar")


def test_work_for_when_they_have_nothing_else_on_is_a_routine():
    (wish,) = read("Sam: when she's got nothing else on she takes odd jobs")
    assert (wish["task"], wish["routine"]) == ("earn", True)


def test_enter_does_not_take_an_item_beside_unknown_words_for_a_repair():
    (wish,) = wishes_in("Pat: Bo puts a tracker on the radio, 2h", game())
    assert (wish.questions[-1].text, wish.questions[-1].is_guessed) == (
        "What is done to Radio?",
        False,
    )

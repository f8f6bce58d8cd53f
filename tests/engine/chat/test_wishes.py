"""What players' words mean."""

import pytest

from tests.engine.chat.crew import CREW, accept, assert_reads, game, read
from tests.support import order

ASK = {"status": "ask"}
PUMP, HULL, RADIO = ({"item": name} for name in ("Water pump", "Hull plating", "Radio"))


@pytest.mark.parametrize(
    ("said", "hours"),
    [
        ("half a day", 4),
        ("a day and a half", 12),
        ("a couple of weeks", 112),
        ("twenty one days", 168),
        ("like 10 hrs", 10),
        ("4 hours a day for 5 days", 20),
        ("a fortnight", 112),
        ("two and a half hours", 2.5),
        ("1 day and 4 hours", 12),
        ("all week", 56),
        ("2d 👍", 16),
        ("3 dyas", 24),
    ],
)
def test_times_are_read_as_people_say_them(said, hours):
    assert_reads(f"Pat: gonna fix the pump, {said}", PUMP | {"hours": hours})


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("Pat: Radio. 3 days.", [RADIO | {"task": "repair", "hours": 24}]),
        ("Pat: fix the hull 1d, then the radio 2h", [HULL, RADIO | {"hours": 2}]),
        ("Pat: 2 days on the hull and 1 on the radio", [HULL, RADIO | {"hours": 8}]),
        ("Pat: hull and radio, 2 days each", [HULL | {"hours": 16}, RADIO | {"hours": 16}]),
        ("Pat: the radio is shot. I'll fix it, 4 hours", [RADIO | {"hours": 4}]),
        ("Pat: me and Cy on the hull, 2 days", [{"who": "Bo", "helpers": ["Cy"]}]),
        ("Pat: hull, 2 days. Cy assisting", [{"who": "Bo", "helpers": ["Cy"]}]),
        ("Pat: can we put Cy on the hull? 2 days should do it", [{"who": "Cy", "hours": 16}]),
        ("Pat  7:02 PM\nCy - hull, 1d\nradio - Bo Jr - 2h", [{"who": "Cy"}, {"who": "Bo Jr"}]),
        ("Pat  7:02 PM\nCy\n1. hull, 1d\nBo Jr:\n1. radio, 2h", [{"who": "Cy"}, {"who": "Bo Jr"}]),
        ("Pat: fix the hull plaitng, 1d", [HULL | {"assumed": ["item"]}]),
        ("Pat: can Cy teach Bo Jr mechanics, 10 hrs", [{"who": "Bo Jr", "teacher": "Cy"}]),
        ("Pat: Bo Jr trains mechanics 2d", [{"task": "study", "assumed": ["points"]}]),
        ("Pat: Bo Jr takes a formal course in mechanics, 2w", [{"task": "training"}]),
        ("Pat: build a still, 2 days", [{"task": "construct", "item": "still"}]),
        ("Sam: make 5 medkits", [{"task": "craft", "stock": "Medkits", "count": 5}]),
        ("Sam: fix the radio", [{"repeat": True, "assumed": ["repeat"]}]),
        ("Pat: fix the radio until it works, 4h", [{"repeat": True, "routine": False}]),
        ("Sam: fix the radio, rolled 17 + 9 = 26", [{"rolls": [17]}]),
        ("Sam: rest of the time I'm at the docks for cash", [{"task": "earn", "routine": True}]),
        ("Sam: work at the docks until we leave", [{"task": "earn", "routine": True, "hours": 56}]),
        ("Sam: radio. rest of the time I'm at the docks for cash", [RADIO, {"task": "earn"}]),
        ("Sam: off to Port Vesk for a week", [{"task": "other", "hours": 56}]),
        ("Kim: patch up Eli, 2h", [{"task": "treat", "patient": "Eli", "skill": "first_aid"}]),
        ("Kim: persuade check on the mayor, 1h", [{"task": "check", "assumed": ["dc"]}]),
        ("Pat: once I'm healed I'll fix the radio, 2h", [RADIO]),
        ("Pat: I'll give Cy a hand", [{"kind": "help", "to": "Cy", "item": "Winch"}]),
        ("Pat: I'll help Mara with the radio\nSam: radio", [{"kind": "help"} | RADIO, RADIO]),
        ("Pat: take Cy off the winch", [{"kind": "cancel", "who": "Cy", "item": "Winch"}]),
        ("Pat: winch first!!", [{"kind": "first", "item": "Winch"}]),
        ("Sam: radio asap", [{"kind": "first", "task": "repair"} | RADIO]),
        ("Pat: can I get 20 spare parts with my own money", [{"count": 20, "purse": "Bo"}]),
        ("Pat: buy a dozen medkits and 3 parts", [{"count": 12}, {"count": 3, "purse": "party"}]),
        ("Pat: sell all the medkits", [{"kind": "sell", "count": 4}]),
        ("Pat: sell the remaining medkits", [{"kind": "sell", "count": 4}]),
        ("Pat: I lend Cy 200", [{"purse": "Bo", "to": "Cy", "credits": 200, "loan": True}]),
        ("Pat: I'll put 50 in the kitty", [{"purse": "Bo", "to": "party", "loan": False}]),
        ("Sam: borrowing 300 from the ship's fund", [{"purse": "party", "to": "Mara Voss"}]),
        ("Pat: radio, 5 hrs\nPat: actually make that 8", [RADIO | {"hours": 8}]),
        ("Pat: radio\nGM: how long?\nPat: 3 days", [RADIO | {"hours": 24}]),
        ("Pat: radio, 5 hrs\nPat: actually do the hull instead, 2h", [HULL]),
        ("Pat: radio 5h, then hull 1d\nPat: nvm, forget the radio", [HULL]),
        ("Pat: fix the hull w/ Cy, 1d", [HULL | {"helpers": ["Cy"]}]),
        ("Pat: the hull's a mess. Cy's on it, 4 days", [HULL | {"who": "Cy", "hours": 32}]),
        ("Pat: Bo rests for the last week", [{"task": "other", "hours": 56}]),
        ("Pat: can I lend Cy 20 so he stops whining", [{"credits": 20, "loan": True}]),
    ],
)
def test_a_clear_wish_is_ready(text, wishes):
    assert_reads(text, *wishes)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Pat: I'll fix the hull 1d if we have the parts", 'Not used: "if we have", "parts"'),
        ("Pat: if the parts are cheap, hull, 1d", 'Not used: "if"'),
        ("Pat: hull or radio, 1d", 'Not used: "or radio"'),
        ("Pat: go to the yard and fix the hull for 2 days", 'Not used: "go", "yard"'),
        ("Pat: fix the hull but not the radio, 1d", 'Not used: "but not", "radio"'),
        ("Pat: might fix the hull, 1d", '"might"'),
        ("Pat: fix the hull, 2-3 days", "How long is"),
        ("Sam: I could fix the radio but I won't", "won't"),
        ("Sam: fix the radio without Cy", '"without Cy"'),
        ("Sam: fix the radio, rolled 23", "not on a d20"),
        ("Sam: fix the radio every morning", "can't be a routine"),
        ("Pat: odd jobs for cash, 3 days", "What does it pay"),
        ("Pat: learn piloting, 3 days", "Add it at 0"),
        ("Pat: I'll help whoever needs it", "Which job"),
        ("Pat: buy a plasma cutter", "not listed"),
        ("Pat: buy some medkits", "How many"),
        ("Pat: I pay the guard 50 from the kitty", "outside the crew"),
        ("Pat: I lend Cy 900", "below zero"),
        ("Pat: I chip in 100", "Who gets"),
        ("Pat: give Cy a 50cr bonus", "Whose credits"),
        ("Pat: radio, 1d\nPat: wait no, Cy can do the radio", 'Not used: "wait no"'),
    ],
)
def test_what_is_left_over_is_a_question(text, question):
    (wish,) = read(text)
    assert question in wish["question"]


@pytest.mark.parametrize(
    "said",
    [
        "great session everyone!",
        "remember when Bo tried to fix the radio with a spoon",
        "how long does it take to fix the hull?",
        "did we ever fix the radio",
        "the hull is at 40",
        "someone should fix the radio",
        "I can't fix the radio",
        "I never said I'd fix the radio",
        "I fixed the radio in 2 hours last time",
        "we have 5 medkits",
        "I'll be 10 minutes late",
        "radio, 2 days. nvm, scratch that",
    ],
)
def test_small_talk_holds_no_wish(said):
    assert read(f"Sam: {said}") == []


def test_one_time_for_two_jobs_is_a_question_about_both():
    assert_reads("Sam: fix the hull and the radio, 4 days", HULL | ASK, RADIO | ASK)


def test_a_time_comes_from_the_last_job_of_its_kind():
    played = game(order("Bo", "repair", item="Radio", time="6h"))
    assert_reads("Pat: radio again", {"hours": 6, "assumed": ["time"]}, played=played)
    assert_reads("Pat: fix the hull", ASK, played=played)


@pytest.mark.parametrize(("rating", "skill"), [(90, "mechanics"), (30, "engineering")])
def test_the_likelier_of_two_skills_is_taken(rating, skill):
    # Against DC 16, a bonus of 9 succeeds on 7 to 20, which is 70%.
    skills = {"mechanics": {"rating": rating}, "engineering": {"bonus": 9}}
    ace = {"name": "Ace", "tools": ["toolkit", "engineering kit"], "skills": skills}
    played = game(characters=[*CREW, ace])
    assert_reads("Ace fix Radio 1h", {"skill": skill, "assumed": ["skill"]}, played=played)


def settled(text, *answers):
    """The game once each answer is given to the first open question, and all is accepted."""
    played = game()
    accept(played, text, *answers)
    return played.campaign


def test_answers_settle_a_wish():
    campaign = settled("Pat: learn piloting", "", "3 days")
    assert campaign.character("Bo").skills["piloting"].score == 0
    assert campaign.jobs[2].order.time == 3 * 8 * 3600
    campaign = settled("Pat: buy 2 lamps", "30")
    assert (campaign.stock_line("lamps").count, campaign.credits) == (2, 940)
    assert settled("Pat: I pay the guard 50", "").character("Bo").credits == 450


def test_a_job_keeps_the_words_and_waits_for_the_job_that_they_name():
    words = "once the winch is done I'll fix the radio, 2h"
    job = settled(f"Pat: {words}").jobs[2]
    assert (job.order.after, job.order.gm_note) == ((1,), f"Pat: {words}")


def test_first_help_and_cancel_act_on_the_queue():
    campaign = settled("Sam: radio first!\nPat: I'll help Cy")
    assert [job.name for job in campaign.open_jobs()] == ["Repair Radio", "Free the winch"]
    assert campaign.jobs[1].order.helpers == (campaign.character("Bo").id,)
    assert settled("Pat: cancel the winch").open_jobs() == []


def test_a_stated_amount_is_the_jobs_own_pay_or_cost():
    order = settled("Sam: courier job for a week, pays 120").jobs[2].order
    assert (order.task, order.pays, order.cost) == ("other", 120, None)
    order = settled("Pat: build a still, 5 days, costs 150").jobs[2].order
    assert (order.pays, order.cost) == (0, 150)


def test_what_a_character_pays_is_never_their_income():
    visit, payment = read("Pat: Bo visits the spa for 2 days and pays 50")
    assert (visit["status"], payment["kind"], payment["status"]) == ("ready", "give", "ask")


@pytest.mark.parametrize("build", ["then builds it", "then builds the drone"])
def test_a_build_of_what_was_designed_is_from_that_design(build):
    campaign = settled(f"Pat: Bo designs a drone for 2 weeks, {build}, 5 days")
    design, construct = campaign.jobs[2].order, campaign.jobs[3].order
    assert construct.design == design.item
    assert campaign.name_of(construct.item) == "drone Mk 1"


def test_a_job_that_can_never_start_has_a_warning():
    unequipped = {"name": "Ned", "skills": {"mechanics": {"rating": 50}}}
    (wish,) = read("Ned repair Radio 1d", game(characters=[*CREW, unequipped]))
    assert "toolkit" in wish["warnings"][0]


def test_a_character_whose_player_is_npc_is_not_of_the_usual_party():
    campaign = game(characters=[*CREW, {"name": "Hanno", "player": "NPC"}]).campaign
    assert [each.name for each in campaign.adventurers()] == ["Bo", "Mara Voss", "Doc"]


def test_the_words_that_make_a_routine_are_no_part_of_its_name():
    assert settled("Sam: odd jobs the rest of the month").jobs[2].name == "Odd jobs"

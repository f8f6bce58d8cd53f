"""A job's parts, pay and end, rolls from a bot, and jobs that follow earlier ones."""

import pytest

from tests.engine.chat.crew import CREW, accept, assert_reads, game, read, rows
from tests.support import advance, at, do, order
from tracker.engine.values.clock import DAY, MINUTE
from tracker.text.jobs import warnings

DOCKS = "Sam: rest of the time I'm at the docks for cash"
CALENDAR = {
    "months": {"Frost": 30, "Thaw": 28},
    "weekdays": ["A", "B", "C", "D", "E"],
    "start": "9 Frost 1",
}
POOR = [each | {"credits": 0} for each in CREW]


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("fix the radio, 2 days, uses 4 spare parts", {"uses": {"Spare parts": 4}}),
        ("fix the radio for 2 days using a medkit", {"uses": {"Medkits": 1}}),
        ("fix the radio, 2 days, needs 4 parts", {"uses": {"Spare parts": 4}}),
        (
            "build a still. 10 days, 2 spare parts and 400 cr",
            {"uses": {"Spare parts": 2}, "cost": 400},
        ),
        ("build a still, 2 days, 45 for materials", {"cost": 45, "pays": None}),
        ("haul freight for 10 days, 30 a day", {"task": "other", "pays": 300}),
        ("haul freight for 2 weeks, pays $100 per week", {"task": "other", "pays": 200}),
        ("back to bouncing, 10 days for 250", {"task": "other", "pays": 250}),
        ("work as a mechanic using mechanics, 10 days for 250", {"task": "check", "pays": 250}),
        ("in my spare time I haul freight, 30 credits a day", {"routine": True, "pays": 210}),
        ("stay at the inn for 10 days, costs 3 a night", {"cost": 30, "pays": None}),
        ("haul freight for 2 days, 30 a day, for the kitty", {"purse": "party"}),
        ("fix the radio 2h: 1d100 + 7 ⇒ (10) + 7 = 17", {"rolls": [10]}),
        ("fix the radio 2h. Mechanics: 1d100 (10) + 7 = `17`", {"rolls": [10]}),
        ("fix the radio 2h. My mechanics roll was an 18", {"rolls": [18]}),
        ("fix the radio 2h, rolled 58 and a 20", {"rolls": [58, 20]}),
        ("fix the radio 2h, rolled 14 + 3", {"rolls": [14]}),
        ("fix the radio 2h, with help from Cy and Doc", {"helpers": ["Cy", "Doc"]}),
    ],
)
def test_what_a_job_uses_costs_pays_and_rolls(said, values):
    assert_reads(f"Pat: {said}", values)


@pytest.mark.parametrize(
    "said", ["stay at the inn for 10 days, 30 a day", "fix the radio, 10 days for 300"]
)
def test_an_amount_with_no_word_for_paid_work_is_pay_or_a_cost_as_the_gm_says(said):
    for answer, expected in (("pay", (300, None)), ("a cost", (0, 300))):
        (outcome,) = accept(game(), f"Pat: {said}", answer)
        assert (outcome.job.order.pays, outcome.job.order.cost) == expected


def test_a_rate_follows_the_time_that_the_gm_gives():
    (outcome,) = accept(game(), "Pat: I'll haul freight, 30 a day", "4 days")
    assert outcome.job.order.pays == 120
    assert "in all" in read("Pat: haul freight for 1d6 days, 30 a day")[0]["question"]


@pytest.mark.parametrize(
    ("said", "values"),
    [
        ("I bought 3 medkits", {"kind": "buy", "count": 3}),
        ("Bo spent 3 days on the radio", {"task": "repair", "hours": 24}),
        ("I paid Cy 20", {"kind": "give", "to": "Cy"}),
        ("I fixed the radio, 2h", {"task": "repair", "item": "Radio"}),
    ],
)
def test_the_past_tense_is_the_same_wish_to_be_confirmed(said, values):
    assert_reads(f"Pat: {said}", values | {"status": "ask"})


def test_pay_goes_where_the_last_pay_went_or_else_to_a_worker_whose_crew_has_purses():
    freight = "Pat: haul freight for 2 days, pays 50"
    assert_reads(freight, {"purse": "party", "assumed": ["purse"]}, played=game(characters=POOR))
    assert_reads(freight, {"purse": "Bo", "assumed": ["purse"]})
    assert_reads(f"{freight}, costs 5", {"purse": "party"})
    paid_the_party = game(order("Bo", "other", time="1d", pays=5))
    assert_reads(freight, {"purse": "party"}, played=paid_the_party)


@pytest.mark.parametrize(
    ("said", "tables", "end"),
    [
        ("rest of the month", {}, at("day 31 08:00")),
        ("rest of the week", {}, at("day 8 08:00")),
        ("the rest of the month", {"calendar": CALENDAR}, 22 * DAY - MINUTE),
        ("the rest of the week", {"calendar": CALENDAR}, 5 * DAY - MINUTE),
        ("until day 28", {}, 28 * DAY - MINUTE),
        ("until we leave", {}, None),
        (
            "until we leave",
            {
                "reminders": [
                    {"at": "day 3 08:00", "text": "Ambush"},
                    {"at": "day 4 08:00", "text": "Market", "public": True, "every": "1w"},
                    {"at": "day 20 08:00", "text": "Convoy", "public": True},
                ]
            },
            at("day 20 08:00"),
        ),
    ],
)
def test_a_routine_ends_when_the_words_say(said, tables, end):
    text = f"Sam: I'll work at the docks for cash {said}"
    assert_reads(text, {"routine": True, "until_s": end}, played=game(**tables))


def test_an_end_that_is_not_understood_is_unused():
    assert read("Sam: work at the docks until the rains come")[0]["unused"] == [
        "until",
        "rains",
        "come",
    ]


def test_resting_needs_no_job_for_someone_who_is_away():
    (row,) = rows("Eli: resting until I'm healed")
    assert (row["kind"], row["note"]) == ("settled", "Eli is away until day 9 00:00 anyway")


def test_a_rest_is_not_put_on_top_of_an_absence_unasked():
    (wish,) = read("Eli: resting for 2 days")
    assert wish["question"] == "Eli is away until day 9 00:00 anyway. Rest after that too?"


@pytest.mark.parametrize(
    ("answers", "routine"), [(["each week"], True), (["once, in all", "4 weeks"], False)]
)
def test_a_sum_for_a_routine_is_paid_as_often_as_the_gm_says(answers, routine):
    said = "Pat: I spend the rest of the month working at the docks for 300 credits"
    assert read(said)[0]["question"] == "Is the 300 cr paid each week, or once?"
    (outcome,) = accept(game(), said, *answers)
    assert (outcome.job.order.pays, outcome.job.order.routine) == (300, routine)


def at_the_docks():
    played = game()
    accept(played, DOCKS)
    advance(played, "10d")
    return played


def routines(played):
    advance(played, "1d")
    return [(job.name, job.state) for job in played.campaign.jobs.values() if job.order.routine]


def test_a_new_routine_cancels_the_old_one_with_its_part_pay():
    played = at_the_docks()
    earned = played.campaign.jobs[2].earned
    (outcome,) = accept(played, "Sam: in my spare time I'm flying the ferry for cash")
    assert [job.number for job in outcome.replaced] == [2]
    assert played.campaign.jobs[2].earned > earned
    assert dict(routines(played)) == {
        "Flying the ferry for cash": "working",
        "Work at the docks for cash": "cancelled",
    }


@pytest.mark.parametrize(
    "said", ["until day 40 I'm flying for cash", "secretly I'm flying for cash from now on"]
)
def test_a_routine_that_ends_or_is_secret_only_goes_ahead_of_the_old_one(said):
    played = at_the_docks()
    accept(played, f"Sam: {said}")
    assert routines(played) == [
        ("Flying for cash", "working"),
        ("Work at the docks for cash", "queued"),
    ]


@pytest.mark.parametrize(("answer", "state"), [("", "queued"), ("cancel it", "cancelled")])
def test_a_routine_that_does_not_pay_asks_before_it_replaces_one_that_does(answer, state):
    played = at_the_docks()
    accept(played, "Sam: I'm carousing in my spare time", answer)
    assert dict(routines(played)) == {"Carousing": "working", "Work at the docks for cash": state}


def test_a_routine_behind_one_with_no_end_has_a_warning():
    _, second = read(f"{DOCKS}\nSam: I'm carousing in my spare time")
    assert "won't run" in second["warnings"][0]
    played = at_the_docks()
    job = do(played, "add_job", order("Mara Voss", "other", time="1d", routine="yes"))
    assert "won't run" in warnings(played.campaign, job)[0]


def test_same_as_last_time_proposes_the_jobs_that_can_be_done_again():
    played = game()
    accept(played, "Sam: visit my aunt for a day")
    advance(played, "2d")
    accept(
        played,
        "Sam: fix the radio, then work at the docks for a week, then secretly sleep for a day",
    )
    accept(played, "Sam: I'm carousing in my spare time")
    dropped = do(played, "add_job", order("Mara Voss", "other", time="1d"))
    do(played, "cancel_job", dropped.number)
    advance(played, "20d")
    accept(played, "Sam: visit my uncle for a day")
    earn, sleep = {"task": "earn", "hours": 56}, {"name": "Sleep", "secret": True}
    assert_reads("Sam: same as last time", earn, sleep, played=played)
    assert_reads("Sam: same again, and buy 2 medkits", earn, sleep, {"kind": "buy"}, played=played)
    assert_reads("Sam: fix the hull, same as last time", {"status": "ask"}, played=played)
    assert len(accept(played, "Sam: same as last time")) == 2
    assert read("Sam: same as last time", played) == []


def test_same_as_last_time_with_no_last_time_is_a_question():
    assert "no job from last time" in read("Sam: same as last time")[0]["question"]


@pytest.mark.parametrize(
    ("said", "hours", "uses", "assumed"),
    [
        ("fix the radio", 24, {"Spare parts": 4}, ["time", "uses"]),
        ("fix the radio, 2h", 2, {"Spare parts": 4}, ["uses"]),
        ("fix the radio using a medkit", 24, {"Medkits": 1}, ["time"]),
    ],
)
def test_a_repair_shows_its_items_time_and_parts_as_assumed(said, hours, uses, assumed):
    radio = {"name": "Radio", "hp": 40, "repair_time": "3d", "repair_uses": "Spare parts=4"}
    played = game(items=[radio, {"name": "Winch", "hp": 40}])
    assert_reads(f"Bo: {said}", {"hours": hours, "uses": uses, "assumed": assumed}, played=played)

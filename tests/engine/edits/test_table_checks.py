import pytest

from tests.support import advance, job, order, play_with, refused, run_out, state
from tracker.engine.clock import HOUR
from tracker.engine.edits import decisions, queueing
from tracker.engine.edits.jobs import check_now

TABLES = {
    "items": [{"name": "Pump", "hp": 40, "value": 100, "faults": [{}]}],
    "campaign": {"credits": 500},
}


@pytest.mark.parametrize(
    "given",
    [
        order("Cy", "repair", item="Pump", time="20h", rolls=[53]),
        order("Dee", "design", time="1h", rolls=[99]),
        order("Eli", "repair", item="Pump", repeat=True, cost=7),
        order("Eli", "diagnose", item="Pump", grade="manual", take=20),
        order("Eli", "disable", item="Pump", grade="tricky"),
        order("Eli", "craft", value=200),
    ],
)
def test_a_check_does_what_the_queued_job_would_and_leaves_the_clock_alone(given):
    queued, play = run_out(given, **TABLES), play_with(**TABLES)
    play.auto = True
    checked, expected = check_now(play, given), job(queued, 1)
    assert (checked.result, checked.worked, checked.spent) == (
        expected.result,
        expected.worked,
        expected.spent,
    )
    assert play.campaign.items == queued.campaign.items
    assert [(e.kind, e.roll) for e in play.events if e.kind != "added"] == [
        (e.kind, e.roll) for e in queued.events
    ]
    assert play.campaign.clock == checked.ended == 8 * HOUR


def test_a_check_ignores_the_shift_and_the_queue():
    play = play_with(order("Eli", "other", time="3d"))
    advance(play, "14h")
    assert check_now(play, {"who": "Eli", "task": "lock", "rolls": "11"}).result == "done"
    assert (state(play, 1), job(play, 1).worked) == ("working", 8 * HOUR)


def test_a_check_may_ask_for_its_die_and_its_decision():
    play = play_with(campaign={"dice": "ask"})
    check_now(play, order("Cy", "repair", time="2h"))
    with refused("check at the table"):
        queueing.move_job(play, 1, 1)
    decisions.type_dice(play, 1, ["1"])
    decisions.decide(play, 1, "time")
    assert (job(play, 1).result, job(play, 1).worked, play.campaign.clock) == (
        "done",
        HOUR,
        8 * HOUR,
    )


def test_a_check_that_would_be_blocked_is_refused():
    with refused("Cy can't do that now", "no welder"):
        check_now(play_with(), order("Cy", "repair", time="2h", tools="welder"))


def test_a_check_that_destroys_an_item_stops_the_work_on_it():
    mine = {"name": "Mine", "conditions": ["sensors"]}
    play = play_with(order("Cy", "modify", item="Mine", time="4h", rolls=[40]), items=[mine])
    advance(play, "1h")
    check_now(play, order("Eli", "disarm_bomb", item="Mine"))
    assert state(play, 1) == "blocked"

import pytest

from tests.support import advance, game_with, job, order, refused, run_out, state
from tracker.engine.edits import clock as clock_edits
from tracker.engine.edits import queue as queue_edits
from tracker.engine.edits.jobs import check_now
from tracker.engine.values.clock import HOUR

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
    queued, game = run_out(given, **TABLES), game_with(**TABLES)
    game.auto = True
    checked, expected = check_now(game, given), job(queued, 1)
    assert (checked.result, checked.worked, checked.spent) == (
        expected.result,
        expected.worked,
        expected.spent,
    )
    assert game.campaign.items == queued.campaign.items
    assert [(e.kind, e.roll) for e in game.events if e.kind != "added"] == [
        (e.kind, e.roll) for e in queued.events
    ]
    assert game.campaign.clock == checked.ended == 8 * HOUR


def test_a_check_ignores_the_shift_and_the_queue():
    game = game_with(order("Eli", "other", time="3d"))
    advance(game, "14h")
    assert check_now(game, {"who": "Eli", "task": "lock", "rolls": "11"}).result == "done"
    assert (state(game, 1), job(game, 1).worked) == ("working", 8 * HOUR)


def test_a_check_may_ask_for_its_die_and_its_decision():
    game = game_with(campaign={"dice": "ask"})
    check_now(game, order("Cy", "repair", time="2h"))
    with refused("check at the table"):
        queue_edits.move_job(game, 1, 1)
    clock_edits.type_dice(game, 1, ["1"])
    clock_edits.decide(game, 1, "time")
    assert (job(game, 1).result, job(game, 1).worked, game.campaign.clock) == (
        "done",
        HOUR,
        8 * HOUR,
    )


def test_a_check_that_would_be_blocked_is_refused():
    with refused("Cy can't do that now", "no welder"):
        check_now(game_with(), order("Cy", "repair", time="2h", tools="welder"))


def test_a_check_that_destroys_an_item_stops_the_work_on_it():
    mine = {"name": "Mine", "conditions": ["sensors"]}
    game = game_with(order("Cy", "modify", item="Mine", time="4h", rolls=[40]), items=[mine])
    advance(game, "1h")
    check_now(game, order("Eli", "disarm_bomb", item="Mine"))
    assert state(game, 1) == "blocked"

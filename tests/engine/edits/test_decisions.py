from tests.support import advance, at, game_with, order, refused, state
from tracker.engine.edits import clock as clock_edits
from tracker.engine.edits import queue as queue_edits
from tracker.engine.resolution import tick


def test_next_goes_to_the_next_end_of_a_job_and_starts_nothing_there():
    game = game_with(
        order("Cy", "repair", time="8h", rolls=[53, 40]), order("Cy", "other", time="1h")
    )
    assert clock_edits.advance(game, None) == tick.Stop.JOB_ENDED
    assert (game.campaign.clock, state(game, 2)) == (at("day 2 10:00"), "queued")


def test_next_is_refused_when_no_job_can_end():
    with refused("queue is empty"):
        clock_edits.advance(game_with(), None)
    game = game_with(order("Bo", "other", time="1h", cost=1), order("Cy", "other", time="1h"))
    queue_edits.pause_job(game, 2)
    with refused("blocked or paused"):
        clock_edits.advance(game, None)


def test_next_stays_put_when_a_default_answer_ends_a_job():
    game = game_with(order("Cy", "repair", time="1h", rolls=[99]), order("Bo", "other", time="5h"))
    advance(game, "1d")
    with refused("waits for a decision"):
        clock_edits.advance(game, None)
    game.auto = True
    assert (clock_edits.advance(game, None), game.campaign.clock) == (
        tick.Stop.JOB_ENDED,
        at("day 1 09:00"),
    )


def test_only_an_open_decision_takes_an_answer_and_only_one_of_its_options():
    game = game_with(order("Cy", "repair", time="1h", rolls=[1]), order("Bo", "other", time="5h"))
    advance(game, "1d")
    with refused("#2 Other has no open decision", "#1 Repair"):
        clock_edits.decide(game, 2, "time")
    with refused("both", "time or quality"):
        clock_edits.decide(game, 1, "both")

"""Pausing, cancelling, reassigning, moving, removing, duplicating and retrying jobs."""

import pytest

from tests.support import advance, at, game_with, job, named, order, reason, refused, run_out, state
from tracker.engine.edits import characters, jobs
from tracker.engine.edits import items as item_edits
from tracker.engine.edits import queue as queue_edits
from tracker.engine.values.clock import HOUR, MINUTE


def chore(who="Bo", **keys):
    return order(who, "other", **{"time": "1h"} | keys)


def queue(game):
    return [each.number for each in game.campaign.open_jobs()]


def test_a_pause_frees_the_worker_and_tools_and_keeps_the_work_and_the_roll():
    game = game_with(
        order("Cy", "repair", time="6h", tools=["welder"], cost=5, rolls=[40, 99]),
        chore("Cy", time="3h", tools=["welder"]),
        campaign={"tools": {"welder": 1}, "credits": 5},
    )
    advance(game, "2h")
    queue_edits.pause_job(game, 1)
    with refused("already paused"):
        queue_edits.pause_job(game, 1)
    advance(game, "1h")
    queue_edits.resume_job(game, 1)
    advance(game, "2d")
    assert (job(game, 2).ended, job(game, 1).ended) == (at("day 1 13:00"), at("day 2 09:00"))
    assert job(game, 1).result == "done"


@pytest.mark.parametrize(("worked", "left"), [("2h", 6 * HOUR), ("7h", 2 * HOUR)])
def test_a_new_worker_rolls_for_what_is_left_and_at_least_a_quarter(worked, left):
    game = game_with(order("Bo", "repair", time="8h", rolls=[90, 60]))
    advance(game, worked)
    before = job(game, 1).worked
    queue_edits.assign_job(game, 1, "ada")
    advance(game, "1w")
    assert (job(game, 1).result, job(game, 1).worked - before) == ("done", left)


def test_a_reassigned_repair_pays_nothing_twice_and_loses_the_maker_s_speed():
    crew = [{"name": name, "skills": {"engineering": {"bonus": 20}}} for name in ("Eli", "Fay")]
    game = game_with(
        order("Eli", "repair", item="Pump", rolls=[9, 9]),
        characters=crew,
        items=[{"name": "Pump", "hp": 20, "value": 100, "crafted_by": "Eli"}],
        campaign={"credits": 100},
    )
    advance(game, "10m")
    queue_edits.assign_job(game, 1, "Fay")
    advance(game, "1d")
    assert (job(game, 1).worked, job(game, 1).spent) == (60 * MINUTE, 40)


@pytest.mark.parametrize(
    ("who", "cause"), [("Bo", "already has"), ("Eli", "no Mechanics"), ("Zed", "Zed")]
)
def test_a_job_goes_only_to_someone_else_who_can_do_it(who, cause):
    with refused("who", cause):
        queue_edits.assign_job(game_with(order("Bo", "repair", time="1h")), 1, who)


def test_moving_a_job_changes_who_starts_next_but_interrupts_nobody():
    game = game_with(chore(), chore(), chore())
    advance(game, "1m")
    queue_edits.move_job(game, 3, 1)
    assert queue(game) == [3, 1, 2]
    with refused("position", "1 to 3"):
        queue_edits.move_job(game, 3, 4)
    advance(game, "1d")
    assert [job(game, n).ended // HOUR for n in (1, 2, 3)] == [9, 11, 10]


@pytest.mark.parametrize(
    ("position", "expected", "moved"),
    [
        (1, [6, 1, 2, 3, 4, 5], {6}),
        (2, [1, 6, 2, 3, 4, 5], {1, 6}),
        (5, [1, 2, 3, 4, 6, 5], {5, 6}),
    ],
)
def test_a_move_changes_few_jobs_since_undo_keeps_a_copy_of_each(position, expected, moved):
    game = game_with(*(chore() for _ in range(6)))
    before = {number: each.place for number, each in game.campaign.jobs.items()}
    queue_edits.move_job(game, 6, position)
    assert queue(game) == expected
    assert {number for number in before if job(game, number).place != before[number]} == moved


def test_a_retry_of_a_job_that_was_moved_to_the_front_follows_one_that_was_moved_there_later():
    game = game_with(chore(), chore(), chore(), chore())
    queue_edits.move_job(game, 4, 1)
    queue_edits.cancel_job(game, 4)
    queue_edits.move_job(game, 3, 1)
    jobs.retry_job(game, 4, {})
    assert queue(game) == [3, 5, 1, 2]


def test_cancelling_refunds_nothing_and_a_retry_takes_over_the_place_and_the_followers():
    game = game_with(chore(cost=30), chore("Cy", after=[1]), campaign={"credits": 100})
    advance(game, "1m")
    queue_edits.cancel_job(game, 1)
    assert (game.campaign.credits, "cancelled" in reason(game, 2)) == (70, True)
    jobs.retry_job(game, 1, {"who": "Ada"})
    assert (queue(game), job(game, 2).order.after, named(game, job(game, 3).order.who)) == (
        [3, 2],
        (3,),
        "Ada",
    )
    with refused("already retried", "#3"):
        jobs.retry_job(game, 1, {})
    with refused("still open"):
        jobs.retry_job(game, 3, {})


def test_a_job_can_be_retried_again_once_its_retry_is_removed():
    game = game_with(chore())
    queue_edits.cancel_job(game, 1)
    jobs.remove_job(game, jobs.retry_job(game, 1, {}).number)
    assert jobs.retry_job(game, 1, {}).number == 3


def test_a_name_means_the_latest_failure_to_retry():
    game = game_with(chore())
    for _ in range(2):
        queue_edits.cancel_job(game, "Other")
        jobs.retry_job(game, "Other", {})
    assert queue(game) == [3]


def test_a_retry_still_waits_for_what_its_original_waited_for():
    game = run_out(order("Bo", "repair", time="1h", rolls=[96]), chore("Cy", after=[1]))
    queue_edits.cancel_job(game, 2)
    assert jobs.duplicate_job(game, 2, {}).order.after == (1,)
    retried = jobs.retry_job(game, 1, {})
    assert jobs.retry_job(game, 2, {}).order.after == (retried.number,)


def test_a_duplicate_has_today_s_names_and_none_of_the_progress():
    mend = order("Bo", "repair", item="Pump", time="1d", cost=5, tools=[], rolls=[40, 7])
    game = run_out(mend, items=[{"name": "Pump"}], campaign={"credits": 5})
    characters.edit_character(game, "Bo", {"name": "Bosun"})
    item_edits.edit_item(game, "Pump", {"name": "Bilge pump"})
    twin = jobs.duplicate_job(game, 1, {"note": "again"})
    assert (
        named(game, twin.order.who),
        named(game, twin.order.item),
        twin.order.time,
        twin.order.tools,
        twin.order.cost,
    ) == (
        "Bosun",
        "Bilge pump",
        8 * HOUR,
        (),
        5,
    )
    assert (twin.order.rolls, twin.worked, twin.result, twin.order.note) == ((), 0, None, "again")


def test_removing_a_job_hands_its_links_on():
    game = game_with(chore(), chore(after=[1]), chore(after=[2]))
    jobs.remove_job(game, 2)
    assert job(game, 3).order.after == (1,)
    advance(game, "1m")
    with refused("has started", "Cancel"):
        jobs.remove_job(game, 1)


def test_a_job_that_makes_what_another_needs_is_not_removed():
    game = game_with(
        order("Dee", "design", time="1h"), order("Cy", "construct", time="1h", design="Design")
    )
    assert state(game, 2) == "blocked"
    with refused("makes Design for #2 Construct"):
        jobs.remove_job(game, 1)

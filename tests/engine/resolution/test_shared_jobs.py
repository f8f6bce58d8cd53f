"""Helpers, teachers and rush."""

from itertools import combinations
from random import Random

import pytest

from tests.random_actions import SEEDS
from tests.support import (
    advance,
    at,
    do,
    game_with,
    job,
    log,
    order,
    reason,
    refused,
    run_out,
    state,
)
from tracker.engine.forecasting import odds, planner
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.game import GameState
from tracker.engine.values.clock import DAY, HOUR


def chore(who, time="1h", **keys):
    return order(who, "other", time=time, **keys)


def ends(game):
    return [each.ended for each in game.campaign.jobs.values()]


def rating(game, who):
    return game.campaign.character(who).skills["mechanics"].rating


@pytest.mark.parametrize(
    ("helpers", "hours", "score"),
    [(["Eli"], 20, 50), (["Bo", "Eli"], 15, 55), (["Ada", "Bo", "Dee"], 12, 65)],
)
def test_helpers_divide_the_time_and_the_skilled_add_to_the_rating(helpers, hours, score):
    game = run_out(order("Cy", "repair", time="30h", helpers=helpers, rolls=[50]))
    assert (job(game, 1).worked, job(game, 1).last_rolls[0].check.score) == (hours * HOUR, score)


def test_a_shared_job_keeps_its_turn_and_says_whom_it_waits_for():
    game = game_with(
        chore("Bo", "3h"), chore("Cy", "3h", helpers=["Bo"]), chore("Cy", overtime=True)
    )
    advance(game, "1h")
    assert (state(game, 2), reason(game, 2)) == ("queued", "waits for Bo")
    advance(game, "1d")
    assert ends(game) == [at("day 1 11:00"), at("day 1 13:00"), at("day 1 14:00")]


def test_it_reserves_no_tool_and_lets_its_people_go_once_another_takes_it():
    welding = {"tools": ["welder"]}
    game = run_out(
        chore("Bo", "2h"),
        chore("Cy", "3h", helpers=["Bo"], **welding),
        chore("Cy"),
        chore("Dee", "5h", **welding),
        campaign={"tools": {"welder": 1}},
    )
    assert ends(game) == [at(f"day 1 {hour}:00") for hour in (10, 15, 9, 13)]


def test_a_helper_keeps_the_worker_s_hours():
    crew = [{"name": "Bo", "shift": "22:00-06:00"}, {"name": "Cy"}]
    game = run_out(chore("Cy", "15h", helpers=["Bo"]), chore("Bo"), characters=crew)
    assert ends(game) == [at("day 2 10:00"), at("day 2 23:00")]


def test_a_job_stops_when_its_helper_goes_away_and_goes_on_when_they_are_back():
    game = game_with(chore("Cy", "6h", helpers=["Bo"]), chore("Cy"))
    advance(game, "1h")
    do(game, "edit_character", "Bo", {"away": "1d"})
    assert reason(game, 1) == "Bo is away"
    advance(game, "3d")
    assert ends(game) == [at("day 2 12:00"), at("day 1 10:00")]


def test_a_new_helper_scales_the_time_and_the_same_die_is_judged_again():
    game = game_with(order("Cy", "modify", time="6h", rolls=[53]), chore("Bo", "3h"))
    advance(game, "2h")
    do(game, "edit_job", 1, {"helpers": "Bo"})
    assert reason(game, 1) == "waits for Bo"
    advance(game, "1d")
    assert (job(game, 1).result, job(game, 1).ended) == ("done", at("day 1 13:00"))


def test_a_job_goes_on_without_a_helper_who_leaves_or_takes_it_over():
    for action in (("retire_character", "Bo"), ("assign_job", 1, "Bo")):
        game = game_with(chore("Cy", "6h", helpers=["Bo"]))
        advance(game, "1h")
        do(game, *action)
        advance(game, "1d")
        assert (job(game, 1).order.helpers, job(game, 1).worked) == ((), 6 * HOUR)


def test_a_teacher_halves_study_and_gives_no_more_than_they_know():
    game = run_out(order("Cy", "study", time="8h", points=20, teacher="Dee"))
    assert (job(game, 1).worked, rating(game, "Cy")) == (4 * HOUR, 61)
    assert any("9 of 20 points lost, since Dee knows no more" in line for line in log(game))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"helpers": "Bo, bo"}, "Bo already helps"),
        ({"helpers": "Cy"}, "Cy already does the job"),
        ({"helpers": "Ada, Bo, Dee, Eli"}, "at most 3 helpers"),
        ({"task": "study", "helpers": "Bo"}, "helpers: it doesn't apply"),
        ({"task": "study", "teacher": "Bo"}, "Bo is no better at Mechanics than Cy"),
        ({"task": "study", "teacher": "Eli"}, "Eli has no Mechanics"),
    ],
)
def test_people_who_don_t_fit_are_named(keys, words):
    with refused(words):
        do(game_with(), "add_job", chore("Cy") | keys)


def test_a_lesson_keeps_a_teacher_who_has_the_skill():
    game = game_with(order("Cy", "study", time="8h", teacher="Dee"))
    advance(game, "1h")
    for action, words in (
        (("edit_job", 1, {"teacher": "Bo"}), "Bo is no better"),
        (("remove_skill", "Dee", "mechanics"), "Dee has no Mechanics"),
    ):
        with refused(words):
            do(GameState(game.campaign.copy()), *action)


def test_someone_who_is_away_can_t_help_at_the_table():
    do(game := game_with(), "edit_character", "Bo", {"away": "1d"})
    with refused("Bo is away"):
        do(game, "check_now", chore("Cy", helpers="Bo"))


def test_a_rush_frees_the_tools_of_what_it_interrupts():
    welding = {"tools": ["welder"]}
    game = game_with(
        chore("Cy", "4h", **welding), chore("Cy"), chore("Bo", "3h", helpers=["Cy"], **welding),
        campaign={"tools": {"welder": 1}},
    )  # fmt: skip
    advance(game, "1h")
    assert do(game, "move_job", 3, 1) is job(game, 1)
    do(game, "rush_job", 3)
    advance(game, "1d")
    assert list(game.campaign.jobs) == [3, 1, 2]
    assert ends(game) == [at(f"day 1 {hour}:00") for hour in (11, 14, 15)]


def test_a_blocked_job_can_t_be_rushed():
    with refused("can't be rushed", "needs 5 credits"):
        do(game_with(chore("Cy", cost=5)), "rush_job", 1)


def test_the_forecast_blames_the_helper_and_the_planner_keeps_them():
    game = game_with(chore("Bo", "2d"), chore("Cy", "3h", helpers=["Bo"]))
    (forecaster := Forecaster(game.campaign, DAY, [2])).run(2)
    assert forecaster.so_far().together.causes == [(("worker", "Bo"), 1)]
    plan = planner.plan(game.campaign, DAY, [2])
    assert plan.p_after == 1
    assert all(step.who not in step.job.order.helpers for step in plan.steps)


def test_each_candidate_s_chance_and_finish_are_given():
    game = game_with(order("Cy", "modify", time="6h"), chore("Bo"))
    found = odds.worker_odds(game.campaign, job(game, 1), "helpers")
    chances = {game.campaign.name_of(each.who): each.p_done for each in found}
    assert chances == pytest.approx({"Ada": 0.55, "Bo": 0.55, "Dee": 0.55, "Eli": 0.5})
    assert {each.finish for each in found} == {at("day 1 12:00")}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_queue_of_shared_jobs_ends_with_nobody_on_two_at_once(seed):
    rng, names = Random(seed), list("ABCDE")
    shifts = ("08:00-16:00", "22:00-06:00", "00:00-24:00")
    crew = [
        {"name": name, "shift": rng.choice(shifts), "away": f"day {rng.randint(1, 4)} 09:00"}
        for name in names
    ]
    orders = []
    for number in range(1, 41):
        who, *helpers = rng.sample(names, rng.choice((1, 1, 2, 3, 4)))
        keys = {"helpers": helpers, "overtime": rng.random() < 0.2, "name": f"J{number}"}
        keys |= {"tools": ["welder"]} if rng.random() < 0.3 else {}
        # Links run against the queue's order, so a job often waits for a later one.
        keys |= (
            {"after": [rng.randint(number + 1, 40)]} if number < 40 and rng.random() < 0.2 else {}
        )
        orders.append(chore(who, f"{rng.randint(1, 12)}h", **keys))
    game = run_out(*orders, characters=crew, campaign={"tools": {"welder": 1}})
    assert all(each.result == "done" for each in game.campaign.jobs.values())
    for first, second in combinations(game.campaign.jobs.values(), 2):
        if set(first.order.people) & set(second.order.people):
            assert first.ended <= second.started or second.ended <= first.started

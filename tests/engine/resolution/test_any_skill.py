"""Plain skills and their tasks, tasks of the GM's own, and experience."""

import icepool
import pytest

from tests.support import advance, at, do, game_with, job, order, refused, run_out
from tracker.actions import edits
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values.clock import HOUR

CREW = [
    {
        "name": "Doc",
        "education": 9,
        "skills": {"medicine": {"rating": 55}, "hacking": {"bonus": 4}},
    },
    {"name": "Bo", "away": "day 9 10:00", "skills": {"medicine": {"rating": 5}}},
    {"name": "Al", "skills": {"hacking": {"bonus": 0}}},
]
SALVAGE = {
    "skills": ["any"],
    "on": {"success": {"stock": {"spare parts": "1d6"}}, "fumble": {"away": "1d6 days"}},
}


def play(*jobs, **tables):
    return run_out(*jobs, characters=CREW, **tables)


def dress(**keys):
    return order("Doc", "treat", patient="Bo", time="2h", **keys)


def away(game, who="Bo"):
    return game.campaign.character(who).away


def xp(game, who, skill="mechanics"):
    return game.campaign.character(who).skills[skill].xp


@pytest.mark.parametrize(
    ("die", "result"), [(1, "done"), (55, "done"), (56, "failed"), (100, "failed")]
)
def test_a_plain_check_takes_its_full_time_asks_nothing_and_has_no_education(die, result):
    game = game_with(order("Doc", "check", time="2h", rolls=[die]), characters=CREW)
    assert advance(game, "1d") == "arrived"
    assert (job(game, 1).result, job(game, 1).worked) == (result, 2 * HOUR)


def test_a_plain_check_at_the_table_takes_a_round_unless_it_says():
    checked = do(game_with(characters=CREW), "check_now", order("Doc", "check", rolls="55"))
    assert (checked.result, checked.worked) == ("done", 6)


def test_a_skill_has_one_die_in_a_campaign():
    game = game_with(characters=CREW)
    do(game, "set_skill", "Bo", "stealth", {"rating": 60})
    with refused('no key "bonus"'):
        do(game, "set_skill", "Al", "stealth", {"bonus": 2})
    with refused("Medicine is a d100 skill"):
        game_with(characters=[*CREW, {"name": "X", "skills": {"medicine": {"bonus": 1}}}])


def test_a_sign_means_d20_and_a_misspelling_is_refused():
    campaign = game_with().campaign
    scores = edits.read_scores(campaign, "piloting=+6, cooking=6, stealth=3, survival=55")
    assert [next(iter(each)) for each in scores.values()] == ["bonus", "rating", "bonus", "rating"]
    with refused('Did you mean "engineering"'):
        edits.read_scores(campaign, "engineer=+4")
    with refused("Mechanics is a d100 skill"):
        edits.read_scores(campaign, "mechanics=+4")


def test_a_secret_job_doesn_t_say_why_its_worker_is_laid_up():
    rules = {"d100": {"tasks": {"steal": {"on": {"failure": {"away": "1d", "away_for": "jail"}}}}}}
    for secret, why in ((False, "jail"), (True, "")):
        game = run_out(order("Cy", "steal", time="1h", rolls=[90], secret=secret), rules=rules)
        assert game.campaign.character("Cy").away_for == why


def test_a_house_task_hides_a_general_one_of_its_name():
    rules = {"time": {"tasks": {"earn": {"about": "Odd jobs"}}}}
    game = run_out(order("Eli", "earn", time="1h"), rules=rules)
    assert (job(game, 1).last_rolls, game.campaign.credits) == ((), 0)


@pytest.mark.parametrize(
    ("keys", "pay"),
    [({"rolls": [11]}, 30), ({"time": "2d", "take": 10}, 8), ({"rolls": [1], "modifier": -9}, 0)],
)
def test_earning_pays_twice_the_total_for_each_week(keys, pay):
    assert play(order("Doc", "earn", **keys)).campaign.credits == pay


def test_a_reroll_changes_what_was_earned():
    game = play(order("Doc", "earn", rolls=[11]))
    do(game, "change_roll", 1, "20")
    assert game.campaign.credits == 48


def test_treatment_cuts_an_absence_once_and_an_override_gives_it_back():
    game = game_with(dress(rolls=[30]), dress(rolls=[30]), characters=CREW)
    advance(game, "1d")
    assert away(game) == at("day 7 10:00")
    do(game, "override_result", 1, "failed", "slip")
    assert away(game) == at("day 9 10:00")
    do(game, "edit_character", "Bo", {"away": "day 20"})
    do(game, "override_result", 1, "done", "no slip")
    assert away(game) == at("day 20")


def test_treating_someone_who_is_back_is_done_at_once():
    game = play(order("Doc", "other", time="20d"), dress(cost=0))
    assert (job(game, 2).result, job(game, 2).worked) == ("done", 0)
    with refused("Al is not away"):
        game_with(dress() | {"patient": "Al"}, characters=CREW)


def test_a_secret_patient_makes_the_job_secret():
    game = game_with(dress(), characters=CREW)
    for secret in ("yes", "no"):
        do(game, "edit_character", "Bo", {"secret": secret})
        assert is_secret_job(game.campaign, job(game, 1))


def test_a_project_that_runs_out_of_dice_fails():
    project = order("Doc", "check", time="1h", successes=3, rolls=[1, 2, 3])
    game = play(project, rules={"d20": {"most_dice": 2}})
    assert (job(game, 1).result, job(game, 1).succeeded) == ("failed", 2)


def test_a_task_of_the_gm_s_finds_stock_or_lays_the_worker_up():
    strip = order("Doc", "salvage", time="1h")
    game = play(
        strip | {"rolls": [20], "other_rolls": [4]},
        strip | {"rolls": [100], "other_rolls": [2]},
        order("Doc", "other", time="1h"),
        rules={"d100": {"tasks": {"salvage": SALVAGE}}},
    )
    assert game.campaign.stock_line("spare parts").count == 4
    assert (job(game, 2).result, job(game, 3).ended) == ("failed", at("day 3 11:00"))
    do(game, "override_result", 1, "failed", "slip")
    assert game.campaign.stock_line("spare parts").count == 0


@pytest.mark.parametrize(("die", "credits"), [(1, -5), (2, 0), (10, 0), (11, 10), (20, 10)])
def test_a_d20_task_has_bands_for_missing_or_making_it_by_ten(die, credits):
    on = {"success": {"credits": 10}, "bad_failure": {"credits": -5}}
    rules = {"d20": {"tasks": {"busk": {"skills": ["hacking"], "on": on}}}}
    game = play(order("Al", "busk", dc=11, time="1h", rolls=[die]), rules=rules)
    assert game.campaign.credits == credits


def test_experience_is_earned_in_play_and_left_alone_by_corrections():
    game = run_out(*(order("Cy", "modify", time="1h", rolls=[die]) for die in (40, 1, 70, 99)))
    assert xp(game, "Cy") == 1 + 2 + 0 + 2
    do(game, "override_result", 1, "failed", "slip")
    do(game, "change_roll", 3, "30")
    assert xp(game, "Cy") == 5


def test_each_point_is_priced_by_the_number_that_it_raises():
    game = game_with()
    do(game, "award_experience", "Cy", "mechanics", 12)
    with refused("3 points would cost 17 experience", "they have 12"):
        do(game, "buy_points", "Cy", "mechanics", 3)
    do(game, "buy_points", "Cy", "mechanics", 2)
    assert xp(game, "Cy") == 12 - 5 - 6


@pytest.mark.parametrize(
    ("keys", "tries"),
    [
        ({"helpers": ["Bo"]}, icepool.d100 <= 55 + 5),
        ({"helpers": ["Al"], "dc": 15}, icepool.d20 + 4 + 2 >= 15),
    ],
)
def test_the_odds_of_a_helped_project_agree_with_icepool(keys, tries):
    game = game_with(order("Doc", "check", time="3h", successes=3, **keys), characters=CREW)
    found = odds_of(game.campaign, job(game, 1))
    # Each failure is one more try of two hours, until a success.
    until_success = 1 + tries.map({True: 0, False: 1}).explode([1], depth=60)
    hours = 2 * (3 @ until_success)
    assert (found.runs, found.p_done) == (0, pytest.approx(1))
    assert found.mean_time == pytest.approx(float(hours.mean()) * HOUR)
    assert found.time_90 == hours.quantile_low(90) * HOUR


def test_the_odds_of_a_helped_repair_agree_with_icepool():
    game = game_with(order("Cy", "repair", time="6h", helpers=["Bo", "Eli"]))
    decisive = icepool.d100.reroll(range(56, 61), depth="inf")
    found = odds_of(game.campaign, job(game, 1))
    assert found.p_done == pytest.approx(float((decisive <= 55).probability(True)))

"""The exact odds against two witnesses: icepool, working from the rules, and the tick itself."""

from collections import Counter
from fractions import Fraction
from math import ceil, sqrt

import pytest
from icepool import Die, Reroll, d4, d20, d100

from tests.support import advance, at, game_of, game_with, job, order
from tracker.engine.forecasting.odds import odds_of, worker_odds
from tracker.engine.game import GameState, keyed_dice
from tracker.engine.resolution import tick
from tracker.engine.rules.building import rules_with
from tracker.text.jobs import warnings
from tracker.text.odds import chances, percent, skill_odds_line

HOUR, ROUND = 3600, 6
T = 8 * HOUR
RULES = rules_with({})


def mechanic(task, rating, more="", rules=""):
    return game_of(f"""
        characters = [{{ name = "Mo", tools = ["toolkit"], skills.mechanics.rating = {rating} }}]
        jobs = [{{ name = "Job", who = "Mo", task = "{task}", time = "8h" {more} }}]
        {rules}
    """).campaign


def engineer(task, more="", item="", bonus=9, rules=""):
    return game_of(f"""
        campaign.credits = 1000000
        items = [{{ name = "Thing" {item} }}]
        jobs = [{{ name = "Job", who = "Mo", task = "{task}" {more} }}]
        {rules}
        [[characters]]
        name = "Mo"
        tools = ["engineering kit"]
        skills.engineering = {{ bonus = {bonus}, ranks = 4 }}
    """).campaign


def only_odds(campaign):
    return odds_of(campaign, campaign.jobs[1])


def d100_stretch(task, rating, near_miss=5):
    """The result and the multiple of the time, written out from the rules' tables."""

    def judge(roll):
        if task == "inspect":
            return ("done" if roll <= min(rating, 98) else "failed"), 1
        if roll >= 99:
            return ("faulty", 4) if task == "design" else ("failed", 4 if rating >= 81 else 1)
        if roll <= ceil(rating / 50) or roll < rating / 2:
            return "done", Fraction(1, 2)
        if roll <= rating:
            return "done", 1
        if task in ("repair", "construct") and roll <= rating + near_miss:
            return "again", 1
        if roll >= 2 * rating:
            return "failed", 1 if task == "design" else 4
        return "faulty", 1

    return d100.map(judge)


def chain_of(stretch, time, depth):
    """The result and the whole time. The last stretch rerolls its near misses."""
    if not depth:
        return stretch.map(
            lambda result, times: Reroll if result == "again" else (result, times * time)
        )
    rest = chain_of(stretch, T // 4, depth - 1)
    return stretch.map(
        lambda result, times: (
            rest.map(lambda last, more: (last, time + more))
            if result == "again"
            else (result, times * time)
        )
    )


def assert_times(odds, times):
    assert odds.mean_time == pytest.approx(float(times.mean()), rel=1e-9)
    assert (odds.time_50, odds.time_90) == (times.quantile_low(50), times.quantile_low(90))


@pytest.mark.parametrize("rating", [1, 20, 49, 50, 61, 81, 96, 120])
@pytest.mark.parametrize("task", RULES.d100.tasks)
def test_mechanics_agrees_with_icepool(task, rating):
    whole = chain_of(d100_stretch(task, rating), T, 12)
    odds = only_odds(mechanic(task, rating))
    for result in ("done", "faulty", "failed"):
        assert odds.chance(result) == pytest.approx(float(whole.marginals[0].probability(result)))
    assert_times(odds, whole.marginals[1])
    assert odds.runs == odds.margin == 0


def test_a_house_rule_changes_the_odds():
    whole = chain_of(d100_stretch("repair", 40, near_miss=30), T, 30)
    odds = only_odds(mechanic("repair", 40, rules="rules.d100.near_miss = 30"))
    assert odds.p_done == pytest.approx(40 / 70)
    assert_times(odds, whole.marginals[1])


def fixed(seconds):
    return Die([seconds])


def rounds(count, sides):
    return (count @ Die(range(1, sides + 1))) * ROUND


# The DC for an item of level 3, and the time, from the rules' table.
ENGINEERING = {
    ("assess", "stability"): (15, fixed(60)),
    ("assess", "weak_point"): (20, fixed(60)),
    ("diagnose", "basic"): (7, fixed(60)),
    ("diagnose", "built_in"): (12, fixed(12)),
    ("diagnose", "manual"): (17, fixed(600)),
    ("identify", "common"): (9, fixed(60)),
    ("identify", "uncommon"): (14, fixed(60)),
    ("identify", "rare"): (19, fixed(60)),
    ("identify", "simple"): (None, fixed(60)),
    ("repair", "complex"): (19, fixed(HOUR)),
    ("repair", "simple"): (15, fixed(600)),
    ("repair", "vehicle"): (20, fixed(1800)),
    ("arm_bomb", "standard"): (10, rounds(1, 3)),
    ("disarm_bomb", "standard"): (15, rounds(1, 6)),
    **{
        (task, grade): (dc, fixed(ROUND))
        for task in ("lock", "trap")
        for grade, dc in {"simple": 20, "average": 25, "good": 30, "superior": 40}.items()
    },
    ("disable", "simple"): (10, fixed(ROUND)),
    ("disable", "tricky"): (15, rounds(1, 4)),
    ("disable", "difficult"): (20, rounds(2, 4)),
    ("disable", "complex"): (25, rounds(2, 4)),
    ("disable", "equipment"): (19, rounds(2, 4)),
    ("craft", "standard"): (None, fixed(4 * HOUR)),
    ("make_trap", "standard"): (None, fixed(4 * HOUR)),
    ("check", ""): (18, fixed(HOUR)),
}


def engineering_job(task, grade):
    more = f', grade = "{grade}"' if grade else ', dc = 18, time = "1h"'
    more += "" if task == "craft" else ', item = "Thing"'
    return engineer(task, more, ", level = 3, hp = 60, value = 500", bonus=7)


def test_the_table_above_has_every_task_and_grade():
    every = {(name, g) for name, task in RULES.d20.tasks.items() for g in task.grades or [""]}
    assert set(ENGINEERING) == every


@pytest.mark.parametrize(("task", "grade"), ENGINEERING)
def test_engineering_agrees_with_icepool(task, grade):
    dc, times = ENGINEERING[task, grade]
    odds = only_odds(engineering_job(task, grade))
    assert odds.p_done == pytest.approx(1 if dc is None else float((d20 + 7 >= dc).mean()))
    assert odds.chance("failed") == pytest.approx(1 - odds.p_done)
    assert odds.mean_cost == pytest.approx(5 if task == "repair" else 0)
    assert_times(odds, times)


def test_a_repeat_with_time_dice_agrees_with_icepool():
    attempts = (d20 + 9 < 20).explode([True], depth=40) + 1
    odds = only_odds(engineer("disable", ', grade = "difficult", repeat = true'))
    assert (odds.p_done, odds.runs) == (pytest.approx(1), 0)
    assert_times(odds, attempts @ rounds(2, 4))


def repeated_repair(hp, *, heals, budget):
    """An item of 20 HP worth 1,000 cr, at +2 against DC 20: the result and what was spent."""

    def step(result, hp, spent, paid_once):
        if result:
            return result, hp, spent, paid_once
        broken = hp <= 10
        price = 25 * (20 - hp) if broken else 0 if paid_once else 10
        if spent + price > budget:
            return "failed", 0, spent, False

        def after(change, result=""):
            left = max(0, min(20, hp + change))
            result = result or {0: "failed", 20: "done" if heals else ""}.get(left, "")
            return result, 0 if result else left, spent + price, paid_once or not broken

        def rolled(total):
            if total >= 20:
                return after(total) if heals else after(0, "done")
            return d4.map(lambda damage: after(-damage)) if total <= 10 else after(0)

        return (d20 + 2).map(rolled)

    return Die([("", hp, 0, False)]).map(step, repeat=32)


STALLING = ', max_hp = 20, hp = 13, value = 1000, conditions = ["stalling"]'
REPEATED = ', grade = "vehicle", item = "Thing", repeat = true, budget = 900'


def test_a_repeat_that_can_wreck_the_item_or_pass_its_budget_is_exact():
    whole = repeated_repair(13, heals=False, budget=900)
    odds = only_odds(engineer("repair", REPEATED + ', remove = "stalling"', STALLING, bonus=2))
    assert odds.runs == 0
    assert odds.p_done == pytest.approx(float(whole.marginals[0].probability("done")))
    assert odds.mean_cost == pytest.approx(float(whole.marginals[2].mean()))


def test_a_repair_until_full_is_within_its_margin():
    whole = repeated_repair(13, heals=True, budget=900)
    campaign = engineer("repair", REPEATED, STALLING, bonus=2)
    odds = only_odds(campaign)
    assert 0 < odds.margin < 0.025
    assert odds.p_done == pytest.approx(float(whole.marginals[0].probability("done")), abs=0.03)
    assert odds.mean_cost == pytest.approx(float(whole.marginals[2].mean()), rel=0.08)
    assert "±2" in chances(only_odds(campaign))


def test_a_repeat_gives_up_at_the_house_limit_on_dice():
    odds = only_odds(engineer("lock", ", repeat = true", rules="rules.d20.most_dice = 3"))
    assert odds.p_done == pytest.approx(1 - 0.5**3)


def test_an_alarm_ends_a_repeat():
    odds = only_odds(engineer("lock", ", repeat = true, alarm = true"))
    assert {(e.result, e.effect): round(p, 9) for e, p in odds.endings.items()} == {
        ("done", ""): 0.5,
        ("failed", "alarm"): 0.5,
    }


AGAINST_THE_TICK = {
    **{task: lambda task=task: mechanic(task, 42) for task in RULES.d100.tasks},
    **{" ".join(key): lambda key=key: engineering_job(*key) for key in ENGINEERING},
    **{task: lambda task=task: mechanic(task, 42) for task in RULES.time.tasks},
    "noticed design": lambda: mechanic("design", 70),
    "presets": lambda: mechanic("repair", 30, ', presets = { bad_failure = "time" }'),
    "take 10": lambda: engineer("lock", ", take = 10", bonus=10),
    "take 20": lambda: engineer("assess", ", take = 20", bonus=-5),
    "sensors": lambda: engineer("disarm_bomb", ', item = "Thing"', ', conditions = ["sensors"]'),
    "repeat": lambda: engineer("disable", ', grade = "complex", repeat = true'),
    "remove": lambda: engineer("repair", REPEATED + ', remove = "stalling"', STALLING, bonus=2),
    "until full": lambda: engineer("repair", REPEATED, STALLING, bonus=2),
}


@pytest.mark.parametrize("case", AGAINST_THE_TICK)
def test_the_odds_agree_with_the_ticks_frequencies(case):
    campaign, runs = AGAINST_THE_TICK[case](), 1000
    odds, ended = only_odds(campaign), []
    for seed in range(runs):
        game = GameState(campaign.copy(), keyed_dice(seed), auto=True, quiet=True)
        tick.advance(game, at("day 999"))
        ended.append(game.campaign.jobs[1])
    counts = Counter(each.result for each in ended)
    for result in ("done", "faulty", "failed"):
        p = odds.chance(result)
        assert counts[result] / runs == pytest.approx(p, abs=4 * sqrt(p * (1 - p) / runs) + 1e-9)
    for exact, values in (
        (odds.mean_time, [each.worked for each in ended]),
        (odds.mean_cost, [each.spent for each in ended]),
    ):
        mean = sum(values) / runs
        error = sqrt(sum((value - mean) ** 2 for value in values)) / runs
        assert mean == pytest.approx(exact, abs=4 * error + 1e-6)


def test_a_started_job_keeps_its_roll_and_counts_only_what_is_left():
    game = game_of("""campaign.credits = 90
        jobs = [{ name = "A", who = "Cy", task = "repair", time = "8h", cost = 90, rolls = [53] }]""")
    advance(game, "3h")
    odds = odds_of(game.campaign, job(game, "A"))
    assert odds.p_done == pytest.approx(50 / 95)
    assert (odds.time_50, odds.mean_cost) == (5 * HOUR + 2 * HOUR, 0)


def test_typed_dice_stand():
    assert only_odds(mechanic("repair", 50, ", rolls = [52, 70]")).chance("faulty") == 1


def test_a_job_that_waits_has_the_odds_that_it_will_have():
    game = game_of("""jobs = [
        { name = "Plans", who = "Dee", task = "design", time = "1h" },
        { name = "B", who = "Cy", task = "construct", design = "Plans", time = "1h", cost = 50 },
        { name = "C", who = "Cy", task = "modify", item = "B", time = "1h", tools = ["lathe"] },
    ]""")
    assert odds_of(game.campaign, job(game, "B")).p_done == pytest.approx(50 / 95)
    assert odds_of(game.campaign, job(game, "C")).p_done == pytest.approx(0.5)


def test_a_job_finds_what_the_jobs_before_it_will_leave():
    game = game_of("""items = [{ name = "Mine", conditions = ["armed", "sensors"] }]
        jobs = [
          { name = "Rash", who = "Eli", task = "disarm_bomb", item = "Mine" },
          { name = "A", who = "Eli", task = "repair", item = "Mine", remove = "sensors" },
          { name = "Wise", who = "Eli", task = "disarm_bomb", item = "Mine", after = ["A"] },
          { name = "B", who = "Ada", task = "study", points = 4, time = "1h" },
          { name = "Taught", who = "Ada", task = "modify", time = "1h", after = ["B"] },
        ]""")
    found = [odds_of(game.campaign, job(game, name)).p_done for name in ("Rash", "Wise", "Taught")]
    assert found == pytest.approx([0, 0.75, 0.86])


def test_a_rating_below_one_has_no_chance():
    campaign = mechanic("repair", 10, ", modifier = -10")
    assert only_odds(campaign).p_done == 0
    assert "effective Rating is 0" in chances(only_odds(campaign))


def test_odds_change_nothing():
    campaign = engineer("repair", REPEATED + ", cost = 7", STALLING)
    before = repr(campaign)
    worker_odds(campaign, campaign.jobs[1])
    assert repr(campaign) == before


def test_candidates_have_the_skill_and_finish_after_their_own_queue():
    game = game_of("""jobs = [
        { name = "Busy", who = "Ada", task = "other", time = "1d" },
        { name = "Job", who = "Bo", task = "modify", time = "2h" },
    ]""")
    found = worker_odds(game.campaign, job(game, "Job"))
    assert [
        (game.campaign.name_of(each.who), round(each.p_done, 9), each.finish) for each in found
    ] == [
        ("Ada", 0.82, at("day 2 10:00")),
        ("Dee", 0.61, at("day 1 10:00")),
        ("Cy", 0.50, at("day 1 10:00")),
        ("Bo", 0.48, at("day 1 10:00")),
    ]


def test_a_skill_line_shows_a_typical_task_a_focus_and_the_workers_jobs():
    campaign = game_of("""
        characters = [{ name = "Mo", skills.mechanics = { rating = 57, specialities.fans = 76 } }]
        jobs = [{ name = "Job", who = "Mo", task = "design", time = "2h" }]""").campaign
    line = skill_odds_line(campaign, "Mo", "mechanics", "fans")
    assert line == "done on a typical repair 60%, one in fans 80%, #1 Job 57%"


def test_only_certainty_reads_as_0_or_100():
    assert [*map(percent, (0, 0.005, 0.5, 0.995, 1))] == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize(("bonus", "is_warned"), [(1, True), (30, False)])
def test_a_job_that_may_well_destroy_its_item_has_a_warning(bonus, is_warned):
    game = game_with(
        order("Teo", "repair", item="Winch", repeat=True),
        characters=[{"name": "Teo", "skills": {"engineering": {"bonus": bonus}}}],
        items=[{"name": "Winch", "hp": 10, "max_hp": 40, "value": 300}],
        campaign={"credits": 9000},
    )
    found = warnings(game.campaign, game.campaign.jobs[1])
    assert any("may destroy Winch" in each for each in found) == is_warned

from itertools import permutations, product
from math import ceil, prod
from random import Random

import pytest

from tests.support import advance, at, game_of, job
from tracker.engine.edits.queue import rearrange
from tracker.engine.forecasting import planner
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.game import GameState
from tracker.engine.resolution import tick
from tracker.engine.values.fields import changed


@pytest.fixture(autouse=True)
def shorter_search(monkeypatch):
    """A fraction of the real effort, which makes the tests quicker and no easier."""
    monkeypatch.setattr(planner, "SEARCH_EFFORT", planner.SEARCH_EFFORT // 4)


def small_queue(seed, jobs, workers):
    """Modifications, with one welder, some links, and a deadline that bites."""
    random = Random(seed)
    ratings = random.sample(range(45, 98), workers)
    crew = ", ".join(
        f'{{ name = "W{n}", tools = ["toolkit"], skills.mechanics.rating = {rating} }}'
        for n, rating in enumerate(ratings)
    )
    hours, rows = [random.randint(2, 10) for _ in range(jobs)], []
    for n, time in enumerate(hours):
        more = ', tools = ["welder"]' * (random.random() < 0.4)
        more += f', after = ["J{random.randrange(n)}"]' if n and random.random() < 0.25 else ""
        who = f"W{random.randrange(workers)}"
        rows.append(f'{{ name = "J{n}", who = "{who}", task = "modify", time = "{time}h"{more} }}')
    game = game_of(f"""campaign = {{ shift = "00:00-24:00", tools.welder = 1 }}
        characters = [{crew}]
        jobs = [{", ".join(rows)}]""")
    return game, game.campaign.clock + round(sum(hours) * random.uniform(0.45, 0.8)) * 3600


def exact_chance(campaign, deadline):
    """Every job is done on a quick roll or a plain success, so try each mix of the two."""
    ways = []
    for each in campaign.jobs.values():
        rating = campaign.characters[each.order.who].skills["mechanics"].rating
        quick = ceil(rating / 2) - 1
        ways.append([(5, quick / 100), (rating, (rating - quick) / 100)])
    chance = 0
    for mix in product(*ways):
        game = GameState(campaign.copy(), auto=True, quiet=True)
        for each, (roll, _) in zip(game.campaign.jobs.values(), mix, strict=True):
            each.order = changed(each.order, rolls=(roll,))
        tick.advance(game, deadline)
        chance += prod(p for _, p in mix) * (not game.campaign.open_jobs())
    return chance


def best_by_brute_force(campaign, deadline):
    chances = []
    for order in permutations(campaign.jobs):
        trial = campaign.copy()
        trial.jobs = {number: trial.jobs[number] for number in order}
        for workers in product(campaign.characters, repeat=len(order)):
            for each, who in zip(trial.jobs.values(), workers, strict=True):
                each.order = changed(each.order, who=who)
            chances.append(exact_chance(trial, deadline))
    return max(chances)


@pytest.mark.parametrize(
    ("seed", "jobs", "workers"), [*((seed, 3, 3) for seed in range(6)), (6, 4, 2), (7, 4, 2)]
)
def test_the_plan_is_within_3_points_of_the_best(seed, jobs, workers):
    game, deadline = small_queue(seed, jobs, workers)
    before, best = (f(game.campaign, deadline) for f in (exact_chance, best_by_brute_force))
    plan = planner.plan(game.campaign, deadline)
    rearrange(game, plan.steps)
    after = exact_chance(game.campaign, deadline)
    assert after >= best - 0.03
    assert (plan.p_before, plan.p_after) == pytest.approx((before, after), abs=0.03)


def changes(game, by, *wanted):
    plan = planner.plan(game.campaign, at(by), wanted)
    return [(step.job.name, game.campaign.name_of(step.who), step.position) for step in plan.steps]


def test_it_finds_a_plan_where_no_single_change_helps():
    rows = (f'{{ name = "J{n}", who = "Bo", task = "other", time = "8h" }}' for n in range(5))
    game = game_of(f"jobs = [{', '.join(rows)}]")
    plan = planner.plan(game.campaign, at("day 1 16:00"))
    assert (plan.p_before, plan.p_after) == (0, 1)
    assert sorted(game.campaign.name_of(step.who) for step in plan.steps) == [
        "Ada",
        "Cy",
        "Dee",
        "Eli",
    ]


def test_it_puts_the_job_that_matters_first():
    game = game_of("""characters = [{ name = "Mo" }]
        jobs = [{ name = "Chore", who = "Mo", task = "other", time = "8h" },
                { name = "Urgent", who = "Mo", task = "other", time = "8h" }]""")
    assert changes(game, "day 1 16:00", "Urgent") == [("Urgent", "Mo", 1)]


def test_a_job_that_jumps_the_queue_shifts_only_the_jobs_that_may_move():
    rows = (f'{{ name = "{n}", who = "Mo", task = "other", time = "2h" }}' for n in "ABCDE")
    game = game_of(f'characters = [{{ name = "Mo" }}]\njobs = [{", ".join(rows)}]')
    job(game, "B").pinned = True
    rearrange(game, planner.plan(game.campaign, at("day 1 10:00"), ["E"]).steps)
    assert [each.name for each in game.campaign.open_jobs()][:2] == ["E", "B"]


def test_it_leaves_study_training_pinned_and_started_jobs_where_they_are():
    game = game_of("""jobs = [
        { name = "Begun", who = "Cy", task = "repair", time = "2h", rolls = [53] },
        { name = "Study", who = "Bo", task = "study", time = "8h" },
        { name = "Pinned", who = "Cy", task = "modify", time = "1h", pinned = true },
        { name = "Course", who = "Bo", task = "training", time = "8h" },
        { name = "Free", who = "Bo", task = "modify", time = "1h" },
    ]""")
    advance(game, "1h")
    assert job(game, "Begun").state == "working"
    assert changes(game, "day 9") == [("Free", "Ada", 5)]


def test_it_gives_a_job_only_to_someone_with_the_skill_the_tools_and_the_time():
    game = game_of("""characters = [
          { name = "Weak", tools = ["toolkit"], skills.mechanics.rating = 30 },
          { name = "Able", tools = ["toolkit"], skills.mechanics.rating = 60 },
          { name = "Toolless", skills.mechanics.rating = 95 },
          { name = "Away", tools = ["toolkit"], away = "day 5", skills.mechanics.rating = 95 },
          { name = "Spy", tools = ["toolkit"], secret = true, skills.mechanics.rating = 95 },
          { name = "Engineer", tools = ["engineering kit"], skills.engineering.bonus = 30 },
        ]
        jobs = [{ name = "Job", who = "Weak", task = "repair", time = "2h" }]""")
    assert changes(game, "day 2") == [("Job", "Able", 1)]


def test_it_proposes_nothing_between_equals():
    game = game_of("""characters = [
          { name = "A", tools = ["toolkit"], skills.mechanics.rating = 70 },
          { name = "B", tools = ["toolkit"], skills.mechanics.rating = 70 },
        ]
        jobs = [{ name = "One", who = "A", task = "repair", time = "6h" },
                { name = "Two", who = "B", task = "repair", time = "7h" }]""")
    plan = planner.plan(game.campaign, at("day 1 16:00"))
    assert (plan.steps, plan.p_after) == ([], plan.p_before)
    assert plan.tried > 1


def test_its_figures_agree_with_the_forecast_and_it_changes_nothing():
    game = game_of("""campaign.credits = 900
        items = [{ name = "Hull", hp = 45, value = 1000 }]
        jobs = [{ name = "Hull", who = "Eli", task = "repair", item = "Hull", repeat = true },
                { name = "Lock", who = "Eli", task = "lock" },
                { name = "Pump", who = "Bo", task = "repair", time = "7h" }]""")
    untouched, deadline = repr(game.campaign), at("day 1 16:00")
    plan = planner.plan(game.campaign, deadline)
    assert repr(game.campaign) == untouched
    for claimed, steps in ((plan.p_before, []), (plan.p_after, plan.steps)):
        rearrange(game, steps)
        forecaster = Forecaster(game.campaign, deadline)
        forecaster.run(2000)
        assert claimed == pytest.approx(forecaster.so_far().together.p_done, abs=0.035)
    assert plan.p_after > plan.p_before + 0.1

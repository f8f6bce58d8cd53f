"""Suggested workers and routines."""

from tests.support import game_with, order
from tracker.engine.forecasting import suggestions

BUSY = order("Ace", "other", time="20w")
DRIVE = {"name": "Drive", "level": 6, "value": 12000, "hp": 10, "max_hp": 40}


def engineer(name, bonus):
    return {"name": name, "tools": ["engineering kit"], "skills": {"engineering": {"bonus": bonus}}}


def mechanic(name, rating):
    return {"name": name, "tools": ["toolkit"], "skills": {"mechanics": {"rating": rating}}}


def suggested(*crew, jobs=(), items=(DRIVE,), **tables):
    campaign = game_with(*jobs, characters=list(crew), items=list(items), **tables).campaign
    chosen = suggestions.repairers_for(campaign, campaign.items.values())
    return sorted(map(campaign.name_of, chosen.values()))


def test_a_queue_for_the_best_worker_is_better_than_a_poor_one_who_is_free():
    assert suggested(engineer("Ace", 14), engineer("Pilot", 3), jobs=[BUSY]) == ["Ace"]


def test_a_free_worker_who_is_nearly_as_good_gets_the_job():
    assert suggested(engineer("Ace", 14), engineer("Second", 13), jobs=[BUSY]) == ["Second"]


def test_the_limit_is_a_house_rule():
    crew = mechanic("Ace", 80), mechanic("Novice", 20)
    assert suggested(*crew, jobs=[BUSY]) == ["Ace"]
    assert suggested(*crew, jobs=[BUSY], rules={"crew": {"suggestion_limit": 100}}) == ["Novice"]


def test_repairs_are_shared_among_equals_and_a_routine_makes_nobody_busy():
    routine = order("Ace", "other", time="1w", routine=True, until="day 300")
    items = DRIVE, DRIVE | {"name": "Hull"}
    crew = mechanic("Ace", 70), mechanic("Bo", 70)
    assert suggested(*crew, jobs=[routine], items=items) == ["Ace", "Bo"]


def test_a_routine_earns_on_a_d20_and_is_a_paid_check_on_a_d100():
    campaign = game_with().campaign
    earn, check = (suggestions.routine_for(campaign, campaign.character(n)) for n in ("Eli", "Bo"))
    assert (earn.task, earn.skill, earn.pays) == ("earn", "engineering", 0)
    assert (check.task, check.skill) == ("check", "mechanics")
    assert check.pays > 0
    assert earn.time == check.time == campaign.context.day * 7

import tomllib

import pytest

from tests.support import (
    advance,
    exported,
    faults,
    game_with,
    job,
    log,
    order,
    refused,
    run_out,
    state,
)
from tracker.engine.document.reading import read_document
from tracker.engine.edits import campaign as settings
from tracker.engine.edits import characters, jobs, skills
from tracker.engine.edits.campaign import set_rule
from tracker.engine.rules import house_rules
from tracker.engine.values.clock import HOUR


def under(rules, *orders, **tables):
    """Sets house rules as a GM types them, then runs these jobs out."""
    game = game_with(**tables)
    for key, value in rules.items():
        set_rule(game, key, value)
    for each in orders:
        jobs.add_job(game, each)
    game.auto = True
    advance(game, "100d")
    return game


def repair(*dice, who="Cy", **keys):
    return order(who, "repair", time="8h", rolls=list(dice), **keys)


@pytest.mark.parametrize(
    ("key", "value", "given", "result", "hours"),
    [
        ("d100.near_miss", "10", repair(60, 40), "done", 10),
        ("d100.near_miss", "0", repair(51), "faulty", 8),
        ("d100.near_miss_time", "0.5", repair(51, 40), "done", 12),
        ("d100.fumble_from", "70", repair(70), "failed", 8),
        ("d100.fumble_from", "101", repair(100, who="Ada"), "faulty", 8),
        ("d100.critical_stacks_with_quick", "yes", repair(1), "done", 2),
        (
            "d100.critical_stacks_with_quick",
            "yes",
            repair(1, presets="critical=quality"),
            "done",
            4,
        ),
        ("d100.quick_share", "0.9", repair(44), "done", 4),
        ("d100.bad_failure_times", "1.5", repair(75), "failed", 32),
        ("d100.expert_from", "50", repair(99), "failed", 32),
        ("d100.outcomes.quick.done.time", "0.75", repair(10), "done", 6),
        ("d100.tasks.modify.near_miss", "yes", repair(51, 40) | {"task": "modify"}, "done", 10),
        ("d20.tasks.repair.grades.complex.dc", "5", repair(1, who="Eli"), "done", 8),
        ("d20.take_20_time", "10", order("Eli", "lock", take=20, time="1h"), "done", 10),
        ("time.round", "3600", order("Eli", "lock", rolls=[20]), "done", 1),
        ("time.week", "5", order("Bo", "other", time="1w"), "done", 40),
    ],
)
def test_a_house_rule_changes_the_outcome(key, value, given, result, hours):
    done = job(under({key: value}, given), 1)
    assert (done.result, done.worked) == (result, hours * HOUR)
    usual = job(under({}, given), 1)
    assert (usual.result, usual.worked) != (result, hours * HOUR)


def test_faults_may_start_known_and_then_hold_up_what_follows():
    follower = order("Bo", "other", time="1h", after=[1])
    game = under({"items.faults_start_hidden": "no"}, repair(70), follower)
    assert (faults(job(game, 1)), state(game, 2)) == ([("fault", "known")], "blocked")


def test_take_20_may_be_allowed_for_another_task():
    game = under({"d20.tasks.trap.take_20": "yes"}, order("Eli", "trap", take=20, time="1h"))
    assert (job(game, 1).result, job(game, 1).worked) == ("done", 20 * HOUR)


def test_construction_may_need_no_tools():
    crew = [{"name": "Cy", "skills": {"mechanics": {"rating": 50}}}]
    build, switch = order("Cy", "construct", time="1h"), "d100.tasks.construct.needs_kit"
    states = [state(under({switch: on}, build, characters=crew), 1) for on in ("yes", "no")]
    assert states == ["blocked", "ended"]


def test_the_one_per_cent_may_be_paid_on_each_attempt():
    tables = {"items": [{"name": "Pump", "hp": 90, "value": 1000}], "campaign": {"credits": 100}}
    mend = repair(2, 2, 20, who="Eli", item="Pump", repeat=True)
    switch = "d20.repair.damaged_cost_each_attempt"
    assert [job(under({switch: on}, mend, **tables), 1).spent for on in ("no", "yes")] == [10, 30]


def test_the_specifics_rate_and_the_cap():
    game = under({"d100.specific_rate": "2", "d100.self_taught_cap": "60"})
    skills.raise_skill(game, "Bo", "mechanics", 12)
    skills.convert_skill(game, "Bo", "mechanics", "pumps", 3)
    skill = game.campaign.character("Bo").skills["mechanics"]
    assert (skill.rating, skill.specifics, skill.trained) == (57, {"pumps": 6}, False)
    with refused("Bo", "57", "cap of 49"):
        set_rule(game, "d100.self_taught_cap", "")


def test_a_campaign_adds_grades_and_skills():
    rules = {
        "skills": {
            "Gunsmith": {"like": "mechanics"},
            "shipwright": {"like": "Engineering", "kit": "TOOLKIT"},
        },
        "d20": {"tasks": {"repair": {"grades": {"Star ship": {"dc": 25, "time": "2d"}}}}},
    }
    crew = [
        {
            "name": "Fay",
            "tools": ["Toolkit"],
            "skills": {"gunsmith": {"rating": 40}, "shipwright": {"bonus": 5}},
        }
    ]
    game = run_out(
        repair(10, who="Fay", skill="gunsmith"),
        order("Fay", "repair", skill="shipwright", grade="star-ship", rolls=[20]),
        characters=crew,
        rules=rules,
    )
    done = [(each.result, each.worked // HOUR) for each in game.campaign.jobs.values()]
    assert done == [("done", 4), ("done", 16)]
    assert characters.add_character(game, {"name": "Gus"}, {"gunsmith": {"rating": 9}}).tools == (
        "toolkit",
    )


def test_a_change_is_logged_and_leaves_a_pending_roll_alone():
    game = game_with(repair(60, 60, 40))
    advance(game, "1h")
    set_rule(game, "rules.D100.Near Miss", "10")
    assert log(game)[-1] == "House rule: d100.near_miss 5 → 10"
    jobs.edit_job(game, 1, {"time": "4h"})
    jobs.add_job(game, repair(60, 40))
    advance(game, "1w")
    assert (job(game, 1).result, job(game, 2).result) == ("faulty", "done")


def test_going_back_to_the_default_leaves_no_house_rule():
    for back in ("", "5"):
        game = under({"d100.near_miss": "10"})
        set_rule(game, "d100.near_miss", back)
        assert game.campaign.house_rules == {}


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("d100.near_mis", "3", ("near_mis", 'Did you mean "near_miss"')),
        ("d100.near_mis", "", ("key", "d100.near_miss")),
        ("d100.near_miss", "lots", ("near_miss", "lots")),
        ("d100.fumble_from", "1", ("fumble_from", "least is 2")),
        ("d100.speciality_costs", "51", ("speciality_costs", "50")),
        ("d100", "3", ("d100", "not a table")),
        ("skills.piloting.like", "flying", ("piloting", "flying", "mechanics")),
        ("skills.mechanics.like", "engineering", ("Ada", "d20 skill")),
        ("d20.repair.damage", "lots", ("damage", "1d4")),
        ("d20.tasks.repair.grades.ship.dc", "25", ("ship", "time: it is missing")),
        ("d20.tasks.repair.grades.ship", "{ dc = ", ("not a row",)),
        ("d20.tasks.repair.grades.", '{ time = "1h" }', ("lacks a name",)),
        ("d20.tasks.repair.grades.mk.2", '{ time = "1h" }', ("mk.2", "dot")),
        ("d20.tasks.lock.does", "study", ("lock", "does", "mend")),
        ("d20.tasks.study", '{ about = "Swot" }', ("study", "has that name")),
        ("d100.tasks.repair.grades.big", '{ time = "1h" }', ("grades", "doesn't apply")),
        ("d100.tasks.repair.outcomes.success", "near_miss", ("success", "never end")),
        ("d100.tasks.repair.outcomes.success", "triumph", ("success", "triumph")),
        ("d100.outcomes.success.done.result", "unfinished", ("success", "unfinished")),
        (
            "d100.outcomes.success.done.cut_short",
            '{ why = "went_off" }',
            ("cut_short", "doesn't apply"),
        ),
        ("d20.craft.time_by_spare_ranks.many", "0.1", ("many", "ranks")),
    ],
)
def test_a_bad_rule_is_refused_by_name(key, value, words):
    with refused(*words):
        set_rule(game_with(), key, value)


def test_a_row_that_an_open_job_uses_cannot_be_taken_out():
    grade = "d20.tasks.lock.grades.rusty"
    game = under({grade: '{ dc = 5, time = "1m" }'})
    jobs.add_job(game, order("Eli", "lock", grade="rusty"))
    with refused('job "Lock"', "rusty"):
        set_rule(game, grade, "")


def test_every_row_of_the_rulebook_can_be_typed_back_unchanged():
    game, rows = game_with(), house_rules.rows({})
    assert len(rows) > 100
    for row in rows:
        set_rule(game, row.key, row.value)
        assert (row.key, game.campaign.house_rules) == (row.key, {})


def test_the_rulebook_marks_rulings_and_house_rules_and_is_searchable():
    game = under({"d100.near_miss": "10", "skills.gunsmith.like": "mechanics"})
    rows = house_rules.rows(game.campaign.house_rules)
    house = {row.key: (row.value, row.default) for row in rows if row.house}
    assert house == {
        "d100.near_miss": ("10", "5"),
        "skills.gunsmith": ('{ like = "mechanics" }', ""),
    }
    rulings = {row.key for row in house_rules.search(rows, "ruling") if row.ruling}
    assert "d100.specific_rate" in rulings and "d100.self_taught_cap" not in rulings
    assert [row.key for row in house_rules.search(rows, "Lock SUPERIOR")] == [
        "d20.tasks.lock.grades.superior"
    ]


def test_the_usual_level_size_and_quality_are_for_items_that_state_none():
    game = run_out(
        order("Eli", "craft", item="Cart"),
        items=[{"name": "Pump"}, {"name": "Pin", "level": 1, "size": "medium", "quality": 1}],
        text='rules.items = { level = 3, size = "large", quality = 2 }',
    )
    assert job(game, 1).worked == 8 * 3600
    settings.set_rule(game, "items.level", "9")
    for campaign in (game.campaign, read_document(tomllib.loads(exported(game))).campaign):
        assert [(each.level, each.size, each.quality) for each in campaign.items.values()] == [
            (3, "large", 2),
            (1, "medium", 1),
            (3, "large", 2),
        ]

"""Engineering, played through the clock. The DCs and times are those of the Star Rangers page."""

from itertools import product

import pytest

from tests.support import advance, faults, game_with, job, order, reason, refused, run_out, state
from tracker.engine.edits.skills import set_skill
from tracker.engine.values.clock import HOUR, MINUTE
from tracker.text import jobs as job_text

ROUND = 6
LEVEL = 3
"""1.5 times it is 4.5, which rounds down to 4."""

# The task, its keys, the DC, and the least and most time.
TABLES = [
    ("assess", {}, 15, MINUTE, MINUTE),
    ("assess", {"grade": "weak_point"}, 20, MINUTE, MINUTE),
    ("assess", {"circumstances": "simple"}, 10, MINUTE, MINUTE),
    ("assess", {"circumstances": "complex"}, 20, MINUTE, MINUTE),
    ("assess", {"circumstances": "obvious damage"}, 10, MINUTE, MINUTE),
    ("assess", {"circumstances": "slight_damage"}, 20, MINUTE, MINUTE),
    ("assess", {"circumstances": "sabotage"}, 25, MINUTE, MINUTE),
    ("assess", {"grade": "weak point", "circumstances": "complex, sabotage"}, 35, MINUTE, MINUTE),
    ("diagnose", {}, 7, MINUTE, MINUTE),
    ("diagnose", {"grade": "built_in"}, 12, 2 * ROUND, 2 * ROUND),
    ("diagnose", {"grade": "manual"}, 17, 10 * MINUTE, 10 * MINUTE),
    ("identify", {}, 5 + 4, MINUTE, MINUTE),
    ("identify", {"grade": "uncommon"}, 10 + 4, MINUTE, MINUTE),
    ("identify", {"grade": "rare"}, 15 + 4, MINUTE, MINUTE),
    ("repair", {"grade": "simple"}, 15, 10 * MINUTE, 10 * MINUTE),
    ("repair", {"grade": "vehicle"}, 20, 30 * MINUTE, 30 * MINUTE),
    ("repair", {}, 15 + 4, HOUR, HOUR),
    ("arm_bomb", {}, 10, ROUND, 3 * ROUND),
    ("disarm_bomb", {}, 15, ROUND, 6 * ROUND),
    *(
        (task, {"grade": grade}, dc, ROUND, ROUND)
        for task in ("lock", "trap")
        for grade, dc in (("", 20), ("average", 25), ("good", 30), ("superior", 40))
    ),
    ("disable", {}, 10, ROUND, ROUND),
    ("disable", {"grade": "tricky"}, 15, ROUND, 4 * ROUND),
    ("disable", {"grade": "difficult"}, 20, 2 * ROUND, 8 * ROUND),
    ("disable", {"grade": "complex"}, 25, 2 * ROUND, 8 * ROUND),
    ("disable", {"grade": "equipment"}, 15 + 4, 2 * ROUND, 8 * ROUND),
]


def engineer(bonus=9, ranks=4, tools=("engineering kit",), name="Eli", **skills):
    skills = {"engineering": {"bonus": bonus, "ranks": ranks}, **skills}
    return {"name": name, "tools": list(tools), "skills": skills}


def attempt(task, item=None, worker=None, credits=10_000, rules=None, **keys):
    """One job of Eli's on the Device, run out: the job, the item and the play."""
    game = run_out(
        order("Eli", task, **{"item": "Device"} | keys),
        characters=[worker or engineer()],
        items=[{"name": "Device", **(item or {})}],
        campaign={"credits": credits},
        rules=rules or {},
    )
    return job(game, 1), game.campaign.item("Device"), game


@pytest.mark.parametrize(("task", "keys", "dc", "least", "most"), TABLES)
def test_every_row_fails_one_below_its_dc_and_succeeds_on_it(task, keys, dc, least, most):
    device, worker = {"hp": 60, "level": LEVEL}, engineer(bonus=dc - 10)
    for die, result in ((9, "failed"), (10, "done")):
        done, _, _ = attempt(task, device, worker, rolls=[die], **keys)
        assert done.result == result
        assert least <= done.worked <= most


@pytest.mark.parametrize(
    ("task", "keys", "dc", "least", "most"), [r for r in TABLES if r[3] < r[4]]
)
def test_time_dice_cover_their_whole_range(task, keys, dc, least, most):
    game = run_out(*[order("Eli", task, **keys)] * 80)
    assert {each.worked for each in game.campaign.jobs.values()} == set(
        range(least, most + 1, ROUND)
    )


def test_typed_time_dice():
    assert attempt("disable", grade="complex", other_rolls=[7])[0].worked == 7 * ROUND
    with refused("other_rolls", "9", "2d4", "2 to 8"):
        attempt("disable", grade="complex", other_rolls=[9])


def test_a_natural_1_or_20_is_nothing_special():
    assert attempt("diagnose", rolls=[1])[0].result == "done"
    assert attempt("lock", grade="good", rolls=[20])[0].result == "failed"


def test_a_simple_item_is_identified_with_no_check():
    done, _, game = attempt("identify", worker=engineer(bonus=-50), grade="simple")
    assert (done.result, done.worked) == ("done", MINUTE)
    assert not any(event.roll for event in game.events)


def test_the_gm_overrides_the_dc_and_the_time():
    for die, result in ((2, "failed"), (3, "done")):
        done, _, _ = attempt("lock", grade="superior", dc=14, modifier=2, time="5m", rolls=[die])
        assert (done.result, done.worked) == (result, 5 * MINUTE)


def test_without_a_kit_a_check_is_five_worse():
    results = [
        attempt("assess", worker=engineer(tools=()), rolls=[die])[0].result for die in (10, 11)
    ]
    assert results == ["failed", "done"]


def test_a_shared_kit_serves_whoever_finds_it_free():
    game = run_out(
        *(order(who, "assess", rolls=[6]) for who in ("Eli", "Fay", "Fay")),
        characters=[engineer(tools=()), engineer(tools=(), name="Fay")],
        campaign={"tools": {"Engineering Kit": 1}},
    )
    assert [each.result for each in game.campaign.jobs.values()] == ["done", "failed", "done"]


@pytest.mark.parametrize("skill", ["electronics", "stealth", "survival"])
def test_plain_checks_have_no_kit_penalty(skill):
    worker = engineer(tools=(), **{skill: {"bonus": 3}})
    for die, result in ((8, "failed"), (9, "done")):
        assert (
            attempt("check", None, worker, skill=skill, dc=12, time="1m", rolls=[die])[0].result
            == result
        )
    with refused("dc: it is missing", "time: it is missing"):
        attempt("check", None, worker, skill=skill)
    with refused("skill", f"engineering or {skill}"):
        attempt("check", None, worker, dc=12, time="1m")


def test_take_10_and_take_20():
    ten, twenty = attempt("lock", take=10)[0], attempt("lock", take=20, time="1m")[0]
    assert (ten.result, ten.worked) == ("failed", ROUND)
    assert (twenty.result, twenty.worked) == ("done", 20 * MINUTE)
    for task, keys in (("assess", {}), ("diagnose", {}), ("identify", {"research": True})):
        assert attempt(task, take=20, **keys)[0].worked == 20 * MINUTE


@pytest.mark.parametrize(
    "task", ["repair", "arm_bomb", "disarm_bomb", "trap", "disable", "make_trap"]
)
def test_take_20_is_refused_where_failure_has_a_price(task):
    with refused("take", "not allowed"):
        attempt(task, take=20)


def test_take_20_needs_no_alarm_and_for_identify_research():
    with refused("take", "alarm"):
        attempt("lock", take=20, alarm=True)
    for keys in ({"take": 20}, {"repeat": True}):
        with refused("research"):
            attempt("identify", **keys)


def test_a_manual_diagnosis_needs_either_kit():
    assert "toolkit or engineering kit" in reason(
        attempt("diagnose", None, engineer(tools=()), grade="manual")[2], 1
    )
    with_toolkit = engineer(tools=["toolkit"])
    results = [
        attempt("diagnose", None, with_toolkit, grade="manual", rolls=[d])[0].result
        for d in (12, 13)
    ]
    assert results == ["failed", "done"]


@pytest.mark.parametrize(("grade", "die"), list(product(["basic", "built_in", "manual"], [1, 20])))
def test_only_a_successful_real_diagnosis_reveals(grade, die):
    _, device, _ = attempt("diagnose", {"faults": [{"what": "leak"}]}, grade=grade, rolls=[die])
    assert faults(device) == [("leak", "known" if die == 20 and grade != "basic" else "hidden")]


@pytest.mark.parametrize(
    ("size", "gained", "lost"),
    [
        *((size, 10, 1) for size in ("fine", "diminutive")),
        *((size, 21, 3) for size in ("tiny", "small", "medium", "large")),
        *((size, 42, 6) for size in ("huge", "gargantuan", "colossal")),
    ],
)
def test_a_repair_changes_hp_by_size(size, gained, lost):
    device = {"hp": 55, "size": size}
    assert attempt("repair", device, dc=20, rolls=[12])[1].hp == 55 + gained
    assert attempt("repair", device, dc=20, rolls=[1], other_rolls=[3])[1].hp == 55 - lost


def test_repair_damage_needs_a_failure_by_ten_and_is_at_least_one():
    assert attempt("repair", {"hp": 55}, dc=20, rolls=[2], other_rolls=[3])[1].hp == 55
    assert (
        attempt("repair", {"hp": 55, "size": "fine"}, dc=20, rolls=[1], other_rolls=[1])[1].hp == 54
    )


def test_a_repair_stops_at_the_maximum_and_is_halved_for_the_maker():
    done, device, _ = attempt("repair", {"hp": 95, "crafted_by": "eli"}, time="3h", rolls=[20])
    assert (device.hp, done.worked) == (100, 90 * MINUTE)


def test_a_repair_takes_off_one_condition_or_one_known_fault_instead():
    flaws = [{"what": "crack"}, *({"what": each, "hidden": False} for each in ("leak", "rust"))]
    device = {"hp": 60, "conditions": ["Stalling", "loud"], "faults": flaws}
    _, after, _ = attempt("repair", device, remove="stalling", rolls=[20])
    assert (after.hp, after.conditions, len(after.faults)) == (60, ("loud",), 3)
    _, after, _ = attempt("repair", device, remove="Fault", rolls=[20])
    assert (after.hp, faults(after)) == (60, [("crack", "hidden"), ("rust", "known")])
    with refused("remove", 'Did you mean "Stalling"'):
        attempt("repair", device, remove="staling")


def test_parts_for_a_broken_item_are_paid_each_attempt_and_for_a_damaged_one_once():
    done, device, game = attempt(
        "repair", {"hp": 25, "value": 1010}, repeat=True, rolls=[2, 11, 16, 3, 20, 20]
    )
    # HP 25, 25, 45 while broken: 1010 x 0.375 twice and x 0.275, rounded up. Then 1% once.
    assert [-event.credits for event in game.events if event.kind == "paid"] == [379, 379, 278, 11]
    assert (done.result, done.worked, done.spent, device.hp) == ("done", 6 * HOUR, 1047, 100)


def test_with_nothing_to_repair_the_job_is_done_at_once_for_nothing():
    for keys in ({}, {"remove": "fault"}, {"remove": "smoking"}):
        done, _, game = attempt("repair", {"value": 900, "faults": [{}]}, cost=50, **keys)
        assert (done.result, done.worked, game.campaign.credits) == ("done", 0, 10_000)


def test_a_repeat_ends_before_it_would_pass_its_budget():
    device = {"hp": 20, "value": 1000}
    for budget, spent in ((799, 400), (800, 800)):
        done, _, _ = attempt("repair", device, repeat=True, budget=budget, rolls=[2, 2, 2])
        assert (done.result, done.spent) == ("failed", spent)


def test_a_repeat_ends_when_it_destroys_the_item_or_sets_off_an_alarm():
    done, device, _ = attempt("repair", {"hp": 3}, dc=20, repeat=True, rolls=[1], other_rolls=[4])
    assert (done.result, device.hp, done.worked) == ("failed", 0, HOUR)
    done, _, _ = attempt("lock", alarm=True, repeat=True, rolls=[2, 20])
    assert (done.result, done.mishaps) == ("failed", ("alarm",))
    assert attempt("lock", repeat=True, rolls=[2, 10, 11])[0].worked == 3 * ROUND


def test_a_hopeless_repeat_is_refused_or_later_blocked():
    with refused("repeat", "best total is 29", "DC 30"):
        attempt("lock", grade="good", repeat=True)
    with refused("repeat", "best total is 19"):
        attempt("lock", take=10, repeat=True)
    game = game_with(order("Eli", "lock", repeat=True, time="1h", rolls=[1]))
    advance(game, "1m")
    set_skill(game, "Eli", "engineering", {"bonus": -1})
    advance(game, "1d")
    assert (state(game, 1), job(game, 1).worked) == ("blocked", HOUR)


@pytest.mark.parametrize(
    ("task", "before", "after"),
    [
        ("arm_bomb", (), ("armed",)),
        ("disarm_bomb", ("armed",), ()),
        ("disable", (), ("disabled",)),
        ("trap", ("trap",), ("trap", "disabled")),
    ],
)
def test_success_changes_a_condition_and_failure_does_not(task, before, after):
    assert attempt(task, {"conditions": before}, rolls=[20])[1].conditions == after
    assert attempt(task, {"conditions": before}, rolls=[1], modifier=-5)[1].conditions == before


MINE = {"name": "Mine", "conditions": ["Armed", "Sensors"]}
DISARM = order("Eli", "disarm_bomb", item="Mine", rolls=[20])


def test_sensors_set_a_bomb_off_with_no_roll_and_the_gm_is_warned():
    game = game_with(DISARM, items=[MINE])
    assert "it will go off" in job_text.warnings(game.campaign, job(game, 1))[0]
    advance(game, "1s")
    done = job(game, 1)
    assert (done.result, done.mishaps, done.worked, done.order.rolls) == (
        "failed",
        ("detonation",),
        0,
        (20,),
    )
    assert game.campaign.item("Mine").hp == 0


def test_electronics_clears_the_sensors_first():
    blind = order(
        "Eli",
        "check",
        skill="electronics",
        item="Mine",
        remove="sensors",
        dc=10,
        time="1m",
        take=10,
    )
    game = run_out(blind, DISARM, items=[MINE], characters=[engineer(electronics={"bonus": 0})])
    assert (job(game, 2).result, game.campaign.item("Mine").conditions) == ("done", ())


@pytest.mark.parametrize(
    ("keys", "die", "rings"),
    [
        ("", 1, False),
        ("alarm", 1, True),
        ("alarm", 20, False),
        ("electronic", 20, False),
        ("alarm electronic", 20, True),
        ("alarm electronic waive_alarm", 20, False),
        ("alarm electronic waive_alarm", 1, True),
    ],
)
def test_alarms(keys, die, rings):
    done, _, _ = attempt("lock", rolls=[die], **dict.fromkeys(keys.split(), True))
    assert (done.result, done.mishaps) == ("done" if die == 20 else "failed", ("alarm",) * rings)


def crafted(ranks=4, task="craft", **keys):
    worker = engineer(ranks=ranks, stealth={"bonus": 6})
    return run_out(
        order("Eli", task, item="Gun", **keys), characters=[worker], campaign={"credits": 900}
    )


@pytest.mark.parametrize(
    ("size", "ranks", "hours"),
    [
        *(
            ("fine", 2, 4),
            ("medium", 6, 4),
            ("large", 2, 8),
            ("huge", 2, 16),
            ("gargantuan", 2, 32),
        ),
        *(("colossal", 2, 64), ("medium", 7, 2), ("medium", 11, 2), ("huge", 12, 4)),
    ],
)
def test_crafting_time(size, ranks, hours):
    assert job(crafted(ranks, level=2, size=size), 1).worked == hours * HOUR


def test_crafting_pays_its_value_unless_a_cost_is_given():
    game = crafted(level=4, value=600, size="small")
    gun = game.campaign.item("Gun")
    assert (game.campaign.name_of(gun.crafted_by), gun.level, gun.value, gun.size) == (
        "Eli",
        4,
        600,
        "small",
    )
    assert [each.campaign.credits for each in (game, crafted(value=600, cost=0))] == [300, 900]


def test_crafting_needs_the_ranks_and_has_no_check_unless_the_gm_sets_one():
    with refused("level", "Eli has 4 ranks", "level 5"):
        crafted(level=5)
    assert "Gun" not in crafted(dc=20, rolls=[10]).campaign.items


def test_a_trap_is_crafted_or_converted_and_may_be_hidden():
    game = crafted(task="make_trap", value=200, hide="stealth", rolls=[11])
    gun = game.campaign.item("Gun")
    assert (gun.conditions, gun.notice_dc, game.campaign.credits) == (("trap",), 17, 700)
    _, device, game = attempt("make_trap", {"hp": 70, "value": 5000}, cost=40)
    assert (device.conditions, device.hp, game.campaign.credits) == (("trap",), 70, 9960)
    with refused("hide", "survival"):
        crafted(task="make_trap", hide="survival")


def test_a_manual_diagnosis_holds_one_shared_tool_where_one_will_do():
    game = game_with(
        *(order(who, "diagnose", grade="manual") for who in ("Fay", "Gus")),
        characters=[
            {"name": who, "skills": {"engineering": {"bonus": 9}}} for who in ("Fay", "Gus")
        ],
        campaign={"tools": {"toolkit": 1, "engineering kit": 1}},
    )
    advance(game, "1m")
    assert [job(game, number).holding for number in (1, 2)] == [("engineering kit",), ("toolkit",)]

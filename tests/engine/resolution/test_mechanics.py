"""Mechanics, played through the clock and compared with the rules stated afresh."""

import pytest

from tests.support import (
    advance,
    at,
    faults,
    game_with,
    job,
    order,
    reason,
    refused,
    run_out,
    state,
)
from tracker.engine.edits.clock import decide
from tracker.engine.edits.jobs import add_job
from tracker.engine.game import GameState
from tracker.engine.model import D100Skill, Modification
from tracker.engine.resolution import tick, work
from tracker.engine.values.clock import DAY, HOUR
from tracker.engine.values.fields import changed

T = 4000


def expected_options(task, rating, die):
    """The decision's options as (option, result, time, effects), the default first."""
    design = task == "design"
    if die in (99, 100):
        if design:
            return [("", "faulty", 4 * T, ())]
        if rating >= 81:
            return [("", "failed", 4 * T, ())]
        return [(each, "failed", T, (each,)) for each in ("breakage", "explosion", "other")]
    if (die - 1) * 50 < rating:
        return [("time", "done", T // 2, ()), ("quality", "done", T, ())]
    if 2 * die < rating:
        return [("", "done", T // 2, ())]
    if die <= rating:
        return [("", "done", T, ())]
    if die - rating <= 5 and task in ("repair", "construct"):
        # The next die is the Rating itself: a plain success, or at 1 a critical.
        return [("", "done", T + T // (8 if rating == 1 else 4), ())]
    if die < 2 * rating:
        return [("", "faulty", T, ())]
    if design:
        stalled = [(each, "failed", T, ("research",)) for each in ("both", "research")]
        return [*stalled, ("inoperable", "faulty", T, ())]
    return [
        ("both", "failed", 4 * T, ("mishap",)),
        ("mishap", "failed", T, ("mishap",)),
        ("time", "faulty", 4 * T, ()),
    ]


@pytest.mark.parametrize("task", ["repair", "construct", "modify", "design"])
def test_every_roll_against_every_rating(task):
    crew = [{"name": "Ada", "tools": ["toolkit"], "skills": {"mechanics": {"rating": 1}}}]
    start = game_with(order("Ada", task, time=f"{T}s"), characters=crew).campaign
    for rating in range(1, 111):
        start.character("Ada").skills = {"mechanics": D100Skill(rating, trained=True)}
        for die in range(1, 101):
            start.jobs[1].order = changed(start.jobs[1].order, rolls=(die, min(rating, 98)))
            book = expected_options(task, rating, die)
            for option, result, time, effects in book:
                game = GameState(start.copy(), quiet=True)
                played, asked = game.campaign.jobs[1], ()
                while tick.advance(game, DAY) == tick.Stop.DECISION:
                    asked = asked or work.options(played)
                    work.answer(game, played, option or "time")
                assert (played.result, played.worked, played.mishaps) == (result, time, effects), (
                    f"{die} against {rating}, choosing {option!r}"
                )
                assert played.ended == 8 * HOUR + time
                assert not option or asked == tuple(row[0] for row in book)


def test_inspection_is_a_plain_roll_that_reveals_on_any_success():
    items = [{"name": "Pump", "faults": [{"what": "leak"}]}]
    crew = [{"name": "Cy", "skills": {"mechanics": {"rating": 40}}}]
    for die in (1, 19, 40, 41, 80, 100):
        inspect = order("Cy", "inspect", item="Pump", time="2h", rolls=[die])
        game = run_out(inspect, items=items, characters=crew)
        done, pump = job(game, 1), game.campaign.item("Pump")
        assert (done.result, done.worked) == ("done" if die <= 40 else "failed", 2 * HOUR)
        assert (faults(pump), pump.hp) == ([("leak", "known" if die <= 40 else "hidden")], 100)


def rating_used(skill, *, character=None, item=None, **keys):
    crew = [
        {"name": "Ada", "tools": ["toolkit"], "skills": {"mechanics": skill}, **(character or {})}
    ]
    repair = order("Ada", "repair", item="Pump", time="1h", **keys)
    game = run_out(repair, characters=crew, items=[{"name": "Pump", **(item or {})}])
    return next(event.roll.check.score for event in game.events if event.roll)


@pytest.mark.parametrize(
    ("skill", "focus", "rating"),
    [
        ({"rating": 55, "specialities": {"drives": 70}}, "Drives", 70),
        ({"rating": 75, "specialities": {"drives": 70}}, "drives", 75),
        ({"rating": 55, "specialities": {"drives": 70}}, "pumps", 55),
        ({"rating": 55, "specifics": {"pumps": 9}}, "pumps", 64),
        ({"rating": 55, "specifics": {"pumps": 9}}, "", 55),
        ({"rating": 44, "specifics": {"pumps": 9}}, "pumps", 49),
        ({"rating": 44, "specifics": {"pumps": 9}, "trained": True}, "pumps", 53),
    ],
)
def test_the_own_rating_follows_the_focus(skill, focus, rating):
    assert rating_used(skill, focus=focus) == rating


def test_the_effective_rating():
    sixty, level = {"rating": 60}, lambda number: {"tech_level": number}
    assert (
        rating_used(sixty, character={"education": 5, **level(3)}, item=level(5), modifier=-2) == 43
    )
    assert rating_used(sixty, character=level(3), item=level(5), tech_level=4) == 50
    assert rating_used(sixty, character=level(3), item=level(1)) == 60
    assert rating_used(sixty, item=level(5)) == rating_used(sixty, character=level(0)) == 60


def test_below_a_rating_of_one_the_job_is_blocked():
    game = run_out(*(order("Cy", "repair", time="1h", modifier=m) for m in (-50, -49)))
    assert (state(game, 1), state(game, 2)) == ("blocked", "ended")
    assert "Rating is 0" in reason(game, 1)


def test_the_thresholds_use_the_own_rating():
    game = run_out(
        order("Ada", "repair", time="1h", modifier=-40, rolls=[99]),
        order("Cy", "repair", time="1h", modifier=40, rolls=[99]),
    )
    assert (job(game, 1).mishaps, job(game, 1).worked) == ((), 4 * HOUR)
    assert (job(game, 2).mishaps, job(game, 2).worked) == (("breakage",), HOUR)


@pytest.mark.parametrize(
    ("rating", "second", "seen"), [(60, 1, "hidden"), (61, 61, "known"), (61, 62, "hidden")]
)
def test_a_designer_of_61_may_notice_a_fumble(rating, second, seen):
    crew = [{"name": "Dee", "skills": {"mechanics": {"rating": rating}}}]
    game = run_out(
        order("Dee", "design", time="1h", rolls=[100, second]),
        order("Dee", "other", time="1h", after=["Design"]),
        characters=crew,
    )
    assert faults(game.campaign.item("Design")) == [("great fault", seen)]
    assert state(game, 2) == ("ended" if seen == "hidden" else "blocked")


def test_near_misses_chain_and_each_roll_scales_only_its_own_stretch():
    quick = run_out(order("Cy", "repair", time="8h", rolls=[51, 55, 10]))
    assert job(quick, 1).worked == (8 + 2 + 1) * HOUR
    bad = run_out(order("Bo", "construct", time="8h", rolls=[53, 96]))
    assert (job(bad, 1).result, job(bad, 1).worked) == ("failed", (8 + 4 * 2) * HOUR)


def test_a_divided_time_rounds_up_to_a_second():
    assert job(run_out(order("Cy", "repair", time="9s", rolls=[53, 10])), 1).worked == 9 + 2


def test_a_decision_that_changes_the_time_comes_with_the_roll_and_others_at_the_end():
    game = game_with(
        order("Cy", "repair", time="2h", rolls=[1]), order("Bo", "repair", time="1h", rolls=[99])
    )
    advance(game, "1d")
    assert (game.campaign.clock, state(game, 1), state(game, 2)) == (8 * HOUR, "waiting", "working")
    with refused("#1 Repair", "time or quality"):
        advance(game, "1h")
    decide(game, 1, "Quality")
    advance(game, "1d")
    assert (game.campaign.clock, state(game, 2)) == (at("day 1 09:00"), "waiting")
    decide(game, 2, "other")
    assert (advance(game, "1d"), job(game, 1).quality) == (tick.Stop.ARRIVED, 2)


PUMP = {
    "name": "Pump",
    "hp": 70,
    "conditions": ["stalling"],
    "faults": [{"what": "leak", "hidden": False}, {"what": "crack"}],
}


def pump_after(task, die, hp=70, **keys):
    work_on_it = order("Cy", task, item="Pump", time="1h", rolls=[die], **keys)
    return run_out(work_on_it, items=[PUMP | {"hp": hp}]).campaign.item("Pump")


def test_a_sound_repair_clears_all_that_is_known():
    pump = pump_after("repair", 40)
    assert (pump.hp, pump.conditions, faults(pump)) == (100, (), [("crack", "hidden")])


def test_a_faulty_repair_looks_the_same_and_clears_no_fault():
    pump = pump_after("repair", 70)
    assert (pump.hp, pump.conditions) == (100, ())
    assert faults(pump) == [("leak", "hidden"), ("crack", "hidden"), ("fault", "hidden")]
    assert (pump.faults[2].job, pump.faults[2].job_name) == (1, "Repair")


def test_a_modification_is_noted_and_repairs_nothing():
    pump = pump_after("modify", 1, presets="critical=quality")
    assert (pump.modifications, pump.quality, pump.hp, len(pump.faults)) == (
        (Modification("Modify", 1),),
        2,
        70,
        2,
    )


@pytest.mark.parametrize(
    ("effect", "before", "after"),
    [("breakage", 51, 50), ("breakage", 50, 0), ("explosion", 70, 0), ("other", 70, 70)],
)
def test_catastrophes(effect, before, after):
    pump = pump_after("repair", 100, hp=before, presets={"fumble": effect})
    assert (pump.hp, pump.conditions) == (after, ("stalling",))


@pytest.mark.parametrize(
    ("hp", "word"),
    [(100, "intact"), (99, "damaged"), (51, "damaged"), (50, "broken"), (0, "destroyed")],
)
def test_item_states(hp, word):
    campaign = game_with(items=[{"name": "Pump", "hp": hp}]).campaign
    assert campaign.item("Pump").state(campaign.rules) == word


def test_a_job_with_no_item_keeps_its_own_fault():
    assert faults(job(run_out(order("Cy", "repair", time="1h", rolls=[70])), 1)) == [
        ("fault", "hidden")
    ]


def test_only_a_destroyed_item_can_be_made_anew_and_it_cannot_be_repaired():
    game = run_out(
        order("Cy", "construct", item="Crane", time="1h", rolls=[40]),
        order("Bo", "repair", item="Rover", time="1h"),
        order("Ada", "construct", item="Pump", time="1h", rolls=[60]),
        items=[{"name": "Crane"}, {"name": "Rover", "hp": 0}, PUMP | {"hp": 0}],
    )
    assert (reason(game, 1), reason(game, 2)) == ("Crane already exists", "Rover is destroyed")
    pump = game.campaign.item("Pump")
    assert (pump.hp, pump.crafted_by, pump.conditions, pump.faults) == (
        100,
        game.campaign.character("Ada").id,
        (),
        (),
    )


BUILD = order("Cy", "construct", item="Scoop", design="Plans", time="1h", rolls=[40])


def test_a_construct_waits_for_its_design_and_takes_on_its_quality_and_faults():
    design = order("Dee", "design", item="Plans", time="3h")
    good = run_out(BUILD, design | {"rolls": [1], "presets": "critical=quality"})
    assert (job(good, 1).ended, good.campaign.item("Scoop").quality) == (at("day 1 12:00"), 2)
    flawed = run_out(BUILD, design | {"rolls": [70]})
    assert job(flawed, 1).result == "done"
    assert faults(flawed.campaign.item("Scoop")) == [("fault", "hidden")]


def test_a_known_flaw_holds_up_building_until_rectified_or_the_gm_goes_ahead():
    plans = [{"name": "Plans", "kind": "design", "faults": PUMP["faults"]}]
    assert "known fault" in reason(run_out(BUILD, items=plans), 1)
    assert len(run_out(BUILD | {"go_ahead": True}, items=plans).campaign.item("Scoop").faults) == 2
    redesign = order("Dee", "design", item="Plans", time="1h", rolls=[50])
    assert run_out(BUILD, redesign, items=plans).campaign.item("Scoop").faults == ()


@pytest.mark.parametrize(
    ("option", "left"),
    [
        ("both", [("fatal fault", "known")]),
        ("research", None),
        ("inoperable", [("fatal fault", "hidden")]),
    ],
)
def test_what_a_bad_design_leaves(option, left):
    game = run_out(order("Bo", "design", time="1h", rolls=[96], presets={"bad_design": option}))
    design = game.campaign.items.get(job(game, 1).order.item)
    assert (design and faults(design)) == left


def test_a_stalled_designer_needs_research_and_others_do_not():
    again = order("Bo", "design", item="Plans", time="1h", rolls=[40])
    stall = again | {"rolls": [96], "presets": "bad_design=research"}
    game = run_out(stall, again)
    assert reason(game, 2) == "needs research on Plans first"
    elsewhere = GameState(game.campaign.copy())
    add_job(elsewhere, again | {"who": "Cy"})
    assert state(elsewhere, 3) == "queued"
    add_job(game, order("Bo", "research", item="plans", time="1h"))
    advance(game, "1d")
    assert job(game, 2).result == "done"


def test_all_but_design_and_inspection_need_tools():
    crew = [{"name": "Cy", "skills": {"mechanics": {"rating": 50}}}]
    tasks = ("repair", "construct", "modify", "design", "inspect")
    game = game_with(*(order("Cy", task, time="1h") for task in tasks), characters=crew)
    assert [reason(game, number) for number in range(1, 6)] == ["no toolkit"] * 3 + [""] * 2

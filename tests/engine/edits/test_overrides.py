from itertools import permutations

import pytest

from tests.support import advance, faults, game_with, job, order, refused, run_out, state
from tracker.engine.edits.corrections import override_result

PUMP = {
    "name": "Pump",
    "hp": 70,
    "conditions": ["stalling"],
    "faults": [{"what": "leak", "hidden": False}, {"what": "crack"}],
}
DIE_FOR = {"done": 40, "faulty": 70, "failed": 96}


def world(game):
    return [
        (each.name, each.hp, each.quality, each.conditions, each.modifications, each.crafted_by,
         sorted((fault.what, fault.hidden) for fault in each.faults))
        for each in game.campaign.items.values()
    ], [each.stalled for each in game.campaign.characters.values()]  # fmt: skip


@pytest.mark.parametrize(("was", "becomes"), list(permutations(DIE_FOR, 2)))
@pytest.mark.parametrize(
    ("task", "item"),
    [("repair", "Pump"), ("modify", "Pump"), ("construct", "Gun"), ("design", "Plans")],
)
def test_an_override_leaves_things_as_that_roll_would_have(task, item, was, becomes):
    def rolled(result):
        given = order(
            "Bo", task, item=item, time="1h", rolls=[DIE_FOR[result]], presets="bad_design=research"
        )
        return run_out(given, items=[PUMP, PUMP | {"name": "Plans", "kind": "design"}])

    game, expected = rolled(was), rolled(becomes)
    expected.campaign.character(
        "Bo"
    ).stalled = ()  # An override to failed has no effect of its own.
    override_result(game, 1, becomes, "so it was")
    assert world(game) == world(expected)
    last = game.events[-1]
    assert (job(game, 1).result, last.by_gm, last.text) == (becomes, True, "so it was")


def test_an_override_takes_back_a_catastrophe():
    game = run_out(
        order("Bo", "modify", item="Pump", time="1h", rolls=[99], presets="fumble=explosion"),
        items=[PUMP],
    )
    override_result(game, 1, "done", "a hero point")
    assert (game.campaign.item("Pump").hp, job(game, 1).mishaps) == (70, ())


def test_making_one_job_sound_leaves_what_other_jobs_did():
    work = (order("Cy", task, item="Pump", time="1h", rolls=[70]) for task in ("repair", "modify"))
    game = run_out(*work, items=[PUMP])
    override_result(game, 2, "done", "why not")
    pump = game.campaign.item("Pump")
    assert faults(pump) == [("leak", "hidden"), ("crack", "hidden"), ("fault", "hidden")]
    assert pump.faults[2].job == 1


def test_an_open_job_ends_now_and_frees_its_worker_tools_and_followers():
    game = game_with(
        order("Eli", "repair", item="Pump", time="9h", tools=["welder"]),
        order("Eli", "other", time="1h", tools=["welder"], after=[1]),
        items=[PUMP],
        campaign={"tools": {"welder": 1}},
    )
    advance(game, "1h")
    override_result(game, 1, "Done", "montage")
    assert (job(game, 1).ended, game.campaign.item("Pump").hp) == (game.campaign.clock, 100)
    assert state(game, 2) == "queued"


def test_followers_that_began_go_on_and_the_others_wait():
    follower = order("Cy", "other", time="4h", after=[1])
    game = game_with(order("Bo", "other", time="1h"), follower, follower)
    advance(game, "2h")
    override_result(game, 1, "failed", "it fell off")
    assert (state(game, 2), state(game, 3)) == ("working", "blocked")


def test_failed_training_gives_nothing():
    game = run_out(order("Bo", "training", item="Pump", time="1h", points=4), items=[PUMP])
    override_result(game, 1, "failed", "he skipped it")
    skill = game.campaign.character("Bo").skills["mechanics"]
    assert (skill.rating, skill.trained) == (48, False)


@pytest.mark.parametrize(
    ("result", "why", "words"),
    [
        ("failed", " ", ("reason", "missing")),
        ("done", "x", ("already done",)),
        ("faild", "x", ("result", 'Did you mean "failed"')),
    ],
)
def test_refusals(result, why, words):
    with refused(*words):
        override_result(run_out(order("Bo", "other", time="1h")), 1, result, why)


@pytest.mark.parametrize(("design_roll", "stalled"), [(97, True), (40, False)])
def test_failed_research_leaves_the_designer_as_it_found_them(design_roll, stalled):
    game = run_out(
        order("Bo", "design", item="Plans", time="1h", rolls=[design_roll]),
        order("Bo", "research", item="Plans", time="1h"),
    )
    assert game.campaign.character("Bo").stalled == ()
    override_result(game, 2, "failed", "the library was shut")
    assert game.campaign.character("Bo").stalled == (job(game, 1).order.item,) * stalled
    override_result(game, 2, "done", "it had a back door")
    assert game.campaign.character("Bo").stalled == ()

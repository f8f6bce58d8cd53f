from itertools import permutations

import pytest

from tests.support import advance, faults, job, order, play_with, refused, run_out, state
from tracker.engine.edits.overrides import override_result

PUMP = {
    "name": "Pump",
    "hp": 70,
    "conditions": ["stalling"],
    "faults": [{"what": "leak", "hidden": False}, {"what": "crack"}],
}
DIE_FOR = {"done": 40, "faulty": 70, "failed": 96}


def world(play):
    return [
        (each.name, each.hp, each.quality, each.conditions, each.modifications, each.crafted_by,
         sorted((fault.what, fault.hidden, fault.thought_fixed) for fault in each.faults))
        for each in play.campaign.items.values()
    ], [each.stalled for each in play.campaign.characters.values()]  # fmt: skip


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

    play, expected = rolled(was), rolled(becomes)
    expected.campaign.characters[
        "Bo"
    ].stalled = ()  # An override to failed has no effect of its own.
    override_result(play, 1, becomes, "so it was")
    assert world(play) == world(expected)
    last = play.events[-1]
    assert (job(play, 1).result, last.by_gm, last.text) == (becomes, True, "so it was")


def test_an_override_takes_back_a_catastrophe():
    play = run_out(
        order("Bo", "modify", item="Pump", time="1h", rolls=[99], presets="fumble=explosion"),
        items=[PUMP],
    )
    override_result(play, 1, "done", "a hero point")
    assert (play.campaign.items["Pump"].hp, job(play, 1).effects) == (70, ())


def test_making_one_job_sound_leaves_what_other_jobs_did():
    work = (order("Cy", task, item="Pump", time="1h", rolls=[70]) for task in ("repair", "modify"))
    play = run_out(*work, items=[PUMP])
    override_result(play, 2, "done", "why not")
    pump = play.campaign.items["Pump"]
    assert faults(pump) == [("leak", "known"), ("crack", "hidden"), ("fault", "hidden")]
    assert pump.faults[2].job == 1


def test_an_open_job_ends_now_and_frees_its_worker_tools_and_followers():
    play = play_with(
        order("Eli", "repair", item="Pump", time="9h", tools=["welder"]),
        order("Eli", "other", time="1h", tools=["welder"], after=[1]),
        items=[PUMP],
        campaign={"tools": {"welder": 1}},
    )
    advance(play, "1h")
    override_result(play, 1, "Done", "montage")
    assert (job(play, 1).ended, play.campaign.items["Pump"].hp) == (play.campaign.clock, 100)
    assert state(play, 2) == "queued"


def test_followers_that_began_go_on_and_the_others_wait():
    follower = order("Cy", "other", time="4h", after=[1])
    play = play_with(order("Bo", "other", time="1h"), follower, follower)
    advance(play, "2h")
    override_result(play, 1, "failed", "it fell off")
    assert (state(play, 2), state(play, 3)) == ("working", "blocked")


def test_failed_training_gives_nothing():
    play = run_out(order("Bo", "training", item="Pump", time="1h", points=4), items=[PUMP])
    override_result(play, 1, "failed", "he skipped it")
    skill = play.campaign.characters["Bo"].skills["mechanics"]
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


@pytest.mark.parametrize(("design_roll", "stalled"), [(97, ("Plans",)), (40, ())])
def test_failed_research_leaves_the_designer_as_it_found_them(design_roll, stalled):
    play = run_out(
        order("Bo", "design", item="Plans", time="1h", rolls=[design_roll]),
        order("Bo", "research", item="Plans", time="1h"),
    )
    assert play.campaign.characters["Bo"].stalled == ()
    override_result(play, 2, "failed", "the library was shut")
    assert play.campaign.characters["Bo"].stalled == stalled
    override_result(play, 2, "done", "it had a back door")
    assert play.campaign.characters["Bo"].stalled == ()

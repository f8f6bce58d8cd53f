import pytest

from tests.support import game_with, job, log, order, refused, run_out
from tracker.engine.edits import skills
from tracker.engine.model import D20Skill, D100Skill
from tracker.text import records
from tracker.text.events import remark


def mechanics(game, who):
    return game.campaign.character(who).skills["mechanics"]


def test_a_self_taught_rating_stops_at_49_until_trained():
    game = game_with()
    with refused("points", "cap of 49", "room for 1"):
        skills.raise_skill(game, "Bo", "mechanics", 2)
    skills.raise_skill(game, "bo", "Mechanics", 1)
    skills.train_skill(game, "Bo", "mechanics")
    assert mechanics(game, "Bo") == D100Skill(49, trained=True)
    skills.raise_skill(game, "Bo", "mechanics", 2, reason="a good week")
    assert log(game)[-1] == "Bo: Mechanics 49 → 51 (a good week)"
    with refused("already"):
        skills.train_skill(game, "Bo", "mechanics")


def test_a_rating_above_the_cap_means_trained_unless_the_file_denies_it():
    game = game_with()
    assert (mechanics(game, "Bo").trained, mechanics(game, "Cy").trained) == (False, True)
    with refused('character "Cy"', "50", "cap of 49"):
        game_with(
            characters=[{"name": "Cy", "skills": {"mechanics": {"rating": 50, "trained": False}}}]
        )
    with refused("cap of 49"):
        skills.set_skill(game, "Bo", "mechanics", {"rating": 50})


def test_study_gives_points_up_to_the_cap_and_logs_the_rest():
    study = order("Bo", "study", points=5, time="1h")
    game = run_out(study, study)
    assert mechanics(game, "Bo").rating == 49
    lost = [remark(event) for event in game.events if event.kind == "skill"]
    assert lost == [f"{n} of 5 points lost to the cap of 49" for n in (4, 5)]


@pytest.mark.parametrize("points", [0, 3])
def test_a_training_job_lifts_the_cap_and_gives_only_its_points(points):
    game = run_out(order("Bo", "training", points=points, time="1h"))
    assert (job(game, 1).result, mechanics(game, "Bo")) == ("done", D100Skill(48 + points, True))


def test_a_speciality_costs_five_starts_at_50_and_is_raised_alone():
    game = game_with()
    skills.specialise_skill(game, "Cy", "mechanics", "Drives")
    skills.raise_skill(game, "Cy", "mechanics", 3, "drives")
    assert mechanics(game, "Cy") == D100Skill(45, True, {"Drives": 53})
    with refused("50", "not 45"):
        skills.specialise_skill(game, "Cy", "mechanics", "pumps")
    with refused("focus", 'Did you mean "Drives"'):
        skills.raise_skill(game, "Cy", "mechanics", 3, "drivs")
    skills.raise_skill(game, "Cy", "mechanics", 5)
    with refused("already a Speciality"):
        skills.specialise_skill(game, "Cy", "mechanics", "DRIVES")


def test_base_points_convert_one_for_one_and_a_specific_respects_the_cap():
    game = game_with()
    skills.convert_skill(game, "Bo", "mechanics", "pumps", 4)
    skills.convert_skill(game, "Bo", "mechanics", "Pumps", 6)
    assert mechanics(game, "Bo") == D100Skill(38, False, specifics={"pumps": 10})
    with refused("room for 1"):
        skills.raise_skill(game, "Bo", "mechanics", 2, "pumps")
    for points, cause in ((39, "more than the base"), (-1, "least is 1"), ("x", "whole number")):
        with refused("points", cause):
            skills.convert_skill(game, "Bo", "mechanics", "pumps", points)


def test_a_d20_skill_has_a_bonus_and_ranks_and_no_cap():
    game = run_out(order("Eli", "study", points=50, time="1h"))
    skills.raise_skill(game, "Eli", "engineering", 1, ranks=True)
    assert game.campaign.character("Eli").skills["engineering"] == D20Skill(60, 5)
    with refused("d20 skill has no cap"):
        skills.train_skill(game, "Eli", "engineering")
    with refused("ranks"):
        skills.raise_skill(game, "Cy", "mechanics", 1, ranks=True)
    with refused("Eli has no Mechanics skill", "engineering"):
        skills.raise_skill(game, "Eli", "mechanics", 1)


def test_a_skill_that_an_open_job_needs_cannot_be_removed():
    game = game_with(order("Cy", "repair", time="1h"))
    skills.remove_skill(game, "Bo", "mechanics")
    assert game.campaign.character("Bo").skills == {}
    with refused('job "Repair"', "Cy has no Mechanics"):
        skills.remove_skill(game, "Cy", "mechanics")


@pytest.mark.parametrize(
    ("skill", "step"),
    [
        (D100Skill(44, False), "5 to the self-taught cap"),
        (D100Skill(49, False), "at the cap: needs training"),
        (D100Skill(49, True), "1 to a Speciality"),
        (D100Skill(50, True), "can take a Speciality"),
        (D20Skill(9, 4), "can craft up to level 4"),
    ],
)
def test_the_next_step(skill, step):
    assert records.next_step(game_with().campaign.rules.d100, skill) == step

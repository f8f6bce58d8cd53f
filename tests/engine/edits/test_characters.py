import pytest

from tests.support import advance, game_with, job, log, named, order, refused, run_out, state
from tracker.engine.edits import characters, jobs

REPAIR = order("Bo", "repair", time="4h", rolls=[40, 40])


@pytest.mark.parametrize(
    ("values", "tools"),
    [({}, ("toolkit", "engineering kit")), ({"tools": "saw"}, ("saw",)), ({"tools": "none"}, ())],
)
def test_a_new_character_starts_with_their_skills_kits(values, tools):
    skills = {
        "Mechanics": {"rating": "30"},
        "engineering": {"bonus": "+2"},
        "stealth": {"bonus": 1},
    }
    assert characters.add_character(game_with(), {"name": "Zoë"} | values, skills).tools == tools


def test_all_that_is_wrong_with_a_character_is_said_at_once():
    with refused("mechanics: rating", "many", 'name: "Ada" is taken'):
        characters.add_character(game_with(), {"name": " ADA"}, {"mechanics": {"rating": "many"}})
    with refused("away", "past"):
        characters.edit_character(game_with(), "Bo", {"away": "day 1 07:00"})


def test_a_new_name_follows_through_to_jobs_and_items_and_the_log_keeps_the_old():
    game = run_out(order("Bo", "construct", time="1h", rolls=[40]))
    jobs.add_job(game, REPAIR)
    characters.edit_character(game, "bo", {"name": "李"})
    assert (named(game, job(game, 1).order.who), named(game, job(game, 2).order.who)) == (
        "李",
        "李",
    )
    assert named(game, game.campaign.item("Construct").crafted_by) == "李"
    assert log(game)[0] == "Bo started #1 Construct"
    with refused("Cy", "taken"):
        characters.edit_character(game, "李", {"name": "cy"})


@pytest.mark.parametrize("leave", [characters.retire_character, characters.remove_character])
def test_someone_who_leaves_must_hand_over_or_cancel_their_jobs(leave):
    with refused("#1 Repair", "cancel"):
        leave(game_with(REPAIR), "Bo")
    for options, fate in (({"successor": "Cy"}, "ended"), ({"cancel_jobs": True}, "cancelled")):
        game = game_with(REPAIR)
        advance(game, "1h")
        leave(game, "Bo", **options)
        advance(game, "1d")
        assert state(game, 1) == fate


def test_a_retired_character_keeps_their_sheet_and_takes_no_job_until_recalled():
    game = game_with()
    characters.retire_character(game, "Bo")
    assert game.campaign.character("Bo").skills["mechanics"].rating == 48
    characters.recall_character(game, "Bo")
    assert named(game, jobs.add_job(game, REPAIR).order.who) == "Bo"
    characters.retire_character(game, "Cy")
    with refused("Cy has retired"):
        jobs.add_job(game, REPAIR | {"who": "Cy"})

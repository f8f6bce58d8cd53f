import pytest

from tests.support import advance, job, log, order, play_with, refused, run_out, state
from tracker.engine.edits import jobs, roster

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
    assert roster.add_character(play_with(), {"name": "Zoë"} | values, skills).tools == tools


def test_all_that_is_wrong_with_a_character_is_said_at_once():
    with refused("mechanics: rating", "many", 'name: "Ada" is taken'):
        roster.add_character(play_with(), {"name": " ADA"}, {"mechanics": {"rating": "many"}})
    with refused("away", "past"):
        roster.edit_character(play_with(), "Bo", {"away": "day 1 07:00"})


def test_a_new_name_follows_through_to_open_jobs_and_items_and_history_keeps_the_old():
    play = run_out(order("Bo", "construct", time="1h", rolls=[40]))
    jobs.add_job(play, REPAIR)
    roster.edit_character(play, "bo", {"name": "李"})
    assert (job(play, 1).who, job(play, 2).who) == ("Bo", "李")
    assert play.campaign.items["Construct"].crafted_by == "李"
    assert log(play)[0] == "Bo started #1 Construct"
    with refused("Cy", "taken"):
        roster.edit_character(play, "李", {"name": "cy"})


@pytest.mark.parametrize("leave", [roster.retire_character, roster.remove_character])
def test_someone_who_leaves_must_hand_over_or_cancel_their_jobs(leave):
    with refused("#1 Repair", "cancel"):
        leave(play_with(REPAIR), "Bo")
    for options, fate in (({"successor": "Cy"}, "ended"), ({"cancel_jobs": True}, "cancelled")):
        play = play_with(REPAIR)
        advance(play, "1h")
        leave(play, "Bo", **options)
        advance(play, "1d")
        assert state(play, 1) == fate


def test_a_retired_character_keeps_their_sheet_and_takes_no_job_until_recalled():
    play = play_with()
    roster.retire_character(play, "Bo")
    assert play.campaign.characters["Bo"].skills["mechanics"].rating == 48
    roster.recall_character(play, "Bo")
    assert jobs.add_job(play, REPAIR).who == "Bo"
    roster.retire_character(play, "Cy")
    with refused("Cy has retired"):
        jobs.add_job(play, REPAIR | {"who": "Cy"})

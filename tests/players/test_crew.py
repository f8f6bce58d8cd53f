"""Helpers, teachers, patients, projects and experience, as the players get them."""

import json

import pytest

CREW = """
campaign = { seed = 1 }
characters = [
  { name = "Ada", skills.lore.rating = 70 },
  { name = "Bo", skills.lore.rating = 40 },
  { name = "Cy" },
  { name = "Pia", away = "day 9 08:00", away_for = "burns" },
  { name = "Mole", secret = true, skills.lore.rating = 90 },
  { name = "Spy", secret = true, away = "day 9 08:00", away_for = "poison" },
]
"""


@pytest.fixture
def gm(tracker, tmp_path):
    """Runs commands, and gives the board, the recap and the published file."""
    (tmp_path / "crew.toml").write_text(CREW)

    def run(*lines):
        for line in (*lines, f"publish {tmp_path}/board"):
            ran = tracker(line)
            assert ran.status == 0, ran.err
        published = json.loads((tmp_path / "board/board.json").read_text("utf-8"))
        return tracker(f"board {tmp_path}/board").out, tracker("recap").out, published

    run(f"import {tmp_path}/crew.toml")
    return run


def test_public_people_and_their_share_of_the_time_are_shown(gm):
    board, recap, _ = gm(
        "job add Dig --who Ada --task check --time 12h --helpers Cy,Mole",
        "job add Learn --who Bo --task study --time 6h --points 1 --teacher Ada",
        "job add Nurse --who Bo --task treat --time '1d4 hours' --patient Pia",
    )
    for shown in ("Ada + Cy ", "8h planned", "Teacher: Ada", "3h planned", "1d4 hours planned"):
        assert shown in board
    assert "Patient: Pia" in board and "(burns)" in board
    assert "### Ada\n- Now: **Dig** with Cy, likely to end today.\n- Next: teaching Bo" in recap
    assert "### Pia\n- Now: away until day 9 (burns)" in recap


def test_a_project_shows_its_successes(gm):
    board, recap, _ = gm(
        "job add Map --who Ada --task check --time 1h --successes 3 --rolls 50,90,50,50",
        "advance 3h30m",
    )
    assert "under way (2/3)" in board and "2 of the 3 successes" in recap


@pytest.mark.parametrize("wait", ["1m", "1h", "2d"])
@pytest.mark.parametrize("job", ["check --helpers", "study --points 1 --teacher"])
def test_a_secret_companion_stays_unseen_once_unmasked(gm, job, wait):
    hidden = gm(f"job add Dig --who Bo --time 6h --task {job} Mole", f"advance {wait} --auto")
    assert "Mole" not in str(hidden)
    *_, published = gm("character edit Mole --no-secret")
    assert published["jobs"] == hidden[2]["jobs"]
    assert published["jobs"][0]["planned"] == 6 * 3600
    assert "Mole" not in str(published.get("log"))


def test_a_secret_patient_and_experience_leave_no_trace(gm):
    before = gm("advance 1d")
    after = gm(
        "undo",
        "job add Nurse --who Ada --task treat --time 1h --patient Spy --rolls 50",
        "skill award Bo lore 7 --reason bravery",
        "skill set Bo lore --xp 9",
        "advance 1d",
    )
    assert after == before and "poison" not in str(after)


def test_what_a_failure_loses_is_in_the_log(gm):
    board, _, _ = gm(
        "stock add rope --count 5",
        "rule set d100.tasks.climb '{ skills = [\"any\"], on.failure.stock.rope = -2 }'",
        "job add Climb --who Ada --task climb --time 1h --rolls 90",
        "advance 1h",
    )
    assert "Climb: -2 rope" in board

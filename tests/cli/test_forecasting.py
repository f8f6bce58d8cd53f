import json
import subprocess
import sys

import pytest

from tests.support import at
from tracker.actions import campaigns, edits
from tracker.actions.opened import Conflict
from tracker.engine.forecasting import planner

QUEUE = """jobs = [
  { name = "Chore", who = "Ada", task = "other", time = "8h", tools = ["toolkit"] },
  { name = "Drive", who = "Bo", task = "modify", time = "8h" },
]"""


def test_odds_needs_no_campaign_and_imports_neither_textual_nor_sqlmodel():
    line = ["odds", "mechanics", "repair", "--rating", "50", "--time", "8h", "--json"]
    command = [sys.executable, "-X", "importtime", "-m", "tracker", *line]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {row.rpartition("|")[2].strip().split(".")[0] for row in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"textual", "sqlmodel", "sqlalchemy"}
    assert json.loads(ran.stdout)["p_done"] == pytest.approx(50 / 95)


@pytest.mark.parametrize(
    ("line", "key", "expected"),
    [
        ("Mechanics design --rating 40 --time 1h", "mean_time_s", 3474),
        ("engineering repair --bonus 9 --level 4", "p_done", 0.45),
        ("engineering repair --bonus 9 --level 4 --no-kit", "p_done", 0.2),
        ("engineering repair --bonus 9 --hp 20 --value 1000", "mean_cost", 400),
        ("engineering repair --bonus 9 --remove stalling --value 1000", "mean_cost", 10),
        ("engineering craft --bonus 0 --level 3 --size large --value 70", "time_90_s", 8 * 3600),
        ("stealth check --bonus -1 --dc 10 --time 1m", "p_done", 0.5),
    ],
)
def test_odds(tracker, line, key, expected):
    assert json.loads(tracker(f"odds {line} --json").out)[key] == pytest.approx(expected)


def test_only_a_d100_check_has_bands(tracker):
    line = "odds engineering repair --bonus 9 --level 4"
    assert json.loads(tracker(f"{line} --json").out)["bands"] == {}
    assert "Band" not in tracker(line).out


def test_odds_in_words(tracker):
    out = tracker("odds mechanics repair --rating 50 --time 8h").out
    assert "near miss  51-55" in out
    assert "52.63%" in out


def test_odds_follow_a_named_campaigns_house_rules_or_one_of_its_jobs(tracker, stored):
    stored(f"rules.d100.near_miss = 0\n{QUEUE}")
    line = "odds mechanics repair --rating 50 --time 8h --json -c Test"
    assert json.loads(tracker(line).out)["p_done"] == pytest.approx(0.5)
    assert json.loads(tracker("odds --job drive --json").out)["p_done"] == pytest.approx(0.48)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds", "a skill and a task"),
        ("odds mechanics repair --rating 50", "--time: it is missing"),
        ("odds mechanics repair --bonus 5 --time 1h", "Give --rating"),
        ("odds mechanics repiar --rating 50 --time 1h", 'Did you mean "repair"?'),
        ("odds engineering lock --bonus 5 --grade superior --repeat", "can't succeed"),
        ('forecast --by "day 0"', "--by"),
        ('forecast --by "day 2" --job Drvie', 'Did you mean "Drive"?'),
        ('plan --by "day 1 07:00"', "before the clock"),
    ],
)
def test_refusals(tracker, stored, line, cause):
    stored(QUEUE)
    ran = tracker(line)
    assert (ran.status, ran.out) == (1, "")
    assert cause in ran.err


def test_a_forecast_repeats_itself_and_stores_nothing(tracker, stored):
    opened = stored(QUEUE)
    before, line = campaigns.export(opened), 'forecast --by "day 2" --runs 300 --job chore --json'
    ran = tracker(line)
    found = json.loads(ran.out)
    assert found["p_all_done"] == 1
    assert [(job["name"], job["chosen"]) for job in found["jobs"]] == [
        ("Chore", True),
        ("Drive", False),
    ]
    assert (tracker(line), campaigns.export(opened)) == (ran, before)


def test_the_forecast_leads_with_finished_and_then_sound(tracker, stored):
    stored('jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "2h", rolls = [70] }]')
    line = 'forecast --by "day 2" --runs 20'
    assert tracker(line).out.splitlines()[:2] == [
        "100% chance that #1 Fix is finished by day 2 00:00.",
        "0% chance that the work is sound too: faulty work looks finished.",
    ]
    found = json.loads(tracker(f"{line} --json").out)
    assert (found["p_all_finished"], found["p_all_done"]) == (1, 0)
    assert [(job["p_finished"], job["p_done"]) for job in found["jobs"]] == [(1, 0)]


def test_the_players_forecast_takes_no_deadline_from_a_reminder(tracker, stored):
    stored(QUEUE)
    line = "forecast --runs 10 --json"
    before = json.loads(tracker(f"{line} --players").out)
    tracker("reminder add 'day 9' Ambush")
    assert json.loads(tracker(line).out)["by_s"] == at("day 9")
    assert json.loads(tracker(f"{line} --players").out) == before


def test_progress_shows_only_on_a_terminal(tracker, stored, monkeypatch):
    stored(QUEUE)
    assert tracker("forecast --runs 600").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ran = tracker("forecast --runs 600")
    assert "Forecasting… 100%" in ran.err
    assert "A bad roll on #2 Drive" in ran.out


def test_a_plan_is_applied_only_when_asked_and_as_one_undo_step(tracker, stored):
    opened = stored(QUEUE)
    before = campaigns.export(opened)
    assert "Bo → Ada" in tracker('plan --by "day 1 16:00"').out
    assert campaigns.export(opened) == before
    found = json.loads(tracker('plan --by "day 1 16:00" --apply --json').out)
    assert (found["p_before"], found["p_after"]) == pytest.approx((0.48, 0.82))
    campaign = opened.view().campaign
    chore, drive = (campaign.name_of(job.order.who) for job in campaign.open_jobs())
    assert (found["changes"][-1]["who_before"], found["changes"][-1]["who"]) == ("Bo", "Ada")
    assert (chore != "Ada", drive, len(found["changes"])) == (True, "Ada", 2)
    tracker("undo")
    assert campaigns.export(opened) == before


def test_a_plan_for_an_older_campaign_is_refused(stored):
    opened = stored(QUEUE)
    campaign, revision = opened.view()
    plan = planner.plan(campaign, at("day 1 16:00"))
    edits.cancel_job(opened, "Chore")
    with pytest.raises(Conflict):
        edits.apply_plan(opened, plan, revision)


@pytest.mark.parametrize(
    ("group", "options", "start"),
    [
        (', group = "Wren"', "", "100% chance that Wren is ready"),
        ("", "", "100% chance that all is ready"),
        (', group = "Wren"', "--job Practice", "0% chance that #2 Practice is finished"),
    ],
)
def test_a_forecast_leads_with_a_damaged_ship(stored, tracker, group, options, start):
    stored(f"""
        items = [{{ name = "Hull", hp = 10{group} }}]
        jobs = [
          {{ name = "Fix", who = "Ada", task = "repair", item = "Hull", time = "1d", rolls = [60] }},
          {{ name = "Practice", who = "Bo", task = "other", time = "9w" }},
        ]
    """)
    assert tracker(f"forecast --by 1w --runs 20 {options}").out.startswith(start)

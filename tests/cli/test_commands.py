"""Each command for running a campaign: what it does, what it prints, and how it refuses."""

import json

import pytest

from tests.support import at
from tracker.actions import campaigns, players

CAMPAIGN = """
campaign.credits = 100
items = [{ name = "Pump", hp = 60, value = 200, faults = [{ what = "leak" }] }]
jobs = [
  { name = "Fix", who = "Cy", task = "repair", item = "Pump", time = "4h", rolls = [40] },
  { name = "Draw", who = "Dee", task = "design", time = "6h", rolls = [50] },
  { name = "Sweep", who = "Cy", task = "other", time = "1h", after = ["Fix"] },
]
"""


@pytest.fixture
def opened(stored):
    return stored(CAMPAIGN)


@pytest.fixture
def run(tracker, opened):
    """Runs command lines that must succeed, and gives the last one's output."""

    def each(*lines):
        for line in lines:
            ran = tracker(line)
            assert (ran.status, ran.err) == (0, ""), line
        return ran.out

    return each


def find(data, path):
    for key in path.split("/"):
        named = isinstance(data, list) and not key.isdigit()
        data = (
            next(e for e in data if e["name"] == key)
            if named
            else data[int(key) if key.isdigit() else key]
        )
    return data


BO = "characters/Bo/skills/mechanics"
# Command lines, words that the last one prints, and a value of `status --json` afterwards.
EFFECTS = [
    (["advance 2 days"], "Fix: done after 4h", "now_s", at("day 3 08:00")),
    (['advance --to "day 1 09:30"'], "day 1 09:30", "jobs/Fix/worked_s", 5400),
    (["advance --next"], "Fix: done", "jobs/Fix/ended_s", at("day 1 12:00")),
    (['advance 1h --from "day 1 08:00"'], "Advanced", "jobs/Fix/state", "working"),
    (
        ["job edit 1 --rolls 1", "advance 1d"],
        "tracker decide 1 quality",
        "decisions/0/options",
        ["time", "quality"],
    ),
    (["job edit 1 --rolls 1", "advance 1d --auto"], "the default", "jobs/Fix/worked_s", 7200),
    (
        ["job edit 1 --rolls 1", "advance 1d", "decide fix Quality", "advance --resume"],
        "quality 1 → 2",
        "now_s",
        at("day 2 08:00"),
    ),
    (
        ['job edit 1 --rolls ""', "settings --dice ask", "advance 1d"],
        "tracker roll 1 N",
        "jobs/Fix/state",
        "waiting",
    ),
    (
        ['job edit 1 --rolls ""', "settings --dice ask", "advance 1d", "roll Fix 00"],
        "100 (typed)",
        "now_s",
        at("day 1 08:00"),
    ),
    (["advance 1h", "roll Fix 7"], "job reroll 1 N", "jobs/Fix/state", "working"),
    (
        ["check Eli diagnose --item Pump --grade manual --roll 8"],
        "17 against DC 17",
        "items/Pump/faults/0/hidden",
        False,
    ),
    (["check Eli lock --alarm --roll 2"], "failed (alarm) after 6s", "now_s", at("day 1 08:00")),
    (
        ["job add 'Ada [/b] 李' --who ada --task other --time 1d"],
        "Ada [/b] 李",
        "jobs/3/who",
        "Ada",
    ),
    (
        [
            "item edit Pump --conditions sensors",
            "job add Snip --who Eli --task disarm-bomb --item pump",
        ],
        "Warning",
        "jobs/Snip/state",
        "queued",
    ),
    (["job edit Fix --tools welder"], "no welder", "jobs/Fix/state", "blocked"),
    (["job duplicate Fix --who Bo"], "duplicate of #1", "jobs/3/who", "Bo"),
    (["job cancel Fix", "job retry Fix"], "retry of #1", "jobs/Sweep/reason", "after #4 Fix"),
    (["job move Sweep 1"], "3 → 1", "jobs/0/name", "Sweep"),
    (["job pause 1"], "Paused", "jobs/Fix/state", "paused"),
    (["job pause 1", "job resume 1"], "Resumed", "jobs/Fix/state", "queued"),
    (["job remove Fix"], "Removed", "jobs/Sweep/state", "queued"),
    (["job assign Fix Ada"], "Ada", "jobs/Fix/who", "Ada"),
    (["advance 3h", "job reroll Fix 10 --reason misread"], "misread", "jobs/Fix/result", "done"),
    (["advance 1d", "job reroll Fix 70 --reason misread"], "misread", "jobs/Fix/result", "faulty"),
    (["advance 1d", "job edit Fix --secret"], "secret", "jobs/Fix/result", "done"),
    (["advance 1d", "job override Fix failed --reason oops"], "oops", "items/Pump/hp", 60),
    (["advance 1h", "job show Fix"], "rolled 40 (typed) against 50", "jobs/Fix/state", "working"),
    (
        ["character add Zoë --skill mechanics=45 --skill stealth=2"],
        "Zoë",
        "characters/Zoë/tools",
        ["toolkit"],
    ),
    (["character edit Cy --name Cyrus"], "Cy → Cyrus", "jobs/Fix/who", "Cyrus"),
    (["character show bo"], "Mechanics 48 (self-taught)", f"{BO}/trained", False),
    (["character retire Cy --jobs-to Bo"], "retired", "jobs/Sweep/who", "Bo"),
    (["character retire Bo", "character recall Bo"], "retirement", "characters/Bo/retired", False),
    (["character remove Dee --cancel-jobs"], "Dee", "jobs/Draw/state", "cancelled"),
    (["skill raise Bo mechanics 1"], "48 → 49", f"{BO}/rating", 49),
    (["skill train Bo mechanics"], "formal", f"{BO}/trained", True),
    (
        ["skill convert Bo mechanics pumps 4", "skill raise Bo mechanics 1 --focus pumps"],
        "+4 → +5",
        f"{BO}/specifics",
        {"pumps": 5},
    ),
    (
        ["skill specialise Cy mechanics drives"],
        "50 → 45",
        "characters/Cy/skills/mechanics/specialities",
        {"drives": 50},
    ),
    (
        ["skill set Bo stealth --bonus -1"],
        "Stealth -1",
        "characters/Bo/skills/stealth",
        {"bonus": -1, "ranks": 0},
    ),
    (["skill remove Bo mechanics"], "48", "characters/Bo/skills", {}),
    (["item add Hull --hp 50"], "Hull", "items/Hull/state", "broken"),
    (["item edit Pump --hp 0 --reason shot"], "shot", "jobs/Fix/reason", "Pump is destroyed"),
    (["item show pump"], "leak (hidden)", "items/Pump/state", "damaged"),
    (["item remove Pump --cancel-jobs"], "Pump is gone", "items", []),
    (
        ["fault add Pump --what rust --no-hidden", "fault list"],
        "rust (known)",
        "items/Pump/faults/1/hidden",
        False,
    ),
    (["fault reveal Pump"], "known", "items/Pump/faults/0/hidden", False),
    (["fault clear Pump"], "leak", "items/Pump/faults", []),
    (["purse add 50", "purse spend 20 --reason fees"], "fees", "credits", 130),
    (["purse set 7"], "-93", "credits", 7),
    (
        ["reminder add 'day 2' Mind", "reminder list"],
        "day 2 00:00  Mind",
        "reminders/0/text",
        "Mind",
    ),
    (["reminder add 'day 2' Mind", "advance 1w"], "Stopped for a reminder", "now_s", at("day 2")),
    (["reminder add 'day 2' Mind", "reminder remove 1"], "Mind", "reminders", []),
    (
        ["calendar --months Frost=30", "advance --to '3 Frost'"],
        "3 Frost 00:00",
        "now_s",
        at("day 3"),
    ),
    (
        ["rule set d100.self_taught_cap 60", "skill raise Bo mechanics 9", "rules --house"],
        "default: 49",
        f"{BO}/rating",
        57,
    ),
    (["advance 1d", "undo"], "Undid: Advanced", "now_s", at("day 1 08:00")),
    (["advance 1d", "undo", "redo"], "Redid: Advanced", "now_s", at("day 2 08:00")),
    (["advance 1d", "rewind 6 --yes"], "#2 Draw: done", "now_s", at("day 1 12:00")),
]


@pytest.mark.parametrize(
    ("lines", "words", "path", "value"), EFFECTS, ids=[row[0][-1] for row in EFFECTS]
)
def test_a_command_says_what_it_did(run, lines, words, path, value):
    assert words in run(*lines)
    assert find(json.loads(run("status --json")), path) == value


REFUSALS = {
    "advance": "how far",
    "advance 1d --next": "one way",
    "advance soon": "not a duration",
    "advance 101y": "100 years",
    "advance --to 'day 1 07:00'": "not after the clock",
    "advance 1d --from 'day 1 07:00'": "clock has moved",
    "advance --resume": "no stopped advance",
    "advance 1d --revision 99": "got there first",
    "decide Fix time": "no open decision",
    "decide Fx time": 'Did you mean "Fix"',
    "roll Fix 101": "most is 100",
    "roll Sweep 5": "needs no roll",
    "check Cy lock": "needs Engineering",
    "check Eli repair --take 20": "not allowed",
    "job add --who Cy --task other --time 1h": "name: it is missing",
    "job add X --who Cy --task repair": "time: it is missing",
    "job edit Fix --after Sweep": "wait for each other",
    "job duplicate 9": "no job",
    "job retry Fix": "still open",
    "job move Fix 9": "1 to 3",
    "job resume Fix": "not paused",
    "job assign Fix Eli": "no Mechanics",
    "job reroll Fix": "no roll pending",
    "job override Fix done": "reason: it is missing",
    "character add ada": "taken",
    "character add Fay --skill mechnics=4": 'Did you mean "mechanics"',
    "character edit Bo --shift late": "08:00-16:00",
    "character show Bob": 'Did you mean "Bo"',
    "character retire Cy": "#1 Fix and #3 Sweep",
    "character recall Cy": "has not retired",
    "skill raise Bo mechanics 2": "cap of 49",
    "skill train Ada mechanics": "already",
    "skill specialise Bo mechanics pumps": "not 48",
    "skill convert Bo mechanics pumps 49": "more than",
    "skill set Bo mechanics --bonus 3": "bonus",
    "item add pump": "taken",
    "item edit Pump --size vast": "colossal",
    "item remove Pump": "#1 Fix",
    "fault clear Pump 2": "which fault",
    "purse spend 101": "below zero",
    "reminder add 'day 1' Late": "not after the clock",
    "reminder remove 1": "no reminder 1",
    "settings --name ''": "blank",
    "rule set d100.near_miss wide": "near_miss",
    "undo": "nothing to undo",
    "redo": "nothing to redo",
    "rewind 99": "no line 99",
}


def test_a_refusal_names_its_cause_and_changes_nothing(tracker, opened):
    before = campaigns.export(opened)
    for line, cause in REFUSALS.items():
        ran = tracker(line)
        assert (line, ran.status, ran.out) == (line, 1, "")
        assert cause in ran.err, line
    assert campaigns.export(opened) == before


def test_a_rewind_shows_what_goes_and_waits_for_a_yes(tracker, run, opened):
    run("advance 1d")
    before, ran = campaigns.export(opened), tracker("rewind 6")
    assert (ran.status, campaigns.export(opened)) == (1, before)
    assert "#1 Fix: done" in ran.err and "--yes" in ran.err


def test_a_change_reports_in_json(run):
    added = json.loads(run("job add Wash --who Bo --task other --time 1h --json"))
    assert (added["job"]["number"], added["warnings"], added["events"][0]["kind"]) == (
        4,
        [],
        "added",
    )
    moved = json.loads(run("advance --next --json"))
    assert (moved["stop"], moved["now_s"], moved["credits"]) == (
        "job_ended",
        at("day 1 09:00"),
        100,
    )
    assert (moved["revision"], moved["decisions"]) == (added["revision"] + 1, [])
    checked = json.loads(run("check Eli lock --roll 11 --json"))["job"]
    assert (checked["result"], checked["worked_s"]) == ("done", 6)


def test_the_timeline_gives_each_job_s_start_and_end(run):
    bars = {
        each["name"]: (each["start_s"], each["end_s"])
        for each in json.loads(run("timeline --json"))
    }
    assert bars["Sweep"] == (at("day 1 12:00"), at("day 1 13:00"))
    assert "#3 Sweep" in run("timeline")


def test_the_timeline_s_json_has_the_routines(run):
    run(
        'job add Mop --who Bo --task other --time 1h --routine --until "day 3 08:00"',
        "job add Watch --who Ada --task other --time 1h --routine",
    )
    bars = {
        each["name"]: (each["who"], each["start_s"], each["end_s"])
        for each in json.loads(run("timeline --json"))
        if each["routine"]
    }
    now = at("day 1 08:00")
    assert bars == {"Mop": ("Bo", now, at("day 3 08:00")), "Watch": ("Ada", now, None)}


def test_an_entry_is_marked_as_skipped_while_its_character_is_retired(run, opened):
    run("schedule add Wages --every 1d --credits -10 --to Bo", "character retire Bo")
    assert "skipped (Bo retired): -10 cr to Bo" in run("schedule list")
    assert json.loads(run("schedule list --json"))[0]["retired"] == ["Bo"]
    drawn = run("timeline")
    assert "skipped (Bo retired)" in drawn
    assert drawn.count("◇") == 1  # Only the key under the chart has the entry's sign.
    assert players.view(opened).schedule == ()

    run("character recall Bo")
    assert "skipped" not in run("schedule list") + run("timeline")
    assert run("timeline").count("◇") > 1
    assert [entry.text for entry in players.view(opened).schedule] == ["Wages"]


def test_the_d20_example_runs_to_its_end(tracker):
    assert [tracker(line).status for line in ("demo outpost", "advance 1y --auto")] == [0, 0]
    status = json.loads(tracker("status --json").out)
    assert {"rating"}.isdisjoint(
        key for each in status["characters"] for s in each["skills"].values() for key in s
    )
    assert find(status, "items/Raiders' mine/conditions") == []
    assert find(status, "items/Sentry turret/crafted_by") == "Imre"

"""Files as people save them, bad ones, and the way out and in again."""

import json
import re
import unicodedata

import pytest

from tracker.actions import campaigns
from tracker.files import campaign_file

CLEAN = '''# Zoë's crew
[campaign]
name = "Crew"
seed = 7
clock = "day 2 08:00"
credits = 14000

[[characters]]
name = "Zoë"
note = """She said "TRUE", then:
[[Jobs]] # Skills.x"""
gm_note = 'False \\ [Items]'
tools = ["toolkit"]
skills.mechanics = { rating = 60, trained = true }
skills.stealth = { bonus = 2 }

[[items]]
name = "Café door"
size = "huge"
hp = 30

[[jobs]]
name = "First"
who = "Zoë"
task = "repair"
item = "Café door"
time = "1.5h"
overtime = true

[[jobs]]
name = "Second"
who = "Zoë"
task = "study"
time = "2d"
after = ["First"]

[[jobs]]
name = "Third"
who = "Zoë"
task = "other"
time = "1h"

[rules]
d100.quick_share = 0.25
'''


def swapped(*pairs):
    text = CLEAN
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


VARIANTS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "accents in both forms": swapped(('who = "Zoë"', 'who = "Zoe\u0308"')),
    "keys in capitals": re.sub(r"(?m)^[a-z_.]+ =", lambda key: key[0].upper(), CLEAN),
    "one table in capitals": swapped(('[[jobs]]\nname = "Second"', '[[ Jobs ]]\nname = "Second"')),
    "one skill in capitals": swapped(("skills.stealth", "Skills.Stealth")),
    "True": swapped(("= true", "= True")),
    "words in capitals": swapped(
        ('"repair"', '"Repair"'), ('"huge"', '"ＨＵＧＥ"'), ("day 2", "Day 2")
    ),
    "names in capitals": swapped(('who = "Zoë"', 'who = "ZOË"'), ('["First"]', '["first"]')),
    "stray spaces": re.sub(r'= "([^"\n]+)"\n', '\t=  " \\1  "  \n', CLEAN),
    "no-break spaces": swapped((" = ", "\xa0=\xa0"), ("Café door", "Café\xa0door")),
    "numbers in quotes": re.sub(r"= ([\d.]+|true)", r'= "\1"', CLEAN),
    "thousands": swapped(("14000", '"14,000"')),
    "spaced thousands": swapped(("14000", '"14\u202f000"')),
    "a decimal point": swapped(("hp = 30", "hp = 30.0")),
}


@pytest.fixture
def imported(tracker, tmp_path):
    def run(content, options=""):
        path = tmp_path / "crew.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tracker(f"import {path} {options}")

    return run


def test_text_is_left_as_typed(imported, saves):
    imported(CLEAN)
    zoe = campaigns.find(saves, None).view().campaign.character("Zoë")
    assert (zoe.note, zoe.gm_note) == (
        'She said "TRUE", then:\n[[Jobs]] # Skills.x',
        "False \\ [Items]",
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_campaign(imported, tracker, variant):
    imported(CLEAN, "--name clean")
    assert imported(VARIANTS[variant], "--name variant").err == ""
    assert tracker("export -c variant") == tracker("export -c clean")


REFUSED = {
    "Windows-1252": (CLEAN.encode("cp1252"), "line 1 is not UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16"), "Save the file as UTF-8"),
    "empty": ("# nothing\n", "it is empty"),
    "curly quotes": (
        swapped(('"Crew"', "“Crew”")),
        'That line is "name = “Crew”". Put text in straight',
    ),
    "a thousands point": (swapped(("14000", "14.000")), 'credits: "14.000" could mean 14000 or 14'),
    "an escape code": (swapped(("Second", "\\u001b[2J")), r'"\x1b[2J" holds a control character'),
    "a direction override": (swapped(("Second", "a\u202eb")), r'"a\u202eb" holds a control'),
    "a key twice": (
        swapped(("hp = 30", "hp = 30\nHP = 40")),
        'item "Café door": hp: it is given twice',
    ),
    "a single table": ('[jobs]\nname = "x"', "Write [[jobs]] above each one"),
    "a long name": (swapped(("Second", "x" * 121)), "121 characters. The most is 120"),
    "a long note": (swapped(("False", "x" * 10_001)), "The most is 10,000"),
    "a large number": (swapped(("14000", str(10**12 + 1))), "The most is 1,000,000,000,000"),
    "a vast number": (swapped(("14000", "0x" + "f" * 5000)), "credits: "),
    "a long time": (swapped(("2d", "9999999h")), "1 second to 100 years"),
    "impossible progress": (
        swapped(("overtime = true", 'state = "ended"')),
        "doesn't fit the job's",
    ),
    "the last job number": (swapped(("overtime = true", f"number = {10**12}")), "must stay below"),
    "deep nesting": ("a = " + "[" * 100_000, "not valid TOML"),
    "a newer format": (
        "format = 5\nfuture = 1\n" + CLEAN,
        "format 5, and this version reads up to 4",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_anything_else_is_refused_with_its_place_and_cause(imported, saves, case):
    content, cause = REFUSED[case]
    status, _, message = imported(content)
    assert (status, message.count("\n")) == (1, 1)
    assert cause in message
    assert message[:-1].isprintable()
    assert not saves.exists() or not any(saves.iterdir())


def test_values_at_the_limits_are_taken(imported):
    text = swapped(
        ("Second", "x" * 120), ("14000", str(10**12)), ("False \\ [Items]", "x" * 10_000)
    )
    assert imported(text).status == 0


def test_a_file_past_100_mb_is_refused_unparsed(tracker, tmp_path):
    with (tmp_path / "big.toml").open("wb") as file:
        file.truncate(100 * 10**6 + 1)
    assert "The most is 100 MB" in tracker(f"import {tmp_path}/big.toml").err


def test_all_errors_come_at_once_and_each_once(imported):
    text = swapped(
        ("credits", "credit"),
        ('"huge"', '"hugh"'),
        ('"study"', '"stdy"'),
        ('who = "Zoë"\ntask = "other"', 'who = "Zoe"\ntask = "other"'),
    )
    assert imported(text).err.splitlines() == [
        "tracker: 4 problems:",
        '  campaign: there is no key "credit". Did you mean "credits"?',
        '  item "Café door": size: there is no choice "hugh". Did you mean "huge"?',
        '  job "Second": task: there is no task "stdy". Did you mean "study"?',
        '  job "Third": who: there is no character "Zoe". Did you mean "Zoë"?',
    ]


def test_an_import_never_overwrites(imported, tracker):
    imported(CLEAN)
    before = tracker("export")
    assert "already exists" in imported(swapped(("14000", "1")), "--name CREW").err
    assert tracker("export") == before


@pytest.mark.parametrize("name", ["../out", ".hidden", "a/b", "李 [/b]?x=%20#"])
def test_a_campaign_stays_in_the_saves_folder_whatever_its_name(imported, tracker, saves, name):
    imported(CLEAN, f"--name '{name}'")
    assert len(list(saves.glob("[!.]*/campaign.db"))) == 1
    assert tracker(f"status -c '{name}'").status == 0


@pytest.mark.parametrize("example", campaign_file.examples())
def test_an_export_imports_to_the_same_bytes_and_the_same_dice(imported, tracker, example):
    tracker(f"import {campaign_file.examples()[example]} --name first")
    tracker("advance 26h --auto -c first")
    imported(midway := tracker("export -c first").out, "--name second")
    assert tracker("export -c second").out == midway
    for name in ("first", "second"):
        tracker(f"advance 3w --auto -c {name}")
    assert tracker("export -c first").out == tracker("export -c second").out != midway


MORE = """
characters = [{ name = "Fay", skills.engineering.bonus = 3 }]
items = [{ name = "Lathe" }]
jobs = [
  { name = "Fourth", who = "fay", task = "diagnose", item = "lathe", after = ["first"] },
  { name = "Fifth", who = "Zoë", task = "other", time = "1h", after = ["Fourth"] },
]
"""


def test_more_can_be_added_as_one_step(imported, tracker, saves):
    imported(CLEAN)
    tracker("job cancel First")
    before = tracker("export")
    assert (
        imported(MORE, "--add").out == "Imported 1 character, 1 item and 2 jobs from crew.toml.\n"
    )
    campaign = campaigns.find(saves, None).view().campaign
    added = campaign.open_jobs()[2:]
    assert [(j.number, j.name, campaign.name_of(j.order.who), j.order.after) for j in added] == [
        (4, "Fourth", "Fay", (1,)),
        (5, "Fifth", "Zoë", (4,)),
    ]
    assert [line["kind"] for line in json.loads(tracker("log --last 4 --json").out)] == [
        "added"
    ] * 4
    tracker("undo")
    assert tracker("export") == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MORE.replace('"Lathe"', '"CAFÉ DOOR"'), "another has that name"),
        (MORE + "[campaign]\ncredits = 1", "campaign: only characters, items, stock and jobs"),
        (
            MORE.replace('time = "1h"', 'time = "1h", number = 1'),
            'job "Fifth": there is no key "number"',
        ),
        (MORE.replace('"first"', '"Fifth"'), "would wait for each other"),
        ("format = 1", "holds no characters, items, stock or jobs"),
    ],
)
def test_an_addition_is_taken_whole_or_not_at_all(imported, tracker, text, cause):
    imported(CLEAN)
    before = tracker("export")
    assert cause in imported(text, "--add").err
    assert tracker("export") == before


@pytest.mark.parametrize(
    "text",
    [
        "campaign.name" + ".a" * 3000 + " = 1",
        "[campaign" + ' . "a"' * 3000 + "]",
        "campaign.name = " + "{a.a.a.a = " * 10 + "1" + "}" * 10,
    ],
    ids=["dotted", "quoted", "inline"],
)
def test_keys_past_the_stated_depth_are_refused(tracker, tmp_path, text):
    (path := tmp_path / "deep.toml").write_text(text)
    assert "The most is 20 levels" in tracker(f"import {path}").err

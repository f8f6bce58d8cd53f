"""A job in one line."""

from contextlib import suppress
from random import Random

import pytest
from tracker.engine.chat.lines import numbered_lines

from tests.invariants import assert_sound
from tests.random_actions import SEEDS
from tests.support import do, game_with, order, refused
from tracker.actions.edits import Line, line_values
from tracker.engine.errors import Refusal

MECHANIC = {"tools": ["toolkit"], "skills": {"mechanics": {"rating": 50}}}
CREW = [
    *({"name": name} | MECHANIC for name in ("Bo", "Bo Jr", "Cy", "Vane, Jr.")),
    {"name": "Mara Voss", "player": "Pat"} | MECHANIC,
    {"name": "Spy", "secret": True} | MECHANIC,
    {"name": "Doc", "skills": {"first_aid": {"rating": 55}, "persuade": {"bonus": 4}}},
    {"name": "Eli", "away": "day 9", "skills": {"engineering": {"bonus": 9}}},
]
ITEMS = [
    *({"name": name} for name in ("Water pump", "The Works", "Bay", "Bay 2h")),
    {"name": "Beacon", "secret": True},
]
PUMP = {"who": "Bo", "task": "repair", "item": "Water pump", "name": "Repair Water pump"}


def game():
    return game_with(characters=CREW, items=ITEMS)


def read(text, **how):
    return line_values(game(), Line(text, **how))


@pytest.mark.parametrize(
    "text",
    [
        "Bo repair Water pump 1d",
        "- bo: Repairs the water  PUMP for 1d.",
        "2) Bo:repair Water pump, 1d",
        "•\tBo repair “Water pump” for 1d",
    ],
)
def test_the_way_that_it_is_typed_makes_no_difference(text):
    assert read(text) == PUMP | {"time": "1d"}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Bo Jr repair the works 1d 4h", {"who": "Bo Jr", "item": "The Works", "time": "1d 4h"}),
        ("Bo repair Water pump 2d with Cy and Vane, Jr.", {"helpers": 'Cy, "Vane, Jr."'}),
        (
            "Bo repair Water pump with Cy, Doc for two days",
            {"helpers": "Cy, Doc", "time": "2 days"},
        ),
        ("Bo designs the Mk 2 for 1d6 weeks", {"item": "Mk 2", "time": "1d6 weeks"}),
        ("Bo studies mechanics 2d with Cy points=3", {"teacher": "Cy", "points": "3"}),
        ("Doc treat eli 4h", {"patient": "Eli", "name": "Treat Eli"}),
        ("Doc first aid 1h", {"task": "check", "skill": "first_aid", "name": "First aid check"}),
        ("Doc persuade Work the casino 3d pays=400.", {"name": "Work the casino", "pays": "400"}),
        ('Bo other "Dinner with Cy" 2h', {"name": "Dinner with Cy"}),
        ("Eli earn Trade with miners", {"name": "Trade with miners"}),
        ("[19:02] Pat: I'll fix the water pump 1d", {"who": "Mara Voss", "task": "repair"}),
        ("19:02 <Pat> Cy will build a kite 1d with mara", {"who": "Cy", "helpers": "Mara Voss"}),
        ("Doc treat Mara 1h", {"patient": "Mara Voss"}),
        ("Eli arms bomb Bay", {"task": "arm_bomb", "item": "Bay"}),
        (
            "Bo other 1h uses=spare parts=2 note=go slow",
            {"uses": "spare parts=2", "note": "go slow"},
        ),
    ],
)
def test_each_part_of_a_line_is_read(text, values):
    assert values.items() <= read(text).items()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Bob repair Bay 1h", ('no character "Bob"', 'Did you mean "Bo"')),
        ("Lee: repair Bay 1h", ('no character "Lee"',)),
        ("Bo repiar Bay 1h", ('Did you mean "repair"',)),
        ("Bo repair Water pimp 1h", ('no item "Water pimp"', 'Did you mean "Water pump"')),
        ("Bo repair Bay", ("time", "missing")),
        ("Bo repair Bay 2h", ('could be about "Bay" or "Bay 2h"',)),
        ("Bo other Dinner with Cy 2h", ("could be part of the name",)),
        ("Bo design Kite 2h with Cyy", ('no character "Cyy"',)),
        ("Bo design Kite 2h with Cy and", ("a name is missing",)),
        ("Bo design Kite 1d6d", ("two ways",)),
        ("Bo repair Bay 1h cots=3", ('Did you mean "cost"',)),
        ("Bo repair Bay 1h time=2h", ("given twice",)),
        ("Bo other " + "x" * 500, ("The most is 500",)),
    ],
)
def test_a_line_is_refused_rather_than_guessed_at(text, words):
    with refused(*words):
        read(text)


def test_a_line_may_work_on_what_an_earlier_one_makes_and_each_bad_one_is_numbered():
    def lines(text):
        return {f"line {n}": Line(each) for n, each in numbered_lines(text).items()}

    made, modified = do(game(), "queue_lines", lines("Bo construct Kite 1h\n\nCy modify kite 1h"))
    assert made.order.item == modified.order.item
    with refused("line 1: there is no item", "line 3: there is no character"):
        do(game(), "queue_lines", lines("Cy modify Kite 1h\n\nZed other 1h\nBo other 1h"))


@pytest.mark.parametrize("text", ["Bo repair Beacon 1h", "Spy other 1h", "Bo other 1h with Spy"])
def test_to_a_player_a_secret_name_is_an_unknown_one(text):
    without = game_with(characters=[c for c in CREW if "secret" not in c], items=ITEMS[:-1])
    messages = []
    for each in (game(), without):
        with pytest.raises(Refusal) as caught:
            line_values(each, Line(text, from_player=True))
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def test_a_player_sets_no_keys_and_reaches_nothing_secret():
    with refused("a request names only"):
        read("Bo other 1h pays=900", from_player=True)
    plot = order("Cy", "construct", item="Kite", time="1h", secret=True)
    for name in ("Beacon", "Kite"):
        with refused("something secret"):
            line = Line(f"Bo design {name} 1h", from_player=True)
            do(game_with(plot, characters=CREW, items=ITEMS), "queue_lines", {"1": line})


@pytest.mark.parametrize("seed", SEEDS)
def test_any_line_gives_a_job_or_a_refusal(seed):
    rng, queued = Random(seed), 0
    pieces = [
        *[
            "repair",
            "design",
            "study",
            "treat",
            "other",
            "earn",
            "check",
            "mechanics",
            "with",
            "and",
            "for",
            "the",
            "Bay",
            "Bo",
            "Jr",
            "Eli",
        ],
        *[
            "1h",
            "2d",
            "1d6",
            "days",
            "0s",
            "9999999y",
            "a",
            "cost=",
            "=3",
            "helpers=Cy",
            "uses=x=1",
            "after=1",
            "name=",
            ":",
            ".",
            ",",
            "-",
            '"',
            "“",
            "”",
        ],
        *("Water pump", "\x1b[2J", "\u202e", "İ", "ß", "\ud800", "\t", "½", "٣h"),
    ]
    for _ in range(150):
        start = rng.choice(
            ("", "Bo ", "Bo other ", "Cy design ", "Eli repair ", "Doc treat ", "Eli earn ")
        )
        text = start + rng.choice((" ", " ", "")).join(rng.choices(pieces, k=rng.randrange(6)))
        with suppress(Refusal):
            do(played := game(), "queue_lines", {"1": Line(text, rng.random() < 0.3)})
            assert_sound(played.campaign, played.events)
            queued += 1
    assert queued

"""Any text gets a reading or a refusal, and what is ready can be carried out."""

from random import Random

import pytest

from tests.engine.chat.crew import CREW, ITEMS, STOCK, game
from tests.invariants import assert_sound
from tests.random_actions import SEEDS
from tracker.engine.chat.reader import read_chat, read_request
from tracker.engine.chat.wishes import Kind
from tracker.engine.edits.wishes import settle_wishes, try_wishes
from tracker.engine.game import GameState
from tracker.engine.model.events import Request
from tracker.engine.rules.chat_words import usual_words
from tracker.text import wishes as wording

LISTS = [phrases for section in usual_words().values() for phrases in section.values()]
NAMES = [each["name"] for each in (*CREW, *ITEMS, *STOCK)] + ["pump", "engine", "mechanics", "Pat"]
NUMBERS = [
    "1h",
    "2d",
    "1d6",
    "days",
    "0s",
    "9999999y",
    "5",
    "0",
    "half",
    "2k",
    "1.5",
    "3-4",
    "9" * 40,
]
ODD = [
    *(
        "cost=",
        "=3",
        "helpers=Cy",
        "uses=x=1",
        "after=1",
        "name=",
        "task=x",
        "time=",
        "who=",
        "rolls=x",
    ),
    *(
        '"',
        "“",
        "”",
        ",",
        "'s",
        "**",
        "\x1b[2J",
        "\u202e",
        "İ",
        "ß",
        "\ud800",
        "\t",
        "½",
        "٣h",
        "²",
        "👍",
    ),
]
STARTS = ["", "Bo ", "Pat: ", "Sam: I'll ", "Kim  7:02 PM\n", "[7:03 PM]\n", "- ", "zed: ", "Cy - "]


def random_text(rng):
    lines = []
    for _ in range(rng.randint(1, 4)):
        pools = rng.choices((None, NAMES, NUMBERS, ODD), (8, 4, 2, 1), k=rng.randrange(9))
        words = [rng.choice(pool or rng.choice(LISTS)) for pool in pools]
        lines.append(rng.choice(STARTS) + rng.choice((" ", " ", " ", ", ", "")).join(words))
    return "\n".join(lines)


def no_past(who, task):
    return []


def check(text):
    """Gives how many wishes were carried out."""
    played = game()
    request = Request("key", 1, "pat", text, "Pat")
    assert read_request(played.campaign, request)
    wishes = read_chat(played.campaign, text)
    assert [vars(each) for each in read_chat(played.campaign, text)] == [
        vars(each) for each in wishes
    ]
    trial = GameState(played.campaign.copy())
    outcomes = try_wishes(trial, wishes, no_past)
    for outcome in outcomes:
        if outcome.wish.kind is not Kind.TALK:
            assert wording.wish_json(trial.campaign, outcome) and wording.line(outcome)
    ready = [wish for wish, outcome in zip(wishes, outcomes, strict=True) if outcome.is_ready]
    if ready:
        settle_wishes(played, ready, no_past)
        assert_sound(played.campaign, played.events)
    return len(ready)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_is_read(seed):
    rng = Random(seed)
    assert sum(check(random_text(rng)) for _ in range(60))

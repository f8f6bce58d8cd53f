"""Texts to try the reader's promises on: the labelled chats, and generated ones."""

from functools import cache
from random import Random

from tests.chats.scoring import SETS, chats_in
from tests.engine.chat.crew import CREW, ITEMS, STOCK, game
from tests.random_actions import SEEDS
from tracker.engine.rules.chat_words import usual_words

LISTS = [
    phrases
    for name, section in usual_words().items()
    if name != "headers"
    for phrases in section.values()
]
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


PLAIN_WISHES = [
    "I'll fix the pump for 2 days",
    "radio, 4h",
    "I lend Cy 20 credits",
    "I pay the guard 30",
    "buy 3 medkits",
    "sell 2 spare parts",
    "I'll build a still, 2 days",
    "off to see my sister for a week",
    "rest of the time I'm at the docks for cash",
    "I'll give Cy a hand",
    "cancel the winch",
    "study mechanics for 2 days",
    "actually make that 3 days",
    "scratch that",
    "design a drone, 2 days",
    "patch up Bo, 2h",
]
JOINTS = [", ", ". ", ", then ", " and ", " ", "\n"]
SPEAKERS = ["Pat", "Sam", "Kim"]


def jumble(rng):
    pools = rng.choices((None, NAMES, NUMBERS, ODD), (8, 4, 2, 1), k=rng.randrange(9))
    words = [rng.choice(pool or rng.choice(LISTS)) for pool in pools]
    return rng.choice((" ", " ", " ", ", ", "")).join(words)


def jumbled_text(rng):
    """Any of the reader's words, names and odd characters, under any sort of header."""
    return "\n".join(rng.choice(STARTS) + jumble(rng) for _ in range(rng.randint(1, 4)))


def likely_chat(rng):
    """Messages that mostly hold plain wishes, each under a header with a time of its own."""
    messages = []
    for minute in range(rng.randint(1, 4)):
        said = rng.choice(PLAIN_WISHES)
        for _ in range(rng.randrange(3)):
            said += rng.choice(JOINTS) + (
                rng.choice(PLAIN_WISHES) if rng.random() < 0.7 else jumble(rng)
            )
        messages.append(f"{rng.choice(SPEAKERS)} — Today at 7:0{minute} PM\n{said}")
    return "\n".join(messages)


def labelled(path):
    campaign, chats = chats_in(path)
    return campaign, [chat["text"] for chat in chats]


def generated(seed):
    rng = Random(seed)
    return game().campaign, [write(rng) for _ in range(25) for write in (likely_chat, jumbled_text)]


SOURCES = {path.stem: (labelled, path) for path in SETS}
SOURCES |= {f"seed {seed}": (generated, seed) for seed in SEEDS}


@cache
def texts_from(source):
    """A campaign, and texts to read in it."""
    make, argument = SOURCES[source]
    return make(argument)

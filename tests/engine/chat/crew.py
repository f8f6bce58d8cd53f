"""A campaign to read chat in, and the readings as plain values."""

from tests.chats.scoring import all_rows
from tests.settling import history_of, tried
from tests.support import game_with, order
from tracker.engine.chat.reader import read_chat
from tracker.engine.chat.wishes import Answer, answered
from tracker.engine.edits.wishes.settling import settle_wishes

MECHANIC = {"tools": ["toolkit"], "skills": {"mechanics": {"rating": 50}}}
ENGINEER = {"tools": ["engineering kit"], "skills": {"engineering": {"bonus": 9, "ranks": 4}}}
CREW = [
    {"name": "Bo", "player": "Pat", "credits": 500} | MECHANIC,
    {"name": "Bo Jr", "tools": ["toolkit"], "skills": {"mechanics": {"rating": 40}}},
    *({"name": name} | MECHANIC for name in ("Cy", "Vane, Jr.")),
    {"name": "Mara Voss", "player": "Sam", "aliases": ["xx_sam"]} | ENGINEER,
    {"name": "Spy", "secret": True} | MECHANIC,
    {
        "name": "Doc",
        "player": "Kim",
        "skills": {"first_aid": {"rating": 55}, "persuade": {"bonus": 4}},
    },
    {"name": "Eli", "away": "day 9"} | ENGINEER,
]
ITEMS = [
    *({"name": name, "hp": 40} for name in ("Water pump", "Hull plating", "Radio", "Winch")),
    *({"name": name, "hp": 40} for name in ("Port engine", "Aft engine", "The Works")),
    {"name": "Beacon", "secret": True},
]
STOCK = [
    {"name": "Spare parts", "count": 30, "price": 5},
    {"name": "Medkits", "count": 4, "price": 20},
]
WINCH_JOB = order("Cy", "repair", name="Free the winch", item="Winch", time="2d")


def game(*jobs, **tables):
    usual = {"characters": CREW, "items": ITEMS, "stock": STOCK, "campaign": {"credits": 1000}}
    return game_with(WINCH_JOB, *jobs, **usual | tables)


def rows(text, played=None):
    """Every row for a text, as JSON gives it."""
    played = played or game()
    return all_rows(played.campaign, text, history_of(played))


def kinds(text, played=None):
    return [row["kind"] for row in rows(text, played)]


def wishes_in(text, played):
    return read_chat(played.campaign, history_of(played), text)


def accept(played, text, *answers):
    """Accept a text, once each answer is given to the first open question.

    An answer is a listed one's label, or else a typed value. A blank takes the first listed one.
    """
    history, wishes = history_of(played), wishes_in(text, played)
    for given in answers:
        outcomes = tried(played, wishes, history)
        at, question = next((n, each.question) for n, each in enumerate(outcomes) if each.question)
        listed = (each for each in question.answers if given in ("", each.label))
        wishes[at] = answered(wishes[at], question, next(listed, Answer("", {question.key: given})))
    return settle_wishes(played, history, wishes)


def read(text, played=None):
    """The wishes in a text as JSON gives them, with each time in hours too."""
    found = [row for row in rows(text, played) if "status" in row]
    return [wish | {"hours": (wish.get("time_s") or 0) / 3600} for wish in found]


def assert_reads(text, *expected, played=None):
    """Each wish has the expected values, and is ready unless they say otherwise."""
    wanted = [{"status": "ready"} | values for values in expected]
    found = read(text, played)
    assert len(found) == len(wanted), found
    for wish, values in zip(found, wanted, strict=True):
        assert {key: wish.get(key) for key in values} == values, wish["question"]

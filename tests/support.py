"""Small campaigns for tests, written as a GM would write them."""

import tomllib

import tomli_w

from tracker.engine import tick
from tracker.engine.clock import CLOCK_TIME, MOMENT, Units
from tracker.engine.document import read_document, write_document
from tracker.engine.lookup import find_job

CREW = """
characters = [
  { name = "Ada", tools = ["toolkit"], skills.mechanics.rating = 82 },
  { name = "Bo", tools = ["toolkit"], skills.mechanics.rating = 48 },
  { name = "Cy", tools = ["toolkit"], skills.mechanics.rating = 50 },
  { name = "Dee", tools = ["toolkit"], skills.mechanics.rating = 61 },
  { name = "Eli", tools = ["engineering kit"], skills.engineering = { bonus = 9, ranks = 4 } },
]
"""


def document(text=""):
    """A campaign file's tables. It has the usual crew and a fixed seed unless it says otherwise."""
    tables = tomllib.loads(CREW) | tomllib.loads(text)
    tables["campaign"] = {"name": "Test", "seed": 1} | tables.get("campaign", {})
    return tables


def play_of(text=""):
    return read_document(document(text))


def advance(play, duration):
    return tick.advance(play, play.campaign.clock + CLOCK_TIME.read(duration, Units()))


def at(moment):
    return MOMENT.read(moment, Units())


def job(play, reference):
    return find_job(play, reference)


def exported(play):
    return tomli_w.dumps(write_document(play.campaign, play.events))

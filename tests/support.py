"""Small campaigns for tests, written as a GM would write them."""

import tomllib
from contextlib import contextmanager

import pytest
import tomli_w

from tests import settling
from tracker.actions import edits
from tracker.actions.opened import Action
from tracker.engine import present
from tracker.engine.document.reading import read_document
from tracker.engine.document.writing import write_document
from tracker.engine.errors import Refusal
from tracker.engine.lookup import find_job
from tracker.engine.resolution import tick
from tracker.engine.values.clock import CLOCK_TIME, MOMENT, Context
from tracker.text import events
from tracker.text import jobs as job_text

EDITS = {
    name: each for name, each in (vars(edits) | vars(settling)).items() if isinstance(each, Action)
}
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


def game_of(text=""):
    return read_document(document(text))


def advance(game, duration):
    return tick.advance(game, game.campaign.clock + CLOCK_TIME.read(duration, Context()))


def at(moment):
    return MOMENT.read(moment, Context())


def job(game, reference):
    return find_job(game, reference)


def named(game, id):
    return game.campaign.name_of(id)


def do(game, action, *args, **options):
    """Runs one of `EDITS`, with no store."""
    return EDITS[action].edit(game, *args, **options)


def exported(game):
    return tomli_w.dumps(write_document(game.campaign, game.events))


def order(who, task, **keys):
    """A job's fields. Unless they say otherwise, it is named after its task."""
    return {"name": task.capitalize(), "who": who, "task": task, **keys}


def game_with(*jobs, text="", **tables):
    """A campaign of these jobs. Its other tables come as TOML text or as keywords."""
    whole = document(text)
    whole["campaign"] |= tables.pop("campaign", {})
    return read_document(whole | tables | {"jobs": list(jobs)})


def run_out(*jobs, **tables):
    """Plays a queue to its end, with every decision at its default."""
    game = game_with(*jobs, **tables)
    game.auto = True
    advance(game, "1000d")
    game.auto = False
    return game


def state(game, reference):
    return present.standing(game, job(game, reference))


def reason(game, reference):
    return job_text.reason(game, job(game, reference))


def log(game):
    return [events.line(event) for event in game.events]


def faults(bearer):
    return [(fault.what, "hidden" if fault.hidden else "known") for fault in bearer.faults]


@contextmanager
def refused(*words):
    """Expects a refusal whose message has all these words."""
    with pytest.raises(Refusal) as caught:
        yield
    assert [each for each in words if each not in str(caught.value)] == [], str(caught.value)

"""A small ship to run jobs on, and all that its players are told."""

import json

from tests.support import advance, game_of
from tracker.engine.values import fields
from tracker.players import log_text, page
from tracker.players.disclosure import public_view
from tracker.players.recap import recap

SHIP = """
campaign = { credits = 1000, tools = { welder = 1 } }
items = [
  { name = "Pump", hp = 40, conditions = ["leaking"], faults = [{ what = "crack", hidden = false }] },
  { name = "Crate" },
]
"""


def ship(*jobs, head=SHIP):
    return game_of(f"{head}\njobs = [{', '.join(f'{{ {job} }}' for job in jobs)}]")


def view(game):
    return public_view(game.campaign, game.events)


def told(game):
    """All that the players get: the board's file, the page and the recap."""
    public = view(game)
    board = json.dumps(fields.write(public), ensure_ascii=False)
    return board + page.render(public) + "".join(recap(public))


def sentences(game):
    return [log_text.sentence(view(game).context, line) for line in view(game).log]


def run(game, duration):
    game.auto = True
    advance(game, duration)
    return game


def cy(task, die, more=""):
    """Cy's Rating is 50: critical 1, quick to 24, success to 50, near miss to 55."""
    job = f'name = "Job", who = "Cy", task = "{task}", time = "4h", rolls = [{die}, 40]'
    return f"{job}, {more}" if more else job

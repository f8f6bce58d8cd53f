"""Properties of any campaign that a run of random edits and advances can reach."""

import tomllib
from random import Random

import pytest

from tests.invariants import assert_can_be_shown, assert_sound
from tests.random_actions import SEEDS, random_games
from tests.support import exported
from tracker.engine.document.reading import read_document
from tracker.engine.game import GameState
from tracker.engine.resolution import tick, work
from tracker.engine.values.clock import DAY, HOUR


@pytest.fixture(params=SEEDS)
def rng(request):
    return Random(request.param)


def played_on(campaign, stops):
    """The export after advancing through these moments, answering with each last option."""
    game = GameState(campaign.copy())
    for stop in stops:
        while True:
            while asked := next((job for job in game.campaign.open_jobs() if job.asking), None):
                work.answer(game, asked, work.options(asked)[-1])
                work.reconcile(game)
            if game.campaign.clock == stop:
                break
            tick.advance(game, stop)
    return exported(game)


def test_every_step_leaves_a_sound_campaign(rng):
    for game in random_games(rng, 150):
        assert_sound(game.campaign, game.events)
    assert_can_be_shown(game.campaign, game.events)


def test_any_split_of_an_advance_gives_the_same_campaign(rng):
    *_, game = random_games(rng, rng.randrange(10, 200))
    now = game.campaign.clock
    # Whole hours fall on the very moments at which shifts and jobs end.
    hours = [(now // HOUR + rng.randrange(1, 100)) * HOUR for _ in range(12)]
    seconds = [now + rng.randrange(1, DAY) for _ in range(4)]
    stops = [*sorted({*hours, *seconds}), now + 7 * DAY]
    assert played_on(game.campaign, stops) == played_on(game.campaign, stops[-1:])


def test_an_export_imports_to_the_same_bytes_and_the_same_future(rng):
    *_, game = random_games(rng, rng.randrange(10, 200))
    twin = read_document(tomllib.loads(exported(game)))
    assert exported(twin) == exported(game)
    later = [game.campaign.clock + 7 * DAY]
    assert played_on(twin.campaign, later) == played_on(game.campaign, later)

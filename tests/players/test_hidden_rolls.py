"""In random play, sound and faulty work show the players the same, until a fault is found."""

from random import Random

import pytest

from tests.random_actions import SEEDS, after_step, random_step, starting_file
from tracker.engine.document.reading import read_document
from tracker.engine.edits.jobs import SETS_THE_OUTCOME
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.simulation import covered, usual_deadline
from tracker.engine.game import keyed_dice
from tracker.engine.resolution.tasks import task_for
from tracker.engine.values.clock import DAY
from tracker.players import page
from tracker.players.disclosure import public_view
from tracker.players.disclosure.log import faults_found
from tracker.players.recap import recap

LEFT_OUT = ("reveal_fault", "clear_fault", "set_rule", "buy_points")
"""These make a fault known, pick one from the GM's list, move the bands, or spend experience."""
BY_TRUE_RESULT = ("override_result", "retry_job")
"""The GM is refused these by what a result really is."""


def dice(seed, *, faulty):
    """A d100 check is a plain success, or with `faulty` often a plain failure."""
    usual = keyed_dice(seed)

    def throw(job, sides, check):
        die = usual(job, sides, check)
        # A plain check and a task of the GM's show their failures.
        if job.order.task in ("check", "treat", "salvage"):
            return die
        if sides != 100 or not 7 <= check.score <= 92 or die > 85:
            return die
        return check.score + 6 * (faulty and die > 25)

    return throw


def findings(game):
    """The faults that inspections and designers' second rolls have found."""
    campaign = game.campaign
    found = ((campaign.jobs[e.job], faults_found(e)) for e in game.events if e.job)
    return [
        (job.number, faults)
        for job, faults in found
        if faults and (task_for(campaign.rules, job.order).reveals or len(job.last_rolls) > 1)
    ]


def forecast(campaign):
    if not covered(campaign, for_players=True):
        return None
    forecaster = Forecaster(campaign, campaign.clock + DAY, for_players=True)
    forecaster.run(4)
    found = forecaster.so_far()
    jobs = [(job.name, chances) for job, chances in found.jobs]
    return usual_deadline(campaign, for_players=True), found.together, jobs


@pytest.mark.parametrize("seed", SEEDS)
def test_sound_and_faulty_work_show_the_same_view_recap_and_forecast(seed):
    rng = Random(seed)
    tables = starting_file(rng)
    sound, faulty = read_document(tables), read_document(tables)
    sound.dice, faulty.dice = dice(seed, faulty=False), dice(seed, faulty=True)
    for step in range(150):
        name, args, options = random_step(rng, sound.campaign)
        # The same edit would judge the two dice into bands of different times.
        if name in LEFT_OUT or (name == "edit_job" and args[1].keys() & SETS_THE_OUTCOME):
            continue
        if name in ("add_job", "check_now") and rng.random() < 0.8:
            args[0].pop("rolls", None)
        games = [after_step(game, name, args, options) for game in (sound, faulty)]
        if not all(games):
            assert name in BY_TRUE_RESULT or not any(games), (name, args)
            continue
        sound, faulty = games
        if findings(sound) != findings(faulty):
            return
        first, second = (public_view(game.campaign, game.events) for game in games)
        assert first == second, (name, args)
        if name == "advance" or step % 10 == 0:
            assert recap(first) == recap(second)
            assert page.render(first) == page.render(second)
            assert forecast(sound.campaign) == forecast(faulty.campaign), (name, args)

"""What each character does now and next, about when each job ends, and that purses add up."""

import re
from dataclasses import replace
from random import Random

import pytest

from tests.players.ship import told, view
from tests.random_actions import SEEDS, after_step, random_step, starting_file
from tests.support import advance, at, do, game_with, order
from tracker.engine import present
from tracker.engine.document.reading import read_document
from tracker.engine.game import GameState
from tracker.engine.model.events import EventKind
from tracker.engine.secrecy import is_secret_job, is_secret_stock
from tracker.engine.values.clock import MINUTE
from tracker.players import log_text
from tracker.players.disclosure import log, public_view
from tracker.players.recap import recap
from tracker.players.view import Start

PUMP = {"name": "Pump", "hp": 40}


def character(game, name):
    return next(each for each in view(game).characters if each.name == name)


def job(game, name):
    return next(each for each in view(game).jobs if each.name == name)


def other(who, name, time, **keys):
    return order(who, "other", name=name, time=time, **keys)


def test_after_a_rush_only_the_rushed_job_is_now():
    game = game_with(other("Ada", "Long", "10d"), other("Ada", "Short", "3d"))
    advance(game, "1d")
    do(game, "rush_job", "Short")
    advance(game, "1d")
    assert (character(game, "Ada").now, character(game, "Ada").next) == ("Short", ("Long",))
    assert (job(game, "Short").about_s, job(game, "Long").about_s) == (
        at("day 4 16:00"),
        at("day 13 16:00"),
    )


def test_a_job_that_waits_for_an_absent_helper_is_not_now():
    game = game_with(other("Ada", "Lift", "3d", helpers=["Bo"]))
    advance(game, "1d")
    do(game, "edit_character", "Bo", {"away": "1w"})
    assert (character(game, "Ada").now, character(game, "Ada").next) == (None, ("Lift",))


def test_next_is_in_the_order_in_which_the_jobs_should_run():
    game = game_with(
        order("Dee", "design", name="Plans", time="2w"),
        order("Cy", "construct", name="Build", design="Plans", time="1d"),
        other("Cy", "Sweep", "1d"),
        other("Cy", "Mop", "1d"),
    )
    assert (character(game, "Cy").now, character(game, "Cy").next) == ("Sweep", ("Mop", "Build"))


def test_a_job_that_is_paused_has_no_end_or_may_never_start_has_no_day():
    game = game_with(
        other("Ada", "Paused", "1d"),
        other("Bo", "Endless", "1d", routine=True),
        other("Cy", "Dear", "1d", cost=50),
        other("Dee", "Ending", "1d", routine=True, until="day 9 12:00"),
    )
    do(game, "pause_job", "Paused")
    assert [each.about_s for each in view(game).jobs] == [None, None, None, at("day 9 12:00")]


def test_take_20_and_an_engineering_job_show_their_planned_time():
    game = game_with(order("Eli", "assess", grade="stability", take=20, item="Pump"), items=[PUMP])
    assert job(game, "Assess").planned == 20 * MINUTE


@pytest.mark.parametrize("die", [1, 20, 70, 90, 100])
def test_running_jobs_with_different_hidden_rolls_and_the_same_time_worked_read_the_same(die):
    def after_an_hour(die):
        fix = order("Cy", "repair", item="Pump", time="4d", rolls=[die])
        game = game_with(fix, other("Cy", "Sweep", "1d"), items=[PUMP])
        game.auto = True
        advance(game, "1h")
        return game

    assert job(after_an_hour(die), "Repair").about_s == at("day 4 16:00")
    assert told(after_an_hour(die)) == told(after_an_hour(40))


@pytest.mark.parametrize("keys", [{}, {"cost": 100}, {"tools": ["welder"]}, {"helpers": ["Bo"]}])
def test_a_secret_job_that_has_not_started_changes_nothing(keys):
    def with_jobs(*secrets):
        weld = other("Bo", "Weld", "1d", cost=100, tools=["welder"])
        settings = {"credits": 100, "tools": {"welder": 1}}
        return game_with(*secrets, other("Ada", "Dig", "2d"), weld, campaign=settings)

    assert told(with_jobs(other("Ada", "Plot", "9d", secret=True, **keys))) == told(with_jobs())


def test_an_npcs_job_takes_its_planned_time_whatever_their_sheet():
    def with_npc(rating, tools):
        sheet = {"name": "Vex", "player": "NPC", "tools": tools}
        sheet["skills"] = {"mechanics": {"rating": rating}}
        fix = order("Vex", "repair", item="Pump", time="2d", repeat=True)
        return game_with(fix, characters=[sheet], items=[PUMP])

    assert job(with_npc(10, []), "Repair").about_s == at("day 2 16:00")
    assert told(with_npc(10, [])) == told(with_npc(90, ["toolkit"]))


def test_the_likely_end_does_not_give_away_a_dc():
    def at_dc(dc):
        return game_with(order("Eli", "check", time="1d", dc=dc, successes=3))

    assert told(at_dc(10)) == told(at_dc(27))


def test_every_kind_of_event_has_a_handler_and_every_kind_of_line_a_wording():
    assert set(log.HANDLERS) == set(EventKind)
    renamed = {EventKind.ENDED, EventKind.GAVE, EventKind.REMINDED}
    shown = {kind for kind, handler in log.HANDLERS.items() if handler is not log.private}
    assert shown - renamed <= set(log_text.WORDINGS)


def random_games(seed, *, with_secrets=True):
    """A campaign after each step of random play."""
    rng = Random(seed)
    game = read_document(starting_file(rng))
    for _ in range(100):
        later = after_step(game, *random_step(rng, game.campaign))
        if later and (with_secrets or not has_secrets(later.campaign)):
            game = later
            yield game


def has_secrets(campaign):
    jobs = (is_secret_job(campaign, each) for each in campaign.jobs.values())
    stock = (is_secret_stock(campaign, each) for each in campaign.stock.values())
    return any((*jobs, *stock, *(each.secret for each in campaign.records())))


def number(text):
    return int(text.replace(",", ""))


@pytest.mark.parametrize("seed", SEEDS)
def test_in_random_play_every_purse_adds_up_from_what_it_really_held(seed):
    checked, earlier = 0, []
    for game in list(random_games(seed))[::8]:
        campaign = game.campaign
        for count, clock, held in earlier[-3:]:
            events = [replace(each, number=n) for n, each in enumerate(game.events, 1)]
            seen = public_view(campaign, events, Start(clock, count + 1))
            for purse in seen.purses:
                assert purse.opening + sum(line.credits for line in purse.lines) == purse.closing
                assert purse.name != "party" or (purse.opening, purse.closing) == (
                    held,
                    campaign.credits,
                )
            for line in re.findall(r"Purse: (\S+) → (\S+) cr \((.*)\)\.", "\n".join(recap(seen))):
                sums = re.findall(r" ([+-][\d,]+)(?:, |$)", line[2])
                assert number(line[0]) + sum(map(number, sums)) == number(line[1])
                checked += 1
        earlier.append((len(game.events), campaign.clock, campaign.credits))
    assert checked


@pytest.mark.parametrize("seed", SEEDS)
def test_in_random_play_with_no_secret_now_is_the_job_that_the_gm_sees(seed):
    working = 0
    for game in random_games(seed, with_secrets=False):
        campaign = game.campaign
        doing, state = present.activities(campaign), GameState(campaign)
        for each in view(game).characters:
            theirs = doing[each.id].job
            waits = theirs is None or present.awaited_people(state, theirs)
            assert each.now == (None if waits else theirs.name)
            working += not waits
    assert working

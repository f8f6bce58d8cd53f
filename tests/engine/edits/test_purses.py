"""A purse for each character: jobs, trades and wages on it, gifts, loans and splits."""

import tomllib

import pytest

from tests.invariants import assert_sound
from tests.players.ship import sentences, told, view
from tests.support import advance, do, exported, game_with, job, log, order, reason, refused
from tracker.actions import edits
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.game import GameState
from tracker.engine.values.clock import DAY
from tracker.files import spreadsheet
from tracker.text.as_json import campaign as campaign_json

RICH = {"credits": 1000}


def held(game):
    assert_sound(game.campaign, game.events)
    own = {each.name: each.credits for each in game.campaign.characters.values() if each.credits}
    return {"party": game.campaign.credits, **own}


def debts(game):
    return [tuple(each.values()) for each in campaign_json.debts_json(game.campaign)]


def test_a_job_waits_for_its_own_purse_and_keeps_it_when_it_changes_hands():
    game = game_with(
        order("Ada", "other", time="2h", cost=300, pays=50, purse="Ada"), campaign=RICH
    )
    advance(game, "1h")
    assert reason(game, 1) == "needs 300 credits, and Ada's purse has 0"
    do(game, "give_credits", 400, "party", "Ada")
    advance(game, "1h")
    with refused("purse", "has started"):
        do(GameState(game.campaign.copy()), "edit_job", 1, {"purse": "party"})
    do(game, "assign_job", 1, "Bo")
    advance(game, "2h")
    assert held(game) == {"party": 600, "Ada": 150}


def test_wages_wake_a_job_on_the_receivers_purse_and_stop_at_retirement():
    wages = {"text": "Wages", "every": "1d", "credits": -100, "to": "Cy"}
    game = game_with(
        order("Ada", "other", time="1h", cost=200, purse="Cy"), schedule=[wages], campaign=RICH
    )
    advance(game, "3d")
    assert (job(game, 1).started, held(game)) == (2 * DAY + 8 * 3600, {"party": 700, "Cy": 100})
    assert {"Wages: -100 cr to Cy", "Wages: +100 cr to Cy from the party"} < set(log(game))
    do(game, "retire_character", "Cy")
    advance(game, "2d")
    do(game, "recall_character", "Cy")
    advance(game, "1d")
    assert held(game) == {"party": 600, "Cy": 200}


def test_the_schedule_takes_an_own_purse_into_debt_and_the_forecast_minds_only_the_partys():
    rent = {"text": "Rent", "every": "1d", "credits": -10, "purse": "Bo", "to": "party"}
    game = game_with(order("Ada", "other", time="1h"), schedule=[rent])
    forecaster = Forecaster(game.campaign, 9 * DAY)
    forecaster.run(2)
    assert forecaster.so_far().p_in_debt == 0
    assert advance(game, "1w") == "shortfall"
    assert held(game) == {"party": 10, "Bo": -10}
    with refused("Bo's purse of -10 go below zero"):
        do(game, "adjust_purse", 1, "", purse="Bo", spend=True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"credits": 5, "to": "Bo"}, "only a payment"),
        ({"credits": -5, "to": "party"}, "the purse that pays"),
    ],
)
def test_an_entry_pays_only_to_another_purse(keys, cause):
    with refused(cause):
        do(game_with(), "add_entry", {"text": "Wages", "every": "1d"} | keys)


def test_loans_add_up_cancel_out_and_are_never_repaid_past_zero():
    game = game_with(campaign=RICH)
    do(game, "split_credits", 1000, "Ada, Bo")
    do(game, "give_credits", 200, "Ada", "Bo", loan=True)
    do(game, "give_credits", 50, "Bo", "Ada", repay=True)
    assert debts(game) == [("Bo", "Ada", 150)]
    with refused("Bo owes Ada only 150 cr"):
        do(game, "give_credits", 151, "Bo", "Ada", repay=True)
    with refused("Ada owes Bo nothing"):
        do(game, "give_credits", 1, "Ada", "Bo", repay=True)
    do(game, "give_credits", 180, "Bo", "Ada", loan=True)
    assert (debts(game), held(game)) == ([("Ada", "Bo", 30)], {"party": 0, "Ada": 530, "Bo": 470})
    assert exported(read_document(tomllib.loads(exported(game)))) == exported(game)


def test_a_split_leaves_the_remainder_and_loot_can_be_split_at_once():
    game = game_with(campaign={"credits": 13})
    do(game, "split_credits", 13)
    assert held(game) == {"party": 3} | dict.fromkeys(("Ada", "Bo", "Cy", "Dee", "Eli"), 2)
    with refused("less than 1 each"):
        do(game, "split_credits", 3)
    do(game, "enter_aftermath", edits.Aftermath(credits="101", split_among=(1, 2)))
    assert [held(game)[name] for name in ("party", "Ada", "Cy")] == [4, 52, 2]


def test_removing_a_character_hands_their_money_matters_to_the_party():
    game = game_with(
        order("Ada", "other", time="1h", pays=90, purse="Cy"),
        order("Ada", "other", time="9d", purse="Cy"),
        schedule=[{"text": "Wages", "every": "1d", "credits": -100, "to": "Cy"}],
        campaign=RICH,
    )
    advance(game, "1d")
    do(game, "give_credits", 40, "Cy", "Bo", loan=True)
    game.events, earlier = [], game.events
    do(game, "remove_character", "Cy")
    told_gm, game.events = " / ".join(log(game)), earlier + game.events
    for words in (
        "Cy passed 150 cr to the party",
        "Bo owed Cy 40 cr",
        "Removed Wages",
        "purse Cy → party",
    ):
        assert words in told_gm
    do(game, "override_result", 1, "failed", "misread")
    assert (held(game), debts(game), game.campaign.schedule) == ({"party": 960, "Bo": 40}, [], [])


def test_credits_on_a_sheet_go_in_the_ledger_with_their_purse():
    game = game_with(stock=[{"name": "parts", "price": 50}])
    do(game, "add_character", {"name": "Fay", "credits": "1,000"}, {})
    do(game, "edit_character", "Fay", {"credits": 900})
    do(game, "buy_stock", "parts", 2, purse="Fay")
    do(game, "sell_stock", "parts", 1)
    assert held(game) == {"party": 50, "Fay": 800}
    ledger = [event for event in game.events if event.credits]
    assert [campaign_json.event_json(each)["purse"] for each in ledger] == [
        "Fay",
        "Fay",
        "Fay",
        "party",
    ]
    rows = spreadsheet.log(ledger, game.campaign.context, ledger=True).splitlines()
    assert [row.rpartition(",")[2] for row in rows] == ["purse", *['"Fay"'] * 3, '"party"']


def test_a_character_called_party_keeps_their_purse_through_an_export():
    game = game_with(order("Ada", "other", time="1h", purse="Bo"))
    do(game, "edit_character", "Bo", {"name": "Party"})
    assert (
        job(read_document(tomllib.loads(exported(game))), 1).order.purse == job(game, 1).order.purse
    )


def test_players_see_public_purses_and_debts():
    game = game_with(campaign=RICH)
    do(game, "give_credits", 200, "party", "Bo", "for a pistol", loan=True)
    assert sentences(game)[0] == "The party lent Bo 200 cr: for a pistol"
    assert view(game).characters[1].credits == 200 and "Owes the party 200 cr" in told(game)


@pytest.mark.parametrize("secret_from_the_start", [True, False])
@pytest.mark.parametrize("removed", [True, False])
def test_dealings_with_a_secret_character_show_as_a_change_with_no_cause(
    secret_from_the_start, removed
):
    parts = [{"name": "parts", "price": 10}]
    game, plain = game_with(campaign=RICH, stock=parts), game_with(campaign=RICH, stock=parts)
    do(game, "add_character", {"name": "Mole", "credits": 900, "secret": secret_from_the_start}, {})
    do(game, "give_credits", 700, "Mole", "Bo", "bribe", loan=True)
    do(game, "split_credits", 100, "Mole", "hush money")
    do(game, "buy_stock", "parts", 2, purse="Mole")
    do(
        game,
        "add_entry",
        {"text": "Retainer", "every": "1d", "credits": -30, "purse": "Mole", "to": "Cy"},
    )
    do(game, "add_job", order("Ada", "other", name="Plot", time="1h", cost=50, purse="Mole"))
    advance(game, "1d")
    do(game, "edit_character", "Mole", {"secret": True})
    if removed:
        do(game, "remove_character", "Mole")
    advance(plain, "1d")
    for purse, credits in (("party", 100 if removed else -100), ("Bo", 700), ("Cy", 30)):
        do(plain, "adjust_purse", credits, "something else", purse=purse, secret=True)
    plain.campaign.stock_line("parts").count = 2
    assert told(game) == told(plain)


def file_with_debts(*rows):
    return {"campaign": {"debts": list(rows)}, "characters": [{"name": "Ada"}, {"name": "Bo"}]}


def test_a_file_gives_debts_by_name_and_an_export_writes_them_so():
    rows = [
        {"who": "Ada", "to": "party", "credits": 50},
        {"who": "Bo", "to": "Ada", "credits": 1200},
    ]
    game = read_document(file_with_debts(*rows))
    assert debts(game) == [("Ada", "party", 50), ("Bo", "Ada", 1200)]
    assert tomllib.loads(exported(game))["campaign"]["debts"] == rows


@pytest.mark.parametrize(
    ("to", "cause"), [("Zed", 'no character "Zed"'), ("Ada", "between two purses")]
)
def test_a_debt_in_a_file_must_be_between_two_known_purses(to, cause):
    with pytest.raises(Refusal, match=cause):
        read_document(file_with_debts({"who": "Ada", "to": to, "credits": 5}))


def test_players_read_whose_purse_got_a_jobs_pay():
    game = game_with(order("Ada", "other", name="Haul", time="1h", pays=30, purse="Ada"))
    advance(game, "1h")
    assert "Haul brought in 30 cr (Ada's purse)" in sentences(game)

"""What players see of a character whom the GM plays, and of a secret adventure's loot."""

import pytest

from tests.players.ship import told, view
from tests.support import advance, do, game_with, order
from tracker.engine.edits import adventures
from tracker.engine.edits.adventures import Aftermath
from tracker.engine.values.clock import DAY


def with_npcs(player, rating, credits, tool):
    """Two campaigns from this differ only in the NPCs' sheets and their own dealings."""
    sheet = {"tools": [tool], "credits": credits, "skills": {"poisons": {"rating": rating}}}
    crew = [{"name": name, "player": player} | sheet for name in ("Silas", "Vex")]
    game = game_with(
        order("Silas", "study", name="Reading", time="1d", points=rating // 10),
        order("Vex", "other", name="Errand", time="1d", pays=credits, cost=rating, purse="Vex"),
        characters=[{"name": "Ada", "player": "Sam"}, *crew],
        schedule=[{"text": "Rent", "every": "1d", "credits": -rating, "purse": "Silas"}],
    )
    do(game, "give_credits", rating, "Silas", "Vex", f"for the {tool}", loan=True)
    do(game, "adjust_purse", rating, f"a new {tool}", purse="Silas")
    do(game, "give_credits", 30, "Silas", "Ada", loan=True)
    advance(game, "2d")
    return game


@pytest.mark.parametrize("player", ["NPC", "gm", "DM"])
def test_an_npcs_sheet_gains_and_own_money_do_not_show(player):
    one, other = with_npcs(player, 73, 4321, "garrotte"), with_npcs(player, 21, 900, "vial")
    assert told(one) == told(other)


def test_the_crews_side_of_a_debt_and_an_npcs_public_jobs_show():
    seen = view(with_npcs("NPC", 73, 4321, "garrotte"))
    assert [(each.who, each.to, each.credits) for each in seen.debts] == [("Ada", "Silas", 30)]
    assert {job.name for job in seen.jobs} == {"Reading", "Errand"}


def test_a_character_with_no_player_shows_whole():
    silas = view(with_npcs("", 73, 4321, "garrotte")).characters[1]
    assert silas.tools == ("garrotte",) and silas.credits and silas.skills


def after_the_heist(*, secret):
    game = game_with(characters=[{"name": "Ada"}, {"name": "Mole", "secret": secret}])
    adventures.set_out(game, game.campaign.clock + DAY, "Mole", "The heist")
    advance(game, "1d")
    return game


def take_loot(game):
    ada = game.campaign.character("Ada").id
    do(game, "enter_aftermath", Aftermath(credits="101", stock="jewels=2", split_among=[ada]))


@pytest.mark.parametrize("unmasked", [False, True])
def test_a_secret_adventures_loot_changes_the_purses_with_no_cause(unmasked):
    game = after_the_heist(secret=True)
    if unmasked:
        do(game, "edit_character", "Mole", {"secret": False})
    take_loot(game)
    seen = view(game)
    assert (seen.log, seen.stock, seen.characters[0].credits) == ((), (), 101)


def test_an_adventures_name_leaves_the_ledger_when_all_who_went_are_made_secret():
    game = after_the_heist(secret=False)
    take_loot(game)
    assert "heist" in str(view(game))
    do(game, "edit_character", "Mole", {"secret": True})
    assert "heist" not in str(view(game))

"""Paired campaigns for every edit: one has secrets, and the players can't tell which."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from tests.players.ship import run, told, view
from tests.random_actions import ACTIONS, SEEDS
from tests.settling import NO_HISTORY
from tests.support import do, game_of, order
from tracker.actions import edits
from tracker.engine.chat.reader import read_request
from tracker.engine.chat.wishes import Target, Wish, WishKind
from tracker.engine.edits import adventures
from tracker.engine.edits.wishes.settling import try_wishes
from tracker.engine.errors import Refusal
from tracker.engine.model.events import Request
from tracker.engine.secrecy import public_order
from tracker.engine.values.clock import HOUR

PUBLIC = """
campaign = { credits = 1000 }
rules.d100.tasks.salvage.skills = ["any"]
rules.d100.tasks.salvage.on = { success.stock.relics = 2, fumble.stock.spores = 1 }
items = [{ name = "Pump", hp = 40 }]
stock = [{ name = "parts", count = 5, price = 10 }]
schedule = [{ text = "Wages", every = "1d", credits = -50 }]
jobs = [
  { name = "Fix", who = "Cy", task = "repair", item = "Pump", time = "2d", uses = { parts = 1 } },
  { name = "Cells", who = "Bo", task = "construct", time = "3d", makes = { cells = 2 } },
]
"""
MOLE = {"mechanics": {"rating": 60}}
SECRET_WISHES = (
    "Mole repair Bomb 1h",
    "Rat helps Ada with the Bomb",
    "Mole buys 2 spice",
    "Mole sells 1 spice",
    "Mole lends Rat 5",
    "Mole pays the ferryman 5 credits",
    "cancel Rat's job",
    "Bomb first!",
)


def with_secrets():
    """Jobs 3 to 8 are secret: by their worker, their item and their own mark."""
    game = game_of(PUBLIC)
    for name in ("Mole", "Rat"):
        do(game, "add_character", {"name": name, "secret": True, "credits": 500}, MOLE)
    do(game, "add_item", {"name": "Bomb", "hp": 30, "secret": True})
    do(game, "add_stock", {"name": "spice", "count": 9, "price": 0, "secret": True})
    do(game, "add_job", order("Mole", "construct", item="Ray gun", time="4h", note="for the cult"))
    do(game, "add_job", order("Mole", "salvage", time="4h", makes="nerve gas=3", rolls="40"))
    do(game, "add_job", order("Ada", "repair", item="Bomb", time="1d", uses="spice=1"))
    do(game, "add_job", order("Dee", "design", time="1d", secret=True, rolls="97"))
    do(game, "add_job", order("Rat", "other", time="9d"))
    do(
        game,
        "add_job",
        order("Eli", "check", dc=12, time="2h", routine=True, secret=True, makes="tips"),
    )
    do(game, "add_entry", {"text": "Drop", "every": "1d", "stock": "guns=4", "secret": True})
    do(game, "add_reminder", {"at": "9d", "text": "Ambush"})
    do(game, "add_fault", "Bomb", {})
    return game


def secret_edits(rng, campaign):
    """For each edit, arguments that concern only what is secret."""
    job, who = rng.randrange(3, campaign.next_job), rng.choice(["Mole", "Rat"])
    hidden = [each.id for each in campaign.stock.values() if each.name not in ("parts", "cells")]
    stock, bomb = rng.choice(hidden), campaign.item("Bomb").id
    plot = order(who, rng.choice(["construct", "salvage"]), name="Plot", time="1h", makes="venom=1")
    if rng.random() < 0.3:
        plot |= {"who": "Ada", "purse": who, "cost": 5, "pays": 9}
    if rng.random() < 0.3:
        plot |= {"routine": True, "time": "3h"}
    skill, mole = (who, "mechanics"), campaign.character("Mole").id
    spice = next(each.name for each in campaign.stock.values() if each.secret)
    asking = [each for each in campaign.open_jobs() if each.asking]
    return {
        "add_job": (plot,),
        "add_jobs": ({"first": plot},),
        "check_now": (plot,),
        "settle_chat": (rng.choice(SECRET_WISHES),),
        "settle_request": (Request("key", 1, "sam", "Surprise me"), rng.choice(SECRET_WISHES)),
        "name_speaker": (rng.choice(["Pat", "Kim"]), rng.choice([who, "Ada", "nobody"])),
        "edit_job": (job, rng.choice([{"time": "3h"}, {"makes": "acid=1"}, {"note": "hush"}])),
        **dict.fromkeys(("duplicate_job", "retry_job"), (job, {})),
        **dict.fromkeys(
            ("remove_job", "pause_job", "resume_job", "cancel_job", "rush_job"), (job,)
        ),
        "assign_job": (job, rng.choice([who, "Ada"])),
        "move_job": (job, 1),
        "decide": (job, "breakage"),
        "decide_all": ({each.number: next(iter(each.stretch.options)) for each in asking},),
        "type_dice": (job, ["99"]),
        "change_roll": (job, rng.choice(["", "5", "100"])),
        "override_result": (job, rng.choice(["done", "faulty", "failed"]), "so it was"),
        "add_character": ({"name": "Spy", "secret": True}, MOLE),
        "edit_character": (who, {"away": "2h", "away_for": "poison", "note": "hush"}),
        "retire_character": ("Rat", "Mole"),
        "recall_character": ("Rat",),
        "remove_character": ("Spy",),
        **dict.fromkeys(("raise_skill", "buy_points"), (*skill, 1)),
        "award_experience": (*skill, 30),
        "train_skill": (who, "gunsmith"),
        "specialise_skill": (*skill, "poisons"),
        "convert_skill": (*skill, "traps", 2),
        "set_skill": (who, "medicine", {"rating": 30}),
        "remove_skill": (who, "medicine"),
        "add_item": ({"name": "Idol", "group": "Cult", "secret": True},),
        "edit_item": (bomb, {"hp": 20, "conditions": "armed"}),
        "set_hit_points": ({bomb: -5},),
        "remove_item": ("Idol",),
        "add_fault": ("Bomb", {"hidden": rng.choice(["yes", "no"])}),
        **dict.fromkeys(("reveal_fault", "clear_fault"), ("Bomb", 1)),
        "add_stock": ({"name": "gems", "count": 2, "secret": True},),
        "edit_stock": (stock, rng.choice([{"count": 7}, {"name": f"contraband {stock}"}])),
        "remove_stock": ("gems",),
        "buy_stock": (stock, 2, 0, rng.choice(["", "3h"])),
        "buy_several": ([(stock, 1, 0)], rng.choice(["", "3h"])),
        "sell_stock": (stock, 1, 0),
        "add_entry": (
            {"text": "Cut", "at": "2h", "stock": "bribes=1", "credits": 9, "purse": who},
        ),
        "edit_entry": ("Drop", {"stock": "guns=1, bullets=9"}),
        "remove_entry": ("Cut",),
        "add_reminder": ({"at": "3h", "text": "Raid"},),
        "edit_reminder": ("Ambush", {"at": "8d"}),
        "remove_reminder": ("Raid",),
        "enter_aftermath": (
            edits.Aftermath(
                {bomb: "-1"}, {mole: ("3h", "poison")}, "", f"{spice}=1", {(mole, "mechanics"): "1"}
            ),
        ),
        "give_credits": (5, "Mole", "Rat", "bribe"),
        "set_rule": ("skills.gunsmith.like", "mechanics"),
        "edit_campaign": ({"tools": "lathe=1"},),
    }


ALWAYS_SEEN = {"adjust_purse", "set_purse", "split_credits", "edit_calendar", "decline_request"}


def test_every_edit_is_tried_on_secrets():
    assert set(secret_edits(Random(0), with_secrets().campaign)) | ALWAYS_SEEN == set(ACTIONS)


def attempt(game, name, args):
    """A refused edit may leave the game half changed, so it is tried on a copy first."""
    with suppress(Refusal):
        do(type(game)(game.campaign.copy()), name, *args)
        do(game, name, *args)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_edit_of_a_secret_shows(seed):
    rng, plain, secret = Random(seed), game_of(PUBLIC), with_secrets()
    names = 2 * list(secret_edits(rng, secret.campaign))
    rng.shuffle(names)
    for name in names:
        secret.auto = False
        attempt(secret, name, secret_edits(rng, secret.campaign)[name])
        if rng.random() < 0.3:
            if rng.random() < 0.2 and not plain.campaign.gone_until(
                plain.campaign.character("Bo").id
            ):
                secret.auto = True
                for game, who in ((plain, "Bo"), (secret, "Mole, Bo")):
                    adventures.set_out(game, game.campaign.clock + 6 * HOUR, who, "The raid")
            run(plain, "4h")
            run(secret, "4h")
        assert told(secret) == told(plain), name


@pytest.mark.parametrize(
    ("words", "kind"),
    list(
        zip(
            SECRET_WISHES,
            ("job", "help", "buy", "sell", "give", "give", "cancel", "first"),
            strict=True,
        )
    ),
)
def test_a_secret_wish_of_each_kind_is_carried_out_unseen(words, kind):
    game = with_secrets()
    (outcome,) = do(game, "settle_request", Request("key", 1, "sam", "Surprise me"), words)
    assert outcome.wish.kind == kind
    assert told(game) == told(game_of(PUBLIC))


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Bo repair Pump 2h", "job"),
        ("Bo helps Cy with the pump", "help"),
        ("buy 2 parts", "buy"),
        ("sell 2 parts", "sell"),
        ("Bo borrows 20 from the party", "give"),
        ("cancel Cy's job", "cancel"),
        ("Pump first!", "first"),
    ],
)
def test_a_request_of_each_kind_does_the_same_whatever_is_secret(words, kind):
    plain, secret = game_of(PUBLIC), with_secrets()
    do(secret, "add_job", order("Cy", "repair", item="Pump", time="1h", secret=True))
    for game in (plain, secret):
        (outcome,) = do(game, "settle_request", Request("key", 1, "sam", words, "Bo"))
        assert outcome.wish.kind == kind
    assert told(secret) == told(plain)
    assert [each.answer for each in view(plain).answers] == ["accepted"]


@pytest.mark.parametrize("sender", ["Bo", "Mole", "Stranger"])
@pytest.mark.parametrize(
    "words",
    [
        *SECRET_WISHES,
        "Bo repair Bomb 1h",
        "Bo repair bomb 1h",
        'Bo repair "Bomb" 1h',
        "Bo repair Pump 1h with Mole",
        "Bo modify Ray gun 1h",
        "Bo construct Ray gun 1h",
        "Bo makes 2 nerve gas, 1h",
        "Bo repair Pump 1h uses=spice",
        "Bo repair Pump 1h after=5",
        "I give Mole 5",
        "sell 2 spice",
        "cancel Dee's job",
        "cancel #5",
        "Bo helps Dee",
        "Bo repair Pump 1h once Dee is done",
    ],
)
def test_a_request_that_raises_no_question_reaches_no_secret(words, sender):
    game = with_secrets()
    logged = len(game.events)
    wishes = read_request(game.campaign, NO_HISTORY, Request("key", 1, "sam", words, sender))
    outcomes = try_wishes(game, NO_HISTORY, wishes)
    assert [each for each in game.events[logged:] if each.secret] == []
    for job in filter(None, (each.job for each in outcomes)):
        assert public_order(game.campaign, job) == job.order and not job.order.after


def test_help_with_a_skipped_wish_does_not_go_to_a_secret_job_like_it():
    game = game_of(PUBLIC)
    do(game, "add_job", order("Ada", "repair", item="Pump", time="1h", secret=True))
    offer = Wish(
        WishKind.HELP, "Bo", "I help", 1, {"who": "Bo"}, target=Target("Ada", "repair", "Pump")
    )
    sent = replace(offer, request=Request("key", 1, "sam", "I help"))
    (outcome,) = try_wishes(game, NO_HISTORY, [sent])
    assert "not in the queue" in outcome.question.text


BREW = order("Ada", "salvage", name="Brew", time="2h", makes="nerve gas=3", rolls="50")
DROP = {"text": "Drop", "every": "1d", "stock": "guns=4"}


@pytest.mark.parametrize("public_for", ["", "1h", "3d"])
@pytest.mark.parametrize(
    ("add", "keys", "edit", "name"),
    [
        ("add_job", BREW, "edit_job", "Brew"),
        (
            "add_job",
            order("Ada", "construct", item="Ray gun", time="2h", rolls="50"),
            "edit_job",
            3,
        ),
        ("add_job", BREW | {"routine": True}, "edit_job", "Brew"),
        ("add_entry", DROP, "edit_entry", "Drop"),
    ],
)
def test_what_is_made_secret_later_reads_as_if_it_always_was(add, keys, edit, name, public_for):
    always, later = game_of(PUBLIC), game_of(PUBLIC)
    do(always, add, keys | {"secret": True})
    do(later, add, keys)
    for game in (always, later):
        if public_for:
            run(game, public_for)
    assert told(later) != told(always)
    do(later, edit, name, {"secret": True})
    assert told(later) == told(always)
    assert told(run(later, "2d")) == told(run(always, "2d"))


def test_stock_goes_with_the_character_who_alone_brought_it():
    game = game_of(PUBLIC)
    do(game, "add_job", BREW)
    assert "nerve gas" in told(run(game, "1d"))
    do(game, "edit_character", "Ada", {"secret": True})
    assert "nerve gas" not in told(game) and "relics" not in told(game)


@pytest.mark.parametrize("copy", ["duplicate_job", "retry_job"])
def test_a_copy_is_as_secret_as_its_original(copy):
    plain, game = game_of(PUBLIC), game_of(PUBLIC)
    do(game, "add_job", order("Ada", "construct", item="Doom", time="2h", rolls="90", note="cult"))
    do(run(game, "1d"), "edit_item", "Doom", {"secret": True})
    do(game, copy, 3, {"item": "Another"} if copy == "retry_job" else {})
    assert told(run(game, "1d")) == told(run(plain, "2d"))


def seen_stock(game):
    return [each.name for each in view(game).stock]


def test_loot_is_hidden_until_it_is_gained_and_a_mark_always_wins():
    game = game_of(PUBLIC)
    do(game, "add_job", order("Ada", "salvage", time="2h", rolls="50"))
    assert seen_stock(game) == ["cells", "parts"]
    assert seen_stock(run(game, "1d")) == ["cells", "parts", "relics"]
    do(game, "edit_stock", "spores", {"secret": False})
    do(game, "edit_stock", "cells", {"secret": True})
    assert seen_stock(game) == ["parts", "relics", "spores"]


def test_stock_that_the_party_bought_stays_when_the_job_that_named_it_goes():
    game = game_of(PUBLIC)
    do(game, "buy_stock", "cells", 1, 5)
    do(game, "cancel_job", "Cells")
    assert seen_stock(game) == ["cells", "parts"]


def test_rations_that_were_counted_in_sight_stay_when_their_entry_goes():
    game = game_of(PUBLIC)
    do(game, "add_entry", {"text": "Rations", "every": "1d", "stock": "food=-1"})
    do(game, "edit_stock", "food", {"count": 20})
    do(game, "remove_entry", "Rations")
    assert "food" in seen_stock(game)

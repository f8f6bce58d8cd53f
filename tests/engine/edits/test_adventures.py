"""Adventures, what follows them, a player's own dice, and deadlines."""

import tomllib
from functools import partial

import pytest

from tests.players.ship import sentences, told
from tests.support import advance, at, do, exported, game_with, job, named, order, reason, refused
from tracker.actions import edits, history
from tracker.engine.document.reading import read_document
from tracker.engine.edits.adventures import set_out, sharers
from tracker.engine.values.clock import DAY, HOUR


def go(game, days, who="", name=""):
    set_out(game, game.campaign.clock + days * DAY, who, name)


def test_those_with_a_player_go_unless_they_are_retired_or_secret():
    game = game_with()
    assert len(game.campaign.adventurers()) == 5
    for name in ("Ada", "Bo", "Cy"):
        do(game, "edit_character", name, {"player": "Sam", "secret": name == "Cy"})
    do(game, "retire_character", "Bo")
    assert [each.name for each in game.campaign.adventurers()] == ["Ada"]
    with refused("Bo has retired"):
        go(game, 1, "Bo")


def test_started_work_frees_its_tool_and_goes_on_first_afterwards():
    game = game_with(
        order("Ada", "repair", time="4h", tools=["welder"], rolls=[50]),
        order("Cy", "other", time="1d", tools=["welder"]),
        campaign={"tools": {"welder": 1}},
    )
    advance(game, "1h")
    do(game, "add_job", order("Ada", "other", time="1h"))
    do(game, "move_job", 3, 1)
    go(game, 2, "Ada")
    advance(game, "1w")
    ends = [job(game, number).ended for number in (1, 2, 3)]
    assert ends == [at("day 3 12:00"), at("day 2 09:00"), at("day 3 13:00")]


def test_a_wound_heals_meanwhile_and_its_treatment_waits():
    game = game_with()
    do(game, "add_character", {"name": "Doc"}, {"medicine": {"rating": 60}})
    do(game, "edit_character", "Bo", {"away": "6d"})
    do(game, "add_job", order("Doc", "treat", patient="Bo", time="2h", rolls="40"))
    go(game, 2, "Bo")
    assert reason(game, 1) == "Bo is away"
    advance(game, "3d")
    assert job(game, 1).ended == at("day 3 10:00")
    left = at("day 7 08:00") - at("day 3 10:00")
    assert game.campaign.character("Bo").away == at("day 7 08:00") - left // 4


def test_fees_are_skipped_after_its_start_and_up_to_its_end():
    fees = {"text": "Fees", "every": "1d", "credits": -100, "downtime_only": True}
    game = game_with(schedule=[fees], campaign={"credits": 1000})
    advance(game, "1d")
    go(game, 3)
    advance(game, "4d")
    assert game.campaign.credits == 800


def test_an_export_keeps_them_gone_until_its_end():
    game = game_with(order("Ada", "other", time="1h"))
    go(game, 3, "Ada")
    advance(game, "1d")
    twin = read_document(tomllib.loads(exported(game)))
    with refused("under way until day 4 08:00"):
        go(twin, 1)
    advance(twin, "1w")
    assert job(twin, 1).ended == at("day 4 09:00")


def test_players_see_which_public_characters_went_even_after_an_unmasking():
    game = game_with()
    do(game, "edit_character", "Cy", {"secret": True})
    go(game, 3, "Ada, Cy, Bo", "The raid")
    advance(game, "3d")
    do(game, "edit_character", "Cy", {"secret": False})
    assert sentences(game) == ["Ada and Bo went on an adventure: The raid"]


def test_a_rewind_into_an_adventure_keeps_them_gone(stored):
    opened = stored("""
    reminders = [{ at = "day 2 08:00", text = "News" }]
    jobs = [{ name = "Hers", who = "Ada", task = "other", time = "1h" }]
    """)
    edits.adventure(opened, partial(edits.destination, by="3d"), "Ada", auto=True)
    history.rewind(opened, history.log(opened)[-1].number)
    assert opened.view().campaign.clock == at("day 2 08:00")
    campaign = edits.resume_advance(opened, auto=True).view.campaign
    assert (campaign.clock, campaign.jobs[1].worked) == (at("day 4 08:00"), 0)
    history.rewind(opened, 1)
    assert opened.view().campaign.adventure is None


def test_the_aftermath_is_one_undo_step_and_a_bad_value_changes_nothing(stored):
    opened = stored('items = [{ name = "Hull" }]')
    campaign = opened.view().campaign
    hull, bo = campaign.item("Hull").id, campaign.character("Bo").id
    aftermath = edits.Aftermath(
        {hull: "-60"}, {bo: ("2d", "burns")}, "500", "gems=3", {(bo, "mechanics"): "2"}
    )
    with refused(f"raise {bo} mechanics", "cap"):
        edits.enter_aftermath(opened, aftermath)
    aftermath.raises = {(bo, "mechanics"): "1"}
    after = edits.enter_aftermath(opened, aftermath).view.campaign
    assert (after.items[hull].hp, after.credits, after.stock_line("gems").count) == (40, 500, 3)
    assert (after.characters[bo].away, after.characters[bo].skills["mechanics"].rating) == (
        at("day 3 08:00"),
        49,
    )
    assert history.undo(opened).view.campaign.items[hull].hp == 100


@pytest.mark.parametrize(("usual", "own", "asked"), [("auto", "ask", [1]), ("ask", "auto", [2])])
def test_a_characters_dice_override_the_campaigns(usual, own, asked):
    game = game_with(
        *(order(who, "check", time="1h") for who in ("Ada", "Bo")), campaign={"dice": usual}
    )
    do(game, "edit_character", "Ada", {"dice": own})
    advance(game, "1d")
    assert [each.number for each in game.campaign.open_jobs() if each.asking] == asked


def test_players_see_a_public_reminder_with_the_days_left_and_no_other():
    game = game_with()
    do(game, "add_reminder", {"at": "day 20 07:00", "text": "Cargo due", "public": True})
    do(game, "add_reminder", {"at": "day 3", "text": "Ambush"})
    assert "**Cargo due**, on day 20 (in 19 days)" in told(game) and "Ambush" not in told(game)


@pytest.mark.parametrize(
    ("typed", "days"),
    [("20 Thaw", 5), ("3 Frost", 18), ("31 Thaw", 16 + 120), ("15 Thaw 12:00", 0)],
)
def test_a_date_with_no_year_means_its_next_occurrence(typed, days):
    calendar = {
        "months": "Frost=30, Thaw=30",
        "start": "15 Thaw 2",
        "leap_years": 4,
        "leap_months": "Thaw=31",
    }
    game = game_with(calendar=calendar)
    reminder = do(game, "add_reminder", {"at": typed, "text": "Mind"})
    assert reminder.at == days * DAY + (0 if days else 12 * HOUR)


def test_whoever_is_away_stays_by_default_and_still_gets_a_share():
    crew = [{"name": "Ada", "player": "Sam", "away": "day 9"}, {"name": "Bo", "player": "Pat"}]
    game = game_with(characters=crew)
    set_out(game, at("day 3 08:00"), "")
    assert [named(game, id) for id in game.campaign.adventure.who] == ["Bo"]
    assert [each.name for each in sharers(game.campaign)] == ["Ada", "Bo"]


def test_an_adventure_on_which_nobody_can_go_is_refused():
    game = game_with(characters=[{"name": "Ada", "away": "day 9"}])
    with refused("everyone is away"):
        set_out(game, at("day 3 08:00"), "")


def back_from_a_raid(who="Ada, Bo"):
    stock = [{"name": "fuel", "count": 5}, {"name": "venom", "count": 3, "secret": True}]
    crew = [{"name": "Ada"}, {"name": "Bo"}, {"name": "Mole", "secret": True}]
    game = game_with(characters=crew, stock=stock, campaign={"credits": 0})
    go(game, 1, who, "The raid")
    advance(game, "1d")
    return game


@pytest.mark.parametrize(
    ("share", "kept", "each"),
    [("", 1, 500), ("200", 201, 400), ("25%", 251, 375), ("10 %", 101, 450), ("100%", 1001, 0)],
)
def test_the_ships_share_comes_off_before_the_split(share, kept, each):
    game = back_from_a_raid()
    ids = game.campaign.adventure.who
    do(game, "enter_aftermath", edits.Aftermath(credits="1001", split_among=ids, ship_share=share))
    assert game.campaign.credits == kept
    assert [game.campaign.characters[id].credits for id in ids] == [each, each]


def test_loot_is_split_whole_while_the_party_is_in_debt():
    game = back_from_a_raid()
    game.campaign.credits = -875
    ada, bo = (game.campaign.character(name) for name in ("Ada", "Bo"))
    do(game, "enter_aftermath", edits.Aftermath(credits="3000", split_among=[ada.id, bo.id]))
    purses = [game.campaign.character(name).credits for name in ("Ada", "Bo")]
    assert (game.campaign.credits, purses) == (-875, [1500, 1500])


def test_used_stock_may_come_from_the_loot():
    game = back_from_a_raid()
    do(game, "enter_aftermath", edits.Aftermath(stock="fuel=2, gems=2", used="fuel=7, gems"))
    assert [game.campaign.stock_line(name).count for name in ("fuel", "gems")] == [0, 1]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"ship_share": "101"}, ("ship_share", "more than the loot's 100 cr")),
        ({"ship_share": "120%"}, ("ship_share", "100")),
        ({"ship_share": "-5"}, ("ship_share", "-5")),
        ({"used": "fuel=6"}, ("used", "more than the 5 fuel")),
        ({"used": "fual=1"}, ("used", "fual")),
        ({"used": "fuel=0"}, ("used", "fuel")),
    ],
)
def test_a_bad_share_or_used_stock_is_named_and_changes_nothing(stored, typed, words):
    opened = stored('stock = [{ name = "fuel", count = 5 }]')
    revision = opened.revision()
    with refused(*words):
        edits.enter_aftermath(opened, edits.Aftermath(credits="100", **typed))
    assert opened.revision() == revision


@pytest.mark.parametrize(("who", "lines"), [("Ada", ["Used 2 fuel: The raid"]), ("Mole", [])])
def test_players_read_only_of_public_stock_that_a_public_adventure_used(who, lines):
    game = back_from_a_raid(who)
    do(game, "enter_aftermath", edits.Aftermath(used="venom=1, fuel=2"))
    assert [each for each in sentences(game) if "went on an adventure" not in each] == lines

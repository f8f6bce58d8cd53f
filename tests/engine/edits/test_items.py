"""Items, faults and the purse."""

from tests import support
from tests.support import game_with, job, log, named, order, refused, run_out, state
from tracker.engine.edits import items as item_edits
from tracker.engine.edits import purse, schedule


def test_an_item_is_whole_unless_stated_and_its_numbers_are_logged():
    game = game_with()
    assert item_edits.add_item(game, {"name": "Hull", "max_hp": "200"}).hp == 200
    assert [(change.what, change.after) for change in game.events[-1].changes] == [
        ("max_hp", "200")
    ]
    with refused("hp", "201", "200"):
        item_edits.edit_item(game, "hull", {"hp": 201})


def test_a_new_name_follows_through_to_jobs_and_stalled_designers():
    build = order("Cy", "construct", design="Plans", time="1h")
    game = run_out(order("Bo", "design", item="Plans", time="1h", rolls=[96]), build)
    item_edits.edit_item(game, "Plans", {"name": "Mk 1"})
    assert (named(game, job(game, 1).order.item), named(game, job(game, 2).order.design)) == (
        "Mk 1",
        "Mk 1",
    )
    assert game.campaign.character("Bo").stalled == (game.campaign.item("Mk 1").id,)


def test_an_item_that_jobs_need_goes_only_with_them():
    game = game_with(order("Cy", "repair", item="Pump", time="1h"), items=[{"name": "Pump"}])
    with refused("#1 Repair"):
        item_edits.remove_item(game, "Pump")
    item_edits.remove_item(game, "Pump", cancel_jobs=True)
    assert (game.campaign.items, state(game, 1)) == ({}, "cancelled")


def test_the_gm_adds_reveals_and_clears_faults():
    game = run_out(
        order("Cy", "repair", item="Pump", time="1h", rolls=[70]), items=[{"name": "Pump"}]
    )
    item_edits.edit_item(game, "Pump", {"name": "Bilge pump"})
    pump = game.campaign.item("Bilge pump")
    item_edits.reveal_fault(game, "#1")
    with refused("already know"):
        item_edits.reveal_fault(game, "Bilge pump")
    item_edits.add_fault(game, "bilge pump", {"what": "crack"})
    assert support.faults(pump) == [("fault", "known"), ("crack", "hidden")]
    with refused("which fault", "1 fault from #1 Repair (known)", "2 crack (hidden)"):
        item_edits.clear_fault(game, "Bilge pump")
    item_edits.clear_fault(game, "Bilge pump", 1)
    assert support.faults(pump) == [("crack", "hidden")]


def test_a_job_with_no_item_has_its_own_fault_and_revealing_it_blocks_nothing():
    follower = order("Bo", "other", time="1h", after=[1], cost=1)
    game = run_out(order("Cy", "repair", time="1h", rolls=[70]), follower)
    item_edits.reveal_fault(game, "#1")
    purse.adjust_purse(game, 1, "")
    assert (support.faults(job(game, 1)), state(game, 2)) == ([("fault", "known")], "queued")


def test_every_change_to_the_purse_is_in_the_ledger_and_it_never_goes_below_zero():
    game = game_with(campaign={"credits": 100})
    purse.adjust_purse(game, "1,000", "cargo")
    purse.adjust_purse(game, 300, "fees", spend=True)
    purse.set_purse(game, 50, "recount")
    assert [(each.credits, each.balance) for each in game.events] == [
        (100, 100),
        (1000, 1100),
        (-300, 800),
        (-750, 50),
    ]
    assert log(game)[-1].endswith("recount")
    with refused("amount", "below zero"):
        purse.adjust_purse(game, -51, "")


def test_reminders_are_kept_in_order_and_in_the_future():
    game = game_with()
    for day in (9, 3):
        schedule.add_reminder(game, {"at": f"day {day}", "text": f"the {day}"})
    schedule.remove_reminder(game, "1")
    assert [each.text for each in game.campaign.reminders] == ["the 9"]
    with refused("no reminder 2"):
        schedule.remove_reminder(game, "2")
    with refused("at", "not after the clock"):
        schedule.add_reminder(game, {"at": "day 1 08:00", "text": "now"})

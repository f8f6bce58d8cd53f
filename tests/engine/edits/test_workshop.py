"""Items, faults and the purse."""

from tests import support
from tests.support import job, log, order, play_with, refused, run_out, state
from tracker.engine.edits import faults, purse, settings, workshop


def test_an_item_is_whole_unless_stated_and_its_numbers_are_logged():
    play = play_with()
    assert workshop.add_item(play, {"name": "Hull", "max_hp": "200"}).hp == 200
    assert [(change.what, change.after) for change in play.events[-1].changes] == [
        ("max_hp", "200")
    ]
    with refused("hp", "201", "200"):
        workshop.edit_item(play, "hull", {"hp": 201})


def test_a_new_name_follows_through_to_jobs_and_stalled_designers():
    build = order("Cy", "construct", design="Plans", time="1h")
    play = run_out(order("Bo", "design", item="Plans", time="1h", rolls=[96]), build)
    workshop.edit_item(play, "Plans", {"name": "Mk 1"})
    assert (job(play, 1).item, job(play, 2).design) == ("Plans", "Mk 1")
    assert play.campaign.characters["Bo"].stalled == ("Mk 1",)


def test_an_item_that_jobs_need_goes_only_with_them():
    play = play_with(order("Cy", "repair", item="Pump", time="1h"), items=[{"name": "Pump"}])
    with refused("#1 Repair"):
        workshop.remove_item(play, "Pump")
    workshop.remove_item(play, "Pump", cancel_jobs=True)
    assert (play.campaign.items, state(play, 1)) == ({}, "cancelled")


def test_the_gm_adds_reveals_and_clears_faults():
    play = run_out(
        order("Cy", "repair", item="Pump", time="1h", rolls=[70]), items=[{"name": "Pump"}]
    )
    workshop.edit_item(play, "Pump", {"name": "Bilge pump"})
    pump = play.campaign.items["Bilge pump"]
    faults.reveal_fault(play, "#1")
    with refused("already know"):
        faults.reveal_fault(play, "Bilge pump")
    faults.add_fault(play, "bilge pump", {"what": "crack"})
    assert support.faults(pump) == [("fault", "known"), ("crack", "hidden")]
    with refused("which fault", "1 fault from #1 Repair (known)", "2 crack (hidden)"):
        faults.clear_fault(play, "Bilge pump")
    faults.clear_fault(play, "Bilge pump", 1)
    assert support.faults(pump) == [("crack", "hidden")]


def test_a_job_with_no_item_has_its_own_fault_and_revealing_it_blocks_nothing():
    follower = order("Bo", "other", time="1h", after=[1], cost=1)
    play = run_out(order("Cy", "repair", time="1h", rolls=[70]), follower)
    faults.reveal_fault(play, "#1")
    purse.adjust_purse(play, 1, "")
    assert (support.faults(job(play, 1)), state(play, 2)) == ([("fault", "known")], "queued")


def test_every_change_to_the_purse_is_in_the_ledger_and_it_never_goes_below_zero():
    play = play_with(campaign={"credits": 100})
    purse.adjust_purse(play, "1,000", "cargo")
    purse.adjust_purse(play, 300, "fees", spend=True)
    purse.set_purse(play, 50, "recount")
    assert [(each.credits, each.balance) for each in play.events] == [
        (100, 100),
        (1000, 1100),
        (-300, 800),
        (-750, 50),
    ]
    assert log(play)[-1].endswith("recount")
    with refused("amount", "below zero"):
        purse.adjust_purse(play, -51, "")


def test_reminders_are_kept_in_order_and_in_the_future():
    play = play_with()
    for day in (9, 3):
        settings.add_reminder(play, {"at": f"day {day}", "text": f"the {day}"})
    settings.remove_reminder(play, 1)
    assert [each.text for each in play.campaign.reminders] == ["the 9"]
    with refused("no reminder 2"):
        settings.remove_reminder(play, 2)
    with refused("at", "not after the clock"):
        settings.add_reminder(play, {"at": "day 1 08:00", "text": "now"})

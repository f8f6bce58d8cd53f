"""Shifts, queue order, tools, costs, links and dice."""

import pytest

from tests.support import advance, at, game_with, job, log, order, reason, refused, run_out, state
from tracker.engine.edits import campaign as settings
from tracker.engine.edits import characters, jobs, purse
from tracker.engine.edits import clock as clock_edits
from tracker.engine.edits import items as item_edits
from tracker.engine.resolution import tick
from tracker.engine.values.clock import HOUR


def chore(who, time, **keys):
    return order(who, "other", time=time, **keys)


def ends(game):
    return [
        each.ended and game.campaign.context.moment(each.ended)
        for each in game.campaign.jobs.values()
    ]


@pytest.mark.parametrize(
    ("character", "keys", "end"),
    [
        ({}, {"time": "8h"}, "day 1 16:00"),
        ({}, {"time": "1d1s"}, "day 2 08:00:01"),
        ({}, {"time": "1w"}, "day 7 16:00"),
        ({"shift": "22:00-06:00"}, {"time": "9h"}, "day 2 23:00"),
        ({"shift": "00:00-24:00"}, {"time": "2d"}, "day 2 00:00"),
        ({}, {"time": "20h", "overtime": True}, "day 2 04:00"),
        ({"away": "day 3 15:00"}, {"time": "2h"}, "day 4 09:00"),
        ({"away": "day 3 20:00"}, {"time": "2h", "overtime": True}, "day 3 22:00"),
    ],
)
def test_work_is_done_only_on_duty(character, keys, end):
    assert ends(run_out(chore("Bo", **keys), characters=[{"name": "Bo", **character}])) == [end]


def test_a_day_of_work_is_fixed_when_the_job_is_entered():
    game = game_with(chore("Bo", "1d"))
    settings.edit_campaign(game, {"shift": "08:00-20:00"})
    jobs.add_job(game, chore("Cy", "1d"))
    advance(game, "1d")
    assert ends(game) == ["day 1 16:00", "day 1 20:00"]


def test_leaving_mid_job_keeps_the_work_done():
    game = game_with(chore("Bo", "5h"))
    advance(game, "2h")
    characters.edit_character(game, "Bo", {"away": "day 3 08:00"})
    advance(game, "1w")
    assert ends(game) == ["day 3 11:00"]


def test_a_job_starts_only_as_the_clock_moves_on():
    game = game_with(chore("Bo", "1h"), chore("Bo", "1h", cost=10), campaign={"credits": 10})
    advance(game, "1h")
    assert (state(game, 1), state(game, 2), game.campaign.credits) == ("ended", "queued", 10)
    advance(game, "1s")
    assert (state(game, 2), game.campaign.credits) == ("working", 0)


def test_a_blocked_job_holds_up_nobody_and_when_freed_interrupts_nobody():
    game = game_with(chore("Bo", "1h", cost=50), chore("Bo", "3h"), chore("Bo", "1h"))
    advance(game, "1h")
    assert reason(game, 1) == "needs 50 credits, and the purse has 0"
    purse.adjust_purse(game, 60, "")
    advance(game, "1d")
    assert (ends(game), game.campaign.credits) == (
        ["day 1 12:00", "day 1 11:00", "day 1 13:00"],
        10,
    )


def test_a_shared_tool_is_kept_overnight_and_then_goes_by_queue_order():
    welding = [
        chore(who, time, tools=["Welder"])
        for who, time in (("Cy", "9h"), ("Bo", "1h"), ("Ada", "1h"))
    ]
    game = game_with(*welding, campaign={"tools": {"welder": 1}})
    advance(game, "12h")
    assert reason(game, 2) == "no welder: Cy has it"
    advance(game, "1d")
    assert ends(game) == ["day 2 09:00", "day 2 10:00", "day 2 11:00"]


def test_named_tools_stand_instead_of_the_usual_one():
    crew = [{"name": "Cy", "tools": ["saw"], "skills": {"mechanics": {"rating": 50}}}]
    repairs = (
        order("Cy", "repair", time="1h", tools=tools) for tools in ([], ["saw"], ["saw", "vice"])
    )
    game = game_with(*repairs, characters=crew)
    assert [reason(game, number) for number in (1, 2, 3)] == ["", "", "no vice"]


def test_a_worker_who_loses_their_own_tool_takes_the_shared_one():
    game = game_with(
        order("Cy", "repair", time="4h", rolls=[40]), campaign={"tools": {"toolkit": 1}}
    )
    advance(game, "1h")
    characters.edit_character(game, "Cy", {"tools": "none"})
    assert (state(game, 1), job(game, 1).holding) == ("working", ("toolkit",))
    settings.edit_campaign(game, {"tools": "none"})
    assert reason(game, 1) == "no toolkit"


def test_endings_come_before_starts_at_one_instant():
    game = run_out(chore("Bo", "1h", after=[2]), chore("Bo", "2h"), chore("Bo", "1h"))
    assert ends(game) == ["day 1 11:00", "day 1 10:00", "day 1 12:00"]


@pytest.mark.parametrize(("die", "follower"), [(40, "ended"), (70, "ended"), (96, "blocked")])
def test_after_is_met_by_what_looks_finished(die, follower):
    game = run_out(
        order("Bo", "repair", time="1h", rolls=[die]), chore("Cy", "1h", after=["repair"])
    )
    assert state(game, 2) == follower


def test_a_cycle_is_refused_with_its_jobs():
    with refused("#1 Hen", "#2 Egg", "each other"):
        game_with(
            chore("Bo", "1h", name="Hen", after=["Egg"]),
            chore("Cy", "1h", name="Egg", after=["Hen"]),
        )


def test_a_started_job_is_blocked_at_once_by_a_wreck_and_pays_nothing_twice():
    game = game_with(
        order("Cy", "repair", item="Pump", time="4h", cost=30, rolls=[40]),
        order("Bo", "modify", item="Pump", time="1h", rolls=[99], presets="fumble=explosion"),
        items=[{"name": "Pump"}],
        campaign={"credits": 100},
    )
    advance(game, "3h")
    assert (reason(game, 1), job(game, 1).worked) == ("Pump is destroyed", HOUR)
    item_edits.edit_item(game, "Pump", {"hp": 10})
    advance(game, "1d")
    assert (ends(game)[0], game.campaign.credits) == ("day 1 14:00", 70)


def dice_of(game, number):
    return [event.roll.die for event in game.events if event.roll and event.job == number]


def test_a_die_depends_only_on_the_seed_the_job_and_its_position():
    pick = order("Eli", "lock", dc=29, repeat=True)
    rolled = dice_of(run_out(chore("Bo", "1h"), pick), 2)
    assert len(rolled) > 2
    assert dice_of(run_out(order("Eli", "disable", grade="complex"), pick), 2) == rolled
    assert dice_of(run_out(chore("Bo", "1h"), pick | {"rolls": [1]}), 2) == [1, *rolled[1:]]
    assert dice_of(run_out(chore("Bo", "1h"), pick, campaign={"seed": 2}), 2) != rolled


def test_all_the_dice_due_are_asked_for_together_and_the_log_says_which_were_typed():
    game = game_with(
        order("Cy", "repair", time="1h"),
        order("Eli", "lock"),
        order("Bo", "repair", time="1h", rolls=[40]),
        order("Dee", "inspect", time="1h", presets="die=roll"),
        campaign={"dice": "ask"},
    )
    assert advance(game, "1d") == tick.Stop.DECISION
    assert [state(game, n) for n in (1, 2, 3, 4)] == ["waiting", "waiting", "working", "working"]
    with refused("#2", "21", "20"):
        clock_edits.decide_all(game, {2: "21"})
    clock_edits.decide_all(game, {1: "00", 2: "roll"})
    assert dice_of(game, 1) == [100]
    assert [("(typed)" in line) for line in log(game) if " rolled " in line] == [
        True,
        False,
        True,
        False,
    ]


def test_a_job_s_preset_beats_the_campaign_s():
    critical = order("Cy", "repair", time="1h", rolls=[1])
    game = game_with(
        critical, critical | {"presets": "critical=time"}, campaign={"presets": "critical=quality"}
    )
    assert advance(game, "1d") == tick.Stop.ARRIVED
    assert (job(game, 1).quality, job(game, 2).worked) == (2, HOUR // 2)
    with refused("presets", 'Did you mean "quality"'):
        game_with(critical | {"presets": "critical=qualty"})


def test_each_reminder_stops_the_clock_once_however_long_the_jump():
    game = game_with(reminders=[{"at": f"day {day} 03:00", "text": "Mind"} for day in (9000, 2)])
    stops = [(advance(game, "50 years"), game.campaign.clock) for _ in range(3)]
    assert stops[:2] == [
        (tick.Stop.REMINDER, at("day 2 03:00")),
        (tick.Stop.REMINDER, at("day 9000 03:00")),
    ]
    assert stops[2][0] == tick.Stop.ARRIVED

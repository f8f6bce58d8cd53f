"""Two campaigns that differ only in what the crew can't observe give the players the same bytes."""

import json
import random
from contextlib import suppress

import pytest

from tests.players.ship import cy, run, sentences, ship, told, view
from tests.random_actions import START, RandomArguments
from tests.support import EDITS, advance, do, game_of
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.resolution import tick
from tracker.engine.values import fields
from tracker.engine.values.clock import Context
from tracker.players import board_text, page
from tracker.players.recap import recap
from tracker.players.view import PublicView


@pytest.mark.parametrize("duration", ["1h", "1d"])
@pytest.mark.parametrize(
    ("task", "more"),
    [
        ("repair", 'item = "Pump"'),
        ("repair", ""),
        ("modify", 'item = "Crate"'),
        ("construct", 'item = "Scoop"'),
        ("design", 'item = "Plans"'),
        ("inspect", 'item = "Crate"'),
    ],
)
def test_faulty_work_reads_like_sound_work(task, more, duration):
    sound, faulty = (run(ship(cy(task, die, more)), duration) for die in (40, 70))
    assert told(sound) == told(faulty)
    assert view(sound).jobs[0].state == ("finished" if duration == "1d" else "under_way")


@pytest.mark.parametrize("die", [1, 10, 53, 70, 99])
def test_no_pending_roll_shows(die):
    assert told(run(ship(cy("repair", die)), "1h")) == told(run(ship(cy("repair", 40)), "1h"))


def test_a_critical_spent_on_quality_reads_like_a_success():
    job = 'item = "Pump", presets.critical = "quality"'
    assert told(run(ship(cy("repair", 1, job)), "1d")) == told(
        run(ship(cy("repair", 40, job)), "1d")
    )


def test_a_clock_stopped_by_a_roll_does_not_say_whose():
    jobs = 'name = "Other", who = "Dee", task = "repair", time = "4h", rolls = [{}]'
    first, second = ship(cy("repair", 1), jobs.format(40)), ship(cy("repair", 40), jobs.format(1))
    assert advance(first, "1h") == advance(second, "1h") == tick.Stop.DECISION
    assert told(first) == told(second)


def test_the_order_of_endings_does_not_tell_which_job_needed_a_decision():
    design = 'name = "{}", who = "{}", task = "design", time = "4h", rolls = [{}]'
    sound, flawed = (
        ship(design.format("A", "Bo", die), design.format("B", "Cy", 40)) for die in (40, 97)
    )
    advance(sound, "4h")
    advance(flawed, "4h")
    do(flawed, "decide", "A", "inoperable")
    assert [each.name for each in flawed.campaign.items.values()][2:] == ["B", "A"]
    assert told(sound) == told(flawed)


def test_a_flawed_design_passes_on_no_sign():
    build = (
        'name = "Scoop", who = "Dee", task = "construct", design = "Job", time = "1h", rolls = [40]'
    )
    sound, flawed = (run(ship(cy("design", die), build), "1d") for die in (40, 70))
    assert flawed.campaign.item("Scoop").faults
    assert told(sound) == told(flawed)


def test_a_hidden_dc_and_a_pending_d20_do_not_show():
    job = 'name = "Look", who = "Eli", task = "assess", item = "Pump", {}'
    easy = run(ship(job.format("rolls = [20]")), "30s")
    hard = run(ship(job.format('rolls = [1], circumstances = ["sabotage"]')), "30s")
    assert told(easy) == told(hard)


def test_gm_notes_reminders_the_seed_and_hidden_faults_do_not_show():
    plain, full = ship(cy("repair", 40)), ship(cy("repair", 40, 'gm_note = "x", modifier = 3'))
    full.campaign.seed = 99
    do(full, "edit_item", "Crate", {"gm_note": "bugged", "quality": 2, "notice_dc": 20}, "plot")
    do(full, "edit_character", "Ada", {"gm_note": "traitor"})
    do(full, "add_reminder", {"at": "day 1 10:00", "text": "ambush"})
    do(full, "add_fault", "Crate", {"what": "bug, (known)"})
    do(full, "add_fault", "Pump", {})
    do(full, "clear_fault", "Pump", 2)
    do(full, "set_rule", "d100.near_miss", "9")
    assert told(run(plain, "1d")) == told(run(full, "1d"))


@pytest.mark.parametrize(("die", "result"), [(40, "faulty"), (70, "done")])
def test_an_override_of_soundness_leaves_no_trace(die, result):
    plain, changed = (run(ship(cy("repair", each, 'item = "Pump"')), "1d") for each in (40, die))
    do(changed, "override_result", 1, result, "the saboteur")
    assert told(plain) == told(changed)


def test_a_changed_roll_leaves_no_trace():
    plain, changed = (run(ship(cy("repair", 40)), "1h") for _ in range(2))
    do(changed, "change_roll", 1, "70", "it was cocked")
    assert told(run(plain, "1d")) == told(run(changed, "1d"))


PLOT = 'name = "Plot", who = "Ada", secret = true, time = "1h", '
SECRET_JOBS = {
    "plain": [PLOT + 'task = "other"'],
    "cancelled later": [PLOT.replace("1h", "9d") + 'task = "other"'],
    "modifies an open item": [PLOT + 'task = "modify", item = "Crate", rolls = [70]'],
    "makes an item that an open job names": [
        PLOT + 'task = "construct", item = "Bomb", rolls = [70]',
        'name = "Tune the bomb", who = "Bo", task = "modify", item = "Bomb", time = "1h", rolls = [40]',
    ],
    "traps an open item": [PLOT.replace("Ada", "Eli") + 'task = "make_trap", item = "Crate"'],
}


@pytest.mark.parametrize("duration", ["10m", "1d"])
@pytest.mark.parametrize("secrets", SECRET_JOBS)
def test_a_secret_job_leaves_no_gap(secrets, duration):
    plain = run(ship(cy("repair", 40)), duration)
    full = run(ship(*SECRET_JOBS[secrets], cy("repair", 40)), duration)
    if secrets == "cancelled later":
        do(full, "cancel_job", "Plot")
    assert told(plain) == told(full)


@pytest.mark.parametrize(
    ("plot", "wait"),
    [('tools = ["welder"]', 'tools = ["welder"]'), ("cost = 0", 'after = ["Plot"]')],
)
def test_a_job_held_up_by_a_secret_reads_as_merely_queued(plot, wait):
    held = run(ship(f'{PLOT}task = "other", {plot}', cy("repair", 40, wait)), "30m")
    late = ship(cy("repair", 40))
    do(late, "pause_job", "Job")
    do(run(late, "30m"), "resume_job", "Job")
    late.events.clear()
    assert told(held) == told(late)


def test_what_a_secret_inspection_finds_stays_hidden():
    plain, full = ship(), ship(PLOT + 'task = "inspect", item = "Crate", rolls = [40]')
    do(full, "add_fault", "Crate", {})
    assert told(run(plain, "1d")) == told(run(full, "1d"))


def test_a_faulty_rectification_reads_like_a_sound_one():
    head = 'items = [{ name = "Job", kind = "design", faults = [{ hidden = false }] }]'
    sound, faulty = (run(ship(cy("design", die), head=head), "1d") for die in (40, 70))
    assert told(sound) == told(faulty)


def test_secret_spending_shows_in_the_purse_alone():
    spent = ship(PLOT + 'task = "other", cost = 300')
    do(spent, "adjust_purse", -100, "bribe", secret=True)
    robbed = ship()
    do(robbed, "adjust_purse", -400, "a thief", secret=True)
    assert told(run(spent, "1d")) == told(run(robbed, "1d"))
    assert view(spent).credits == 600


LATER = {
    "made secret": [{"secret": "yes"}],
    "renamed, then made secret": [{"name": "Other"}, {"secret": "yes"}],
    "made secret, then renamed": [{"secret": "yes"}, {"name": "Other"}],
}


@pytest.mark.parametrize("removed", [False, True])
@pytest.mark.parametrize("changes", LATER)
@pytest.mark.parametrize("kind", ["character", "item"])
def test_what_is_made_secret_later_takes_its_history_along(kind, changes, removed):
    plain, full, name = run(ship(), "1d"), ship(), "Spy"
    if kind == "character":
        do(full, "add_character", {"name": name}, {"mechanics": {"rating": 40}})
        do(full, "raise_skill", name, "mechanics", 2)
        do(full, "add_job", {"name": "Snoop", "who": name, "task": "other", "time": "1h"})
    else:
        do(full, "add_item", {"name": name, "hp": 5})
        do(full, "add_fault", name, {"hidden": "no"})
        do(
            full,
            "add_job",
            {"name": "Snoop", "who": "Bo", "task": "other", "time": "1h", "item": name},
        )
    assert "Snoop" in told(run(full, "1d"))
    for values in LATER[changes]:
        name = do(full, f"edit_{kind}", name, values).name
    if removed:
        do(full, f"remove_{kind}", name)
        # A namesake inherits nothing.
        for game in (plain, full):
            do(game, f"add_{kind}", {"name": "Spy"}, *([{}] if kind == "character" else []))
    assert told(plain) == told(full)


def test_a_secret_namesake_hides_nothing_of_the_one_before():
    plain, full = (run(ship(cy("repair", 40, 'item = "Pump"')), "1d") for _ in range(2))
    for game in (plain, full):
        do(game, "edit_item", "Pump", {"name": "Old pump"})
    do(full, "add_item", {"name": "Pump", "secret": "yes"})
    assert told(plain) == told(full)
    assert view(full).jobs[0].item == "Old pump"


def test_a_job_made_secret_while_it_runs_takes_its_lines_along():
    full = run(ship(cy("repair", 40)), "1h")
    do(full, "edit_job", 1, {"secret": "yes"})
    assert told(full) == told(run(ship(), "1h"))


def test_a_secret_that_is_let_out_keeps_its_old_name_and_past_to_itself():
    plain, full = run(ship(), "1d"), ship()
    do(full, "add_item", {"name": "Bomb", "secret": "yes"})
    do(
        full,
        "add_job",
        {"name": "Arm it", "who": "Bo", "task": "other", "time": "1h", "item": "Bomb"},
    )
    do(run(full, "1d"), "edit_item", "Bomb", {"name": "Parcel", "secret": "no"})
    do(plain, "add_item", {"name": "Parcel"})
    assert told(plain) == told(full)


def test_what_the_crew_can_observe_shows():
    game = ship(
        cy("repair", 10, 'item = "Pump", cost = 200, note = "Noisy"'),
        'name = "Tweak", who = "Dee", task = "modify", item = "Crate", time = "3h", rolls = [99]',
        'name = "Read", who = "Bo", task = "study", points = 1, time = "5h"',
        'name = "Next", who = "Ada", task = "other", time = "1h", after = ["Tweak"]',
    )
    do(run(game, "1d"), "add_fault", "Pump", {"what": "bad seal"})
    do(game, "reveal_fault", "Pump")
    do(game, "adjust_purse", 50, "scrap")
    assert sentences(game) == [
        "Cy started Job",
        "Job: paid 200 cr",
        "Dee started Tweak",
        "Bo started Read",
        "Cy finished Job in 2h: HP 40 → 100",
        "Dee failed at Tweak after 3h: breakage, HP 100 → 50",
        "Bo: Mechanics 48 → 49",
        "Bo finished Read in 5h",
        "Pump: bad seal found",
        "Purse +50 cr: scrap",
    ]
    public = view(game)
    assert (public.credits, public.jobs[0].after, public.jobs[-1].note) == (
        850,
        ("Tweak",),
        "Noisy",
    )
    assert [(item.state, item.faults) for item in public.items] == [
        ("broken", ()),
        ("intact", ("bad seal",)),
    ]


def test_an_inspection_tells_of_the_fault_that_it_finds():
    inspect = (
        'name = "Look", who = "Cy", task = "inspect", item = "Crate", time = "1h", rolls = [40]'
    )
    game = run(ship(cy("modify", 70, 'item = "Crate"'), inspect), "1d")
    assert sentences(game)[-1] == "Cy finished Look in 1h: fault found"


@pytest.mark.parametrize("seed", range(25))
def test_whatever_the_gm_does_the_view_can_be_read_back_and_names_no_secret(seed):
    rng, game = random.Random(seed), game_of(START)
    names = list(EDITS)
    for _ in range(80):
        trial = GameState(game.campaign.copy())
        name = rng.choice(names + ["add_job"] * 20 + ["advance"] * 12)
        with suppress(Refusal):
            if name == "advance":
                run(trial, rng.choice(["1h", "2d"]))
            else:
                args = getattr(RandomArguments(rng, trial.campaign), name)()
                if name == "add_job" and args[0].get("secret"):
                    args[0].update(name="Classified", gm_note="Classified")
                do(trial, name, *args)
            trial.events[:0], game = game.events, trial
    public = view(game)
    written = json.loads(json.dumps(fields.write(public)))
    assert fields.write(fields.read(PublicView, written, Context())) == written
    shown = [str(section) for section in board_text.sections(public)] + recap(public)
    assert "Classified" not in "".join(shown) + page.render(public)


def test_a_failed_build_stays_on_the_board_while_a_secret_job_tries_for_the_same_item():
    spy = (
        'name = "Own", who = "Dee", task = "construct", item = "Drone", time = "9d", secret = true'
    )
    game = run(ship(cy("construct", 99, 'item = "Drone"'), spy), "1d")
    do(game, "adjust_purse", 1, "")
    assert [(job.name, job.state) for job in view(game).jobs] == [("Job", "failed")]

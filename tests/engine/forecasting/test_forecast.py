from cProfile import Profile
from pathlib import Path
from pstats import Stats

import pytest

from tests.support import advance, at, do, game_of, game_with, job, order
from tracker.engine.edits.queue import pause_job
from tracker.engine.errors import Refusal
from tracker.engine.forecasting.delays import Cause
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.simulation import deadline_of, usual_deadline
from tracker.engine.model import Fault
from tracker.text import forecast as forecast_text
from tracker.text.forecast import group_text

KESTREL = (Path(__file__).parents[2] / "fixtures" / "nine-jobs.toml").read_text()
TWO_JOBS = """jobs = [
  { name = "First", who = "Cy", task = "modify", time = "8h" },
  { name = "Second", who = "Cy", task = "modify", time = "8h" },
]"""


def forecast(game, by, *wanted, runs=1000, for_players=False):
    forecaster = Forecaster(game.campaign, at(by), wanted, for_players=for_players)
    forecaster.run(runs)
    return forecaster.so_far()


def figures(found):
    return found.together, [chances for _, chances in found.jobs]


def test_the_second_job_is_in_time_only_if_both_are_quick():
    found = forecast(game_of(TWO_JOBS), "day 1 16:00", runs=4000)
    first, second = (chances for _, chances in found.jobs)
    assert first.p_done == pytest.approx(0.5, abs=first.margin * 1.5)
    assert second.p_done == pytest.approx(0.24**2, abs=second.margin * 1.5)
    assert found.together.p_done == second.p_done
    assert first.margin == pytest.approx(1.96 * (0.25 / 4000) ** 0.5, rel=0.02)
    assert (first.ended_50, first.ended_90) == (at("day 1 16:00"), at("day 1 16:00"))
    assert first.p_hidden_fault == pytest.approx(0.48, abs=0.025)
    assert first.p_catastrophe == pytest.approx(0.02, abs=0.008)
    assert first.done_by(at("day 1 12:00")) == pytest.approx(0.24, abs=0.02)


def test_only_the_chosen_jobs_count_together():
    found = forecast(game_of(TWO_JOBS), "day 1 16:00", "first")
    assert found.together == found.jobs[0][1]


def test_it_changes_nothing_and_the_batches_do_not_matter():
    game = game_of(KESTREL)
    game.auto = True
    advance(game, "3h")
    before = repr(game.campaign)
    for for_players in (False, True):
        in_parts = Forecaster(game.campaign, at("day 10"), for_players=for_players)
        for runs in (1, 29, 70):
            in_parts.run(runs)
        whole = forecast(game, "day 10", runs=100, for_players=for_players)
        assert figures(in_parts.so_far()) == figures(whole)
    assert repr(game.campaign) == before


def test_it_never_uses_the_campaigns_dice():
    one, other = (game_of(f"campaign.seed = {seed}\n{TWO_JOBS}") for seed in (1, 2))
    assert figures(forecast(one, "day 2", runs=50)) == figures(forecast(other, "day 2", runs=50))


def under_way(roll, worked, rating=50):
    game = game_of(f"""
        characters = [{{ name = "Mo", tools = ["toolkit"], skills.mechanics.rating = {rating} }}]
        jobs = [{{ name = "A", who = "Mo", task = "modify", time = "8h", rolls = [{roll}, 7] }}]""")
    advance(game, worked)
    return game


def test_for_the_gm_a_roll_that_is_made_stands():
    assert forecast(under_way(30, "1h"), "day 2", runs=20).together.p_done == 1
    assert forecast(under_way(70, "1h"), "day 2", runs=20).together.p_hidden_fault == 1


def test_for_the_gm_typed_dice_stand_but_not_for_the_players():
    game = game_of('jobs = [{ name = "A", who = "Cy", task = "modify", time = "1h", rolls = [9] }]')
    assert forecast(game, "day 2").together.p_done == 1
    assert forecast(game, "day 2", for_players=True).together.p_done == pytest.approx(0.5, abs=0.05)


def test_the_players_figures_are_the_same_whatever_was_rolled():
    found = [forecast(under_way(r, "1h"), "day 2", runs=99, for_players=True) for r in (9, 70, 99)]
    assert figures(found[0]) == figures(found[1]) == figures(found[2])


@pytest.mark.parametrize(
    ("roll", "rating", "worked", "p_done"),
    [
        (70, 50, "3h", 0.50),
        # At half time a quick roll would have ended it, which leaves 25-50 out of 25-100.
        (70, 50, "4h", 26 / 76),
        # Past its full time, only an expert's fumble is still going.
        (99, 90, "25h", 0),
    ],
)
def test_the_players_pending_roll_fits_the_time_worked(roll, rating, worked, p_done):
    together = forecast(
        under_way(roll, worked, rating), "day 9", runs=2000, for_players=True
    ).together
    assert together.p_done == pytest.approx(p_done, abs=0.03 if p_done else 0)


def test_an_open_decision_takes_its_default():
    game = under_way(1, "1h")
    assert job(game, "A").asking
    together = forecast(game, "day 2", runs=10).together
    assert (together.p_done, together.ended_90) == (1, at("day 1 12:00"))
    assert forecast(game, "day 2", for_players=True).together.p_done == pytest.approx(0.5, abs=0.05)


def test_only_the_gm_knows_that_a_design_is_flawed():
    game = game_of("""items = [{ name = "Plans", kind = "design" }]
        jobs = [{ name = "A", who = "Eli", task = "craft", design = "Plans" }]""")
    game.campaign.item("Plans").faults = (Fault(),)
    assert forecast(game, "day 2", runs=9).together.p_hidden_fault == 1
    assert forecast(game, "day 2", runs=9, for_players=True).together.p_hidden_fault == 0


def test_the_players_forecast_has_no_trace_of_a_secret_job():
    game = game_of("""jobs = [
        { name = "Plot", who = "Cy", task = "other", time = "5d", secret = true },
        { name = "Paint", who = "Cy", task = "other", time = "1h", after = ["Plot"] },
    ]""")
    found = forecast(game, "day 2", runs=5, for_players=True)
    assert [(each.name, chances.p_done) for each, chances in found.jobs] == [("Paint", 1)]
    with pytest.raises(Refusal, match="secret"):
        forecast(game, "day 2", "Plot", for_players=True)


def test_spend_is_what_is_still_to_pay():
    game = game_of("""campaign.credits = 500
        jobs = [{ name = "A", who = "Cy", task = "other", time = "2h", cost = 100 },
                { name = "B", who = "Cy", task = "other", time = "2h", cost = 30 }]""")
    advance(game, "1h")
    assert forecast(game, "day 2", runs=5).together.mean_spend == 30


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        ('who = "Cy", time = "7h"', "", ("worker", "Cy")),
        ('who = "Bo", time = "7h", tools = ["welder"]', ', tools = ["welder"]', ("tool", "welder")),
        ('who = "Bo", time = "1h"', ', tools = ["lathe"]', ("tool", "lathe")),
        ('who = "Bo", time = "1h", cost = 80', ", cost = 80", ("purse", "")),
        ('who = "Bo", time = "7h"', ', after = ["First"]', ("worker", "Bo")),
    ],
)
def test_it_names_what_makes_a_job_late(first, last, cause):
    game = game_of(f"""campaign = {{ credits = 100, tools.welder = 1 }}
        jobs = [{{ name = "First", task = "other", {first} }},
                {{ name = "Last", who = "Cy", task = "other", time = "2h" {last} }}]""")
    assert forecast(game, "day 1 16:00", "Last", runs=3).together.causes == [(Cause(*cause), 1)]


@pytest.mark.parametrize(
    ("task", "rolls", "link"),
    [
        ("repair", [53, 30], 'task = "other", after = ["First"]'),
        ("repair", [99], 'task = "other", after = ["First"]'),
        ("design", [97], 'task = "construct", design = "First"'),
    ],
)
def test_it_traces_lateness_back_to_an_earlier_roll(task, rolls, link):
    game = game_of(f"""jobs = [
        {{ name = "First", who = "Bo", task = "{task}", time = "6h", rolls = {rolls} }},
        {{ name = "Last", who = "Cy", time = "2h", {link} }}]""")
    causes = forecast(game, "day 1 16:00", "Last", runs=3).together.causes
    assert causes == [(Cause("roll", "#1 First"), 1)]


def test_a_paused_job_is_not_covered_and_what_follows_it_never_ends():
    game = game_of("""jobs = [{ name = "A", who = "Cy", task = "other", time = "1h" },
        { name = "B", who = "Cy", task = "other", time = "1h", after = ["A"] }]""")
    pause_job(game, "A")
    ((covered, chances),) = forecast(game, "day 2", runs=3).jobs
    assert (covered.name, chances.p_done, chances.ended_50) == ("B", 0, None)
    assert chances.causes == [(Cause("blocked", "#2 B: after #1 A"), 1)]
    with pytest.raises(Refusal, match="#1 A is paused"):
        forecast(game, "day 2", "A")


def test_deadlines():
    campaign = game_of(TWO_JOBS).campaign
    assert deadline_of(campaign, "2d") == at("day 3 08:00")
    assert usual_deadline(campaign) == at("day 3")
    reminded = game_of(f'reminders = [{{ at = "day 9 07:00", text = "Sail" }}]\n{TWO_JOBS}')
    assert usual_deadline(reminded.campaign) == at("day 9 07:00")
    with pytest.raises(Refusal, match="before the clock"):
        deadline_of(campaign, "day 1 07:00")
    with pytest.raises(Refusal, match="1 second to 100 years"):
        deadline_of(campaign, "200 years")


@pytest.mark.parametrize(
    ("secret", "shown"), [("true", ["Sweep"]), ("false", ["Build", "Arm", "Sweep"])]
)
def test_the_players_forecast_leaves_out_work_on_what_only_a_secret_job_will_make(secret, shown):
    game = game_of(f"""jobs = [
        {{ name = "Build", who = "Bo", task = "construct", item = "Bomb", time = "1h", secret = {secret} }},
        {{ name = "Arm", who = "Eli", task = "arm_bomb", item = "Bomb" }},
        {{ name = "Sweep", who = "Cy", task = "other", time = "1h" }}]""")
    forecaster = Forecaster(game.campaign, at("day 2"), for_players=True)
    assert [each.name for each in forecaster.jobs] == shown


def test_all_but_a_fumble_is_finished_once_there_has_been_time():
    game = game_of('jobs = [{ name = "A", who = "Cy", task = "modify", time = "8h" }]')
    together = forecast(game, "day 2", runs=4000).together
    assert together.p_finished == pytest.approx(0.98, abs=0.01)
    assert together.finished_by(at("day 1 12:00")) == pytest.approx(0.24, abs=0.02)
    assert forecast(game, "day 1 11:00", runs=50).together.p_finished == 0


def test_the_chart_draws_faulty_work_as_a_line_with_no_area():
    game = game_of(
        'jobs = [{ name = "A", who = "Cy", task = "modify", time = "8h", rolls = [70] }]'
    )
    together = forecast(game, "day 2", runs=1).together
    top, *rest, _, _ = forecast_text.chart(game.campaign.context, together, at("day 2"), 65, 4)
    assert top.startswith("100%┤") and top.endswith("───")
    assert {row[top.index("╭")] for row in rest} == {"│"}
    assert "█" not in "".join((top, *rest))


def test_the_chart_rises_where_the_job_ends_and_marks_the_deadline():
    game = game_of('jobs = [{ name = "A", who = "Cy", task = "other", time = "4d" }]')
    together = forecast(game, "day 3", runs=1).together
    top, *_, axis, dates = forecast_text.chart(game.campaign.context, together, at("day 3"), 65, 4)
    hours_per_column = 80 * 1.15 / 60
    assert top.startswith("100%┤")
    assert top.index("█") == 5 + int(80 / hours_per_column)
    assert top.index("┊") == axis.index("▲") == 5 + int(40 / hours_per_column)
    assert "deadline" in dates


@pytest.mark.parametrize("secret", ["true", "false"])
def test_a_secret_inspection_leaves_a_fault_hidden(secret):
    game = game_of(f"""items = [{{ name = "Pump", faults = [{{ what = "crack" }}] }}]
        [[jobs]]
        name = "Look"
        who = "Cy"
        task = "inspect"
        item = "Pump"
        time = "1h"
        rolls = [30]
        secret = {secret}""")
    assert forecast(game, "day 2", runs=1).together.p_hidden_fault == (secret == "true")


def for_players(game):
    forecaster = Forecaster(game.campaign, at("day 1 15:00"), for_players=True)
    forecaster.run(200)
    found = forecaster.so_far()
    return found.together, [(each.name, chances) for each, chances in found.jobs]


@pytest.mark.parametrize("worked", ["4h", "270m"])
def test_the_players_forecast_does_not_tell_a_near_miss_from_a_bad_failure(worked):
    def after(rolls):
        game = game_with(order("Bo", "repair", time="4h", rolls=rolls))
        game.auto = True
        advance(game, worked)
        return for_players(game)

    assert after([50, 30]) == after([97])
    assert 0 < after([97])[0].p_done < 1


def test_the_players_forecast_has_no_trace_of_a_secret_jobs_number():
    public = order("Bo", "repair", time="4h"), order("Cy", "modify", time="6h")
    secret = order("Ada", "other", time="1h", secret=True)
    assert for_players(game_with(secret, *public)) == for_players(game_with(*public))


def test_the_cost_of_a_chain_of_jobs_grows_in_line_with_its_length():
    def calls(length):
        chain = (
            order(("Ada", "Dee")[n % 2], "repair", time="1h", after=[n] if n else [])
            for n in range(length)
        )
        game, profile = game_with(*chain), Profile()
        profile.runcall(forecast, game, "day 1 09:00", runs=5)
        return Stats(profile).total_calls

    assert calls(400) < 5 * calls(100)


def test_a_group_s_forecast_names_what_no_job_is_on():
    items = [
        {"name": "Hull", "hp": 9},
        {"name": "Mast", "hp": 9},
        {"name": "Keel", "faults": [{"hidden": True}]},
    ]
    repair = order("Cy", "repair", item="Hull", time="1h")
    campaign = game_with(repair, items=[each | {"group": "Ship"} for each in items]).campaign
    for for_players, named in ((False, "Mast (broken), Keel (faulty)."), (True, "Mast (broken).")):
        (forecaster := Forecaster(campaign, at("day 2"), for_players=for_players)).run(1)
        assert group_text(campaign, forecaster.so_far()) == f"No job is on {named}"


@pytest.mark.parametrize("for_players", [False, True])
def test_a_job_that_waits_for_a_paused_one_with_an_open_die_never_finishes(for_players):
    game = game_with(
        order("Ada", "design", time="2d", rolls=[40]),
        order("Bo", "other", time="1h", after=["Design"]),
        campaign={"dice": "ask"},
    )
    advance(game, "1h")
    do(game, "pause_job", "Design")
    do(game, "change_roll", "Design", "")
    assert job(game, "Design").asking
    assert forecast(game, "day 9", runs=4, for_players=for_players).together.p_done == 0

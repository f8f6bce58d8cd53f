"""Due times, the timeline, and what needs attention."""

from tests.support import advance, at, exported, game_with, order, run_out
from tracker.actions import edits, history
from tracker.engine.edits import jobs
from tracker.engine.edits import queue as queue_edits
from tracker.engine.forecasting import projection, suggestions
from tracker.engine.forecasting.arrangements import workers_for
from tracker.text import attention, timeline
from tracker.text.records import activity_texts

WELDING = [
    order("Ada", "repair", time="10h", tools=["welder"]),
    order("Cy", "repair", time="2h", tools=["welder"]),
    order("Bo", "other", time="5h", after=[2]),
]


def due(game):
    return [each.ended for each in projection.projected(game.campaign).jobs.values()]


def notices(game):
    found = attention.notices(game.campaign, projection.projected(game.campaign))
    return [(each.kind, each.job or game.campaign.name_of(each.who)) for each in found]


def test_due_times_respect_shifts_tools_and_links_and_change_nothing():
    game = game_with(*WELDING, campaign={"tools": {"welder": 1}, "dice": "ask"})
    before = exported(game)
    assert due(game) == [at("day 2 10:00"), at("day 2 12:00"), at("day 3 09:00")]
    assert exported(game) == before


def test_a_roll_that_was_made_counts_and_the_next_is_a_plain_success():
    game = game_with(
        order("Cy", "repair", time="4h", rolls=[53]), order("Bo", "repair", time="4h", rolls=[9])
    )
    advance(game, "1h")
    assert due(game) == [at("day 1 13:00"), at("day 1 10:00")]


def test_the_timeline_has_a_row_of_bars_for_each_character():
    reminders = [{"at": "day 2 12:00", "text": "Mind"}]
    campaign = game_with(*WELDING, campaign={"tools": {"welder": 1}}, reminders=reminders).campaign
    bars = timeline.job_spans(campaign, projection.projected(campaign))
    assert {
        campaign.name_of(who): [(bar.start, bar.end) for bar in row] for who, row in bars.items()
    } == {
        "Ada": [(at("day 1 08:00"), at("day 2 10:00"))],
        "Bo": [(at("day 2 12:00"), at("day 3 09:00"))],
        "Cy": [(at("day 2 10:00"), at("day 2 12:00"))],
        "Dee": [],
        "Eli": [],
    }
    four_hour_cells = timeline.Chart(first_day=0, days=2, cells=6)
    ada = campaign.character("Ada").id
    assert timeline.row_text(campaign, ada, bars[ada], four_hour_cells) == "  1━╌╌╌╌━   "
    assert timeline.marks_text(campaign, four_hour_cells).index("◆") == 9


def test_only_what_needs_acting_on_is_gathered_with_decisions_first():
    game = game_with(
        order("Ada", "repair", time="4h", rolls=[1]),
        order("Ada", "other", time="1h", cost=80),
        order("Cy", "other", time="1h", cost=50),
        order("Cy", "other", time="1h", after=[1]),
        order("Dee", "other", time="1h"),
        campaign={"credits": 100},
    )
    game.campaign.character("Bo").skills["mechanics"].rating = 49
    queue_edits.pause_job(game, 5)
    advance(game, "1h")
    found = notices(game)
    assert found[0] == ("decision", 1)
    # A normal wait, the cap and a Speciality to choose are no notices, and the idle share one.
    assert found[1:] == [("purse", ""), ("stuck", 2), ("paused", 5), ("idle", "Bo")]
    assert projection.shortfall(game.campaign, projection.projected(game.campaign)) == 80 + 50 - 100


def test_a_stalled_or_flawed_design_needs_attention_until_its_job_is_queued():
    game = run_out(order("Bo", "design", item="Plans", time="1h", rolls=[96]))
    wanted = {("research", "Bo"), ("flaw", "Bo")}
    assert wanted <= set(notices(game))
    for task in ("research", "design"):
        jobs.add_job(game, order("Bo", task, item="Plans", time="1h"))
    assert not wanted & set(notices(game))


def test_a_failure_needs_attention_while_its_item_is_broken_and_nobody_is_on_it(stored):
    def failures():
        campaign = opened.view().campaign
        failed = history.failures(opened, campaign)
        found = attention.notices(campaign, projection.projected(campaign), failed)
        return [(each.text, each.job) for each in found if each.kind == "failure"]

    opened = stored('items = [{ name = "Pump", hp = 30 }]')
    edits.add_job(opened, order("Bo", "repair", item="Pump", time="1h", rolls="97"))
    edits.add_job(opened, order("Bo", "inspect", item="Pump", time="1h", rolls="70"))
    edits.advance(opened, lambda campaign: at("day 3 08:00"), auto=True)
    assert failures() == [("Pump is still broken: Repair failed", 1)]
    edits.retry_job(opened, 1, {})
    assert failures() == []
    history.undo(opened)
    edits.edit_item(opened, "Pump", {"hp": 100})
    assert failures() == []


def test_jobs_that_are_short_of_one_stock_are_one_notice():
    jobs = [order("Bo", "other", time="1h", uses={"parts": 2}) for _ in range(4)]
    campaign = game_with(*jobs, stock=[{"name": "parts", "count": 3}]).campaign
    found = attention.notices(campaign, projection.projected(campaign))
    assert [each.text for each in found if each.kind != "idle"] == [
        "3 jobs are short of 5 parts in all"
    ]


def test_an_npc_is_never_called_idle_or_suggested_for_a_job():
    crew = [
        {"name": "Ada", "tools": ["toolkit"], "skills": {"mechanics": {"rating": 30}}},
        {
            "name": "Silas",
            "player": "NPC",
            "tools": ["toolkit"],
            "skills": {"mechanics": {"rating": 90}},
        },
    ]
    game = game_with(order("Ada", "repair", time="1w"), characters=crew)
    campaign = game.campaign
    assert notices(game) == [] and "idle" not in str(activity_texts(campaign))
    assert campaign.name_of(suggestions.worker_for(campaign, "repair")) == "Ada"
    assert workers_for(campaign, campaign.jobs[1]) == [campaign.character("Ada").id]

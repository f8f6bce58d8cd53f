from tests.ui.driver import drive
from tracker.actions import edits


async def test_a_repair_takes_at_most_eight_keys_beyond_its_values(kestrel):
    name = "Repair Water pump"
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}Cy{tab}{tab}Water{tab}6h{tab}200{enter}")
        job = gm.stored.jobs[10]
        assert (
            job.name,
            gm.stored.name_of(job.order.who),
            job.order.task,
            gm.stored.name_of(job.order.item),
        ) == (name, "Cy", "repair", "Water pump")
        assert (job.order.time, job.order.cost) == (6 * 3600, 200)
        assert gm.presses - len("CyWater6h200") <= 8
        assert "Cy" in gm.line_with(name)


async def test_the_form_shows_only_the_fields_of_the_task(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}Bo{tab}study{tab}")
        assert "Points" in gm.screen and "Grade" not in gm.screen
        await gm.keys("{up}{up}Eli{tab}lock{tab}")
        await gm.fill("Grade", "sup")
        assert "a vault, DC 40" in gm.screen and "Points" not in gm.screen
        await gm.keys("{tab}{tab}{tab}{tab}al{tab}")
        assert "› Alarm" in gm.screen


async def test_a_grade_fills_in_the_dc_and_time_and_both_can_be_overridden(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}Eli{tab}{tab}Hull")
        assert "DC 21 (15 complex + 6 for level 4)" in gm.screen
        assert "1h" in gm.field("Time")
        await gm.keys("{tab}2h{pagedown}dc{tab}")
        assert gm.field("DC") == "21"
        await gm.keys("12{enter}")
        job = gm.stored.jobs[10]
        assert (job.name, job.order.time, job.order.dc) == ("Repair Hull", 7200, 12)


async def test_the_choice_of_worker_lists_each_chance_and_finish(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}{tab}modify{tab}{tab}1h{up}{up}{up}")
        # A modification succeeds on the Rating or less.
        assert "82%, day" in gm.line_with("│ Ada") and "44%, day" in gm.line_with("│ Bo")


async def test_a_repair_asks_for_the_value_that_its_item_lacks(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}Eli{tab}{tab}Water{enter}")
        assert "Parts cost a share" in gm.screen and 10 not in gm.stored.jobs
        await gm.keys("500{enter}")
        assert gm.stored.item("Water pump").value == 500 and 10 in gm.stored.jobs


async def test_an_error_marks_its_field_and_loses_nothing(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("nTune it{tab}{tab}{tab}{tab}soon{enter}")
        assert "! Time" in gm.line_with("soon") and 'Time: "soon" is not a duration' in gm.screen
        await gm.keys("2h{enter}")
        assert gm.stored.jobs[10].name == "Tune it"


async def test_the_form_warns_of_a_bomb_with_sensors(stored):
    opened = stored('items = [{ name = "Mine", conditions = ["armed", "sensors"] }]')
    async with drive(opened) as gm:
        await gm.keys("n{tab}Eli{tab}disarm{tab}Mine")
        assert "it will go off" in gm.screen


async def test_edit_reorder_pause_reassign_and_remove(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("e{tab}{tab}{tab}{tab}2d{enter}JJ")
        assert gm.stored.jobs[1].order.time == 16 * 3600 and list(gm.stored.jobs)[:3] == [2, 3, 1]
        await gm.keys("pwDee{enter}")
        assert (gm.stored.jobs[1].state, gm.stored.name_of(gm.stored.jobs[1].order.who)) == (
            "paused",
            "Dee",
        )
        await gm.keys("x")
        assert gm.stored.jobs[1].state == "removed" and "Removed #1" in gm.screen


async def test_the_detail_pane_has_the_arithmetic_of_each_roll(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("t75 10{enter}a4d{tab}yes{enter}{escape}")
        await gm.keys(":port drive{down}{enter}{enter}")
        assert "Mechanics 82 - 10 Tech-Level = 72" in gm.screen
        assert "rolled 75 (typed) against 72: near miss (73-77)" in gm.screen


async def test_a_changed_roll_shows_its_new_outcome(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("t50{enter}a1m{tab}yes{enter}{escape}")
        assert "→ done" in gm.screen
        await gm.keys("g90{tab}misread{enter}")
        assert "→ faulty" in gm.screen and "→ done" not in gm.screen


async def test_an_override_needs_its_reason(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("o{enter}")
        assert gm.stored.jobs[1].is_open and "Say why" in gm.screen
        await gm.keys("hero point{enter}")
        assert gm.stored.jobs[1].result == "done" and gm.stored.item("Port drive").hp == 100


FAILED = """
jobs = [
  { name = "Scan", who = "Eli", task = "assess", rolls = [1] },
  { name = "Party", who = "Bo", task = "other", time = "1h", after = ["Scan"] },
]
"""


async def test_attention_leads_from_a_stuck_job_to_its_retry(stored):
    async with drive(stored(FAILED)) as gm:
        await gm.keys("a{enter}{escape}")
        await gm.keys("!")
        assert "#2 Party is stuck" in gm.screen
        await gm.keys("{enter}r{enter}")
        assert gm.stored.jobs[2].order.after == (3,) and gm.stored.jobs[3].name == "Scan"


async def test_an_ended_job_can_be_duplicated(stored):
    async with drive(stored(FAILED)) as gm:
        await gm.keys("a{enter}{escape}v")
        assert "failed" in gm.line_with("Scan")
        await gm.keys("yScan again{enter}")
        assert (gm.stored.jobs[3].name, gm.stored.jobs[3].order.task) == ("Scan again", "assess")


async def test_attention_offers_research_and_rectification(stored):
    opened = stored(
        'jobs = [{ name = "Plans", who = "Bo", task = "design", time = "1h", rolls = [96] }]'
    )
    async with drive(opened) as gm:
        await gm.keys("a{tab}yes{enter}{escape}")
        for _ in range(2):
            await gm.keys("!{home}{enter}{tab}{tab}{tab}{tab}2h{enter}")
        queued = [
            (job.order.task, gm.stored.name_of(job.order.who), gm.stored.name_of(job.order.item))
            for job in gm.stored.open_jobs()
        ]
        assert queued == [("research", "Bo", "Plans"), ("design", "Bo", "Plans")]


async def test_a_check_at_the_table_leaves_the_clock_alone(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("c{tab}lock{tab}good{tab}{tab}20{enter}")
        assert "20 (typed) + 9 = 29 against DC 30: failure" in gm.screen and "after 6s" in gm.screen
        assert (gm.stored.clock, gm.stored.jobs[10].result) == (8 * 3600, "failed")
        await gm.keys("{escape}u")
        assert 10 not in gm.stored.jobs


async def test_a_filter_narrows_the_queue_until_escape(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("/fuel{enter}")
        assert "Build the fuel scoop" in gm.screen and "Patch the hull" not in gm.screen
        await gm.keys("{escape}")
        assert "Patch the hull" in gm.screen


async def test_a_missing_item_is_added_without_leaving_the_job(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("nFix it{tab}Cy{tab}{tab}Galley stove{tab}3h{enter}")
        assert "Ctrl+n" in gm.screen and 10 not in gm.stored.jobs
        await gm.keys("{ctrl+n}30{enter}{enter}")
        job = gm.stored.jobs[10]
        assert (job.name, gm.stored.name_of(job.order.item), job.order.time) == (
            "Fix it",
            "Galley stove",
            3 * 3600,
        )
        assert gm.stored.item("Galley stove").hp == 30


async def test_parts_are_not_called_free_while_the_form_asks_for_the_value(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n{tab}Eli{tab}{tab}Water")
        assert "parts need the item's value" in gm.screen and "free" not in gm.screen


async def test_a_failure_leads_to_its_roll_and_its_retry(stored):
    opened = stored('jobs = [{ name = "Scan", who = "Eli", task = "assess", rolls = [1] }]')
    async with drive(opened) as gm:
        await gm.keys("a{enter}")
        assert "Scan" in gm.screen and "failed" in gm.screen
        await gm.keys("{escape}")
        assert "v shows those that have ended" in gm.screen
        await gm.keys("v")
        assert "1 (typed)" in gm.screen and "r Retry" in gm.lines[-1]
        await gm.click("Retry")
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].retried_as == 2 and "v Ended" in gm.lines[-1]


async def test_a_retry_that_was_removed_is_offered_again_in_the_form(stored):
    async with drive(stored(FAILED)) as gm:
        await gm.keys("a{enter}{escape}vr{enter}vr")
        assert "already retried" in gm.screen
        await gm.keys(":job #3{enter}xvr")
        assert "Retry #1 Scan" in gm.screen and 4 not in gm.stored.jobs


async def test_a_long_date_leaves_room_for_the_time(stored):
    opened = stored("""
        jobs = [
            { name = "Mend the long fence by the gate", who = "Ada", task = "other", time = "2h" },
            { name = "Dig", who = "Bo", task = "other", time = "10h" },
        ]
        [calendar]
        months = { "The Claw of the Long Winter" = 30, "The Drawing Down of the Year" = 30 }
        start = "30 The Drawing Down of the Year 1495"
        era = "Dalereckoning"
    """)
    async with drive(opened) as gm:
        for keys in ("", "a2d{enter}{escape}v"):
            await gm.keys(keys)
            assert gm.line_with("1 Mend the").rstrip(" │").endswith(" 10:00")
            assert gm.line_with("2 Dig  ").rstrip(" │").endswith(" 10:00")


async def test_an_empty_queue_has_no_detail_and_its_bars_keep_the_keys_that_no_menu_has(stored):
    async with drive(stored()) as gm:
        assert not gm.app.main.pane.detail.display
        assert "l Lines" in gm.lines[-1] and "v Ended" in gm.lines[-1]
        await gm.keys("v")
        assert "v Queue" in gm.lines[-1]


async def test_the_filter_on_ended_jobs_matches_their_people_item_task_and_number(stored):
    opened = stored('items = [{ name = "Hull", hp = 50 }]')
    first = {"name": "First", "who": "Ada", "task": "repair", "item": "Hull", "time": "1h"}
    second = {"name": "Second", "who": "Bo", "task": "modify", "helpers": "Cy", "time": "1h"}
    for order in (first, second):
        edits.cancel_job(opened, edits.add_job(opened, order).value.number)
    wanted = {"ADA": [1], "hull first": [1], "cy": [2], "modify": [2], "#2": [2], "ada cy": []}
    async with drive(opened) as gm:
        await gm.keys("v")
        for words, numbers in wanted.items():
            await gm.keys(f"/{words}{{enter}}")
            assert [job.number for job in gm.app.main.pane.current.rows] == numbers, words


async def test_the_fix_for_a_destroyed_item_is_to_build_it_anew_or_correct_its_hp(stored):
    async with drive(stored('items = [{ name = "Loader", hp = 0 }]')) as gm:
        await gm.until("Loader is destroyed")
        await gm.keys("{tab}{enter}")
        assert "Build it anew" in gm.screen
        await gm.keys("e5{enter}")
        assert gm.stored.item("Loader").hp == 5

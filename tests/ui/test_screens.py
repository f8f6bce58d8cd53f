"""The work of each screen but the queue."""

from tests.support import at
from tests.ui.driver import drive


async def test_a_new_character_starts_idle_with_their_kit(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{tab}eng{tab}7{tab}2{enter}")
        fay = gm.stored.character("Fay")
        assert fay.tools == ("engineering kit",) and vars(fay.skills["engineering"]) == {
            "bonus": 7,
            "ranks": 2,
        }
        assert "idle" in gm.line_with("Fay")


async def test_a_character_is_renamed_retired_and_removed(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2eAdah{enter}")
        assert gm.stored.name_of(gm.stored.jobs[1].order.who) == "Adah"
        await gm.keys("zDee{enter}")
        assert gm.stored.name_of(
            gm.stored.jobs[1].order.who
        ) == "Dee" and "retired" in gm.line_with("Adah  Mech")
        await gm.keys("x")
        assert "Adah" not in [each.name for each in gm.stored.characters.values()]


async def test_a_raise_shows_before_and_after_or_why_not(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("3{down}+6{tab}")
        assert "self-taught cap of 49" in gm.screen
        await gm.keys("{up}{backspace}5")
        assert "Mechanics 44 → 49" in gm.screen and "After:" in gm.screen
        await gm.keys("{enter}S")
        assert "needs a base Rating of 50" in gm.screen


async def test_train_specialise_and_convert(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("3{down}T{enter}+6{enter}Sengines{enter}Cvalves{tab}3{enter}")
        skill = gm.stored.character("Bo").skills["mechanics"]
        assert (skill.rating, skill.specialities) == (44 + 6 - 5 - 3, {"engines": 50})
        assert skill.specifics == {"pumps": 4, "valves": 3}
    async with drive(kestrel, size=(150, 40)) as gm:
        await gm.keys("3{down}")
        assert "Mechanics 44 → 50" in gm.screen


async def test_a_bar_passes_a_mark_when_its_threshold_is_reached(stored):
    crew = ", ".join(
        f'{{ name = "R{n}", skills.mechanics.rating = {n} }}' for n in (49, 50, 60, 61, 80, 81)
    )
    async with drive(stored(f"characters = [{crew}]")) as gm:
        await gm.keys("3")
        passed = [gm.line_with(f"R{n} Mech").count("│━") for n in (49, 50, 60, 61, 80, 81)]
        assert passed == [0, 1, 1, 2, 2, 3]


async def test_a_skill_is_added_and_overridden(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("3e75{enter}nstealth{tab}4{enter}")
        skills = gm.stored.character("Ada").skills
        assert (skills["mechanics"].rating, skills["stealth"].bonus) == (75, 4)


async def test_items_and_their_faults(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4nWinch{tab}20{enter}fnfrayed cable{enter}")
        assert "broken" in gm.line_with("Winch  ") and "1 hidden" in gm.line_with("Winch  ")
        await gm.keys("f{enter}")
        assert "1 known" in gm.line_with("Winch  ")
        await gm.keys("f{enter}e{tab}100{enter}")
        assert (gm.stored.item("Winch").faults, gm.stored.item("Winch").hp) == ((), 100)


async def test_removing_an_item_cancels_its_jobs_only_when_told_to(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4x{enter}")
        assert gm.stored.has_item("Hull")
        await gm.keys("xx")
        assert not gm.stored.has_item("Hull") and gm.stored.jobs[2].state == "cancelled"


async def test_shared_tools(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4{tab}e3{enter}nlathe{enter}")
        assert gm.stored.tools == {"welder": 3, "lathe": 1}


async def test_the_log_filters_by_text_character_and_item(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("a1m{tab}yes{enter}{escape}6/paid{enter}")
        assert "paid 1,200" in gm.screen and "started" not in gm.screen
        await gm.keys("{escape}/{tab}Dee{enter}")
        assert "Dee started" in gm.screen and "Ada" not in gm.screen
        await gm.keys("{escape}/{tab}{tab}Hull{enter}")
        assert "Patch the hull" in gm.screen and "Dee" not in gm.screen


async def test_the_log_reads_on_past_its_first_page(stored):
    jobs = ", ".join(
        f'{{ name = "Chore {n}", who = "Bo", task = "other", time = "1m" }}' for n in range(130)
    )
    async with drive(stored(f"jobs = [{jobs}]")) as gm:
        await gm.keys("a{enter}{escape}6{end}{end}{end}")
        assert "Bo started #1 Chore 0" in gm.screen


async def test_a_rewind_shows_what_it_takes_back(stored):
    opened = stored(
        'jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "2h", rolls = [70] }]'
    )
    async with drive(opened) as gm:
        await gm.keys("a{enter}{escape}$5{enter}6{down}b")
        assert "Actions taken back: 2" in gm.screen and "Purse +5" in gm.screen
        await gm.keys("b")
        assert (gm.stored.clock, gm.stored.credits) == (at("day 1 10:00"), 0)
        await gm.keys("1g40{enter}")
        assert gm.stored.jobs[1].result == "done"


async def test_house_rules_are_set_marked_and_reset(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7/d100.near_miss{enter}elots{enter}")
        assert "not a whole number" in gm.screen
        await gm.keys("10{enter}")
        assert gm.stored.rules.d100.near_miss == 10 and "house rule" in gm.line_with("10 over")
        await gm.keys("x")
        assert gm.stored.house_rules == {}


async def test_a_grade_is_edited_and_a_grade_and_a_skill_are_added(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7/lock.grades.good{enter}e28{enter}{escape}")
        await gm.keys(
            "n{enter}{tab}starship{tab}30{tab}{tab}4h{enter}n{down}{enter}gunsmith{enter}"
        )
        rules = gm.stored.rules
        assert rules.d20.tasks["lock"].grades["good"].dc == 28
        assert rules.d20.tasks["repair"].grades["starship"].time.unit == 4 * 3600
        assert rules.skills["gunsmith"].like == "mechanics"


async def test_the_timeline_draws_working_hours_and_reminders(stored):
    opened = stored("""
        campaign.shift = "06:00-12:00"
        reminders = [{ at = "day 2 12:00", text = "Launch" }]
        jobs = [{ name = "Long", who = "Bo", task = "other", time = "12h" }]
    """)
    async with drive(opened) as gm:
        await gm.keys("8")
        # Three hours a cell: from 08:00 to noon, all of day 2's shift, and two hours of day 3's.
        # The job's number and name cover the first six cells.
        start = gm.line_with("│day 1").index("│day 1")
        assert gm.line_with("│ Bo ")[start:].rstrip("│ ") == "  1 Long╌╌━━╌╌╌╌╌╌━"
        assert gm.line_with("◆").index("◆") == start + 12
        await gm.keys("{tab}x")
        assert gm.stored.reminders == []


async def test_settings_turn_on_physical_dice_and_presets(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("sask{tab}{tab}{tab}critical{tab}quality{enter}")
        assert (gm.stored.dice, gm.stored.presets) == ("ask", {"critical": "quality"})

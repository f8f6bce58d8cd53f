"""Any skill, experience, shared jobs and the GM's own tasks, on the Crew, Skills and Rules screens."""

import re

import pytest

from tests.support import at
from tests.ui.driver import drive, example
from tracker.engine.model import D20Skill
from tracker.ui.dialogs.fields import ActionRunner

PLAIN = 'characters = [{ name = "Doc", skills = { medicine.rating = 30, persuade.bonus = 4 } }]'
CAPPED = """characters = [
    { name = "Bo", skills.mechanics = { rating = 49, xp = 20 } },
    { name = "Ada", skills.mechanics.rating = 82 },
    { name = "Cy", skills.mechanics.rating = 40 },
]"""
SALVAGE = "7n{down}{down}{enter}salvage{tab}{tab}Strip a wreck{tab}{tab}{tab}{tab}"


@pytest.fixture
def crew(saves):
    return example(saves, "kestrel")


async def test_a_new_character_takes_several_skills_of_any_name(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{tab}Medicine{tab}55{down}first aid{tab}+6{down}eng{tab}7{tab}2{enter}")
        skills = gm.stored.character("Fay").skills
        assert skills.pop("medicine").rating == 55
        assert skills == {"first_aid": D20Skill(6), "engineering": D20Skill(7, 2)}


async def test_a_skill_needs_its_number_and_a_character_needs_no_skill(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{enter}")
        assert "Mechanics has no number" in gm.screen
        await gm.keys("{backspace}{enter}")
        assert gm.stored.character("Fay").skills == {}


async def test_any_skill_is_added_to_a_sheet_but_only_once(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("3npiloting{tab}+5{enter}npiloting{tab}+1{enter}")
        assert "has it already" in gm.screen
        assert gm.stored.character("Ada").skills["piloting"] == D20Skill(5)


async def test_away_takes_a_duration_and_a_cause(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2e{tab}{tab}{tab}{tab}1w{tab}flu{enter}")
        assert gm.stored.character("Ada").away == at("day 8 08:00")
        assert "(flu)" in gm.line_with("Mechanics 82")


async def test_the_crew_shows_who_helps_teaches_and_waits(crew):
    async with drive(crew, size=(110, 30)) as gm:
        await gm.keys("2")
        assert "teaches #8 Read the manuals with Bo" in gm.screen
        assert "waits for Eli: #6" in gm.line_with("Mechanics 50")
        await gm.keys("/engineering{enter}")
        assert "helps on #6 Uprate the crane with Cy" in gm.screen


async def test_retiring_a_helper_says_that_the_job_goes_on(stored):
    job = '{ name = "Haul", who = "Cy", task = "other", time = "2h", helpers = ["Bo"] }'
    async with drive(stored(f"jobs = [{job}]")) as gm:
        await gm.keys("2/Bo{enter}z")
        assert "#1 Haul will go on without Bo." in gm.screen
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].is_open and gm.stored.jobs[1].order.helpers == ()


async def test_experience_is_awarded_and_buys_a_point(stored):
    async with drive(stored(PLAIN)) as gm:
        await gm.keys("3B")
        assert "would cost 3 experience" in gm.screen and "costs 3, 3 short" in gm.screen
        assert "check 30% → 31%" in gm.line_with("Next point")
        await gm.keys("X4{tab}")
        assert "Enough for a point in the base" in gm.screen
        await gm.keys("{enter}")
        assert "* can buy a point" in gm.line_with("Doc Medicine")
        await gm.keys("B")
        assert "Medicine 30 → 31, for 3 experience: 1 left" in gm.screen
        await gm.keys("{enter}")
        skill = gm.stored.character("Doc").skills["medicine"]
        assert (skill.rating, skill.xp) == (31, 1)


async def test_the_cap_leads_to_training_with_those_who_could_teach(stored):
    async with drive(stored(CAPPED)) as gm:
        await gm.keys("3")
        assert "Ada 82" in gm.line_with("Teachers") and "Cy" not in gm.line_with("Teachers")
        await gm.keys("B")
        assert "Who teaches?" in gm.screen
        await gm.keys("{enter}")
        values = gm.app.screen.state.values
        assert (values["who"], values["task"], values["teacher"]) == ("Bo", "training", "Ada")


@pytest.mark.parametrize("row", ["", "{down}"])
async def test_a_plain_skill_has_no_talk_of_caps_or_crafting(stored, row):
    async with drive(stored(PLAIN), size=(150, 40)) as gm:
        await gm.keys("23" + row)
        for key in ("", "{enter}", "+", "e", "i"):
            await gm.keys(key)
            assert not re.findall(r"\b(?:cap|craft|rank|train).*", gm.screen, re.IGNORECASE)
            await gm.keys("{escape}")


async def test_a_task_of_the_gms_own_is_added_read_and_edited(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys(SALVAGE + "spare parts{tab}1d6" + "{tab}" * 4 + "away{tab}1d6 days{enter}")
        assert gm.lines[-2].strip() == "House rule: added the task salvage"
        assert "done, 1d6 spare parts" in gm.line_with("Success  ")
        assert "failed, laid up for 1d6 days" in gm.line_with("Fumble  ")
        before = gm.stored.house_rules["d100"]["tasks"]["salvage"]
        assert before["on"]["fumble"] == {"away": "1d6 days"} and before["skills"] == ["any"]
        await gm.keys("eStrip it{enter}")
        assert gm.lines[-2].strip() == "House rule: changed the task salvage"
        assert gm.stored.house_rules["d100"]["tasks"]["salvage"] == before | {"about": "Strip it"}


async def test_a_band_of_only_spaces_is_a_blank_band(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7n{down}{down}{enter}salvage")
        await gm.fill("Critical", " ")
        await gm.keys("{enter}")
        task = gm.stored.house_rules["d100"]["tasks"]["salvage"]
        assert task["on"] == {"success": {"result": "done"}}


async def test_a_new_grade_is_confirmed_in_words(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7n{enter}{tab}epic{tab}30{tab}{tab}2h{enter}")
        assert gm.lines[-2].endswith("grades.epic dc: 30, time: 2h")


async def test_the_preview_of_a_task_is_of_the_name_that_it_was_worked_out_for(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7n{down}{down}{enter}salv")
        form = gm.app.screen
        report = form.save(ActionRunner(kestrel, dry_run=True), form.given())
        await gm.keys("age")
        assert any("done" in line for line in form.preview(report))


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

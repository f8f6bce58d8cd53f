"""Jobs of any skill, and jobs that several people share, on the screens."""

import pytest

from tests.ui.driver import drive, example
from tracker.actions import edits

WIDE = (150, 40)


@pytest.fixture
def crew(saves):
    return example(saves, "kestrel")


def last_job(gm):
    return gm.stored.jobs[max(gm.stored.jobs)]


async def test_a_medic_is_offered_their_tasks_and_a_mechanic_a_repair(crew):
    async with drive(crew) as gm:
        await gm.keys("n{tab}Doc")
        assert {"check", "treat", "earn"} <= set(gm.app.screen.state.fields["task"].options)
        assert "repair" not in gm.app.screen.state.fields["task"].options
        await gm.keys("{tab}{shift+tab}Ada")
        assert gm.field("Task").startswith("repair")


async def test_a_long_project_shows_its_successes(crew):
    async with drive(crew) as gm:
        await gm.keys("n{tab}Doc{tab}check{tab}persuade")
        await gm.fill("Time", "1d")
        await gm.fill("DC", "15")
        await gm.fill("Successes", "3{enter}")
        assert last_job(gm).order.successes == 3
        assert "0/3" in gm.line_with(" Check (Persuade)  ")


async def test_earning_gives_the_likely_pay(crew):
    async with drive(crew) as gm:
        await gm.keys("n{tab}Doc{tab}earn")
        # Twice d20 + 4.
        await gm.until("Pays about 29 cr (10 to 48)")
        assert not {"dc", "item", "helpers"} & set(gm.app.screen.state.fields)
        await gm.keys("{enter}")
        assert last_job(gm).name == "Earn (Persuade)"


async def test_treating_says_when_the_patient_is_back(crew):
    edits.remove_job(crew, "Dress Pia's burns")
    async with drive(crew) as gm:
        await gm.keys("n{tab}Doc{tab}treat")
        assert gm.field("Patient") == "Pia"
        await gm.fill("Time", "8h")
        # 160 hours are left at 16:00, and a quarter of that is 40.
        await gm.until("Pia is back day 6 16:00")
        await gm.keys("{enter}")
        assert last_job(gm).name == "Treat Pia"


@pytest.mark.parametrize(("die", "who"), [("d100", "Ada"), ("d20", "Eli")])
async def test_a_task_of_the_gms_own_has_its_form(crew, die, who):
    on = 'on = { success = { stock = { "spare parts" = "1d6" } } }'
    edits.set_rule(
        crew, f"{die}.tasks.salvage", f'{{ about = "Strip it", skills = ["any"], {on} }}'
    )
    async with drive(crew, size=WIDE) as gm:
        await gm.keys(f"n{{tab}}{who}{{tab}}salvage")
        await gm.fill("Time", "4h")
        if die == "d20":
            await gm.fill("DC", "15")
        await gm.until("Effects")
        assert "1d6 spare parts" in gm.line_with("Effects")
        await gm.keys("{enter}")
        assert last_job(gm).order.task == "salvage"


async def test_a_plain_check_at_the_table(crew):
    async with drive(crew) as gm:
        await gm.keys("cDoc{tab}check")
        await gm.fill("Die", "40")
        await gm.fill("Time", "1h{enter}")
        assert "against 58: success" in gm.screen


async def test_the_form_compares_helpers_and_takes_several(crew):
    async with drive(crew) as gm:
        await gm.keys("n{tab}Cy{tab}check")
        await gm.fill("Time", "4h")
        await gm.go_to("Helpers")
        await gm.until("Ada 55%")
        assert gm.app.screen.field.options["Doc"].startswith("50%, day")
        await gm.keys("Ada{down}Dee{enter}")
        assert "Cy + Ada + Dee" in gm.screen


async def test_only_those_who_can_teach_are_offered(crew):
    async with drive(crew) as gm:
        await gm.keys("n{tab}Dee{tab}study")
        await gm.fill("Time", "2d")
        await gm.go_to("Teacher")
        await gm.until("Teachers Ada day")
        assert list(gm.app.screen.field.options) == ["Ada"]


async def test_a_helper_has_the_job_in_the_filter_and_the_timeline(crew):
    async with drive(crew, size=WIDE) as gm:
        await gm.keys("/Eli{enter}")
        assert "Cy + Eli" in gm.screen and "Bo + Ada" not in gm.screen
        await gm.keys(":timeline{enter}/Eli{enter}{end}")
        await gm.until("helps Cy")


async def test_moving_past_a_started_job_names_the_key_that_rushes(kestrel):
    edits.advance(kestrel, lambda campaign: campaign.clock + 3600)
    async with drive(kestrel) as gm:
        started = gm.stored.open_jobs()[0]
        urgent = {"name": "Urgent", "who": "Ada", "task": "other", "time": "1h"}
        edits.add_job(kestrel, urgent)
        edits.move_job(kestrel, "Urgent", 2)
        await gm.until("Urgent")
        await gm.keys("jK")
        assert f"won't interrupt #{started.number}, which has started. E does it now" in gm.screen
        await gm.keys("E")
        assert gm.stored.jobs[started.number].state == "queued"


async def test_the_digest_leads_to_the_skill_that_can_be_raised(kestrel):
    edits.award_experience(kestrel, "Bo", "mechanics", 20)
    edits.type_dice(kestrel, "Fix the water pump", ["30"])
    async with drive(kestrel, size=WIDE) as gm:
        await gm.keys("a1d{enter}")
        await gm.until("can afford")
        for _ in range(30):
            if gm.app.screen.line.skill:
                break
            await gm.keys("j")
        await gm.keys("{enter}")
        assert "Bo: Mechanics" in gm.screen


async def test_a_line_says_its_task_once(crew):
    async with drive(crew) as gm:
        await gm.keys("lDoc earn 1d")
        await gm.until("Doc · “Earn” · Persuade · 1 day")


async def test_a_sheet_does_not_say_that_a_job_waits_for_its_own_character(stored):
    opened = stored("""jobs = [
        { name = "Dig", who = "Ada", task = "other", time = "2h" },
        { name = "Lift", who = "Ada", helpers = ["Bo"], task = "other", time = "2h" },
    ]""")
    async with drive(opened, size=WIDE) as gm:
        await gm.keys("2")
        assert "#2 Lift with Bo  queued" in gm.screen
        await gm.keys("{down}")
        assert "#2 Lift with Ada  waits for Ada" in gm.screen

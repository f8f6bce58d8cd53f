import re

import pytest

from tests.ui.driver import drive, example
from tracker.ui.dialogs.form import Form

MAIN = ["Name", "Who", "Task", "Item", "Time", "Cost"]
OPENERS = {
    "jobs": ("n", "e", "w", "y", "t", "o", "fn", "c", "/", "n{tab}Eli{tab}craft{tab}"),
    "campaign": ("a", "$", "m", "s", "P", ":calendar{enter}", "5D", "7e", "7n{enter}"),
    "records": ("2n", "2e", "2x", "3+", "3e", "3n", "3S", "4n", "4{down}e", "4fn"),
    "supplies": ("4n", "4h", "4{tab}{tab}n", "B", "-", "e", "9n", "9e", "3X", "2O"),
}


def labels(gm):
    return re.findall(r"│ [ ›!] (\w[\w ]*?) +[▏▸]", gm.screen)


def one_worker(sheet, rest=""):
    return f'characters = [{{ name = "Ada", {sheet} }}]\n{rest}'


@pytest.mark.parametrize("openers", OPENERS.values(), ids=OPENERS)
async def test_every_field_of_every_form_can_be_reached(saves, openers):
    async with drive(example(saves, "kestrel")) as gm:
        for keys in openers:
            await gm.keys(keys)
            form = gm.app.screen
            assert isinstance(form, Form), keys
            state = form.state
            # A field with two cells may take two tabs.
            tabs = sum(2 if each.second else 1 for each in state.fields.values())
            await gm.keys("{tab}" * tabs)
            assert state.left | {state.at} >= set(state.fields), keys
            await gm.keys("{escape}")


async def test_the_job_form_opens_with_the_same_six_fields_for_every_worker(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n")
        assert labels(gm) == [*MAIN, "Repeat", "Secret", "Helpers", "More"]
        await gm.keys("{tab}Eli{tab}{tab}")
        assert labels(gm) == [*MAIN, "Grade", "Repeat", "Secret", "Helpers", "More"]
        assert gm.field("Task") == "repair Engineering +9"


async def test_more_says_what_is_set_there(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n")
        assert gm.field("More") == "nothing set"
        await gm.keys("{escape}e")
        assert gm.field("More") == "Tools: toolkit, welder"


async def test_the_preview_of_a_weak_worker_leads_with_chance_finish_and_cost(stored):
    opened = stored(one_worker('tools = ["toolkit"], skills.mechanics.rating = 12'))
    async with drive(opened) as gm:
        await gm.keys("n{tab}{tab}modify{tab}{tab}2h")
        first = gm.lines[gm.lines.index(gm.line_with("Preview")) + 1]
        assert re.search(r"12% to succeed +· +due day 1 10:00 +· +no cost", first)


async def test_a_field_holds_several_rows(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{tab}{tab}40")
        await gm.fill("Tools", "welder{down}scanner")
        assert gm.field("Tools") == "welder" and "▏scanner" in gm.screen
        await gm.fill("Skills", "{tab}40{enter}")
        assert gm.stored.character("Fay").tools == ("welder", "scanner")


async def test_escape_keeps_the_draft_until_it_is_saved_or_thrown_away(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("nTune it{tab}{tab}{tab}{tab}2h{escape}n")
        assert (gm.field("Name"), gm.field("Time")) == ("Tune it", "2h")
        await gm.keys("{enter}n")
        assert gm.stored.jobs[10].name == "Tune it" and gm.field("Time") == ""
        await gm.keys("Other{escape}n{up}{enter}")
        assert "Other" not in gm.screen and 11 not in gm.stored.jobs


async def test_a_making_job_asks_what_it_makes(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("nBuild ECM{tab}Ada{tab}construct{tab}{tab}2d{enter}")
        assert "! Item" in gm.screen and 10 not in gm.stored.jobs
        await gm.keys("ECM{enter}")
        assert gm.stored.name_of(gm.stored.jobs[10].order.item) == "ECM"


async def test_a_speciality_named_like_the_item_is_the_focus(stored):
    sheet = "skills.mechanics = { rating = 60, specialities = { pumps = 75 } }"
    opened = stored(one_worker(sheet, 'items = [{ name = "Water pump", hp = 10 }]'))
    async with drive(opened) as gm:
        await gm.keys("n{tab}{tab}{tab}Water{tab}2h")
        assert gm.field("More") == "Focus: pumps"
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].order.focus == "pumps"


async def test_a_tasks_own_skill_comes_before_a_better_one_that_is_like_it(stored):
    sheet = "skills = { piloting.rating = 70, mechanics.rating = 30 }"
    opened = stored(one_worker(sheet, 'rules.skills.piloting.like = "mechanics"'))
    async with drive(opened) as gm:
        await gm.keys("n{tab}{tab}{tab}{tab}2h")
        assert gm.field("Task") == "repair Mechanics 30"
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].order.skill == "mechanics"


async def test_a_new_character_inherits_nothing_from_the_last(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{tab}eng{tab}7{enter}n")
        assert gm.field("Skills") == "mechanics ▏"


async def test_the_preview_of_study_says_what_the_cap_takes(stored):
    async with drive(stored(one_worker("skills.mechanics.rating = 47"))) as gm:
        await gm.keys("n{tab}{tab}study{tab}{tab}1d{tab}{tab}5")
        assert "3 of the 5 points will be lost" in gm.screen


async def test_the_purse_form_shows_an_error_only_once_the_field_is_left(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("$")
        assert "Amount:" not in gm.screen
        await gm.keys("-")
        assert "Amount:" not in gm.screen
        await gm.keys("{tab}")
        assert "Amount:" in gm.screen
        await gm.keys("{up}-250")
        assert "14,000 → 13,750 cr" in gm.screen and "income" not in gm.screen


async def test_the_fix_for_a_missing_tool_has_it_filled_in(stored):
    jobs = 'jobs = [{ name = "Fix", who = "Ada", task = "repair", time = "1h" }]'
    async with drive(stored(one_worker("skills.mechanics.rating = 60", jobs))) as gm:
        await gm.keys("!{enter}n")
        assert gm.field("Tool") == "toolkit"
        await gm.keys("{enter}")
        assert gm.stored.tools == {"toolkit": 1}


async def test_an_answer_decided_ahead_says_what_happens(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("s")
        await gm.fill("Decided ahead", "bad f{tab}both")
        assert "takes four times" in gm.screen
        await gm.keys("{enter}")
        assert gm.stored.presets == {"bad_failure": "both"}


async def test_the_job_form_gives_the_chance_and_finish_of_every_worker_of_a_large_crew(stored):
    sheets = (
        f'{{ name = "W{n}", tools = ["toolkit"], skills.mechanics.rating = {n} }}'
        for n in range(21, 36)
    )
    async with drive(stored(f"characters = [{', '.join(sheets)}]")) as gm:
        await gm.keys("n{tab}{tab}modify{tab}{tab}2h")
        workers = gm.app.screen.state.fields["who"].options
        assert workers == {f"W{n}": f"{n}%, day 1 10:00" for n in range(21, 36)}


TABLE = """
characters = [
  { name = "Eli", skills = { engineering.bonus = 9, piloting.bonus = 1 } },
  { name = "Teo", skills.piloting.bonus = 6 },
  { name = "Doc", skills.medicine.rating = 58 },
]
"""


@pytest.mark.parametrize(
    ("keys", "who", "skill", "dc"),
    [
        ("cpiloting", "Teo", "piloting", 15),
        ("c{tab}piloting", "Teo", "piloting", 15),
        ("cTeo{tab}pil", "Teo", "piloting", 15),
        ("cel{tab}piloting", "Eli", "piloting", 15),
        ("c{tab}medicine", "Doc", "medicine", None),
    ],
)
async def test_a_skills_name_is_a_plain_check_at_the_table(stored, keys, who, skill, dc):
    async with drive(stored(TABLE)) as gm:
        await gm.keys(keys + "{enter}")
        order = gm.stored.jobs[1].order
        assert (gm.stored.name_of(order.who), order.task) == (who, "check")
        assert (order.skill, order.dc) == (skill, dc)


async def test_a_check_of_a_skill_that_the_named_character_lacks_is_refused(stored):
    async with drive(stored(TABLE)) as gm:
        await gm.keys("cDoc{tab}piloting{enter}")
        assert "Doc has no Piloting skill" in gm.screen and not gm.stored.jobs


async def test_listing_the_job_forms_fields_changes_no_value(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("n")
        form, values = gm.app.screen, {"who": "Eli", "task": "repair"}
        before = dict(form.state.values)
        assert "grade" in [each.name for each in form.rows(values)]
        assert (values, form.state.values) == ({"who": "Eli", "task": "repair"}, before)


async def test_an_entrys_preview_says_which_way_its_goods_go(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("9nDocking{tab}150{tab}1w")
        assert "The party receives 150 cr every week" in gm.screen
        await gm.keys("{up}-150")
        assert "The party pays 150 cr every week" in gm.screen
        await gm.fill("Stock", "air{tab}2")
        await gm.fill("Paid to", "Ada")
        assert "The party pays 150 cr to Ada and receives 2 air every week" in gm.screen
        await gm.fill("Purse", "Bo")
        assert "Bo pays 150 cr to Ada and the party receives 2 air" in gm.screen


@pytest.mark.parametrize("keys", ["n{tab}{tab}{tab}Hull", "4I"], ids=["job", "ship"])
async def test_a_repair_is_left_with_its_items_time_and_parts(stored, keys):
    hull = 'name = "Hull", group = "Ship", hp = 10, repair_time = "5h", repair_uses.plates = 2'
    opened = stored(one_worker("skills.mechanics.rating = 60", f"items = [{{ {hull} }}]"))
    async with drive(opened) as gm:
        await gm.keys(keys)
        assert "▏5h" in gm.screen and ("plates=2" in gm.screen or "2 plates" in gm.screen)
        await gm.keys("{enter}")
        order = gm.stored.jobs[1].order
        assert (order.time, list(order.uses.values())) == (5 * 3600, [2])

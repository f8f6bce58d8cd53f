"""Every form and menu that is about a record, while a co-GM renames, removes or replaces it."""

from typing import Any, NamedTuple

import pytest

from tests.ui.driver import drive
from tracker.actions import edits, history
from tracker.actions.opened import OpenCampaign
from tracker.ui import forms
from tracker.ui.dialogs.form import Form

CAMPAIGN = """
campaign.credits = 1000
characters = [
    { name = "Ada", tools = ["toolkit"], skills.mechanics.rating = 70 },
    { name = "Bo", tools = ["toolkit"], skills.mechanics.rating = 20 },
    { name = "Doc", skills.medicine.bonus = 5 },
]
items = [{ name = "Hull", hp = 50 }]
stock = [{ name = "Glue", price = 1 }]
jobs = [{ name = "Chores", who = "Bo", task = "other", time = "1h" }]
reminders = [{ text = "Launch", at = "day 9 08:00" }]
"""
OLD, NEW = "Xylo", "Quartz"


class Kind(NamedTuple):
    """How a co-GM adds, edits and removes a record. `find` gets it from the campaign."""

    add: Any
    edit: Any
    remove: Any
    find: Any
    name_key: str = "name"


def character(skill=None, **sheet):
    skills = {"mechanics": skill or {"rating": 75, "xp": 99}}
    return Kind(
        lambda co: edits.add_character(co, {"name": OLD, **sheet}, skills).value.id,
        edits.edit_character,
        lambda co, id: edits.remove_character(co, id, cancel_jobs=True),
        lambda campaign, id: campaign.characters[id],
    )


def job(add=edits.add_job, remove=edits.remove_job, **order):
    values = {"name": OLD, "who": "Ada", "task": "modify", "time": "1h", **order}
    return Kind(
        lambda co: add(co, values).value.number, edits.edit_job, remove, lambda c, n: c.jobs[n]
    )


def timed(add, edit, remove, **values):
    return Kind(
        lambda co: add(co, {"text": OLD, "at": "day 2 08:00", **values}).value.id,
        edit,
        remove,
        lambda campaign, id: campaign.timed[id],
        "text",
    )


CHARACTER, NOVICE, PATIENT = character(), character({"rating": 30}), character(away="2w")
ITEM = Kind(
    lambda co: edits.add_item(co, {"name": OLD, "hp": 60}).value.id,
    edits.edit_item,
    edits.remove_item,
    lambda campaign, id: campaign.items[id],
)
STOCK = Kind(
    lambda co: edits.add_stock(co, {"name": OLD, "count": 5, "price": 2}).value.id,
    edits.edit_stock,
    edits.remove_stock,
    lambda campaign, id: campaign.stock[id],
)
JOB = job()
# A job that has ended can't be renamed or removed, only undone.
ENDED = job(edits.check_now, None, rolls="90")
ASKING = job(edits.check_now, None, rolls="1")
REMINDER = timed(edits.add_reminder, edits.edit_reminder, edits.remove_reminder)
ENTRY = timed(edits.add_entry, edits.edit_entry, edits.remove_entry, credits=5)
LEDGER_LINE = Kind(
    lambda co: edits.adjust_purse(co, 5, OLD).events[0], None, None, lambda _, line: line
)


def skill_form(name):
    return lambda app, who: getattr(forms.skills, name)(app, who, "mechanics")


def new_job(**values):
    usual = {"name": "Work", "who": "Bo", "task": "repair", "time": "1h"}
    return lambda app, _: forms.jobs.new_job(app, usual | values)


def retire_bo(app, _):
    bo = app.campaign.character("Bo")
    forms.characters.remove_from_crew(app, bo, "Retire", edits.retire_character)


def repair_hull(app, _):
    forms.groups.queue_repairs(app, "Ship", [app.campaign.item("Hull")])


def aftermath(app, _):
    forms.aftermath.enter_aftermath(app)


def buy_with_glue(app, stock):
    forms.stock.buy_several(app, {stock.id: 1, app.campaign.stock_line("Glue").id: 1}, [])


# Each form's kind of record, what opens it, and what is typed. FIRST is the field that it opens on.
FIRST = ""
FORMS = {
    "edit character": (CHARACTER, forms.characters.edit_character, {"player": "Sam"}),
    "successor": (CHARACTER, retire_bo, {"who": OLD}),
    "raise": (CHARACTER, skill_form("raise_skill"), {}),
    "buy points": (CHARACTER, skill_form("buy"), {}),
    "award": (CHARACTER, skill_form("award"), {}),
    "train": (NOVICE, skill_form("train"), {}),
    "specialise": (CHARACTER, skill_form("specialise"), {"focus": "pumps"}),
    "convert": (CHARACTER, skill_form("convert"), {"focus": "pumps"}),
    "edit skill": (CHARACTER, skill_form("edit_skill"), {"rating": "80"}),
    "new skill": (
        CHARACTER,
        lambda app, who: forms.skills.new_skill(app, who.id),
        {"skill": "cooking", "number": "40"},
    ),
    "worker": (CHARACTER, lambda app, who: forms.jobs.new_job_for(app, who.id, time="1h"), {}),
    "helper": (CHARACTER, new_job(helpers=f"Ada, {OLD}"), {}),
    "teacher": (CHARACTER, new_job(task="study", points="1", teacher=OLD), {}),
    "patient": (PATIENT, new_job(who="Doc", task="treat", dc="15"), {}),
    "repairer": (CHARACTER, repair_hull, {FIRST: OLD}),
    "wound": (CHARACTER, aftermath, {"wounds": f"{OLD}=2d"}),
    "raise after an adventure": (CHARACTER, aftermath, {"raises": f"{OLD} mechanics=2"}),
    "damage": (ITEM, aftermath, {"damage": f"{OLD}=-5"}),
    "loot": (STOCK, aftermath, {"stock": f"{OLD}=2"}),
    "edit item": (ITEM, forms.workshop.edit_item, {"hp": "10"}),
    "new fault": (ITEM, forms.corrections.new_fault, {"what": "leak"}),
    "job's item": (ITEM, new_job(item=OLD), {}),
    "hit points": (
        ITEM,
        lambda app, item: forms.groups.take_hit_points(app, "Ship", [item]),
        {FIRST: "-5"},
    ),
    "repairs": (ITEM, lambda app, item: forms.groups.queue_repairs(app, "Ship", [item]), {}),
    "edit stock": (STOCK, forms.stock.edit_stock, {"count": "9"}),
    "buy": (STOCK, forms.stock.buy, {}),
    "sell": (STOCK, forms.stock.sell, {}),
    "buy several": (STOCK, buy_with_glue, {}),
    "job's stock": (STOCK, new_job(makes=f"{OLD}=2"), {}),
    "entry's stock": (
        STOCK,
        lambda app, _: forms.schedule.edit_entry(app),
        {"text": "Rations", "at": "2d", "stock": f"{OLD}=2"},
    ),
    "edit job": (JOB, forms.jobs.edit_job, {"time": "2h"}),
    "duplicate": (JOB, forms.jobs.duplicate_job, {"name": f"Like {NEW}"}),
    "job before": (JOB, lambda app, j: new_job(name=NEW, after=f"#{j.number}")(app, j), {}),
    "type dice": (JOB, forms.corrections.type_dice, {"dice": "53"}),
    "override": (JOB, forms.corrections.override, {"reason": "luck"}),
    "decide": (ASKING, lambda app, _: forms.clock.decide(app), {}),
    "change roll": (ENDED, forms.corrections.change_roll, {"die": "40"}),
    "retry": (ENDED, forms.jobs.retry_job, {}),
    "edit ended job": (ENDED, forms.jobs.edit_job, {"secret": "yes"}),
    "job's fault": (ENDED, forms.corrections.new_fault, {"what": "leak"}),
    "reminder": (REMINDER, forms.schedule.edit_reminder, {"every": "1w"}),
    "entry": (ENTRY, forms.schedule.edit_entry, {"credits": "9"}),
    "ledger line": (LEDGER_LINE, forms.purse.correct_entry, {"amount": "9"}),
}


def renamed(co, kind, id):
    """Another record then takes the old name."""
    kind.edit(co, id, {kind.name_key: NEW})
    kind.add(co)


def removed(co, kind, id):
    kind.remove(co, id)


def replaced(co, kind, id):
    kind.remove(co, id)
    kind.add(co)


def undone_and_added_again(co, kind, id):
    """The new record has the old one's id as well as its name."""
    history.undo(co)
    kind.add(co)


async def form_on(gm, kind, id, opener, typed):
    gm.app.set_view(gm.app.opened.view())
    opener(gm.app, kind.find(history.whole(gm.app.opened).campaign, id))
    await gm.app.wait_until_idle()
    form = gm.app.screen
    assert isinstance(form, Form), gm.screen
    for field, text in typed.items():
        form.go_to(field or form.state.at)
        form.editor.value = text
        form.take_text()
    return form


@pytest.mark.parametrize("change", [renamed, removed, replaced, undone_and_added_again])
async def test_a_form_saved_twice_changes_its_own_record_or_says_why_not(stored, change):
    opened = stored(CAMPAIGN)
    co = OpenCampaign(opened.folder, "sam")
    async with drive(opened) as gm:
        for name, (kind, opener, typed) in FORMS.items():
            if kind.remove is None and change is not undone_and_added_again:
                continue
            start = len(history.log(opened))
            id = kind.add(co)
            form = await form_on(gm, kind, id, opener, typed)
            change(co, kind, id)
            before = len(history.log(opened))
            # The first save comes before the app has noticed the change, and the second after.
            for _ in range(2):
                if gm.app.screen is form:
                    form.action_submit()
                    gm.app.set_view(opened.view())
            logged, errors = history.log(opened)[before:], " ".join(form.state.error_texts())
            if change is renamed:
                names = {each for each in (OLD, NEW) if each in repr(logged)}
                assert names == {NEW}, (name, errors)
            else:
                assert not logged, name
                assert "removed or undone" in errors or f' "{OLD}"' in errors, name
            form.keep_draft = False
            form.action_close()
            await gm.app.wait_until_idle()
            while len(history.log(opened)) > start:
                history.undo(co, anyones=True)
        await gm.settle()


MENUS = {
    "character": (CHARACTER, "2{end}{enter}", "x"),
    "skill": (CHARACTER, "3{end}{enter}", "x"),
    "lesson": (CHARACTER, "3{end}i", "{enter}"),
    "item": (ITEM, "4{end}{enter}", "x"),
    "faults": (ITEM, "4{end}f", "n"),
    "stock": (STOCK, "4{tab}{tab}{end}{enter}", "x"),
    "job": (JOB, "1{end}{enter}", "x"),
    "entry": (ENTRY, "9{end}{enter}", "x"),
}


async def test_a_menu_does_nothing_to_a_record_that_has_taken_its_records_id(stored):
    opened = stored(CAMPAIGN)
    co = OpenCampaign(opened.folder, "sam")
    async with drive(opened) as gm:
        for name, (kind, opening, choice) in MENUS.items():
            id = kind.add(co)
            gm.app.set_view(opened.view())
            await gm.keys(opening)
            undone_and_added_again(co, kind, id)
            gm.app.set_view(view := opened.view())
            await gm.keys(choice)
            assert OLD in gm.line_with("been removed or undone"), name
            assert opened.revision() == view.revision, name
            history.undo(co)


async def test_a_reminder_that_falls_due_while_it_is_edited_leaves_the_next_alone(stored):
    opened = stored(CAMPAIGN)
    co = OpenCampaign(opened.folder, "sam")
    id = REMINDER.add(co)
    async with drive(opened) as gm:
        await form_on(gm, REMINDER, id, forms.schedule.edit_reminder, {"text": "Changed"})
        edits.advance(co, lambda now: now.timed[id].at + 1, auto=True)
        await gm.keys("{enter}{enter}")
        assert "Xylo" in gm.line_with("has fallen due")
        assert [each.text for each in gm.stored.reminders] == ["Launch"]


async def test_a_name_follows_a_rename_and_can_be_retyped_after_a_replacement(stored):
    opened = stored(CAMPAIGN)
    co = OpenCampaign(opened.folder, "sam")
    first = CHARACTER.add(co)
    async with drive(opened) as gm:
        await gm.keys("nWork{tab}Xy")
        edits.edit_character(co, first, {"name": NEW})
        await gm.until_seen()
        await gm.keys("{tab}{tab}{tab}1h")
        assert gm.field("Who") == NEW
        edits.remove_character(co, first)
        second = edits.add_character(co, {"name": NEW}, {"mechanics": {"rating": 9}}).value.id
        await gm.until_seen()
        await gm.keys("{enter}")
        assert "Choose again" in gm.screen and 2 not in gm.stored.jobs
        await gm.keys("Qu{enter}")
        assert gm.stored.jobs[2].order.who == second


async def test_an_undo_of_something_else_leaves_a_form_usable(stored):
    opened = stored(CAMPAIGN)
    co = OpenCampaign(opened.folder, "sam")
    id = ITEM.add(co)
    edits.adjust_purse(co, 5, "tip")
    async with drive(opened) as gm:
        await gm.keys("4{end}e{tab}10")
        history.undo(co)
        edits.edit_item(co, id, {"value": 7})
        await gm.keys("{enter}{enter}")
        assert (gm.stored.items[id].hp, gm.stored.items[id].value) == (10, 7)

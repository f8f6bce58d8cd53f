"""Forms that make house rules."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.ruleset import rulebook
from tracker.engine.ruleset.rulebook import Rule
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, filled, without
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


LIKES = {
    "mechanics": "d100, with its tasks",
    "engineering": "d20, with its tasks",
    "check": "d20, plain checks only",
}


def edit_rule(app: "TrackerApp", rule: Rule) -> None:
    """A row of a table has a field for each of its keys; any other rule has one."""
    row = rulebook.from_text(rule.value) if rule.value.startswith("{") else {}
    parts = {name: rulebook.as_text(value) for name, value in row.items()} or {"value": rule.value}
    switch = ("true", "false")
    entries = [
        Entry(name, rule.note).offer(switch if text in switch else ())
        for name, text in parts.items()
    ]

    def save(do: Doer, values: Values) -> Report[None]:
        if not row:
            return do(edits.set_rule, rule.key, values["value"])
        changed = {
            name: row[name] if text == parts[name] else rulebook.from_text(text)
            for name, text in filled(values).items()
        }
        return do(edits.set_rule, rule.key, rulebook.as_text(changed))

    app.open(
        Form(
            rule.key, entries, save, parts, preview=what_it_logs, watch=lambda now: now.house_rules
        )
    )


def new_rule(app: "TrackerApp", then: Callable[[str], object]) -> None:
    """`then` gets the new rule's key."""
    offers = [
        Offer("", "A grade", "A row in an Engineering table.", lambda: new_grade(app, then)),
        Offer("", "A skill", "One like Mechanics or Engineering.", lambda: new_skill(app, then)),
    ]
    app.open(Sheet("New house rule", ["What should the campaign gain?"], offers))


def new_grade(app: "TrackerApp", then: Callable[[str], object]) -> None:
    tasks = [name for name, task in app.campaign.rules.d20.tasks.items() if task.grades]
    entries = [
        Entry("task", "The Engineering task.").offer(tasks),
        Entry("name", "What to call the grade."),
        Entry("dc", "Its DC. Blank for no check."),
        Entry("per_level", "Added to the DC for each level of the item."),
        Entry("time", "Such as 2h, or 1d4 rounds."),
        Entry("example", "Shown beside it in the job form."),
    ]
    key = "d20.tasks.{task}.grades.{name}"
    app.open(row_form("New grade", entries, {"task": "repair"}, key, then))


def new_skill(app: "TrackerApp", then: Callable[[str], object]) -> None:
    entries = [
        Entry("name", "Such as gunsmith."),
        Entry("like", options=LIKES),
        Entry("kit", "Its usual tool, if not that skill's."),
    ]
    app.open(row_form("New skill", entries, {"like": "mechanics"}, "skills.{name}", then))


def row_form(
    heading: str, entries: list[Entry], values: Values, key: str, then: Callable[[str], object]
) -> Form:
    """The task and the name go into the key, and the other fields into the row."""

    def save(do: Doer, given: Values) -> Report[None]:
        row = filled(without(given, "task", "name"))
        return do(edits.set_rule, key.format_map(given), rulebook.as_text(row))

    form: Form = Form(
        heading, entries, save, values, then=lambda _: then(key.format_map(form.given()))
    )
    return form

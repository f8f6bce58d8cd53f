"""Forms about the campaign itself: its settings, calendar, reminders and house rules."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.desk import Report
from tracker.engine import fields
from tracker.engine.clock import Calendar
from tracker.engine.model import Campaign, Reminder
from tracker.engine.ruleset import rulebook
from tracker.engine.ruleset.rulebook import Rule
from tracker.ui.dialogs.entries import Entry, entries_of
from tracker.ui.dialogs.form import Doer, Form, Values, what_it_logs
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms.job_form import preset_options

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def settings(app: "TrackerApp") -> None:
    campaign, entries = app.campaign, entries_of(Campaign)
    entries["presets"].offer(preset_options(campaign))
    entries["shift"].hint = str(campaign.rules.time.shift)
    app.open(
        Form(
            "Settings",
            entries.values(),
            lambda do, values: do(edits.edit_campaign, values),
            fields.shown(campaign, campaign.units),
            only_changes=True,
            watch=lambda now: fields.shown(now, now.units),
            start="dice",
        )
    )


def calendar(app: "TrackerApp") -> None:
    def preview(report: Report[None]) -> list[str]:
        campaign = report.view.campaign
        return [f"The clock would read {campaign.units.moment(campaign.clock, full=True)}."]

    app.open(
        Form(
            "Calendar",
            entries_of(Calendar).values(),
            lambda do, values: do(edits.edit_calendar, values),
            fields.shown(app.campaign.calendar, app.campaign.units),
            only_changes=True,
            watch=lambda now: now.calendar,
            preview=preview,
            preview_rows=2,
        )
    )


def add_reminder(app: "TrackerApp") -> None:
    app.open(
        Form(
            "New reminder",
            entries_of(Reminder).values(),
            lambda do, values: do(edits.add_reminder, values),
        )
    )


def edit_rule(app: "TrackerApp", rule: Rule) -> None:
    """A row of a table has a field for each of its keys; any other rule has one."""
    parsed = rulebook.from_text(rule.value) if rule.value.startswith("{") else None
    parts = (
        {name: rulebook.as_text(value) for name, value in parsed.items()}
        if parsed
        else {"value": rule.value}
    )
    entries = [
        Entry(name, rule.note).offer(["true", "false"] * (text in ("true", "false")))
        for name, text in parts.items()
    ]

    def save(do: Doer, values: Values) -> Report[None]:
        if parsed is None:
            return do(edits.set_rule, rule.key, values["value"])
        row = {
            name: parsed[name] if text == parts[name] else rulebook.from_text(text)
            for name, text in values.items()
            if text
        }
        return do(edits.set_rule, rule.key, rulebook.as_text(row))

    app.open(
        Form(
            rule.key, entries, save, parts, preview=what_it_logs, watch=lambda now: now.house_rules
        )
    )


def new_rule(app: "TrackerApp", then: Callable[[str], object]) -> None:
    tasks = [name for name, task in app.campaign.rules.d20.tasks.items() if task.grades]
    likes = {
        "mechanics": "d100, with its tasks",
        "engineering": "d20, with its tasks",
        "check": "d20, plain checks only",
    }
    grade = [
        Entry("task", "The Engineering task.").offer(tasks),
        Entry("name", "What to call the grade."),
        Entry("dc", "Its DC. Blank for no check."),
        Entry("per_level", "Added to the DC for each level of the item."),
        Entry("time", "Such as 2h, or 1d4 rounds."),
        Entry("example", "Shown beside it in the job form."),
    ]
    skill = [
        Entry("name", "Such as gunsmith."),
        Entry("like", options=likes),
        Entry("kit", "Its usual tool, if not that skill's."),
    ]

    def ask(
        heading: str, entries: list[Entry], values: Values, table: Callable[[Values], str]
    ) -> None:
        def save(do: Doer, given: Values) -> Report[None]:
            row = {
                name: text for name, text in given.items() if text and name not in ("task", "name")
            }
            return do(edits.set_rule, f"{table(given)}.{given['name']}", rulebook.as_text(row))

        form = Form(
            heading,
            entries,
            save,
            values,
            then=lambda _: then(f"{table(form.values)}.{form.values['name']}"),
        )
        app.open(form)

    offers = [
        Offer(
            "",
            "A grade",
            "A row in an Engineering table.",
            lambda: ask(
                "New grade", grade, {"task": "repair"}, lambda v: f"d20.tasks.{v['task']}.grades"
            ),
        ),
        Offer(
            "",
            "A skill",
            "One that works like Mechanics or Engineering.",
            lambda: ask("New skill", skill, {"like": "mechanics"}, lambda _: "skills"),
        ),
    ]
    app.open(Sheet("New house rule", ["What should the campaign gain?"], offers))

"""Forms about the campaign itself: its settings, calendar and house rules."""

from collections.abc import Callable

from tracker.actions import calendars, edits
from tracker.actions.opened import Report
from tracker.engine.english import counted
from tracker.engine.errors import refusals_at
from tracker.engine.model import Campaign
from tracker.engine.rules import house_rules
from tracker.engine.rules.house_rules import Rule
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.fields import shown
from tracker.engine.values.names import keyword
from tracker.text import rules as rule_text
from tracker.text.events import option_text
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    fields_of,
    filled,
    logged_lines,
    main_first,
    without,
)
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms.own_tasks import task_form
from tracker.ui.host import Host

DICE = {"auto": "The tracker rolls", "ask": "The clock stops for your dice"}
DECISIONS = {
    "critical": "The best roll",
    "bad_failure": "Work goes wrong",
    "bad_design": "A design goes wrong",
    "fumble": "The worst roll",
    "die": "Physical dice",
}
LIKES = {
    "mechanics": "d100, with its tasks",
    "engineering": "d20, with its tasks",
    "check": "plain checks, on either die",
}


def offer_presets(field: FormField, campaign: Campaign) -> None:
    """Give the presets field a row for each decision, and offer that decision's answers."""
    rules = campaign.rules
    tables = rules.d100.outcomes | rules.d20.outcomes

    def answer(decision: str) -> FormField:
        rows = tables.get(keyword(decision), {})
        options = {
            name: option_text(rows[name], campaign.name_of) if name in rows else "The tracker rolls"
            for name in rules.decisions().get(keyword(decision), ())
        }
        return FormField("answer", "What happens then.", options, keywords=True)

    field.offer({name: DECISIONS.get(name, "") for name in rules.decisions()})
    field.help = "Decisions that the clock needn't stop for."
    field.second = answer


def settings(app: Host) -> None:
    campaign = app.campaign
    fields = fields_of(Campaign)
    offer_presets(fields["presets"], campaign)
    fields["dice"].offer(DICE).help = "Who rolls."
    fields["tools"].label = "Shared tools"
    fields["tools"].help = "Each tool, and how many."
    fields["shift"].hint = str(campaign.rules.time.shift)
    form = Form(
        "Settings",
        fields.values(),
        lambda run, values: run(edits.edit_campaign, values),
        shown(campaign, campaign.context),
        only_changes=True,
        watch=lambda now: shown(now, now.context),
        start="dice",
    )
    app.open(form)


def calendar(app: Host) -> None:
    def save(run: ActionRunner, values: Values) -> Report[list[str]]:
        with refusals_at("from"):
            taken, notes = calendars.source(values["from"]) if values.get("from") else (None, [])
        own = without(values, "from", "today")
        today = values.get("today", "")
        report = run(edits.edit_calendar, own, source=taken, today=today)
        return Report(report.summary, report.view, notes, report.events)

    def preview(report: Report[list[str]]) -> list[str]:
        context, notes = report.view.campaign.context, report.value
        now = f"The clock would read {context.moment(context.now, full=True)}."
        return [now, *filter(None, [calendar_summary(context.calendar)]), *notes]

    fields = fields_of(Calendar)
    fields["months"].help = "Each month, and its number of days."
    fields["leap_months"].help = "Each month that differs in a leap year, and its days then."
    fields["numbered_from"].help = "Each month that doesn't start at 1, and its first number."
    fields["start"].label = "First date"
    fields["today"] = FormField("today", "Sets today's date anew. Reminders keep their distance.")
    fields["from"] = FormField(
        "from", "The path of a Simple Calendar file, or the real calendar.", label="Take from"
    ).offer({calendars.GREGORIAN: "The real calendar"}, closed=False)
    every = main_first(fields, "from", "today", "months", "weekdays", "start", "rest_days")
    form = Form(
        "Calendar",
        # The months and weekdays of the calendar that is being replaced would mislead.
        lambda values: every[:2] if values.get("from") else every,
        save,
        shown(app.campaign.calendar, app.campaign.context),
        only_changes=True,
        watch=lambda now: now.calendar,
        preview=preview,
        start="months",
    )
    app.open(form)


def calendar_summary(calendar: Calendar) -> str:
    if not calendar.months:
        return ""
    common, leap = (sums[-1] for sums in calendar.years.days.sums)
    parts = [counted(len(calendar.years.ordinary), "month")]
    if calendar.festivals:
        parts.append(counted(len(calendar.festivals), "festival"))
    in_leap_year = f", or {leap:,} in a leap year" if leap != common else ""
    return f"{' and '.join(parts)}: {counted(common, 'day')}{in_leap_year}."


def edit_rule(app: Host, rule: Rule) -> None:
    """Open a rule's form, with a field for each key of a table's row, or one for a value."""
    row = house_rules.from_text(rule.value) if rule.value.startswith("{") else {}
    if "on" in row:
        app.open(task_form(app, lambda _: None, rule.key, row))
        return
    if row:
        parts = {name: house_rules.as_text(value) for name, value in row.items()}
    else:
        parts = {"value": rule.value}
    switch = {"true": "It applies", "false": "It doesn't"}
    fields = [
        FormField(name, rule_text.explanation(rule)).offer(switch if text in switch else ())
        for name, text in parts.items()
    ]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        if not row:
            return run(edits.set_rule, rule.key, values["value"])
        changed = {
            name: row[name] if text == parts[name] else house_rules.from_text(text)
            for name, text in filled(values).items()
        }
        return run(edits.set_rule, rule.key, house_rules.as_text(changed))

    plain = rule_text.plain_rules(app.campaign.house_rules)
    heading = next((f"{each.topic}: {each.name}" for each in plain if each.rule == rule), rule.key)
    form = Form(
        heading, fields, save, parts, preview=logged_lines, watch=lambda now: now.house_rules
    )
    app.open(form)


def new_rule(app: Host, then: Callable[[str], object]) -> None:
    """Ask which kind of house rule to add, and open its form. `then` gets the new rule's key."""
    actions = [
        MenuAction("", "A grade", "A row in an Engineering table.", lambda: new_grade(app, then)),
        MenuAction(
            "", "A skill", "One like Mechanics or Engineering.", lambda: new_skill_rule(app, then)
        ),
        MenuAction(
            "", "A task", "With an outcome for each band.", lambda: app.open(task_form(app, then))
        ),
    ]
    app.open(DetailDialog("New house rule", ["What should the campaign gain?"], actions))


def new_grade(app: Host, then: Callable[[str], object]) -> None:
    tasks = [name for name, task in app.campaign.rules.d20.tasks.items() if task.grades]
    fields = [
        FormField("task", "The Engineering task.", keywords=True).offer(tasks),
        FormField("name", "What to call the grade."),
        FormField("dc", "Its DC. Blank for no check."),
        FormField("per_level", "Added to the DC for each level of the item."),
        FormField("time", "Such as 2h, or 1d4 rounds."),
        FormField("example", "Shown beside it in the job form."),
    ]
    key = "d20.tasks.{task}.grades.{name}"
    app.open(row_form("New grade", fields, {"task": "repair"}, key, then))


def new_skill_rule(app: Host, then: Callable[[str], object]) -> None:
    fields = [
        FormField("name", "Such as gunsmith."),
        FormField("like", "The skill whose rules it follows.", LIKES, label="Works like"),
        FormField("kit", "Its usual tool, if not that skill's."),
    ]
    app.open(row_form("New skill", fields, {"like": "mechanics"}, "skills.{name}", then))


def row_form(
    heading: str, fields: list[FormField], values: Values, key: str, then: Callable[[str], object]
) -> Form:
    """A form that adds a row to a table of rules.

    The fields `task` and `name` fill in the template `key`, and the other fields make the row.
    """

    def save(run: ActionRunner, given: Values) -> Report[None]:
        row = filled(without(given, "task", "name"))
        return run(edits.set_rule, key.format_map(given), house_rules.as_text(row))

    form: Form = Form(
        heading, fields, save, values, then=lambda _: then(key.format_map(form.given()))
    )
    return form

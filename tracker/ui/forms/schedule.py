"""Forms for the schedule's entries and for reminders."""

from collections.abc import Callable

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.model import Campaign, Reminder, ScheduleEntry, Timed
from tracker.engine.values.fields import shown
from tracker.text import purse, timeline
from tracker.text import schedule as schedule_text
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DO_NOTHING, DetailDialog, MenuAction
from tracker.ui.forms.purse_fields import offer_purses
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

INTERVALS = ("1 day", "1 week", "2 weeks", "1 month")
TIMES_SHOWN = 3


def edit_entry(
    app: Host, entry: ScheduleEntry | None = None, then: Callable[[int], object] = lambda _: None
) -> None:
    """Open the form for a schedule entry, or for a new one. `then` gets the saved entry's id."""
    fields = fields_of(
        ScheduleEntry,
        (
            "text",
            "credits",
            "every",
            "at",
            "until",
            "stock",
            "purse",
            "to",
            "secret",
            "downtime_only",
        ),
    )
    fields["credits"].help = "Each time: -150 is paid, such as a fee, and 150 is received."
    offer_purses(fields["purse"], app.campaign)
    offer_purses(fields["to"], app.campaign, hint="").label = "Paid to"
    counts = {each.name: f"{each.count:,} in stock" for each in app.campaign.stock.values()}
    goods = fields["stock"].offer(counts, closed=False)
    goods.help = "What comes or goes each time. A new name is added to the stock."
    goods.second = lambda name: FormField(
        "count", f"Added to {name} each time: 5 comes in, and -2 is taken.", label="Number"
    )
    app.open(timed_form(app, ScheduleEntry, fields, entry, then))


def remove_entry(app: Host, entry: ScheduleEntry) -> None:
    """Remove a schedule entry. For a delivery, first say what is lost, and ask."""

    def remove() -> None:
        app.act(edits.remove_entry, entry.id)

    if not entry.is_delivery:
        remove()
        return
    lines = [schedule_text.forfeit_text(app.campaign, entry)]
    actions = [MenuAction("", "Remove", "", remove), DO_NOTHING]
    app.open(DetailDialog(f"Remove {entry.text}", lines, actions, [entry]))


def edit_reminder(app: Host, reminder: Reminder | None = None) -> None:
    fields = fields_of(Reminder, ("at", "text", "every", "until", "public"))
    app.open(timed_form(app, Reminder, fields, reminder, lambda _: None))


def timed_form(
    app: Host,
    kind: type[Timed],
    fields: dict[str, FormField],
    old: Timed | None,
    then: Callable[[int], object],
) -> Form:
    is_entry = kind is ScheduleEntry
    fields["every"].offer(INTERVALS, closed=False)
    fields["at"].help += " If it repeats, blank is one interval from now."

    def current(campaign: Campaign) -> Timed | None:
        return campaign.timed.get(old.id) if old else None

    def save(run: ActionRunner, values: Values) -> object:
        if old:
            return run(edits.edit_entry if is_entry else edits.edit_reminder, old.id, values)
        return run(edits.add_entry, values) if is_entry else run(edits.add_reminder, values)

    def preview(report: Report[Timed]) -> list[Line]:
        campaign = report.view.campaign
        entry = campaign.timed[(old or report.value).id]
        lines: list[Line] = [f"Due {timeline.times_text(campaign, entry, TIMES_SHOWN)}"]
        if isinstance(entry, ScheduleEntry):
            lines.insert(0, Text(schedule_text.flow_text(campaign, entry), styles.STRONG))
            verdict = purse.verdict(campaign.context, purse.outlook(campaign, entry.purse))
            lines.append(f"{campaign.name_of(entry.purse)}: {verdict}" if entry.purse else verdict)
        return lines

    return Form(
        f"{'Edit' if old else 'New'} {'schedule entry' if is_entry else 'reminder'}",
        fields.values(),
        save,
        shown(old, app.campaign.context) if old else None,
        preview=preview,
        preview_rows=3 if is_entry else 2,
        watch=current if old else None,
        then=lambda report: then((old or report.value).id),
        only_changes=bool(old),
        about=[old] if old else [],
    )

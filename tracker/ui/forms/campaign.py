"""Forms about the campaign itself: its settings, calendar and reminders."""

from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.clock import Calendar
from tracker.engine.model import Campaign, Reminder
from tracker.ui.dialogs.entries import entries_of
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.job_rows import preset_options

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
    entries = entries_of(Reminder).values()
    app.open(Form("New reminder", entries, lambda do, values: do(edits.add_reminder, values)))

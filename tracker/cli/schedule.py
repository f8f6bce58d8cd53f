"""What happens at set times: `tracker schedule` and `tracker reminder`."""

from typing import Annotated

import typer

from tracker.cli.declaring import argument, command, group
from tracker.cli.lazy import campaign_json, edits, schedule_text
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.model import Campaign, Reminder, ScheduleEntry
from tracker.engine.secrecy import is_secret_entry

schedule_commands = group("schedule", "Wages, fees, income, rations and deliveries.")
reminder_commands = group("reminder", "Moments at which the clock stops.")

Entry = Annotated[str, argument("Its number in the list, or its text.", "ENTRY")]


@command(
    schedule_commands,
    "schedule add Wages --every 1w --credits -150",
    'schedule add Freight --at "day 9 12:00" --stock "spare parts=6"',
    records=[ScheduleEntry],
)
def add_entry(session: Session, text: Annotated[str, argument("Such as Wages.")]) -> None:
    """Change the purse or the stock at a set time, once or repeating."""
    session.act(edits.add_entry, {"text": text, **session.values})


@command(schedule_commands, "schedule edit 1 --credits -200", records=[ScheduleEntry])
def edit_entry(session: Session, entry: Entry) -> None:
    """Change a schedule entry from now on.

    An empty value, such as --until "", clears that field.
    """
    session.act(edits.edit_entry, entry, session.values)


@command(schedule_commands, "schedule remove 1")
def remove_entry(session: Session, entry: Entry) -> None:
    """Remove an entry from the schedule. A delivery that was paid for is not refunded."""
    session.act(edits.remove_entry, entry)


def schedule_rows(campaign: Campaign) -> list[tuple[str, ...]]:
    return [
        (
            str(number),
            f"{each.text} (secret)" if is_secret_entry(campaign, each) else each.text,
            campaign.context.moment(each.at),
            schedule_text.change_text(campaign, each),
            schedule_text.repeat_text(campaign, each),
        )
        for number, each in enumerate(campaign.schedule, 1)
    ]


@command(schedule_commands, "schedule list", changes=False)
def list_entries(session: Session) -> None:
    """List the schedule, with each entry's next time."""
    campaign = session.opened.view().campaign
    lines = table(schedule_rows(campaign)) or ["Nothing is on the schedule."]
    session.show(campaign_json.schedule_json(campaign), lines)


@command(
    reminder_commands,
    'reminder add "day 9 08:00" "The charter calls"',
    'reminder add 2d "Market day" --every 1w',
    records=[Reminder],
)
def add_reminder(
    session: Session, at: Annotated[str, typer.Argument(metavar="MOMENT")], text: str
) -> None:
    """Add a reminder, which stops the clock at a moment, once or repeating."""
    session.act(edits.add_reminder, {"at": at, "text": text, **session.values})


@command(reminder_commands, "reminder edit 1 --every 2w", records=[Reminder])
def edit_reminder(session: Session, entry: Entry) -> None:
    """Change a reminder. An empty value, such as --every "", clears that field."""
    session.act(edits.edit_reminder, entry, session.values)


@command(reminder_commands, "reminder list", changes=False)
def list_reminders(session: Session) -> None:
    """List the reminders to come."""
    campaign = session.opened.view().campaign
    rows = [
        (
            str(number),
            campaign.context.moment(each.at),
            " ".join(each.text.split()) + (" (public)" if each.public else ""),
            schedule_text.repeat_text(campaign, each),
        )
        for number, each in enumerate(campaign.reminders, 1)
    ]
    session.show(campaign_json.reminders_json(campaign), table(rows) or ["No reminders."])


@command(reminder_commands, "reminder remove 1")
def remove_reminder(session: Session, entry: Entry) -> None:
    """Remove a reminder, so that the clock no longer stops for it."""
    session.act(edits.remove_reminder, entry)

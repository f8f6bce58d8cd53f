"""Commands for a campaign's settings, calendar and rules."""

from typing import Annotated

from tracker.cli.declaring import argument, command, flag, group, option
from tracker.cli.lazy import calendars, campaigns, edits, events
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.model import Campaign
from tracker.engine.rules import house_rules
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar

commands = group()
rule_commands = group("rule", "Set and reset house rules.")


Key = Annotated[str, argument("As `tracker rules` lists it.")]


def show_record(session: Session, record: object, campaign: Campaign) -> None:
    values = fields.shown(record, campaign.context)
    session.show(values, table([(name, value or "-") for name, value in values.items()]))


@command(commands, "settings --dice ask", "settings --tools welder=1,lathe=2", records=[Campaign])
def settings(session: Session) -> None:
    """Show or change the shift, dice, shared tools and preset decisions."""
    if session.values:
        session.act(edits.edit_campaign, session.values)
    else:
        campaign = session.opened.view().campaign
        show_record(session, campaign, campaign)


@command(
    commands,
    'calendar --months Frost=30,Thaw=28 --start "3 Frost 1207"',
    'calendar --from gregorian --today "28 February 2024"',
    records=[Calendar],
)
def calendar(
    session: Session,
    source: Annotated[
        str, option("FILE|gregorian", "A Simple Calendar file, or the real calendar.", "--from")
    ] = "",
    today: Annotated[str, option("DATE", "Set today's date anew.")] = "",
) -> None:
    """Show or change the campaign's calendar. To change today's date, use --today."""
    if session.values or source or today:
        taken, notes = calendars.source(source) if source else (None, [])
        report = edits.edit_calendar(session.opened, session.values, source=taken, today=today)
        context = report.view.campaign.context
        changes = ["The calendar is taken."] if source else map(events.line, report.events)
        now = f"The clock reads {context.moment(context.now, full=True)}."
        session.report(report, [*changes, now, *notes], notes=notes)
    else:
        campaign = session.opened.view().campaign
        show_record(session, campaign.calendar, campaign)


@command(commands, "rules", "rules near_miss", "rules --house", changes=False)
def list_rules(
    session: Session,
    search: Annotated[list[str] | None, argument("Words to look for.")] = None,
    house: Annotated[bool, flag("--house", "Only the house rules.")] = False,
) -> None:
    """List the rules in force, with rulings and house rules marked."""
    has_campaign = session.campaign or campaigns.campaigns(session.saves)
    rows = house_rules.rows(session.opened.view().campaign.house_rules if has_campaign else {})
    rows = [
        row for row in house_rules.search(rows, " ".join(search or ())) if row.house or not house
    ]
    lines = []
    for row in rows:
        mark = f"  (house rule; default: {row.default or 'none'})" if row.house else ""
        lines.append(f"{row.key} = {row.value}{mark}")
        if row.note:
            lines.append(f"    {row.note}")
    session.show(
        [row._asdict() for row in rows],
        [*lines, "[R] marks a ruling."] if rows else ["No rule matches."],
    )


@command(rule_commands, "rule set d100.near_miss 10", "rule set skills.gunsmith.like mechanics")
def set_rule(
    session: Session,
    key: Key,
    value: Annotated[str, argument('A value, or a row: { dc = 18, time = "2h" }.')],
) -> None:
    """Set a house rule. It applies to future rolls."""
    session.act(edits.set_rule, key, value)


@command(rule_commands, "rule reset d100.near_miss")
def reset_rule(session: Session, key: Key) -> None:
    """Remove a house rule, so that the default applies again."""
    session.act(edits.set_rule, key, "")

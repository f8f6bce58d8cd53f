"""Commands that show and change a campaign's settings, calendar and rules."""

from typing import Annotated

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import campaigns, edits
from tracker.cli.session import Session
from tracker.cli.wording import table
from tracker.engine import fields
from tracker.engine.clock import Calendar
from tracker.engine.model import Campaign
from tracker.engine.ruleset import rulebook

commands = group()
rules = group("Set and reset house rules.")

Key = Annotated[str, typer.Argument(help="As `tracker rules` lists it.")]


def show_record(session: Session, record: object, campaign: Campaign) -> None:
    values = fields.shown(record, campaign.units)
    session.show(values, table([(name, value or "-") for name, value in values.items()]))


@command(commands, "settings --dice ask", "settings --tools welder=1,lathe=2", records=[Campaign])
def settings(session: Session) -> None:
    """Show or change the shift, dice, shared tools and preset decisions."""
    if session.values:
        session.report(edits.edit_campaign(session.opened, session.values))
    else:
        show_record(session, campaign := session.opened.view().campaign, campaign)


@command(commands, 'calendar --months Frost=30,Thaw=28 --start "3 Frost 1207"', records=[Calendar])
def calendar(session: Session) -> None:
    """Show or change the campaign's own calendar."""
    if session.values:
        session.report(edits.edit_calendar(session.opened, session.values))
    else:
        campaign = session.opened.view().campaign
        show_record(session, campaign.calendar, campaign)


@command(commands, "rules", "rules near_miss", "rules --house", name="rules", changes=False)
def list_rules(
    session: Session,
    search: Annotated[list[str] | None, typer.Argument(help="Words to look for.")] = None,
    house: Annotated[bool, typer.Option("--house", help="Only the house rules.")] = False,
) -> None:
    """List the rules in force, with rulings and house rules marked."""
    has_campaign = session.campaign or campaigns.campaigns(session.saves)
    rows = rulebook.rows(session.opened.view().campaign.house_rules if has_campaign else {})
    rows = [row for row in rulebook.search(rows, " ".join(search or ())) if row.house or not house]
    lines = []
    for row in rows:
        mark = f"  (house rule; default: {row.default or 'none'})" if row.house else ""
        lines += [f"{row.key} = {row.value}{mark}", *([f"    {row.note}"] if row.note else [])]
    session.show(
        [row._asdict() for row in rows],
        [*lines, "[R] marks a ruling."] if rows else ["No rule matches."],
    )


@command(rules, "rule set d100.near_miss 10", "rule set skills.gunsmith.like mechanics", name="set")
def set_rule(
    session: Session,
    key: Key,
    value: Annotated[str, typer.Argument(help='A value, or a row: { dc = 18, time = "2h" }.')],
) -> None:
    """Set a house rule. It applies to future rolls."""
    session.report(edits.set_rule(session.opened, key, value))


@command(rules, "rule reset d100.near_miss")
def reset(session: Session, key: Key) -> None:
    """Go back to the default."""
    session.report(edits.set_rule(session.opened, key, ""))

"""Commands on a whole campaign: making one, its file, its settings and its rules."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.kit import Session, command, group
from tracker.cli.lazy import campaigns, edits
from tracker.cli.output import write_secrets
from tracker.cli.wording import table
from tracker.engine import fields
from tracker.engine.clock import Calendar
from tracker.engine.errors import Refusal, counted
from tracker.engine.model import Campaign
from tracker.engine.ruleset import rulebook

if TYPE_CHECKING:
    from tracker.actions.desk import Desk

commands = group()
rules = group("Set and reset house rules.")


def open_screens(session: Session, desk: "Desk | None" = None) -> None:
    if desk is None and (session.campaign or len(campaigns.campaigns(session.saves)) == 1):
        desk = session.desk
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("the screens need a terminal (over SSH, use ssh -t). Try `tracker status`.")
    from tracker.ui.app import run

    run(session.saves, desk)


def announce(session: Session, desk: "Desk", verb: str) -> None:
    campaign = desk.view().campaign
    parts = {
        "character": len(campaign.characters),
        "item": len(campaign.items),
        "open job": len(campaign.open_jobs()),
    }
    counts = ", ".join(counted(number, name) for name, number in parts.items())
    session.show(
        {"name": desk.folder.name, "path": str(desk.folder)},
        [f"{verb} {desk.folder.name} in {desk.folder}: {counts}."],
    )


@command(commands, "demo", "demo outpost", changes=False)
def demo(
    session: Session,
    example: Annotated[str, typer.Argument(help="kestrel, or outpost for a d20 crew.")] = "kestrel",
) -> None:
    """Open an example campaign, creating it if need be."""
    desk = campaigns.open_example(session.saves, example)
    if sys.stdin.isatty() and sys.stdout.isatty() and not session.as_json:
        open_screens(session, desk)
    else:
        announce(session, desk, "With no terminal to open it in, set up")


@command(commands, 'new "Far Reach" --credits 5000', records=[Campaign], changes=False)
def new(
    session: Session,
    name: Annotated[str, typer.Argument(help="The campaign's name.")],
    credits: Annotated[str, typer.Option(metavar="N", help="The opening purse.")] = "",
) -> None:
    """Create an empty campaign."""
    head = {**session.values, "name": name, "credits": credits}
    announce(session, campaigns.create(session.saves, {"campaign": head}), "Created")


@command(commands, "import crew.toml", "import crew.toml --name Trial", "import more.toml --add")
def import_(
    session: Session,
    file: Annotated[Path, typer.Argument(help="A campaign file, in TOML.")],
    name: Annotated[str, typer.Option(metavar="NAME", help="Keep it under this name.")] = "",
    add: Annotated[
        bool, typer.Option("--add", help="Add its characters, items and jobs to a campaign.")
    ] = False,
) -> None:
    """Create a campaign from a file, or add to one. It never overwrites."""
    if add and name:
        raise Refusal("it names a new campaign. With --add, pick the campaign with -c.", "--name")
    if add:
        report = campaigns.import_more(session.desk, file)
        session.report(report, [f"{report.summary}."], added=report.value)
    else:
        announce(session, campaigns.import_file(session.saves, file, name), "Imported")


@command(commands, "export --output kestrel.toml", changes=False)
def export(
    session: Session,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A private file.")
    ] = None,
) -> None:
    """Write the whole campaign as TOML, secrets included."""
    if output is None:
        write_secrets(campaigns.export(session.desk))
    else:
        campaigns.export_to(session.desk, output)
        session.show({"path": str(output)}, [f"Exported to {output}."])


@command(commands, "csv characters", "csv ledger --output ledger.csv", changes=False)
def csv(
    session: Session,
    sheet: Annotated[str, typer.Argument(help="log, ledger or characters.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A private file.")
    ] = None,
) -> None:
    """Write a table for a spreadsheet, secrets included."""
    if output is None:
        write_secrets(campaigns.sheet(session.desk, sheet))
    else:
        campaigns.sheet_to(session.desk, sheet, output)
        session.show({"path": str(output)}, [f"Saved {output}."])


@command(commands, "list", name="list", changes=False)
def list_campaigns(session: Session) -> None:
    """List the campaigns."""
    names = campaigns.campaigns(session.saves)
    session.show(names, names or [f"There is no campaign in {session.saves}."])


def show_record(session: Session, record: object, campaign: Campaign) -> None:
    values = fields.shown(record, campaign.units)
    session.show(values, table([(name, value or "-") for name, value in values.items()]))


@command(commands, "settings --dice ask", "settings --tools welder=1,lathe=2", records=[Campaign])
def settings(session: Session) -> None:
    """Show or change the shift, dice, shared tools and preset decisions."""
    if session.values:
        session.report(edits.edit_campaign(session.desk, session.values))
    else:
        show_record(session, campaign := session.desk.view().campaign, campaign)


@command(commands, 'calendar --months Frost=30,Thaw=28 --start "3 Frost 1207"', records=[Calendar])
def calendar(session: Session) -> None:
    """Show or change the campaign's own calendar."""
    if session.values:
        session.report(edits.edit_calendar(session.desk, session.values))
    else:
        campaign = session.desk.view().campaign
        show_record(session, campaign.calendar, campaign)


Key = Annotated[str, typer.Argument(help="As `tracker rules` lists it.")]


@command(commands, "rules", "rules near_miss", "rules --house", name="rules", changes=False)
def list_rules(
    session: Session,
    search: Annotated[list[str] | None, typer.Argument(help="Words to look for.")] = None,
    house: Annotated[bool, typer.Option("--house", help="Only the house rules.")] = False,
) -> None:
    """List the rules in force, with rulings and house rules marked."""
    has_campaign = session.campaign or campaigns.campaigns(session.saves)
    rows = rulebook.rows(session.desk.view().campaign.house_rules if has_campaign else {})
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
    session.report(edits.set_rule(session.desk, key, value))


@command(rules, "rule reset d100.near_miss")
def reset(session: Session, key: Key) -> None:
    """Go back to the default."""
    session.report(edits.set_rule(session.desk, key, ""))

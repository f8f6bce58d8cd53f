"""Commands that open, make, import and export a whole campaign."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.declaring import PrivateFile, command, group
from tracker.cli.lazy import campaigns
from tracker.cli.output import write_secrets
from tracker.cli.session import Session
from tracker.engine.errors import Refusal, counted
from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.actions.opened import OpenCampaign

commands = group()


def open_screens(session: Session, opened: "OpenCampaign | None" = None) -> None:
    if opened is None and (session.campaign or len(campaigns.campaigns(session.saves)) == 1):
        opened = session.opened
    if not session.has_terminal:
        raise Refusal("the screens need a terminal (over SSH, use ssh -t). Try `tracker status`.")
    from tracker.ui.app import run

    run(session.saves, opened)


def announce(session: Session, opened: "OpenCampaign", verb: str) -> None:
    campaign = opened.view().campaign
    parts = {
        "character": len(campaign.characters),
        "item": len(campaign.items),
        "open job": len(campaign.open_jobs()),
    }
    counts = ", ".join(counted(number, name) for name, number in parts.items())
    session.show(
        {"name": opened.folder.name, "path": str(opened.folder)},
        [f"{verb} {opened.folder.name} in {opened.folder}: {counts}."],
        saved=True,
    )


@command(commands, "demo", "demo outpost", changes=False)
def demo(
    session: Session,
    example: Annotated[str, typer.Argument(help="kestrel, or outpost for a d20 crew.")] = "kestrel",
) -> None:
    """Open an example campaign, creating it if need be."""
    opened = campaigns.open_example(session.saves, example)
    if session.has_terminal and not session.as_json:
        open_screens(session, opened)
    else:
        announce(session, opened, "With no terminal to open it in, set up")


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
        report = campaigns.import_more(session.opened, file)
        session.report(report, [f"{report.summary}."], added=report.value)
    else:
        announce(session, campaigns.import_file(session.saves, file, name), "Imported")


@command(commands, "export --output kestrel.toml", changes=False)
def export(session: Session, output: PrivateFile = None) -> None:
    """Write the whole campaign as TOML, secrets included."""
    if output is None:
        write_secrets(campaigns.export(session.opened))
    else:
        campaigns.export_to(session.opened, output)
        session.show({"path": str(output)}, [f"Exported to {output}."])


@command(commands, "csv characters", "csv ledger --output ledger.csv", changes=False)
def csv(
    session: Session,
    sheet: Annotated[str, typer.Argument(help="log, ledger or characters.")],
    output: PrivateFile = None,
) -> None:
    """Write a table for a spreadsheet, secrets included."""
    if output is None:
        write_secrets(campaigns.sheet(session.opened, sheet))
    else:
        campaigns.sheet_to(session.opened, sheet, output)
        session.show({"path": str(output)}, [f"Saved {output}."])


@command(commands, "list", name="list", changes=False)
def list_campaigns(session: Session) -> None:
    """List the campaigns."""
    names = campaigns.campaigns(session.saves)
    session.show(names, names or [f"There is no campaign in {session.saves}."])

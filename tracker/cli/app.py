"""The `tracker` command: its groups, and the one place where errors are printed."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tracker import __version__
from tracker.cli import (
    campaigns,
    characters,
    forecasting,
    jobs,
    reports,
    sharing,
    skills,
    time,
    workshop,
)
from tracker.cli.kit import AsJson, Saves, Session, Which
from tracker.engine.errors import Refusal, advice_for, printable

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExamples:\n  tracker demo\n  tracker advance 1w\n  tracker job add --help",
)
for module in (campaigns, reports, time, forecasting, sharing):
    app.add_typer(module.commands)
for name, commands in {
    "job": jobs.commands,
    "character": characters.commands,
    "skill": skills.commands,
    "item": workshop.items,
    "fault": workshop.faults,
    "purse": workshop.purse,
    "reminder": time.reminders,
    "rule": campaigns.rules,
}.items():
    app.add_typer(commands, name=name)


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    which: Which = None,
    saves: Saves = None,
    as_json: AsJson = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Run a crew's downtime between games. With no command, open the screens."""
    if version:
        print(f"downtime-tracker {__version__}")
        raise typer.Exit
    from_environment = os.environ.get("TRACKER_SAVES")
    saves = saves or (Path(from_environment) if from_environment else None)
    context.obj = Session(saves, which or os.environ.get("TRACKER_CAMPAIGN"), as_json)
    if context.invoked_subcommand is None:
        campaigns.open_screens(context.obj)


def run() -> None:
    try:
        app(prog_name="tracker")
    except Refusal as refusal:
        fail(*map(str, refusal.problems))
    except OSError as error:
        fail(f"{error.filename}: {advice_for(error)}" if error.filename else advice_for(error))


def fail(*lines: str) -> None:
    text = lines[0] if len(lines) == 1 else "\n  ".join((f"{len(lines)} problems:", *lines))
    print("\n".join(map(printable, f"tracker: {text}".split("\n"))), file=sys.stderr)
    sys.exit(1)

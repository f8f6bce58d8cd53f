"""Commands that back a campaign up and restore it."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.declaring import Yes, command, group
from tracker.cli.lazy import backups
from tracker.cli.session import Session
from tracker.cli.wording import table
from tracker.engine.reports.explain import brief

commands = group()


@command(commands, "backup", "backup --output ~/kestrel.db", changes=False)
def backup(
    session: Session,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A new, private file.")
    ] = None,
) -> None:
    """Back the campaign up now, with its undo history. This backup is never thinned out."""
    path = backups.back_up(session.opened, output)
    session.show({"name": path.name, "path": str(path)}, [f"Backed up to {path}."])


@command(commands, "backups", name="backups", changes=False)
def list_backups(session: Session) -> None:
    """List the backups, the newest first, each with the last action that it holds."""
    found = backups.listed(session.opened)
    rows = [(b.name, f"{b.made:%Y-%m-%d %H:%M}", brief(b.after) or "can't be read") for b in found]
    session.show(
        [each._asdict() | {"made": each.made.isoformat()} for each in found],
        table(rows) or ["There is no backup yet. Make one with `tracker backup`."],
    )


@command(commands, "restore", "restore ~/kestrel.db", changes=False)
def restore(
    session: Session,
    name: Annotated[
        str, typer.Argument(metavar="[BACKUP]", help="A name or a file. By default the newest.")
    ] = "",
    yes: Yes = False,
) -> None:
    """Bring a backup back. What it replaces is backed up first."""
    if not name:
        newest = backups.newest_sound(session.opened)
        question = f"The newest backup is from {newest.made:%Y-%m-%d %H:%M}, after: {newest.after}."
        session.confirm(question, yes=yes)
        name = newest.name
    report = backups.restore(session.opened, name)
    session.report(report, replaced=report.value and str(report.value))

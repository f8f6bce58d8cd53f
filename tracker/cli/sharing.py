"""`tracker share`: opening a campaign to co-GMs."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import sharing
from tracker.cli.session import Session
from tracker.engine.errors import Refusal

commands = group()


@command(commands, "share gms", "share gms --move /srv/downtime", "share --close", changes=False)
def share(
    session: Session,
    name: Annotated[
        str, typer.Argument(metavar="[GROUP]", help="A Unix group of GMs, never of players.")
    ] = "",
    move: Annotated[
        Path | None, typer.Option(metavar="DIR", help="First move the campaign into this folder.")
    ] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="The group has another way in, such as an ACL.")
    ] = False,
    close: Annotated[bool, typer.Option("--close", help="Make it private again.")] = False,
) -> None:
    """Open the campaign to a Unix group of co-GMs, or close it. Alone, say who has it."""
    if (close and name) or (move and not name):
        raise Refusal("give either a group, with or without --move, or --close.")
    opened = session.opened
    if close:
        sharing.make_private(opened)
    elif name:
        open_to(session, name, move, anyway=anyway)
    path, shared = opened.folder.resolve(), sharing.shared_with(opened)
    lines = [
        f"{path.name} is shared with the group {shared}, secrets and all.",
        f"They open it with: tracker -c {shlex.quote(str(path))}",
    ]
    session.show(
        {"group": shared or None, "path": str(path)},
        lines if shared else [f"{path.name} is private."],
    )


def open_to(session: Session, name: str, move: Path | None, *, anyway: bool) -> None:
    try:
        sharing.share(session.opened, name, move, anyway=anyway)
    except sharing.KeptOut as kept_out:
        question = f"{kept_out} Move the campaign to which folder? (Enter leaves it as it is.)"
        if sys.stdin.isatty() and (
            answer := typer.prompt(question, "", show_default=False, err=True)
        ):
            open_to(session, name, Path(answer.strip()), anyway=anyway)
            return
        advice = f"Move the campaign where they can reach it: tracker share {name} --move DIR"
        raise Refusal(f"{kept_out} Nothing was changed. {advice}") from None

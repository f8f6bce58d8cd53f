"""Commands for a whole campaign: opening, importing, exporting, backing up and sharing it."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.declaring import PrivateFile, Yes, argument, command, flag, group, option
from tracker.cli.lazy import backups, campaigns, events, sharing
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.english import counted, listed, quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.actions.imports import Imported
    from tracker.actions.opened import OpenCampaign

commands = group()


def open_screens(session: Session, opened: "OpenCampaign | None" = None) -> None:
    # `actions.campaigns` is avoided here, since it loads all that importing a file needs.
    from tracker.actions.opened import campaigns as names_in

    if opened is None and (session.campaign or len(names_in(session.saves)) == 1):
        opened = session.opened
    if not session.has_terminal:
        raise Refusal("the screens need a terminal (over SSH, use ssh -t). Try `tracker status`.")
    if opened:
        opened.upgrade()
    session.progress.stop()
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
    example: Annotated[str, argument("kestrel, or outpost for a d20 crew.")] = "kestrel",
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
    name: Annotated[str, argument("The campaign's name.")],
    credits: Annotated[str, option("N", "The opening purse.")] = "",
) -> None:
    """Create an empty campaign."""
    head = {**session.values, "name": name, "credits": credits}
    announce(session, campaigns.create(session.saves, {"campaign": head}), "Created")


@command(commands, "import crew.toml", "import crew.toml --name Trial", "import crew.csv --add")
def import_(
    session: Session,
    file: Annotated[
        Path,
        argument("A campaign in TOML, a sheet in CSV, Markdown or xlsx, or - for standard input."),
    ],
    name: Annotated[str, option("NAME", "Keep it under this name.")] = "",
    add: Annotated[
        bool, flag("--add", "Add its characters, items, stock and jobs to a campaign.")
    ] = False,
    update: Annotated[
        bool, flag("--update", "Change the records whose names the campaign has already.")
    ] = False,
    holds: Annotated[
        str, option("T", "What a sheet holds: characters, items, stock or jobs.", "--table")
    ] = "",
    sheet: Annotated[str, option("S", "Which of several sheets, by name or number.")] = "",
    columns: Annotated[
        list[str] | None,
        option("HEADER=KEY", "What a column is. With no KEY it is left out.", "--column"),
    ] = None,
    encoding: Annotated[str, option("E", "The text's encoding, such as cp1250.")] = "",
    wage_every: Annotated[
        str, option("TIME", "How often wages are paid, if the sheet doesn't say.")
    ] = "",
) -> None:
    """Create a campaign from a file, or with --add put a file's records into a campaign.

    Nothing is overwritten without --update.
    """
    if add and name:
        raise Refusal("it names a new campaign. With --add, pick the campaign with -c.", "--name")
    if not add and (update or holds or sheet or columns or encoding or wage_every):
        raise Refusal(
            "--update, --table, --sheet, --column, --encoding and --wage-every need --add too."
        )
    if not add:
        announce(session, campaigns.import_file(session.saves, file, name), "Imported")
        return
    from tracker.actions import imports
    from tracker.files.sheets.columns import Choices

    choices = Choices(sheet, holds, dict(map(header_and_key, columns or ())), update, wage_every)
    given = imports.load(file, encoding)
    try:
        report = imports.add(session.opened, given, choices)
    except imports.PeriodNeeded as needed:
        if not sys.stdin.isatty():
            raise
        with session.progress.paused():
            period = typer.prompt(f"{needed.QUESTION} Every day, week or month", err=True)
        report = imports.add(session.opened, given, replace(choices, wage_every=period))
    imported = report.value
    lines = [f"{report.summary}.", *imported.results, *imported.notes, *column_advice(imported)]
    session.report(
        report, lines, added=imported.added, updated=imported.updated, left_out=imported.left_out
    )


def column_advice(imported: "Imported") -> Iterator[str]:
    if imported.left_out:
        yield f'To keep a column, say what it is: --column "{imported.left_out[0]}=gm_note".'
    if imported.possible_skills:
        header = imported.possible_skills[0]
        yield f'To make one a skill, which players see: --column "{header}={header} skill".'


def header_and_key(text: str) -> tuple[str, str]:
    header, equals, key = text.rpartition("=")
    if not equals:
        raise Refusal(f'{quote(text)} lacks its key. Write it as "Current=hp".', "--column")
    return header, key


@command(commands, "export --output kestrel.toml", changes=False)
def export(session: Session, output: PrivateFile = None) -> None:
    """Write the whole campaign as TOML, secrets included."""
    if output is None:
        session.show_secrets(campaigns.export(session.opened))
    else:
        campaigns.export_to(session.opened, output)
        session.show({"path": str(output)}, [f"Exported to {output}."])


@command(commands, "csv characters", "csv ledger --output ledger.csv", changes=False)
def csv(
    session: Session,
    sheet: Annotated[str, argument("log, ledger, characters, stock or schedule.")],
    output: PrivateFile = None,
) -> None:
    """Write a table for a spreadsheet, secrets included."""
    if output is None:
        session.show_secrets(campaigns.sheet(session.opened, sheet))
    else:
        campaigns.sheet_to(session.opened, sheet, output)
        session.show({"path": str(output)}, [f"Saved {output}."])


@command(commands, "list", changes=False)
def list_campaigns(session: Session) -> None:
    """List the campaigns."""
    names = campaigns.campaigns(session.saves)
    session.show(names, names or [f"There is no campaign in {session.saves}."])


@command(commands, "backup", "backup --output ~/kestrel.db", changes=False)
def backup(
    session: Session,
    output: Annotated[Path | None, option("FILE", "A new, private file.", "--output", "-o")] = None,
) -> None:
    """Back the campaign up now, with its undo history. This backup is never deleted."""
    path = backups.back_up(session.opened, output)
    session.show({"name": path.name, "path": str(path)}, [f"Backed up to {path}."])


@command(commands, "backups", changes=False)
def list_backups(session: Session) -> None:
    """List the backups, the newest first, each with the last action that it holds."""
    found = backups.listed(session.opened)
    rows = [
        (b.name, f"{b.made:%Y-%m-%d %H:%M}", events.brief(b.after) or "can't be read")
        for b in found
    ]
    session.show(
        [each._asdict() | {"made": each.made.isoformat()} for each in found],
        table(rows) or ["There is no backup yet. Make one with `tracker backup`."],
    )


@command(commands, "restore", "restore ~/kestrel.db", changes=False)
def restore(
    session: Session,
    name: Annotated[str, argument("A name or a file. By default the newest.", "[BACKUP]")] = "",
    yes: Yes = False,
) -> None:
    """Replace the campaign with a backup. The campaign as it is now is backed up first."""
    if not name:
        newest = backups.newest_sound(session.opened)
        question = f"The newest backup is from {newest.made:%Y-%m-%d %H:%M}, after: {newest.after}."
        session.confirm(question, yes=yes)
        name = newest.name
    report = backups.restore(session.opened, name)
    session.report(report, replaced=str(report.value) if report.value else None)


@command(commands, "share gms", "share gms --move /srv/downtime", "share --close", changes=False)
def share(
    session: Session,
    name: Annotated[str, argument("A Unix group of GMs, never of players.", "[GROUP]")] = "",
    move: Annotated[Path | None, option("DIR", "First move the campaign into this folder.")] = None,
    anyway: Annotated[
        bool, flag("--anyway", "The group has a way in that its permissions don't show.")
    ] = False,
    close: Annotated[bool, flag("--close", "Make it private again.")] = False,
) -> None:
    """Share the campaign with a Unix group of co-GMs. With no group, show who can open it."""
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
    if everyone := sharing.is_open_to_all(opened):
        lines = [f"Every account can read {path.name}. Run `tracker share --close`."]
    elif not shared:
        lines = []
    if by_acl := sharing.admitted_by_acl(opened):
        again = f"tracker share {shlex.quote(shared) if shared else '--close'}"
        whom = listed((f"the {each}" for each in by_acl), "and")
        lines.append(f"An ACL opens {path.name} to {whom}. Run `{again}` to remove it.")
    session.show(
        {"group": shared or None, "everyone": everyone, "acl": by_acl, "path": str(path)},
        lines or [f"{path.name} is private."],
    )


def open_to(session: Session, name: str, move: Path | None, *, anyway: bool) -> None:
    try:
        sharing.share(session.opened, name, move, anyway=anyway)
    except sharing.KeptOut as kept_out:
        question = f"{kept_out} Move the campaign to which folder? (Enter leaves it as it is.)"
        answer = ""
        if sys.stdin.isatty():
            with session.progress.paused():
                answer = typer.prompt(question, "", show_default=False, err=True)
        if answer:
            open_to(session, name, Path(answer.strip()), anyway=anyway)
            return
        advice = f"Move the campaign where they can reach it: tracker share {name} --move DIR"
        raise Refusal(f"{kept_out} Nothing was changed. {advice}") from None

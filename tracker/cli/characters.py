"""`tracker character`."""

from typing import Annotated

import typer

from tracker.cli.declaring import CancelJobs, Reason, Who, command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session
from tracker.engine.model import Character
from tracker.engine.reports import outlook, summaries
from tracker.engine.reports.status import character_json

commands = group("Add, change, retire and remove characters.")

Successor = Annotated[
    str, typer.Option("--jobs-to", metavar="WHO", help="Who takes over their open jobs.")
]


@command(
    commands,
    "character add Fay --skill mechanics=45",
    "character add Gus --skill engineering=7",
    records=[Character],
)
def add(
    session: Session,
    name: Annotated[str, typer.Argument(help="A name that no other character has.")],
    skill: Annotated[
        list[str] | None, typer.Option(metavar="SKILL=N", help="A Rating or a bonus.")
    ] = None,
) -> None:
    """Add a character. Unless --tools says otherwise, they start with their skill's kit."""
    skills = edits.read_scores(session.opened.view().campaign, ",".join(skill or ()))
    session.report(edits.add_character(session.opened, {"name": name, **session.values}, skills))


@command(
    commands,
    'character edit Bo --away "day 5 08:00"',
    "character edit Bo --name Bosun",
    records=[Character],
)
def edit(session: Session, who: Who, reason: Reason = "") -> None:
    """Change or rename a character. An empty value clears a key."""
    session.report(edits.edit_character(session.opened, who, session.values, reason))


@command(commands, "character show Ada", changes=False)
def show(session: Session, who: Who) -> None:
    """Show a character's sheet."""
    campaign = session.opened.view().campaign
    character = campaign.character(who)
    doing = outlook.activities(campaign)[character.name]
    lines = [f"{character.name} · {doing}", *summaries.character_facts(campaign, character)]
    session.show(character_json(character, doing), lines)


@command(commands, "character retire Cy --jobs-to Ada")
def retire(
    session: Session, who: Who, successor: Successor = "", cancel_jobs: CancelJobs = False
) -> None:
    """Take a character off the crew. Their sheet and history stay."""
    session.report(edits.retire_character(session.opened, who, successor, cancel_jobs=cancel_jobs))


@command(commands, "character recall Cy")
def recall(session: Session, who: Who) -> None:
    """Bring a retired character back."""
    session.report(edits.recall_character(session.opened, who))


@command(commands, "character remove Cy --cancel-jobs")
def remove(
    session: Session, who: Who, successor: Successor = "", cancel_jobs: CancelJobs = False
) -> None:
    """Remove a character. The log keeps their name."""
    session.report(edits.remove_character(session.opened, who, successor, cancel_jobs=cancel_jobs))

"""`tracker skill`."""

from typing import Annotated

import typer

from tracker.cli.declaring import Reason, Who, command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session
from tracker.engine.model import D20Skill, D100Skill

commands = group("Raise, train, specialise and convert skills.")

SkillName = Annotated[str, typer.Argument(metavar="SKILL", help="Such as mechanics.")]
Points = Annotated[str, typer.Argument(help="A whole number of points.")]
Focus = Annotated[str, typer.Argument(help="Its subject, such as engines.")]


@command(commands, "skill raise Bo mechanics 2", "skill raise Dee mechanics 3 --focus intakes")
def raise_(
    session: Session,
    who: Who,
    skill: SkillName,
    points: Points,
    focus: Annotated[
        str, typer.Option(metavar="F", help="Raise this Speciality or Specific.")
    ] = "",
    ranks: Annotated[
        bool, typer.Option("--ranks", help="For a d20 skill: add as many ranks too.")
    ] = False,
    reason: Reason = "",
) -> None:
    """Add points to a Rating or a bonus."""
    session.report(
        edits.raise_skill(session.opened, who, skill, points, focus, ranks=ranks, reason=reason)
    )


@command(commands, "skill train Bo mechanics")
def train(session: Session, who: Who, skill: SkillName, reason: Reason = "") -> None:
    """Grant formal training, which lifts the self-taught cap."""
    session.report(edits.train_skill(session.opened, who, skill, reason))


@command(commands, "skill specialise Cy mechanics engines")
def specialise(
    session: Session, who: Who, skill: SkillName, focus: Focus, reason: Reason = ""
) -> None:
    """Give up base points for a Speciality."""
    session.report(edits.specialise_skill(session.opened, who, skill, focus, reason))


@command(commands, "skill convert Bo mechanics pumps 4")
def convert(
    session: Session, who: Who, skill: SkillName, focus: Focus, points: Points, reason: Reason = ""
) -> None:
    """Turn base points into a Specific."""
    session.report(edits.convert_skill(session.opened, who, skill, focus, points, reason))


@command(
    commands,
    "skill set Eli stealth --bonus 5",
    'skill set Ada mechanics --rating 80 --reason "typo"',
    records=[D100Skill, D20Skill],
)
def set_(session: Session, who: Who, skill: SkillName, reason: Reason = "") -> None:
    """Add a skill, or override its numbers."""
    session.report(edits.set_skill(session.opened, who, skill, session.values, reason))


@command(commands, "skill remove Eli stealth")
def remove(session: Session, who: Who, skill: SkillName) -> None:
    """Take a skill off a character's sheet."""
    session.report(edits.remove_skill(session.opened, who, skill))

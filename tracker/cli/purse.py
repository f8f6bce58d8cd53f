"""`tracker purse`."""

from typing import Annotated

import typer

from tracker.cli.declaring import Reason, command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session

commands = group("Enter income and expenses.")

Amount = Annotated[str, typer.Argument(help="In credits.")]
Secret = Annotated[
    bool, typer.Option("--secret", help="Players see the purse change, but not why.")
]


@command(commands, 'purse add 2500 --reason "sold the cargo"')
def add(session: Session, amount: Amount, reason: Reason = "", secret: Secret = False) -> None:
    """Enter income."""
    session.report(edits.adjust_purse(session.opened, amount, reason, secret=secret))


@command(commands, 'purse spend 300 --reason "docking fees"')
def spend(session: Session, amount: Amount, reason: Reason = "", secret: Secret = False) -> None:
    """Enter an expense."""
    session.report(edits.adjust_purse(session.opened, amount, reason, secret=secret, spend=True))


@command(commands, 'purse set 9000 --reason "recount"')
def set_(session: Session, amount: Amount, reason: Reason = "", secret: Secret = False) -> None:
    """Override the balance. The difference goes in the ledger."""
    session.report(edits.set_purse(session.opened, amount, reason, secret=secret))

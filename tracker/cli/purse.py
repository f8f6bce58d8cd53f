"""`tracker purse`."""

from typing import Annotated

from tracker.cli.declaring import Reason, argument, command, flag, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session

purse_commands = group("purse", "Enter income and expenses.")
Amount = Annotated[str, argument("In credits.")]
Secret = Annotated[bool, flag("--secret", "Players see the purse change, but not why.")]


@command(purse_commands, 'purse add 2500 --reason "sold the cargo"')
def add_income(
    session: Session, amount: Amount, reason: Reason = "", secret: Secret = False
) -> None:
    """Enter income."""
    session.act(edits.adjust_purse, amount, reason, secret=secret)


@command(purse_commands, 'purse spend 300 --reason "docking fees"')
def add_expense(
    session: Session, amount: Amount, reason: Reason = "", secret: Secret = False
) -> None:
    """Enter an expense."""
    session.act(edits.adjust_purse, amount, reason, secret=secret, spend=True)


@command(purse_commands, 'purse set 9000 --reason "recount"')
def set_purse(
    session: Session, amount: Amount, reason: Reason = "", secret: Secret = False
) -> None:
    """Override the balance. The difference goes in the ledger."""
    session.act(edits.set_purse, amount, reason, secret=secret)

"""`tracker purse`."""

from typing import Annotated

from tracker.cli.declaring import Purse, Reason, argument, command, flag, group, option
from tracker.cli.lazy import campaign_json, edits, records
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.english import credits_text
from tracker.engine.values.goods import PARTY

purse_commands = group("purse", "Enter income and expenses, give, lend and split credits.")

Amount = Annotated[str, argument("In credits.")]
Secret = Annotated[bool, flag("--secret", "Players see the purse change, but not why.")]


@command(purse_commands, 'purse add 2500 --reason "sold the cargo"', "purse add 1000 --purse Ada")
def add_income(
    session: Session, amount: Amount, purse: Purse = "", reason: Reason = "", secret: Secret = False
) -> None:
    """Add income to the party's purse, or with --purse to a character's."""
    session.act(edits.adjust_purse, amount, reason, purse=purse, secret=secret)


@command(purse_commands, 'purse spend 300 --reason "docking fees"')
def add_expense(
    session: Session, amount: Amount, purse: Purse = "", reason: Reason = "", secret: Secret = False
) -> None:
    """Take an expense from the party's purse, or with --purse from a character's."""
    session.act(edits.adjust_purse, amount, reason, purse=purse, secret=secret, spend=True)


@command(purse_commands, 'purse set 9000 --reason "recount"')
def set_purse(
    session: Session, amount: Amount, purse: Purse = "", reason: Reason = "", secret: Secret = False
) -> None:
    """Set a purse's balance. The difference goes in the ledger."""
    session.act(edits.set_purse, amount, reason, purse=purse, secret=secret)


@command(purse_commands, "purse give 400 --to Ada", "purse give 200 --from Ada --to Bo --loan")
def give(
    session: Session,
    amount: Amount,
    giver: Annotated[str, option("WHO", "Who gives it. By default the party.", "--from")] = "",
    receiver: Annotated[str, option("WHO", "Who gets it. By default the party.", "--to")] = "",
    loan: Annotated[bool, flag("--loan", "The receiver owes it back.")] = False,
    repay: Annotated[bool, flag("--repay", "It pays off what the giver owes.")] = False,
    reason: Reason = "",
) -> None:
    """Move credits from one purse to another."""
    report = edits.give_credits(
        session.opened, amount, giver, receiver, reason, loan=loan, repay=repay
    )
    campaign = report.view.campaign
    debts = records.debt_texts(campaign, report.events[0].purse) if loan or repay else []
    session.report(report, [report.summary, *debts], debts=campaign_json.debts_json(campaign))


@command(purse_commands, "purse split 1000", "purse split 900 --among Ada,Bo")
def split(
    session: Session,
    amount: Amount,
    among: Annotated[
        list[str] | None, option("A,B", "By default those who go on adventures.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Give characters equal shares of an amount from the party's purse.

    Any remainder stays there.
    """
    report = edits.split_credits(session.opened, amount, ",".join(among or ()), reason)
    session.report(report, [report.summary])


@command(purse_commands, "purse list", changes=False)
def list_purses(session: Session) -> None:
    """List what each purse holds, and who owes whom."""
    campaign = session.opened.view().campaign
    rows = table(
        [
            (campaign.purse_name(id), credits_text(campaign.holder_of(id).credits))
            for id in (PARTY, *campaign.characters)
        ]
    )
    session.show(campaign_json.purses_json(campaign), [*rows, *records.debt_texts(campaign)])

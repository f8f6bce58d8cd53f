"""Commands that read the log and take actions back."""

from datetime import datetime
from typing import Annotated

from tracker.cli.declaring import Yes, argument, command, flag, group, option
from tracker.cli.lazy import campaign_json, events, history
from tracker.cli.output import table
from tracker.cli.session import Session

commands = group()


@command(commands, "log --last 20", "log --who Ada --search fumble", "log --ledger", changes=False)
def log(
    session: Session,
    who: Annotated[str, option("NAME", "Only this character's lines.")] = "",
    item: Annotated[str, option("NAME", "Only this item's lines.")] = "",
    job: Annotated[str, option("JOB", "Only this job's lines.")] = "",
    search: Annotated[str, option("TEXT", "Only lines with these words.")] = "",
    ledger: Annotated[bool, flag("--ledger", "Only what changed a purse.")] = False,
    purse: Annotated[str, option("WHO", "Only the ledger of this purse, or of party.")] = "",
    last: Annotated[int | None, option("N", "Only the last N lines.", min=1, max=10**12)] = None,
    csv: Annotated[bool, flag("--csv", "Print CSV for a spreadsheet.")] = False,
) -> None:
    """Show what happened, with the arithmetic of each roll."""
    opened = session.opened
    ledger = ledger or bool(purse)
    campaign = opened.view().campaign
    wanted = history.LogFilter(
        who=history.ids_named(opened, campaign, "who", who),
        item=history.ids_named(opened, campaign, "item", item),
        job=history.job(opened, job)[1].number if job else None,
        text=search,
        ledger=ledger,
        purse=history.purse_named(opened, campaign, purse),
    )
    found = history.log(opened, wanted, last)
    context = campaign.context
    if csv:
        from tracker.files import spreadsheet

        session.show_secrets(spreadsheet.log(found, context, ledger=ledger))
        return
    if session.as_json:
        session.show([campaign_json.event_json(event) for event in found], ())
        return
    lines = []
    for event in found:
        account = f"  [{event.account}]" if event.account else ""
        lines.append(f"{event.number:>4}  {events.stamped(event, context)}{account}")
        if event.roll or ledger:
            lines += [f"{'':8}{detail}" for detail in events.details(event)]
    session.show(None, lines or ["Nothing in the log matches."])


@command(commands, "history", changes=False)
def journal(
    session: Session, last: Annotated[int, option("N", "How many.", min=1, max=10**12)] = 20
) -> None:
    """Show who did, undid and redid what, and when."""
    entries = history.journal(session.opened, last)[::-1]
    rows = [
        (str(e.revision), f"{datetime.fromtimestamp(e.time):%Y-%m-%d %H:%M}", e.account, e.what)
        for e in entries
    ]
    session.show([entry._asdict() for entry in entries], table(rows))


@command(commands, "undo")
def undo(session: Session, yes: Yes = False) -> None:
    """Take back the last action. If another GM made it, you are asked first."""
    revision = session.opened.revision()
    try:
        report = history.undo(session.opened, anyones=yes)
    except history.SomeoneElses as refusal:
        session.confirm(str(refusal), yes=False)
        report = history.undo(session.opened.based_on(revision), anyones=True)
    session.report(report)


@command(commands, "redo")
def redo(session: Session) -> None:
    """Bring back the action that was last undone."""
    session.act(history.redo)


@command(commands, "rewind 42", "rewind 42 --yes")
def rewind(
    session: Session,
    line: Annotated[int, argument("A line's number in `tracker log`.")],
    yes: Yes = False,
) -> None:
    """Put the campaign back to just before a line of the log.

    You see what would be lost first, and `tracker undo` takes the rewind back.
    """
    opened = session.opened
    taken = history.preview_rewind(opened, line)
    context = opened.view().campaign.context
    shown = [
        "A rewind takes back these actions:",
        *(f"  {label}  [{account}]" for label, account in taken.steps),
        "and these lines of the log:",
        *(f"  {events.stamped(event, context)}" for event in taken.lines),
    ]
    session.confirm("\n".join((*shown, "")), yes=yes)
    report = history.rewind(opened if opened.basis else opened.based_on(taken.revision), line)
    lines = [*shown, report.summary] if yes else [report.summary]
    session.report(
        report, lines, taken_back=[campaign_json.event_json(event) for event in taken.lines]
    )

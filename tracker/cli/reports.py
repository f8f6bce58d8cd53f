"""Commands that tell where things stand and what happened."""

from datetime import datetime
from typing import Annotated

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import reading
from tracker.cli.output import write_secrets
from tracker.cli.session import Session
from tracker.cli.wording import decision_lines, table
from tracker.engine.clock import DAY
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.names import pick
from tracker.engine.reports import attention, explain, outlook, summaries
from tracker.engine.reports import timeline as charts
from tracker.engine.reports.status import event_json, status_json

commands = group()


def status_lines(campaign: Campaign) -> list[str]:
    game, future, doing = (
        GameState(campaign),
        outlook.projected(campaign),
        outlook.activities(campaign),
    )
    jobs = [
        (
            str(job.number),
            job.name,
            job.who,
            explain.check_in_brief(outlook.current_check(game, job)),
            summaries.due(job, future, campaign),
            summaries.progress(game, job),
        )
        for job in campaign.open_jobs()
    ]
    crew = [
        (each.name, doing[each.name], summaries.skills_text(each))
        for each in campaign.characters.values()
    ]
    items = [
        (
            item.name,
            f"{item.hp}/{item.max_hp}",
            ", ".join((item.state(campaign.rules), *item.conditions)),
            summaries.faults_text(item),
        )
        for item in campaign.items.values()
    ]
    now = campaign.units.moment(campaign.clock, full=True)
    lines = [f"{campaign.name} · {now} · {campaign.credits:,} cr"]
    for heads, rows in (
        (("#", "Job", "Who", "Check", "Due", "Progress"), jobs),
        (("Character", "Doing", "Skills"), crew),
        (("Item", "HP", "State", "Faults"), items),
    ):
        lines += ["", *table([heads, *rows])] if rows else []
    # The table has the blocks already, and the decisions follow.
    notices = attention.notices(campaign, future)
    if texts := [f"  {each.text}" for each in notices if each.kind not in ("decision", "blocked")]:
        lines += ["", "Needs attention", *texts]
    if asked := decision_lines(campaign):
        lines += ["", *asked]
    return lines


@command(commands, "status", "status --json", changes=False)
def status(session: Session) -> None:
    """Show the clock, the queue, the crew, the items and what needs attention."""
    if session.as_json:
        session.show(status_json(*reading.whole(session.opened)), ())
    else:
        session.show(None, status_lines(session.opened.view().campaign))


@command(commands, "log --last 20", "log --who Ada --search fumble", "log --ledger", changes=False)
def log(
    session: Session,
    who: Annotated[str, typer.Option(metavar="NAME", help="Only this character's lines.")] = "",
    item: Annotated[str, typer.Option(metavar="NAME", help="Only this item's lines.")] = "",
    job: Annotated[str, typer.Option(metavar="JOB", help="Only this job's lines.")] = "",
    search: Annotated[str, typer.Option(metavar="TEXT", help="Only lines with these words.")] = "",
    ledger: Annotated[bool, typer.Option("--ledger", help="Only what changed the purse.")] = False,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**12, help="Only the last N lines.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
) -> None:
    """Show what happened, with the arithmetic of each roll."""
    opened = session.opened
    campaign = opened.view().campaign
    wanted = reading.LogFilter(
        who=reading.names_of(who, campaign.characters),
        item=reading.names_of(item, campaign.items),
        job=reading.job(opened, job)[1].number if job else None,
        text=search,
        tag="ledger" if ledger else "",
    )
    events, units = reading.log(opened, wanted, last), campaign.units
    if not events:
        # A removed name still has its lines, so only a name with none can be a misspelling.
        for what, name, known in (
            ("character", who, campaign.characters),
            ("item", item, campaign.items),
        ):
            if name:
                pick(what, name, known)
    if csv:
        from tracker.files import spreadsheet

        write_secrets(spreadsheet.log(events, units, ledger=ledger))
        return
    if session.as_json:
        session.show([event_json(event) for event in events], ())
        return
    lines = []
    for event in events:
        account = f"  [{event.account}]" if event.account else ""
        lines.append(f"{event.number:>4}  {explain.stamped(event, units)}{account}")
        lines += [f"{'':8}{detail}" for detail in explain.details(event) if event.roll or ledger]
    session.show(None, lines or ["Nothing in the log matches."])


@command(commands, "timeline", "timeline --days 20", changes=False)
def timeline(
    session: Session,
    days: Annotated[int, typer.Option(metavar="N", min=1, max=366, help="How many days.")] = 10,
) -> None:
    """Draw each character's coming jobs, with unrolled checks as plain successes."""
    campaign = session.opened.view().campaign
    bars, units = charts.bars(campaign, outlook.projected(campaign)), campaign.units
    chart = charts.Chart(campaign.clock // DAY, days, max(1, 66 // days))
    rows = [("", charts.day_labels(campaign, chart))]
    rows += [(who, charts.row_text(campaign, who, row, chart)) for who, row in bars.items()]
    rows += [("", charts.reminder_marks(campaign, chart))] if campaign.reminders else []
    every = [bar for row in bars.values() for bar in row]
    key = [
        (bar.job.label, bar.job.who, f"{units.moment(bar.start)} to {units.moment(bar.end)}")
        for bar in every
    ]
    key += [
        (f"◆ {explain.brief(each.text)}", "", units.moment(each.at)) for each in campaign.reminders
    ]
    data = [
        {
            "number": b.job.number,
            "name": b.job.name,
            "who": b.job.who,
            "start_s": b.start,
            "end_s": b.end,
        }
        for b in every
    ]
    session.show(data, [*table(rows), "", *table(key)])


@command(commands, "history", changes=False)
def history(
    session: Session,
    last: Annotated[int, typer.Option(metavar="N", min=1, max=10**12, help="How many.")] = 20,
) -> None:
    """Show who did, undid and redid what, and when."""
    entries = reading.journal(session.opened, last)[::-1]
    rows = [
        (str(e.revision), f"{datetime.fromtimestamp(e.time):%Y-%m-%d %H:%M}", e.account, e.what)
        for e in entries
    ]
    session.show([entry._asdict() for entry in entries], table(rows))

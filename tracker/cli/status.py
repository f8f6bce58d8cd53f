"""Commands that show the present state and the coming days."""

from typing import Annotated

from tracker.cli.declaring import command, group, option
from tracker.cli.lazy import (
    attention,
    campaign_json,
    events,
    history,
    jobs,
    present,
    projection,
    records,
    schedule_text,
    stock,
    supply,
    timeline,
)
from tracker.cli.output import table
from tracker.cli.schedule import schedule_rows
from tracker.cli.session import Session, decision_lines
from tracker.engine.english import credits_text
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.values.clock import DAY

commands = group()

TIMELINE_WIDTH = 66


def status_lines(campaign: Campaign, failures: list[Job]) -> list[str]:
    game, future = GameState(campaign), projection.projected(campaign)
    doing = records.activity_texts(campaign)
    queue = [
        (
            str(job.number),
            job.name,
            jobs.people_text(campaign, job.order),
            events.check_in_brief(present.current_check(game, job)),
            jobs.due(job, future, campaign),
            jobs.progress(game, job),
        )
        for job in campaign.open_jobs()
    ]
    crew = [
        (each.name, doing[each.id], records.skills_text(each))
        for each in campaign.characters.values()
    ]
    items = [
        (
            item.name,
            f"{item.hp}/{item.max_hp}",
            ", ".join((item.state(campaign.rules), *item.conditions)),
            records.faults_text(item),
        )
        for item in campaign.items.values()
    ]
    now = campaign.context.moment(campaign.clock, full=True)
    lines = [f"{campaign.name} · {now} · {credits_text(campaign.credits)}"]
    for heads, rows in (
        (("#", "Job", "Who", "Check", "Due", "Progress"), queue),
        (("Character", "Doing", "Skills"), crew),
        (("Item", "HP", "State", "Faults"), items),
        (
            ("Group", "State"),
            [(g, records.group_state(campaign, i)) for g, i in campaign.groups().items()],
        ),
        (
            stock.STOCK_HEADS,
            [stock.supply_cells(campaign, each) for each in supply.supplies(campaign).values()],
        ),
        (
            ("Purse", "Holds"),
            [(c.name, credits_text(c.credits)) for c in campaign.characters.values() if c.credits],
        ),
        (("Debts",), [(each,) for each in records.debt_texts(campaign)]),
        (("#", "Schedule", "Next", "Each time", ""), schedule_rows(campaign)),
    ):
        if rows:
            lines += ["", *table([heads, *rows])]
    notices = attention.notices(campaign, future, failures)
    # The decisions follow, with the commands that answer them.
    if texts := [f"  {n.text}" for n in notices if n.kind is not attention.NoticeKind.DECISION]:
        lines += ["", "Needs attention", *texts]
    if asked := decision_lines(campaign):
        lines += ["", *asked]
    return lines


@command(commands, "status", "status --json", changes=False)
def status(session: Session) -> None:
    """Show the clock, the queue, the crew, what they own and what needs attention."""
    if session.as_json:
        session.show(campaign_json.status_json(*history.whole(session.opened)), ())
    else:
        campaign = session.opened.view().campaign
        session.show(None, status_lines(campaign, history.failures(session.opened, campaign)))


@command(commands, "timeline", "timeline --days 20", changes=False)
def show_timeline(
    session: Session, days: Annotated[int, option("N", "How many days.", min=1, max=366)] = 10
) -> None:
    """Draw each character's coming jobs, assuming that each unrolled check is a plain success."""
    campaign = session.opened.view().campaign
    context = campaign.context
    chart = timeline.Chart(campaign.clock // DAY, days, max(1, TIMELINE_WIDTH // days))
    rows = [("", timeline.day_labels(campaign, chart))]
    key = []
    data = []
    for who, spans in timeline.job_spans(campaign, projection.projected(campaign)).items():
        name = campaign.name_of(who)
        rows.append((name, timeline.row_text(campaign, who, spans, chart)))
        for job, start, end in spans:
            when = f"{context.moment(start)} to {context.moment(end)}"
            if sharing := timeline.sharing(campaign, who, job):
                when += f", {sharing}"
            key.append((job.label, name, when))
            data.append(campaign_json.bar_json(job, name, start, end))
        for job in timeline.running_routines(campaign, who):
            label = f"{timeline.ROUTINE} {job.label}"
            key.append((label, name, timeline.routine_time(campaign, job)))
            data.append(campaign_json.bar_json(job, name, campaign.clock, job.order.until))
        if back := campaign.gone_until(who):
            label = f"{timeline.ADVENTURE} {timeline.adventure_name(campaign)}"
            key.append((label, name, f"until {context.moment(back)}"))
    if campaign.timed:
        rows.append(("", timeline.marks_text(campaign, chart)))
    for each in (*campaign.reminders, *campaign.schedule):
        when = f"{context.moment(each.at)} {schedule_text.repeat_text(campaign, each)}".strip()
        if skipped := schedule_text.skipped_text(campaign, each):
            when += f", {skipped}"
        key.append((f"{timeline.sign(each)} {events.brief(each.text)}", "", when))
    session.show(data, [*table(rows), "", *table(key)])

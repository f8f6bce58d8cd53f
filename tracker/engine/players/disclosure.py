"""Builds the players' view of a campaign, by listing what the crew can observe."""

import re
from collections import Counter
from collections.abc import Iterable

from tracker.engine.document import OPENING_BALANCE
from tracker.engine.events import Event
from tracker.engine.model import Campaign, Character, Fault, Item, Job
from tracker.engine.names import fold
from tracker.engine.players.public import (
    PublicCharacter,
    PublicItem,
    PublicJob,
    PublicLine,
    PublicView,
)
from tracker.engine.players.secrecy import Secrecy, Seen, listed_in
from tracker.engine.reports import outlook, summaries

KNOWN_FAULT = re.compile(r"(.*?)(?: from #\d+ .*)? \(known\)")
# Only the band tells the last two apart.
EFFECTS = {"research": "needs research", "other": "mishap", "mishap": "mishap"}
ENDINGS, AT_THE_TABLE, STARTS = range(3)


def public_view(campaign: Campaign, log: list[Event]) -> PublicView:
    """`campaign.jobs` must hold the closed jobs too."""
    secrecy = Secrecy(campaign, log)
    queue = [job for job in campaign.open_jobs() if not job.at_once]
    closed = [j for j in campaign.jobs.values() if not j.is_open and (j.worked or j.result)]
    closed.sort(key=lambda job: (job.ended or job.started or 0, job.number), reverse=True)
    jobs = {
        job.number: public_job(secrecy, job, seen)
        for job in (*queue, *closed)
        if (seen := secrecy.jobs[job.number])
    }
    covert_names = {job.name for job in campaign.jobs.values() if not secrecy.jobs[job.number]}
    open_work = {(job.item, job.name) for job in jobs.values() if job.state == "finished"}
    # By name, since items that are made at one moment are kept in the order of their decisions.
    items = sorted(campaign.items.values(), key=lambda item: fold(item.name))
    return PublicView(
        campaign.name,
        campaign.clock,
        campaign.credits,
        campaign.calendar,
        tuple(public_character(campaign, c) for c in campaign.characters.values() if not c.secret),
        tuple(public_item(secrecy, i, covert_names, open_work) for i in items if not i.secret),
        tuple(jobs.values()),
        public_log(secrecy, jobs),
    )


def known(faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(sorted(f.what for f in faults if not f.hidden and not f.thought_fixed))


def public_character(campaign: Campaign, character: Character) -> PublicCharacter:
    return PublicCharacter(
        character.name,
        character.player,
        outlook.absence(campaign, character),
        tuple(summaries.skill_text(name, skill) for name, skill in character.skills.items()),
        character.tools,
        character.note,
    )


def public_item(
    secrecy: Secrecy, item: Item, covert_names: set[str], open_work: set[tuple[str, str]]
) -> PublicItem:
    # A modification is noted under its job's name.
    modifications = {
        name
        for name in item.modifications
        if name not in covert_names or (item.name, name) in open_work
    }
    return PublicItem(
        item.name,
        item.kind,
        item.hp,
        item.max_hp,
        item.state(secrecy.campaign.rules),
        tuple(
            c for c in item.conditions if not secrecy.covert_conditions.get((item.name, fold(c)))
        ),
        tuple(sorted(modifications)),
        known(item.faults),
        item.note,
    )


def apparent_result(campaign: Campaign, job: Job, result: str) -> str:
    """An inspection that fails looks like one that finds nothing."""
    task = campaign.task_if_known(job)
    return "failed" if result == "failed" and not (task and task.does == "reveal") else "finished"


def apparent_state(campaign: Campaign, job: Job) -> str:
    """Not whether it holds its worker, is blocked or waits: a secret or a roll may be the cause."""
    if job.result:
        return apparent_result(campaign, job, job.result)
    if job.state in ("paused", "cancelled"):
        return job.state
    return "under_way" if job.worked else "queued"


def public_job(secrecy: Secrecy, job: Job, seen: Seen) -> PublicJob:
    campaign = secrecy.campaign
    earlier = [campaign.jobs[link] for link in job.after if job.is_open and secrecy.jobs.get(link)]
    return PublicJob(
        job.name,
        seen.who,
        apparent_state(campaign, job),
        seen.item,
        seen.item if job.trace and job.trace.made else "",
        job.time,
        job.worked,
        job.spent,
        job.ended,
        tuple(each.name for each in earlier if apparent_state(campaign, each) != "finished"),
        tuple(EFFECTS.get(effect, effect) for effect in job.effects),
        known(job.faults),
        job.note,
    )


def public_log(secrecy: Secrecy, jobs: dict[int, PublicJob]) -> tuple[PublicLine, ...]:
    campaign = secrecy.campaign
    lines = [
        (order_of(event, campaign.jobs.get(event.job or 0)), line)
        for event, seen in secrecy.lines
        if (event.job is None or event.job in jobs)
        and (line := public_line(campaign, event, seen, jobs.get(event.job or 0)))
    ]
    return tuple(line for _, line in sorted(lines, key=lambda pair: pair[0]))


def order_of(event: Event, job: Job | None) -> tuple[int, int, int]:
    """A job that needed a decision is logged after others of its moment, so the order is set anew."""
    if job is None or job.at_once or event.by_gm:
        return event.at, AT_THE_TABLE, 0
    return (
        event.at,
        STARTS if event.kind == "paid" or event.at == job.started else ENDINGS,
        job.number,
    )


def public_line(
    campaign: Campaign, event: Event, seen: Seen, job: PublicJob | None
) -> PublicLine | None:
    kind = event.kind
    line = PublicLine(event.at, kind, seen.who, job.name if job else "", seen.item)
    if kind in ("paid", "purse"):
        line.credits, line.reason = event.credits, event.text if kind == "purse" else ""
        return None if line.reason == OPENING_BALANCE else line
    if kind == "skill":
        line.changes = event.changes
        return line if line.changes else None
    if kind in ("fault", "overridden"):
        line.kind, line.found = "fault", faults_found(event)
        return line if line.found else None
    if job is None or event.job is None:
        return line if kind in ("retired", "returned") else None
    record = campaign.jobs[event.job]
    if kind == "started":
        return line if job.worked and not record.at_once else None
    if kind == "ended":
        # The job's own record has the last word, so an override leaves no trace.
        line.kind, line.worked, line.effects = job.state, job.worked, job.effects
        if apparent_result(campaign, record, event.result) != job.state:
            return line
    elif kind != "attempted" or event.result == "unfinished":
        return line if kind in ("paused", "resumed", "cancelled", "assigned") else None
    line.changes = tuple(change for change in event.changes if change.what == "hp")
    line.found = faults_found(event)
    return line


def faults_found(event: Event) -> tuple[str, ...]:
    def known_in(text: str) -> Counter[str]:
        return Counter(m[1] for part in listed_in(text) if (m := KNOWN_FAULT.fullmatch(part)))

    found = Counter[str]()
    for change in event.changes:
        if change.what == "faults":
            found += known_in(change.after) - known_in(change.before)
    return tuple(sorted(found.elements()))

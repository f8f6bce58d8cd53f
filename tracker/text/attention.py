"""What needs the GM's attention."""

from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine import projection
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, JobState
from tracker.engine.names import title
from tracker.engine.reasons import Why
from tracker.engine.resolution import progression
from tracker.engine.resolution.tasks import Design, Research, task_of
from tracker.text import jobs, records


class NoticeKind(StrEnum):
    """The most pressing first."""

    DECISION = auto()
    PURSE = auto()
    STUCK = auto()
    RESEARCH = auto()
    FLAW = auto()
    IDLE = auto()
    PAUSED = auto()
    CAP = auto()
    SPECIALISE = auto()
    BLOCKED = auto()


class Notice(NamedTuple):
    """Something that needs the GM. `kind` says which fix fits."""

    kind: NoticeKind
    text: str
    job: int = 0
    who: int = 0
    item: int = 0
    skill: str = ""
    why: Why | None = None
    """For a job that is held up: the kind of block."""


def notices(campaign: Campaign, future: Campaign) -> list[Notice]:
    """All that needs attention, the most pressing first. `future` is the projection."""
    found = [*job_notices(campaign, future), *crew_notices(campaign), *design_notices(campaign)]
    if short := projection.shortfall(campaign, future):
        found.append(
            Notice(NoticeKind.PURSE, f"The purse is {short:,} cr short of what the queue will cost")
        )
    return sorted(found, key=lambda notice: list(NoticeKind).index(notice.kind))


def job_notices(campaign: Campaign, future: Campaign) -> list[Notice]:
    game, later, found = GameState(campaign), GameState(future), []
    for job in campaign.open_jobs():
        block = projection.block_of(game, job)
        if job.asking:
            found.append(
                Notice(NoticeKind.DECISION, f"{job.label}: {jobs.reason(game, job)}", job.number)
            )
        elif job.state is JobState.PAUSED:
            found.append(Notice(NoticeKind.PAUSED, f"{job.label} is paused", job.number))
        elif last := projection.block_of(later, future.jobs[job.number]):
            text = f"{job.label} {'is stuck' if block else 'will stall'}: {last}"
            found.append(Notice(NoticeKind.STUCK, text, job.number, why=last.why))
        elif block:
            found.append(
                Notice(NoticeKind.BLOCKED, f"{job.label} waits: {block}", job.number, why=block.why)
            )
    return found


def crew_notices(campaign: Campaign) -> list[Notice]:
    rules, doing, found = campaign.rules.d100, projection.activities(campaign), []
    for character in campaign.crew():
        name, who = character.name, character.id
        if doing[who].is_idle:
            text = f"{name} is {records.activity_text(campaign, character, doing[who])}"
            found.append(Notice(NoticeKind.IDLE, text, who=who))
        for key, skill in character.skills.items():
            if progression.can_specialise(rules, skill):
                text = f"{name} can take a {title(key)} Speciality"
                found.append(Notice(NoticeKind.SPECIALISE, text, who=who, skill=key))
            elif progression.at_cap(rules, skill):
                text = f"{name} is at the self-taught cap in {title(key)}"
                found.append(Notice(NoticeKind.CAP, text, who=who, skill=key))
    return found


def design_notices(campaign: Campaign) -> list[Notice]:
    """Designs that wait for research or rectifying, where no job is queued to do it."""
    queued = {
        (type(task_of(campaign, job)), job.order.item, job.order.who)
        for job in campaign.open_jobs()
    }
    redesigned = {item for kind, item, _ in queued if kind is Design}
    stalled = [
        Notice(
            NoticeKind.RESEARCH,
            f"{character.name} needs research on {campaign.name_of(item)}",
            who=character.id,
            item=item,
        )
        for character in campaign.crew()
        for item in character.stalled
        if (Research, item, character.id) not in queued
    ]
    return stalled + [
        Notice(
            NoticeKind.FLAW,
            f"The design {item.name} has a known fault",
            who=item.crafted_by,
            item=item.id,
        )
        for item in campaign.items.values()
        if item.kind == "design" and item.id not in redesigned and item.has_known_fault
    ]


def digest_ending(campaign: Campaign, events: list[Event]) -> list[str]:
    """What closes the digest of an advance: the money spent, and the work that has stalled."""
    lines = []
    if spent := -sum(event.credits for event in events):
        lines.append(f"Spent {spent:,} cr; the purse has {campaign.credits:,}.")
    found = notices(campaign, projection.projected(campaign))
    return lines + [
        f"{notice.text}."
        for notice in found
        if notice.kind in (NoticeKind.PURSE, NoticeKind.STUCK, NoticeKind.RESEARCH, NoticeKind.FLAW)
    ]

"""What needs the GM's attention."""

from typing import NamedTuple

from tracker.engine.events import Event
from tracker.engine.fields import TOTAL
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.names import title
from tracker.engine.reports.outlook import activities, is_idle, projected, standing
from tracker.engine.resolution import progression


class Notice(NamedTuple):
    """Something that needs the GM. `kind` says which fix fits."""

    kind: str
    text: str
    job: int = 0
    who: str = ""
    item: str = ""
    skill: str = ""
    cause: str = ""
    """For a job that is held up: the kind of block."""


NOTICE_ORDER = (
    "decision",
    "purse",
    "stuck",
    "research",
    "flaw",
    "idle",
    "paused",
    "cap",
    "specialise",
    "blocked",
)


def notices(campaign: Campaign, future: Campaign) -> list[Notice]:
    """All that needs attention, the most pressing first. `future` is the projection."""
    found = [*job_notices(campaign, future), *crew_notices(campaign), *design_notices(campaign)]
    if short := shortfall(campaign, future):
        found.append(
            Notice("purse", f"The purse is {short:,} cr short of what the queue will cost")
        )
    return sorted(found, key=lambda notice: NOTICE_ORDER.index(notice.kind))


def shortfall(campaign: Campaign, future: Campaign) -> int:
    game = GameState(future)
    blocks = (standing(game, job).block for job in future.open_jobs())
    if not any(block and block.cause == "credits" for block in blocks):
        return 0
    return max(0, TOTAL.high - projected(campaign, credits=TOTAL.high).credits - campaign.credits)


def job_notices(campaign: Campaign, future: Campaign) -> list[Notice]:
    game, later, found = GameState(campaign), GameState(future), []
    for job in campaign.open_jobs():
        now, fate = standing(game, job), future.jobs[job.number]
        if now.state == "waiting":
            found.append(Notice("decision", f"{job.label}: {now.reason}", job.number))
        elif now.state == "paused":
            found.append(Notice("paused", f"{job.label} is paused", job.number))
        elif fate.is_open and (end := standing(later, fate)).block:
            verb = "is stuck" if now.block else "will stall"
            text = f"{job.label} {verb}: {end.reason}"
            found.append(Notice("stuck", text, job.number, cause=end.block.cause))
        elif now.block:
            text = f"{job.label} waits: {now.reason}"
            found.append(Notice("blocked", text, job.number, cause=now.block.cause))
    return found


def crew_notices(campaign: Campaign) -> list[Notice]:
    rules, doing, found = campaign.rules.d100, activities(campaign), []
    for character in campaign.crew():
        name = character.name
        if is_idle(doing[name]):
            found.append(Notice("idle", f"{name} is {doing[name]}", who=name))
        for key, skill in character.skills.items():
            if progression.can_specialise(rules, skill):
                text = f"{name} can take a {title(key)} Speciality"
                found.append(Notice("specialise", text, who=name, skill=key))
            elif progression.at_cap(rules, skill):
                text = f"{name} is at the self-taught cap in {title(key)}"
                found.append(Notice("cap", text, who=name, skill=key))
    return found


def design_notices(campaign: Campaign) -> list[Notice]:
    """Designs that wait for research or rectifying, where no job is queued to do it."""
    queued = {(campaign.task_of(job).does, job.item, job.who) for job in campaign.open_jobs()}
    redesigned = {item for does, item, _ in queued if does == "design"}
    stalled = [
        Notice(
            "research", f"{character.name} needs research on {item}", who=character.name, item=item
        )
        for character in campaign.crew()
        for item in character.stalled
        if ("research", item, character.name) not in queued
    ]
    return stalled + [
        Notice(
            "flaw", f"The design {item.name} has a known fault", who=item.crafted_by, item=item.name
        )
        for item in campaign.items.values()
        if item.kind == "design" and item.name not in redesigned and item.has_known_fault
    ]


def aftermath(campaign: Campaign, events: list[Event]) -> list[str]:
    """What closes the digest of an advance: the money spent, and the work that has stalled."""
    lines = []
    if spent := -sum(event.credits for event in events):
        lines.append(f"Spent {spent:,} cr; the purse has {campaign.credits:,}.")
    found = notices(campaign, projected(campaign))
    return lines + [
        f"{notice.text}."
        for notice in found
        if notice.kind in ("purse", "stuck", "research", "flaw")
    ]

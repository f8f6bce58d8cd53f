"""Where things stand and where they are heading. Nothing here changes the campaign."""

from typing import NamedTuple

from tracker.engine.clock import LONGEST_ADVANCE, duration, scale_up
from tracker.engine.dice import plain_successes
from tracker.engine.errors import listed
from tracker.engine.events import Check, Event
from tracker.engine.fields import TOTAL
from tracker.engine.model import Campaign, Character, Job
from tracker.engine.names import spoken, title
from tracker.engine.play import Play
from tracker.engine.reports import explain
from tracker.engine.resolution import attempt, d100, progression, work
from tracker.engine.resolution.blocks import Block, blocker
from tracker.engine.resolution.d20 import worker_factors
from tracker.engine.resolution.tick import advance
from tracker.engine.ruleset.rules import Task


class Standing(NamedTuple):
    state: str
    reason: str = ""
    block: Block | None = None


def standing(play: Play, job: Job) -> Standing:
    if job.asking == work.DIE:
        return Standing("waiting", "waits for a die")
    if job.asking:
        return Standing("waiting", f"decide the {spoken(job.asking)}: {listed(work.options(job))}")
    if job.state == "queued" and (block := blocker(play, job)):
        return Standing("blocked", str(block), block)
    return Standing(job.state)


def current_check(play: Play, job: Job) -> Check | None:
    """The check that the job runs under, or would roll now."""
    if job.stretch and job.stretch.rolls and job.stretch.rolls[0].purpose == "check":
        return job.stretch.rolls[0].check
    return attempt.check(play, job, play.campaign.task_of(job))


def time_sum(campaign: Campaign, job: Job) -> str:
    task = campaign.task_of(job)
    span, factors = attempt.time(campaign, job, task)
    factors = factors | (worker_factors(campaign, job, task) if task.sides == 20 else {})
    text = str(span) + "".join(f" x{factor:g} {why}" for why, factor in factors.items())
    if factors and not span.dice:
        text += f" = {duration(attempt.base_time(span, 1, factors))}"
    shifts = span.unit / campaign.units.day
    if shifts >= 1 and not factors and not span.dice:
        return f"{text} of work ({round(shifts, 2):g}d)"
    return f"{text} of work"


def bands_text(campaign: Campaign, rating: int, task: Task) -> str:
    short = {"critical": "crit", "failure": "fail", "bad_failure": "bad"}
    *most, (last, low, _) = (
        (short.get(band, spoken(band)), low, high)
        for band, low, high in d100.bands(campaign.rules.d100, rating, task.near_miss)
    )
    return ", ".join((*(f"{band} ≤{high}" for band, _, high in most), f"{last} {low}+"))


def arithmetic(play: Play, job: Job) -> list[str]:
    """An open job's check, bands, time, tools and price, a line each."""
    campaign = play.campaign
    task, check = campaign.task_of(job), current_check(play, job)
    lines = [explain.check_sum(check)] if check else []
    if check and check.sides == 100 and check.score > 0:
        lines.append(bands_text(campaign, check.score, task))
    elif check and check.dc is not None:
        lines[0] += (
            f": takes {job.take}" if job.take else f": needs {max(1, check.dc - check.score)}+"
        )
    needs = [time_sum(campaign, job), *map(listed, attempt.tools_needed(campaign, job, task))]
    if not job.stretch:
        needs += [
            f"{what} {amount:,} cr" for what, amount in attempt.price(campaign, job, task).items()
        ]
    if job.spent:
        needs.append(f"{job.spent:,} cr spent")
    return [*lines, " · ".join(needs)]


def choices(job: Job) -> dict[str, str]:
    """Each option of a job's open decision, with what it would do."""
    stretch = job.stretch
    if stretch is None or job.asking == work.DIE:
        return {work.ROLL: "let the tracker roll"}
    timed = len({option.time for option in stretch.options.values()}) > 1
    return {
        name: explain.outcome_text(option)
        + (f"; takes {duration(scale_up(stretch.base, option.time))}" if timed else "")
        for name, option in stretch.options.items()
    }


def awaited_check(play: Play, job: Job) -> Check | None:
    """The check for which a job waits for a physical die."""
    if job.asking != work.DIE or job.stretch is None:
        return None
    throw = attempt.next_throw(play, job, play.campaign.task_of(job), job.stretch.rolls)
    return throw[1] if throw and isinstance(throw[1], Check) else None


def projected(campaign: Campaign, *, credits: int | None = None) -> Campaign:
    """The campaign once its queue has run out, with each unrolled check a plain success."""
    future = campaign.copy()
    future.credits = campaign.credits if credits is None else credits
    future.reminders = ()
    play = Play(future, plain_successes(campaign.rules.d100.fumble_from), auto=True, quiet=True)
    advance(play, campaign.clock + LONGEST_ADVANCE)
    return future


def activities(campaign: Campaign) -> dict[str, str]:
    """What each character is doing, in a few words."""
    play, doing = Play(campaign), {}
    for job in campaign.open_jobs():
        if job.state == "working" and not job.at_once:
            doing[job.who] = job.label
    for job in campaign.open_jobs():
        if job.who not in doing and job.state == "queued" and not blocker(play, job):
            doing[job.who] = f"next: {job.label}"
    waiting = {job.who for job in campaign.open_jobs()}
    return {
        name: absence(campaign, character)
        or doing.get(name)
        or ("idle: jobs held up" if name in waiting else "idle")
        for name, character in campaign.characters.items()
    }


def is_idle(activity: str) -> bool:
    return activity.startswith("idle")


def invites_retry(job: Job) -> bool:
    return not job.is_open and job.result != "done" and not job.retried_as


def absence(campaign: Campaign, character: Character) -> str:
    if character.retired:
        return "retired"
    away = character.away or 0
    return f"away until {campaign.units.moment(away)}" if away > campaign.clock else ""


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
    play = Play(future)
    blocks = (standing(play, job).block for job in future.open_jobs())
    if not any(block and block.cause == "credits" for block in blocks):
        return 0
    return max(0, TOTAL.high - projected(campaign, credits=TOTAL.high).credits - campaign.credits)


def job_notices(campaign: Campaign, future: Campaign) -> list[Notice]:
    play, later, found = Play(campaign), Play(future), []
    for job in campaign.open_jobs():
        now, fate = standing(play, job), future.jobs[job.number]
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

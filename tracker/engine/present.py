"""What jobs and characters are doing now, and who could do a job. Nothing here changes the campaign."""

from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine.errors import Refusal
from tracker.engine.game import GameState, with_tools_free
from tracker.engine.model import Campaign, Character, Check, Job, JobState, Order
from tracker.engine.resolution import needs, progression, work
from tracker.engine.resolution.needs import Block, blocker
from tracker.engine.resolution.shifts import hours_of
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import Result
from tracker.engine.validation import orders, people
from tracker.engine.values.fields import changed


class Standing(StrEnum):
    """A job's state as the GM sees it."""

    QUEUED = auto()
    BLOCKED = auto()
    WORKING = auto()
    WAITING = auto()
    PAUSED = auto()
    CANCELLED = auto()
    ENDED = auto()
    REMOVED = auto()


def block_of(game: GameState, job: Job) -> Block | None:
    return blocker(game, job) if job.state is JobState.QUEUED and not job.asking else None


def awaited_people(game: GameState, job: Job) -> list[int]:
    """The ids of the people whom a queued job with helpers or a teacher is waiting for.

    They are at work on another job, or have an earlier job to do first.
    """
    if not job.order.companions or job.state is not JobState.QUEUED:
        return []
    campaign, taken = game.campaign, set[int]()

    def earliest(each: Job) -> int:
        hours = hours_of(campaign, campaign.characters[each.order.who])
        return hours[each.order.overtime].next_on_duty(campaign.clock)

    people = set(job.order.people)
    for other in campaign.jobs.values():
        ahead = other.place < job.place and other.state is JobState.QUEUED
        if not (ahead or other.state is JobState.WORKING) or other.at_once or other.order.routine:
            continue
        if both := people.intersection(other.order.people) - taken:
            in_turn = not ahead or bool(other.order.companions) or earliest(other) <= earliest(job)
            if in_turn and not (ahead and blocker(game, other)):
                taken |= both
    return [id for id in job.order.people if id in taken]


def standing(game: GameState, job: Job) -> Standing:
    if job.asking:
        return Standing.WAITING
    return Standing.BLOCKED if block_of(game, job) else Standing(job.state)


def current_check(game: GameState, job: Job) -> Check | None:
    """The check that a job has rolled for its present attempt, or else would roll now."""
    if job.stretch and job.stretch.rolls and job.stretch.rolls[0].purpose == "check":
        return job.stretch.rolls[0].check
    return task_of(game.campaign, job).check(game, job)


def awaited_check(game: GameState, job: Job) -> Check | None:
    """The check that the GM has been asked to roll a physical die for on this job, if any."""
    if job.asking != work.DIE or job.stretch is None:
        return None
    throw = task_of(game.campaign, job).next_throw(game, job, job.stretch.rolls)
    return throw[1] if throw and isinstance(throw[1], Check) else None


def can_retry(job: Job) -> bool:
    return not job.is_open and job.result is not Result.DONE and not job.retried_as


class Doing(StrEnum):
    RETIRED = auto()
    AWAY = auto()
    WORKING = auto()
    NEXT = auto()
    HELD_UP = auto()
    IDLE = auto()
    NPC = auto()
    """An NPC with no job, who needs none."""


class Activity(NamedTuple):
    doing: Doing
    job: Job | None = None

    @property
    def is_idle(self) -> bool:
        return self.doing in (Doing.HELD_UP, Doing.IDLE)


def absence(campaign: Campaign, character: Character) -> Doing | None:
    if character.retired:
        return Doing.RETIRED
    return Doing.AWAY if campaign.back_at(character) > campaign.clock else None


def activities(campaign: Campaign) -> dict[int, Activity]:
    """What each character is doing, by id."""
    game, jobs = GameState(campaign), campaign.open_jobs()
    found = work_at_hand(game, [job for job in jobs if not job.order.routine])
    for id, routine in work_at_hand(game, [job for job in jobs if job.order.routine]).items():
        other = found.get(id)
        # A routine goes on while its worker waits for the other people of a shared job.
        if other is None or (other.job and set(awaited_people(game, other.job)) - {id}):
            found[id] = routine
    for id in (id for job in jobs for id in job.order.people):
        found.setdefault(id, Activity(Doing.HELD_UP))
    for id, character in campaign.characters.items():
        if away := absence(campaign, character):
            found[id] = Activity(away)
        elif character.is_npc:
            found.setdefault(id, Activity(Doing.NPC))
    return {id: found.get(id, Activity(Doing.IDLE)) for id in campaign.characters}


def work_at_hand(game: GameState, jobs: list[Job]) -> dict[int, Activity]:
    """By character id, which of these jobs each is working on, or else can start next."""
    working = (job for job in jobs if job.state is JobState.WORKING and not job.at_once)
    found = {id: Activity(Doing.WORKING, job) for job in working for id in job.order.people}
    for job in jobs:
        free = [id for id in job.order.people if id not in found]
        if free and job.state is JobState.QUEUED and not blocker(game, job):
            found.update(dict.fromkeys(free, Activity(Doing.NEXT, job)))
    return found


def can_do(campaign: Campaign, job: Job, who: int) -> bool:
    """Whether a character has the skill, ranks and tools for a job. Tools in use count as free."""
    game = with_tools_free(campaign)
    try:
        order = orders.valid_order(campaign, changed(job.order, who=who))
    except Refusal:
        return False
    job = changed(job, order=order, holding=())
    asked = (
        n
        for n in needs.needs_of(task_of(campaign, job))
        if isinstance(n, needs.Tool | needs.Worker)
    )
    return not any(need.block(game, job, task_of(campaign, job)) for need in asked)


def able_workers(campaign: Campaign, job: Job) -> list[int]:
    """The ids of the crew who could do a job. Its present worker is always included."""
    crew = (each.id for each in campaign.crew())
    return [who for who in crew if who == job.order.who or can_do(campaign, job, who)]


def able_companions(campaign: Campaign, job: Job, key: str) -> dict[int, Order]:
    """The crew who could join a job in the role `key`, which is `helpers` or `teacher`.

    Each character's id maps to the job's order with that character added.
    """
    order, found = job.order, {}
    for character in campaign.crew():
        others = tuple(id for id in order.helpers if id != character.id)
        joined = changed(
            order, **{key: (*others, character.id) if key == "helpers" else character.id}
        )
        with suppress(Refusal):
            joined = orders.valid_order(campaign, joined)
            people.fit_as_entered(campaign, joined)
            found[character.id] = joined
    return found


def able_teachers(campaign: Campaign, who: int, skill: str) -> list[Character]:
    """The characters who could teach `who` a skill, the best first and secret ones last."""
    task = progression.lesson_for(campaign.characters[who].skills[skill])
    lesson = Job(Order(task, who, task, skill, time=campaign.context.day, points=1))
    found = (campaign.characters[id] for id in able_companions(campaign, lesson, "teacher"))
    return sorted(found, key=lambda each: (each.secret, -each.skills[skill].score))

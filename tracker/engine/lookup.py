"""Finds a job by its number or its name, and follows history's names to today's."""

import re
from collections.abc import Iterable

from tracker.engine.errors import Refusal, listed, quote, unknown
from tracker.engine.fields import clone
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Item, Job
from tracker.engine.names import fold, match

MOST_NUMBERS_LISTED = 10


def number_in(reference: int | str) -> int | None:
    digits = re.fullmatch(r"#?(\d{1,15})", str(reference).strip())
    return int(digits[1]) if digits else None


class JobIndex:
    def __init__(self, jobs: dict[int, Job]) -> None:
        self.jobs = jobs
        self.by_name: dict[str, list[Job]] = {}
        for job in jobs.values():
            self.by_name.setdefault(fold(job.name), []).append(job)

    def find(self, reference: int | str, *, prefer_open: bool = True) -> Job:
        found = self.candidates(reference, prefer_open=prefer_open)
        if not found:
            names = (jobs[0].name for jobs in self.by_name.values())
            raise unknown("job", reference, names if number_in(reference) is None else ())
        if len(found) > 1:
            numbers = listed(f"#{job.number}" for job in found[:MOST_NUMBERS_LISTED])
            raise Refusal(
                f"{quote(reference)} could be job {numbers}. Give its number, with the #."
            )
        return found[0]

    def candidates(self, reference: int | str, *, prefer_open: bool) -> list[Job]:
        """`#4` is only ever job 4. A plain `4` may also be the name of another."""
        numbered = [job for job in [self.jobs.get(number_in(reference) or 0)] if job]
        if isinstance(reference, int) or (numbered and "#" in reference):
            return numbered
        named = self.by_name.get(fold(reference), [])
        preferred = [job for job in named if job.is_open == prefer_open] or named
        if not prefer_open:
            preferred = [job for job in preferred if job.retried_as not in self.jobs] or preferred
        return list({job.number: job for job in numbered + preferred}.values())


def fetch(game: GameState, references: Iterable[int | str]) -> None:
    """Bring in the closed jobs that these may mean, and their retries."""
    for reference in references:
        number = number_in(reference)
        while number is not None:
            game.archive(number)
            job = game.campaign.jobs.get(number)
            number = job.retried_as if job and (job.retried_as or 0) > number else None
        if isinstance(reference, str):
            game.archive(reference)


def find_job(game: GameState, reference: int | str, *, prefer_open: bool = True) -> Job:
    fetch(game, [reference])
    return JobIndex(game.campaign.jobs).find(reference, prefer_open=prefer_open)


def open_job(game: GameState, reference: int | str) -> Job:
    job = find_job(game, reference)
    if not job.is_open:
        fate = "ended" if job.result else "been cancelled"
        raise Refusal(f"{job.label} has {fate}. Duplicate or retry it.")
    return job


def latest_try(campaign: Campaign, number: int) -> Job | None:
    """A job, or if it visibly failed, the last retry of it."""
    job = campaign.jobs.get(number)
    if job is None or job.looks_finished or (job.retried_as or 0) <= number:
        return job
    return latest_try(campaign, job.retried_as or 0) or job


def name_now(name: str, records: Iterable[Character | Item]) -> str:
    """What a name from history is called today."""
    every = list(records)
    renamed = (each.name for each in every if match(name, each.formerly))
    return match(name, (each.name for each in every)) or next(renamed, name)


def former_bearer(name: str, items: Iterable[Item]) -> str | None:
    """The item that gave up a name which another has since taken."""
    every = list(items)
    gave_it_up = (each.name for each in every if match(name, each.formerly))
    return next(gave_it_up, None) if match(name, (each.name for each in every)) else None


def under_todays_names(campaign: Campaign, job: Job) -> Job:
    """A copy of a job, for which a closed one's worker, item and design may have been renamed."""
    today = clone(job)
    today.who = name_now(job.who, campaign.characters.values())
    today.item = name_now(job.item, campaign.items.values())
    today.design = name_now(job.design, campaign.items.values())
    return today

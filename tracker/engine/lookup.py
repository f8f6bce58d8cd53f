"""Finds a job by its number or its name."""

import re
from collections.abc import Iterable

from tracker.engine.errors import Refusal, listed, quote, unknown
from tracker.engine.model import Character, Item, Job
from tracker.engine.names import fold, match
from tracker.engine.play import Play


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
        numbered = self.jobs.get(number_in(reference) or 0)
        if (numbered and not str(reference).strip().isdigit()) or (
            numbered and isinstance(reference, int)
        ):
            return numbered
        named = self.by_name.get(fold(reference), []) if isinstance(reference, str) else []
        found = [job for job in named if job.is_open == prefer_open] or named
        if numbered and all(job is not numbered for job in found):
            found = [numbered, *found]
        if not found:
            by_number = number_in(reference) is not None
            raise unknown(
                "job", reference, [] if by_number else (j[0].name for j in self.by_name.values())
            )
        if len(found) > 1:
            numbers = listed(f"#{job.number}" for job in found[:10])
            raise Refusal(
                f"{quote(reference)} could be job {numbers}. Give its number, with the #."
            )
        return found[0]


def fetch(play: Play, references: Iterable[int | str]) -> None:
    for reference in references:
        if (number := number_in(reference)) is not None:
            play.archive(number)
        if isinstance(reference, str):
            play.archive(reference)


def find_job(play: Play, reference: int | str, *, prefer_open: bool = True) -> Job:
    fetch(play, [reference])
    return JobIndex(play.campaign.jobs).find(reference, prefer_open=prefer_open)


def open_job(play: Play, reference: int | str) -> Job:
    job = find_job(play, reference)
    if not job.is_open:
        raise Refusal(
            f"{job.label} has {'ended' if job.result else 'been cancelled'}. Duplicate or retry it."
        )
    return job


def name_now(name: str, records: Iterable[Character | Item]) -> str:
    """What a name from history is called today."""
    every = list(records)
    renamed = (each.name for each in every if match(name, each.formerly))
    return match(name, (each.name for each in every)) or next(renamed, name)

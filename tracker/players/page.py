"""The players' page: their view as one HTML file that needs nothing else."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from tracker.engine.english import listed
from tracker.engine.values.clock import DAY, time_of_day
from tracker.engine.values.names import fold, spoken
from tracker.players import board_text, log_text
from tracker.players.view import OPEN, PublicCharacter, PublicItem, PublicJob, PublicView

UNFOLDED_EVENTS = 15
"""How many of the latest events the page shows at once. The reader unfolds the earlier ones."""


class JobLine(NamedTuple):
    name: str
    details: str
    note: str


class CharacterSection(NamedTuple):
    character: PublicCharacter
    anchor: str
    now: list[JobLine]
    next: list[JobLine]
    last_finished: JobLine | None
    debts: list[str]


class ItemGroup(NamedTuple):
    title: str
    items: list[PublicItem]


class EventDay(NamedTuple):
    date: str
    events: list[tuple[str, str]]
    """The time and the sentence of each event."""


def render(view: PublicView) -> str:
    context = view.context
    ship, other_items = item_groups(view.items)
    events = [
        (line.at, log_text.sentence(context, line)) for line in board_text.told_once(view.log)
    ]
    events.reverse()
    return template().render(
        view=view,
        date=context.moment(view.clock, full=True),
        deadlines=[
            (each.text, context.moment(each.at), board_text.days_left(view, each.at))
            for each in sorted(view.deadlines, key=lambda each: each.at)
        ],
        ship=ship,
        crew=character_sections(view),
        other_items=other_items,
        schedule=[board_text.entry_row(context, each).cells for each in view.schedule],
        latest_days=by_day(view, events[:UNFOLDED_EVENTS]),
        earlier_days=by_day(view, events[UNFOLDED_EVENTS:]),
    )


@cache
def template() -> Template:
    environment = Environment(
        loader=PackageLoader("tracker.players"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(number="{:,}".format, balance=board_text.balance_text, spoken=spoken)
    return environment.get_template("page.html")


def item_groups(items: Iterable[PublicItem]) -> tuple[list[ItemGroup], list[PublicItem]]:
    """The item groups for the top of the page, and the items in no group, which come later.

    If no item has a group, all of them form one group called Items.
    """
    groups: dict[str, ItemGroup] = {}
    loose = []
    for item in items:
        if item.group:
            groups.setdefault(fold(item.group), ItemGroup(item.group, [])).items.append(item)
        else:
            loose.append(item)
    if loose and not groups:
        return [ItemGroup("Items", loose)], []
    return [groups[key] for key in sorted(groups)], loose


def character_sections(view: PublicView) -> list[CharacterSection]:
    sections: dict[str, CharacterSection] = {}
    for character in view.characters:
        anchor = "crew-" + "-".join(re.findall(r"\w+", fold(character.name)))
        # Names that differ only in punctuation each need an anchor of their own.
        while anchor in sections:
            anchor += "-"
        sections[anchor] = character_section(view, character, anchor)
    return list(sections.values())


def character_section(
    view: PublicView, character: PublicCharacter, anchor: str
) -> CharacterSection:
    name = character.name
    jobs = [job for job in view.jobs if name in job.people]
    # Routines come last, since any other job takes their place.
    queue = sorted((job for job in jobs if job.state in OPEN), key=lambda job: job.routine)
    now: list[PublicJob] = []
    if not character.absence:
        under_way = [job for job in queue if job.state == "under_way"]
        now = [job for job in under_way if not job.routine] or under_way[:1]
    finished = (job_line(view, job, name) for job in jobs if job.state == "finished")
    return CharacterSection(
        character,
        anchor,
        [job_line(view, job, name) for job in now],
        [job_line(view, job, name) for job in queue if job not in now],
        next(finished, None),
        board_text.debts_of(view, name),
    )


def job_line(view: PublicView, job: PublicJob, name: str) -> JobLine:
    """A job's name, details and note, for the page's section on the character called `name`."""
    details = []
    if job.ended is not None:
        details.append(view.context.moment(job.ended))
    if job.routine:
        details.append("routine")
    if job.state == "paused":
        details.append("paused")
    if name == job.teacher:
        details.append(f"teaching {job.who}")
    elif name != job.who:
        details.append(f"helping {job.who}")
    else:
        if job.helpers:
            details.append(f"with {listed(job.helpers, 'and')}")
        if job.teacher:
            details.append(f"taught by {job.teacher}")
    if job.patient:
        details.append(f"treating {job.patient}")
    if not job.routine:
        details.append(time_text(view, job))
    if job.state in OPEN and job.pays:
        details.append(f"pays {job.pays}")
    if job.state in OPEN and job.makes:
        details.append(f"makes {listed(job.makes, 'and')}")
    if job.successes:
        details.append(f"{job.successes} successes")
    if job.after:
        details.append(f"after {listed(job.after, 'and')}")
    details += [*job.effects, *(f"known fault: {fault}" for fault in job.faults)]
    return JobLine(job.name, " · ".join(filter(None, details)), job.note)


def time_text(view: PublicView, job: PublicJob) -> str:
    effort = board_text.effort(view.context, job)
    if not job.worked:
        return effort
    return f"worked {effort}" if job.state in OPEN else f"took {effort}"


def by_day(view: PublicView, events: list[tuple[int, str]]) -> list[EventDay]:
    return [
        EventDay(
            view.context.day_text(day * DAY),
            [(time_of_day(at % DAY), sentence) for at, sentence in of_day],
        )
        for day, of_day in groupby(events, key=lambda event: event[0] // DAY)
    ]

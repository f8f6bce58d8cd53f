"""The players' page: their view as one HTML file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from tracker.engine.english import credits_text, listed
from tracker.engine.values.clock import DAY, time_of_day
from tracker.engine.values.names import fold, spoken
from tracker.players import board_text, log_text, page_links
from tracker.players.page_text import (
    as_html,
    isolated,
    isolated_goods,
    isolated_line,
    with_whole_numbers,
)
from tracker.players.summaries.phrases import capitalised
from tracker.players.view import (
    PublicCharacter,
    PublicEntry,
    PublicItem,
    PublicJob,
    PublicView,
    Sentence,
)
from tracker.text.goods import debt_text

UNFOLDED_EVENTS = 15
"""How many of the latest events the page shows at once. The reader unfolds the earlier ones."""
UNFOLDED_PAST = 12
"""The same for the lines of a character's past."""


class Plan(NamedTuple):
    sentence: Sentence
    details: list[str]


class CharacterSection(NamedTuple):
    character: PublicCharacter
    link: str
    now: Plan | None
    next: list[Plan]
    earlier: tuple[Sentence, ...]
    latest: tuple[Sentence, ...]
    owed: list[str]
    """The debts to the character. Their own debts are in their summary."""


class ItemGroup(NamedTuple):
    title: str
    link: str
    items: list[PublicItem]


class EventDay(NamedTuple):
    date: str
    events: list[tuple[str, str]]
    """The time and the sentence of each event."""


def render(view: PublicView, links: Sequence[str] = ()) -> str:
    """The page. `links` has one for each character, by default as at a first publication."""
    context = view.context
    links = links or page_links.crew_links(view.characters, {})
    events = [
        (line.at, log_text.sentence(context, isolated_line(line)))
        for line in board_text.told_once(view.log)
    ]
    events.reverse()
    return template().render(
        view=view,
        date=context.moment(view.clock, full=True),
        since="So far" if view.since is None else f"Since {context.day_text(view.since)}",
        deadlines=[
            (each.text, context.moment(each.at), board_text.days_left(view, each.at))
            for each in sorted(view.deadlines, key=lambda each: each.at)
        ],
        groups=item_groups(view),
        crew=[
            character_section(view, character, link)
            for character, link in zip(view.characters, links, strict=True)
        ],
        schedule=[(each.text, context.moment(each.at), entry_text(each)) for each in view.schedule],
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
    environment.filters.update(
        number="{:,}".format,
        balance=board_text.balance_text,
        spoken=spoken,
        isolated=isolated,
        words=as_html,
        typed=lambda text: as_html(isolated(text)),
        whole_numbers=with_whole_numbers,
    )
    return environment.get_template("page.html")


def item_groups(view: PublicView) -> list[ItemGroup]:
    """The groups of items, and then the items in no group.

    The ship comes first, which is taken to be the campaign's namesake or else the largest group.
    """
    items_of: dict[str, list[PublicItem]] = {}
    for item in view.items:
        items_of.setdefault(fold(item.group), []).append(item)
    loose = items_of.pop("", [])
    groups: list[ItemGroup] = []
    for key in sorted(items_of, key=lambda key: (key != fold(view.name), -len(items_of[key]), key)):
        link = page_links.free_link("group", key, [each.link for each in groups])
        groups.append(ItemGroup(items_of[key][0].group, link, items_of[key]))
    if loose:
        groups.append(ItemGroup("Other items" if groups else "Items", "items", loose))
    return groups


def character_section(view: PublicView, character: PublicCharacter, link: str) -> CharacterSection:
    jobs = {job.id: job for job in view.jobs}

    def plan(line: Sentence) -> Plan:
        if not line.phrases[0].typed:
            line = replace(line, phrases=capitalised(line.phrases))
        job = jobs.get(line.job_id)
        return Plan(line, job_details(view, job, character) if job else [])

    return CharacterSection(
        character,
        link,
        plan(character.doing) if character.doing else None,
        [plan(line) for line in character.plans],
        character.past[:-UNFOLDED_PAST],
        character.past[-UNFOLDED_PAST:],
        [
            debt_text(isolated(debt.who), isolated(debt.to), debt.credits)
            for debt in view.debts
            if debt.to == character.name
        ],
    )


def job_details(view: PublicView, job: PublicJob, character: PublicCharacter) -> list[str]:
    """What an open job's sentence leaves out. A helper's or a teacher's line has only its time."""
    details: list[str] = []
    if not job.routine:
        details += filter(None, [board_text.planned_text(view.context, job)])
    if job.people_ids[0] != character.id:
        return details
    if job.patient and not job.has_usual_name:
        details.append(f"treating {isolated(job.patient)}")
    if job.pays:
        details.append(f"pays {job.pays}")
    if job.makes:
        details.append(f"makes {listed(job.makes, 'and')}")
    if job.after:
        details.append(f"after {listed(map(isolated, job.after), 'and')}")
    return [*details, *job.effects, *(f"known fault: {fault}" for fault in job.faults)]


def entry_text(entry: PublicEntry) -> str:
    """What a schedule entry moves. The party is named, or its wage bill would read as a loss."""
    entry = isolated_goods(entry)
    moved = log_text.goods_moved(entry)
    if entry.credits and not entry.purse and entry.other is None:
        verb = "receives" if entry.credits > 0 else "pays"
        stock = log_text.goods_moved(replace(entry, credits=0))
        moved = ", ".join(
            filter(None, (f"The party {verb} {credits_text(abs(entry.credits))}", stock))
        )
    return f"{moved} {entry.repeats}".strip()


def by_day(view: PublicView, events: list[tuple[int, str]]) -> list[EventDay]:
    return [
        EventDay(
            view.context.day_text(day * DAY),
            [(time_of_day(at % DAY), sentence) for at, sentence in of_day],
        )
        for day, of_day in groupby(events, key=lambda event: event[0] // DAY)
    ]

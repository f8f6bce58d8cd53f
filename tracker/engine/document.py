"""A campaign as plain tables: the shape of its file, and of its records in the store."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from tracker.engine import fields
from tracker.engine.clock import Calendar, Units
from tracker.engine.errors import Problems, Refusal, quote, unknown
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.lookup import fetch
from tracker.engine.model import Campaign, Character, Item, Job, Reminder
from tracker.engine.names import fold, keyword
from tracker.engine.ruleset.rules import rules_with, tidy_house_rules
from tracker.engine.validation.progress import verify_progress
from tracker.engine.validation.verify import place_of, verify

FORMAT = 1
OPENING_BALANCE = "opening balance"
RECORDS = ("characters", "items", "jobs")
SECTIONS = ("format", "campaign", "calendar", "rules", "reminders", *RECORDS, "log")

R = TypeVar("R")
Tables = dict[str, Any]


def write_head(campaign: Campaign) -> Tables:
    """All but the characters, items, jobs and log."""
    head = {
        "campaign": fields.write(campaign),
        "calendar": fields.write(campaign.calendar),
        "rules": campaign.house_rules,
        "reminders": [fields.write(reminder) for reminder in campaign.reminders],
    }
    return {name: section for name, section in head.items() if section}


def read_head(tables: Tables, problems: Problems) -> Campaign:
    calendar, house_rules, campaign = Calendar(), {}, Campaign()
    with problems.at("calendar"):
        given = fields.read(Calendar, tables.get("calendar", {}), Units())
        given.verify()
        calendar = given
    with problems.at("rules"):
        house_rules = tidy_house_rules(tables["rules"]) if "rules" in tables else {}
    with problems.at("campaign"):
        campaign = fields.read(Campaign, tables.get("campaign", {}), Units(calendar=calendar))
    campaign.calendar, campaign.house_rules = calendar, house_rules
    campaign.rules = rules_with(house_rules, campaign.shift)
    reminders = read_all(Reminder, tables, "reminders", campaign.units, problems)
    campaign.reminders = tuple(sorted(reminders, key=lambda reminder: reminder.at))
    return campaign


def read_all(
    record: type[R],
    tables: Tables,
    section: str,
    units: Units,
    problems: Problems,
    read: Callable[[type[R], Any, Units], R] = fields.read,
) -> list[R]:
    rows, found = tables.get(section, []), []
    if not isinstance(rows, list):
        problems.add(f"it must be a list of tables. Write [[{section}]] above each one.", section)
        return []
    for position, row in enumerate(rows, 1):
        try:
            found.append(read(record, row, units))
        except Refusal as refusal:
            which = quote(name) if (name := name_in(row)) else position
            problems.add(refusal.problems, f"{section.removesuffix('s')} {which}")
    return found


def name_in(row: Any) -> str:
    pairs = row.items() if isinstance(row, dict) else ()
    return next((str(value).strip() for key, value in pairs if keyword(key) == "name"), "")


def write_document(campaign: Campaign, log: Iterable[Event]) -> Tables:
    """The whole campaign. `campaign.jobs` must hold the closed jobs too."""
    lists: dict[str, Iterable[object]] = {
        "characters": campaign.characters.values(),
        "items": campaign.items.values(),
        "jobs": campaign.jobs.values(),
        "log": log,
    }
    written = {name: [fields.write(each) for each in records] for name, records in lists.items()}
    return {
        "format": FORMAT,
        **write_head(campaign),
        **{name: rows for name, rows in written.items() if rows},
    }


def sections_of(document: Tables, allowed: tuple[str, ...], problems: Problems) -> Tables:
    tables: Tables = {}
    for key, section in document.items():
        if keyword(key) in tables:
            problems.add("it is given twice. Keep one.", keyword(key))
        elif keyword(key) not in allowed:
            problems.add(unknown("table", key, allowed).problems)
        tables[keyword(key)] = section
    with problems.at("format"):
        version = fields.Integer(1).read(tables.get("format", FORMAT), Units())
        if version > FORMAT:
            problems.clear()
            raise Refusal(
                f"the file is in format {version}, and this version reads up to {FORMAT}. Upgrade it."
            )
    return tables


def read_document(document: Tables) -> GameState:
    """A campaign from its file, with the log as the play's events. All problems come at once."""
    problems = Problems()
    tables = sections_of(document, SECTIONS, problems)
    if any(problem.place == ("format",) for problem in problems):
        problems.refuse_any()
    campaign = read_head(tables, problems)
    if campaign.seed is None:
        campaign.seed = secrets.randbelow(fields.LARGEST_NUMBER)
    log = read_all(Event, tables, "log", campaign.units, problems)
    game = take_in(GameState(campaign), tables, problems)
    game.events = log
    if unexplained := campaign.credits - sum(event.credits for event in log):
        text = "adjusted in the campaign file" if log else OPENING_BALANCE
        game.record("purse", about="campaign", credits=unexplained, text=text, by_gm=True)
    return game


def take_in(
    game: GameState, tables: Tables, problems: Problems, *, adding: bool = False
) -> GameState:
    """Add a file's characters, items and jobs to a campaign, and verify the whole.

    A campaign that is already in play takes only new jobs, with no number or progress.
    """
    campaign, units = game.campaign, game.campaign.units
    characters = read_all(Character, tables, "characters", units, problems)
    items = read_all(Item, tables, "items", units, problems)
    jobs = read_all(Job, tables, "jobs", units, problems, fields.entered if adding else fields.read)
    if adding:
        fetch(game, {link for job in jobs for link in job.after})
    add_named(campaign.characters, characters, problems)
    add_named(campaign.items, items, problems)
    # A job with a number comes from an export, so it was admitted once and may since be blocked.
    entered = [job for job in jobs if not job.number]
    enqueue(campaign, jobs, problems, adding=adding)
    verify_progress(campaign, problems)
    unread = names_unread(tables, [*campaign.characters.values(), *campaign.items.values(), *jobs])
    try:
        verify(game, entered)
    except Refusal as refusal:
        problems.extend(each for each in refusal.problems if not misses_one_of(unread, each.cause))
        if not problems:
            raise
    problems.refuse_any()
    return game


def enqueue(campaign: Campaign, jobs: list[Job], problems: Problems, *, adding: bool) -> None:
    """Give the jobs their places, and a number to each that has none."""
    campaign.next_job = max([campaign.next_job, *(job.number + 1 for job in jobs)])
    for place, job in enumerate(jobs, campaign.next_job if adding else 1):
        if not job.number:
            job.number, campaign.next_job = campaign.next_job, campaign.next_job + 1
        if campaign.jobs.setdefault(job.number, job) is not job:
            problems.add(
                f"another job has the number {job.number}. Take out this key.",
                place_of(job),
                "number",
            )
        job.place = place
    if campaign.next_job > fields.LARGEST_NUMBER:
        problems.add(f"their numbers must stay below {fields.LARGEST_NUMBER:,}.", "jobs")


def names_unread(tables: Tables, read: list[Character | Item | Job]) -> set[str]:
    """The names, as a refusal quotes them, of the file's records that could not be read."""
    sections = (rows for name in RECORDS if isinstance(rows := tables.get(name), list))
    given = {fold(quote(name_in(row))) for rows in sections for row in rows}
    return given - {fold(quote(record.name)) for record in read}


def misses_one_of(unread: set[str], cause: str) -> bool:
    """A record that could not be read is reported once, not again by each job that names it."""
    return cause.startswith("there is no") and any(name in fold(cause) for name in unread)


def add_named(known: dict[str, Any], new: Iterable[Character | Item], problems: Problems) -> None:
    taken = set(map(fold, known))
    for record in new:
        if fold(record.name) in taken:
            problems.add("another has that name. Give each its own.", place_of(record), "name")
        else:
            taken.add(fold(record.name))
            known[record.name] = record

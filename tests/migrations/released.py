"""Opens the fixtures of released formats, and finds what of today's format they don't use."""

import dataclasses
import shutil
from pathlib import Path

from tracker.actions import campaigns, edits
from tracker.actions.opened import OpenCampaign
from tracker.engine.model import JobState, Status, characters, events, items, jobs, schedule
from tracker.engine.model.campaign import Campaign
from tracker.engine.model.events import About, EventKind
from tracker.engine.resolution import effects
from tracker.engine.rules.schema import Outcome
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import DAY
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Reason

FIXTURES = Path(__file__).parents[1] / "fixtures"
SOURCES = ("campaign.db", "export.toml")
NEVER_STORED_ALONE = (schedule.Timed, events.Transfer, Goods)
RECORD_CLASSES = {Campaign, Calendar, Outcome, Reason, fields.Change} | {
    each
    for module in (characters, events, items, jobs, schedule)
    for each in vars(module).values()
    if dataclasses.is_dataclass(each) and each not in NEVER_STORED_ALONE
}
NEVER_STORED = {"Outcome.cut_short"}
"""An outcome that is cut short takes no time, so its job ends before anything is saved."""
ADDED_LATER = set()
"""The keys and kinds that are newer than the latest release, so that no fixture has them."""


def text_of(fixture, name):
    return (FIXTURES / fixture / name).read_text("utf-8")


def open_copy(fixture, source, folder):
    folder.mkdir(exist_ok=True)
    if source == "export.toml":
        return campaigns.import_file(folder, FIXTURES / fixture / source)
    shutil.copy(FIXTURES / fixture / source, folder)
    return OpenCampaign(folder, "gm")


def keys_used(value):
    """The keys that are not at their default, in a record and in all that it holds."""
    if isinstance(value, dict):
        return keys_used(list(value.values()))
    if isinstance(value, list | tuple):
        return {key for each in value for key in keys_used(each)}
    if type(value) not in RECORD_CLASSES:
        return set()
    own = {f"{type(value).__name__}.{key}" for key in fields.write(value)}
    return own | keys_used(vars(value))


def unused(campaign, log):
    """The keys, and the kinds of event, effect and state, that a campaign doesn't have."""
    keys = {f"{each.__name__}.{key}" for each in RECORD_CLASSES for key in fields.declared(each)}
    all_jobs = campaign.jobs.values()
    parts = [part for job in all_jobs for part in (*job.undo.values(), *job.redo.values())]
    return {
        *keys - NEVER_STORED - keys_used([campaign, log]),
        *set(EventKind) - {event.kind for event in log},
        *set(About) - {event.about for event in log},
        *set(JobState) - {job.state for job in all_jobs},
        *set(Status) - {record.status for record in campaign.records()},
        *set(effects.KINDS) - {effect["effect"] for part in parts for effect in part},
    }


def after_three_days(opened):
    report = edits.advance(opened, lambda now: now.clock + 3 * DAY, auto=True)
    campaign = report.view.campaign
    return {
        "rolls": [[event.job, event.roll.die] for event in report.events if event.roll],
        "stock": {each.name: each.count for each in campaign.stock.values()},
        "purses": {each.name: each.credits for each in campaign.characters.values()},
        "credits": campaign.credits,
    }

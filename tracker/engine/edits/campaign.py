"""The campaign itself: settings, the calendar, the purse, reminders, house rules and imports."""

from tracker.engine import fields
from tracker.engine.document import RECORDS, SECTIONS, FileReader, Tables, sections_of
from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.edits.characters import log_new_character
from tracker.engine.edits.items import log_new_item
from tracker.engine.edits.jobs import log_new_job
from tracker.engine.errors import Problems, Refusal, refusals_at, unknown
from tracker.engine.events import About, EventKind, differences
from tracker.engine.fields import COUNT, LARGEST_NUMBER, SIGNED, Change, Values
from tracker.engine.game import GameState
from tracker.engine.model import ScheduleEntry
from tracker.engine.names import LONGEST_NAME
from tracker.engine.reasons import Why, because
from tracker.engine.rules import house_rules
from tracker.engine.rules.schema import defaults, rules_with, tidy_house_rules


@edit
def edit_campaign(game: GameState, values: Values) -> None:
    campaign, before = game.campaign, fields.clone(game.campaign)
    vars(campaign).update(vars(fields.revised(campaign, values, campaign.context)))
    if not campaign.name:
        raise Refusal("it is blank. Give the campaign a name.", "name")
    campaign.rules = rules_with(campaign.house_rules, campaign.shift)
    if changes := differences(before, campaign, campaign.context):
        game.log(EventKind.EDITED, About.CAMPAIGN, changes=changes, by_gm=True)


@edit
def edit_calendar(game: GameState, values: Values) -> None:
    campaign, before = game.campaign, game.campaign.calendar
    campaign.calendar = fields.revised(before, values, campaign.context)
    campaign.calendar.normalise()
    if changes := differences(before, campaign.calendar, campaign.context):
        game.log(EventKind.EDITED, About.CALENDAR, changes=changes, by_gm=True)


def log_reminder(game: GameState, kind: EventKind, reminder: ScheduleEntry) -> None:
    change = Change("for", after=game.campaign.context.moment(reminder.at, full=True))
    game.log(kind, About.REMINDER, changes=(change,), text=reminder.text, by_gm=True)


@edit
def add_reminder(game: GameState, values: Values) -> None:
    campaign, context = game.campaign, game.campaign.context
    reminder = fields.entered(ScheduleEntry, values, context)
    if reminder.at <= campaign.clock:
        moment = context.moment(reminder.at, full=True)
        raise Refusal(f"{moment} is not after the clock. Give a later moment.", "at")
    reminder.id = campaign.new_id()
    campaign.schedule = tuple(sorted((*campaign.schedule, reminder), key=lambda each: each.at))
    log_reminder(game, EventKind.ADDED, reminder)


@edit
def remove_reminder(game: GameState, number: int) -> None:
    """Reminders are numbered from 1, the soonest first."""
    reminders = game.campaign.schedule
    if not 1 <= number <= len(reminders):
        advice = f"Use 1 to {len(reminders)}." if reminders else "None is set."
        raise Refusal(f"there is no reminder {number}. {advice}")
    game.campaign.schedule = reminders[: number - 1] + reminders[number:]
    log_reminder(game, EventKind.REMOVED, reminders[number - 1])


@edit
def set_rule(game: GameState, key: str, value: str) -> None:
    """Set a house rule. A blank value goes back to the default."""
    campaign, path = game.campaign, house_rules.path_of(key)
    before = house_rules.in_force(campaign.house_rules, path)
    wanted = house_rules.from_text(value) if value.strip() else None
    if wanted is None and before is None:
        raise unknown(
            "rule", key, (row.key for row in house_rules.rows(campaign.house_rules)), "key"
        )
    if before is None:
        house_rules.refuse_dotted_name(campaign.house_rules, path, wanted)
    with refusals_at("rules"):
        tidied = tidy_house_rules(house_rules.with_rule(campaign.house_rules, path, wanted))
        campaign.house_rules = house_rules.differing(tidied, defaults())
        campaign.rules = rules_with(campaign.house_rules, campaign.shift)
    after = house_rules.in_force(campaign.house_rules, path)
    if before != after:
        change = Change(".".join(path), house_rules.as_text(before), house_rules.as_text(after))
        game.log(EventKind.RULE, About.CAMPAIGN, changes=(change,), by_gm=True)


def change_purse(game: GameState, change: int, reason: str, **flags: bool) -> None:
    campaign = game.campaign
    if not 0 <= campaign.credits + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        cause = f"{change:+,} would make the purse of {campaign.credits:,} {bound}."
        raise Refusal(cause, "amount")
    if change:
        campaign.credits += change
        text = read_reason(game, reason)
        game.log(EventKind.PURSE, About.CAMPAIGN, credits=change, text=text, by_gm=True, **flags)


@edit
def adjust_purse(
    game: GameState, amount: int | str, reason: str, *, secret: bool = False, spend: bool = False
) -> None:
    """Enter income or an expense."""
    change = read_value(game, "amount", COUNT if spend else SIGNED, amount)
    change_purse(game, -change if spend else change, reason, secret=secret)


@edit
def set_purse(game: GameState, balance: int | str, reason: str, *, secret: bool = False) -> None:
    change = read_value(game, "amount", COUNT, balance) - game.campaign.credits
    change_purse(game, change, reason, secret=secret, correction=True)


@edit
def add_file(game: GameState, document: Tables, source: str) -> dict[str, int]:
    """Add a file's characters, items and jobs. Gives how many of each."""
    problems = Problems()
    tables = sections_of(document, problems)
    for name in tables:
        if name in SECTIONS and name not in ("format", *RECORDS):
            problems.add("only characters, items and jobs can be added. Take this table out.", name)
    characters, items, jobs = FileReader(game, tables, problems, adding=True).read_records()
    reason = because(Why.IMPORTED, source[:LONGEST_NAME])
    for character in characters:
        log_new_character(game, character, reason)
    for item in items:
        log_new_item(game, item, reason)
    for job in jobs:
        log_new_job(game, job, reason)
    return {"character": len(characters), "item": len(items), "job": len(jobs)}

"""The campaign's own settings, its calendar, reminders and house rules."""

from tracker.engine import fields
from tracker.engine.errors import Refusal, refusals_at, unknown
from tracker.engine.events import Change, differences
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.model import Reminder
from tracker.engine.ruleset import rulebook
from tracker.engine.ruleset.rules import defaults, rules_with, tidy_house_rules
from tracker.engine.validation.verify import verify


def edit_campaign(game: GameState, values: Values) -> None:
    campaign, before = game.campaign, fields.clone(game.campaign)
    vars(campaign).update(vars(fields.revised(campaign, values, campaign.units)))
    if not campaign.name:
        raise Refusal("it is blank. Give the campaign a name.", "name")
    campaign.rules = rules_with(campaign.house_rules, campaign.shift)
    if changes := differences(before, campaign, campaign.units):
        game.record("edited", about="campaign", changes=changes, by_gm=True)
    verify(game)


def edit_calendar(game: GameState, values: Values) -> None:
    campaign, before = game.campaign, game.campaign.calendar
    campaign.calendar = fields.revised(before, values, campaign.units)
    campaign.calendar.verify()
    if changes := differences(before, campaign.calendar, campaign.units):
        game.record("edited", about="calendar", changes=changes, by_gm=True)


def note_reminder(game: GameState, kind: str, reminder: Reminder) -> None:
    change = Change("for", after=game.campaign.units.moment(reminder.at, full=True))
    game.record(kind, about="reminder", changes=(change,), text=reminder.text, by_gm=True)


def add_reminder(game: GameState, values: Values) -> None:
    campaign, units = game.campaign, game.campaign.units
    reminder = fields.entered(Reminder, values, units)
    if reminder.at <= campaign.clock:
        moment = units.moment(reminder.at, full=True)
        raise Refusal(f"{moment} is not after the clock. Give a later moment.", "at")
    campaign.reminders = tuple(sorted((*campaign.reminders, reminder), key=lambda each: each.at))
    note_reminder(game, "added", reminder)


def remove_reminder(game: GameState, number: int) -> None:
    """Reminders are numbered from 1, the soonest first."""
    reminders = game.campaign.reminders
    if not 1 <= number <= len(reminders):
        advice = f"Use 1 to {len(reminders)}." if reminders else "None is set."
        raise Refusal(f"there is no reminder {number}. {advice}")
    game.campaign.reminders = reminders[: number - 1] + reminders[number:]
    note_reminder(game, "removed", reminders[number - 1])


def set_rule(game: GameState, key: str, value: str) -> None:
    """Set a house rule. A blank value goes back to the default."""
    campaign, path = game.campaign, rulebook.path_of(key)
    before = rulebook.in_force(campaign.house_rules, path)
    wanted = rulebook.from_text(value) if value.strip() else None
    if wanted is None and before is None:
        raise unknown("rule", key, (row.key for row in rulebook.rows(campaign.house_rules)), "key")
    if before is None:
        rulebook.refuse_dotted_name(campaign.house_rules, path, wanted)
    with refusals_at("rules"):
        house_rules = tidy_house_rules(rulebook.with_rule(campaign.house_rules, path, wanted))
        campaign.house_rules = rulebook.departures(house_rules, defaults())
        campaign.rules = rules_with(campaign.house_rules, campaign.shift)
    after = rulebook.in_force(campaign.house_rules, path)
    if before != after:
        change = Change(".".join(path), rulebook.as_text(before), rulebook.as_text(after))
        game.record("rule", about="campaign", changes=(change,), by_gm=True)
    verify(game)

"""Characters: adding, editing, retiring and removing them."""

from collections.abc import Mapping

from tracker.engine.edits import edit, jobs, purse, queue, read_reason, schedule
from tracker.engine.edits.skills import read_skill
from tracker.engine.english import listed
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Status
from tracker.engine.model.campaign import Ref
from tracker.engine.model.characters import Absence
from tracker.engine.model.events import EventKind, differences
from tracker.engine.normalise import normal_skill
from tracker.engine.resolution.progression import skill_changes
from tracker.engine.values import fields
from tracker.engine.values.fields import Values, changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import keyword, refuse_taken
from tracker.engine.values.reasons import Reason, Why, because

MOST_PAST_ABSENCES = 5


def refuse_bad_values(campaign: Campaign, new: Character, old_away: int | None = None) -> None:
    stored = campaign.characters.get(new.id)
    if stored is None or stored.name != new.name:
        refuse_taken(
            new.name, (each.name for each in campaign.characters.values() if each.id != new.id)
        )
    if new.away is not None and new.away != old_away and new.away < campaign.clock:
        moment = campaign.context.moment(new.away, full=True)
        raise Refusal(f"{moment} is past. Give a later moment, or none.", "away")


def log_new_character(game: GameState, character: Character, reason: Reason | None = None) -> None:
    changes = differences(Character(character.name), character, game.campaign.context)
    for name, skill in character.skills.items():
        changes += skill_changes(name, None, skill, plain=game.campaign.rules.skills[name].is_plain)
    game.log(EventKind.ADDED, character, changes=changes, reason=reason, by_gm=True)
    purse.log_opening_balance(game, character)


@edit
def add_character(game: GameState, values: Values, skills: Mapping[str, Values]) -> Character:
    """Add a character, with each skill's fields in `skills`.

    If no tools are given, they get their skills' kits.
    """
    campaign = game.campaign
    problems = Problems()
    learnt = {}
    for name, numbers in zip(map(keyword, skills), skills.values(), strict=True):
        with problems.at(name):
            learnt[name] = normal_skill(campaign, name, read_skill(campaign, name, numbers))
    with problems.at():
        character = fields.entered(Character, values, campaign.context)
        refuse_bad_values(campaign, character)
    problems.refuse_any()
    character.skills = learnt
    if not values.get("tools"):
        character.tools = usual_kits(campaign, character)
    campaign.put(character)
    log_new_character(game, character)
    return character


def usual_kits(campaign: Campaign, character: Character) -> tuple[str, ...]:
    kits = (campaign.rules.skills[name].kit for name in character.skills)
    return tuple(dict.fromkeys(filter(None, kits)))


@edit
def edit_character(game: GameState, who: Ref, values: Values, reason: str = "") -> Character:
    return revise_character(game, who, values, reason)


def close_absence(campaign: Campaign, old: Character, new: Character) -> None:
    """Note that a character's old absence is over, so that any new one is another."""
    new.treated = False
    if old.away and not old.is_away(campaign.clock) and new.is_away(campaign.clock):
        past = (*old.past_absences, Absence(old.away, old.away_for))
        new.past_absences = past[-MOST_PAST_ABSENCES:]


def keep_past_secret(campaign: Campaign, unmasked: Character) -> None:
    """Keep from players the absences, entries and jobs that a character had while secret."""
    unmasked.past_absences = ()
    if not unmasked.is_away(campaign.clock):
        unmasked.away, unmasked.away_for = None, ""
    for entry in campaign.schedule:
        if unmasked.id in entry.people:
            campaign.timed[entry.id] = changed(entry, secret=True)
    for job in campaign.open_jobs():
        if unmasked.id in (job.order.who, job.order.patient, job.order.purse):
            job.order = changed(job.order, secret=True)
        elif unmasked.id in job.order.companions:
            job.unseen = tuple(dict.fromkeys((*job.unseen, unmasked.id)))


def revise_character(game: GameState, who: Ref, values: Values, reason: str) -> Character:
    campaign = game.campaign
    old = game.campaign.character(who)
    new = fields.revised(old, values, campaign.context)
    refuse_bad_values(campaign, new, old.away)
    if new.away != old.away and not (old.is_away(campaign.clock) and new.is_away(campaign.clock)):
        close_absence(campaign, old, new)
        if "away_for" not in map(keyword, values):
            new.away_for = ""
    # A change of credits goes in the ledger, as a correction.
    credits = new.credits
    new.credits = old.credits
    campaign.put(new)
    if old.secret and not new.secret:
        keep_past_secret(campaign, new)
    if changes := differences(old, new, campaign.context):
        game.log(EventKind.EDITED, new, changes=changes, text=read_reason(game, reason), by_gm=True)
    try:
        purse.change_purse(game, new.id, credits - old.credits, reason, correction=True)
    except Refusal as refusal:
        raise Refusal(refusal.problems[0].cause, "credits") from None
    return new


def hand_over_or_cancel_jobs(
    game: GameState, character: Character, successor: Ref, *, cancel: bool
) -> None:
    """Hand over or cancel the open jobs of someone who is leaving. Others do without their help."""
    own = [job for job in game.campaign.jobs_of(character.id) if not job.order.routine]
    if own and not successor and not cancel:
        labels = listed((job.label for job in own), "and")
        raise Refusal(
            f"{character.name} still has {labels}. Give their jobs to someone, or cancel them."
        )
    for job in game.campaign.jobs_with(character.id):
        if job.order.who != character.id:
            jobs.do_without(game, job, character)
        elif successor and not job.order.routine:
            queue.assign(game, job, game.campaign.character(successor, "who"))
        else:
            queue.cancel(game, job, because(Why.WORKER_LEFT, character.name))


@edit
def retire_character(
    game: GameState, who: Ref, successor: Ref = "", *, cancel_jobs: bool = False
) -> None:
    character = game.campaign.character(who)
    if character.retired:
        raise Refusal(f"{character.name} has already retired.")
    game.log(EventKind.RETIRED, character, by_gm=True)
    hand_over_or_cancel_jobs(game, character, successor, cancel=cancel_jobs)
    character.retired = True


@edit
def recall_character(game: GameState, who: Ref) -> None:
    character = game.campaign.character(who)
    if not character.retired:
        raise Refusal(f"{character.name} has not retired.")
    character.retired = False
    game.log(EventKind.RETURNED, character, by_gm=True)


def give_up_purse(game: GameState, character: Character) -> None:
    """Give a removed character's purse to the party, and remove their schedule entries."""
    campaign = game.campaign
    purse.close_purse(game, character)
    for entry in campaign.schedule:
        if character.id in entry.people:
            schedule.remove(game, entry)
    for job in campaign.open_jobs():
        if job.order.purse == character.id:
            old = job.order
            job.order = changed(old, purse=PARTY, secret=old.secret or character.secret)
            changes = differences(old, job.order, campaign.context)
            game.log(
                EventKind.EDITED,
                job,
                changes=changes,
                reason=because(Why.WORKER_LEFT, character.name),
            )


@edit
def remove_character(
    game: GameState, who: Ref, successor: Ref = "", *, cancel_jobs: bool = False
) -> None:
    character = game.campaign.character(who)
    game.log(EventKind.REMOVED, character, by_gm=True)
    hand_over_or_cancel_jobs(game, character, successor, cancel=cancel_jobs)
    for job in game.campaign.open_jobs():
        if job.order.patient == character.id:
            queue.cancel(game, job, because(Why.WORKER_LEFT, character.name))
    give_up_purse(game, character)
    character.status = Status.REMOVED
    game.campaign.put(character)

"""What players see of the log. Each kind of event has a handler, which may be `private`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tracker.engine.model import Campaign, Job
from tracker.engine.model.events import About, Event, EventKind
from tracker.engine.model.schedule import Reminder
from tracker.engine.rules.schema import Result
from tracker.engine.secrecy import is_secret
from tracker.engine.values.fields import Change, changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import fold
from tracker.engine.values.reasons import Why
from tracker.players.disclosure.records import (
    is_among_npcs,
    is_npc,
    known,
    other_end,
    public_mishaps,
)
from tracker.players.view import Gain, PublicAnswer, PublicCount, PublicJob, PublicLine

ENDINGS, SCHEDULE, AT_THE_TABLE, STARTS = range(4)


class Disclosed(NamedTuple):
    """An event that concerns nothing secret, with what its handler needs."""

    campaign: Campaign
    event: Event
    job: PublicJob | None
    line: PublicLine
    """A line with the event's moment, kind and names, and nothing else."""


def public_answers(log: list[Event], jobs: Mapping[int, str]) -> Iterator[PublicAnswer]:
    """The GM's answers to requests that players may see, the latest first.

    `jobs` has the name of each job that isn't secret, by its number.
    """
    for event in reversed(log):
        if event.request and not event.secret and (not event.job or event.job in jobs):
            sender = event.request.name or event.request.account
            yield PublicAnswer(event.kind.value, sender, jobs.get(event.job, ""), event.text)


def renoted(log: list[Event]) -> set[int]:
    """The numbers of the jobs whose note the GM changes in these events."""
    edits = (event for event in log if event.kind is EventKind.EDITED and not event.secret)
    return {event.job for event in edits if any(each.what == "note" for each in event.changes)}


def opening_balances(campaign: Campaign, log: list[Event]) -> dict[int, int]:
    """Each purse's balance before these events, which must run to the end of the log.

    A character who joins or is unmasked meanwhile opens with what they have then.
    """
    moved = Counter[int]()
    for event in log:
        if not is_opening_balance(event):
            moved[event.purse] += event.credits
        if event.about is About.CHARACTER and any(each.what == "secret" for each in event.changes):
            moved[event.who] = 0
    return {id: campaign.holder_of(id).credits - moved[id] for id in (PARTY, *campaign.characters)}


def is_opening_balance(event: Event) -> bool:
    return event.reason is not None and event.reason.why is Why.OPENING_BALANCE


def public_log(
    campaign: Campaign, log: list[Event], jobs: dict[int, PublicJob]
) -> tuple[PublicLine, ...]:
    lines = []
    endings = (each for each in log if each.kind is EventKind.ENDED and not each.correction)
    failed_in_play = {each.job for each in endings if each.result is Result.FAILED}
    made_failed = {n for n, job in jobs.items() if job.state == "failed"} - failed_in_play
    for event in without_secret_entries(log):
        if is_hidden(campaign, event) or (event.job and event.job not in jobs):
            continue
        if is_among_npcs(campaign, event.purse, event.other_purse):
            event = changed(event, credits=0)
        if event.kind is EventKind.GAINED and event.job in made_failed:
            # Pay that was taken back stays, since the ledger has the adjustment for it.
            event = changed(event, stock=())
        if line := public_line(campaign, event, jobs.get(event.job)):
            lines.append((sort_key(event, campaign.jobs.get(event.job)), line))
    return tuple(line for _, line in sorted(lines, key=lambda pair: pair[0]))


def is_hidden(campaign: Campaign, event: Event) -> bool:
    """Whether an event was secret, or concerns a record or an adventure that is secret now."""
    ids = event.who, event.purse, event.other_purse or 0, 0 if event.job else event.item
    went_in_secret = bool(event.went) and all(is_secret(campaign, id) for id in event.went)
    return event.secret or went_in_secret or is_secret(campaign, *ids)


def without_secret_entries(log: list[Event]) -> list[Event]:
    """The log without a schedule entry's lines up to the last one on which the entry was secret."""
    hidden: set[int] = set()
    kept = []
    for event in reversed(log):
        if event.entry and event.secret:
            hidden.add(event.entry)
        if event.entry not in hidden:
            kept.append(event)
    return kept[::-1]


def sort_key(event: Event, job: Job | None) -> tuple[int, int, int]:
    """The key that orders the players' log: by moment, then kind of event, then job.

    The GM's log has a job that needed a decision after the others of its moment, which would reveal
    its roll.
    """
    if event.kind is EventKind.SCHEDULED:
        return event.at, SCHEDULE, 0
    if job is None or job.at_table or event.by_gm or event.correction:
        return event.at, AT_THE_TABLE, 0
    starts = event.kind in (EventKind.STARTED, EventKind.PAID, EventKind.USED)
    if event.at == job.started and not job.order.routine:
        starts = True
    return event.at, STARTS if starts else ENDINGS, job.number


def public_line(campaign: Campaign, event: Event, job: PublicJob | None) -> PublicLine | None:
    name_of = campaign.name_of
    line = PublicLine(
        event.at,
        event.kind.value,
        name_of(event.who),
        job.name if job else "",
        name_of(event.item),
        number=event.number,
        who_id=event.who,
        job_id=event.job,
    )
    handler = correction if event.correction else HANDLERS[event.kind]
    return handler(Disclosed(campaign, event, job, line))


def private(_: Disclosed) -> None:
    return None


def bare(seen: Disclosed) -> PublicLine:
    return seen.line


def correction(seen: Disclosed) -> PublicLine | None:
    """A correction shows only as an adjustment of a purse, with no cause."""
    event = seen.event
    if not event.credits or is_opening_balance(event):
        return None
    return PublicLine(
        event.at,
        "adjustment",
        credits=event.credits,
        purse=seen.campaign.name_of(event.purse),
        number=event.number,
        purse_id=event.purse,
    )


def with_credits(seen: Disclosed) -> PublicLine:
    campaign, event, _, line = seen
    line.reason = event.text
    if event.credits:
        line.credits, line.purse_id = event.credits, event.purse
        line.purse = campaign.name_of(event.purse)
        line.other = other_end(campaign, event.other_purse)
    return line


def credits_moved(seen: Disclosed) -> PublicLine | None:
    return with_credits(seen) if seen.event.credits and not is_opening_balance(seen.event) else None


def gave(seen: Disclosed) -> PublicLine | None:
    seen.line.kind = seen.event.reason.why.value if seen.event.reason else "gift"
    return credits_moved(seen)


def goods_moved(seen: Disclosed) -> PublicLine | None:
    """An event's credits and public stock. Stock that is secret now is left out of past lines too."""
    campaign, event, job, _ = seen
    secret = [each for each in event.stock if each.secret or is_secret(campaign, each.id)]
    is_all_about_it = not job and event.kind is not EventKind.LOOT
    if is_all_about_it and any(each.count > 0 or event.by_gm for each in secret):
        return None
    line = with_credits(seen)
    line.stock = tuple(
        PublicCount(campaign.name_of(each.id) or each.name, each.count, each.missing)
        for each in event.stock
        if each not in secret
    )
    return line if line.credits or line.stock else None


def started(seen: Disclosed) -> PublicLine | None:
    is_under_way = seen.job and seen.job.worked and not seen.campaign.jobs[seen.event.job].at_table
    return seen.line if is_under_way else None


def with_item_changes(seen: Disclosed) -> PublicLine:
    seen.line.changes = tuple(change for change in seen.event.changes if change.what == "hp")
    seen.line.found = faults_found(seen.event)
    return seen.line


def attempted(seen: Disclosed) -> PublicLine | None:
    return None if seen.event.result is Result.UNFINISHED else with_item_changes(seen)


def ended(seen: Disclosed) -> PublicLine | None:
    """An ending takes the job's present result, so that a correction doesn't show."""
    _, event, job, line = seen
    if job is None:
        return None
    line.kind, line.worked, line.effects = job.state, job.worked, job.effects
    job.line = event.number
    is_overturned = (event.result is Result.FAILED) != (job.state == "failed")
    return line if is_overturned else with_item_changes(seen)


def cycled(seen: Disclosed) -> PublicLine:
    event, line = seen.event, seen.line
    line.kind = "cycle_failed" if event.result is Result.FAILED else "cycled"
    line.effects, line.worked = public_mishaps(event.mishaps), event.seconds or 0
    return goods_moved(seen) or line


def cut_short(seen: Disclosed) -> PublicLine:
    return replace(seen.line, worked=seen.event.seconds or 0)


def adventure(seen: Disclosed) -> PublicLine | None:
    campaign, event, _, line = seen
    went = (id for id in event.went if id not in event.unseen and not is_secret(campaign, id))
    line.people = tuple(map(campaign.name_of, went))
    line.reason, line.worked = event.text, event.seconds or 0
    return line if line.people else None


def reminded(seen: Disclosed) -> PublicLine | None:
    """A deadline shows, unless it repeats and has been made private since."""
    campaign, event, _, line = seen
    reminder = campaign.timed.get(event.entry)
    if not event.is_deadline or (isinstance(reminder, Reminder) and not reminder.public):
        return None
    public = (campaign.name_of(id) for id in event.broken if not is_secret(campaign, id))
    return replace(line, kind="deadline", reason=event.text, broken=tuple(sorted(public, key=fold)))


def skill_changed(seen: Disclosed) -> PublicLine | None:
    campaign, event, job, line = seen
    if is_npc(campaign, event.who) or (job and job.state == "failed"):
        return None
    line.changes = event.changes
    line.gains = tuple(filter(None, map(gain_of, event.changes)))
    if event.reason and event.reason.why is Why.LOST_TO_CAP:
        line.lost_to_cap = number_in(str(next(iter(event.reason.facts), ""))) or 0
    return line if line.changes or line.lost_to_cap else None


def gain_of(change: Change) -> Gain | None:
    """The step that a change stands for. Its label is one of those of `progression.figures`."""
    before, after = number_in(change.before), number_in(change.after)
    first, _, focus = change.what.partition(" ")
    skill, _, last = change.what.rpartition(" ")
    if change.after == "formal":
        return Gain("training", skill)
    if after is None:
        return None
    if first in ("Speciality", "Specific") and focus:
        return Gain(first.lower(), focus, before, after)
    if last == "ranks" and skill:
        return Gain("ranks", skill, before, after)
    return Gain("bonus" if change.after[0] in "+-" else "rating", change.what, before, after)


def number_in(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None


def fault_changed(seen: Disclosed) -> PublicLine | None:
    seen.line.found = faults_found(seen.event)
    return seen.line if seen.line.found else None


def faults_found(event: Event) -> tuple[str, ...]:
    if event.faults is None:
        return ()
    found = Counter(known(event.faults.after)) - Counter(known(event.faults.before))
    return tuple(sorted(found.elements()))


HANDLERS: dict[EventKind, Callable[[Disclosed], PublicLine | None]] = {
    EventKind.STARTED: started,
    EventKind.PAID: credits_moved,
    EventKind.ROLLED: private,
    EventKind.DECIDED: private,
    EventKind.ATTEMPTED: attempted,
    EventKind.ENDED: ended,
    EventKind.CYCLED: cycled,
    EventKind.CUT_SHORT: cut_short,
    EventKind.BLOCKED: private,
    EventKind.ADVENTURE: adventure,
    EventKind.LOOT: goods_moved,
    EventKind.REMINDED: reminded,
    EventKind.SCHEDULED: goods_moved,
    EventKind.USED: goods_moved,
    EventKind.GAINED: goods_moved,
    EventKind.BOUGHT: goods_moved,
    EventKind.SOLD: goods_moved,
    EventKind.ADDED: private,
    EventKind.EDITED: private,
    EventKind.REMOVED: private,
    EventKind.RETIRED: bare,
    EventKind.RETURNED: bare,
    EventKind.SKILL: skill_changed,
    EventKind.PURSE: credits_moved,
    EventKind.GAVE: gave,
    EventKind.DEBT_DROPPED: private,
    EventKind.RULE: private,
    EventKind.FAULT: fault_changed,
    EventKind.PAUSED: bare,
    EventKind.RESUMED: bare,
    EventKind.CANCELLED: bare,
    EventKind.ASSIGNED: bare,
    EventKind.MOVED: private,
    EventKind.RUSHED: private,
    EventKind.ACCEPTED: private,
    EventKind.DECLINED: private,
    EventKind.WISHED: private,
    EventKind.AWARDED: private,
    EventKind.TYPED: private,
    EventKind.REROLLED: private,
    EventKind.OVERRIDDEN: private,
}

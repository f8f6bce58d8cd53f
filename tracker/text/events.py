"""Events and checks in words, for the GM."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tracker.engine.english import credits_text, listed
from tracker.engine.errors import Refusal
from tracker.engine.model import Check, Fault, Roll, Stretch
from tracker.engine.model.events import About, Event, EventKind
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.values import clock
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import DEFAULT_CONTEXT, EVERY, Context, Interval
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import Change
from tracker.engine.values.names import spoken, title
from tracker.engine.values.reasons import BLOCKS, Reason, Why
from tracker.text.goods import NameOf, giving_text, goods_text, moved_text, purses_text, traded_text

LONGEST_VALUE = 60
SOURCES = {
    "rolled": "rolled {}",
    "typed": "rolled {} (typed)",
    "taken": "took {}",
    "set": "rolled {} (set by the GM)",
}
PURPOSES = {
    "notice": " to notice the fault",
    "hide": " to hide it",
    "time": " for the time",
    "damage": " for damage",
    "amount": " for an amount",
}
MISHAPS = {
    "breakage": "the item breaks",
    "explosion": "the item is destroyed",
    "other": "a catastrophe that you narrate",
    "mishap": "a mishap that you narrate",
    "research": "research is needed first",
    "alarm": "the alarm goes off",
    "detonation": "the item is destroyed",
}
RESULTS = {
    Result.DONE: "Done",
    Result.FAULTY: "Finished",
    Result.FAILED: "Fails",
    Result.UNFINISHED: "Not finished yet",
}
TIMES = {
    0.25: "a quarter of the time",
    0.5: "half the time",
    2: "twice as long",
    4: "four times as long",
}
REASONS = BLOCKS | {
    Why.NOTHING_TO_REPAIR: "nothing to repair",
    Why.PATIENT_BACK: "{0} is back already",
    Why.OVER_BUDGET: "the next attempt would pass its budget of {0:,} cr",
    Why.TOO_MANY_DICE: "gave up after {0:,} dice",
    Why.WENT_OFF: "it went off",
    Why.TIME_IS_UP: "the routine reached its end",
    Why.TIME_WORKED: "for the time worked",
    Why.WENT: "{all}",
    Why.AT_THE_TABLE: "a check at the table",
    Why.DUPLICATE: "a duplicate of #{0}",
    Why.RETRY: "a retry of #{0}",
    Why.IMPORTED: "from {0}",
    Why.FIRST_NAMED: "new stock, at 0",
    Why.WORKER_LEFT: "{0} left",
    Why.ITEM_GONE: "{0} is gone",
    Why.COST: "cost",
    Why.PARTS: "parts",
    Why.GIFT: "",
    Why.LOAN: "",
    Why.REPAYMENT: "",
    Why.SHARE: "",
    Why.LEFT_BEHIND: "",
    Why.OWED: "{0} owed {1} {2:,} cr",
    Why.OPENING_BALANCE: "opening balance",
    Why.FILE_ADJUSTMENT: "adjusted in the campaign file",
    Why.CHOSEN: "{0}",
    Why.PRESET: "{0} (preset)",
    Why.DEFAULT: "{0} (the default)",
    Why.AS_BEFORE: "{0} (as before)",
    Why.TYPED_DICE: "{all}",
    Why.LOST_TO_CAP: "{0} of {1} points lost to the cap of {2}",
    Why.LOST_TO_TEACHER: "{0} of {1} points lost, since {2} knows no more",
    Why.BOUGHT: "for {0:,} experience",
    Why.INTERRUPTS: "it interrupts {all}",
    Why.SUCCESSES: "{0}/{1}",
    Why.CHANGED_SINCE: "the {0} of {1}, changed since",
    Why.REMOVED: "{0}, removed since",
    Why.BUILT_FROM: "{0}, built from {1}",
    Why.STOCK_GONE: "{0:,} {1}, no longer in stock",
    Why.TRAINING_STAYS: "the training, since a Rating has passed the cap",
}
fault_text = Fault.describe


def reason_text(reason: Reason) -> str:
    facts = reason.facts
    if reason.why is Why.CHANGED_SINCE and facts[:1] == ("hp",):
        facts = ("HP", *facts[1:])
    try:
        return REASONS[reason.why].format(*facts, all=", ".join(map(str, facts)))
    except (IndexError, ValueError):
        # The reason's facts were changed by hand in an export.
        return spoken(reason.why)


def remark(event: Event) -> str:
    """The reason given for an event: the GM's typed text, or else the tracker's own reason."""
    return event.text or (reason_text(event.reason) if event.reason else "")


def changes_of(event: Event, own_job: int = 0) -> tuple[Change, ...]:
    """The changes that an event records, with any change of faults as the last one."""
    if event.faults is None:
        return event.changes
    before = join([fault_text(fault) for fault in event.faults.before])
    after = join([fault_text(fault, own_job) for fault in event.faults.after])
    return (*event.changes, Change("faults", before, after))


def left_alone_text(event: Event) -> str:
    return (
        "Left alone: " + "; ".join(map(reason_text, event.left_alone)) if event.left_alone else ""
    )


def terms(parts: dict[str, int], *, named_first: bool = True) -> str:
    """A sum of named parts written out: `Mechanics 82 - 10 Tech-Level = 72`."""
    (name, first), *rest = parts.items() or [("", 0)]
    text = f"{name} {first}" if named_first else f"{first} {name}"
    text += "".join(
        f" {'-' if amount < 0 else '+'} {abs(amount)} {source}" for source, amount in rest
    )
    return f"{text} = {sum(parts.values())}" if rest else text


def check_sum(check: Check) -> str:
    """A check's arithmetic: `Mechanics 82 - 10 Tech-Level = 72`, or `d20 + Engineering 9`.

    A d20 check with a DC ends in `against DC 21` and what makes that up.
    """
    if check.sides == 100:
        return terms(check.terms)
    text = f"d20 + {terms(check.terms)}"
    if check.dc is None:
        return text
    parts = terms(check.dc_terms, named_first=False).partition(" =")[0]
    if len(check.dc_terms) == 1:
        parts = parts.removeprefix(f"{check.dc} ")
    return f"{text} against DC {check.dc} ({parts})"


def check_in_brief(check: Check | None) -> str:
    if check is None:
        return "no roll"
    if check.dc is None:
        return f"{title(check.skill)} {check.score:{'+' if check.sides == 20 else ''}}"
    return f"{check.score:+} vs DC {check.dc}"


def faces(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def roll_text(roll: Roll) -> str:
    text = SOURCES[roll.source].format(roll.die)
    check, purpose = roll.check, PURPOSES.get(roll.purpose, "")
    if check is None:
        return f"{text} on {roll.dice}{purpose}"
    if check.sides == 100:
        return f"{text}{purpose} against {check.score}: {spoken(roll.band)} ({faces(roll.low, roll.high)})"
    text += f" {'-' if check.score < 0 else '+'} {abs(check.score)} = {roll.total}{purpose}"
    return text if check.dc is None else f"{text} against DC {check.dc}: {spoken(roll.band)}"


def amounts_of(outcome: Outcome, name_of: NameOf) -> list[str]:
    """Phrases for what an outcome does to the item's HP, the purse, the stock and the worker."""
    parts = []
    if outcome.hp:
        parts.append(f"{outcome.hp:+} HP")
    if outcome.damage:
        parts.append(f"-{outcome.damage} HP")
    if outcome.goods:
        parts.append(goods_text(outcome.goods, name_of, signed=True))
    if isinstance(outcome.away, Span):
        parts.append(f"laid up for {outcome.away}")
    elif outcome.away:
        parts.append(f"laid up for {EVERY.show(Interval(outcome.away), DEFAULT_CONTEXT)}")
    return parts


def outcome_text(outcome: Outcome, name_of: NameOf) -> str:
    parts = ["not finished" if outcome.result is Result.UNFINISHED else outcome.result.value]
    if outcome.quality != 1:
        parts.append(f"quality x{outcome.quality}")
    parts += amounts_of(outcome, name_of)
    if outcome.fault:
        parts.append(f"a {'known' if outcome.known else 'hidden'} {outcome.fault}")
    if outcome.effect:
        parts.append(MISHAPS.get(outcome.effect, outcome.effect))
    return ", ".join(parts)


def option_text(outcome: Outcome, name_of: NameOf) -> str:
    """What an option of a decision does: `Done; takes half the time`."""
    parts = [RESULTS[outcome.result]]
    if outcome.fault:
        parts[0] += f", with a {'known' if outcome.known else 'hidden'} {outcome.fault}"
    if outcome.time != 1:
        parts.append(f"takes {TIMES.get(outcome.time, f'{outcome.time:g} times as long')}")
    if outcome.quality != 1:
        parts.append("double quality" if outcome.quality == 2 else f"quality x{outcome.quality}")
    parts += amounts_of(outcome, name_of)
    if outcome.effect:
        parts.append(MISHAPS.get(outcome.effect, outcome.effect))
    return "; ".join(parts)


def choices(context: Context, stretch: Stretch) -> dict[str, str]:
    """The options of a job's open decision, by name, each with a description of its effect."""
    if not stretch.options:
        return {"roll": "Let the tracker roll"}
    timed = stretch.base and len({option.time for option in stretch.options.values()}) > 1
    texts = {}
    for name, option in stretch.options.items():
        texts[name] = option_text(option, context.name_of)
        if timed:
            texts[name] += f" ({context.work_time(clock.scale_up(stretch.base, option.time))})"
    return texts


def brief(value: str) -> str:
    line = " ".join(value.split())
    return line if len(line) <= LONGEST_VALUE else line[:LONGEST_VALUE] + "…"


def change_text(change: Change, *, whole: bool = False) -> str:
    what = spoken(change.what) if change.what.isidentifier() else change.what
    if what == "hp":
        what = "HP"
    before, after = (value if whole else brief(value) for value in (change.before, change.after))
    if what == "conditions" and not after:
        return f"no longer {before}"
    if before:
        return f"{what} {before} → {after or 'none'}"
    if after == "yes":
        return what
    return f"{'gains' if what in ('faults', 'conditions') else what} {after}"


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(spoken(str(each)) for each in value) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{spoken(key)}: {value_text(each)}" for key, each in value.items())
    return f"{value:g}" if isinstance(value, float) else str(value)


def stored_text(text: str) -> str:
    """A rule's value from the log, made readable: a TOML table or list is put into words."""
    from tracker.engine.rules import house_rules

    try:
        return value_text(house_rules.from_text(text)) if text.startswith(("{", "[")) else text
    except Refusal:
        # The value was changed by hand in an export.
        return text


def rule_change_text(change: Change) -> str:
    """A change of a house rule in words. A whole task is too long for a line, so is only named."""
    rows = change.before, change.after
    table, _, name = change.what.rpartition(".")
    if table in ("d100.tasks", "d20.tasks"):
        if change.before and change.after:
            return f"changed the task {spoken(name)}"
        verb = "added" if change.after else "removed"
        return f"{verb} the task {spoken(name)}"
    return change_text(Change(change.what, *map(stored_text, rows)))


def work_time(event: Event, seconds: int) -> str:
    if not event.shift:
        return clock.work_time(seconds, 0)
    return clock.work_time(seconds, *event.shift[:2])


def time_text(event: Event) -> str:
    if event.seconds is None:
        return ""
    if event.base in (None, event.seconds) or not event.base:
        return f"takes {work_time(event, event.seconds)}"
    why = ", ".join(f"x{factor:g} {reason}" for reason, factor in event.factors.items())
    why = why or f"x{round(event.seconds / event.base, 2):g}"
    return f"takes {work_time(event, event.seconds)} ({work_time(event, event.base)} {why})"


@dataclass(frozen=True)
class Wording:
    """The parts of an event's line, in the order in which they are read."""

    headline: str
    purses: str
    """Whose purses the credits moved between, as in ` from Ada's purse to Cy`."""
    ending: str
    """Words that run on from the headline and the purses, as in `, to be delivered`."""
    changes: str
    reason: str


Handler = Callable[[Event], Wording]


def worded(event: Event, headline: str) -> Wording:
    """A headline with the event's purses, changes and reason, as most kinds of event give them."""
    other = None if event.other_purse is None else event.other_name
    return Wording(
        headline,
        purses=purses_text(event.credits, event.purse_name, other) if event.credits else "",
        ending="",
        changes=", ".join(map(change_text, changes_of(event, event.job))),
        # The text of a schedule entry is its name, which the headline has already.
        reason="" if event.about is About.SCHEDULE else " ".join(remark(event).split()),
    )


def job_label(event: Event) -> str:
    return f"#{event.job} {event.job_name}"


def subject_of(event: Event) -> str:
    return {
        About.JOB: job_label(event),
        About.CHARACTER: event.who_name,
        About.ITEM: event.item_name,
        About.STOCK: "".join(each.name for each in event.stock[:1]),
        About.SCHEDULE: f"{event.text} on the schedule",
    }.get(event.about, f"the {event.about}")


def time_worked(event: Event) -> str:
    return work_time(event, event.seconds or 0)


def mishaps_text(event: Event) -> str:
    return f" ({', '.join(event.mishaps)})" if event.mishaps else ""


def stock_moved(event: Event) -> str:
    """How a stock's count changed when it was added or edited. Blank for any other record."""
    if event.about is About.STOCK and any(each.count for each in event.stock):
        return moved_text(event)
    return ""


def template(headline: str) -> Handler:
    """The handler for a kind of event that needs only its own headline."""

    def handler(event: Event) -> Wording:
        filled = headline.format(
            job=job_label(event),
            who=event.who_name,
            subject=subject_of(event),
            text=event.text,
            amounts=moved_text(event),
            stock=traded_text(event),
        )
        return worded(event, filled)

    return handler


def paid(event: Event) -> Wording:
    wording = worded(event, f"{job_label(event)}: paid {credits_text(-event.credits)}")
    ending = " for parts" if event.reason == Reason(Why.PARTS) else ""
    return replace(wording, ending=ending, reason="")


def rolled(event: Event) -> Wording:
    if event.roll:
        wording = worded(event, f"{job_label(event)}: {event.who_name} {roll_text(event.roll)}")
    else:
        wording = worded(event, f"Rolled {subject_of(event)}")
    if event.seconds is None:
        return wording
    return replace(wording, ending=f", {time_text(event)}")


def decided(event: Event) -> Wording:
    wording = worded(event, f"{job_label(event)}: chose")
    ending = f" {wording.reason}"
    if event.seconds is not None:
        ending += f", {time_text(event)}"
    return replace(wording, ending=ending, reason="")


def attempted(event: Event) -> Wording:
    if event.result is Result.UNFINISHED:
        more = "" if event.correction else f"{time_worked(event)} more "
        return worded(event, f"{job_label(event)}: not finished, {more}under a new roll")
    result = "succeeded" if event.result is Result.DONE else "failed"
    return worded(event, f"{job_label(event)}: attempt {result}{mishaps_text(event)}, going on")


def ended(event: Event) -> Wording:
    result = f"{event.result}{mishaps_text(event)}"
    return worded(event, f"{job_label(event)}: {result} after {time_worked(event)}")


def cycled(event: Event) -> Wording:
    result = f"{event.result}{mishaps_text(event)}"
    text = f"{job_label(event)}: cycle {result} after {time_worked(event)}"
    if moved := moved_text(event):
        text += f", {moved}"
    return worded(event, text)


def cut_short(event: Event) -> Wording:
    return worded(event, f"{job_label(event)}: cycle cut short after {time_worked(event)}")


def used(event: Event) -> Wording:
    stock = traded_text(event)
    return worded(event, f"{job_label(event)}: used {stock}" if event.job else f"Used {stock}")


def gained(event: Event) -> Wording:
    wording = worded(event, f"{job_label(event)}: {moved_text(event)}")
    if event.reason == Reason(Why.TIME_WORKED):
        return replace(wording, ending=f" {wording.reason}", reason="")
    return wording


def adventure(event: Event) -> Wording:
    days = EVERY.show(Interval(event.seconds or 0), DEFAULT_CONTEXT)
    went = listed(map(str, event.reason.facts if event.reason else ()), "and")
    wording = worded(event, f"{went} went on an adventure for {days}")
    # The tracker's own reason is the list of who went, which the headline has already.
    return wording if event.text else replace(wording, reason="")


def bought(event: Event) -> Wording:
    wording = worded(event, f"Bought {traded_text(event)} for {credits_text(-event.credits)}")
    ending = ", to be delivered" if any(each.missing for each in event.stock) else ""
    if event.secret:
        ending += ", in secret"
    return replace(wording, ending=ending)


def sold(event: Event) -> Wording:
    wording = worded(event, f"Sold {traded_text(event)} for {credits_text(event.credits)}")
    return replace(wording, ending=", in secret" if event.secret else "")


def added(event: Event) -> Wording:
    wording = worded(event, f"Added {subject_of(event)}")
    if event.about in (About.REMINDER, About.SCHEDULE):
        return wording
    # The fields of any other new record are too many for a line, so `details` lists them.
    return replace(wording, changes=stock_moved(event))


def edited(event: Event) -> Wording:
    is_counted_by_the_tracker = event.about is About.STOCK and event.reason
    wording = worded(event, "Stock" if is_counted_by_the_tracker else f"Edited {subject_of(event)}")
    return replace(wording, changes=wording.changes or stock_moved(event))


def skill_changed(event: Event) -> Wording:
    wording = worded(event, event.who_name)
    if not event.job:
        return wording
    reasons = f"from {job_label(event)}", wording.reason
    return replace(wording, reason="; ".join(filter(None, reasons)))


def purse_changed(event: Event) -> Wording:
    purse = f"{event.purse_name}'s purse" if event.purse_name else "Purse"
    return replace(worded(event, f"{purse} {credits_text(event.credits, signed=True)}"), purses="")


def gave(event: Event) -> Wording:
    how = event.reason.why if event.reason else ""
    text = giving_text(how, event.credits, event.purse_name, event.other_name)
    return replace(worded(event, text), purses="")


def rule_changed(event: Event) -> Wording:
    changes = ", ".join(map(rule_change_text, event.changes))
    return replace(worded(event, "House rule"), changes=changes)


def request_answered(event: Event) -> Wording:
    verb, request = event.kind.capitalize(), event.request
    if request is None:
        return worded(event, f"{verb} {subject_of(event)}")
    text = f'{verb} the request "{request.line}" from {request.sender}'
    return worded(event, f"{text} as {job_label(event)}" if event.job else text)


HANDLERS: dict[EventKind, Handler] = {
    EventKind.STARTED: template("{who} started {job}"),
    EventKind.PAID: paid,
    EventKind.ROLLED: rolled,
    EventKind.DECIDED: decided,
    EventKind.ATTEMPTED: attempted,
    EventKind.ENDED: ended,
    EventKind.CYCLED: cycled,
    EventKind.CUT_SHORT: cut_short,
    EventKind.BLOCKED: template("{job} stopped"),
    EventKind.ADVENTURE: adventure,
    EventKind.LOOT: template("Loot: {amounts}"),
    EventKind.REMINDED: template("Reminder"),
    EventKind.SCHEDULED: template("{text}: {amounts}"),
    EventKind.USED: used,
    EventKind.GAINED: gained,
    EventKind.BOUGHT: bought,
    EventKind.SOLD: sold,
    EventKind.ADDED: added,
    EventKind.EDITED: edited,
    EventKind.REMOVED: template("Removed {subject}"),
    EventKind.RETIRED: template("{who} retired"),
    EventKind.RETURNED: template("{who} came out of retirement"),
    EventKind.SKILL: skill_changed,
    EventKind.PURSE: purse_changed,
    EventKind.GAVE: gave,
    EventKind.DEBT_DROPPED: template("Dropped a debt"),
    EventKind.RULE: rule_changed,
    EventKind.FAULT: template("Faults of {subject}"),
    EventKind.PAUSED: template("Paused {subject}"),
    EventKind.RESUMED: template("Resumed {subject}"),
    EventKind.CANCELLED: template("Cancelled {subject}"),
    EventKind.ASSIGNED: template("Gave {job} to {who}"),
    EventKind.MOVED: template("Moved {subject}"),
    EventKind.RUSHED: template("Rushed {subject}"),
    EventKind.ACCEPTED: request_answered,
    EventKind.DECLINED: request_answered,
    EventKind.WISHED: template("Accepted from chat"),
    EventKind.AWARDED: template("{who}"),
    EventKind.TYPED: template("Typed dice for {job}"),
    EventKind.REROLLED: template("Changed the roll of {job}"),
    EventKind.OVERRIDDEN: template("Overrode {job}"),
}


def headline(event: Event) -> str:
    return HANDLERS[event.kind](event).headline


def what_happened(event: Event) -> str:
    wording = HANDLERS[event.kind](event)
    text = wording.headline + wording.purses + wording.ending
    if not wording.changes:
        return f"{text}: {wording.reason}" if wording.reason else text
    text += f"; {wording.changes}" if ":" in text else f": {wording.changes}"
    return f"{text} ({wording.reason})" if wording.reason else text


def line(event: Event) -> str:
    """An event of the log as one line of text for the GM, without its time."""
    return ". ".join(filter(None, (what_happened(event), left_alone_text(event))))


def details(event: Event) -> list[str]:
    """More lines on an event: its check's arithmetic, long changes, experience and balance."""
    found = [check_sum(event.roll.check)] if event.roll and event.roll.check else []
    changes = changes_of(event)
    if event.kind is EventKind.ADDED or any(
        len(c.before + c.after) > LONGEST_VALUE for c in changes
    ):
        found.append(", ".join(change_text(change, whole=True) for change in changes))
    if event.xp > 0 and event.job:
        found.append(f"{event.who_name} earned {event.xp:,} experience.")
    if event.balance is not None:
        purse = f"{event.purse_name}'s purse" if event.purse_name else "The purse"
        found.append(f"{purse} then held {credits_text(event.balance)}.")
    return [each for each in found if each]


def stamped(event: Event, context: Context) -> str:
    return f"{context.moment(event.at)}  {line(event)}"


def without_job(event: Event, text: str) -> str:
    """An event's `text` without its job's number and name, for a list that is all about one job."""
    label = job_label(event)
    return text.removeprefix(f"{label}: ").removeprefix(f"{label} ").replace(label, "it", 1)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]

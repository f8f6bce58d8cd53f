"""Events and checks in words, for the GM."""

from typing import Any

from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.model import Check, Fault, Roll, Stretch
from tracker.engine.model.events import About, Event, EventKind
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.values import clock
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import EVERY, Context, Interval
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
VERBS = {
    EventKind.STARTED: "{who} started {job}",
    EventKind.PAID: "{job}: paid {amount:,} cr",
    EventKind.DECIDED: "{job}: chose",
    EventKind.BLOCKED: "{job} stopped",
    EventKind.REMINDED: "Reminder",
    EventKind.SCHEDULED: "{text}: {amounts}",
    EventKind.USED: "{job}: used {stock}",
    EventKind.GAINED: "{job}: {amounts}",
    EventKind.LOOT: "Loot: {amounts}",
    EventKind.BOUGHT: "Bought {stock} for {amount:,} cr",
    EventKind.SOLD: "Sold {stock} for {credits:,} cr",
    EventKind.RETIRED: "{who} retired",
    EventKind.RETURNED: "{who} came out of retirement",
    EventKind.SKILL: "{who}",
    EventKind.AWARDED: "{who}",
    EventKind.PURSE: "{purse} {credits:+,} cr",
    EventKind.DEBT_DROPPED: "Dropped a debt",
    EventKind.RULE: "House rule",
    EventKind.FAULT: "Faults of {subject}",
    EventKind.ASSIGNED: "Gave {job} to {who}",
    EventKind.WISHED: "Accepted from chat",
    EventKind.TYPED: "Typed dice for {job}",
    EventKind.REROLLED: "Changed the roll of {job}",
    EventKind.OVERRIDDEN: "Overrode {job}",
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
        parts.append(f"laid up for {EVERY.show(Interval(outcome.away), Context())}")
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


def headline(event: Event) -> str:
    job = f"#{event.job} {event.job_name}"
    subject = {
        About.JOB: job,
        About.CHARACTER: event.who_name,
        About.ITEM: event.item_name,
        About.STOCK: "".join(each.name for each in event.stock[:1]),
        About.SCHEDULE: f"{event.text} on the schedule",
    }.get(event.about, f"the {event.about}")
    if event.about is About.STOCK and event.reason and event.kind is EventKind.EDITED:
        return "Stock"
    if request := event.request:
        text = f'{event.kind.capitalize()} the request "{request.line}" from {request.sender}'
        return f"{text} as {job}" if event.job else text
    if event.kind is EventKind.ROLLED and event.roll:
        return f"{job}: {event.who_name} {roll_text(event.roll)}"
    effects = f" ({', '.join(event.mishaps)})" if event.mishaps else ""
    if event.kind is EventKind.ENDED:
        return f"{job}: {event.result}{effects} after {work_time(event, event.seconds or 0)}"
    if event.kind is EventKind.ADVENTURE:
        days = EVERY.show(Interval(event.seconds or 0), Context())
        went = listed(map(str, event.reason.facts if event.reason else ()), "and")
        return f"{went} went on an adventure for {days}"
    if event.kind is EventKind.CUT_SHORT:
        return f"{job}: cycle cut short after {work_time(event, event.seconds or 0)}"
    if event.kind is EventKind.CYCLED:
        worked = work_time(event, event.seconds or 0)
        parts = f"{job}: cycle {event.result}{effects} after {worked}", moved_text(event)
        return ", ".join(filter(None, parts))
    if event.kind is EventKind.ATTEMPTED:
        if event.result is Result.UNFINISHED:
            more = "" if event.correction else f"{work_time(event, event.seconds or 0)} more "
            return f"{job}: not finished, {more}under a new roll"
        return f"{job}: attempt {'succeeded' if event.result is Result.DONE else 'failed'}{effects}, going on"
    if event.kind is EventKind.GAVE:
        how = event.reason.why if event.reason else ""
        return giving_text(how, event.credits, event.purse_name, event.other_name)
    template = VERBS.get(event.kind, f"{event.kind.capitalize()} {{subject}}")
    return template.format(
        job=job,
        who=event.who_name,
        subject=subject,
        text=event.text,
        purse=f"{event.purse_name}'s purse" if event.purse_name else "Purse",
        credits=event.credits,
        amount=-event.credits,
        amounts=moved_text(event),
        stock=traded_text(event),
    )


def line(event: Event) -> str:
    """An event of the log as one line of text for the GM, without its time."""
    return ". ".join(filter(None, (what_happened(event), left_alone_text(event))))


def what_happened(event: Event) -> str:
    text = headline(event)
    if event.credits and event.kind not in (EventKind.PURSE, EventKind.GAVE):
        other = None if event.other_purse is None else event.other_name
        text += purses_text(event.credits, event.purse_name, other)
    reason = " ".join(remark(event).split())
    if event.about is About.SCHEDULE or (event.kind is EventKind.ADVENTURE and not event.text):
        reason = ""
    changes = ""
    if event.kind is not EventKind.ADDED or event.about in (About.REMINDER, About.SCHEDULE):
        worded = rule_change_text if event.kind is EventKind.RULE else change_text
        changes = ", ".join(map(worded, changes_of(event, event.job)))
    is_stock_edit = event.about is About.STOCK and event.kind in (EventKind.ADDED, EventKind.EDITED)
    if is_stock_edit and not changes and any(each.count for each in event.stock):
        changes = moved_text(event)
    if event.kind is EventKind.BOUGHT and any(each.missing for each in event.stock):
        text += ", to be delivered"
    if event.kind in (EventKind.BOUGHT, EventKind.SOLD) and event.secret:
        text += ", in secret"
    if event.kind is EventKind.DECIDED or event.reason == Reason(Why.TIME_WORKED):
        text += f" {reason}"
        reason = ""
    if event.kind in (EventKind.ROLLED, EventKind.DECIDED) and event.seconds is not None:
        text += f", {time_text(event)}"
    if event.kind is EventKind.SKILL and event.job:
        reason = f"from #{event.job} {event.job_name}" + (f"; {reason}" if reason else "")
    if changes:
        text += f"; {changes}" if ":" in text else f": {changes}"
        return f"{text} ({reason})" if reason else text
    if event.kind is EventKind.PAID:
        return f"{text} for parts" if event.reason == Reason(Why.PARTS) else text
    return f"{text}: {reason}" if reason else text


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
        found.append(f"{purse} then held {event.balance:,} cr.")
    return [each for each in found if each]


def stamped(event: Event, context: Context) -> str:
    return f"{context.moment(event.at)}  {line(event)}"


def without_job(event: Event, text: str) -> str:
    """An event's `text` without its job's number and name, for a list that is all about one job."""
    label = f"#{event.job} {event.job_name}"
    return text.removeprefix(f"{label}: ").removeprefix(f"{label} ").replace(label, "it", 1)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]

"""Events and checks in words, for the GM."""

from dataclasses import replace

from tracker.engine.clock import Units, duration
from tracker.engine.events import Change, Check, Event, Roll
from tracker.engine.names import spoken
from tracker.engine.resolution import d20
from tracker.engine.ruleset.rules import Outcome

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
}
EFFECTS = {
    "breakage": "the item breaks",
    "explosion": "the item is destroyed",
    "other": "a catastrophe that you narrate",
    "mishap": "a mishap that you narrate",
    "research": "research is needed first",
}
VERBS = {
    "started": "{who} started {job}",
    "paid": "{job}: paid {amount:,} cr",
    "decided": "{job}: chose",
    "blocked": "{job} stopped",
    "reminded": "Reminder",
    "retired": "{who} retired",
    "returned": "{who} came out of retirement",
    "skill": "{who}",
    "purse": "Purse {credits:+,} cr",
    "rule": "House rule",
    "fault": "Faults of {subject}",
    "assigned": "Gave {job} to {who}",
    "typed": "Typed dice for {job}",
    "rerolled": "Changed the roll of {job}",
    "overridden": "Overrode {job}",
}


def terms(parts: dict[str, int], *, named_first: bool = True) -> str:
    (name, first), *rest = parts.items() or [("", 0)]
    text = f"{name} {first}" if named_first else f"{first} {name}"
    text += "".join(
        f" {'-' if amount < 0 else '+'} {abs(amount)} {source}" for source, amount in rest
    )
    return f"{text} = {sum(parts.values())}" if rest else text


def check_sum(check: Check) -> str:
    """`Mechanics 82 - 10 Tech-Level = 72`, or `d20 + Engineering 9 against DC 21 (…)`."""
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
        return f"{check.skill[:4].title()} {check.score}"
    return f"{check.score:+} DC {check.dc}"


def faces(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def roll_text(roll: Roll) -> str:
    text = SOURCES[roll.source].format(roll.die)
    check, purpose = roll.check, PURPOSES.get(roll.purpose, "")
    if check is None:
        return f"{text} on {roll.dice}{purpose}"
    if check.sides == 100:
        return f"{text}{purpose} against {check.score}: {spoken(roll.band)} ({faces(roll.low, roll.high)})"
    text += f" {'-' if check.score < 0 else '+'} {abs(check.score)} = {d20.total(roll)}{purpose}"
    return text if check.dc is None else f"{text} against DC {check.dc}: {roll.band}"


def outcome_text(outcome: Outcome) -> str:
    parts = ["not finished" if outcome.result == "unfinished" else outcome.result]
    parts += [f"quality x{outcome.quality}"] if outcome.quality != 1 else []
    parts += [f"{outcome.hp:+} HP"] if outcome.hp else []
    if outcome.fault:
        parts.append(f"a {'known' if outcome.known else 'hidden'} {outcome.fault}")
    parts += [EFFECTS.get(outcome.effect, outcome.effect)] if outcome.effect else []
    return ", ".join(parts)


def brief(value: str) -> str:
    line = " ".join(value.split())
    return line if len(line) <= LONGEST_VALUE else line[:LONGEST_VALUE] + "…"


def change_text(change: Change, *, whole: bool = False) -> str:
    what = spoken(change.what) if change.what.isidentifier() else change.what
    what = "HP" if what == "hp" else what
    before, after = (value if whole else brief(value) for value in (change.before, change.after))
    if before:
        return f"{what} {before} → {after or 'none'}"
    return f"{'gains' if what in ('faults', 'conditions') else what} {after}"


def time_text(event: Event) -> str:
    if event.seconds is None:
        return ""
    if event.base in (None, event.seconds) or not event.base:
        return f"takes {duration(event.seconds)}"
    why = ", ".join(f"x{factor:g} {reason}" for reason, factor in event.factors.items())
    why = why or f"x{round(event.seconds / event.base, 2):g}"
    return f"takes {duration(event.seconds)} ({duration(event.base)} {why})"


def headline(event: Event) -> str:
    job = f"#{event.job} {event.name}"
    subject = {"job": job, "character": event.who, "item": event.item}.get(
        event.about, f"the {event.about}"
    )
    if event.kind == "rolled" and event.roll:
        return f"{job}: {event.who} {roll_text(event.roll)}"
    if event.kind == "ended":
        effects = f" ({', '.join(event.effects)})" if event.effects else ""
        return f"{job}: {event.result}{effects} after {duration(event.seconds or 0)}"
    if event.kind == "attempted":
        if event.result == "unfinished":
            return f"{job}: not finished, {duration(event.seconds or 0)} more under a new roll"
        return f"{job}: attempt {'succeeded' if event.result == 'done' else 'failed'}, going on"
    template = VERBS.get(event.kind, f"{event.kind.capitalize()} {{subject}}")
    return template.format(
        job=job, who=event.who, subject=subject, credits=event.credits, amount=-event.credits
    )


def line(event: Event) -> str:
    """One event in one line."""
    text = headline(event)
    reason = " ".join(event.text.split())
    told = () if event.kind == "added" and event.about != "reminder" else event.changes
    own = f" from #{event.job} {event.name} ("
    changes = ", ".join(change_text(replace(c, after=c.after.replace(own, " ("))) for c in told)
    if event.kind == "decided":
        text, reason = f"{text} {reason}", ""
    if event.kind in ("rolled", "decided") and event.seconds is not None:
        text += f", {time_text(event)}"
    if event.kind == "skill" and event.job:
        reason = f"from #{event.job} {event.name}" + (f"; {reason}" if reason else "")
    if changes:
        text += f"; {changes}" if ":" in text else f": {changes}"
        return f"{text} ({reason})" if reason else text
    if event.kind == "paid" and reason == "parts":
        return f"{text} for parts"
    return f"{text}: {reason}" if reason and reason != "cost" else text


def details(event: Event) -> list[str]:
    """What the one line leaves out."""
    found = [check_sum(event.roll.check)] if event.roll and event.roll.check else []
    if event.kind == "added" or any(len(c.before + c.after) > LONGEST_VALUE for c in event.changes):
        found.append(", ".join(change_text(change, whole=True) for change in event.changes))
    if event.balance is not None:
        found.append(f"The purse then held {event.balance:,} cr.")
    return [each for each in found if each]


def stamped(event: Event, units: Units) -> str:
    return f"{units.moment(event.at)}  {line(event)}"


def digest(events: list[Event]) -> list[Event]:
    """What a GM wants to hear of after an advance. The log has every roll and every attempt."""
    so_far: dict[int | None, dict[str, Change]] = {}
    told = []
    for event in events:
        if event.kind in ("attempted", "ended"):
            changes = so_far.setdefault(event.job, {})
            for change in event.changes:
                changes[change.what] = replace(changes.get(change.what, change), after=change.after)
            event = replace(event, changes=tuple(changes.values()))
        if event.kind in ("ended", "skill", "blocked", "reminded", "decided"):
            told.append(event)
    return told


def without_job(event: Event, text: str) -> str:
    """A line for a list in which every line is about the same job."""
    label = f"#{event.job} {event.name}"
    return text.removeprefix(f"{label}: ").removeprefix(f"{label} ").replace(label, "it", 1)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]

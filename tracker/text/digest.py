"""What an advance brought, for the GM: the problems, each character's work, stock and money."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import reduce
from typing import NamedTuple

from tracker.engine.english import counted, credits_text, listed
from tracker.engine.model import Campaign
from tracker.engine.model.events import Event, EventKind, FaultChange
from tracker.engine.resolution import progression
from tracker.engine.resolution.tasks import task_for
from tracker.engine.rules.schema import Result
from tracker.engine.values.fields import changed
from tracker.engine.values.names import title
from tracker.text import events as wording
from tracker.text.attention import Notice, NoticeKind
from tracker.text.goods import moved_text, total_text

MOST_LINES = 500
MOST_SUMS_NAMED = 4
HELD_UP = (
    NoticeKind.DEBT,
    NoticeKind.PURSE,
    NoticeKind.STOCK,
    NoticeKind.STUCK,
    NoticeKind.RESEARCH,
    NoticeKind.FLAW,
)


class Tone(StrEnum):
    GOOD = auto()
    FAULTY = auto()
    FAILED = auto()
    NOTE = auto()
    PLAIN = auto()


SIGNS = {Tone.GOOD: "✓", Tone.FAULTY: "~", Tone.FAILED: "✗", Tone.NOTE: "!", Tone.PLAIN: " "}
TONES = {Result.DONE: Tone.GOOD, Result.FAULTY: Tone.FAULTY, Result.FAILED: Tone.FAILED}


class DigestLine(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN
    at: int | None = None
    job: int = 0
    skill: tuple[int, str] | None = None
    """The character's id and the skill's name, if the line says that a point can be bought."""


class DigestSection(NamedTuple):
    title: str
    lines: list[DigestLine]


def merged(earlier: Event | None, later: Event) -> Event:
    """A copy of the `later` event whose changes run from before `earlier` to after `later`."""
    if earlier is None:
        return later
    changes = {change.what: change for change in earlier.changes}
    for change in later.changes:
        changes[change.what] = changed(changes.get(change.what, change), after=change.after)
    first, last = earlier.faults or later.faults, later.faults or earlier.faults
    faults = FaultChange(first.before, last.after) if first and last else None
    return changed(later, changes=tuple(changes.values()), faults=faults)


def worth_telling(events: list[Event]) -> Iterator[Event]:
    """The events that get a line in the digest of an advance.

    A job's attempts are merged into its ending, and a skill gain comes right after its job.
    """
    attempts: dict[int, Event] = {}
    gains: dict[int, Event] = {}
    for event in events:
        if event.kind in (EventKind.ATTEMPTED, EventKind.ENDED):
            attempts[event.job] = merged(attempts.get(event.job), event)
        if event.kind is EventKind.SKILL:
            gains[event.job] = event
        elif event.kind is EventKind.ENDED:
            yield attempts[event.job]
            if event.job in gains:
                yield gains.pop(event.job)
        elif event.kind in (
            EventKind.REMINDED,
            EventKind.ADVENTURE,
            EventKind.DECIDED,
            EventKind.GAINED,
        ):
            yield event


def line_of(event: Event) -> DigestLine:
    if event.kind is EventKind.REMINDED:
        return DigestLine(wording.line(event), Tone.NOTE, event.at)
    if event.kind is EventKind.ADVENTURE:
        return DigestLine(wording.line(event), at=event.at)
    if event.kind is EventKind.DECIDED:
        text = f"{event.job_name}: chose {wording.remark(event)}"
        return DigestLine(text, at=event.at, job=event.job)
    if event.kind is EventKind.GAINED:
        return DigestLine(f"{event.job_name}: {moved_text(event)}", job=event.job)
    changes = [wording.change_text(change) for change in event.changes]
    if event.kind is EventKind.SKILL:
        return DigestLine(", ".join(filter(None, (*changes, wording.remark(event)))), job=event.job)
    assert event.result is not None
    faults = event.faults or FaultChange()
    gained = Counter(
        f"{'hidden' if fault.hidden else 'known'} {fault.what}"
        for fault in faults.after
        if fault not in faults.before
    )
    said = (
        f"{event.result} after {wording.work_time(event, event.seconds or 0)}",
        *(wording.MISHAPS.get(mishap, mishap) for mishap in event.mishaps),
        wording.remark(event),
        *changes,
        *(counted(count, what) for what, count in gained.items()),
    )
    text = f"{event.job_name}: {', '.join(filter(None, said))}"
    return DigestLine(text, TONES[event.result], event.at, event.job)


def with_damage_left(campaign: Campaign, event: Event, line: DigestLine) -> DigestLine:
    """The digest's line, with a warning added if a successful repair left its item still broken."""
    job, item = campaign.jobs.get(event.job), campaign.items.get(event.item)
    if line.tone is not Tone.GOOD or not (job and job.memory and item):
        return line
    task = task_for(campaign.rules, job.order)
    if task and task.repairs and changed(item, hp=job.memory.hp).is_out_of_action(campaign.rules):
        return line._replace(text=f"{line.text}; {item.name} is still broken", tone=Tone.NOTE)
    return line


def routine_lines(events: list[Event]) -> Iterator[tuple[str, DigestLine]]:
    """For each routine in the events: its worker's name, and one line with its totals."""
    by_job: dict[int, list[Event]] = {}
    for event in events:
        by_job.setdefault(event.job, []).append(event)
    for number, own in by_job.items():
        if totals := routine_totals(own):
            text = f"{own[-1].job_name} (routine): {totals}"
            yield own[-1].who_name, DigestLine(text, job=number)


def routine_totals(events: list[Event]) -> str:
    cycles = [event for event in events if event.kind is EventKind.CYCLED]
    parts = [counted(len(cycles), "cycle")] if cycles else []
    mishaps = (mishap for event in cycles for mishap in event.mishaps)
    bad = Counter(event.result for event in cycles if event.result is not Result.DONE)
    parts += [f"{count:,} {result}" for result, count in bad.items()]
    parts += [f"{wording.MISHAPS[mishap]} x{count:,}" for mishap, count in Counter(mishaps).items()]
    parts.append(total_text(events))
    with_changes = [event for event in events if event.changes]
    if with_changes:
        parts += map(wording.change_text, reduce(merged, with_changes).changes)
    if events[-1].kind is EventKind.ENDED:
        parts.append("ended" if events[-1].result is Result.DONE else wording.remark(events[-1]))
    return ", ".join(filter(None, parts))


def money_lines(campaign: Campaign, events: list[Event]) -> list[DigestLine]:
    """The digest's lines on money: the party's by purpose, then one for each other purse that
    changed.
    """
    lines = party_lines(campaign, [event for event in events if not event.purse])
    changes = Counter[int]()
    for event in events:
        if event.purse and event.credits:
            changes[event.purse] += event.credits
    for purse, change in changes.items():
        moved = credits_text(change, signed=True)
        held = credits_text(campaign.holder_of(purse).credits)
        lines.append(DigestLine(f"{campaign.purse_text(purse)}: {moved}, and holds {held}."))
    return lines


def party_lines(campaign: Campaign, events: list[Event]) -> list[DigestLine]:
    lines = []
    for verb, sign in (("Spent", -1), ("Received", 1)):
        sums = Counter[str]()
        for event in events:
            if event.credits * sign > 0:
                sums[event.job_name or wording.brief(event.text)] += abs(event.credits)
        named = [f"{what} {amount:,}" for what, amount in sums.most_common(MOST_SUMS_NAMED)]
        if len(sums) > MOST_SUMS_NAMED:
            named.append("…")
        if sums:
            lines.append(DigestLine(f"{verb} {credits_text(sums.total())}: {', '.join(named)}"))
    if lines:
        lines.append(DigestLine(f"The purse holds {credits_text(campaign.credits)}."))
    return lines


def experience_lines(campaign: Campaign, events: list[Event]) -> list[DigestLine]:
    """A line for each character who can afford a point in a skill that just earned experience."""
    jobs = filter(None, (campaign.jobs.get(event.job) for event in events if event.xp))
    lines = []
    for who, name in dict.fromkeys((job.order.who, job.order.skill) for job in jobs):
        character = campaign.characters.get(who)
        skill = character.skills.get(name) if character else None
        if skill and (can := progression.affordable(campaign.rules, skill)):
            what = listed(focus or title(name) for focus in can)
            text = f"{campaign.name_of(who)} can afford a point in {what}, with {skill.xp:,} experience"
            lines.append(DigestLine(text, skill=(who, name)))
    return lines


def stock_lines(campaign: Campaign, events: list[Event]) -> list[DigestLine]:
    """A line for each stock that moved: what came in, was used or lacking, and what is left."""
    sums: dict[int, Counter[str]] = {}
    for change in (change for event in events for change in event.stock):
        moved = {"in": max(0, change.count), "used": max(0, -change.count), "short": change.missing}
        sums.setdefault(change.id, Counter()).update(moved)
    return [
        DigestLine(
            f"{stock.name}: {''.join(f'{n:,} {how}, ' for how, n in sums[id].items() if n)}"
            f"{stock.count:,} left",
            Tone.NOTE if sums[id]["short"] else Tone.PLAIN,
        )
        for id, stock in campaign.stock.items()
        if id in sums
    ]


def digest(campaign: Campaign, events: list[Event], notices: list[Notice]) -> list[DigestSection]:
    """The GM's summary of an advance's `events`, as titled sections.

    `campaign` and `notices` are as the advance left them.
    """
    routines = {number for number, job in campaign.jobs.items() if job.order.routine}
    told = list(worth_telling([event for event in events if event.job not in routines]))
    adventure: list[DigestLine] = []
    reminders: list[DigestLine] = []
    problems: list[DigestLine] = []
    by_worker: dict[str, list[DigestLine]] = {each.name: [] for each in campaign.crew()}
    for event in told[-MOST_LINES:]:
        line = with_damage_left(campaign, event, line_of(event))
        if event.kind in (EventKind.REMINDED, EventKind.ADVENTURE):
            (reminders if line.tone is Tone.NOTE else adventure).append(line)
        elif line.tone in (Tone.FAILED, Tone.FAULTY, Tone.NOTE):
            problems.append(line._replace(text=f"{event.who_name}, {line.text}"))
        else:
            by_worker.setdefault(event.who_name, []).append(line)
    for who, line in routine_lines([event for event in events if event.job in routines]):
        by_worker.setdefault(who, []).append(line)
    problems.sort(key=lambda line: line.tone is not Tone.FAILED)
    problems += (DigestLine(n.text, Tone.NOTE, job=n.job) for n in notices if n.kind in HELD_UP)
    more = []
    if len(told) > MOST_LINES:
        more.append(DigestLine(f"{len(told) - MOST_LINES:,} earlier lines are in the log."))
    sections = (
        ("Adventure", adventure),
        ("Reminders", reminders),
        ("Problems", problems),
        *by_worker.items(),
        ("Skills", experience_lines(campaign, events)),
        ("Stock", stock_lines(campaign, events)),
        ("Money", money_lines(campaign, events)),
        ("More", more),
    )
    return [DigestSection(name, lines) for name, lines in sections if lines]

"""The recap: Markdown for the group's chat, from the players' view alone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from tracker.engine.english import listed
from tracker.engine.values.fields import Change
from tracker.engine.values.names import spoken
from tracker.players.board_text import CYCLES, change_text, days_left
from tracker.players.view import PublicJob, PublicLine, PublicView
from tracker.text.goods import debt_text, total_text

LONGEST_PART = 2000
LONGEST_LINE = 900
LONGEST_NOTE = 200
MOST_LISTED = 5
MARKUP = re.compile(r"[\\`*_~|\[\]<>#&]|:(?=[/\w+-]+[:/])|(?<=www)\.")


def escaped(text: str) -> str:
    """Text that a chat shows as typed. A zero-width space keeps a mention from calling anyone."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def bold(text: str) -> str:
    return f"**{escaped(text)}**"


def leading(text: str) -> str:
    """Text for the start of a line, where a dash or a number would begin a list."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", escaped(text))


def length(text: str) -> int:
    """As chats count it, where an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2


def clipped(line: str) -> str:
    if length(line) <= LONGEST_LINE:
        return line
    start = line.encode("utf-16-le")[: 2 * LONGEST_LINE].decode("utf-16-le", "ignore")
    # A backslash at the cut has lost what it escaped.
    return start.rstrip("\\") + "…"


def some(words: list[str]) -> str:
    rest = len(words) - MOST_LISTED
    return ", ".join(words[:MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def noted(job: PublicJob) -> str:
    note = job.note if len(job.note) <= LONGEST_NOTE else job.note[:LONGEST_NOTE] + "…"
    return f" — {escaped(note)}" if note else ""


def people(job: PublicJob) -> str:
    roles = {
        "with": listed(job.helpers, "and") if job.helpers else "",
        "taught by": job.teacher,
        "treating": job.patient,
    }
    return " ".join((job.who, *(f"{role} {names}" for role, names in roles.items() if names)))


def progress(job: PublicJob) -> str:
    return f", {job.successes} successes" if job.successes else ""


def ended(view: PublicView, jobs: list[PublicJob], state: str) -> Iterator[str]:
    """The same job done again by the same people is one line."""
    groups: dict[tuple[str, str], list[PublicJob]] = {}
    for job in jobs:
        if job.state == state and not job.routine:
            groups.setdefault((job.name, people(job)), []).append(job)
    for (name, who), group in groups.items():
        times = f" ×{len(group):,}" if len(group) > 1 else ""
        effects = dict.fromkeys(escaped(e) for job in group for e in (*job.effects, *job.faults))
        facts = ", ".join(
            (escaped(who), view.context.work_time(sum(job.worked for job in group)), *effects)
        )
        yield f"{bold(name)}{times}: {facts}{progress(group[-1])}{noted(group[-1])}"


def gains(log: list[PublicLine], jobs: list[PublicJob], view: PublicView) -> Iterator[str]:
    """Each skill from where it was to where it is, however many steps that took; and new items."""
    skills: dict[str, list[Change]] = {}
    for line in log:
        for change in line.changes if line.kind == "skill" else ():
            own = skills.setdefault(line.who, [])
            last = next((each for each in reversed(own) if each.what == change.what), None)
            # A gap between two steps is a correction, which is no gain.
            if last and last.after == change.before:
                last.after = change.after
            else:
                own.append(replace(change))
    for who, changes in skills.items():
        if net := [escaped(change_text(c)) for c in changes if c.before != c.after]:
            yield f"{bold(who)}: {', '.join(net)}"
    still_there = {item.name for item in view.items if item.hp}
    if made := dict.fromkeys(escaped(job.made) for job in jobs if job.made in still_there):
        yield f"New: {some(list(made))}"


def repairs(log: list[PublicLine], jobs: list[PublicJob], view: PublicView) -> Iterator[str]:
    """How the items that were worked on, or found faulty, stand now."""
    touched = {line.item for line in log if line.found or (line.changes and line.kind != "skill")}
    # A job whose result was corrected has no line for the change.
    touched |= {job.item for job in jobs if not job.made}
    for item in view.items:
        if item.name in touched:
            faults = [f"known {escaped(fault)}" for fault in item.faults]
            facts = (f"{item.hp:,}/{item.max_hp:,} HP", item.state, *map(escaped, item.conditions))
            yield f"{bold(item.name)}: {', '.join((*facts, *faults))}"


def stock(log: list[PublicLine], view: PublicView) -> Iterator[str]:
    """How much there is now of what went in or out."""
    moved = {each.name for line in log for each in line.stock}
    short = Counter[str]()
    for line in log:
        if line.kind == "scheduled":
            short.update({each.name: each.missing for each in line.stock})
    if counts := [
        f"{each.count:,} {escaped(each.name)}"
        + f" (ran {short[each.name]:,} short)" * bool(short[each.name])
        for each in sorted(view.stock, key=lambda each: not short[each.name])
        if each.name in moved
    ]:
        yield f"In stock: {some(counts)}"


def purpose(line: PublicLine) -> str:
    traded = line.stock[0].name if line.stock else ""
    return (line.job or line.reason or traded or line.other_name or "other")[:LONGEST_NOTE]


def money(log: list[PublicLine], view: PublicView) -> Iterator[str]:
    for verb, sign in (("Spent", -1), ("Received", 1)):
        lines = [line for line in log if line.credits * sign > 0 and line.kind != "adjustment"]
        times = Counter(line.reason for line in lines if line.kind == "scheduled")
        sums, repeated = Counter[str](), Counter[str]()
        for line in lines:
            if repeats := line.kind == "scheduled" and times[line.reason] > 1:
                repeated[line.reason] += abs(line.credits)
            sums["regular amounts" if repeats else purpose(line)] += abs(line.credits)
        if sums:
            largest = [f"{escaped(what)} ({amount:,})" for what, amount in sums.most_common()]
            yield f"{verb} **{sums.total():,} cr**: {some(largest)}"
        for text, amount in repeated.most_common():
            yield f"{leading(text)}, {times[text]:,} times: {amount:,} cr {verb.lower()}"
    if adjusted := sum(line.credits for line in log if line.kind == "adjustment"):
        yield f"Adjusted by **{adjusted:+,} cr**."
    if view.credits < 0:
        yield f"The purse is **{-view.credits:,} cr** in debt."
    else:
        yield f"The purse holds **{view.credits:,} cr**."


def own_money(log: list[PublicLine], view: PublicView) -> Iterator[str]:
    for each in view.characters:
        change = sum(line.credits for line in log if line.purse == each.name)
        if change:
            yield f"{bold(each.name)}: {change:+,} cr, and has {each.credits:,} cr"
    for debt in view.debts:
        yield leading(debt_text(debt.who, debt.to, debt.credits))


def adventures(log: list[PublicLine], view: PublicView) -> Iterator[str]:
    for line in log:
        if line.kind == "adventure":
            facts = (
                f"{listed(line.people, 'and')}, {view.context.span(line.at, line.at + line.worked)}"
            )
            yield f"{bold(line.reason or 'An adventure')}: {escaped(facts)}"


def routines(log: list[PublicLine], view: PublicView) -> Iterator[str]:
    """One line for each routine that has done anything, with its totals."""
    for name, who in dict.fromkeys((job.name, job.who) for job in view.jobs if job.routine):
        own = [line for line in log if (line.job, line.who) == (name, who)]
        worked = sum(line.worked for line in own if line.kind in CYCLES)
        totals = [view.context.work_time(worked) if worked else "", total_text(own)]
        if any(totals):
            yield f"{bold(name)}: {escaped(', '.join(filter(None, (who, *totals))))}"


def deadlines(view: PublicView) -> Iterator[str]:
    for each in view.deadlines:
        yield f"{bold(each.text)}: {escaped(view.context.moment(each.at))}, {days_left(view, each.at)}"


def away(view: PublicView) -> Iterator[str]:
    for each in view.characters:
        if each.absence and each.absence != "retired":
            yield f"{bold(each.name)}: {escaped(each.absence)}"


def under_way(view: PublicView) -> Iterator[str]:
    for job in view.jobs:
        if job.state in ("under_way", "paused") and job.worked and not job.routine:
            paused = ", paused" if job.state == "paused" else ""
            worked = view.context.work_time(job.worked)
            facts = f"{escaped(people(job))}, {worked} so far{progress(job)}{paused}"
            yield f"{bold(job.name)}: {facts}{noted(job)}"
    if waiting := [
        f"{escaped(j.name)} ({escaped(people(j))})"
        for j in view.jobs
        if j.state == "queued" and not j.routine
    ]:
        yield f"Still to start: {some(waiting)}"


def recap(view: PublicView, since: int | None = None, first_line: int = 0) -> list[str]:
    """What has happened, in parts that a chat will take.

    It starts at a line of the log if one is given, else at the moment, else at the beginning.
    """
    earliest = 0 if first_line else since or 0
    log = [line for line in view.log if line.at >= earliest and line.number >= first_line]
    closed = (job for job in reversed(view.jobs) if job.line >= first_line)
    jobs = [job for job in closed if job.ended is not None and job.ended >= earliest]
    sections = {
        "adventures": adventures(log, view),
        "finished": ended(view, jobs, "finished"),
        "went_wrong": ended(view, jobs, "failed"),
        "routines": routines(log, view),
        "gained": gains(log, jobs, view),
        "equipment": chain(repairs(log, jobs, view), stock(log, view)),
        "money": chain(money([line for line in log if not line.purse], view), own_money(log, view)),
        "under_way": under_way(view),
        "away": away(view),
        "coming": deadlines(view),
    }
    span = (
        f"up to {view.context.moment(view.clock)}"
        if since is None
        else view.context.span(since, view.clock)
    )
    title = f"## {escaped(view.name)}: {escaped(span)}"
    bodies = packed(sections, LONGEST_PART - length(clipped(title)) - len(" (99999/99999)"))
    return [
        clipped(title) + (f" ({number}/{len(bodies)})" if len(bodies) > 1 else "") + body
        for number, body in enumerate(bodies, 1)
    ]


def packed(sections: dict[str, Iterator[str]], room: int) -> list[str]:
    """Whole lines only. A section that runs over has its heading again."""
    parts = [""]
    for name, lines in sections.items():
        heading = lead = f"\n\n### {spoken(name).capitalize()}"
        for line in lines:
            entry = f"\n- {clipped(line)}"
            if length(parts[-1] + lead + entry) > room:
                parts.append("")
                lead = heading
            parts[-1] += lead + entry
            lead = ""
    return parts

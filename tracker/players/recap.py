"""The recap: what each character did, then what the party has. It uses the players' view alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tracker.engine.english import listed
from tracker.engine.values.fields import Change
from tracker.players.board_text import CYCLES, change_text, days_left
from tracker.players.markdown import BulletList, bold, escaped, in_parts
from tracker.players.view import (
    OPEN,
    PublicCharacter,
    PublicItem,
    PublicJob,
    PublicLine,
    PublicView,
)
from tracker.text.goods import GIVING, debt_text, giving_text, moved_text, owner, purses_text

LONGEST_NOTE = 200
MOST_LISTED = 5
JobKey = tuple[str, str]
"""A job's worker and its name. Jobs with the same key are attempts at one thing, told as one."""


def recap(view: PublicView, since: int | None = None, first_line: int = 0) -> list[str]:
    """The players' recap of what has happened, as Markdown messages short enough for a chat.

    The recap starts at the log's `first_line` if that is given, else at the moment `since`, else at
    the beginning.
    """
    period = Period(view, since or 0, first_line)
    sections = [
        BulletList("Adventures", list(adventures(period))),
        *character_sections(period),
        BulletList("Ship and stock", [*items(period), *stock(period)]),
        BulletList("The party's money", list(party_money(period))),
        BulletList("Coming up", list(coming(view))),
    ]
    context = view.context
    span = (
        f"up to {context.moment(view.clock)}" if since is None else context.span(since, view.clock)
    )
    return in_parts(f"{escaped(view.name)}: {escaped(span)}", sections)


class Period:
    """The lines and jobs that a recap covers, with each line filed under one job or one purse."""

    def __init__(self, view: PublicView, since: int, first_line: int) -> None:
        self.view, self.since = view, since
        earliest = 0 if first_line else since
        self.log = [line for line in view.log if line.at >= earliest and line.number >= first_line]
        closed = (job for job in reversed(view.jobs) if job.line >= first_line)
        self.ended = [job for job in closed if job.ended is not None and job.ended >= earliest]
        self.open = [job for job in view.jobs if job.state in OPEN]
        self.jobs: dict[JobKey, list[PublicJob]] = defaultdict(list)
        for job in (*self.ended, *self.open):
            self.jobs[job.who, job.name].append(job)
        # A routine that was cancelled has no end, but its cycles are in the log.
        with_cycles = {(line.who, line.job) for line in self.log if line.kind in CYCLES}
        for job in view.jobs:
            if (key := (job.who, job.name)) in with_cycles and key not in self.jobs:
                self.jobs[key].append(job)
        self.lines_of_job: dict[JobKey, list[PublicLine]] = defaultdict(list)
        self.lines_of_purse: dict[str, list[PublicLine]] = defaultdict(list)
        for line in self.log:
            if (line.who, line.job) in self.jobs:
                self.lines_of_job[line.who, line.job].append(line)
            elif line.credits and is_the_side_to_tell(line):
                self.lines_of_purse[line.purse].append(line)


def is_the_side_to_tell(line: PublicLine) -> bool:
    """Whether the recap tells this line, given that credits between two purses have a line each.

    A character's line is told and not the party's. Between two characters, the giver's is.
    """
    if line.other is None:
        return True
    return bool(line.purse) and (not line.other_name or line.credits < 0)


def some(words: list[str]) -> str:
    rest = len(words) - MOST_LISTED
    if rest > 0:
        return f"{', '.join(words[:MOST_LISTED])} and {rest:,} more"
    return listed(words, "and")


def as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def adventures(period: Period) -> Iterator[str]:
    for line in period.log:
        if line.kind == "adventure":
            span = period.view.context.span(line.at, line.at + line.worked)
            who = listed(line.people, "and")
            yield f"{bold(line.reason or 'An adventure')}: {escaped(f'{who}, {span}')}."


# The section on each character.


def character_sections(period: Period) -> Iterator[BulletList]:
    characters = {each.name: each for each in period.view.characters}
    jobs_with: dict[str, list[list[PublicJob]]] = defaultdict(list)
    for attempts in period.jobs.values():
        for name in dict.fromkeys(name for job in attempts for name in job.people):
            jobs_with[name].append(attempts)
    gains = skill_gains(period.log)
    # Someone who has since been removed is told of too, if they ended a job.
    for name in dict.fromkeys((*characters, *(job.who for job in period.ended))):
        character = characters.get(name) or PublicCharacter(name, absence="retired")
        lines = [
            *past_work(period, name, jobs_with[name]),
            *learning(gains[name]),
            *own_money(period, character),
            *absences(period, character),
            *present_work(period, character, jobs_with[name]),
        ]
        heading = f"{name} ({character.player})" if character.player else name
        yield BulletList(escaped(heading), lines)


def past_work(period: Period, name: str, jobs: list[list[PublicJob]]) -> Iterator[str]:
    helped = []
    for attempts in jobs:
        last = attempts[-1]
        lines = period.lines_of_job[last.who, last.name]
        if last.who != name:
            if any(job.worked for job in attempts):
                helped.append(help_text(name, last))
        elif last.routine:
            if worked := sum(line.worked for line in lines if line.kind in CYCLES):
                time = period.view.context.work_time(worked)
                yield f"Spent {time} on {bold(last.name)}.{goods_of(lines)}"
            elif goods := goods_of(lines):
                yield f"Worked on {bold(last.name)}.{goods}"
        elif any(job.state not in OPEN for job in attempts):
            yield attempts_text(period, attempts) + goods_of(lines) + note_of(last)
        elif last.worked or any(line.credits for line in lines):
            yield progress_text(period, last) + goods_of(lines) + note_of(last)
    if helped:
        yield as_sentence(some(helped))


def help_text(name: str, job: PublicJob) -> str:
    """What a character did on someone else's job, as its teacher or as a helper."""
    if job.teacher == name:
        return f"taught {escaped(job.who)} ({bold(job.name)})"
    return f"helped {escaped(job.who)} on {bold(job.name)}"


def attempts_text(period: Period, attempts: list[PublicJob]) -> str:
    """A sentence on how one or more attempts at the same job ended, and how long they took."""
    ended = [job for job in attempts if job.state not in OPEN]
    finished = sum(job.state == "finished" for job in ended)
    failed = len(ended) - finished
    what = bold(ended[-1].name) + companions(ended[-1])
    time = period.view.context.work_time(sum(job.worked for job in ended))
    if not finished:
        text = f"Failed at {what}{times(failed)} after {time}"
    elif failed:
        text = f"Finished {what}{times(finished)} in {time}, and failed{times(failed) or ' once'}"
    else:
        text = f"Finished {what}{times(finished)} in {time}"
    if effects := dict.fromkeys(each for job in ended for each in (*job.effects, *job.faults)):
        text += f" ({escaped(', '.join(effects))})"
    if successes := ended[-1].successes:
        text += f", with {successes} successes"
    return f"{text}." if len(ended) == len(attempts) else f"{text}. It is in the queue again."


def progress_text(period: Period, job: PublicJob) -> str:
    verb = "Has paused" if job.state == "paused" else "Is working on"
    text = f"{verb} {bold(job.name)}{companions(job)}"
    if job.worked:
        text += f", {period.view.context.work_time(job.worked)} so far"
    if job.successes:
        text += f", with {job.successes} successes"
    return f"{text}."


def times(count: int) -> str:
    return {1: "", 2: " twice"}.get(count, f" {count:,} times")


def companions(job: PublicJob) -> str:
    text = ""
    if job.patient and job.patient not in job.name:
        text += f" for {job.patient}"
    if job.helpers:
        text += f" with {listed(job.helpers, 'and')}"
    if job.teacher:
        text += f" under {job.teacher}"
    return f" {escaped(text)}" if text else ""


def note_of(job: PublicJob) -> str:
    note = job.note if len(job.note) <= LONGEST_NOTE else job.note[:LONGEST_NOTE] + "…"
    return f" — {escaped(note)}" if note else ""


def goods_of(lines: list[PublicLine]) -> str:
    """Sentences on what a job cost and brought in, from its lines. Each starts with a space."""
    spent, gained, made = Counter[str](), Counter[str](), Counter[str]()
    for line in lines:
        if line.credits > 0:
            gained[line.purse] += line.credits
        else:
            spent[line.purse] -= line.credits
        made.update({each.name: each.count for each in line.stock})
    text = ""
    if costs := [f"{owner(purse)} {total:,} cr" for purse, total in spent.items() if total]:
        text += f" It cost {escaped(listed(costs, 'and'))}."
    gains = [f"{total:,} cr for {owner(purse)}" for purse, total in gained.items()]
    gains += [f"{count:,} {name}" for name, count in made.items() if count > 0]
    if gains:
        text += f" It brought in {escaped(listed(gains, 'and'))}."
    return text


def skill_gains(log: list[PublicLine]) -> dict[str, list[Change]]:
    """Each character's skill gains in the log, by name, with steps in a row merged into one."""
    gains: dict[str, list[Change]] = defaultdict(list)
    for line in log:
        if line.kind != "skill":
            continue
        for change in line.changes:
            last = next(
                (each for each in reversed(gains[line.who]) if each.what == change.what), None
            )
            # A gap between two steps is a correction, which is no gain.
            if last and last.after == change.before:
                last.after = change.after
            else:
                gains[line.who].append(replace(change))
    return gains


def learning(changes: list[Change]) -> Iterator[str]:
    if net := [change_text(each) for each in changes if each.before != each.after]:
        yield f"Learned: {escaped(', '.join(net))}."


def own_money(period: Period, character: PublicCharacter) -> Iterator[str]:
    name = character.name
    lines = period.lines_of_purse[name]
    dealings = Counter[tuple[str, str, bool]]()
    for line in lines:
        if line.kind in GIVING:
            dealings[line.kind, line.other_name or "", line.credits > 0] += line.credits
    for (kind, other, _), credits in dealings.items():
        yield as_sentence(escaped(giving_text(kind, credits, name, other).removeprefix(name)))
    yield from income_and_spending([line for line in lines if line.kind not in GIVING])
    debts = [
        f"{owner(each.to)} {each.credits:,} cr" for each in period.view.debts if each.who == name
    ]
    has_changed = any(line.credits and line.purse == name for line in period.log)
    if (has_changed or debts) and not character.npc:
        held = f"Has {character.credits:,} cr"
        if character.credits < 0:
            held = f"Is {-character.credits:,} cr in debt"
        yield f"{held}, and owes {escaped(listed(debts, 'and'))}." if debts else f"{held}."


def absences(period: Period, character: PublicCharacter) -> Iterator[str]:
    for absence in character.absences:
        verb = "Is" if absence.until > period.view.clock else "Was"
        reason = f" ({absence.reason})" if absence.reason else ""
        if absence.until > period.since:
            yield escaped(f"{verb} away until {period.view.context.moment(absence.until)}{reason}.")
    if character.absence.startswith("on an adventure"):
        yield escaped(f"Is {character.absence}.")
    if character.absence == "retired" and any(
        line.kind == "retired" and line.who == character.name for line in period.log
    ):
        yield "Has retired."


def present_work(
    period: Period, character: PublicCharacter, jobs: list[list[PublicJob]]
) -> Iterator[str]:
    """The recap's lines on a character's unstarted jobs and routines, or on having no plans."""
    theirs = [attempts for attempts in jobs if attempts[-1].state in OPEN]
    waiting, routines = [], []
    for first, *_ in theirs:
        has_paid = any(line.credits for line in period.lines_of_job[first.who, first.name])
        if first.routine and first.state in OPEN:
            routines.append(bold(first.name))
        elif first.state in OPEN and not (first.worked or has_paid):
            whose = "" if first.who == character.name else f" with {escaped(first.who)}"
            waiting.append(bold(first.name) + whose)
    if waiting:
        yield f"Next: {some(waiting)}."
    if routines:
        yield f"In spare time: {some(routines)}."
    if character.player and not (theirs or character.absence):
        yield "Has nothing planned."


# The sections on what the party has.


def items(period: Period) -> Iterator[str]:
    """The recap's lines on items that are new, were worked on, were found faulty or lack HP."""
    view = period.view
    still_there = {item.name for item in view.items if item.hp}
    if made := dict.fromkeys(job.made for job in period.ended if job.made in still_there):
        yield f"New: {some([bold(name) for name in made])}."
    touched = {
        line.item for line in period.log if line.found or (line.changes and line.kind != "skill")
    }
    # A job whose result was corrected has no line for the change.
    touched |= {job.item for job in period.ended if not job.made}
    for item in view.items:
        if item.name in touched:
            facts = (item.state, *item.conditions, *(f"known {fault}" for fault in item.faults))
            yield f"{bold(item.name)}: {item.hp:,}/{item.max_hp:,} HP, {escaped(', '.join(facts))}."
    others = [item for item in view.items if item.name not in touched]
    if broken := [item for item in others if item.state == "broken"]:
        yield f"Broken: {with_hit_points(broken)}."
    if damaged := [item for item in others if item.state != "broken" and 0 < item.hp < item.max_hp]:
        yield f"Damaged: {with_hit_points(damaged)}."


def with_hit_points(items: list[PublicItem]) -> str:
    return some([f"{escaped(item.name)} ({item.hp:,}/{item.max_hp:,} HP)" for item in items])


def stock(period: Period) -> Iterator[str]:
    """The recap's line with today's count of each stock that went in or out, if any did."""
    moved = {each.name for line in period.log for each in line.stock}
    short = Counter[str]()
    for line in period.log:
        if line.kind == "scheduled":
            short.update({each.name: each.missing for each in line.stock})
    counts = []
    for each in sorted(period.view.stock, key=lambda each: not short[each.name]):
        if each.name in moved:
            shortfall = f" (ran {short[each.name]:,} short)" if short[each.name] else ""
            counts.append(f"{each.count:,} {escaped(each.name)}{shortfall}")
    if counts:
        yield f"In stock: {some(counts)}."


def party_money(period: Period) -> Iterator[str]:
    """The recap's lines on the party's purse: income and costs outside jobs, debts and balance."""
    view = period.view
    yield from income_and_spending(period.lines_of_purse[""])
    for debt in view.debts:
        if not debt.who:
            yield as_sentence(escaped(debt_text(debt.who, debt.to, debt.credits)))
    if view.credits < 0:
        yield f"The purse is **{-view.credits:,} cr** in debt."
    else:
        yield f"The purse holds **{view.credits:,} cr**."


def income_and_spending(lines: list[PublicLine]) -> Iterator[str]:
    real = [line for line in lines if line.kind != "adjustment"]
    if spent := sums([line for line in real if line.credits < 0], "on"):
        yield f"Spent {spent}."
    if received := sums([line for line in real if line.credits > 0], "for"):
        yield f"Received {received}."
    if adjusted := sum(line.credits for line in lines if line.kind == "adjustment"):
        yield f"Adjusted by {adjusted:+,} cr."


def sums(lines: list[PublicLine], preposition: str) -> str:
    """The lines' credits by purpose, in words: `300 cr on Wages and 50 cr on the rest`."""
    totals, counts = Counter[str](), Counter[str]()
    for line in lines:
        traded = line.stock[0].name if line.stock else ""
        purpose = (line.job or line.reason or traded or "other things")[:LONGEST_NOTE]
        totals[purpose] += abs(line.credits)
        if line.kind == "scheduled":
            counts[purpose] += 1
    largest = totals.most_common(MOST_LISTED)
    words = []
    for purpose, total in largest:
        often = f" ({times(counts[purpose]).strip()})" if counts[purpose] > 1 else ""
        words.append(f"{total:,} cr {preposition} {escaped(purpose)}{often}")
    if rest := totals.total() - sum(total for _, total in largest):
        words.append(f"{rest:,} cr {preposition} the rest")
    return listed(words, "and")


def coming(view: PublicView) -> Iterator[str]:
    """The recap's lines on deadlines and one-off payments and deliveries, the soonest first."""
    found = [(each.at, each.text.rstrip("."), "") for each in view.deadlines]
    for entry in view.schedule:
        whose = purses_text(entry.credits, entry.purse, entry.other_name) if entry.credits else ""
        if not entry.repeats:
            found.append((entry.at, entry.text, f": {moved_text(entry)}{whose}"))
    for at, text, goods in sorted(found, key=lambda each: each[0]):
        yield f"{bold(text)}, {escaped(view.context.moment(at))} ({days_left(view, at)}){escaped(goods)}."

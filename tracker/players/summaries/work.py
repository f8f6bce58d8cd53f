"""A character's jobs in words.

A task that has a subject is told by its verb. A name that somebody typed is a label with the result
after it, so that its grammar can't jar.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import ceil, inf

from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import Change
from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import (
    Dated,
    Words,
    capitalised,
    joined,
    listed,
    name,
    sentence,
    typed,
    words,
)
from tracker.players.view import OPEN, PublicCharacter, PublicJob, PublicLine, Sentence
from tracker.text.goods import owner

CYCLES = ("cycled", "cycle_failed")
EFFECTS = {
    "mishap": "there was a mishap",
    "breakage": "something broke",
    "explosion": "there was an explosion",
    "detonation": "it went off",
    "alarm": "an alarm went off",
    "needs research": "it needs research first",
}
ARTICLES = ("the", "a", "an")


# The parts of any job's sentence.


def subject_of(job: PublicJob, *, stands_out: bool = True) -> Words:
    """A job's subject. An item gets "the", unless its name has an article or an owner."""
    subject = (name if stands_out else typed)(job.subject)
    first = job.subject.casefold().partition(" ")[0]
    needs_the = job.subject == job.item and not (first in ARTICLES or first.endswith(("'s", "’s")))
    return words("the {item}", item=subject) if needs_the else subject


def deed(job: PublicJob, form: str, *, stands_out: bool = True) -> Words:
    """A job's verb in one of its forms, and its subject: "repaired the Hull"."""
    verb = words("{verb}", verb=getattr(job.verb, form))
    return joined([verb, subject_of(job, stands_out=stands_out) if job.subject else ()], " ")


def heading(job: PublicJob, form: str) -> Words:
    """What a job's sentence starts with: its deed or else its label, and who else took part."""
    helpers = words("with {names}", names=listed(map(typed, job.helpers))) if job.helpers else ()
    teacher = words("under {name}", name=typed(job.teacher)) if job.teacher else ()
    return joined(
        [deed(job, form) if job.has_usual_name else name(job.name), helpers, teacher], " "
    )


def part_played(job: PublicJob, character: PublicCharacter, teach: str, help: str) -> Words:
    """What a character does on someone else's job. `teach` and `help` are the verbs to use."""
    who, label = typed(job.who), name(job.name)
    if job.teacher and job.people_ids[-1] == character.id:
        what = name(job.subject) if job.subject else words("({label})", label=label)
        return words("{teach} {who} {what}", teach=teach, who=who, what=what)
    if job.has_usual_name:
        return words("{help} {who} to {deed}", help=help, who=who, deed=deed(job, "plain"))
    return words("{help} {who} ({label})", help=help, who=who, label=label)


def told(job: PublicJob, start: Words, aside: list[Words], results: list[Words]) -> Sentence:
    """A job's line: `start (aside): results.`, with the job's note."""
    brackets = words("({aside})", aside=joined(aside)) if any(aside) else ()
    *first, last = [each for each in results if each] or [()]
    line = joined([joined([start, brackets], " "), joined([joined(first), last], ", and ")], ": ")
    if not line[0].typed:
        line = capitalised(line)
    return Sentence(words("{line}.", line=line), job.note, job.id)


def cost_of(job: PublicJob, credits: int) -> Words:
    """What a job cost, and whom, unless its worker paid."""
    if credits <= 0:
        return ()
    payer = () if job.purse == job.who else typed(owner(job.purse))
    return joined([words("cost"), payer, words("{credits:,} cr", credits=credits)], " ")


def gains_in(lines: list[PublicLine]) -> Iterator[Words]:
    """What a job brought in. Pay for the party is said to be so, since the worker may have a purse."""
    pay, stock = Counter[bool](), Counter[str]()
    for line in lines:
        pay[not line.purse] += max(0, line.credits)
        stock.update({each.name: each.count for each in line.stock if each.count > 0})
    for is_the_partys, credits in (+pay).items():
        whose = " for the party" if is_the_partys else ""
        yield words("earned {credits:,} cr{whose}", credits=credits, whose=whose)
    if stock:
        counts = (words("{count:,} {what}", count=n, what=typed(what)) for what, n in stock.items())
        yield words("brought in {counts}", counts=listed(counts))


def troubles_in(effects: list[str], faults: list[str]) -> Iterator[Words]:
    if faults:
        kinds = [typed(fault) for fault in dict.fromkeys(faults) if fault != "fault"]
        count = "a fault" if len(faults) == 1 else f"{len(faults):,} faults"
        template = "found {count} ({kinds})" if kinds else "found {count}"
        yield words(template, count=count, kinds=joined(kinds))
    for effect in dict.fromkeys(effects):
        yield words(EFFECTS[effect]) if effect in EFFECTS else typed(effect)


# What a character did.


def closed_jobs(period: Period, character: PublicCharacter) -> Iterator[Dated]:
    """A line for each job that ended or has a new note. Lines that are alike are told as one."""
    closed = [job for job in reversed(period.jobs_with[character.id]) if job.state not in OPEN]
    times: dict[Sentence, list[int]] = defaultdict(list)
    for job in closed:
        if line := closed_job(period, job, character):
            times[line].append(job.ended or period.view.clock)
    for line, ends in times.items():
        yield ends[0], line if len(ends) == 1 else repeated(line, len(ends))


def closed_job(period: Period, job: PublicJob, character: PublicCharacter) -> Sentence | None:
    is_their_own = job.people_ids[0] == character.id
    if not period.has_ended(job):
        return noted_later(period, job) if is_their_own and job.has_new_note else None
    if is_their_own:
        return None if job.routine else ended_job(period, job)
    part = capitalised(part_played(job, character, "taught", "helped"))
    return sentence("{part}.", part=part) if job.worked else None


def repeated(line: Sentence, count: int) -> Sentence:
    times = "twice" if count == 2 else f"{count:,} times"
    return replace(line, phrases=words("{line} That was {times}.", line=line.phrases, times=times))


def noted_later(period: Period, job: PublicJob) -> Sentence | None:
    when = words(", which ended on {day}", day=period.when(job.ended)) if job.ended else ()
    line = words("More on {label}{when}.", label=name(job.name), when=when)
    return Sentence(line, job.note, job.id) if job.note else None


def ended_job(period: Period, job: PublicJob) -> Sentence:
    lines = period.lines_of_job[job.id]
    changes = [change for line in lines for change in line.changes if change.what == "hp"]
    start, outcome = OUTCOMES[job.state](job, changes)
    faults = [*job.faults, *(fault for line in lines for fault in line.found)]
    is_changed_in_vain = bool(changes) and job.state != "finished"
    # The change in HP says more than "a breakage" does.
    effects = [each for each in job.effects if not (each == "breakage" and is_changed_in_vain)]
    results = [outcome, *gains_in(lines), *troubles_in(effects, faults)]
    if is_changed_in_vain:
        left = changes[-1].after
        results.append(words("destroyed it" if left == "0" else "left it at {hp} HP", hp=left))
    if not (job.has_usual_name or any(results)):
        results = [words("done")]
    return told(job, start, [words(period.time_text(job.worked)), cost_of(job, job.spent)], results)


def finished(job: PublicJob, changes: list[Change]) -> tuple[Words, Words]:
    """The start of a finished job's line, and its first result. `changes` are those in its item's HP."""
    change: Words = ()
    if changes:
        change = words("from {old} to {new} HP", old=changes[0].before, new=changes[-1].after)
    if job.has_usual_name:
        return joined([heading(job, "past"), change]), ()
    if job.verb:
        return heading(job, "past"), joined([deed(job, "past", stands_out=False), change])
    return heading(job, "past"), words("success") if job.can_fail else ()


def failed(job: PublicJob, _: list[Change]) -> tuple[Words, Words]:
    if job.has_usual_name:
        return words("tried to {deed}", deed=heading(job, "plain")), words("failed")
    if job.verb:
        attempt = deed(job, "plain", stands_out=False)
        return heading(job, "plain"), words("failed to {deed}", deed=attempt)
    return heading(job, "plain"), words("no luck")


def cancelled(job: PublicJob, _: list[Change]) -> tuple[Words, Words]:
    if job.has_usual_name:
        return words("gave up {deed}", deed=heading(job, "ongoing")), ()
    return heading(job, "ongoing"), words("given up")


OUTCOMES = {"finished": finished, "failed": failed, "cancelled": cancelled}


def routines_worked(period: Period, character: PublicCharacter) -> Iterator[Sentence]:
    """A line for each routine with the time that the character gave it, even one handed over since."""
    own_lines = period.lines_of[character.id]
    ids = [line.job_id for line in own_lines] + [job.id for job in period.jobs_with[character.id]]
    for job in (period.jobs[id] for id in dict.fromkeys(ids) if id):
        if not job.routine:
            continue
        lines = [line for line in period.lines_of_job[job.id] if line.who_id == character.id]
        time = period.time_text(time_on_routine(period, job, character))
        gains = list(gains_in(lines))
        if time or gains:
            spent = -sum(line.credits for line in lines if line.credits < 0)
            troubles = troubles_in([each for line in lines for each in line.effects], [])
            start = words("{heading}, in spare time", heading=heading(job, "past"))
            results = [luck_in(lines) if job.can_fail else (), *gains, *troubles]
            yield told(job, start, [words(time), cost_of(job, spent)], results)


def time_on_routine(period: Period, job: PublicJob, character: PublicCharacter) -> int:
    """The seconds that a character worked on a routine in the period."""
    ended = (line for line in period.lines_of_job[job.id] if line.kind in (*CYCLES, "cut_short"))
    stints = [*((line.who_id, line.worked) for line in ended), (job.people_ids[0], job.in_cycle)]
    seconds = sum(worked for who, worked in stints if who == character.id)
    if period.start.seen is not None and stints[0][0] == character.id:
        # The last recap told of the first cycle as far as it had got.
        return max(0, seconds - int(period.start.seen.get(f"cycle {job.id}", 0)))
    # Some of the first cycle may be from before the period, which has only so many shifts.
    days = (period.view.clock - (period.start.moment or 0)) / DAY
    return seconds if period.start.moment is None else min(seconds, ceil(days) * period.context.day)


def luck_in(lines: list[PublicLine]) -> Words:
    tries = [line.kind == "cycled" for line in lines if line.kind in CYCLES]
    if all(tries) or not any(tries):
        return words("success" if all(tries) else "no luck") if tries else ()
    return words("success on {good:,} of {count:,} tries", good=sum(tries), count=len(tries))


# What a character does now and next.


def queue_of(
    period: Period, character: PublicCharacter
) -> tuple[PublicJob | None, list[PublicJob]]:
    """The job that has a character's time, and their other open jobs as those should run."""
    theirs = [job for job in period.jobs_with[character.id] if job.state in OPEN]
    now = next((job for job in theirs if job.id == character.now_id), None)
    later = [job for job in theirs if job is not now]
    return now, sorted(later, key=turn_of)


def turn_of(job: PublicJob) -> tuple[bool, bool, float]:
    """Sorts jobs by their likely end. Routines give way to those, and paused jobs come last."""
    return job.state == "paused", job.routine, inf if job.routine else job.about_s or inf


def plan(
    period: Period, job: PublicJob, character: PublicCharacter, *, with_note: bool
) -> Sentence:
    """An open job in words that can follow "Now:" or "Next:"."""
    if job.people_ids[0] != character.id:
        start, note = part_played(job, character, "teaching", "helping"), ""
    else:
        start, note = heading(job, "ongoing"), job.note if with_note else ""
    spare_time = words("in spare time") if job.routine else ()
    line = joined([joined([start, progress_of(period, job)], " "), spare_time, end_of(period, job)])
    is_on_hold = job.about_s is None and not job.routine and job.state != "paused"
    hold_up = known_hold_up(period, job) if is_on_hold else ()
    return Sentence(joined([words("{line}.", line=line), hold_up], " "), note, job.id)


def progress_of(period: Period, job: PublicJob) -> Words:
    done, _, needed = job.successes.partition("/")
    time = "" if job.routine else period.time_text(job.worked)
    facts = [
        f"{time} so far" if time else "",
        f"{done} of the {needed} successes needed" if needed else "",
    ]
    return words("({facts})", facts=", with ".join(filter(None, facts))) if any(facts) else ()


def end_of(period: Period, job: PublicJob) -> Words:
    if job.state == "paused":
        return words("paused")
    if job.about_s is None:
        return ()
    if not job.routine and job.about_s // DAY == period.view.clock // DAY:
        return words("likely to end today")
    day = typed(period.context.day_text(job.about_s))
    return words("until {day}" if job.routine else "until about {day}", day=day)


def known_hold_up(period: Period, job: PublicJob) -> Words:
    """That a job may never start, and why, if that follows from what the crew sees anyway."""
    if any(item.id == job.item_id and not item.hp for item in period.view.items):
        return words("That is on hold, since nothing can be done with a destroyed item.")
    if job.after:
        return words("That is on hold, and waits for {jobs}.", jobs=listed(map(name, job.after)))
    return words("That is on hold.")

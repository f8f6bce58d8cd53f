"""What each character did, does now and does next, and what became of the party's things.

The summaries are written once, from the players' view alone, and records are joined by their ids. The
recap, the page and the board only draw them.
"""

from collections.abc import Iterator
from dataclasses import replace

from tracker.players.summaries import money, party, skills, work
from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import Dated, sentence
from tracker.players.view import PublicCharacter, PublicView, Sentence, Start


def with_summaries(view: PublicView, start: Start) -> PublicView:
    period = Period(view, start)
    return replace(
        view,
        characters=tuple(with_summary(period, each) for each in view.characters),
        purses=tuple(money.changed_purses(period)),
        adventures=tuple(party.adventures(period)),
        party=party.sections(period),
    )


def with_summary(period: Period, character: PublicCharacter) -> PublicCharacter:
    now, later = work.queue_of(period, character)
    dated = (
        *work.closed_jobs(period, character),
        *skills.learning(period, character),
        *past_absences(period, character),
    )
    past = (
        *(line for _, line in sorted(dated, key=lambda each: each[0])),
        *work.routines_worked(period, character),
        *money.own_money(period, character),
    )
    # A routine's note is quoted once, under the time that was spent on it.
    told = {line.job_id for line in past}
    open_jobs = {
        job.id: work.plan(period, job, character, with_note=job.id not in told)
        for job in (*filter(None, [now]), *later)
    }
    return replace(
        character,
        now=now.name if now else None,
        next=tuple(job.name for job in later),
        past=past,
        doing=open_jobs[now.id] if now else present_absence(period, character),
        plans=tuple(open_jobs[job.id] for job in later),
    )


def past_absences(period: Period, character: PublicCharacter) -> Iterator[Dated]:
    clock = period.view.clock
    for absence in character.absences:
        if (period.start.moment or 0) < absence.until <= clock:
            yield absence.until, sentence("Was {away}.", away=period.away_until(absence))
    if character.retired and any(line.kind == "retired" for line in period.lines_of[character.id]):
        yield clock, sentence("Retired.")


def present_absence(period: Period, character: PublicCharacter) -> Sentence | None:
    if character.retired:
        return None
    for absence in character.absences[-1:]:
        if absence.until > period.view.clock:
            return sentence("{away}.", away=period.away_until(absence))
    if character.adventure_until:
        return sentence("on an adventure until {day}.", day=period.when(character.adventure_until))
    return None

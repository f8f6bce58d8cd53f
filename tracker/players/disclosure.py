"""Builds the players' view of a campaign, by listing what the crew can observe."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from tracker.engine.model import Campaign, Character, Fault, Item, Job, JobState, Skill
from tracker.engine.model.events import Event, EventKind
from tracker.engine.resolution import tasks
from tracker.engine.resolution.schedule import retired_in
from tracker.engine.rules.schema import Result
from tracker.engine.values.amounts import JOB_TIME, Amount, Span
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import Goods
from tracker.engine.values.names import fold, title
from tracker.engine.values.reasons import Why
from tracker.players.view import (
    PublicAbsence,
    PublicAnswer,
    PublicCharacter,
    PublicCount,
    PublicDeadline,
    PublicDebt,
    PublicEntry,
    PublicItem,
    PublicJob,
    PublicLine,
    PublicSkill,
    PublicStock,
    PublicView,
)
from tracker.text import records
from tracker.text.goods import counts_text, goods_text
from tracker.text.schedule import repeat_text

# Players get one word for "other" and "mishap", since the difference would reveal the roll.
MISHAPS = {"research": "needs research", "other": "mishap", "mishap": "mishap"}
ENDINGS, SCHEDULE, AT_THE_TABLE, STARTS = range(4)
TRANSFERS = (
    EventKind.SCHEDULED,
    EventKind.USED,
    EventKind.GAINED,
    EventKind.BOUGHT,
    EventKind.SOLD,
    EventKind.LOOT,
)
SHOWN_UNCHANGED = (
    *(EventKind.PAUSED, EventKind.RESUMED, EventKind.CANCELLED, EventKind.ASSIGNED),
    *(EventKind.RETIRED, EventKind.RETURNED),
)


def jobs_needed(campaign: Campaign, log: list[Event]) -> set[int]:
    """The numbers of the jobs needed to tell what is secret in `log` and on the items."""
    numbers = {event.job for event in log}
    for item in campaign.items.values():
        numbers.update(item.condition_jobs.values(), (each.job for each in item.modifications))
    return numbers


def public_view(campaign: Campaign, log: list[Event]) -> PublicView:
    """Everything that the players may see of a campaign and its log.

    `campaign.jobs` must hold the closed jobs to show, and the `jobs_needed`. `log` may start at any
    line, if it also has the earlier endings of those jobs.
    """
    seen = [job for job in campaign.jobs.values() if not campaign.is_secret(job)]
    queue = [job for job in seen if job.is_open and not job.at_once]
    closed = [job for job in seen if job.result or (job.state is JobState.CANCELLED and job.worked)]
    closed.sort(key=lambda job: (job.closed_at, job.number), reverse=True)
    jobs = {job.number: public_job(campaign, job) for job in (*queue, *closed)}
    # Items are sorted by name, since their stored order would show which needed a decision.
    items = sorted(campaign.items.values(), key=lambda item: fold(item.name))
    # Stock is sorted too, since its stored order may show that a secret job named it first.
    stock = sorted(campaign.stock.values(), key=lambda each: fold(each.name))
    return PublicView(
        campaign.name,
        campaign.clock,
        campaign.credits,
        campaign.calendar,
        campaign.context.day,
        campaign.context.week,
        tuple(public_character(campaign, c) for c in campaign.characters.values() if not c.secret),
        tuple(public_item(campaign, item) for item in items if not item.secret),
        tuple(jobs.values()),
        public_log(campaign, log, jobs),
        tuple(
            PublicStock(s.name, s.count, s.price, s.note)
            for s in stock
            if not campaign.is_secret_stock(s)
        ),
        tuple(public_schedule(campaign)),
        tuple(public_answers(log, {job.number: job.name for job in seen})),
        tuple(PublicDeadline(each.text, each.at) for each in campaign.reminders if each.public),
        tuple(public_debts(campaign)),
    )


def public_answers(log: list[Event], jobs: Mapping[int, str]) -> Iterator[PublicAnswer]:
    """The GM's answers to requests that players may see, the latest first.

    `jobs` has the name of each job that isn't secret, by its number.
    """
    for event in reversed(log):
        if event.request and not event.secret and (not event.job or event.job in jobs):
            sender = event.request.name or event.request.account
            yield PublicAnswer(event.kind.value, sender, jobs.get(event.job, ""), event.text)


def public_debts(campaign: Campaign) -> Iterator[PublicDebt]:
    for debt in campaign.debts:
        is_hidden = debt.secret or campaign.is_secret(None, debt.who, debt.to)
        if not (is_hidden or is_among_npcs(campaign, debt.who, debt.to)):
            yield PublicDebt(campaign.name_of(debt.who), campaign.name_of(debt.to), debt.credits)


def is_npc(campaign: Campaign, id: int) -> bool:
    found = campaign.record(id)
    return isinstance(found, Character) and found.is_npc


def is_among_npcs(campaign: Campaign, purse: int, other: int | None = None) -> bool:
    """Whether credits concern only NPCs' purses, so that the crew has no side in them."""
    return is_npc(campaign, purse) and (other is None or is_npc(campaign, other))


def other_end(campaign: Campaign, purse: int | None) -> str | None:
    return None if purse is None else campaign.purse_name(purse)


def known(faults: Iterable[Fault]) -> tuple[str, ...]:
    return tuple(sorted(fault.what for fault in faults if not fault.hidden))


def public_character(campaign: Campaign, character: Character) -> PublicCharacter:
    if character.is_npc:
        return PublicCharacter(
            character.name,
            absence=records.absence_text(campaign, character),
            note=character.note,
            absences=public_absences(character),
            npc=True,
        )
    return PublicCharacter(
        character.name,
        character.player if character.has_a_player else "",
        records.absence_text(campaign, character),
        tuple(records.skill_text(name, skill) for name, skill in character.skills.items()),
        character.tools,
        character.note,
        character.credits,
        tuple(public_skill(campaign, name, skill) for name, skill in character.skills.items()),
        public_absences(character),
    )


def public_skill(campaign: Campaign, name: str, skill: Skill) -> PublicSkill:
    rules = campaign.rules
    return PublicSkill(
        title(name),
        skill.score_text,
        max(0, min(100, 100 * skill.score // skill.sides)),
        records.skill_details(skill),
        records.next_step(rules.d100, skill, plain=rules.skills[name].is_plain),
    )


def public_absences(character: Character) -> tuple[PublicAbsence, ...]:
    found = [PublicAbsence(each.until, each.reason) for each in character.past_absences]
    if character.away:
        found.append(PublicAbsence(character.away, character.away_for))
    return tuple(found)


def public_item(campaign: Campaign, item: Item) -> PublicItem:
    def is_public(number: int) -> bool:
        return not number or (
            number in campaign.jobs and not campaign.is_secret(campaign.jobs[number])
        )

    sources = {fold(condition): job for condition, job in item.condition_jobs.items()}
    return PublicItem(
        item.name,
        item.kind,
        item.hp,
        item.max_hp,
        item.state(campaign.rules),
        tuple(each for each in item.conditions if is_public(sources.get(fold(each), 0))),
        tuple(sorted({each.name for each in item.modifications if is_public(each.job)})),
        known(item.faults),
        item.note,
        item.group,
    )


def public_schedule(campaign: Campaign) -> Iterator[PublicEntry]:
    for entry in sorted(campaign.schedule, key=lambda entry: entry.at):
        if retired_in(campaign, entry):
            continue
        stock = tuple(
            PublicCount(campaign.name_of(id), count)
            for id, count in entry.stock.items()
            if not campaign.is_secret(None, id)
        )
        credits = 0 if is_among_npcs(campaign, entry.purse, entry.to) else entry.credits
        if (credits or stock) and not campaign.is_secret_entry(entry):
            yield PublicEntry(
                entry.text,
                entry.at,
                repeat_text(campaign, entry),
                credits=credits,
                stock=stock,
                purse=campaign.name_of(entry.purse),
                other=other_end(campaign, entry.to),
            )


def public_amounts(campaign: Campaign, counts: Mapping[int, Amount]) -> tuple[str, ...]:
    return tuple(
        counts_text({id: count}, campaign.name_of)
        for id, count in counts.items()
        if not campaign.is_secret(None, id)
    )


def apparent_state(job: Job) -> str:
    """A job's state as players see it: queued, under_way, paused, cancelled, finished or failed.

    Blocks and waits are not shown, since a secret or a hidden roll may be their cause.
    """
    if job.result:
        return "finished" if job.looks_finished or job.result is not Result.FAILED else "failed"
    if job.state in (JobState.PAUSED, JobState.CANCELLED):
        return job.state.value
    return "under_way" if job.worked else "queued"


def public_job(campaign: Campaign, job: Job) -> PublicJob:
    order = campaign.public_order(job)
    item = campaign.name_of(job.order.item)
    time = order.time
    shows_money = not is_npc(campaign, order.purse)
    share = tasks.shared_time(campaign.rules, order)
    earlier = [campaign.jobs[link] for link in order.after] if job.is_open else []
    awaited = (each for each in earlier if not (campaign.is_secret(each) or job.began_after(each)))
    return PublicJob(
        job.name,
        campaign.name_of(order.who),
        apparent_state(job),
        item,
        item if job.made and order.item in campaign.items else "",
        tasks.base_time(Span(time), 1, share) if isinstance(time, int) else None,
        job.worked,
        job.spent if shows_money else 0,
        job.ended,
        tuple(each.name for each in awaited if apparent_state(each) != "finished"),
        tuple(MISHAPS.get(mishap, mishap) for mishap in job.mishaps),
        known(job.faults),
        order.note,
        public_amounts(campaign, order.uses),
        public_amounts(campaign, order.makes),
        goods_text(Goods(order.pays), campaign.name_of) if shows_money else "",
        JOB_TIME.show(time, campaign.context) if isinstance(time, Span) else "",
        tuple(map(campaign.name_of, order.helpers)),
        campaign.name_of(order.teacher),
        campaign.name_of(order.patient),
        f"{job.succeeded}/{order.successes}" if order.successes else "",
        order.routine,
        campaign.name_of(campaign.purse_in_play(order.purse)),
    )


def public_log(
    campaign: Campaign, log: list[Event], jobs: dict[int, PublicJob]
) -> tuple[PublicLine, ...]:
    lines = []
    endings = (each for each in log if each.kind is EventKind.ENDED and not each.correction)
    failed_in_play = {each.job for each in endings if each.result is Result.FAILED}
    made_failed = {n for n, job in jobs.items() if job.state == "failed"} - failed_in_play
    for event in without_secret_entries(log):
        ids = event.who, event.purse, event.other_purse or 0, 0 if event.job else event.item
        hidden = event.secret or campaign.is_secret(None, *ids)
        if hidden or (event.job and event.job not in jobs):
            continue
        if event.went and all(campaign.is_secret(None, id) for id in event.went):
            continue
        if event.kind is EventKind.SKILL and is_npc(campaign, event.who):
            continue
        if is_among_npcs(campaign, event.purse, event.other_purse):
            event = changed(event, credits=0)
        if event.kind is EventKind.GAINED and event.job in made_failed:
            # Pay that was taken back stays, since the ledger has the adjustment for it.
            event = changed(event, stock=())
        if line := public_line(campaign, event, jobs.get(event.job)):
            lines.append((sort_key(event, campaign.jobs.get(event.job)), line))
    return tuple(line for _, line in sorted(lines, key=lambda pair: pair[0]))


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
    kind = event.kind
    who, item = campaign.name_of(event.who), campaign.name_of(event.item)
    line = PublicLine(event.at, kind.value, who, job.name if job else "", item, number=event.number)
    if event.credits:
        line.purse = campaign.name_of(event.purse)
        line.other = other_end(campaign, event.other_purse)
    if event.reason and event.reason.why is Why.OPENING_BALANCE:
        return None
    if event.correction and event.credits:
        return PublicLine(
            event.at, "adjustment", credits=event.credits, purse=line.purse, number=event.number
        )
    if kind is EventKind.ENDED and job and not event.correction:
        # The line takes the job's current result, so that a correction doesn't show.
        line.kind, line.worked, line.effects = job.state, job.worked, job.effects
        job.line = event.number
        if (event.result is Result.FAILED) != (job.state == "failed"):
            return line
    elif event.correction:
        return None
    elif kind is EventKind.ADVENTURE:
        went = (
            id for id in event.went if id not in event.unseen and not campaign.is_secret(None, id)
        )
        line.people = tuple(map(campaign.name_of, went))
        line.reason = event.text
        line.worked = event.seconds or 0
        return line if line.people else None
    elif kind is EventKind.CYCLED:
        line.kind = "cycle_failed" if event.result is Result.FAILED else "cycled"
        line.effects = tuple(MISHAPS.get(mishap, mishap) for mishap in event.mishaps)
        line.worked = event.seconds or 0
        return transfer_line(campaign, event, line, job) or line
    elif kind is EventKind.GAVE:
        line.kind = event.reason.why.value if event.reason else "gift"
        line.credits, line.reason = event.credits, event.text
        return line if line.credits else None
    elif kind in TRANSFERS:
        return transfer_line(campaign, event, line, job)
    elif event.credits:
        line.credits, line.reason = event.credits, event.text
        return line
    elif kind is EventKind.SKILL:
        line.changes = event.changes
        taken_back = job and job.state == "failed"
        return line if line.changes and not taken_back else None
    elif kind is EventKind.FAULT:
        line.found = faults_found(event)
        return line if line.found else None
    elif kind is EventKind.STARTED:
        return line if job and job.worked and not campaign.jobs[event.job].at_table else None
    elif kind is not EventKind.ATTEMPTED or event.result is Result.UNFINISHED:
        return line if kind in SHOWN_UNCHANGED else None
    line.changes = tuple(change for change in event.changes if change.what == "hp")
    line.found = faults_found(event)
    return line


def transfer_line(
    campaign: Campaign, event: Event, line: PublicLine, job: PublicJob | None
) -> PublicLine | None:
    """`line` with the event's credits and public stock filled in, or None if players see nothing.

    Stock that is secret now is left out of past lines too.
    """
    secret = [each for each in event.stock if each.secret or campaign.is_secret(None, each.id)]
    if (
        not job
        and event.kind is not EventKind.LOOT
        and any(each.count > 0 or event.by_gm for each in secret)
    ):
        return None
    line.credits, line.reason = event.credits, event.text
    line.stock = tuple(
        PublicCount(campaign.name_of(each.id) or each.name, each.count, each.missing)
        for each in event.stock
        if each not in secret
    )
    return line if line.credits or line.stock else None


def faults_found(event: Event) -> tuple[str, ...]:
    if event.faults is None:
        return ()
    found = Counter(known(event.faults.after)) - Counter(known(event.faults.before))
    return tuple(sorted(found.elements()))

"""What players see of the campaign's records as they are now."""

import re
from collections.abc import Iterable, Iterator, Mapping

from tracker.engine.model import Campaign, Character, Fault, Item, Job, JobState, Order, Skill
from tracker.engine.resolution import progression, tasks
from tracker.engine.resolution.routines import time_worked
from tracker.engine.resolution.schedule import retired_in
from tracker.engine.rules.schema import Result
from tracker.engine.secrecy import (
    is_secret,
    is_secret_entry,
    is_secret_job,
    is_secret_stock,
    public_order,
)
from tracker.engine.values.amounts import JOB_TIME, Amount, Span
from tracker.engine.values.goods import Goods
from tracker.engine.values.names import fold, spoken, title
from tracker.players.view import (
    PublicAbsence,
    PublicCharacter,
    PublicCount,
    PublicDebt,
    PublicEntry,
    PublicItem,
    PublicJob,
    PublicSkill,
    PublicStock,
    Verb,
)
from tracker.text import records
from tracker.text.goods import counts_text, goods_text
from tracker.text.schedule import repeat_text

# Players get one word for "other" and "mishap", since the difference would reveal the roll.
MISHAPS = {"research": "needs research", "other": "mishap", "mishap": "mishap"}


def public_mishaps(mishaps: Iterable[str]) -> tuple[str, ...]:
    return tuple(MISHAPS.get(mishap, mishap) for mishap in mishaps)


def public_debts(campaign: Campaign) -> Iterator[PublicDebt]:
    for debt in campaign.debts:
        is_hidden = debt.secret or is_secret(campaign, debt.who, debt.to)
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


def public_characters(campaign: Campaign) -> Iterator[PublicCharacter]:
    for character in campaign.characters.values():
        if not character.secret:
            yield public_character(campaign, character)


def public_character(campaign: Campaign, character: Character) -> PublicCharacter:
    public = PublicCharacter(
        character.name,
        absence=records.absence_text(campaign, character),
        note=character.note,
        absences=public_absences(character),
        npc=character.is_npc,
        id=character.id,
        retired=character.retired,
        adventure_until=campaign.gone_until(character.id),
    )
    if not character.is_npc:
        skills = character.skills.items()
        public.player = character.player if character.has_a_player else ""
        public.skills = tuple(records.skill_text(name, skill) for name, skill in skills)
        public.progress = tuple(public_skill(campaign, name, skill) for name, skill in skills)
        public.tools, public.credits = character.tools, character.credits
    return public


def public_skill(campaign: Campaign, name: str, skill: Skill) -> PublicSkill:
    d100, rule = campaign.rules.d100, campaign.rules.skills[name]
    # The recap says when a Speciality comes within reach, so the page doesn't go on saying it.
    has_no_next_step = rule.is_plain or progression.can_specialise(d100, skill)
    return PublicSkill(
        title(name),
        skill.score_text,
        max(0, min(100, 100 * skill.score // skill.sides)),
        records.skill_details(skill),
        "" if has_no_next_step else records.next_step(d100, skill),
        has_milestones=rule.has_cap,
        is_self_taught=skill.is_self_taught,
    )


def public_absences(character: Character) -> tuple[PublicAbsence, ...]:
    found = [PublicAbsence(each.until, each.reason) for each in character.past_absences]
    if character.away:
        found.append(PublicAbsence(character.away, character.away_for))
    return tuple(found)


def public_items(campaign: Campaign) -> tuple[PublicItem, ...]:
    """The items by name, since their stored order would show which needed a decision."""
    items = sorted(campaign.items.values(), key=lambda item: fold(item.name))
    return tuple(public_item(campaign, item) for item in items if not item.secret)


def public_item(campaign: Campaign, item: Item) -> PublicItem:
    def is_public(number: int) -> bool:
        return not number or (
            number in campaign.jobs and not is_secret_job(campaign, campaign.jobs[number])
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
        id=item.id,
    )


def public_stock(campaign: Campaign) -> tuple[PublicStock, ...]:
    """The stock by name, since its stored order may show that a secret job named it first."""
    stock = sorted(campaign.stock.values(), key=lambda each: fold(each.name))
    return tuple(
        PublicStock(each.name, each.count, each.price, each.note, id=each.id)
        for each in stock
        if not is_secret_stock(campaign, each)
    )


def public_schedule(campaign: Campaign) -> Iterator[PublicEntry]:
    for entry in sorted(campaign.schedule, key=lambda entry: entry.at):
        if retired_in(campaign, entry):
            continue
        stock = tuple(
            PublicCount(campaign.name_of(id), count)
            for id, count in entry.stock.items()
            if not is_secret(campaign, id)
        )
        credits = 0 if is_among_npcs(campaign, entry.purse, entry.to) else entry.credits
        if (credits or stock) and not is_secret_entry(campaign, entry):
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
        if not is_secret(campaign, id)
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


def public_jobs(campaign: Campaign) -> dict[int, PublicJob]:
    """By number, the open jobs in queue order, and then the closed ones with the latest first."""
    seen = [job for job in campaign.jobs.values() if not is_secret_job(campaign, job)]
    queue = [job for job in seen if job.is_open and not job.at_once]
    closed = [job for job in seen if job.result or (job.state is JobState.CANCELLED and job.worked)]
    closed.sort(key=lambda job: (job.closed_at, job.number), reverse=True)
    return {job.number: public_job(campaign, job) for job in (*queue, *closed)}


def public_job(campaign: Campaign, job: Job) -> PublicJob:
    order, name_of = public_order(campaign, job), campaign.name_of
    item, time = name_of(order.item), order.time
    share = tasks.shared_time(campaign.rules, order)
    public = PublicJob(
        job.name,
        name_of(order.who),
        apparent_state(job),
        item=item,
        made=item if job.made and order.item in campaign.items else "",
        planned=tasks.base_time(Span(time), 1, share) if isinstance(time, int) else None,
        planned_dice=JOB_TIME.show(time, campaign.context) if isinstance(time, Span) else "",
        worked=job.worked,
        ended=job.ended,
        after=awaited_jobs(campaign, job),
        effects=public_mishaps(job.mishaps),
        faults=known(job.faults),
        note=order.note,
        uses=public_amounts(campaign, order.uses),
        makes=public_amounts(campaign, order.makes),
        helpers=tuple(map(name_of, order.helpers)),
        teacher=name_of(order.teacher),
        patient=name_of(order.patient),
        successes=f"{job.succeeded}/{order.successes}" if order.successes else "",
        routine=order.routine,
        purse=name_of(campaign.purse_in_play(order.purse)),
        in_cycle=time_worked(job) if order.routine and job.is_open else 0,
        id=job.number,
        people_ids=order.people,
        item_id=order.item,
    )
    if not is_npc(campaign, order.purse):
        public.spent, public.pays = job.spent, goods_text(Goods(order.pays), name_of)
    describe_task(campaign, order, public)
    return public


def awaited_jobs(campaign: Campaign, job: Job) -> tuple[str, ...]:
    earlier = [campaign.jobs[link] for link in job.order.after] if job.is_open else []
    awaited = (
        each for each in earlier if not (is_secret_job(campaign, each) or job.began_after(each))
    )
    return tuple(each.name for each in awaited if apparent_state(each) != "finished")


def describe_task(campaign: Campaign, order: Order, public: PublicJob) -> None:
    """Give a job the verb and the subject by which the summaries tell it."""
    task = tasks.task_for(campaign.rules, order)
    if task is None:
        return
    public.can_fail = bool(task.rule.sides) and not (task.hides_failure or task.pays_wages)
    learns = task.teaches and not is_npc(campaign, order.who)
    subject = title(order.skill) if learns else public.patient or public.item
    is_named_after_its_task = fold(order.name) == spoken(order.task)
    forms = campaign.rules.recap.verbs.get(order.task)
    if forms and (subject or (is_named_after_its_task and task.pays_wages)):
        public.verb, public.subject = Verb(*forms), subject
        says_what_is_made = task.creates and fold(order.name).startswith(f"{forms[0]} ")
        public.has_usual_name = (
            is_named_after_its_task or says_what_is_made or only_names(order.name, subject)
        )


def only_names(name: str, subject: str) -> bool:
    """Whether a job's name is its subject and one other word at most, as "Fix the pump" is."""
    others = re.findall(r"\w+", fold(name).replace(fold(subject), " "))
    return fold(subject) in fold(name) and len(set(others) - {"the", "a", "an", "up"}) <= 1

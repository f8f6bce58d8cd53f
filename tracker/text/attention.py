"""What needs the GM's attention."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine import present
from tracker.engine.english import counted, credits_text, listed
from tracker.engine.forecasting import projection, supply
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Item, Job, JobState
from tracker.engine.present import Activity, Doing
from tracker.engine.resolution.needs import Block
from tracker.engine.resolution.tasks import task_for, task_of
from tracker.engine.resolution.work import DIE
from tracker.engine.values.clock import DAY
from tracker.engine.values.reasons import SHORT_OF_CREDITS, Why

MOST_NAMES = 5
DEBT_WARNING = 7 * DAY


class NoticeKind(StrEnum):
    """The kinds of thing that need the GM's attention, the most pressing first."""

    DECISION = auto()
    REQUEST = auto()
    FAILURE = auto()
    DEBT = auto()
    PURSE = auto()
    STOCK = auto()
    STUCK = auto()
    RESEARCH = auto()
    FLAW = auto()
    DAMAGE = auto()
    INBOX = auto()
    PAUSED = auto()
    IDLE = auto()


class Notice(NamedTuple):
    """One thing that needs the GM's attention, with the ids of the records that it concerns."""

    kind: NoticeKind
    text: str
    job: int = 0
    who: int = 0
    item: int = 0
    """The id of the item or the stock that the notice is about, or 0."""
    why: Why | None = None
    """The kind of block, if the notice is about a job that is held up."""


def notices(campaign: Campaign, future: Campaign, failures: Iterable[Job] = ()) -> list[Notice]:
    """Everything that the GM should act on now, the most pressing first.

    `future` is a copy of the campaign with its queue run forward.
    """
    doing = present.activities(campaign)
    found = [
        *job_notices(campaign, future, doing),
        *failure_notices(campaign, failures),
        *design_notices(campaign),
        *schedule_notices(campaign),
        *idle_notices(campaign, doing),
    ]
    found += damage_notices(campaign, {each.item for each in found})
    if short := projection.shortfall(campaign, future):
        found.append(
            Notice(
                NoticeKind.PURSE,
                f"The purse is {credits_text(short)} short of what the queue will cost",
            )
        )
    return in_order(found)


def in_order(found: Iterable[Notice]) -> list[Notice]:
    return sorted(found, key=lambda notice: list(NoticeKind).index(notice.kind))


def request_notices(count: int, skipped: str) -> list[Notice]:
    """The notices about players' requests.

    `count` requests wait for an answer, and `skipped` is a sentence on what else the inbox holds.
    """
    found = []
    if count:
        verb = "waits" if count == 1 else "wait"
        text = f"{counted(count, 'request')} from the players {verb} for your answer"
        found.append(Notice(NoticeKind.REQUEST, text))
    if skipped:
        found.append(Notice(NoticeKind.INBOX, skipped.rstrip(".")))
    return found


def job_notices(campaign: Campaign, future: Campaign, doing: dict[int, Activity]) -> list[Notice]:
    game, later = GameState(campaign), GameState(future)
    found = []
    for job in campaign.open_jobs():
        worker = campaign.name_of(job.order.who)
        if job.asking:
            text = f"{job.label} waits for {'a die' if job.asking == DIE else 'your decision'}"
            found.append(Notice(NoticeKind.DECISION, text, job.number))
        elif job.state is JobState.PAUSED:
            # A pause is taken to be on purpose while the job's worker has other work.
            if doing[job.order.who].is_idle:
                text = f"{job.label} is still paused, and {worker} is free"
                found.append(Notice(NoticeKind.PAUSED, text, job.number))
        elif job.order.routine:
            block = present.block_of(game, job)
            if block and doing[job.order.who].is_idle:
                text = f"{job.label} is stuck: {block}"
                found.append(Notice(NoticeKind.STUCK, text, job.number, why=block.why))
        else:
            last = present.block_of(later, future.jobs[job.number])
            # A job that only waits for a stuck job needs no notice of its own.
            if last and last.why is not Why.AFTER:
                text = f"{job.label} {stuck_text(present.block_of(game, job), last)}"
                found.append(Notice(NoticeKind.STUCK, text, job.number, why=last.why))
    return by_stock(future, found)


def stuck_text(now: Block | None, last: Block) -> str:
    """The words after a held-up job's name: `is stuck: …` or `will stall: …`.

    `now` is what blocks the job today, and `last` what blocks it once the queue has been run
    forward.
    """
    if last.why not in SHORT_OF_CREDITS:
        return f"{'is stuck' if now else 'will stall'}: {last}"
    if now and now.why is last.why:
        return f"is stuck: {now}"
    needed, held, *owner = last.facts
    purse = f"{owner[0]}'s purse" if owner else "the purse"
    return f"will stall: needs {needed:,} credits, and by then {purse} will have {held:,}"


def by_stock(future: Campaign, found: list[Notice]) -> list[Notice]:
    """The notices, with those for jobs that are short of the same stock merged into one."""
    supplies = supply.supplies(future)
    short: dict[int, list[Notice]] = {}
    for notice in found:
        if notice.why is not Why.STOCK or future.jobs[notice.job].order.routine:
            continue
        uses = future.jobs[notice.job].order.uses
        lacking = next(id for id in uses if uses[id] > future.stock[id].count)
        short.setdefault(lacking, []).append(notice)
    for id, several in short.items():
        if len(several) > 1:
            stock, needed = supplies[id].stock, supplies[id].needed
            text = f"{len(several)} jobs are short of {needed - stock.count:,} {stock.name} in all"
            found = [n for n in found if n not in several] + [
                Notice(NoticeKind.STOCK, text, item=id)
            ]
    return found


def schedule_notices(campaign: Campaign) -> list[Notice]:
    """Notices for purses that are or will soon be in debt, and stock that the schedule lacks."""
    context = campaign.context
    found = []
    if campaign.credits < 0:
        found.append(
            Notice(NoticeKind.DEBT, f"The purse is {credits_text(-campaign.credits)} in debt")
        )
    elif any(entry.credits < 0 and not entry.purse for entry in campaign.schedule):
        ahead = projection.balances_ahead(campaign, campaign.clock + DEBT_WARNING)
        if (at := projection.runs_out(ahead)) is not None:
            found.append(Notice(NoticeKind.DEBT, f"The money runs out on {context.day_text(at)}"))
    for character in campaign.crew():
        if character.credits < 0:
            text = f"{character.name}'s purse is {credits_text(-character.credits)} in debt"
            found.append(Notice(NoticeKind.DEBT, text, who=character.id))
    for entry in campaign.schedule:
        for stock in filter(None, map(campaign.stock.get, entry.short)):
            if stock.count < -entry.stock.get(stock.id, 0):
                text = f"Not enough {stock.name} for {entry.text}"
                found.append(Notice(NoticeKind.STOCK, text, item=stock.id))
    return found


def idle_notices(campaign: Campaign, doing: dict[int, Activity]) -> list[Notice]:
    idle = [each for each in campaign.crew() if doing[each.id].doing is Doing.IDLE]
    if not idle:
        return []
    names = [each.name for each in idle[:MOST_NAMES]]
    if len(idle) > MOST_NAMES:
        names.append(counted(len(idle) - MOST_NAMES, "other"))
    who = listed(names, "and")
    text = f"{who} {'has' if len(idle) == 1 else 'have'} nothing to do"
    return [Notice(NoticeKind.IDLE, text, who=idle[0].id)]


def still_wrong(campaign: Campaign, job: Job, item: Item) -> str:
    """The item's state or condition that a failed job was to mend, or caused; empty if it has none."""
    task = task_for(campaign.rules, job.order)
    if job.order.remove in item.conditions:
        return job.order.remove
    if item.hp < item.max_hp and ((task and task.repairs) or "breakage" in job.mishaps):
        return item.state(campaign.rules)
    if task and task.clears_conditions and item.conditions:
        return item.conditions[0]
    return ""


def failure_notices(campaign: Campaign, failures: Iterable[Job]) -> list[Notice]:
    """A notice for each failed job whose item is no better since, and has no repair queued."""
    repairs = (job for job in campaign.open_jobs() if task_of(campaign, job).repairs)
    queued = {job.order.item for job in repairs}
    found = []
    for job in failures:
        item = campaign.items.get(job.order.item)
        if item is None or item.id in queued or job.retried_as:
            continue
        is_no_better = job.memory and 0 < item.hp <= job.memory.hp
        if is_no_better and (state := still_wrong(campaign, job, item)):
            text = f"{item.name} is still {state}: {job.name} failed"
            found.append(Notice(NoticeKind.FAILURE, text, job.number, item=item.id))
    return found


def damage_notices(campaign: Campaign, told: set[int]) -> list[Notice]:
    """A notice for each broken, destroyed or known faulty item that no open job is on.

    `told` has the ids of the items to leave out, since they have a notice already.
    """
    seen_to = told | {job.order.item for job in campaign.open_jobs()}
    found = []
    for item in campaign.items.values():
        if item.id in seen_to:
            continue
        if not item.hp:
            text = f"{item.name} is destroyed: build it anew, or correct its HP"
        elif item.is_out_of_action(campaign.rules):
            text = f"{item.name} is {item.state(campaign.rules)}, and no job is on it"
        elif item.has_known_fault:
            text = f"{item.name} has a known fault, and no job is on it"
        else:
            continue
        found.append(Notice(NoticeKind.DAMAGE, text, item=item.id))
    return found


def design_notices(campaign: Campaign) -> list[Notice]:
    """Notices for designs that need research or have a known fault, with no job queued for it."""
    queued = {
        (task_of(campaign, job).rule.does, job.order.item, job.order.who)
        for job in campaign.open_jobs()
    }
    redesigned = {item for kind, item, _ in queued if kind == "design"}
    stalled = [
        Notice(
            NoticeKind.RESEARCH,
            f"{character.name} needs research on {campaign.name_of(item)}",
            who=character.id,
            item=item,
        )
        for character in campaign.crew()
        for item in character.stalled
        if ("research", item, character.id) not in queued
    ]
    return stalled + [
        Notice(
            NoticeKind.FLAW,
            f"The design {item.name} has a known fault",
            who=item.crafted_by,
            item=item.id,
        )
        for item in campaign.items.values()
        if item.kind == "design" and item.id not in redesigned and item.has_known_fault
    ]

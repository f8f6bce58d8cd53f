"""What a job needs. Blocking, waking and the planner all read this one list."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from tracker.engine.english import listed
from tracker.engine.game import GameState, Topic
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.rules.schema import Result
from tracker.engine.values.reasons import BLOCKS, Reason, Why


class Block(NamedTuple):
    need: "Need"
    why: Why
    facts: tuple[str | int, ...]
    subject: int = 0
    """The number of the job, or the id of the record, that the blocked job waits for."""

    @property
    def reason(self) -> Reason:
        return Reason(self.why, self.facts)

    def __str__(self) -> str:
        return BLOCKS[self.why].format(*self.facts)


def records(*ids: int) -> list[Topic]:
    return [("record", id) for id in ids if id]


class Need:
    each_attempt = False
    """Whether the need matters only as an attempt starts. Other needs also stop work under way."""

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        raise NotImplementedError

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        """The topics that `block` reads and that the clock can change."""
        raise NotImplementedError


class EarlierJobs(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        for number in job.order.after:
            earlier = game.campaign.jobs[number]
            if earlier.looks_finished or job.began_after(earlier):
                continue
            if earlier.is_open:
                return Block(self, Why.AFTER, (earlier.label,), number)
            how = "is faulty" if earlier.result is Result.FAULTY else earlier.result
            facts = earlier.label, str(how or "was cancelled")
            return Block(self, Why.AFTER_FAILURE, facts, number)
        return None

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        return [("job", number) for number in job.order.after]


class WorkItem(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        if why := task.item_problem(game.campaign):
            return Block(self, why, (game.campaign.name_of(job.order.item),), job.order.item)
        return None

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        # Research is a job on the same item, so the item stands for the designer too.
        return records(job.order.item)


class DesignToBuild(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        design = game.campaign.items.get(job.order.design)
        if design is None:
            why = Why.NO_ITEM
        elif not design.hp:
            why = Why.DESTROYED
        elif job.started is None and not job.order.go_ahead and design.has_known_fault:
            why = Why.DESIGN_FAULT
        else:
            return None
        return Block(self, why, (game.campaign.name_of(job.order.design),), job.order.design)

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        return records(job.order.design)


class People(Need):
    """The need for everyone on a shared job to be present, so that the job holds up nobody.

    A treatment waits for a patient who is on an adventure.
    """

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        if job.rerolling:
            return None
        campaign, order = game.campaign, job.order
        if job.at_table:
            away = [
                id for id in order.companions if campaign.characters[id].is_away(campaign.clock)
            ]
        else:
            shared_by = order.people if order.companions else ()
            people = (campaign.characters[id] for id in shared_by)
            away = [each.id for each in people if campaign.back_at(each) > campaign.clock]
            if campaign.gone_until(order.patient):
                away.append(order.patient)
        return Block(self, Why.AWAY, (campaign.name_of(away[0]),), away[0]) if away else None

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        return records(*job.order.people, job.order.patient)


class Tool(Need):
    """The need for a tool. Any one of `choices` will do."""

    def __init__(self, choices: tuple[str, ...]) -> None:
        self.choices = choices
        self.choice_set = frozenset(choices)

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        for tool in self.choices:
            if game.can_use(job, tool):
                return None
        for tool in self.choices:
            for holder in game.keepers(job, tool):
                facts = listed(self.choices), game.campaign.name_of(holder.order.who)
                return Block(self, Why.TOOL_IN_USE, facts)
        return Block(self, Why.TOOL, (listed(self.choices),))

    def hold(self, game: GameState, job: Job, task: Task) -> None:
        """Take the tool, for as long as the job works."""
        at_hand = game.campaign.characters[job.order.who].tools + job.holding
        if self.choice_set.isdisjoint(at_hand):
            for tool in self.choices:
                if game.can_use(job, tool):
                    game.take_tool(job, tool)
                    return

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        return shared_tools(campaign, job, self.choices)


def shared_tools(campaign: Campaign, job: Job, tools: Iterable[str]) -> list[Topic]:
    own = campaign.characters[job.order.who].tools
    return [("tool", each) for each in tools if each in campaign.tools and each not in own]


class OptionalKit(Tool):
    """A shared kit that a check takes if one is free. Its lack never blocks a job."""

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        return None

    def hold(self, game: GameState, job: Job, task: Task) -> None:
        if task.kit in game.campaign.tools and task.check(game, job):
            super().hold(game, job, task)


class Worker(Need):
    """The need for a worker who is able to make the attempt. Their time is the clock's concern."""

    each_attempt = True

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        if reason := task.impossible(game, job):
            return Block(self, reason.why, reason.facts, job.order.who)
        return None

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        kit = shared_tools(campaign, job, [task_of(campaign, job).kit])
        return [*records(job.order.who, job.order.item, job.order.patient), *kit]


class Payment(Need):
    """The need for all the credits and the stock that the next attempt takes."""

    each_attempt = True

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        campaign = game.campaign
        due = task.due(campaign, job)
        if due.stock and (block := self.lack_of_stock(campaign, due.stock)):
            return block
        holder = campaign.holder_of(due.purse)
        if not due.credits or due.credits <= holder.credits:
            return None
        if due.purse:
            return Block(
                self, Why.OWN_CREDITS, (due.credits, holder.credits, holder.name), due.purse
            )
        return Block(self, Why.CREDITS, (due.credits, holder.credits))

    def lack_of_stock(self, campaign: Campaign, wanted: dict[int, int]) -> Block | None:
        lacking = {id: count - campaign.stock[id].count for id, count in wanted.items()}
        short = [id for id, count in lacking.items() if count > 0]
        if not short:
            return None
        what = listed((f"{lacking[id]:,} {campaign.name_of(id)}" for id in short), "and")
        return Block(self, Why.STOCK, (what, campaign.name_of(short[0])), short[0])

    def reads(self, campaign: Campaign, job: Job) -> Iterable[Topic]:
        topics = records(job.order.item, *job.order.uses)
        if job.order.cost or task_of(campaign, job).has_parts:
            topics.append(("purse", job.order.purse))
        return topics


@cache
def need_for_a_tool(choices: tuple[str, ...], *, is_optional: bool = False) -> Tool:
    """One object serves all the jobs that need the same tool, to save memory in a long queue."""
    return OptionalKit(choices) if is_optional else Tool(choices)


def needs_of(task: Task) -> list[Need]:
    """A task's needs, in the order in which a block is reported."""
    if task.needs is None:
        order = task.order
        needs: list[Need] = []
        if order.after:
            needs.append(EarlierJobs())
        if order.item:
            needs.append(WorkItem())
        if order.design:
            needs.append(DesignToBuild())
        if order.companions or order.patient:
            needs.append(People())
        # The kit comes first, since it may also serve as a tool that the task needs.
        if task.kit:
            needs.append(need_for_a_tool((task.kit,), is_optional=True))
        needs += [*map(need_for_a_tool, task.tools()), Worker()]
        if task.takes_goods:
            needs.append(Payment())
        task.needs = needs
    found: list[Need] = task.needs
    return found


def blocker(
    game: GameState, job: Job, only: type[Need] | tuple[type[Need], ...] | None = None
) -> Block | None:
    """The block from a job's first unmet need, among the kinds in `only`; None if all are met."""
    task = task_of(game.campaign, job)
    for need in needs_of(task):
        if (need.each_attempt and job.stretch) or (only and not isinstance(need, only)):
            continue
        if block := need.block(game, job, task):
            # A job that will make no further attempt needs nothing for one.
            return None if need.each_attempt and task.cut_short(game.campaign, job) else block
    return None


def may_end(campaign: Campaign, job: Job, block: Block) -> list[Topic]:
    """The topics whose change may end a block, by meeting its need or cutting the job short."""
    topics = list(block.need.reads(campaign, job))
    if block.need.each_attempt:
        topics += records(job.order.item, job.order.patient)
    return topics


def topics_of(campaign: Campaign, job: Job) -> list[Topic]:
    """The topics that a job reads or changes.

    The order of two jobs matters only if they share one.
    """
    task = task_of(campaign, job)
    topics = [topic for need in needs_of(task) for topic in need.reads(campaign, job)]
    topics += records(*task.stock_given())
    if task.changes_purse():
        topics.append(("purse", job.order.purse))
    return list(dict.fromkeys(topics))


def hold_all(game: GameState, job: Job, task: Task, *, kit: bool = True) -> None:
    for need in needs_of(task):
        if isinstance(need, Tool) and (kit or not isinstance(need, OptionalKit)):
            need.hold(game, job, task)


ITEM_NEEDS = (WorkItem, DesignToBuild)
LASTING_NEEDS = (EarlierJobs, *ITEM_NEEDS, People, Tool)

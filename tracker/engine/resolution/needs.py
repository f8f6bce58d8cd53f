"""What a job needs. Blocking, waking, paying and the planner all read this one list."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.english import listed
from tracker.engine.game import PURSE, SHARED_TOOLS, GameState, Topic
from tracker.engine.model import Campaign, Job
from tracker.engine.model.events import EventKind
from tracker.engine.resolution.tasks import Earn, Task, task_of
from tracker.engine.rules.schema import Result
from tracker.engine.values.names import keyword
from tracker.engine.values.reasons import BLOCKS, Reason, Why

Resource = tuple[str, int | str]
"""Something for which jobs compete, so that their order matters."""


class Block(NamedTuple):
    why: Why
    facts: tuple[str | int, ...]
    watches: tuple[Topic, ...]
    """The job sleeps until one of these changes."""

    @property
    def reason(self) -> Reason:
        return Reason(self.why, self.facts)

    def __str__(self) -> str:
        return BLOCKS[self.why].format(*self.facts)


class Need:
    each_attempt = False
    """Whether it matters only as an attempt starts. The others stop work that is under way."""
    is_paid = False

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        return None

    def pay(self, game: GameState, job: Job, task: Task) -> None:
        """Take what an attempt uses up."""

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return ()


class EarlierJobs(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        for number in job.order.after:
            earlier = game.campaign.jobs[number]
            if earlier.looks_finished or job.began_after(earlier):
                continue
            if earlier.is_open:
                return Block(Why.AFTER, (earlier.label,), (("job", number),))
            how = "is faulty" if earlier.result is Result.FAULTY else earlier.result
            return Block(Why.AFTER_FAILURE, (earlier.label, str(how or "was cancelled")), ())
        return None


def block_on_item(campaign: Campaign, why: Why | None, item: int) -> Block | None:
    return Block(why, (campaign.name_of(item),), (("record", item),)) if why else None


class WorkItem(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        return block_on_item(game.campaign, task.item_problem(game.campaign), job.order.item)

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return [("record", job.order.item)]


class DesignToBuild(Need):
    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        design, why = game.campaign.items.get(job.order.design), None
        if design is None or not design.hp:
            why = Why.DESTROYED if design else Why.NO_ITEM
        elif job.started is None and not job.order.go_ahead and design.has_known_fault:
            why = Why.DESIGN_FAULT
        return block_on_item(game.campaign, why, job.order.design)


class People(Need):
    """A shared job is blocked while any of them is away, so that it holds up nobody."""

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        campaign = game.campaign
        people = job.order.companions if job.at_table else job.order.people
        for id in people if job.order.companions and not job.rerolling else ():
            if (character := campaign.characters[id]).is_away(campaign.clock):
                return Block(Why.AWAY, (character.name,), (("record", id),))
        return None

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return [("record", id) for id in (*job.order.companions, job.order.patient) if id]


class Tool(Need):
    """Any one of the choices."""

    def __init__(self, choices: tuple[str, ...]) -> None:
        self.choices, self.choice_set = choices, frozenset(choices)

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        for tool in self.choices:
            if game.can_use(job, tool):
                return None
        for tool in self.choices:
            for holder in game.holders.get(tool, ()):
                facts = listed(self.choices), game.campaign.name_of(holder.order.who)
                return Block(Why.TOOL_IN_USE, facts, (SHARED_TOOLS,))
        return Block(Why.TOOL, (listed(self.choices),), (SHARED_TOOLS,))

    def hold(self, game: GameState, job: Job, task: Task) -> None:
        """Take the tool, for as long as the job works."""
        at_hand = game.campaign.characters[job.order.who].tools + job.holding
        if self.choice_set.isdisjoint(at_hand):
            for tool in self.choices:
                if game.can_use(job, tool):
                    game.take_tool(job, tool)
                    return

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        own = campaign.characters[job.order.who].tools
        return [
            ("tool", each) for each in self.choices if each in campaign.tools and each not in own
        ]


class OptionalKit(Tool):
    """A check takes a shared kit if one is free, and goes ahead without it if not."""

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        return None

    def hold(self, game: GameState, job: Job, task: Task) -> None:
        if task.kit in game.campaign.tools and task.check(game, job):
            super().hold(game, job, task)


class Worker(Need):
    """The clock finds the worker's time. This asks whether they can make the attempt."""

    each_attempt = True

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        if (reason := task.impossible(game, job)) is None:
            return None
        watches = ("record", job.order.item), ("record", job.order.who), SHARED_TOOLS
        return Block(reason.why, reason.facts, watches)

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return [("record", job.order.who)]


class Credits(Need):
    each_attempt = is_paid = True

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        campaign = game.campaign
        due = sum(task.price(campaign, job).values())
        if not due or due <= campaign.credits:
            return None
        return Block(Why.CREDITS, (due, campaign.credits), (PURSE, ("record", job.order.item)))

    def pay(self, game: GameState, job: Job, task: Task) -> None:
        for what, amount in task.price(game.campaign, job).items():
            game.add_credits(-amount, is_cost=True)
            job.spent += amount
            if game.logging:
                game.log(EventKind.PAID, job, credits=-amount, reason=Reason(what))
            if what is Why.PARTS and task.pays_parts_once(game.campaign):
                job.paid_once = True

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return [PURSE]


class Supplies(Need):
    """The stock that a job uses: all of it or none, when it first starts."""

    each_attempt = is_paid = True

    def block(self, game: GameState, job: Job, task: Task) -> Block | None:
        stock, uses = game.campaign.stock, job.order.uses if job.started is None else {}
        if not (short := [stock[id] for id, count in uses.items() if count > stock[id].count]):
            return None
        what = listed((f"{uses[each.id] - each.count:,} {each.name}" for each in short), "and")
        return Block(Why.STOCK, (what, short[0].name), tuple(("record", s.id) for s in short))

    def pay(self, game: GameState, job: Job, task: Task) -> None:
        if job.started is None:
            stock = game.campaign.stock
            used = tuple(game.add_stock(stock[id], -n) for id, n in job.order.uses.items())
            game.log(EventKind.USED, job, stock=used)

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        return [("record", id) for id in job.order.uses]


class Rewards(Need):
    """What a job gives never blocks it, but others may wait for that."""

    def resources(self, campaign: Campaign, job: Job) -> Iterable[Resource]:
        task = task_of(campaign, job)
        pays = (
            job.order.pays
            or isinstance(task, Earn)
            or any(o.credits for o in task.possible_outcomes())
        )
        return [("record", id) for id in stock_given(campaign, task)] + [PURSE] * bool(pays)


def stock_given(campaign: Campaign, task: Task) -> list[int]:
    """The stock that a job makes, or that an outcome of its task may change."""
    names = {name for outcome in task.possible_outcomes() for name in outcome.stock}
    found = (id for id, each in campaign.stock.items() if keyword(each.name) in names)
    return [*task.order.makes, *(found if names else ())]


def needs_of(task: Task) -> list[Need]:
    """In the order in which a block is reported."""
    found: list[Need] | None = task.needs
    if found is None:
        order = task.order
        wanted: list[tuple[object, Need]] = [
            (order.after, EarlierJobs()),
            (order.item, WorkItem()),
            (order.design, DesignToBuild()),
            (order.companions or order.patient, People()),
            # The kit comes first, since it may also serve as a tool that the task needs.
            (task.kit, OptionalKit((task.kit,))),
            *((True, Tool(choices)) for choices in task.tools()),
            (True, Worker()),
            (order.uses, Supplies()),
            (order.cost or task.has_parts, Credits()),
            (
                order.makes or order.pays or task.has_side_effects or task.possible_outcomes(),
                Rewards(),
            ),
        ]
        found = task.needs = [need for applies, need in wanted if applies]
    return found


def resources_of(campaign: Campaign, job: Job) -> list[Resource]:
    every = needs_of(task_of(campaign, job))
    return [resource for need in every for resource in need.resources(campaign, job)]


def blocker(
    game: GameState, job: Job, only: type[Need] | tuple[type[Need], ...] | None = None
) -> Block | None:
    """The first need that is not met."""
    task = task_of(game.campaign, job)
    for need in needs_of(task):
        if (need.each_attempt and job.stretch) or (only and not isinstance(need, only)):
            continue
        if block := need.block(game, job, task):
            # A job that will make no further attempt needs nothing for one.
            return None if need.each_attempt and task.cut_short(game.campaign, job) else block
    return None


def hold_all(game: GameState, job: Job, task: Task, *, kit: bool = True) -> None:
    for need in needs_of(task):
        if isinstance(need, Tool) and (kit or not isinstance(need, OptionalKit)):
            need.hold(game, job, task)


def pay_all(game: GameState, job: Job, task: Task) -> None:
    for need in needs_of(task):
        if need.is_paid:
            need.pay(game, job, task)


ITEM_NEEDS = (WorkItem, DesignToBuild)
LASTING_NEEDS = (EarlierJobs, *ITEM_NEEDS, People, Tool)

"""A campaign being played: its dice, the events so far, and who holds the shared tools."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

from tracker.engine.model import Campaign, Character, Check, Job, Named, Stock
from tracker.engine.model.events import About, Event, EventKind, StockChange, Transfer
from tracker.engine.secrecy import is_secret, is_secret_job, is_secret_stock
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import PARTY, Goods

Dice = Callable[[Job, int, Check | None], int]
"""A function that throws a job's next die, given its sides and any check that it is for."""
Archive = Callable[[int | str], None]
"""A function that loads the closed jobs with a number or a name into the campaign."""
Topic = tuple[str, int | str]
"""Something that a job's needs read: a job, a record, a shared tool or a purse."""


class Balance(NamedTuple):
    at: int
    credits: int
    after_cost: bool = False
    """Whether a job had just paid its cost."""
    purse: int = PARTY


def by_topic(goods: Goods[int]) -> dict[Topic, int]:
    amounts: dict[Topic, int] = {("record", id): count for id, count in goods.stock.items()}
    if goods.credits:
        amounts["purse", goods.purse] = goods.credits
    return amounts


def keyed_dice(seed: int | str) -> Dice:
    """Dice whose every face is a function of the seed, the job's number and the die's position.

    A campaign's seed is a number, so dice seeded with words are never a campaign's.
    """

    def throw(job: Job, sides: int, _check: Check | None) -> int:
        digest = blake2b(f"{seed}/{job.number}/{job.dice_used}".encode(), digest_size=16).digest()
        return int.from_bytes(digest) % sides + 1

    return throw


class GameState:
    def __init__(
        self,
        campaign: Campaign,
        dice: Dice | None = None,
        *,
        auto: bool = False,
        quiet: bool = False,
        archive: Archive = lambda _: None,
    ) -> None:
        """With `auto`, no decision or die is asked for. With `quiet`, no event is logged."""
        self.campaign = campaign
        self.dice = dice or keyed_dice(campaign.seed)
        self.auto = auto
        self.logging = not quiet
        self.archive = archive
        self.events: list[Event] = []
        self.changes: list[Topic] = []
        """The topics that have changed since the clock last looked for blocked jobs to wake."""
        self.absences: list[int] = []
        """The characters whose absence has changed since the clock last looked."""
        self.balances: list[Balance] = []
        """Each purse after each of its changes, kept even when nothing is logged."""
        self.holders: dict[str, list[Job]] = {}
        for job in campaign.jobs.values():
            for tool in job.holding:
                self.holders.setdefault(tool, []).append(job)

    def log(
        self,
        kind: EventKind,
        subject: Job | Named | About,
        moved: Transfer | None = None,
        /,
        **details: Any,
    ) -> None:
        if not self.logging:
            return
        campaign = self.campaign
        event = Event(campaign.clock, kind, **vars(moved or Transfer()), **details)
        self.note_subject(event, subject)
        if event.purse or event.other_purse:
            self.note_purses(event)
        event.who_name = campaign.name_of(event.who)
        event.item_name = campaign.name_of(event.item)
        if isinstance(subject, Job):
            has_a_secret = is_secret_job(campaign, subject) or is_secret(campaign, event.who)
        else:
            has_a_secret = is_secret(campaign, event.who, event.item)
        event.secret = event.secret or has_a_secret
        shift = campaign.shift_of().length
        if max(event.seconds or 0, event.base or 0) >= 2 * shift:
            event.shift = shift, campaign.rules.time.week
        if event.credits:
            event.balance = campaign.holder_of(event.purse).credits
        self.events.append(event)

    def note_subject(self, event: Event, subject: Job | Named | About) -> None:
        if isinstance(subject, Job):
            event.job, event.job_name = subject.number, subject.name
            event.who = event.who or subject.order.who
            event.item = subject.order.item
            event.about = About.CHARACTER if event.kind is EventKind.SKILL else About.JOB
            event.correction = event.correction or subject.rerolling
        elif isinstance(subject, About):
            event.about = subject
        elif isinstance(subject, Character):
            event.about, event.who = About.CHARACTER, subject.id
        elif isinstance(subject, Stock):
            event.about = About.STOCK
            event.secret = event.secret or is_secret_stock(self.campaign, subject)
            event.stock = event.stock or (self.stock_change(subject),)
        else:
            event.about, event.item = About.ITEM, subject.id

    def note_purses(self, event: Event) -> None:
        campaign, other = self.campaign, event.other_purse or PARTY
        # A character's own history has the lines of their purse.
        event.who = event.who or event.purse
        event.purse_name = campaign.name_of(event.purse)
        event.other_name = campaign.name_of(other)
        event.secret = event.secret or is_secret(campaign, event.purse, other)

    def move(self, goods: Goods[int], *, is_cost: bool = False) -> Goods[int]:
        """Add goods, or take them: credits even into debt, and stock as far as it goes.

        Returns the goods that really moved.
        """
        campaign = self.campaign
        moved = {}
        purse = campaign.purse_in_play(goods.purse)
        if goods.credits:
            holder = campaign.holder_of(purse)
            holder.credits += goods.credits
            self.balances.append(Balance(campaign.clock, holder.credits, is_cost, purse))
            if goods.credits > 0:
                self.changes.append(("purse", purse))
        for id, count in goods.stock.items():
            if stock := campaign.stock.get(id):
                moved[id] = max(count, -stock.count)
                stock.count += moved[id]
                if count > 0:
                    self.changes.append(("record", id))
        return Goods(goods.credits, moved, purse)

    def held(self, topic: Topic) -> int:
        """The credits in the purse, or the count of the stock, that a topic names."""
        kind, id = topic
        if kind == "purse":
            return self.campaign.holder_of(int(id)).credits
        return self.campaign.stock[int(id)].count

    def balances_of(self, purse: int) -> list[Balance]:
        return [each for each in self.balances if each.purse == purse]

    def transfer(self, moved: Goods[int], wanted: Goods[int] | None = None) -> Transfer:
        """The log's record of goods that have moved.

        What they lack of `wanted` is noted as missing.
        """
        changes = []
        for id, count in moved.stock.items():
            missing = abs(wanted.stock[id] - count) if wanted else 0
            changes.append(self.stock_change(self.campaign.stock[id], count, missing))
        return Transfer(credits=moved.credits, stock=tuple(changes), purse=moved.purse)

    def stock_change(self, stock: Stock, count: int = 0, missing: int = 0) -> StockChange:
        secret = is_secret_stock(self.campaign, stock)
        return StockChange(stock.id, stock.name, count, missing, secret)

    def can_use(self, job: Job, tool: str) -> bool:
        """Whether the tool is the worker's own, or a shared one that this job has or could take."""
        if tool in self.campaign.characters[job.order.who].tools or tool in job.holding:
            return True
        in_use = 0 if job.at_once else len(self.keepers(job, tool))
        return self.campaign.tools.get(tool, 0) > in_use

    def keepers(self, job: Job, tool: str) -> list[Job]:
        """The jobs that hold a shared tool and would not give it up to `job`."""
        return [each for each in self.holders.get(tool, ()) if not each.gives_way_to(job)]

    def routine_without_tool(self, job: Job) -> Job | None:
        """The routine, last in the queue, that loses a shared tool which `job` has just taken."""
        for tool in job.holding:
            if len(self.holders[tool]) > self.campaign.tools[tool]:
                routines = (each for each in self.holders[tool] if each.order.routine)
                return max(
                    (each for each in routines if each is not job), key=lambda each: each.place
                )
        return None

    def take_tool(self, job: Job, tool: str) -> None:
        own = tool in self.campaign.characters[job.order.who].tools
        if not (own or job.at_once or tool in job.holding):
            job.holding += (tool,)
            self.holders.setdefault(tool, []).append(job)

    def return_tools(self, job: Job) -> None:
        for tool in job.holding:
            self.holders[tool] = [each for each in self.holders[tool] if each.number != job.number]
            self.changes.append(("tool", tool))
        job.holding = ()


def with_tools_free(campaign: Campaign) -> GameState:
    """A state with no jobs, for asking what a job could do once every shared tool is free."""
    return GameState(changed(campaign, jobs={}))

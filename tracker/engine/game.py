"""A campaign being played: its dice, the events so far, and who holds the shared tools."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

from tracker.engine.model import Campaign, Character, Check, Job, Named, Stock
from tracker.engine.model.events import About, Event, EventKind, StockChange
from tracker.engine.values.fields import changed

Dice = Callable[[Job, int, Check | None], int]
"""Gives the face of the die at `job.dice_used`, from its sides and the check, if it is one."""
Archive = Callable[[int | str], None]
"""Loads the closed jobs of a number or a name into the campaign."""
Topic = tuple[str, int]
"""Something whose change may unblock a job: a job, a record, an absence, tools or the purse."""
SHARED_TOOLS: Topic = ("tools", 0)
PURSE: Topic = ("purse", 0)


class Balance(NamedTuple):
    at: int
    credits: int
    after_cost: bool = False
    """Whether a job had just paid its cost."""


def keyed_dice(seed: int | str) -> Dice:
    """Each die is a function of the seed, the job's number and the die's position.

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
        """`auto` takes every default and rolls every die; `quiet` records nothing."""
        self.campaign = campaign
        self.dice = dice or keyed_dice(campaign.seed)
        self.auto = auto
        self.logging = not quiet
        self.archive = archive
        self.events: list[Event] = []
        self.changes: list[Topic] = []
        """What has changed since the clock last looked for blocked jobs to wake."""
        self.balances: list[Balance] = []
        """The purse after each change, kept even when nothing is logged."""
        self.holders: dict[str, list[Job]] = {}
        for job in campaign.jobs.values():
            for tool in job.holding:
                self.holders.setdefault(tool, []).append(job)

    def log(self, kind: EventKind, subject: Job | Named | About, **details: Any) -> None:
        if not self.logging:
            return
        campaign, job = self.campaign, None
        event = Event(campaign.clock, kind, **details)
        if isinstance(subject, Job):
            job, event.job, event.job_name = subject, subject.number, subject.name
            event.who, event.item = event.who or job.order.who, job.order.item
            event.about = About.CHARACTER if kind is EventKind.SKILL else About.JOB
            event.correction = event.correction or job.rerolling
        elif isinstance(subject, About):
            event.about = subject
        elif isinstance(subject, Character):
            event.about, event.who = About.CHARACTER, subject.id
        elif isinstance(subject, Stock):
            event.about, event.secret = About.STOCK, event.secret or subject.secret
            event.stock = event.stock or (StockChange.of(subject),)
        else:
            event.about, event.item = About.ITEM, subject.id
        event.who_name, event.item_name = campaign.name_of(event.who), campaign.name_of(event.item)
        event.secret = event.secret or campaign.is_secret(job, event.who, 0 if job else event.item)
        if max(event.seconds or 0, event.base or 0) >= 2 * (shift := campaign.shift_of().length):
            event.shift = shift, campaign.rules.time.week
        if event.credits:
            event.balance = campaign.credits
        self.events.append(event)

    def add_credits(self, amount: int, *, is_cost: bool = False) -> None:
        campaign = self.campaign
        campaign.credits += amount
        self.balances.append(Balance(campaign.clock, campaign.credits, is_cost))
        if amount > 0:
            self.changes.append(PURSE)

    def add_stock(self, stock: Stock, count: int) -> StockChange:
        """A negative count takes what there is."""
        change = max(count, -stock.count)
        stock.count += change
        if change > 0:
            self.changes.append(("record", stock.id))
        return StockChange.of(stock, change, change - count)

    def can_use(self, job: Job, tool: str) -> bool:
        """Whether the tool is the worker's own, or a shared one that this job has or could take."""
        if tool in self.campaign.characters[job.order.who].tools or tool in job.holding:
            return True
        in_use = 0 if job.at_once else len(self.holders.get(tool, ()))
        return self.campaign.tools.get(tool, 0) > in_use

    def take_tool(self, job: Job, tool: str) -> None:
        own = tool in self.campaign.characters[job.order.who].tools
        if not (own or job.at_once or tool in job.holding):
            job.holding += (tool,)
            self.holders.setdefault(tool, []).append(job)

    def return_tools(self, job: Job) -> None:
        for tool in job.holding:
            self.holders[tool] = [each for each in self.holders[tool] if each.number != job.number]
            self.changes.append(SHARED_TOOLS)
        job.holding = ()


def with_tools_free(campaign: Campaign) -> GameState:
    """To ask what a job could do once no other holds a shared tool."""
    return GameState(changed(campaign, jobs={}))

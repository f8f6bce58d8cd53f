"""A campaign in play: its dice, the events so far, and who holds the shared tools."""

from collections.abc import Callable
from typing import Any

from tracker.engine.dice import Dice, keyed
from tracker.engine.events import Event
from tracker.engine.fields import clone
from tracker.engine.model import Campaign, Job

Archive = Callable[[int | str], None]
"""Brings the closed jobs of a number or a name into the campaign."""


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
        """`auto` takes every default and rolls every die; `quiet` keeps no events."""
        self.campaign = campaign
        self.dice = dice or keyed(campaign.seed)
        self.auto = auto
        self.logging = not quiet
        self.archive = archive
        self.events: list[Event] = []
        self.holders: dict[str, list[Job]] = {}
        self.tools_put_back = False
        """Tells the tick to wake the jobs that wait for a tool."""
        for job in campaign.jobs.values():
            for tool in job.holding:
                self.holders.setdefault(tool, []).append(job)

    def record(self, kind: str, job: Job | None = None, **details: Any) -> None:
        if not self.logging:
            return
        campaign = self.campaign
        if job:
            details = {
                "job": job.number,
                "name": job.name,
                "who": job.who,
                "item": job.item,
            } | details
        event = Event(campaign.clock, kind, **details)
        concerned = (job, campaign.characters.get(event.who), campaign.items.get(event.item))
        event.secret = event.secret or any(each and each.secret for each in concerned)
        if event.credits:
            event.balance = campaign.credits
        self.events.append(event)

    def can_use(self, job: Job, tool: str) -> bool:
        """Whether the tool is the worker's own, or a shared one that this job has or could take."""
        if tool in self.campaign.characters[job.who].tools or tool in job.holding:
            return True
        in_use = 0 if job.at_once else len(self.holders.get(tool, ()))
        return self.campaign.tools.get(tool, 0) > in_use

    def take(self, job: Job, tool: str) -> None:
        own = tool in self.campaign.characters[job.who].tools
        if not (own or job.at_once or tool in job.holding):
            job.holding += (tool,)
            self.holders.setdefault(tool, []).append(job)

    def put_back_tools(self, job: Job) -> None:
        for tool in job.holding:
            self.holders[tool] = [
                other for other in self.holders[tool] if other.number != job.number
            ]
            self.tools_put_back = True
        job.holding = ()


def with_tools_free(campaign: Campaign) -> GameState:
    """To ask what a job could do once no other holds a shared tool."""
    jobless = clone(campaign)
    jobless.jobs = {}
    return GameState(jobless)

"""One run of a command: its campaign, and how its result is printed."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import typer

from tracker.cli.lazy import campaign_json, events, present
from tracker.cli.output import Progress, table, warn, write, write_secrets
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.actions.opened import OpenCampaign, Report

P = ParamSpec("P")


@dataclass
class Session:
    saves_option: Path | None = None
    campaign: str | None = None
    as_json: bool = False
    revision: int | None = None
    values: dict[str, Any] = field(default_factory=dict)
    """The values given for the options that come from a record's fields, by field name."""
    progress: Progress = field(default_factory=Progress)

    @property
    def saves(self) -> Path:
        from tracker.actions.opened import saves_folder

        return saves_folder(self.saves_option)

    @cached_property
    def opened(self) -> "OpenCampaign":
        from tracker.actions.opened import find

        opened = find(self.saves, self.campaign)
        return opened if self.revision is None else opened.based_on(self.revision)

    @property
    def has_terminal(self) -> bool:
        return sys.stdin.isatty() and sys.stdout.isatty()

    def start(self, context: typer.Context) -> None:
        """Start the progress line, and have it stop when the command ends."""
        # Any command may be slow, since the first use of an older campaign upgrades it.
        self.progress.start()
        context.call_on_close(self.progress.stop)

    def show(self, data: object, lines: Iterable[str], *, saved: bool = False) -> None:
        """Print a command's result: `data` as JSON under --json, and otherwise `lines`.

        `saved` says that the campaign has changed, so a failure to print must not fail the command.
        """
        if self.as_json:
            text = json.dumps(data, ensure_ascii=sys.stdout.encoding.lower() != "utf-8", indent=2)
        else:
            text = "\n".join(lines)
        self.progress.stop()
        write(text, saved=saved)
        # Reading `opened` would open a campaign, so it is read only if the command has done so.
        if "opened" in vars(self) and (warning := self.opened.database.take_warning()):
            warn(warning)

    def show_secrets(self, text: str) -> None:
        self.progress.stop()
        write_secrets(text)

    def act(
        self,
        action: "Callable[Concatenate[OpenCampaign, P], Report[Any]]",
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        self.report(action(self.opened, *args, **kwargs))

    def report(
        self, report: "Report[Any]", lines: Iterable[str] | None = None, **more: object
    ) -> None:
        """Print an action's confirmation: `lines` or else its log lines, then any open decisions.

        `more` has further keys for the JSON.
        """
        campaign = report.view.campaign
        if self.as_json:
            data = {
                "summary": report.summary,
                "revision": report.view.revision,
                "now_s": campaign.clock,
                "credits": campaign.credits,
                **more,
                "decisions": campaign_json.decisions_json(campaign),
                "events": [campaign_json.event_json(event) for event in report.events],
            }
            self.show(data, (), saved=True)
            return
        if lines is None:
            lines = [events.line(event) for event in report.events] or [report.summary]
        self.show(None, [*lines, *decision_lines(campaign)], saved=True)

    def confirm(self, question: str, *, yes: bool) -> None:
        if not yes and sys.stdin.isatty():
            with self.progress.paused():
                yes = typer.confirm(f"{question} Go ahead?", err=True)
        if not yes:
            raise Refusal(f"{question} Nothing was changed. Add --yes to go ahead.")


def decision_lines(campaign: Campaign) -> list[str]:
    """Lines that state each job's open decision, with the commands that answer it."""
    game = GameState(campaign)
    lines = []
    for job in campaign.jobs.values():
        if not (job.asking and job.stretch):
            continue
        who = campaign.name_of(job.order.who)
        answers = [
            (f"  tracker decide {job.number} {option}", effect)
            for option, effect in events.choices(campaign.context, job.stretch).items()
        ]
        if check := present.awaited_check(game, job):
            awaited = f"{who}'s d{check.sides} ({events.check_sum(check)})"
            answers.insert(0, (f"  tracker roll {job.number} N", "type the die"))
        elif job.stretch.rolls:
            awaited = f"a decision: {who} {events.roll_text(job.stretch.rolls[0])}"
        else:
            awaited = "a decision"
        lines += [f"{job.label} waits for {awaited}.", *table(answers)]
    return lines

"""One run of a command: its campaign, and how its result is printed."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from tracker.cli.output import write, write_after_saving
from tracker.engine.errors import Refusal

if TYPE_CHECKING:
    from tracker.actions.opened import OpenCampaign, Report


@dataclass
class Session:
    """One run of a command."""

    saves_option: Path | None = None
    campaign: str | None = None
    as_json: bool = False
    revision: int | None = None
    values: dict[str, Any] = field(default_factory=dict)
    """The options that were made from a record's fields, where given."""

    @property
    def saves(self) -> Path:
        from tracker.actions.campaigns import saves_folder

        return saves_folder(self.saves_option)

    @cached_property
    def opened(self) -> "OpenCampaign":
        from tracker.actions.campaigns import find

        opened = find(self.saves, self.campaign)
        return opened if self.revision is None else opened.based_on(self.revision)

    @property
    def has_terminal(self) -> bool:
        return sys.stdin.isatty() and sys.stdout.isatty()

    def show(self, data: object, lines: Iterable[str], *, saved: bool = False) -> None:
        """`saved` says that a change has been made, so the command must no longer fail."""
        if self.as_json:
            text = json.dumps(data, ensure_ascii=sys.stdout.encoding.lower() != "utf-8", indent=2)
        else:
            text = "\n".join(lines)
        (write_after_saving if saved else write)(text)

    def report(
        self, report: "Report[Any]", lines: Iterable[str] | None = None, **more: object
    ) -> None:
        """Confirm an action: by default with what it logged, and any decision now open."""
        from tracker.cli.wording import decision_lines
        from tracker.engine.reports import explain, status

        campaign = report.view.campaign
        if self.as_json:
            self.show(
                {
                    "summary": report.summary,
                    "revision": report.view.revision,
                    "now_s": campaign.clock,
                    "credits": campaign.credits,
                    **more,
                    "decisions": status.decisions_json(campaign),
                    "events": [status.event_json(event) for event in report.events],
                },
                (),
                saved=True,
            )
        else:
            logged = [explain.line(event) for event in report.events] or [report.summary]
            self.show(
                None, [*(logged if lines is None else lines), *decision_lines(campaign)], saved=True
            )

    def confirm(self, question: str, *, yes: bool) -> None:
        if not yes and not (
            sys.stdin.isatty() and typer.confirm(f"{question} Go ahead?", err=True)
        ):
            raise Refusal(f"{question} Nothing was changed. Add --yes to go ahead.")

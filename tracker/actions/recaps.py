"""The recap, and the mark from which the next one carries on."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign
from tracker.actions.players import part_of_view
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.model import Campaign
from tracker.engine.values.clock import MOMENT
from tracker.files import atomic
from tracker.players.recap import recap as render
from tracker.store import history, last_used, queries
from tracker.store.records import UnitOfWork, last_line


class Mark(NamedTuple):
    """Where a recap ends."""

    line: int
    revision: int
    clock: int

    def __str__(self) -> str:
        return " ".join(map(str, self))


class Recap(NamedTuple):
    parts: list[str]
    start: Mark | None
    """The end of the recap that it carries on from."""
    end: Mark


def recap(opened: OpenCampaign, since: str | None = "") -> Recap:
    """From a moment on, from the beginning, or with None from where the last recap ended."""
    with opened.transaction() as db:
        opened.refuse_if_changed(db)
        campaign = (unit := UnitOfWork(db)).campaign
        end = Mark(last_line(db), history.revision(db), campaign.clock)
        if start := last_recap(opened, unit) if since is None else None:
            public = part_of_view(unit, start.line + 1)
            return Recap(render(public, min(start.clock, end.clock), start.line + 1), start, end)
        moment = past_moment(campaign, since) if since and since.strip() else None
        public = part_of_view(unit, queries.first_line_from(db, moment or 0), moment or 0)
    return Recap(render(public, moment), None, end)


def past_moment(campaign: Campaign, text: str) -> int:
    context = campaign.context
    with refusals_at("since"):
        moment: int = MOMENT.read(text, context)
        if moment > campaign.clock:
            now = context.moment(campaign.clock, full=True)
            raise Refusal(f"{context.moment(moment, full=True)} is after the clock, {now}.")
    return moment


def last_recap(opened: OpenCampaign, unit: UnitOfWork) -> Mark | None:
    """Where it ended. Until something more has happened, where it began, to copy it again."""
    marks = {}
    for name, text in last_used.recall(opened.folder).items():
        with suppress(ValueError, TypeError):
            mark = Mark(*map(int, text.split()))
            marks[name] = mark._replace(
                line=queries.last_line_still_there(unit.db, mark.line, mark.revision)
            )
    end = marks.get("recap_to")
    if end and (
        end.clock != unit.campaign.clock
        or any(line.number > end.line for line in part_of_view(unit, end.line + 1).log)
    ):
        return end
    return marks.get("recap_from")


def note_recap(opened: OpenCampaign, given: Recap) -> None:
    last_used.remember(opened.folder, recap_from=str(given.start or ""), recap_to=str(given.end))


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

"""The recap, and the mark from which the next one carries on."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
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
    """The point at which a recap ends: the log's last line, the revision and the clock."""

    line: int
    revision: int
    clock: int

    def __str__(self) -> str:
        return " ".join(map(str, self))


class Recap(NamedTuple):
    parts: list[str]
    start: Mark | None
    """The end of the previous recap, or None if this recap doesn't carry on from one."""
    end: Mark

    @property
    def fingerprint(self) -> str:
        return sha256("\0".join(self.parts).encode()).hexdigest()


def recap(opened: OpenCampaign, since: str | None = "") -> Recap:
    """Make the recap from the typed moment `since`.

    A blank starts it at the campaign's beginning, and None where the last recap ended.
    """
    with opened.transaction() as db:
        opened.refuse_if_changed(db)
        unit = UnitOfWork(db)
        campaign = unit.campaign
        end = Mark(last_line(db), history.revision(db), campaign.clock)
        start = last_recap(opened, unit) if since is None else None
        if start:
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


def stored_mark(opened: OpenCampaign, unit: UnitOfWork, name: str) -> Mark | None:
    with suppress(ValueError, TypeError):
        mark = Mark(*map(int, last_used.recall(opened.folder).get(name, "").split()))
        return mark._replace(line=queries.last_line_still_there(unit.db, mark.line, mark.revision))
    return None


def has_news(unit: UnitOfWork, mark: Mark) -> bool:
    """Whether the clock has moved, or the players' log has grown, since the recap at `mark`."""
    if mark.clock != unit.campaign.clock:
        return True
    return any(line.number > mark.line for line in part_of_view(unit, mark.line + 1).log)


def last_recap(opened: OpenCampaign, unit: UnitOfWork) -> Mark | None:
    """The mark that the next recap starts from: the end of the last recap.

    If nothing has happened since, it is the last recap's start, so that the same text can be copied
    again.
    """
    end = stored_mark(opened, unit, "recap_to")
    if end and has_news(unit, end):
        return end
    return stored_mark(opened, unit, "recap_from")


def is_all_posted(opened: OpenCampaign) -> bool:
    """Whether the last recap was posted whole, and nothing has happened since."""
    with opened.transaction() as db:
        unit = UnitOfWork(db)
        end = stored_mark(opened, unit, "posted_to")
        return end is not None and not has_news(unit, end)


def note_recap(opened: OpenCampaign, given: Recap) -> None:
    """Remember a recap's start and end, so that the next recap carries on from it."""
    last_used.remember(opened.folder, recap_from=str(given.start or ""), recap_to=str(given.end))


def note_parts(opened: OpenCampaign, given: Recap, numbers: Iterable[int]) -> None:
    """Remember which parts of a recap were copied or posted.

    Once all were, the next starts after it.
    """
    gone = set(map(str, numbers))
    name, _, earlier = last_used.recall(opened.folder).get("recap_parts", "").partition(" ")
    if name == given.fingerprint:
        gone.update(earlier.split())
    last_used.remember(opened.folder, recap_parts=" ".join((given.fingerprint, *sorted(gone))))
    if len(gone) == len(given.parts):
        note_recap(opened, given)


def note_posted(opened: OpenCampaign, given: Recap, count: int) -> None:
    """Remember that Discord has confirmed the first `count` parts of a recap."""
    note_parts(opened, given, range(1, count + 1))
    if count == len(given.parts):
        last_used.remember(opened.folder, posted_to=str(given.end))


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

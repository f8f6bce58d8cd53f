"""The recap, and the mark from which the next one carries on."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign
from tracker.actions.players import after, history_since
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.model import Campaign
from tracker.engine.values.clock import MOMENT
from tracker.files import atomic
from tracker.players.disclosure import observed, public_view
from tracker.players.recap import parts_of
from tracker.players.summaries.changes import facts_of, has_new_facts
from tracker.players.view import PurseSummary, Start
from tracker.store import history, last_used, marks
from tracker.store.marks import Mark
from tracker.store.records import UnitOfWork, last_line


class Recap(NamedTuple):
    parts: list[str]
    start: Mark | None
    """The end of the previous recap, or None if this recap doesn't carry on from one."""
    end: Mark
    jobs: list[tuple[int, ...]]
    """For each part, the number of the job that each of its bullets tells of, or 0."""
    purses: tuple[PurseSummary, ...]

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
        mark = last_recap(opened, unit) if since is None else None
        if mark:
            start = after(mark, campaign.clock)
        else:
            start = Start(past_moment(campaign, since) if since and since.strip() else None)
        view = public_view(campaign, history_since(unit, start), start)
        end = Mark(last_line(db), history.revision(db), campaign.clock, facts_of(view))
    parts = parts_of(view)
    return Recap(
        [each.text for each in parts], mark, end, [each.jobs for each in parts], view.purses
    )


def past_moment(campaign: Campaign, text: str) -> int:
    context = campaign.context
    with refusals_at("since"):
        moment: int = MOMENT.read(text, context)
        if moment > campaign.clock:
            now = context.moment(campaign.clock, full=True)
            raise Refusal(f"{context.moment(moment, full=True)} is after the clock, {now}.")
    return moment


def has_news(unit: UnitOfWork, mark: Mark) -> bool:
    """Whether the clock has moved, or players see anything new, since the recap at `mark`."""
    campaign = unit.campaign
    if mark.clock != campaign.clock:
        return True
    start = after(mark, campaign.clock)
    view = observed(campaign, history_since(unit, start), start)
    new_lines = (line for line in view.log if line.number > mark.line)
    has_a_new_note = any(job.has_new_note and job.note for job in view.jobs)
    return (
        any(new_lines)
        or has_a_new_note
        or (mark.seen is not None and has_new_facts(view, mark.seen))
    )


def last_recap(opened: OpenCampaign, unit: UnitOfWork) -> Mark | None:
    """The mark that the next recap starts from: the end of the last recap.

    If nothing has happened since, it is the last recap's start, so that the same text can be copied
    again.
    """
    end = marks.recall(opened.folder, unit.db, "recap_to")
    if end and has_news(unit, end):
        return end
    return marks.recall(opened.folder, unit.db, "recap_from")


def is_all_posted(opened: OpenCampaign) -> bool:
    """Whether the last recap was posted whole, and nothing has happened since."""
    with opened.transaction() as db:
        unit = UnitOfWork(db)
        end = marks.recall(opened.folder, unit.db, "posted_to")
        return end is not None and not has_news(unit, end)


def note_recap(opened: OpenCampaign, given: Recap) -> None:
    """Remember a recap's start and end, so that the next recap carries on from it."""
    marks.remember(opened.folder, recap_from=given.start, recap_to=given.end)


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
        marks.remember(opened.folder, posted_to=given.end)


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

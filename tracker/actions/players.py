"""What the GM gives to the players: their view, and the board that holds it."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.actions.board import read as read_board
from tracker.actions.opened import OpenCampaign
from tracker.actions.requests import board_of, take_in, waiting
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.model.events import Event
from tracker.engine.values.clock import DAY
from tracker.players import board_file, inbox, page_file, page_links
from tracker.players.disclosure import jobs_needed, observed, public_view
from tracker.players.view import OPEN, PublicView, Start
from tracker.store import access, last_used, marks, published_links, queries
from tracker.store.records import UnitOfWork, among, load_whole
from tracker.store.requests import ANSWERS
from tracker.store.tables import EVENTS, JOBS

LEAST_DAYS_TOLD = 30
PAGE = 100
PUBLISHED = 200
"""How many ended jobs, lines of the log and answers a publication holds."""


class Publication(NamedTuple):
    folder: Path
    barrier: Path | None
    """A folder on the path to the board that some accounts can't enter, if there is one."""
    page: Path | None
    """The path of the web page, or None if someone else's index.html kept it from being written."""

    @property
    def has_warning(self) -> bool:
        return self.barrier is not None or self.page is None


def view(opened: OpenCampaign) -> PublicView:
    with opened.transaction() as db:
        opened.refuse_if_changed(db)
        campaign = load_whole(db)
        start = start_of_page(opened, db, campaign.clock)
        return public_view(campaign, queries.events(db, queries.LogFilter()), start)


def after(mark: marks.Mark, clock: int) -> Start:
    return Start(min(mark.clock, clock), mark.line + 1, mark.seen)


def start_of_page(opened: OpenCampaign, db: Connection, clock: int) -> Start:
    """Where the page's and the board's summaries begin: with the latest recap, or 30 days ago."""
    month_ago = clock - LEAST_DAYS_TOLD * DAY
    mark = marks.recall(opened.folder, db, "recap_to")
    if mark and mark.clock >= clock:
        # The clock has not moved since, so the latest recap is the one that ended there.
        mark = marks.recall(opened.folder, db, "recap_from")
        if mark is None:
            return Start()
    if mark and mark.clock <= month_ago:
        return after(mark, clock)
    return Start(month_ago) if month_ago > 0 else Start()


def history_from(
    unit: UnitOfWork, first_line: int, closed_from: int | None = None, also: Iterable[Event] = ()
) -> list[Event]:
    """The log from `first_line` on and the events in `also`, with the endings of their jobs.

    It loads the jobs that were closed from the moment `closed_from` on, and older ones that those
    lines need.
    """
    log = [*also, *queries.events(unit.db, queries.LogFilter(first_line=first_line))]
    unit.load_jobs(JOBS.c.id.in_(among(jobs_needed(unit.campaign, log))))
    if closed_from is not None:
        unit.load_jobs(JOBS.c.closed_s >= closed_from)
    log += queries.endings_before(unit.db, unit.campaign.jobs, first_line)
    by_number = {event.number: event for event in log}
    return [by_number[number] for number in sorted(by_number)]


def history_since(unit: UnitOfWork, start: Start) -> list[Event]:
    if start.first_line:
        return history_from(unit, start.first_line)
    moment = start.moment or 0
    return history_from(unit, queries.first_line_from(unit.db, moment), moment)


def latest(opened: OpenCampaign, count: int = PAGE) -> PublicView:
    """The players' view with only the last `count` closed jobs, log lines and answers."""
    with opened.transaction() as db:
        opened.refuse_if_changed(db)
        unit = UnitOfWork(db)
        start = start_of_page(opened, db, unit.campaign.clock)
        by_number = {
            e.number: e for e in (*enough_history(unit, count), *history_since(unit, start))
        }
        log = [by_number[number] for number in sorted(by_number)]
        return cut_short(public_view(unit.campaign, log, start), count)


def enough_history(unit: UnitOfWork, count: int) -> list[Event]:
    """As much of the log as gives players over `count` closed jobs, lines and answers, if it can.

    Only the rows that players see are counted, since a short list would show that there are
    secrets.
    """
    db = unit.db
    # More rows are read than shown, since players don't see most of the GM's log.
    reach = {"jobs": count + count // 4, "log": 4 * count, "answers": 2 * count}
    while True:
        log_from = queries.moment_back(db, EVENTS.c.at_s, reach["log"])
        jobs_from = queries.moment_back(db, JOBS.c.closed_s, reach["jobs"])
        answers = queries.events(db, queries.LogFilter(kinds=ANSWERS), reach["answers"])
        log = history_from(unit, queries.first_line_from(db, log_from), jobs_from, answers)
        part = observed(unit.campaign, log)
        ends = [job.ended or 0 for job in part.jobs if job.state not in OPEN]
        enough = {
            "jobs": not jobs_from or sum(end >= jobs_from for end in ends) > count,
            "log": not log_from or sum(line.at >= log_from for line in part.log) > count,
            "answers": len(answers) < reach["answers"] or len(part.answers) > count,
        }
        if all(enough.values()):
            return log
        reach = {name: rows * (1 if enough[name] else 2) for name, rows in reach.items()}


def cut_short(public: PublicView, count: int) -> PublicView:
    queued = sum(job.state in OPEN for job in public.jobs)
    sizes = {
        "jobs": len(public.jobs) - queued,
        "log": len(public.log),
        "answers": len(public.answers),
    }
    return replace(
        public,
        jobs=public.jobs[: queued + count],
        log=public.log[-count:],
        answers=public.answers[:count],
        has_older=tuple(name for name, size in sizes.items() if size > count),
    )


def last_board(opened: OpenCampaign) -> str:
    opened.upgrade()
    return last_used.recall(opened.folder).get("board", "")


def takes_requests(opened: OpenCampaign) -> bool:
    return last_used.recall(opened.folder).get("requests") == "yes"


def publish(opened: OpenCampaign, folder: str = "", *, requests: bool | None = None) -> Publication:
    """Write the board and the page to a folder, by default the last one."""
    # Only publishing needs the template library, which takes a while to import.
    from tracker.players import page

    folder = folder.strip() or last_board(opened)
    if not folder:
        raise Refusal("it is missing. Name a folder that the players can read.", "folder")
    path = Path(expanduser(folder)).absolute()
    allowed = takes_requests(opened) if requests is None else requests
    public = replace(latest(opened, PUBLISHED), takes_requests=allowed)
    links = page_links.crew_links(public.characters, published_links.recall(opened.folder))
    html = page.render(public, links)
    board_file.make_folder(path)
    gms = access.shared_group(opened.folder)
    inbox.prepare(path, gms, allowed=allowed)
    old = board_of(opened)
    if old and not old.samefile(path):
        close_board(opened, old)
    board_file.write(path, public)
    page_path = page_file.write(path, html)
    if page_path:
        ids = (character.id for character in public.characters)
        published_links.remember(opened.folder, dict(zip(links, ids, strict=True)))
    board_file.set_publishers(path, gms, gms)
    last_used.remember(opened.folder, board=str(path), requests="yes" if allowed else "no")
    waiting(opened)
    return Publication(path, access.barrier(path), page_path)


def close_board(opened: OpenCampaign, folder: Path) -> None:
    """Stop players from sending requests to a folder that the GM no longer publishes to.

    The requests that are still in that folder are stored in the campaign.
    """
    try:
        view = read_board(folder)
    except Refusal:
        # A board that can't be read takes no requests.
        view = None
    try:
        if view and view.takes_requests:
            board_file.write(folder, replace(view, takes_requests=False))
        inbox.prepare(folder, access.shared_group(opened.folder), allowed=False)
        take_in(opened, folder, past_limits=True)
    except (Refusal, OSError) as error:
        if takes_requests(opened):
            cause = advice_for(error) if isinstance(error, OSError) else str(error)
            raise Refusal(
                f"the last board, {folder}, can't be closed to requests: {cause} "
                "Or have its owner run `tracker publish --no-requests`."
            ) from None


def announcement(published: Publication) -> list[str]:
    """The lines that tell the GM what was published, any warning, and the players' command."""
    if published.page:
        lines = [f"Published the board, and {page_file.FILE_NAME} for phones."]
    else:
        lines = [
            f"Published the board. No page was written: the {page_file.FILE_NAME} there is not "
            "the tracker's, or was edited. Move it, or use another folder."
        ]
    if published.barrier:
        lines.append(
            f"Not every account can enter {published.barrier}, which may keep players out."
        )
    # The command comes last, since the screens join these lines and it has no full stop.
    return [*lines, f"Players run: tracker board {shlex.quote(str(published.folder))}"]

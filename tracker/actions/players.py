"""What the GM gives to the players: the board and the recap."""

import shlex
from contextlib import suppress
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.actions.opened import OpenCampaign
from tracker.actions.requests import waiting
from tracker.engine.clock import MOMENT
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.vocabulary import vocabulary
from tracker.files import atomic
from tracker.players import board_file, inbox
from tracker.players.disclosure import public_view
from tracker.players.recap import recap as render
from tracker.players.view import PublicView
from tracker.store import access, history, last_used, queries
from tracker.store.records import UnitOfWork, last_line, load_whole


def view(opened: OpenCampaign) -> PublicView:
    with opened.transaction() as db:
        return view_in(opened, db)


def view_in(opened: OpenCampaign, db: Connection) -> PublicView:
    opened.refuse_if_changed(db)
    return public_view(load_whole(db), queries.events(db, queries.LogFilter()))


def last_board(opened: OpenCampaign) -> str:
    opened.upgrade()
    return last_used.recall(opened.folder).get("board", "")


def takes_requests(opened: OpenCampaign) -> bool:
    return last_used.recall(opened.folder).get("requests") == "yes"


def publish(
    opened: OpenCampaign, folder: str = "", *, requests: bool | None = None
) -> tuple[Path, Path | None]:
    """Gives the board's folder, by default the last one, and any folder that keeps players out."""
    if not (folder := folder.strip() or last_board(opened)):
        raise Refusal("it is missing. Name a folder that the players can read.", "folder")
    path = Path(expanduser(folder)).absolute()
    allowed = takes_requests(opened) if requests is None else requests
    # Before the board moves, or its inbox closes.
    waiting(opened)
    with opened.transaction() as db:
        public = view_in(opened, db)
        public.vocabulary = vocabulary(UnitOfWork(db).campaign, public=True) if allowed else None
    board_file.make_folder(path)
    inbox.prepare(path, access.shared_group(opened.folder), allowed=allowed)
    board_file.write(path, public)
    last_used.remember(opened.folder, board=str(path), requests="yes" if allowed else "no")
    return path, access.barrier(path)


def announcement(board_folder: Path, barrier: Path | None) -> list[str]:
    lines = [f"Published. Players see it with: tracker board {shlex.quote(str(board_folder))}"]
    warning = f"Not every account can enter {barrier}, which may keep them out."
    return [*lines, warning] if barrier else lines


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
        public = view_in(opened, db)
        end = Mark(last_line(db), history.revision(db), public.clock)
        start = last_recap(opened, db, public) if since is None else None
    if start:
        return Recap(render(public, min(start.clock, public.clock), start.line + 1), start, end)
    context = public.context
    with refusals_at("since"):
        moment = MOMENT.read(since, context) if since and since.strip() else None
        if moment is not None and moment > public.clock:
            now = context.moment(public.clock, full=True)
            raise Refusal(f"{context.moment(moment, full=True)} is after the clock, {now}.")
    return Recap(render(public, moment), None, end)


def last_recap(opened: OpenCampaign, db: Connection, public: PublicView) -> Mark | None:
    """Where it ended. Until something more has happened, where it began, to copy it again."""
    marks = {}
    for name, text in last_used.recall(opened.folder).items():
        with suppress(ValueError, TypeError):
            mark = Mark(*map(int, text.split()))
            marks[name] = mark._replace(
                line=queries.last_line_still_there(db, mark.line, mark.revision)
            )
    end = marks.get("recap_to")
    if end and (end.clock != public.clock or any(line.number > end.line for line in public.log)):
        return end
    return marks.get("recap_from")


def note_recap(opened: OpenCampaign, given: Recap) -> None:
    last_used.remember(opened.folder, recap_from=str(given.start or ""), recap_to=str(given.end))


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

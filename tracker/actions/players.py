"""What the GM gives to the players: the board and the recap."""

import json
from contextlib import suppress
from pathlib import Path

from tracker.actions.desk import Desk
from tracker.engine.clock import MOMENT
from tracker.engine.disclosure import public_view
from tracker.engine.errors import Problems, Refusal
from tracker.engine.public import PublicView
from tracker.files import atomic, board
from tracker.files.recap import recap as render
from tracker.store import access, queries
from tracker.store.records import Loaded

HABITS = "habits.json"
"""The last board folder and the moment of the last recap. They are no part of the campaign."""


def view(desk: Desk) -> PublicView:
    with desk.database.transaction() as db:
        loaded = Loaded(db)
        loaded.load_jobs()
        log = queries.events(db, queries.LogFilter())
    return public_view(loaded.campaign, log)


def habits(desk: Desk) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((desk.folder / HABITS).read_bytes()))
    return {}


def remember(desk: Desk, **values: str) -> None:
    with suppress(Refusal):
        text = json.dumps(habits(desk) | values)
        atomic.replace(desk.folder / HABITS, text, access.file_mode(desk.folder))


def publish(desk: Desk, folder: str = "") -> tuple[Path, Path | None]:
    """Gives the board's folder, by default the last one, and any folder that keeps players out."""
    if not (folder := folder.strip() or habits(desk).get("board", "")):
        raise Refusal("it is missing. Name a folder that the players can read.", "folder")
    path = Path(folder).expanduser().absolute()
    board.write(path, view(desk))
    remember(desk, board=str(path))
    return path, access.barrier(path)


def recap(public: PublicView, since: str = "") -> list[str]:
    """The parts of the recap from a moment on, or from the start."""
    units, start = public.units, None
    with (problems := Problems()).at("since"):
        start = MOMENT.read(since, units) if since.strip() else None
        if start is not None and start > public.clock:
            now = units.moment(public.clock, full=True)
            raise Refusal(f"{units.moment(start, full=True)} is after the clock, {now}.")
    problems.refuse_any()
    return render(public, start)


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

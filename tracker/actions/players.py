"""What the GM gives to the players: the board and the recap."""

import json
import shlex
from contextlib import suppress
from os.path import expanduser
from pathlib import Path

from tracker.actions.desk import Desk
from tracker.engine.clock import MOMENT
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.players.disclosure import public_view
from tracker.engine.players.public import PublicView
from tracker.files import atomic, board
from tracker.files.recap import recap as render
from tracker.store import access, queries
from tracker.store.records import load_whole

HABITS = "habits.json"
"""The last board's folder and the last recap's span. They are no part of the campaign."""


def view(desk: Desk) -> PublicView:
    with desk.database.transaction() as db:
        desk.refuse_if_overtaken(db)
        campaign = load_whole(db)
        log = queries.events(db, queries.LogFilter())
    return public_view(campaign, log)


def habits(desk: Desk) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        found = dict(json.loads((desk.folder / HABITS).read_bytes()))
        return {name: text for name, text in found.items() if str.isprintable(text)}
    return {}


def remember(desk: Desk, **values: str) -> None:
    with suppress(Refusal):
        text = json.dumps(habits(desk) | values)
        atomic.replace(desk.folder / HABITS, text, access.file_mode(desk.folder))


def publish(desk: Desk, folder: str = "") -> tuple[Path, Path | None]:
    """Gives the board's folder, by default the last one, and any folder that keeps players out."""
    if not (folder := folder.strip() or habits(desk).get("board", "")):
        raise Refusal("it is missing. Name a folder that the players can read.", "folder")
    path = Path(expanduser(folder)).absolute()
    board.write(path, view(desk))
    remember(desk, board=str(path))
    return path, access.barrier(path)


def announcement(board_folder: Path, barrier: Path | None) -> list[str]:
    lines = [f"Published. Players see it with: tracker board {shlex.quote(str(board_folder))}"]
    warning = f"Not every account can enter {barrier}, which may keep them out."
    return [*lines, warning] if barrier else lines


def since_last_recap(desk: Desk, public: PublicView) -> str:
    """Where the last recap ended. Until the clock has passed that, where it began."""
    known = habits(desk)
    for name, latest in (("recap_to", public.clock - 1), ("recap_from", public.clock)):
        with suppress(Refusal):
            if (at := MOMENT.read(known.get(name, ""), public.units)) <= latest:
                return public.units.moment(at)
    return ""


def note_recap(desk: Desk, public: PublicView, since: str) -> None:
    start = MOMENT.write(MOMENT.read(since, public.units)) if since.strip() else ""
    remember(desk, recap_from=start, recap_to=MOMENT.write(public.clock))


def recap(public: PublicView, since: str = "") -> list[str]:
    """The parts of the recap from a moment on, or from the start."""
    units, start = public.units, None
    with refusals_at("since"):
        start = MOMENT.read(since, units) if since.strip() else None
        if start is not None and start > public.clock:
            now = units.moment(public.clock, full=True)
            raise Refusal(f"{units.moment(start, full=True)} is after the clock, {now}.")
    return render(public, start)


def save_recap(parts: list[str], path: Path) -> None:
    atomic.write(path, "\n\n".join(parts) + "\n")

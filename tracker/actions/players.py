"""What the GM gives to the players: the board and the recap."""

import json
import shlex
from contextlib import suppress
from os.path import expanduser
from pathlib import Path

from tracker.actions.opened import OpenCampaign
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


def view(opened: OpenCampaign) -> PublicView:
    with opened.database.transaction() as db:
        opened.refuse_if_overtaken(db)
        campaign = load_whole(db)
        log = queries.events(db, queries.LogFilter())
    return public_view(campaign, log)


def habits(opened: OpenCampaign) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        found = dict(json.loads((opened.folder / HABITS).read_bytes()))
        return {name: text for name, text in found.items() if str.isprintable(text)}
    return {}


def remember(opened: OpenCampaign, **values: str) -> None:
    with suppress(Refusal):
        text = json.dumps(habits(opened) | values)
        atomic.replace(opened.folder / HABITS, text, access.file_mode(opened.folder))


def publish(opened: OpenCampaign, folder: str = "") -> tuple[Path, Path | None]:
    """Gives the board's folder, by default the last one, and any folder that keeps players out."""
    if not (folder := folder.strip() or habits(opened).get("board", "")):
        raise Refusal("it is missing. Name a folder that the players can read.", "folder")
    path = Path(expanduser(folder)).absolute()
    board.write(path, view(opened))
    remember(opened, board=str(path))
    return path, access.barrier(path)


def announcement(board_folder: Path, barrier: Path | None) -> list[str]:
    lines = [f"Published. Players see it with: tracker board {shlex.quote(str(board_folder))}"]
    warning = f"Not every account can enter {barrier}, which may keep them out."
    return [*lines, warning] if barrier else lines


def since_last_recap(opened: OpenCampaign, public: PublicView) -> str:
    """Where the last recap ended. Until the clock has passed that, where it began."""
    known = habits(opened)
    for name, latest in (("recap_to", public.clock - 1), ("recap_from", public.clock)):
        with suppress(Refusal):
            if (at := MOMENT.read(known.get(name, ""), public.units)) <= latest:
                return public.units.moment(at)
    return ""


def note_recap(opened: OpenCampaign, public: PublicView, since: str) -> None:
    start = MOMENT.write(MOMENT.read(since, public.units)) if since.strip() else ""
    remember(opened, recap_from=start, recap_to=MOMENT.write(public.clock))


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

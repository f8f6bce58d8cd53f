"""Backing a campaign up, and bringing a backup back."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.actions.desk import Desk, Report
from tracker.engine.errors import Refusal, unknown
from tracker.store import backups
from tracker.store.database import Damaged


class Listing(NamedTuple):
    name: str
    made: datetime
    kind: str
    after: str
    """The last action that it holds; empty if it can't be read."""


def back_up(desk: Desk, path: Path | None = None) -> Path:
    """Among the campaign's backups, or in a new private file."""
    if path is None:
        return backups.make(desk.database, backups.MANUAL)
    if (path := Path(os.path.expanduser(path))).exists():
        raise Refusal("it already exists. Name a new file.", str(path))
    if not path.parent.is_dir():
        raise Refusal("there is no such folder. Create it, or choose another.", str(path.parent))
    return backups.copy(desk.database, path)


def listed(desk: Desk) -> list[Listing]:
    """The newest first."""
    found = []
    for backup in backups.listed(desk.folder):
        after = ""
        with suppress(Refusal, IndexError):
            after = backups.latest_action(backup.path).what
        found.append(Listing(backup.path.name, backup.time.astimezone(), backup.kind, after))
    return found


def newest_sound(desk: Desk) -> Listing:
    for listing in listed(desk):
        if listing.kind not in (backups.DAMAGED, backups.REPLACED):
            with suppress(Damaged):
                backups.verify(desk.folder / backups.FOLDER / listing.name)
                return listing
    raise Refusal("there is no sound backup. Import an export, if you have one.", str(desk.folder))


def restore(desk: Desk, name: str) -> Report[Path | None]:
    """Restore one of the campaign's backups, or a file. The value is where the old state went."""
    own = {backup.path.name: backup.path for backup in backups.listed(desk.folder)}
    path = own.get(name) or Path(os.path.expanduser(name))
    if not path.is_file():
        raise unknown("backup", name, own)
    if path.resolve() == desk.database.path.resolve():
        raise Refusal("that is the campaign itself. Choose from `tracker backups`.", str(path))
    replaced = backups.restore(desk.database, path, desk.account)
    view = desk.view()
    summary = (
        f"Restored {path.name}. The clock is at {view.campaign.units.moment(view.campaign.clock)}."
    )
    return Report(
        summary + (f" What it replaced is in {replaced.name}." if replaced else ""), view, replaced
    )

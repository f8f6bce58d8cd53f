"""Backing a campaign up, and bringing a backup back."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign, Report
from tracker.engine.errors import Refusal, unknown
from tracker.store import backups
from tracker.store.database import Damaged


class Listing(NamedTuple):
    name: str
    made: datetime
    kind: str
    after: str
    """The last action that it holds; empty if it can't be read."""


def back_up(opened: OpenCampaign, path: Path | None = None) -> Path:
    """Among the campaign's backups, or in a new private file."""
    if path is None:
        return backups.make(opened.database, backups.MANUAL)
    if (path := Path(os.path.expanduser(path))).exists():
        raise Refusal("it already exists. Name a new file.", str(path))
    if not path.parent.is_dir():
        raise Refusal("there is no such folder. Create it, or choose another.", str(path.parent))
    return backups.copy(opened.database, path)


def listed(opened: OpenCampaign) -> list[Listing]:
    """The newest first."""
    found = []
    for backup in backups.listed(opened.folder):
        after = ""
        with suppress(Refusal, IndexError):
            after = backups.latest_action(backup.path).what
        found.append(Listing(backup.path.name, backup.time.astimezone(), backup.kind, after))
    return found


def newest_sound(opened: OpenCampaign) -> Listing:
    for listing in listed(opened):
        if listing.kind not in (backups.DAMAGED, backups.REPLACED):
            with suppress(Damaged):
                backups.verify(opened.folder / backups.FOLDER / listing.name)
                return listing
    raise Refusal(
        "there is no sound backup. Import an export, if you have one.", str(opened.folder)
    )


def restore(opened: OpenCampaign, name: str) -> Report[Path | None]:
    """Restore one of the campaign's backups, or a file. The value is where the old state went."""
    own = {backup.path.name: backup.path for backup in backups.listed(opened.folder)}
    path = own.get(name) or Path(os.path.expanduser(name))
    if not path.is_file():
        raise unknown("backup", name, own)
    if path.resolve() == opened.database.path.resolve():
        raise Refusal("that is the campaign itself. Choose from `tracker backups`.", str(path))
    replaced = backups.restore(opened.database, path, opened.account)
    view = opened.view()
    summary = (
        f"Restored {path.name}. The clock is at {view.campaign.units.moment(view.campaign.clock)}."
    )
    return Report(
        summary + (f" What it replaced is in {replaced.name}." if replaced else ""), view, replaced
    )

"""Backing a campaign up, and bringing a backup back."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign, Report
from tracker.actions.requests import take_in_before_copy
from tracker.engine.english import printable
from tracker.engine.errors import Refusal, unknown
from tracker.migrations.upgrade import in_current_format
from tracker.store import backups
from tracker.store.database import Damaged, Database


class BackupInfo(NamedTuple):
    name: str
    made: datetime
    kind: str
    after: str
    """The label of the last action in the backup, or blank if the backup can't be read."""


def back_up(opened: OpenCampaign, path: Path | None = None) -> Path:
    """Back the campaign up into its own backups, or to a new private file, and return the path."""
    take_in_before_copy(opened)
    if path is None:
        return backups.make(opened.database, backups.MANUAL)
    path = Path(os.path.expanduser(path))
    if path.exists():
        raise Refusal("it already exists. Name a new file.", str(path))
    if not path.parent.is_dir():
        raise Refusal("there is no such folder. Create it, or choose another.", str(path.parent))
    return backups.copy(opened.database, path)


def listed(opened: OpenCampaign) -> list[BackupInfo]:
    """The campaign's backups, the newest first."""
    found = []
    for backup in backups.listed(opened.folder):
        after = ""
        with suppress(Refusal, IndexError):
            after = backups.latest_action(backup.path).what
        found.append(BackupInfo(backup.path.name, backup.time.astimezone(), backup.kind, after))
    return found


@contextmanager
def sound_backup(path: Path) -> Iterator[Database]:
    with ExitStack() as stack:
        try:
            source = stack.enter_context(in_current_format(Database(path.parent, path.name)))
            backups.verify(source)
        except Damaged:
            cause = "it is damaged, or not a backup. Choose another from `tracker backups`."
            raise Damaged(cause, str(path)) from None
        yield source


def newest_sound(opened: OpenCampaign) -> BackupInfo:
    for listing in listed(opened):
        if listing.kind not in (backups.DAMAGED, backups.REPLACED):
            with suppress(Damaged), sound_backup(opened.folder / backups.FOLDER / listing.name):
                return listing
    raise Refusal(
        "there is no sound backup. Import an export, if you have one.", str(opened.folder)
    )


def restore(opened: OpenCampaign, name: str) -> Report[Path | None]:
    """Replace the campaign with a backup, given by its name or its path.

    The report's value is the path of the backup made of the replaced campaign, if one was made.
    """
    own = {backup.path.name: backup.path for backup in backups.listed(opened.folder)}
    path = own.get(name) or Path(os.path.expanduser(name))
    if not path.is_file():
        raise unknown("backup", name, own)
    if path.resolve() == opened.database.path.resolve():
        raise Refusal("that is the campaign itself. Choose from `tracker backups`.", str(path))
    with sound_backup(path) as source:
        with suppress(Damaged):
            opened.upgrade()
        label = f"Restored the backup {printable(path.name)}"
        replaced = backups.restore(opened.database, source, label, opened.account)
    view = opened.view()
    summary = f"Restored {path.name}. The clock is at {view.campaign.context.moment(view.campaign.clock)}."
    if replaced:
        summary += f" What it replaced is in {replaced.name}."
    return Report(summary, view, replaced)

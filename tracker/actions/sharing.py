"""Opening a campaign to co-GMs, and closing it again."""

import os
from pathlib import Path

from tracker.actions.opened import OpenCampaign
from tracker.engine.errors import Refusal
from tracker.players import board_file
from tracker.store import access, folders, last_used


class KeptOut(Refusal):
    """The refusal to share a campaign because the group can't enter a folder above it."""


def shared_with(opened: OpenCampaign) -> str:
    return access.shared_with(opened.folder)


def is_open_to_all(opened: OpenCampaign) -> bool:
    return access.is_open_to_all(opened.folder)


def admitted_by_acl(opened: OpenCampaign) -> list[str]:
    return access.admitted_by_acl(opened.folder)


def own_groups() -> list[str]:
    return sorted(map(access.group_name, access.own_groups()))


def share(
    opened: OpenCampaign, group: str, move_to: Path | None = None, *, anyway: bool = False
) -> Path:
    """Open the campaign to a Unix group, and return the path by which co-GMs open it.

    `move_to` is a folder to move the campaign into first. `anyway` skips the check that the group
    can reach the campaign.
    """
    access.refuse_unless_owner(opened.folder)
    gid = access.group_id(group)
    folder = opened.folder.resolve()
    parent = Path(os.path.expanduser(move_to)).resolve() if move_to else folder.parent
    if parent != folder.parent and not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise Refusal("it is not a folder that you can write to. Choose another.", str(parent))
    if not anyway and (barrier := access.barrier(parent, gid)):
        raise KeptOut(f"the folder {barrier} would keep the group {group} out.")
    old = access.shared_group(folder)
    with opened.transaction(write=True):
        if parent != folder.parent:
            folder = folders.move(opened.database, parent)
        else:
            folders.take_over(opened.database, gid)
        set_group(folder, old, gid)
    return folder


def make_private(opened: OpenCampaign) -> None:
    access.refuse_unless_owner(opened.folder)
    set_group(opened.folder, access.shared_group(opened.folder), None)


def set_group(folder: Path, old: int | None, new: int | None) -> None:
    access.set_group(folder, new)
    if board := last_used.recall(folder).get("board"):
        board_file.set_publishers(Path(board), old, new)

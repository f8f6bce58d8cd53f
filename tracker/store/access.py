"""Who may open a campaign: its owner alone, or one Unix group as well."""

import grp
import os
import pwd
import stat
from pathlib import Path

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, unknown
from tracker.files import acl
from tracker.store.database import FILE_NAME

PRIVATE_FOLDER, SHARED_FOLDER = 0o700, 0o2770
PRIVATE_FILE, SHARED_FILE = 0o600, 0o660


def admits(folder: Path, folder_bits: int, file_bits: int) -> bool:
    """Whether a campaign's folder, and its database if that exists, have these permission bits."""
    if acl.mode(folder) & folder_bits != folder_bits:
        return False
    file = folder / FILE_NAME
    return not file.exists() or acl.mode(file) & file_bits == file_bits


def is_shared(folder: Path) -> bool:
    return admits(folder, stat.S_IRWXG, stat.S_IRGRP)


def is_open_to_all(folder: Path) -> bool:
    return admits(folder, stat.S_IXOTH, stat.S_IROTH) and not barrier(folder)


def file_mode(folder: Path) -> int:
    return SHARED_FILE if is_shared(folder) else PRIVATE_FILE


def set_mode(path: Path, gid: int | None) -> None:
    """Give a file or folder to the group `gid`, or to its owner alone if that is None.

    Any ACL is removed, since it could let others in.
    """
    acl.remove(path)
    if gid is None:
        path.chmod(PRIVATE_FOLDER if path.is_dir() else PRIVATE_FILE)
    else:
        os.chown(path, -1, gid)
        path.chmod(SHARED_FOLDER if path.is_dir() else SHARED_FILE)


def is_own(path: Path) -> bool:
    return os.geteuid() in (0, path.stat().st_uid)


def group_name(gid: int) -> str:
    try:
        return grp.getgrgid(gid).gr_name
    except KeyError:
        return str(gid)


def user_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def admitted_by_acl(folder: Path) -> list[str]:
    """The users and groups that an ACL lets into a campaign, such as `group players`."""
    entries = [entry for entry in acl.named(folder) if entry.allows & acl.ENTER]
    file = folder / FILE_NAME
    if folder.stat().st_mode & (stat.S_IXGRP | stat.S_IXOTH) and file.exists():
        entries += [entry for entry in acl.named(file) if entry.allows & acl.READ]
    names = {
        f"user {user_name(entry.id)}" if entry.tag == acl.USER else f"group {group_name(entry.id)}"
        for entry in entries
    }
    return sorted(names)


def shared_with(folder: Path) -> str:
    """The name of the Unix group that can read the campaign in this folder, or "" if none can."""
    readable = admits(folder, stat.S_IXGRP, stat.S_IRGRP)
    return group_name(folder.stat().st_gid) if readable else ""


def shared_group(folder: Path) -> int | None:
    return folder.stat().st_gid if is_shared(folder) else None


def own_groups() -> set[int]:
    return {os.getegid(), *os.getgroups()}


def group_id(name: str) -> int:
    try:
        gid = grp.getgrnam(name.strip()).gr_gid
    except (KeyError, ValueError):
        raise unknown("Unix group", name, sorted(map(group_name, own_groups())), "group") from None
    if os.geteuid() and gid not in own_groups():
        cause = f"you are not in {quote(name)}. Ask an administrator to add you, then log in again."
        raise Refusal(cause, "group")
    return gid


def may_enter(folder: Path, gid: int | None) -> bool:
    """Whether members of the group `gid` may enter a folder. With None, whether anyone may.

    A group that owns the folder, or is named in its ACL, does not fall back on the bits for others.
    """
    granted = [
        entry.allows & acl.ENTER
        for entry in acl.named(folder)
        if entry.tag == acl.GROUP and entry.id == gid
    ]
    if folder.stat().st_gid == gid:
        granted.append(acl.mode(folder) & stat.S_IXGRP)
    if granted:
        return any(granted)
    return bool(folder.stat().st_mode & stat.S_IXOTH)


def barrier(folder: Path, gid: int | None = None) -> Path | None:
    """The outermost folder on the path to `folder` that the group `gid` can't enter, if any.

    With no group, it is the outermost folder that other accounts in general can't enter.
    """
    folder = folder.resolve()
    for each in (*reversed(folder.parents), folder):
        if not may_enter(each, gid):
            return each
    return None


def refuse_unless_owner(folder: Path) -> None:
    if not is_own(folder):
        raise Refusal("only the campaign's owner can share, close or move it.", str(folder))


def set_group(folder: Path, gid: int | None) -> None:
    """Share a campaign's folder and files with the group `gid`, or make them private with None.

    The folder is private while the files' permissions change.
    """
    folder = folder.resolve()
    folder.chmod(PRIVATE_FOLDER)
    for path in (*folder.rglob("*"), folder):
        # A co-GM's files keep their permissions, but the folder's still keep others out.
        if not path.is_symlink() and is_own(path):
            set_mode(path, gid)

"""POSIX access control lists, which Linux keeps in a file's extended attributes.

A new file inherits its folder's default ACL. Its group bits are then a mask over the ACL's
entries, so opening it to one group also opens it to everyone whom the ACL names.
"""

import errno
import os
import stat
import struct
from pathlib import Path
from typing import NamedTuple

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
# The layout and the tags are those of Linux's posix_acl_xattr.h and posix_acl.h.
HEADER_BYTES, ENTRY = 4, struct.Struct("<HHI")
USER, OWNING_GROUP, GROUP = 0x02, 0x04, 0x08
READ, ENTER = 4, 1
NO_ACL = (errno.ENODATA, errno.EOPNOTSUPP)


class Entry(NamedTuple):
    tag: int
    allows: int
    id: int


def remove(file: Path | int) -> None:
    """Remove a file's or a folder's ACLs, so that only its permission bits decide who gets in."""
    if not hasattr(os, "removexattr"):
        return
    for attribute in (ACCESS, DEFAULT):
        try:
            os.removexattr(file, attribute)
        except OSError as error:
            if error.errno not in NO_ACL:
                raise


def entries(path: Path) -> list[Entry]:
    """The user and group entries of a path's ACL, each limited to what the ACL's mask allows."""
    if not hasattr(os, "getxattr"):
        return []
    try:
        data = os.getxattr(path, ACCESS)
    except OSError as error:
        if error.errno not in NO_ACL:
            raise
        return []
    mask = (path.stat().st_mode & stat.S_IRWXG) >> 3
    return [
        Entry(tag, allows & mask, id)
        for tag, allows, id in ENTRY.iter_unpack(data[HEADER_BYTES:])
        if tag in (USER, OWNING_GROUP, GROUP)
    ]


def named(path: Path) -> list[Entry]:
    """The entries of a path's ACL that name a particular user or group."""
    return [entry for entry in entries(path) if entry.tag != OWNING_GROUP]


def mode(path: Path) -> int:
    """A path's permission bits, with the owning group's real rights in place of the ACL's mask."""
    bits = path.stat().st_mode
    for entry in entries(path):
        if entry.tag == OWNING_GROUP:
            return bits & ~stat.S_IRWXG | entry.allows << 3
    return bits

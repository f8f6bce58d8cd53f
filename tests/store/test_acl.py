"""A folder's default ACL never lets players into a campaign or an inbox."""

import errno
import grp
import json
import os
import struct

import pytest

from tests.accounts import PLAYER, in_child, needs_root, open_folder
from tests.support import document
from tracker.actions import backups, campaigns, players, requests, sharing
from tracker.players import inbox
from tracker.store import access

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
PLAYERS, NO_ID = 60_102, 2**32 - 1
GROUP = grp.getgrgid(os.getegid()).gr_name


def set_acl(path, attribute, players=5, owning_group=5, others=5):
    """As setfacl would: the owner, the owning group, the players' group, the mask, the others."""
    entries = [
        (0x01, 7, NO_ID),
        (0x04, owning_group, NO_ID),
        (0x08, players, PLAYERS),
        (0x10, 7, NO_ID),
        (0x20, others, NO_ID),
    ]
    data = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *each) for each in entries)
    if not hasattr(os, "setxattr"):
        pytest.skip("this system has no extended attributes")
    try:
        os.setxattr(path, attribute, data)
    except OSError as error:
        if error.errno != errno.EOPNOTSUPP:
            raise
        pytest.skip("this file system has no ACLs")


def with_acl(folder):
    every = (folder, *folder.rglob("*"))
    return [path for path in every if {ACCESS, DEFAULT} & set(os.listxattr(path))]


@pytest.fixture
def srv():
    with open_folder() as folder:
        set_acl(folder, DEFAULT)
        yield folder


def test_a_new_campaign_and_its_later_files_inherit_none(srv):
    opened = campaigns.create(srv, document())
    assert with_acl(opened.folder) == []
    sharing.share(opened, GROUP)
    players.publish(opened, str(srv / "board"), requests=True)
    backups.restore(opened, str(backups.back_up(opened, srv / "copy.db")))
    campaigns.export_to(opened, srv / "export.toml")
    assert with_acl(srv) == [srv]


def test_a_moved_campaign_inherits_none(stored, srv):
    assert with_acl(sharing.share(stored(), GROUP, srv)) == []


def test_share_reports_an_acl_and_sharing_again_removes_it(tracker, srv):
    folder = sharing.share(campaigns.create(srv, document()), GROUP)
    for path in (folder, *folder.rglob("*")):
        set_acl(path, ACCESS, owning_group=7, others=0)
    set_acl(folder / "backups", DEFAULT)
    said = tracker(f"share -c {folder}").out
    assert f"An ACL opens Test to the group {PLAYERS}. Run `tracker share {GROUP}`" in said
    assert json.loads(tracker(f"share {GROUP} -c {folder} --json").out)["acl"] == []
    assert with_acl(folder) == []


def test_an_acl_s_mask_is_not_taken_for_the_owning_group(tracker, srv):
    folder = campaigns.create(srv, document()).folder
    for path in (folder, folder / "campaign.db"):
        set_acl(path, ACCESS, owning_group=0, others=0)
    said = json.loads(tracker(f"share -c {folder} --json").out)
    assert (said["group"], said["acl"]) == (None, [f"group {PLAYERS}"])
    folder.chmod(0o700)
    assert tracker(f"share -c {folder}").out == "Test is private.\n"


def test_the_way_in_is_judged_by_its_acl(srv):
    set_acl(srv, ACCESS, owning_group=0, others=0)
    assert (access.barrier(srv, PLAYERS), access.barrier(srv, os.getegid())) == (None, srv)


@needs_root
def test_a_player_can_send_and_can_read_neither_the_campaign_nor_the_inbox(stored, srv):
    opened, board = stored(), srv / "board"
    folder = sharing.share(opened, GROUP, srv)
    board.mkdir()
    players.publish(opened, str(board), requests=True)

    def play():
        inbox.send(board, "Cy design Cannon 1w")
        paths = folder / "campaign.db", folder / "backups", board / "requests", board / "board.json"
        return [os.access(path, os.R_OK) for path in paths]

    assert in_child(play, PLAYER, [PLAYERS]) == [False, False, False, True]
    assert len(requests.waiting(opened).requests) == 1

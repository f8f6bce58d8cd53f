"""A campaign is private until it is shared with a group."""

import grp
import os
import stat
from types import SimpleNamespace

import pytest

from tests.accounts import CO_GM, OWNER, PLAYER, in_child, needs_root, open_folder
from tests.support import document
from tracker.actions import backups, campaigns, edits, sharing
from tracker.actions.opened import OpenCampaign

GMS = 60_100
GROUP = grp.getgrgid(os.getegid()).gr_name


def modes(folder):
    every = (folder, *folder.rglob("*"))
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in every}


PRIVATE, SHARED = {(True, 0o700), (False, 0o600)}, {(True, 0o2770), (False, 0o660)}


@pytest.fixture(params=[0o000, 0o077])
def umask(request):
    old = os.umask(request.param)
    yield
    os.umask(old)


@pytest.fixture
def srv():
    with open_folder() as folder:
        yield folder


def test_all_that_holds_secrets_is_private(umask, stored, tracker, saves):
    stored()
    (old := saves / "old.toml").touch(0o666)
    for line in (
        "backup",
        "restore -y",
        f"export -o {old}",
        f"csv log -o {saves}/log.csv",
        f"backup -o {saves}/b.db",
    ):
        assert tracker(line).status == 0
    assert modes(saves) == PRIVATE


def test_it_is_opened_to_a_group_and_closed_again(umask, tracker, srv):
    folder = campaigns.create(srv, document()).folder
    assert f"shared with the group {GROUP}" in tracker(f"share {GROUP} -c {folder}").out
    assert tracker(f"restore -y -c {folder}").status == 0
    assert modes(folder) == SHARED
    assert tracker(f"share --close -c {folder}").out == "Test is private.\n"
    assert modes(folder) == PRIVATE


def test_a_private_parent_is_named_and_the_campaign_can_move(stored, tracker, srv):
    opened = stored()
    tracker("advance 1d")
    before = tracker("export")
    message = tracker(f"share {GROUP}").err
    assert f"would keep the group {GROUP} out" in message
    assert f"tracker share {GROUP} --move DIR" in message
    assert modes(opened.folder) == PRIVATE
    assert f"tracker -c {srv}/Test" in tracker(f"share {GROUP} --move {srv}").out
    assert tracker("export") == tracker(f"export -c {srv}/Test") == before
    assert (modes(srv / "Test"), len(backups.listed(opened))) == (SHARED, 1)
    assert tracker("undo").status == 0


def test_a_move_never_overwrites(stored, tracker, srv):
    stored()
    (srv / "Test").mkdir()
    assert "that place is taken" in tracker(f"share {GROUP} --move {srv}").err
    assert 'no Unix group "no such"' in tracker("share 'no such'").err


@needs_root
def test_with_real_accounts_a_co_gm_gets_in_and_a_player_does_not(stored, srv, monkeypatch):
    backups.back_up(stored())  # Imports all that the children will need.
    monkeypatch.setattr(grp, "getgrnam", lambda _: SimpleNamespace(gr_gid=GMS))
    folder = in_child(lambda: campaigns.create(srv, document()).folder)

    def tip():
        opened = campaigns.find(srv, "Test")
        backups.back_up(opened)
        return edits.adjust_purse(opened, 5, "").events[0].account

    def share():
        return sharing.share(OpenCampaign(folder), "gms")

    def close():
        return sharing.make_private(OpenCampaign(folder))

    assert "it is private" in in_child(tip, CO_GM, [GMS])
    assert 'you are not in "gms"' in in_child(share, OWNER)
    assert in_child(share, OWNER, [GMS]) == folder
    assert in_child(tip, CO_GM, [GMS]) == f"uid {CO_GM}"
    assert "it is private" in in_child(tip, PLAYER)
    assert "only the campaign's owner" in in_child(close, CO_GM, [GMS])
    assert in_child(close, OWNER, [GMS]) is None
    assert "it is private" in in_child(tip, CO_GM, [GMS])
    assert in_child(
        lambda: all(b.after for b in backups.listed(OpenCampaign(folder))), OWNER, [GMS]
    )

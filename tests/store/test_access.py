"""A campaign is private until it is shared with a group."""

import grp
import os
import stat
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.accounts import CO_GM, OWNER, PLAYER, in_child, needs_root, open_folder
from tests.support import document
from tracker.actions import backups, campaigns, edits, players, sharing
from tracker.actions.opened import OpenCampaign
from tracker.store import database, folders

GMS, NEW_GMS, PLAYERS = 60_100, 60_101, 60_102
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


@pytest.fixture
def owned(stored, srv, tmp_path, monkeypatch):
    """The folder of a campaign of OWNER's. A group's name is its number."""
    opened = stored()  # These import all that the children will need.
    players.publish(opened, str(tmp_path / "board"))
    backups.restore(opened, str(backups.back_up(opened)))
    monkeypatch.setattr(grp, "getgrnam", lambda name: SimpleNamespace(gr_gid=int(name)))
    return in_child(lambda: campaigns.create(srv, document()).folder)


def share(folder, gid):
    return in_child(lambda: sharing.share(OpenCampaign(folder), str(gid)), OWNER, [GMS, NEW_GMS])


def close(folder):
    in_child(lambda: sharing.make_private(OpenCampaign(folder)), OWNER, [GMS])


def publish(folder, board, uid, groups=(GMS,)):
    return in_child(lambda: players.publish(OpenCampaign(folder), str(board))[0], uid, groups)


@needs_root
def test_a_campaign_closed_while_a_co_gm_has_it_open_is_private_until_it_is_shared(owned):
    share(owned, GMS)
    (opened := OpenCampaign(owned)).view()
    close(owned)
    assert "it is private" in in_child(opened.revision, CO_GM, [GMS])
    share(owned, GMS)
    assert in_child(opened.revision, CO_GM, [GMS]) == 1


@needs_root
@pytest.mark.parametrize("shared_first", [True, False])
def test_any_gm_can_publish_until_the_campaign_is_closed(owned, srv, shared_first, umask):
    board = srv / "new" / "board"
    steps = [lambda: publish(owned, board, OWNER), lambda: share(owned, GMS)]
    for step in reversed(steps) if shared_first else steps:
        step()
    assert publish(owned, board, CO_GM) == publish(owned, board, OWNER) == board

    def may(uid, *groups):
        ways = (board / "board.json", os.R_OK), (board, os.W_OK)
        return in_child(lambda: [os.access(*way) for way in ways], uid, groups)

    assert may(PLAYER) == [True, False]
    close(owned)
    assert may(CO_GM, GMS) == [True, False]


@needs_root
def test_a_folder_with_other_files_is_not_opened_to_the_group(owned, srv):
    share(owned, GMS)
    (home := srv / "home").mkdir()
    (home / ".profile").touch()
    home.chmod(0o755)
    os.chown(home, OWNER, OWNER)
    assert publish(owned, home, OWNER) == home
    assert stat.S_IMODE(home.stat().st_mode) == 0o755


@needs_root
def test_the_documented_board_for_one_group(owned, srv):
    page = (Path(__file__).parents[2] / "docs/server.md").read_text()
    for line in page.splitlines():
        if line.startswith("sudo install") and "/crew" in line:
            *_, mode, _, group, path = line.split()
            (made := srv / Path(path).relative_to("/srv/downtime")).mkdir()
            os.chown(made, 0, {"gms": GMS, "players": PLAYERS}[group])
            made.chmod(int(mode, 8))
    share(owned, GMS)
    board = srv / "crew/board"
    assert [publish(owned, board, gm, [GMS, PLAYERS]) for gm in (OWNER, CO_GM)] == [board] * 2
    for groups in ([], [PLAYERS]):
        read = in_child(lambda: os.access(board / "board.json", os.R_OK), PLAYER, groups)
        assert read == bool(groups)


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "said"),
    [
        (0o770, 0o660, f"shared with the group {GROUP}"),
        (0o750, 0o640, f"shared with the group {GROUP}"),
        (0o755, 0o644, "Every account can read Test"),
        (0o755, 0o600, "is private"),
        (0o2700, 0o660, "is private"),
    ],
)
def test_share_says_what_the_bits_allow(tracker, srv, folder_mode, file_mode, said):
    folder = campaigns.create(srv, document()).folder
    folder.chmod(folder_mode)
    (folder / "campaign.db").chmod(file_mode)
    assert said in tracker(f"share -c {folder}").out


@needs_root
def test_without_the_setgid_bit_new_files_are_still_the_groups(owned):
    share(owned, GMS)
    for folder in (owned, owned / "backups"):
        folder.chmod(0o770)
    made = in_child(lambda: backups.back_up(OpenCampaign(owned)), CO_GM, [GMS]).stat()
    assert (made.st_gid, stat.S_IMODE(made.st_mode)) == (GMS, 0o660)


@needs_root
def test_a_file_that_a_co_gm_restored_goes_to_a_new_group(owned):
    share(owned, GMS)
    saved = in_child(lambda: backups.back_up(OpenCampaign(owned)), CO_GM, [GMS])
    (file := owned / "campaign.db").write_bytes(b"junk" * 999)
    in_child(lambda: backups.restore(OpenCampaign(owned), saved.name).summary, CO_GM, [GMS])
    assert file.stat().st_uid == CO_GM
    assert share(owned, NEW_GMS) == owned

    def use():
        backups.restore(opened := OpenCampaign(owned), saved.name)
        return edits.adjust_purse(opened, 5, "").view.campaign.credits

    assert in_child(use, PLAYER, [NEW_GMS]) == 5
    assert "it is private" in in_child(use, CO_GM, [GMS])
    assert modes(owned) == SHARED


def test_a_write_that_waits_for_a_move_follows_it(stored, srv, monkeypatch):
    (opened := stored()).view()
    connected, connect = threading.Event(), database.connect

    def noting(*args):
        connection = connect(*args)
        connected.set()
        return connection

    writer = threading.Thread(target=edits.adjust_purse, args=(opened, 5, ""))
    with opened.transaction(write=True):
        monkeypatch.setattr(database, "connect", noting)
        writer.start()
        assert connected.wait(60)
        moved = folders.move(opened.database, srv)
    writer.join()
    assert OpenCampaign(moved).view().campaign.credits == 5


def test_a_move_is_on_the_disk_before_the_original_goes(stored, srv, monkeypatch):
    opened, synced = stored(), set()

    def note(handle):
        if not opened.folder.is_symlink():
            synced.add(os.fstat(handle).st_ino)

    monkeypatch.setattr(os, "fsync", note)
    moved = sharing.share(opened, GROUP, srv)
    assert {path.stat().st_ino for path in (srv, moved, *moved.rglob("*"))} <= synced


def test_what_a_killed_import_or_move_left_is_cleared_later(stored, saves, srv, tracker):
    stored()
    left = [saves / ".new-abcd1234/campaign.db", saves / ".moved-abcd1234/backups"]
    left += [srv / ".new-abcd1234/copy"]
    recent, foreign = saves / ".new-12345678/campaign.db", saves / ".new-abcdefgh/notes"
    for path in (*left, recent, foreign):
        path.mkdir(parents=True)
        if path != recent:
            os.utime(path.parent, (0, time.time() - 3601))
    assert tracker(f"share {GROUP} --move {srv}").status == 0
    assert [path for path in (*left, recent, foreign) if path.parent.exists()] == [recent, foreign]


def test_a_name_that_looks_like_a_number_is_found(stored, tracker):
    stored()
    assert tracker("new -- -5").status == 0
    assert tracker("status -c -5").out.startswith("-5")

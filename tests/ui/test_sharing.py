import grp
import os
import stat
from contextlib import asynccontextmanager

import pytest

from tests.accounts import open_folder
from tests.ui.driver import Driver, drive
from tracker.actions import campaigns, edits, players, recaps, sharing, wishes
from tracker.actions.opened import OpenCampaign
from tracker.players import board_file, inbox
from tracker.ui.board import BoardApp


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def advance(opened, by):
    edits.advance(opened, lambda campaign: edits.destination(campaign, by=by), auto=True)


async def test_the_players_screen_shows_no_secret_whatever_is_pressed_until_it_is_closed(kestrel):
    edits.add_job(
        kestrel, {"name": "Plot", "who": "Ada", "task": "other", "time": "1h", "secret": "yes"}
    )
    advance(kestrel, "1h")
    async with drive(kestrel) as gm:
        revision = kestrel.revision()
        await gm.keys("H")
        assert "under way" in gm.line_with("Rebuild the port drive")
        for keys in ("{end}", "3{end}k{enter}", "{escape}k", "4", "2", "{escape}nauR:?6"):
            await gm.keys(keys)
            assert "secrets hidden" in gm.lines[0]
            assert not [word for word in ("Plot", "Sabotaged", "rolled", "%") if word in gm.screen]
        assert kestrel.revision() == revision
        edits.adjust_purse(OpenCampaign(kestrel.folder, "ann"), 10**6, "bribe", secret=True)
        await gm.until("1,0")
        assert "bribe" not in gm.screen
        await gm.keys("H")
        assert "bribe" in gm.screen


async def test_the_cover_has_the_latest_lines_and_a_key_for_older_ones(stored, monkeypatch):
    monkeypatch.setattr("tracker.ui.forms.sharing.PlayersScreen.count", 2)
    opened = stored()
    for reason in ("first sale", "second sale", "third sale"):
        edits.adjust_purse(opened, 10, reason)
    async with drive(opened) as gm:
        await gm.keys("H4")
        await gm.until("o shows older lines")
        assert "second sale" in gm.screen
        assert "first sale" not in gm.screen
        await gm.keys("o")
        await gm.until("first sale")
        assert "older" not in gm.screen


async def test_publishing_asks_where_once(kestrel, tmp_path):
    async with drive(kestrel) as gm:
        await gm.keys("Pboard{enter}")
        assert "Published" in gm.screen
        advance(kestrel, "1d")
        await gm.until_seen()
        assert board_file.read(tmp_path / "board").clock == 8 * 3600
        await gm.keys("P{enter}")
        assert board_file.read(tmp_path / "board").clock == 32 * 3600


async def test_an_advance_that_the_gm_has_not_seen_is_not_published_unasked(kestrel, tmp_path):
    async with drive(kestrel) as gm:
        await gm.keys("Pboard")
        advance(OpenCampaign(kestrel.folder, "ann"), "1d")
        await gm.keys("{enter}")
        assert "ann got there first" in gm.screen
        assert not (tmp_path / "board").exists()


async def test_each_recap_goes_on_from_the_last(kestrel, tmp_path):
    advance(kestrel, "1d")
    async with drive(kestrel) as gm:
        for _ in range(2):
            await gm.keys("Rc")
            assert gm.app.clipboard == recaps.recap(kestrel).parts[0]
        advance(kestrel, "1d")
        await gm.keys("R")
        assert "day 2 to day 3" in gm.screen
        await gm.keys("fday 9{enter}")
        assert "after the" in gm.screen
        await gm.keys("day 2{enter}srecap.md{enter}")
        (part,) = recaps.recap(kestrel, "day 2").parts
        assert (tmp_path / "recap.md").read_text() == f"{part}\n"


async def test_a_long_recap_is_copied_a_part_at_a_time(stored):
    jobs = (
        f'{{ name = "{n} {"x" * 99}", who = "Bo", task = "other", time = "1m" }}' for n in range(25)
    )
    advance(opened := stored(f"jobs = [{', '.join(jobs)}]"), "1h")
    async with drive(opened) as gm:
        await gm.keys("R")
        for number, part in enumerate(recaps.recap(opened).parts, 1):
            assert f"part {number} of 2" in gm.screen
            await gm.keys("c")
            assert gm.app.clipboard == part


async def test_a_file_is_replaced_only_if_the_gm_says_so(kestrel, tmp_path):
    (old := tmp_path / "old.toml").write_text("mine")
    async with drive(kestrel) as gm:
        await gm.keys(":export{enter}old.toml{enter}")
        assert old.read_text() == "mine"
        await gm.keys("y{enter}")
        assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == (
            campaigns.export(kestrel),
            0o600,
        )
        await gm.keys(":csv{enter}j{enter}{enter}")
        assert "opening balance" in (tmp_path / "Kestrel-day-1-ledger.csv").read_text()


async def test_importing_more_names_each_problem_then_adds(kestrel, tmp_path):
    (more := tmp_path / "more.toml").write_text(
        'items = [{ name = "Lathe", hp = -1, size = "big" }]'
    )
    async with drive(kestrel) as gm:
        await gm.keys(":import more{enter}more.toml{enter}")
        assert '"-1"' in gm.screen
        assert '"big"' in gm.screen
        more.write_text('items = [{ name = "Lathe" }]')
        await gm.keys("{enter}")
        assert "Imported 1 item from more.toml" in gm.screen
        assert gm.stored.has_item("Lathe")


async def test_backing_up_and_restoring(kestrel):
    advance(kestrel, "1d")
    async with drive(kestrel) as gm:
        await gm.keys(":back up{enter}u")
        assert "day 1 08:00" in gm.lines[0]
        await gm.keys(":restore{enter}{enter}")
        assert "day 2 08:00" in gm.lines[0]


async def test_sharing_offers_the_move_and_a_blank_group_closes_it(kestrel):
    group = grp.getgrgid(os.getegid()).gr_name
    with open_folder() as srv:
        async with drive(kestrel) as gm:
            await gm.keys(f":share with{{enter}}{group}{{enter}}")
            assert "keep the group" in " ".join(gm.screen.replace("│", " ").split())
            await gm.keys(f"{srv}{{enter}}")
            assert sharing.shared_with(OpenCampaign(srv / "Kestrel")) == group
            await gm.keys(":share with{enter}{backspace}{enter}")
            assert sharing.shared_with(kestrel) == ""


async def test_the_board_waits_for_a_publication_and_follows_without_moving_the_cursor(
    kestrel, tmp_path
):
    edits.edit_item(kestrel, "Rover", {"name": "Rover [/b] 李", "note": "Line\n" * 30 + "The end"})
    app = BoardApp(tmp_path / "board")
    async with app.run_test(size=(80, 24)) as pilot:
        player = Driver(app, pilot)
        # The message starts with the folder's path, so it may wrap between any two words.
        await player.until("publish.")
        assert "nothing is published there yet" in " ".join(player.screen.replace("│", "").split())
        players.publish(kestrel, "board")
        await player.until("day 1 08:00")
        await player.keys("3jjj")
        advance(kestrel, "1d")
        players.publish(kestrel)
        await player.until("day 2 08:00")
        assert "─ Rover [/b] 李 ─" in player.screen
        await player.keys("{enter}{end}")
        assert "The end" in player.screen


@asynccontextmanager
async def on_the_board(opened, name):
    folder = players.publish(opened, "board", requests=True).folder
    app = BoardApp(folder, lambda words: inbox.send(folder, words, name), name)
    async with app.run_test(size=(80, 24)) as pilot:
        player = Driver(app, pilot)
        await player.until(opened.view().campaign.name)
        yield player


async def test_what_a_player_has_sent_waits_on_their_own_board_until_it_is_answered(
    kestrel, tmp_path
):
    async with on_the_board(kestrel, "Sam") as player:
        await player.keys("nlearn the banjo{enter}")
        await player.keys("nbuy a goat{enter}")
        assert "waiting" in player.line_with("learn the banjo")
        wishes.decline_request(kestrel, 2, "no room")
        players.publish(kestrel)
        await player.until("no room")
        assert "learn the banjo" in player.screen
        assert "banjo" not in (tmp_path / "board/board.json").read_text()
        wishes.decline_request(kestrel, 1, "too loud")
        players.publish(kestrel)
        await player.until("too loud")
        assert "banjo" not in player.screen and "goat" not in player.screen


@pytest.mark.parametrize(
    ("name", "opens_on"), [("sam", "Dee"), ("Cy", "Cy"), ("Nobody", "Mend"), ("", "Mend")]
)
async def test_the_board_opens_on_the_player_s_character(stored, name, opens_on):
    opened = stored('jobs = [{ name = "Mend", who = "Bo", task = "other", time = "1h" }]')
    edits.edit_character(opened, "Dee", {"player": "Sam"})
    async with on_the_board(opened, name) as player:
        await player.until(f"─ {opens_on} ─")


async def test_the_first_tab_has_open_jobs_only_and_a_key_explains_the_board(stored):
    opened = stored()
    for name, time in (("Sweep", "1h"), ("Paint", "9d")):
        edits.add_job(opened, {"name": name, "who": "Bo", "task": "other", "time": time})
    advance(opened, "2h")
    async with on_the_board(opened, "") as player:
        assert "Paint" in player.screen and "Sweep" not in player.screen
        await player.keys("8")
        assert "finished" in player.line_with("Sweep")
        await player.keys("?")
        assert "as the GM last published it" in player.screen and "Esc goes back" in player.screen
        await player.keys("{escape}")
        assert "Sweep" in player.screen


async def test_no_key_leads_out_of_the_board(kestrel, tmp_path):
    players.publish(kestrel, "board")
    app = BoardApp(tmp_path / "board")
    async with app.run_test(size=(80, 24)) as pilot:
        await Driver(app, pilot).until("day 1 08:00")
        for keys in ("", "{enter}"):
            await Driver(app, pilot).keys(keys + ":!{ctrl+p}{ctrl+z}")
            actions = {
                each.binding.action.partition("(")[0] for each in app.active_bindings.values()
            }
            others = {action for action in actions if not action.startswith(("scroll_", "page"))}
            assert others <= {
                "tab",
                "next_tab",
                "expand",
                "explain",
                "step",
                "request",
                "quit",
                "app.quit",
            }
            assert app.screen_stack == [app.board]

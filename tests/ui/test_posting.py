"""Posting the recap from the screens."""

import asyncio

import pytest

from tests.mock_discord import HANG, OK, Reply, long_campaign
from tests.ui.driver import drive
from tracker.actions import edits, players, posting, recaps
from tracker.players import board_file


async def test_five_keys_publish_and_post_from_the_digest(kestrel, discord, tmp_path):
    players.publish(kestrel, str(board := tmp_path / "board"))
    posting.keep_webhook(kestrel, discord.url)
    async with drive(kestrel) as gm:
        await gm.keys("a3d{tab}yes{enter}")
        assert "P Publish  R Recap" in gm.screen
        gm.presses = 0
        await gm.keys("P{enter}")
        assert gm.line_with("Published the board").startswith("│")
        await gm.keys("Rp")
        assert "Posted" in gm.screen and gm.presses <= 5
        assert board_file.read(board).clock == gm.stored.clock
    assert discord.texts == recaps.recap(kestrel).parts


async def test_the_webhook_is_asked_for_once_and_never_shown(stored, discord):
    parts = recaps.recap(opened := long_campaign(stored)).parts
    discord.script = [OK, Reply(500)]
    async with drive(opened) as gm:
        await gm.keys("Rpnonsense{enter}")
        assert "not a URL" in gm.screen and "nonsense" not in gm.screen
        await gm.paste(discord.url)
        assert "•••" in gm.screen and "of-the" not in gm.screen and "http" not in gm.screen
        await gm.keys("{enter}")
        assert "may or may not have arrived" in gm.screen
        await gm.keys("p")
        assert discord.texts == parts[:2] + parts[1:]
        await gm.keys("{escape}:webhook")
        assert "Post the recap" in gm.screen
        await gm.keys("{enter}none{enter}")
        assert not posting.has_webhook(opened)


async def test_the_screens_work_while_discord_is_slow(stored, discord):
    async def shown(text):
        async with asyncio.timeout(20):
            while text not in gm.screen:
                await asyncio.sleep(0.02)

    posting.keep_webhook(opened := long_campaign(stored), discord.url)
    discord.script = [OK, HANG]
    async with drive(opened) as gm:
        gm.send("Rp")
        await shown("Posting part 2 of")
        gm.send("{escape}a1d{enter}")
        await shown("Advanced from")
        discord.released.set()
        await gm.until("Posted parts 1 to")


async def test_the_mark_moves_once_every_part_is_copied(stored):
    opened = long_campaign(stored)
    async with drive(opened) as gm:
        await gm.keys("Rc{escape}")
        edits.adjust_purse(opened, 50, "a reward")
        recap = recaps.recap(opened, None)
        assert recap.start is None
        await gm.keys("Rn" + "c" * (len(recap.parts) - 1) + "Rc{escape}")
    edits.adjust_purse(opened, 50, "a second reward")
    assert recaps.recap(opened, None).start == recap.end


async def test_a_crash_does_not_print_the_url(kestrel, discord, monkeypatch, capsys):
    def crash(opened, url):
        raise RuntimeError("a fault")

    monkeypatch.setattr(posting, "keep_webhook", crash)
    with pytest.raises(RuntimeError):
        async with drive(kestrel) as gm:
            await gm.keys("Rp")
            await gm.paste(discord.url)
            await gm.keys("{enter}")
    printed = "".join(capsys.readouterr())
    assert "a fault" in printed and "/api/webhooks" not in printed

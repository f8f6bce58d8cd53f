"""Open screens, when the campaign is closed to this account or its disk fails."""

from tests.ui.driver import drive
from tracker.actions import edits
from tracker.actions.opened import OpenCampaign
from tracker.engine.errors import Refusal
from tracker.store import database


async def test_the_screens_say_that_it_is_private_and_recover(kestrel, monkeypatch):
    def kept_out(**_):
        raise Refusal(database.PRIVATE, str(kestrel.folder))

    async with drive(kestrel) as gm:
        with monkeypatch.context() as closed:
            closed.setattr(kestrel.database, "begin", kept_out)
            await gm.until("It is private")
            await gm.keys("12345671")
        await gm.until("can be read again")
        edits.adjust_purse(OpenCampaign(kestrel.folder, "ann"), 5, "tip")
        await gm.until("ann: Purse +5 cr")


async def test_an_action_on_a_failing_disk_is_shown_with_the_warning(kestrel):
    async with drive(kestrel) as gm:
        kestrel.database.warning = database.DISK_FAILING
        gm.app.act(edits.adjust_purse, 5, "tip")
        await gm.until("done and saved, but the disk is failing")

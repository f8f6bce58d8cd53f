import re

from tests.support import at
from tests.ui.driver import drive
from tests.ui.pictures import ROOT


async def test_the_keys_of_the_first_downtime_do_what_the_page_says(saves):
    page = (ROOT / "docs/first-downtime.md").read_text(encoding="utf-8")
    seen = ""
    async with drive(None, saves) as gm:
        for keys in re.findall(r"^\| `(.+?)` \|", page, re.MULTILINE):
            await gm.keys(keys)
            seen += gm.screen
        campaign, recap = gm.stored, gm.screen
    winch, hatch = campaign.jobs.values()
    # Two shifts, then half of a quarter of that.
    assert (winch.name, winch.result, winch.worked) == ("Repair Winch", "done", 18 * 3600)
    assert (hatch.result, campaign.item("Hatch").hp, campaign.credits) == ("done", 100, 1995)
    assert campaign.clock == at("day 8 08:00")
    assert campaign.character("Mara").skills["mechanics"].rating == 55
    assert "58 (typed) against 55: near miss" in seen and "Mechanics 55 → 57" in seen
    assert "Repair Winch" in recap

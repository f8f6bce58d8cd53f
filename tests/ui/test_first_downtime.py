import re

from tests.support import at
from tests.ui.driver import drive
from tests.ui.pictures import ROOT

KEYS_OR_PASTE = re.compile(
    r"^\| (?:Press|Type) ([^|]+) \||^```text\n(.*?)^```", re.MULTILINE | re.DOTALL
)
KEY = re.compile(r"`([^`]+)`|(Tab|Enter|Esc)")
NAMED_KEYS = {"Tab": "{tab}", "Enter": "{enter}", "Esc": "{escape}"}


def keys_in(words):
    return "".join(typed or NAMED_KEYS[name] for typed, name in KEY.findall(words))


async def test_the_first_downtime_says_what_happens(saves):
    page = (ROOT / "docs/first-downtime.md").read_text(encoding="utf-8")
    seen = ""
    async with drive(None, saves, size=(80, 40)) as gm:
        for keys, pasted in KEYS_OR_PASTE.findall(page):
            await (gm.keys(keys_in(keys)) if keys else gm.paste(pasted))
            seen += gm.screen
        campaign = gm.stored
        assert "▎ A gull had nested in the drum." in gm.screen
    winch, study, hatch, docks = (campaign.jobs[number] for number in range(1, 5))
    # Two shifts, then half of a quarter of that.
    assert (winch.name, winch.result, winch.worked) == ("Repair Winch", "done", 18 * 3600)
    assert (study.result, hatch.result, docks.cycles) == ("done", "done", 4)
    assert campaign.clock == at("day 31 08:00")
    assert "58 (typed) against 55: near miss" in seen

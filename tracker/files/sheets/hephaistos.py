"""A character that the Starfinder builder Hephaistos exports, as a sheet of one row."""

import json
from typing import Any

from tracker.engine.errors import Refusal
from tracker.engine.values.names import fold
from tracker.files.sheets.rows import Sheet, rows_from

KIT = "engineering kit"
OTHER_JSON = (
    "it is JSON, and the only JSON that is imported is a character from Hephaistos. "
    "For a Simple Calendar file, use `tracker calendar --from FILE`."
)


def read(text: str) -> Sheet:
    try:
        document = json.loads(text.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        raise Refusal("it looks like JSON, but is damaged or cut short. Export it again.") from None
    if not isinstance(document, dict) or document.get("type") != "character":
        raise Refusal(OTHER_JSON)
    cells = {"Name": document.get("name"), "Credits": document.get("credits")}
    for skill in listed_in(document, "skills"):
        if skill.get("ranks"):
            # Each profession is a skill of its own, with its trade as its `name`.
            name = " ".join(str(each) for each in (skill.get("skill"), skill.get("name")) if each)
            total = skill.get("total")
            if isinstance(total, int | float):
                # The sign marks the score as a d20 bonus.
                total = f"{total:+}"
            cells[f"{name} skill"] = total
            cells[f"{name} ranks"] = skill["ranks"]
    owned = (each for each in listed_in(document, "inventory") if each.get("quantity") != 0)
    if any(KIT in fold(str(each.get("name"))) for each in owned):
        cells["Tools"] = KIT
    values = ["" if value is None else str(value) for value in cells.values()]
    return Sheet(
        rows_from([(1, list(cells)), (2, values)]), lists_all_tools=False, has_only_bonuses=True
    )


def listed_in(document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    found = document.get(key) or []
    if not (isinstance(found, list) and all(isinstance(each, dict) for each in found)):
        raise Refusal("it is not a list as Hephaistos writes it. Export the character again.", key)
    return found

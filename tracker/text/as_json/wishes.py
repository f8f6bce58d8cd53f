"""The rows of a review as JSON."""

from contextlib import suppress

from tracker.engine.chat.wishes import Wish, WishKind
from tracker.engine.edits.wishes.settling import TriedWish
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values import comma_lists
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.clock import LAST_MOMENT
from tracker.engine.values.names import match
from tracker.text.as_json import Json
from tracker.text.wishes import warnings


def whole_number(text: str | None) -> int | None:
    digits = (text or "").replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 20 else None


def row_json(campaign: Campaign, outcome: TriedWish) -> Json:
    row = outcome.wish
    data: Json = {"kind": row.kind.value, "speaker": row.speaker or None, "words": row.words}
    if row.kind is WishKind.WITHDRAWN:
        return data | {"words": f"{row.words} {row.note}", "note": row.note}
    return data | (wish_json(campaign, outcome) if row.is_wish else {"note": row.note or None})


def wish_json(campaign: Campaign, outcome: TriedWish) -> Json:
    wish, values = outcome.wish, outcome.wish.values
    data: Json = {
        "status": "ready" if outcome.is_ready else "ask",
        "question": wish.question_text or None,
        "assumed": list(wish.assumed),
        "unused": wish.unused,
        "warnings": warnings(campaign, outcome),
        "who": values.get("who"),
        "name": values.get("name") or values.get("reason"),
        "secret": wish.is_set("secret") or outcome.is_secret,
        "uses": counts_json(values.get("uses", "")),
        "cost": whole_number(values.get("cost")),
        "pays": whole_number(values.get("pays")),
        "until_s": None,
    }
    if wish.adds_a_job or "purse" in values:
        data["purse"] = values.get("purse", PARTY_NAME)
    return data | (job_json(campaign, wish) if wish.adds_a_job else other_json(wish))


def other_json(wish: Wish) -> Json:
    values, target = wish.values, wish.target
    if wish.kind in (WishKind.BUY, WishKind.SELL):
        return {"stock": values.get("stock"), "count": whole_number(values.get("count"))}
    if wish.kind is WishKind.GIVE:
        flags = {flag: wish.is_set(flag) for flag in ("loan", "repay")}
        return {"credits": whole_number(values.get("credits")), "to": values.get("to"), **flags}
    if target is None:
        return {}
    helped = {"to": target.who or None} if wish.kind is WishKind.HELP else {}
    return {"task": target.task or None, "item": target.item or None, **helped}


def counts_json(text: str) -> dict[str, int | None]:
    """Typed counts of stock, such as `parts=2, fuel`, by name. A count that is dice is None."""
    pairs = (each.partition("=") for each in comma_lists.split(text))
    return {name.strip(): whole_number(count.strip() or "1") for name, _, count in pairs}


def job_json(campaign: Campaign, wish: Wish) -> Json:
    values, crew = wish.values, campaign.names("character")
    data: Json = {key: values.get(key) for key in ("task", "skill", "item", "patient", "teacher")}
    helpers = comma_lists.split(values.get("helpers", ""), crew)
    data["helpers"] = [match(name, crew) or name for name in helpers]
    dice = comma_lists.split(values.get("rolls", ""))
    data["rolls"] = [whole_number(die.strip()) for die in dice]
    data |= {flag: wish.is_set(flag) for flag in ("routine", "repeat")}
    with suppress(Refusal):
        time = JOB_TIME.read(values.get("time", ""), campaign.context)
        data["time_s"] = time if isinstance(time, int) else None
    with suppress(Refusal):
        data["until_s"] = LAST_MOMENT.read(values.get("until", ""), campaign.context)
    for name, count in list(counts_json(values.get("makes", "")).items())[:1]:
        data |= {"stock": name, "count": count or 1}
    return data

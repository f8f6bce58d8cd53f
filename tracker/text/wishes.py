"""Wishes in words and as JSON: what each would do, and what the GM should know first."""

from contextlib import suppress
from typing import Any

from tracker.engine.chat.wishes import Kind, Wish
from tracker.engine.edits.wishes import TriedWish
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values import comma_lists
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.fields import YES
from tracker.engine.values.names import keyword, match, spoken, title
from tracker.engine.values.reasons import Why
from tracker.text import jobs
from tracker.text.odds import likely_pay, percent

Phrase = tuple[str, str]
"""One part of a wish's description: a value's key, and the value in words."""
JOB_PHRASES = {
    "helpers": "with {}",
    "teacher": "taught by {}",
    "time": "{}",
    "dc": "DC {}",
    "points": "points {}",
    "rolls": "rolled {}",
    "makes": "makes {}",
    "uses": "uses {}",
    "design": "from the design {}",
    "cost": "costs {} cr",
    "pays": "pays {} cr",
    "purse": "{}'s purse",
}
FLAG_PHRASES = {"routine": "routine", "repeat": "until it works", "new_skill": "new skill"}
NEEDS_THE_GM = (Why.TOOL, Why.DESTROYED, Why.EXISTS, Why.DESIGN_FAULT, Why.RATING, Why.RANKS)
"""The reasons for which a job stays blocked however long it waits."""
NOT_WORDED = ("name", "who", "task", "skill", "item", "patient", "gm_note", "job")


def is_set(wish: Wish, flag: str) -> bool:
    return keyword(wish.values.get(flag, "no")) in YES


def purse_owner(purse: str) -> str:
    return "the party" if purse in ("", PARTY_NAME) else purse


def phrases(outcome: TriedWish) -> list[Phrase]:
    """A wish's description as (key, words) parts, so that a screen can mark the assumed values."""
    wish, values = outcome.wish, outcome.wish.values
    who = values.get("who", "?")
    if wish.kind in (Kind.BUY, Kind.SELL):
        found = [("count", f"{title(wish.kind)} {values.get('count', '?')}")]
        found.append(("stock", values.get("stock", "?")))
        if "price" in values:
            found.append(("price", f"{values['price']} cr each"))
        return [*found, ("purse", f"{purse_owner(values.get('purse', ''))}'s money")]
    if wish.kind is Kind.GIVE:
        if "loan" in values:
            verb = "lends"
        elif "repay" in values:
            verb = "repays"
        else:
            verb = "gives"
        receiver = purse_owner(values["to"]) if values.get("to") else "someone outside the crew"
        giver = (
            title(purse_owner(""))
            if values.get("purse") == PARTY_NAME
            else values.get("purse", "?")
        )
        amount = f"{values.get('credits', '?')} cr"
        return [("purse", f"{giver} {verb}"), ("credits", amount), ("to", f"to {receiver}")]
    if wish.adds_a_job:
        return job_phrases(wish)
    verb = {Kind.HELP: f"{who} helps on", Kind.CANCEL: "Cancel", Kind.FIRST: "Do first"}[wish.kind]
    return [("who", verb), ("job", target_text(outcome))]


def job_phrases(wish: Wish) -> list[Phrase]:
    values = wish.values
    found = [("who", values.get("who", "?")), ("task", spoken(values.get("task", "?")))]
    subject = next((key for key in ("item", "patient") if values.get(key)), "")
    if subject:
        found.append((subject, values[subject]))
    elif has_a_name_of_its_own(wish):
        found.append(("name", f"“{values.get('name', '')}”"))
    if values.get("skill"):
        found.append(("skill", title(values["skill"])))
    for key, value in values.items():
        if key in FLAG_PHRASES and is_set(wish, key):
            found.append((key, FLAG_PHRASES[key]))
        elif value and key not in (*NOT_WORDED, *FLAG_PHRASES):
            found.append((key, JOB_PHRASES.get(key, f"{key}={{}}").format(value)))
    is_paid = values.get("task") == "earn" or "pays" in values
    if is_paid and not values.get("purse"):
        found.append(("purse", "for the party"))
    if wish.target:
        found.append(("after", f"after {wish.target.who}'s job"))
    if wish.kind is Kind.FIRST:
        found.append(("first", "at the front"))
    return found


def has_a_name_of_its_own(wish: Wish) -> bool:
    """Whether the name of a wished-for job says more than its task, skill and stock do."""
    task, name = wish.values.get("task", ""), wish.values.get("name", "")
    return not (task in ("study", "training") or wish.values.get("makes") or name == title(task))


def target_text(outcome: TriedWish) -> str:
    target = outcome.wish.target
    if outcome.job:
        return outcome.job.label
    if target and target.task:
        return f"{target.who}'s {spoken(target.task)} {target.item}".strip()
    return outcome.wish.values.get("job", "?")


def line(outcome: TriedWish) -> str:
    """What a wish does, on one line. An assumed value has a ~ before it."""
    assumed = outcome.wish.assumed
    return " · ".join(f"~{text}" if key in assumed else text for key, text in phrases(outcome))


def warnings(campaign: Campaign, outcome: TriedWish) -> list[str]:
    """Sentences that warn the GM before they accept a wish.

    `campaign` is as the wish would leave it.
    """
    job = outcome.job
    if job is None:
        return []
    if outcome.wish.kind is Kind.CANCEL:
        forfeit = jobs.forfeit_text(campaign, job)
        return [forfeit] if forfeit and job.has_begun else []
    if not (outcome.wish.adds_a_job and job.is_open):
        return []
    found = jobs.warnings(campaign, job)
    block = projection.block_of(GameState(campaign), job)
    if block and block.why in NEEDS_THE_GM:
        found.append(f"It can't start: {block}.")
    return found


def prospects(campaign: Campaign, future: Campaign, outcome: TriedWish) -> str:
    """One line with the chance, due time and cost of the job that a wish adds, or blank.

    `future` is a copy of the campaign with its queue run forward.
    """
    job = outcome.job
    if job is None or not outcome.wish.adds_a_job:
        return ""
    if not job.is_open:
        return f"It would end now: {job.result}."
    odds = odds_of(campaign, job)
    if pay := likely_pay(campaign, job):
        parts = [f"pays {pay}"]
    else:
        parts = [percent(odds.p_done) if task_of(campaign, job).die.sides else "no roll"]
    if due := jobs.due(job, future, campaign):
        parts.append(f"due {due}")
    elif not job.order.routine:
        later = future.jobs[job.number]
        parts.append(f"no finish: {jobs.reason(GameState(future), later) or later.state}")
    if odds.mean_cost:
        parts.append(f"{odds.mean_cost:,.0f} cr")
    return " · ".join(parts)


def whole_number(text: str | None) -> int | None:
    digits = (text or "").replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 20 else None


def wish_json(campaign: Campaign, outcome: TriedWish) -> dict[str, Any]:
    wish, values = outcome.wish, outcome.wish.values
    data: dict[str, Any] = {
        "kind": wish.kind.value,
        "status": "ready" if outcome.is_ready else "ask",
        "question": outcome.question.text if outcome.question else None,
        "assumed": list(wish.assumed),
        "warnings": warnings(campaign, outcome),
        "speaker": wish.speaker or None,
        "words": wish.words,
        "who": values.get("who"),
    }
    if wish.adds_a_job:
        data |= job_json(campaign, wish)
    elif wish.kind in (Kind.BUY, Kind.SELL):
        data |= {"stock": values.get("stock"), "count": whole_number(values.get("count"))}
    elif wish.kind is Kind.GIVE:
        data |= {"credits": whole_number(values.get("credits")), "to": values.get("to")}
        data |= {"loan": "loan" in values, "repay": "repay" in values}
    elif target := wish.target:
        data |= {"task": target.task or None, "item": target.item or None}
        if wish.kind is Kind.HELP:
            data["to"] = target.who or None
    if wish.adds_a_job or "purse" in values:
        data["purse"] = values.get("purse", PARTY_NAME)
    return data


def job_json(campaign: Campaign, wish: Wish) -> dict[str, Any]:
    values = wish.values
    crew = campaign.names("character")
    data: dict[str, Any] = {
        key: values.get(key) for key in ("task", "skill", "item", "patient", "teacher")
    }
    helpers = comma_lists.split(values.get("helpers", ""), crew)
    data["helpers"] = [match(name, crew) or name for name in helpers]
    data["rolls"] = [
        whole_number(die.strip()) for die in comma_lists.split(values.get("rolls", ""))
    ]
    data |= {"routine": is_set(wish, "routine"), "repeat": is_set(wish, "repeat")}
    with suppress(Refusal):
        time = JOB_TIME.read(values.get("time", ""), campaign.context)
        data["time_s"] = time if isinstance(time, int) else None
    if made := comma_lists.split(values.get("makes", "")):
        name, _, count = made[0].rpartition("=")
        data |= {"stock": name or count, "count": whole_number(count) or 1}
    return data

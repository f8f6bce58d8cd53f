"""Wishes in words: what each would do, and what the GM should know first."""

from collections.abc import Callable, Iterator

from tracker.engine import present
from tracker.engine.chat.wishes import LESSONS, Wish, WishKind
from tracker.engine.edits.wishes.settling import TriedWish
from tracker.engine.english import credits_text
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.names import fold, spoken, title
from tracker.engine.values.reasons import Why
from tracker.text import jobs
from tracker.text.odds import likely_pay, percent

Phrase = tuple[str, str]
"""One part of a wish's description: a value's key, and the value in words."""
JOB_PHRASES = {
    "helpers": "with {}",
    "teacher": "taught by {}",
    "time": "{}",
    "until": "until {}",
    "dc": "DC {}",
    "points": "points {}",
    "rolls": "rolled {}",
    "makes": "makes {}",
    "uses": "uses {}",
    "design": "from the design {}",
    "cost": "costs {} cr",
    "pays": "pays {} cr",
    "note": "note “{}”",
    "new_tool": "is given the {}",
    "lay_up": "the patient is laid up for {}",
}
FLAG_PHRASES = {"routine": "routine", "repeat": "until it works", "new_skill": "new skill"}
WORDED_APART = (
    *("name", "who", "task", "skill", "item", "patient", "purse", "secret"),
    *("gm_note", "job", "again", "replace", "pay_rate", "cost_rate"),
)
NEEDS_THE_GM = (Why.TOOL, Why.DESTROYED, Why.EXISTS, Why.DESIGN_FAULT, Why.RATING, Why.RANKS)
"""The reasons for which a job stays blocked however long it waits."""


def purse_owner(purse: str) -> str:
    return "the party" if purse in ("", PARTY_NAME) else purse


def as_published(text: str) -> str:
    """Text that players will read, in the quotes that say so."""
    return f"“{text}”"


def trade_phrases(outcome: TriedWish) -> Iterator[Phrase]:
    wish, values = outcome.wish, outcome.wish.values
    yield "count", f"{title(wish.kind)} {values.get('count', '?')}"
    yield "stock", as_published(values["stock"]) if "stock" in values else "?"
    if "price" in values:
        yield "price", f"{values['price']} cr each"
    yield "purse", f"{purse_owner(values.get('purse', ''))}'s money"


def gift_phrases(outcome: TriedWish) -> Iterator[Phrase]:
    wish, values = outcome.wish, outcome.wish.values
    verb = "lends" if wish.is_set("loan") else "repays" if wish.is_set("repay") else "gives"
    giver = purse_owner(values.get("purse", ""))
    yield "purse", f"{giver[0].upper()}{giver[1:]} {verb}"
    yield "credits", f"{values.get('credits', '?')} cr"
    yield "to", f"to {purse_owner(values['to'])}" if "to" in values else "to an outsider"


def job_phrases(outcome: TriedWish) -> Iterator[Phrase]:
    wish, values = outcome.wish, outcome.wish.values
    yield "who", values.get("who", "?")
    yield from naming_phrases(wish)
    for key, value in values.items():
        if key in FLAG_PHRASES and wish.is_set(key):
            yield key, FLAG_PHRASES[key]
        elif value and key not in (*WORDED_APART, *FLAG_PHRASES):
            yield key, JOB_PHRASES.get(key, f"{key}={{}}").format(value)
    if values.get("purse"):
        yield "purse", f"{purse_owner(values['purse'])}'s purse"
    if wish.target:
        yield "after", f"after {wish.target.who}'s job"
    if wish.kind is WishKind.FIRST:
        yield "first", "at the front"
    for old in outcome.replaced:
        yield "replace", f"cancels {old.label}"


def naming_phrases(wish: Wish) -> Iterator[Phrase]:
    """A job's name, and then whatever the name doesn't say of its task, subject and skill."""
    values, name = wish.values, wish.values.get("name", "?")
    task = values.get("task", "?")
    yield "name", as_published(name)
    facts = {
        "task": spoken(task),
        "item": as_published(values.get("item", "")),
        "patient": values.get("patient", ""),
        "skill": title(values.get("skill", "")),
    }
    is_skill_implied = task not in ("check", "earn", *LESSONS)
    for key, text in facts.items():
        is_said = fold(text.strip("“”")) in fold(name) or (key == "skill" and is_skill_implied)
        if key in wish.assumed or not is_said:
            yield key, text


def other_job_phrases(outcome: TriedWish) -> Iterator[Phrase]:
    wish, target = outcome.wish, outcome.wish.target
    helps = f"{wish.values.get('who', '?')} helps"
    yield "who", {WishKind.CANCEL: "Cancel", WishKind.FIRST: "Do first"}.get(wish.kind, helps)
    if outcome.job:
        yield "job", outcome.job.label
    elif target and target.task and "job" not in wish.values:
        yield "job", f"{spoken(target.task)} {target.item}".strip() + f" ({target.who})"
    else:
        yield "job", wish.values.get("job", "?")


PHRASES: dict[WishKind, Callable[[TriedWish], Iterator[Phrase]]] = {
    WishKind.BUY: trade_phrases,
    WishKind.SELL: trade_phrases,
    WishKind.GIVE: gift_phrases,
}


def phrases(outcome: TriedWish) -> list[Phrase]:
    """A wish's description as (key, words) parts, so that a screen can mark the assumed values."""
    wish = outcome.wish
    worded = job_phrases if wish.adds_a_job else PHRASES.get(wish.kind, other_job_phrases)
    found = list(worded(outcome))
    if "reason" in wish.values:
        found.append(("reason", as_published(wish.values["reason"])))
    if wish.is_set("secret") or outcome.is_secret:
        found.append(("secret", "secret"))
    return found


def line(outcome: TriedWish) -> str:
    """What a wish does, on one line. An assumed value has a ~ before it."""
    assumed = outcome.wish.assumed
    return " · ".join(f"~{text}" if key in assumed else text for key, text in phrases(outcome))


def explanation(wish: Wish) -> list[tuple[str, str]]:
    """Each word or phrase of a row, with what it was taken for. Punctuation is left out."""
    stretches = ((wish.words[start:end], use) for start, end, use in wish.marks)
    return [
        (text, use or "unused")
        for text, use in stretches
        if use != "filler" or any(map(str.isalnum, text))
    ]


def warnings(campaign: Campaign, outcome: TriedWish) -> list[str]:
    """Sentences that warn the GM before they accept a wish.

    `campaign` is as the wish would leave it.
    """
    job = outcome.job
    if job is None:
        return []
    if outcome.wish.kind is WishKind.CANCEL:
        forfeit = jobs.forfeit_text(campaign, job)
        return [forfeit] if forfeit and job.has_begun else []
    if not (outcome.wish.adds_a_job and job.is_open):
        return []
    found = jobs.warnings(campaign, job)
    block = present.block_of(GameState(campaign), job)
    if block and block.why in NEEDS_THE_GM:
        found.append(f"It can't start: {block}.")
    return found


def prospects(campaign: Campaign, future: Campaign, outcome: TriedWish) -> str:
    """One line with the chance, due time and cost of a new job, or the total of a trade, or blank.

    `future` is a copy of the campaign with its queue run forward.
    """
    job = outcome.job
    if outcome.is_ready and outcome.wish.kind in (WishKind.BUY, WishKind.SELL):
        return credits_text(outcome.credits)
    if job is None or not outcome.wish.adds_a_job:
        return ""
    if not job.is_open:
        return f"It would end now: {job.result or job.state}."
    odds = odds_of(campaign, job)
    if pay := likely_pay(campaign, job):
        parts = [f"pays {pay}"]
    else:
        parts = [percent(odds.p_done) if task_of(campaign, job).die.sides else "no roll"]
    if not job.order.routine:
        due, later = jobs.due(job, future, campaign), future.jobs[job.number]
        why_not = "" if due else jobs.reason(GameState(future), later) or later.state
        parts.append(f"due {due}" if due else f"no finish: {why_not}")
    if odds.mean_cost:
        parts.append(f"{odds.mean_cost:,.0f} cr")
    return " · ".join(parts)

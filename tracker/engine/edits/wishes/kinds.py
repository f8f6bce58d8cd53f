"""What each kind of wish does, through the usual edits."""

from collections.abc import Callable, Sequence

from tracker.engine.chat.wishes import BESIDE_AN_ORDER, Wish, WishKind
from tracker.engine.edits import characters, jobs, purse, queue, read_value, skills, stock
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, open_job
from tracker.engine.model import Job
from tracker.engine.repairs import new_order
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import CREDITS, Integer
from tracker.engine.values.names import fold, keyword, match


def add_job(game: GameState, wish: Wish) -> Job:
    prepare_people(game, wish)
    values = {key: text for key, text in wish.values.items() if key not in BESIDE_AN_ORDER}
    if wish.target and "after" not in values:
        values["after"] = f"#{target_of(game, wish).number}"
    lookup = Lookup(game)
    job = jobs.enter(lookup, Job(new_order(lookup, values)))
    keep_the_order_said(game, job, wish.before)
    return job


def prepare_people(game: GameState, wish: Wish) -> None:
    """Add the skill, give the tool or lay up the patient, where the GM has agreed to that."""
    values = wish.values
    worker = game.campaign.character(values["who"], "who") if values.get("who") else None
    skill = values.get("skill", "")
    if worker and skill and wish.is_set("new_skill") and keyword(skill) not in worker.skills:
        score = skills.skill_type(game.campaign, skill, {"bonus": "0"}).score_key
        skills.revise_skill(game, worker.id, skill, {score: "0"}, "")
    if worker and "new_tool" in values:
        tools = join([*worker.tools, values["new_tool"]])
        characters.revise_character(game, worker.id, {"tools": tools}, "")
    if "lay_up" in values and "patient" in values:
        patient = game.campaign.character(values["patient"], "patient")
        if not patient.is_away(game.campaign.clock):
            characters.revise_character(game, patient.id, {"away": values["lay_up"]}, "")


def keep_the_order_said(game: GameState, job: Job, later: Sequence[int]) -> None:
    """Move a new job ahead of those that its worker asked for later, unless they have started."""
    for position, other in enumerate(game.campaign.open_jobs(), 1):
        is_theirs = other is not job and other.order.who == job.order.who
        if is_theirs and other.number in later and not other.has_begun and job.is_open:
            queue.move(game, job.number, position)
            return


def target_of(game: GameState, wish: Wish) -> Job:
    """The job that a wish is about: the one that the GM picked, or the one that was read."""
    campaign, target = game.campaign, wish.target
    if picked := wish.values.get("job"):
        number = picked.split()[0] if picked.startswith("#") else picked
        try:
            return open_job(game, number)
        except Refusal as refusal:
            raise Refusal(refusal.problems[0].cause, "job") from None
    for job in reversed(campaign.open_jobs()):
        if wish.request and is_secret_job(campaign, job) and not (target and target.number):
            # A secret job may look like the one that the request asked for.
            continue
        order = job.order
        found = campaign.name_of(order.who), order.task, fold(campaign.name_of(order.item))
        is_alike = target and found == (target.who, target.task, fold(target.item))
        if target and is_alike and target.number in (0, job.number):
            return job
    whose = f"{target.who}'s job" if target and target.who else "the job"
    raise Refusal(f"{whose} is not in the queue. Settle that first, or pick another.", "job")


def do_first(game: GameState, wish: Wish) -> Job:
    job = add_job(game, wish) if wish.adds_a_job else target_of(game, wish)
    queue.move(game, job.number, 1)
    return job


def cancel(game: GameState, wish: Wish) -> Job:
    job = target_of(game, wish)
    queue.cancel(game, job)
    return job


def add_helper(game: GameState, wish: Wish) -> Job:
    campaign, job = game.campaign, target_of(game, wish)
    helper, order = campaign.character(wish.values.get("who", ""), "who"), job.order
    if helper.id in order.helpers:
        return job
    helpers = [*map(campaign.name_of, order.helpers), helper.name]
    try:
        jobs.change_job(game, job, {"helpers": join(helpers)})
    except Refusal as refusal:
        job.order = order
        raise Refusal(f"{helper.name} can't help: {refusal.problems[0].cause}", "job") from None
    return job


def is_listed(game: GameState, wish: Wish) -> bool:
    return match(wish.values.get("stock", ""), game.campaign.names("stock")) is not None


def buy(game: GameState, wish: Wish) -> None:
    """Unlisted stock is listed when it is bought, and is secret if the purchase is."""
    name, count, price, payer = (wish.values.get(key, "") for key in TRADE_KEYS)
    secret = wish.is_set("secret")
    if not is_listed(game, wish):
        stock.add_stock(game, {"name": name, "price": price, "secret": secret})
    stock.buy(game, name, count, price, "", payer, secret=secret)


def sell(game: GameState, wish: Wish) -> None:
    """Unlisted stock is only income when it is sold."""
    name, count, price, payer = (wish.values.get(key, "") for key in TRADE_KEYS)
    if is_listed(game, wish):
        stock.sell(game, name, count, price, payer, secret=wish.is_set("secret"))
        return
    total = read_value(game, "count", Integer(1), count) * read_value(game, "price", CREDITS, price)
    enter_in_the_ledger(game, wish, total)


def give(game: GameState, wish: Wish) -> None:
    """Credits for someone outside the crew are an expense."""
    amount, giver, receiver, reason = (wish.values.get(key, "") for key in GIFT_KEYS)
    if not receiver:
        enter_in_the_ledger(game, wish, -read_value(game, "credits", CREDITS, amount))
        return
    loan, repay, secret = map(wish.is_set, ("loan", "repay", "secret"))
    purse.give(game, amount, giver, receiver, reason, loan=loan, repay=repay, secret=secret)


def enter_in_the_ledger(game: GameState, wish: Wish, credits: int) -> None:
    id = Lookup(game).purse(wish.values.get("purse", ""), "purse")
    purse.change_purse(game, id, credits, wish.values["reason"], secret=wish.is_set("secret"))


def usual_reason(game: GameState, wish: Wish) -> str:
    """The ledger's words for a wish that has none, or a blank if it needs none."""
    if wish.kind is WishKind.SELL and not is_listed(game, wish):
        # A request's own words are never published, and the ledger is.
        return "Sold goods" if wish.request else f"Sold {wish.values.get('stock', 'goods')}"
    is_spent = wish.kind is WishKind.GIVE and not wish.values.get("to")
    return "Paid outside the crew" if is_spent else ""


TRADE_KEYS = ("stock", "count", "price", "purse")
GIFT_KEYS = ("credits", "purse", "to", "reason")
CARRY_OUT: dict[WishKind, Callable[[GameState, Wish], Job | None]] = {
    WishKind.JOB: add_job,
    WishKind.FIRST: do_first,
    WishKind.CANCEL: cancel,
    WishKind.HELP: add_helper,
    WishKind.BUY: buy,
    WishKind.SELL: sell,
    WishKind.GIVE: give,
}
"""For each kind of wish, the function that carries it out and returns any job that it concerns."""

"""Adventures: setting out on one, and entering what it left behind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tracker.engine.edits import (
    characters,
    edit,
    items,
    purse,
    queue,
    read_reason,
    read_value,
    skills,
)
from tracker.engine.english import credits_text
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, named_or_usual
from tracker.engine.model import Adventure, Campaign, Character, JobState, Status, Stock
from tracker.engine.model.common import STOCK
from tracker.engine.model.events import About, Event, EventKind
from tracker.engine.resolution import tick, work
from tracker.engine.secrecy import is_secret
from tracker.engine.values.fields import CREDITS, NAME, Integer, TableOf
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Why, because

STOCK_COUNTS = TableOf(STOCK, Integer(1), bare="1")
PERCENT = Integer(0, 100)


def refuse_if_under_way(campaign: Campaign) -> None:
    if campaign.adventure and campaign.adventure.end > campaign.clock:
        end = campaign.context.moment(campaign.adventure.end)
        raise Refusal(f"an adventure is under way until {end}. Advance to its end first.")


def set_out(game: GameState, until: int, who: str | Sequence[int], name: str = "") -> None:
    """Start an adventure that lasts until a moment, and stop the work of those who go.

    The caller then moves the clock.
    """
    campaign = game.campaign
    refuse_if_under_way(campaign)
    going = tuple(named_or_usual(game, who, campaign.adventurers(), "who"))
    unseen = tuple(id for id in going if is_secret(campaign, id))
    name = read_value(game, "name", NAME, name) if name.strip() else ""
    game.log(
        EventKind.ADVENTURE,
        About.CAMPAIGN,
        went=going,
        unseen=unseen,
        seconds=until - campaign.clock,
        text=name,
        reason=because(Why.WENT, *map(campaign.name_of, going)),
        by_gm=True,
    )
    if game.auto:
        tick.take_defaults(game)
    jobs = campaign.open_jobs()
    working = [job for job in jobs if job.state is JobState.WORKING and not job.order.routine]
    campaign.adventure = Adventure(campaign.clock, until, going, name, secret=unseen == going)
    work.reconcile(game)
    # The jobs that have stopped go on first when their people are back.
    stopped = [job for job in working if job.state is JobState.QUEUED]
    queue.reorder(game, list({job.number: job for job in (*stopped, *jobs)}.values()))


@dataclass
class Aftermath:
    """An adventure's damage, wounds, loot, used stock and raises, as typed, by records' ids."""

    hit_points: Mapping[int, str] = field(default_factory=dict)
    """Each item's HP, or its damage as a negative number."""
    wounds: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """For each character, until when they are away and why."""
    credits: str = ""
    stock: str = ""
    """The loot: `parts=4, fuel=2`. Stock that is new is listed."""
    raises: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """The points for each character and skill."""
    split_among: Sequence[int] = ()
    """The ids of those who share the loot's credits equally. With none, the party keeps them."""
    ship_share: str = ""
    """What the party's purse keeps of the loot's credits before the split: `200`, or `25%`."""
    used: str = ""
    """The stock that was used up: `fuel=2, medkits`."""


@edit
def enter_aftermath(game: GameState, aftermath: Aftermath) -> None:
    """Apply an adventure's damage, wounds, loot, used stock and raises.

    Each problem is placed under `hp ID`, `wound ID`, `raise ID SKILL`, `credits`, `stock`,
    `ship_share`, `split` or `used`.
    """
    adventure = game.campaign.adventure
    problems = Problems()
    reason = adventure.name if adventure else ""
    for id, typed in aftermath.hit_points.items():
        with problems.at(f"hp {id}"):
            items.take_hit_points(game, id, typed, reason)
    for id, (away, why) in aftermath.wounds.items():
        with problems.at(f"wound {id}"):
            characters.revise_character(game, id, {"away": away, "away_for": why}, reason)
    logged = len(game.events)
    with problems.at():
        share_out_loot(game, aftermath, reason)
    with problems.at("used"):
        use_up_stock(game, aftermath.used, reason)
    keep_as_secret_as_the_adventure(game.campaign, game.events[logged:])
    for (id, skill), points in aftermath.raises.items():
        with problems.at(f"raise {id} {skill}"):
            skills.add_points(game, id, skill, points, reason=reason)
    problems.refuse_any()


def was_secret(campaign: Campaign) -> bool:
    """Whether players know nothing of the latest adventure."""
    adventure = campaign.adventure
    if adventure is None:
        return False
    return adventure.secret or all(is_secret(campaign, id) for id in adventure.who)


def sharers(campaign: Campaign) -> list[Character]:
    """Those who share the latest adventure's loot by default: who went, or stayed as they were away."""
    adventure = campaign.adventure
    if adventure is None:
        return campaign.usual_party()
    party = [] if was_secret(campaign) else campaign.usual_party()
    ids = {*adventure.who, *(each.id for each in party if each.is_away(adventure.start))}
    return [each for each in campaign.crew() if each.id in ids] or campaign.usual_party()


def keep_as_secret_as_the_adventure(campaign: Campaign, events: Sequence[Event]) -> None:
    """Tie these lines to the latest adventure, since they name it or tell of it."""
    for event in events:
        if campaign.adventure and event.text:
            event.went = campaign.adventure.who
        event.secret = event.secret or was_secret(campaign)


def share_out_loot(game: GameState, aftermath: Aftermath, reason: str) -> None:
    """Take the loot, and split what is left of its credits after the ship's share."""
    credits = take_loot(game, aftermath.credits, aftermath.stock, reason)
    with refusals_at("ship_share"):
        credits -= ship_share(aftermath.ship_share, credits)
    if credits and aftermath.split_among:
        with refusals_at("split"):
            purse.split(game, credits, aftermath.split_among, reason, is_loot=True)


def ship_share(typed: str, loot: int) -> int:
    """The credits that a typed sum or percentage of the loot comes to, rounded down."""
    typed = typed.strip()
    if typed.endswith("%"):
        percent: int = PERCENT.read(typed.removesuffix("%"))
        return loot * percent // 100
    share: int = CREDITS.read(typed) if typed else 0
    if share > loot:
        raise Refusal(f"{credits_text(share)} is more than the loot's {credits_text(loot)}.")
    return share


def use_up_stock(game: GameState, typed: str, reason: str) -> None:
    """Take typed stock away. Each kind has its own line, so that secret stock hides no other."""
    campaign = game.campaign
    counts = STOCK_COUNTS.read(typed, Lookup(game).context) if typed.strip() else {}
    for id, count in counts.items():
        stock = campaign.stock_line(campaign.name_of(id))
        if count > stock.count:
            raise Refusal(f"{count:,} is more than the {stock.count:,} {stock.name} in stock.")
        moved = game.transfer(game.move(Goods(0, {stock.id: -count})))
        game.log(EventKind.USED, About.CAMPAIGN, moved, text=read_reason(game, reason), by_gm=True)


def take_loot(game: GameState, credits: str, stock: str, reason: str) -> int:
    """Add typed loot to the party's purse and stock, and return its credits.

    Stock that a secret adventure brings for the first time is secret.
    """
    campaign = game.campaign
    amount = read_value(game, "credits", CREDITS, credits) if credits.strip() else 0
    with refusals_at("stock"):
        counts = STOCK_COUNTS.read(stock, Lookup(game).context) if stock.strip() else {}
    for id in counts:
        found = campaign.record(id)
        assert isinstance(found, Stock)
        if found.status is Status.REMOVED:
            raise Refusal(f"{found.name} has been removed. Name another.", "stock")
        if found.status is Status.PLANNED:
            found.status, found.auto_listed = Status.ACTIVE, False
            found.secret = found.secret or was_secret(campaign)
            campaign.put(found)
            game.log(EventKind.ADDED, found, reason=because(Why.FIRST_NAMED))
        if not was_secret(campaign):
            found.note_delivery(0)
    if loot := Goods(amount, counts):
        moved = game.transfer(game.move(loot))
        game.log(EventKind.LOOT, About.CAMPAIGN, moved, text=read_reason(game, reason), by_gm=True)
    return amount

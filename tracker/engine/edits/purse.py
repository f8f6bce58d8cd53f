"""Purses: income, expenses, corrections, and credits that pass from one purse to another."""

from collections.abc import Sequence

from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.english import counted, credits_text
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, named_or_usual
from tracker.engine.model import Campaign, Character, Debt, Ref
from tracker.engine.model.events import About, EventKind
from tracker.engine.values.fields import CREDITS, LARGEST_NUMBER, SIGNED_CREDITS, Integer
from tracker.engine.values.goods import PARTY, Goods
from tracker.engine.values.reasons import Reason, Why, because

Number = int | str
SOME_CREDITS = Integer(1, credits=True)


def refuse_past_limits(
    campaign: Campaign, purse: int, change: int, *, correction: bool = False
) -> None:
    """Refuse a change that would put a purse into debt, or past the largest number.

    A purse that is in debt already may be added to or corrected.
    """
    held = campaign.holder_of(purse).credits
    least = -LARGEST_NUMBER if held < 0 and (change > 0 or correction) else 0
    if change and not least <= held + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        raise Refusal(
            f"{change:+,} would make {campaign.purse_text(purse)} of {held:,} {bound}.", "amount"
        )


def change_purse(
    game: GameState,
    purse: int,
    change: int,
    reason: str,
    *,
    secret: bool = False,
    correction: bool = False,
) -> None:
    refuse_past_limits(game.campaign, purse, change, correction=correction)
    if change:
        moved = game.transfer(game.move(Goods(change, purse=purse)))
        text = read_reason(game, reason)
        game.log(
            EventKind.PURSE,
            About.CAMPAIGN,
            moved,
            text=text,
            secret=secret,
            correction=correction,
            by_gm=True,
        )


@edit
def adjust_purse(
    game: GameState,
    amount: Number,
    reason: str,
    *,
    purse: Ref = PARTY,
    secret: bool = False,
    spend: bool = False,
    correction: bool = False,
) -> None:
    """Enter income or an expense. Players see a `correction` as an adjustment, with no reason."""
    change = read_value(game, "amount", CREDITS if spend else SIGNED_CREDITS, amount)
    change_purse(
        game,
        Lookup(game).purse(purse, "purse"),
        -change if spend else change,
        reason,
        secret=secret,
        correction=correction,
    )


@edit
def set_purse(
    game: GameState, balance: Number, reason: str, *, purse: Ref = PARTY, secret: bool = False
) -> None:
    id = Lookup(game).purse(purse, "purse")
    held = game.campaign.holder_of(id).credits
    wanted = read_value(game, "amount", SIGNED_CREDITS if held < 0 else CREDITS, balance)
    change_purse(game, id, wanted - held, reason, secret=secret, correction=True)


def log_opening_balance(game: GameState, character: Character) -> None:
    if character.credits:
        moved = game.transfer(Goods(character.credits, purse=character.id))
        game.log(
            EventKind.PURSE,
            About.CAMPAIGN,
            moved,
            reason=Reason(Why.OPENING_BALANCE),
            correction=True,
        )


def pass_credits(
    game: GameState,
    amount: int,
    giver: int,
    receiver: int,
    why: Why,
    text: str = "",
    *,
    secret: bool = False,
) -> None:
    """Move credits between two purses. Each purse's ledger gets a line."""
    for change, purse, other in ((-amount, giver, receiver), (amount, receiver, giver)):
        moved = game.transfer(game.move(Goods(change, purse=purse)))
        game.log(
            EventKind.GAVE,
            About.CAMPAIGN,
            moved,
            other_purse=other,
            reason=Reason(why),
            text=text,
            secret=secret,
            by_gm=True,
        )


def add_debt(campaign: Campaign, who: int, to: int, credits: int, *, secret: bool) -> None:
    """Add to what purse `who` owes purse `to`. Debts both ways cancel out, if they are as secret."""
    owed = credits
    debts = []
    for debt in campaign.debts:
        if {debt.who, debt.to} == {who, to} and debt.secret == secret:
            owed += debt.credits if debt.who == who else -debt.credits
        else:
            debts.append(debt)
    if owed:
        debts.append(Debt(who, to, owed, secret) if owed > 0 else Debt(to, who, -owed, secret))
    campaign.debts = tuple(sorted(debts, key=lambda each: (each.who, each.to, each.secret)))


def pay_back(
    game: GameState, credits: int, debtor: int, creditor: int, text: str, *, secret: bool
) -> None:
    """Pay off debts, starting with the one that is as secret as the payment.

    Whatever goes to a secret debt is paid in secret, since a repayment would tell of the loan.
    """
    debts = game.campaign.debts_of(debtor, creditor)
    for debt in sorted(debts, key=lambda each: each.secret != secret):
        if paid := min(credits, debt.credits):
            credits -= paid
            add_debt(game.campaign, debtor, creditor, -paid, secret=debt.secret)
            is_hidden = secret or debt.secret
            pass_credits(game, paid, debtor, creditor, Why.REPAYMENT, text, secret=is_hidden)


@edit
def give_credits(
    game: GameState,
    amount: Number,
    giver: Ref = PARTY,
    receiver: Ref = PARTY,
    reason: str = "",
    *,
    loan: bool = False,
    repay: bool = False,
) -> None:
    """Move credits between two purses: as a gift, unless `loan` or `repay` is set."""
    give(game, amount, giver, receiver, reason, loan=loan, repay=repay)


def give(
    game: GameState,
    amount: Number,
    giver: Ref,
    receiver: Ref,
    reason: str,
    *,
    loan: bool,
    repay: bool,
    secret: bool = False,
) -> None:
    campaign = game.campaign
    lookup = Lookup(game)
    credits = read_value(game, "amount", SOME_CREDITS, amount)
    source, target = lookup.purse(giver, "from"), lookup.purse(receiver, "to")
    if source == target:
        raise Refusal(
            f"the credits would stay in {campaign.purse_text(source)}. Name another.", "to"
        )
    if loan and repay:
        raise Refusal("it is either a loan or a repayment. Choose one.", "loan")
    owed = campaign.owed(source, target)
    if repay and credits > owed:
        debtor, creditor = campaign.owner_text(source), campaign.owner_text(target)
        owes = f"only {credits_text(owed)}" if owed else "nothing"
        raise Refusal(f"{debtor} owes {creditor} {owes}. Give any more as a gift.", "amount")
    refuse_past_limits(campaign, source, -credits)
    refuse_past_limits(campaign, target, credits)
    text = read_reason(game, reason)
    if repay:
        pay_back(game, credits, source, target, text, secret=secret)
        return
    if loan:
        add_debt(campaign, target, source, credits, secret=secret)
    pass_credits(game, credits, source, target, Why.LOAN if loan else Why.GIFT, text, secret=secret)


@edit
def split_credits(
    game: GameState, amount: Number, among: str | Sequence[int] = "", reason: str = ""
) -> None:
    """Give equal shares from the party's purse, and leave the remainder there."""
    split(game, read_value(game, "amount", SOME_CREDITS, amount), among, reason)


def split(
    game: GameState, credits: int, among: str | Sequence[int], reason: str, *, is_loot: bool = False
) -> None:
    """Share out credits. Loot has only just come in, so it may leave a party in debt as it was."""
    people = named_or_usual(game, among, game.campaign.usual_party(), "among")
    if not is_loot:
        refuse_past_limits(game.campaign, PARTY, -credits)
    if credits < len(people):
        raise Refusal(
            f"{credits_text(credits)} is less than 1 each for {counted(len(people), 'character')}.",
            "amount",
        )
    for id in people:
        pass_credits(game, credits // len(people), PARTY, id, Why.SHARE, read_reason(game, reason))


def close_purse(game: GameState, character: Character) -> None:
    """Give the party the balance of a character who is being removed, and drop their debts."""
    campaign = game.campaign
    if character.credits > 0:
        pass_credits(game, character.credits, character.id, PARTY, Why.LEFT_BEHIND)
    elif character.credits < 0:
        pass_credits(game, -character.credits, PARTY, character.id, Why.LEFT_BEHIND)
    for debt in campaign.debts:
        if character.id in (debt.who, debt.to):
            add_debt(campaign, debt.who, debt.to, -debt.credits, secret=debt.secret)
            facts = campaign.owner_text(debt.who), campaign.owner_text(debt.to), debt.credits
            game.log(EventKind.DEBT_DROPPED, character, reason=because(Why.OWED, *facts))

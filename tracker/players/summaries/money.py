"""Each purse from its opening to its closing balance, with what came and went by kind."""

from collections import Counter
from collections.abc import Iterator

from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import Words, joined, listed, sentence, typed, words
from tracker.players.view import (
    PublicCharacter,
    PublicLine,
    PurseLine,
    PurseSummary,
    Sentence,
)
from tracker.text.goods import owner

PARTY, OTHER = "party", "other"
MOST_KINDS_TOLD = 8
LONGEST_KIND = 40
KINDS = {
    "bought": ("purchases", "purchases"),
    "sold": ("sales", "sales"),
    "loot": ("loot", "loot"),
    "share": ("share of the loot", "shares to the crew"),
    "gift": ("from {other}", "to {other}"),
    "loan": ("loan from {other}", "loan to {other}"),
    "repayment": ("repaid by {other}", "repaid to {other}"),
    "left_behind": ("left by {other}", "left to {other}"),
}
"""What a kind of line is called when it brings credits in, and when it takes them out."""
NAMED_BY_THEIR_REASON = ("scheduled", "purse", "loot")


def kind_of(line: PublicLine) -> str:
    if line.job:
        return line.job if line.credits > 0 else "job costs"
    if line.kind in NAMED_BY_THEIR_REASON and line.reason:
        return " ".join(line.reason.split())
    coming, going = KINDS.get(line.kind, (OTHER, OTHER))
    return (coming if line.credits > 0 else going).format(other=owner(line.other_name or ""))


def summary_of(name: str, opening: int, closing: int, log: list[PublicLine]) -> PurseSummary:
    """A purse's lines by kind, income first. What has a secret cause, or none, is "other"."""
    totals = Counter[tuple[str, bool]]()
    for line in log:
        if (kind := kind_of(line)) != OTHER:
            totals[kind, line.credits > 0] += line.credits
    lines = [PurseLine(kind, credits) for (kind, _), credits in totals.items()]
    lines.sort(key=lambda line: (line.credits < 0, -abs(line.credits)))
    return PurseSummary(name, opening, closing, with_the_rest(lines, closing - opening))


def with_the_rest(lines: list[PurseLine], change: int) -> tuple[PurseLine, ...]:
    rest = change - sum(line.credits for line in lines)
    return (*lines, PurseLine(OTHER, rest)) if rest else tuple(lines)


def party_purse(period: Period) -> PurseSummary:
    view = period.view
    return summary_of(PARTY, view.opening, view.credits, period.lines_of_purse[0])


def purse_of(period: Period, character: PublicCharacter) -> PurseSummary:
    lines = [] if character.npc else period.lines_of_purse[character.id]
    return summary_of(character.name, character.opening, character.credits, lines)


def changed_purses(period: Period) -> Iterator[PurseSummary]:
    purses = party_purse(period), *(purse_of(period, each) for each in period.view.characters)
    return (purse for purse in purses if purse.lines)


def balances(purse: PurseSummary) -> Words:
    """A purse in words. Its smallest kinds count as "other", so that the figures shown add up."""
    named = [line for line in purse.lines if line.what != OTHER]
    largest = sorted(named, key=lambda line: -abs(line.credits))[:MOST_KINDS_TOLD]
    shown = with_the_rest(
        [line for line in named if line in largest], purse.closing - purse.opening
    )
    lines = (
        words("{what} {sum:+,}", what=typed(cut(each.what)), sum=each.credits) for each in shown
    )
    template = "{opening:,} → {closing:,} cr ({lines})"
    return words(template, opening=purse.opening, closing=purse.closing, lines=joined(lines))


def cut(text: str) -> str:
    return text if len(text) <= LONGEST_KIND else f"{text[:LONGEST_KIND]}…"


def debts_of(period: Period, debtor: str) -> Words:
    """What a purse owes, as "Ada 30 cr and the party 5 cr". The party's name is blank."""
    return listed(
        words("{to} {credits:,} cr", to=typed(owner(debt.to)), credits=debt.credits)
        for debt in period.view.debts
        if debt.who == debtor
    )


def own_money(period: Period, character: PublicCharacter) -> Iterator[Sentence]:
    purse = purse_of(period, character)
    if purse.lines:
        yield sentence("Purse: {balances}.", balances=balances(purse))
    if debts := debts_of(period, character.name):
        yield sentence("Owes {debts}.", debts=debts)


def party_money(period: Period) -> Iterator[Sentence]:
    purse = party_purse(period)
    if purse.lines:
        yield sentence("Purse: {balances}.", balances=balances(purse))
    else:
        yield sentence("Purse: {credits:,} cr.", credits=purse.closing)
    if debts := debts_of(period, ""):
        yield sentence("The party owes {debts}.", debts=debts)

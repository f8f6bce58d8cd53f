"""What concerns the whole party: adventures, deadlines, the ship, the stock and the money."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tracker.engine.english import counted
from tracker.engine.values.clock import DAY
from tracker.players.summaries.money import party_money
from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import Words, joined, listed, name, sentence, typed, words
from tracker.players.view import PublicEntry, PublicItem, Section, Sentence
from tracker.text.goods import owner


def sections(period: Period) -> tuple[Section, ...]:
    return (
        Section("Ship and stock", (*items(period), *trades(period), *stock(period))),
        Section("The party's money", tuple(party_money(period))),
        Section("Coming up", tuple(coming(period))),
    )


def adventures(period: Period) -> Iterator[Sentence]:
    """The period's adventures and the deadlines that passed in it. A repeated one is told once."""
    last_time = {line.reason: line for line in period.log if line.kind == "deadline"}
    for line in period.log:
        if line.kind == "adventure":
            yield sentence(
                "{name} ({start} to {end}): {who}.",
                name=name(line.reason or "An adventure"),
                who=listed(map(typed, line.people)),
                start=period.when(line.at),
                end=period.when(line.at + line.worked),
            )
        elif last_time.get(line.reason) is line:
            broken = words(
                " Out of action on that day: {items}.", items=listed(map(typed, line.broken))
            )
            yield sentence(
                "There was a deadline on {day}: {text}.{broken}",
                text=name(line.reason.rstrip(".")),
                day=period.when(line.at),
                broken=broken if line.broken else (),
            )


def items(period: Period) -> Iterator[Sentence]:
    """The items that are new, that have something wrong, or that are whole with no job to say so."""
    worked_on = {job.item_id for job in period.view.jobs if period.has_ended(job)}
    untold = [item for item in period.view.items if item.id not in worked_on]
    if new := [item for item in untold if period.is_new(f"item {item.id}")]:
        yield sentence("New: {names}.", names=listed(name(item.name) for item in new))
    yield from damage(period)
    yield from made_whole(period, [item for item in untold if item not in new])
    yield from troubles(period)


def damage(period: Period) -> Iterator[Sentence]:
    for state in ("destroyed", "broken", "damaged"):
        if found := [item for item in period.view.items if item.state == state]:
            yield sentence(f"{state.capitalize()}: {{items}}.", items=listed(map(with_hp, found)))


def made_whole(period: Period, untold: list[PublicItem]) -> Iterator[Sentence]:
    changed = (item for item in untold if period.has_changed(f"item {item.id}"))
    if whole := [item for item in changed if item.state == "intact"]:
        yield sentence("At full HP: {names}.", names=listed(typed(item.name) for item in whole))


def troubles(period: Period) -> Iterator[Sentence]:
    for item in period.view.items:
        if item.conditions or item.faults:
            yield sentence("{item}: {troubles}.", item=name(item.name), troubles=troubles_of(item))


def with_hp(item: PublicItem) -> Words:
    template = "{name} ({hp:,}/{most:,} HP)" if item.hp else "{name}"
    return words(template, name=typed(item.name), hp=item.hp, most=item.max_hp)


def troubles_of(item: PublicItem) -> Words:
    faults = (
        words("a known fault" if each == "fault" else "a known fault ({what})", what=typed(each))
        for each in item.faults
    )
    return listed((*map(typed, item.conditions), *faults))


def counts(amounts: Iterable[tuple[str, int]]) -> Words:
    parts = (
        words("{count} {what}", count=f"{count:,}" if count else "no", what=typed(what))
        for what, count in amounts
    )
    return listed(parts, rest="other kinds")


def trades(period: Period) -> Iterator[Sentence]:
    for kind, template in (
        ("bought", "Bought {counts}."),
        ("sold", "Sold {counts}."),
        ("loot", "The loot included {counts}."),
    ):
        totals = Counter[str]()
        for line in period.log:
            if line.kind == kind:
                totals.update({each.name: abs(each.count) + each.missing for each in line.stock})
        if totals:
            yield sentence(template, counts=counts(totals.items()))


def stock(period: Period) -> Iterator[Sentence]:
    """What ran short, and today's counts if any has changed. Those that have come first."""
    moved = {each.name for line in period.log for each in line.stock}
    short = Counter[str]()
    for line in period.log:
        if line.kind == "scheduled":
            short.update({each.name: each.missing for each in line.stock})
    for what, count in (+short).items():
        yield sentence(
            "Ran out of {what}: there were {count:,} too few.", what=typed(what), count=count
        )
    every = period.view.stock
    changed = [e for e in every if e.name in moved or period.has_changed(f"stock {e.id}")]
    if changed:
        held = (*changed, *(each for each in every if each.count and each not in changed))
        yield sentence("Now in stock: {counts}.", counts=counts((e.name, e.count) for e in held))


def coming(period: Period) -> Iterator[Sentence]:
    """The deadlines, and the payments and deliveries that happen once, the soonest first."""
    view = period.view
    found: list[tuple[int, str, Words]] = [(each.at, each.text, ()) for each in view.deadlines]
    found += [(each.at, each.text, what_moves(each)) for each in view.schedule if not each.repeats]
    for at, text, goods in sorted(found, key=lambda each: each[0]):
        days = at // DAY - view.clock // DAY
        line = words(
            "{text}, on {day} ({left})",
            text=name(text.rstrip(".")),
            day=period.when(at),
            left=f"in {counted(days, 'day')}" if days > 0 else "today",
        )
        yield sentence("{line}.", line=joined([line, goods], ": "))


def what_moves(entry: PublicEntry) -> Words:
    template = (
        "{purse} receives {credits:,} cr" if entry.credits > 0 else "{purse} pays {credits:,} cr"
    )
    if entry.other is not None:
        template += " to {other}"
    purses = {"purse": typed(owner(entry.purse)), "other": typed(owner(entry.other_name or ""))}
    credits = words(template, credits=abs(entry.credits), **purses) if entry.credits else ()
    arriving = counts((each.name, each.count) for each in entry.stock if each.count > 0)
    leaving = counts((each.name, -each.count) for each in entry.stock if each.count < 0)
    return listed(
        [
            credits,
            words("{counts} will arrive", counts=arriving) if arriving else (),
            words("{counts} will be used", counts=leaving) if leaving else (),
        ]
    )

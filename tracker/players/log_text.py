"""The players' log in words. Each kind of line has a template or a function."""

from collections.abc import Callable
from dataclasses import replace

from tracker.engine.english import counted, credits_text, listed
from tracker.engine.values.clock import Context
from tracker.engine.values.fields import Change
from tracker.players.view import PublicGoods, PublicLine
from tracker.text.goods import GIVING, giving_text, moved_text, owner, purses_text, traded_text

Wording = Callable[[Context, PublicLine], str]


def sentence(context: Context, line: PublicLine) -> str:
    return WORDINGS.get(line.kind, plain("{subject}"))(context, line)


def goods_moved(moved: PublicGoods) -> str:
    """Credits and stock in words. Credits between two purses have no sign, as one of them gains."""
    if moved.other is None or not moved.credits:
        return moved_text(moved) + whose_purse(moved)
    own, other = owner(moved.purse), owner(moved.other_name or "")
    giver, receiver = (own, other) if moved.credits < 0 else (other, own)
    passed = f"{credits_text(abs(moved.credits))} from {giver} to {receiver}"
    return ", ".join(filter(None, (passed, moved_text(replace(moved, credits=0)))))


def whose_purse(moved: PublicGoods) -> str:
    return purses_text(moved.credits, moved.purse, moved.other_name) if moved.credits else ""


def change_text(change: Change) -> str:
    what = "HP" if change.what == "hp" else change.what
    if change.before:
        return f"{what} {change.before} → {change.after or 'none'}"
    return f"{what} {change.after}"


def with_details(text: str, line: PublicLine, *first: str) -> str:
    """A line's text, and after a colon whatever else the line holds."""
    details = [
        *first,
        *line.effects,
        *map(change_text, line.changes),
        f"{counted(line.lost_to_cap, 'point')} lost to the cap" if line.lost_to_cap else "",
        *(f"{fault} found" for fault in line.found),
        " ".join(line.reason.split()),
    ]
    return ": ".join(filter(None, (text, ", ".join(filter(None, details)))))


def plain(template: str) -> Wording:
    def worded(context: Context, line: PublicLine) -> str:
        text = template.format(
            who=line.who,
            people=listed(line.people, "and"),
            job=line.job,
            subject=line.item or line.job,
            worked=context.work_time(line.worked),
            purse=f"{line.purse}'s purse" if line.purse else "Purse",
            whose=whose_purse(line),
            credits=line.credits,
            cost=-line.credits,
            gains=moved_text(line, signed=False),
            goods=traded_text(line),
        )
        return with_details(text, line)

    return worded


def scheduled(_: Context, line: PublicLine) -> str:
    return f"{' '.join(line.reason.split())}: {goods_moved(line)}"


def deadline(_: Context, line: PublicLine) -> str:
    broken = f" (broken then: {listed(line.broken, 'and')})" if line.broken else ""
    return f"Deadline: {' '.join(line.reason.split())}{broken}"


def gained(_: Context, line: PublicLine) -> str:
    whose = f" ({line.purse}'s purse)" if line.purse and line.credits else ""
    if min((line.credits, *(each.count for each in line.stock))) < 0:
        return f"{line.job}: {moved_text(line)}{whose}"
    return f"{line.job} brought in {moved_text(line, signed=False)}{whose}"


def used(context: Context, line: PublicLine) -> str:
    return plain("{job} used {goods}" if line.job else "Used {goods}")(context, line)


def bought(context: Context, line: PublicLine) -> str:
    on_order = " (on order)" if any(each.missing for each in line.stock) else ""
    return plain(f"Bought {{goods}}{on_order} for {{cost:,}} cr{{whose}}")(context, line)


def cycled(context: Context, line: PublicLine) -> str:
    in_vain = " in vain" if line.kind == "cycle_failed" else ""
    text = f"{line.who} spent {context.work_time(line.worked)} on {line.job}{in_vain}"
    return with_details(text, line, goods_moved(line))


def gave(_: Context, line: PublicLine) -> str:
    return with_details(
        giving_text(line.kind, line.credits, line.purse, line.other_name or ""), line
    )


WORDINGS: dict[str, Wording] = {
    "started": plain("{who} started {job}"),
    "paid": plain("{job}: paid {cost:,} cr{whose}"),
    "attempted": plain("{who} made an attempt at {job}"),
    "finished": plain("{who} finished {job} in {worked}"),
    "failed": plain("{who} failed at {job} after {worked}"),
    "paused": plain("{job} was paused"),
    "resumed": plain("{job} was resumed"),
    "cancelled": plain("{job} was cancelled"),
    "assigned": plain("{who} took over {job}"),
    "retired": plain("{who} retired"),
    "returned": plain("{who} came out of retirement"),
    "skill": plain("{who}"),
    "purse": plain("{purse} {credits:+,} cr"),
    "adjustment": plain("{purse} adjusted by {credits:+,} cr"),
    "fault": plain("{subject}"),
    "used": used,
    "adventure": plain("{people} went on an adventure"),
    "loot": plain("Loot of {gains}"),
    "sold": plain("Sold {goods} for {credits:,} cr{whose}"),
    "scheduled": scheduled,
    "deadline": deadline,
    "gained": gained,
    "bought": bought,
    **dict.fromkeys(("cycled", "cycle_failed", "cut_short"), cycled),
    **dict.fromkeys(GIVING, gave),
}

"""The one-line label of an action, which its confirmation and the undo history show."""

from tracker.engine.english import credits_text, listed
from tracker.engine.model.events import Event, EventKind
from tracker.engine.values.reasons import Reason, Why
from tracker.text import events as wording


def action_label(events: list[Event]) -> str:
    by_gm = [event for event in events if event.by_gm] or events
    if not by_gm:
        return "Edited the campaign"
    main = next((event for event in by_gm if event.kind is EventKind.ADDED), by_gm[0])
    if main.reason == Reason(Why.SHARE):
        shares = [each for each in by_gm if each.kind is EventKind.GAVE and each.credits > 0]
        names = listed((each.purse_name for each in shares), "and")
        return f"Gave {names} {credits_text(shares[0].credits)} each"
    others = sum((each.kind, each.about) == (main.kind, main.about) for each in by_gm) - 1
    if others and main.kind in (EventKind.ADDED, EventKind.EDITED, EventKind.BOUGHT):
        return f"{wording.line(main)}, and {others:,} more"
    return wording.line(main)

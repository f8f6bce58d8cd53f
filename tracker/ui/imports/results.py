"""The wording of what an import would add or change, or of why it can't."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tracker.actions import imports
from tracker.actions.imports import Imported
from tracker.actions.opened import OpenCampaign, Report
from tracker.engine.english import listed
from tracker.engine.errors import Problem, Refusal
from tracker.engine.model.events import About, Event, EventKind
from tracker.engine.values.fields import Change
from tracker.files.sheets.columns import Choices
from tracker.files.sheets.sources import Source
from tracker.text import events as wording
from tracker.ui.imports.choosing import label_of
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import one_line

ROW_PLACE = re.compile(r"row (\d+)")


class Result(NamedTuple):
    headline: Text
    lines: Sequence[Text] = ()
    bad_rows: frozenset[int] = frozenset()
    can_import: bool = False
    needs_period: bool = False
    """Whether the GM has yet to say how often the wages are paid."""
    notes: Sequence[str] = ()


def headline(report: Report[Imported]) -> str:
    added, updated = report.value.added, report.value.updated
    parts = [
        f"{verb} {imports.counts_text(counts)}"
        for verb, counts in (("adds", added), ("updates", updated))
        if counts
    ]
    return wording.sentence(f"{listed(parts, 'and')}.")


def change_text(change: Change, *, is_new: bool) -> str:
    label = label_of(change.what) if change.what.isidentifier() else change.what
    if is_new:
        return f"{label} {change.after}"
    return f"{label} {change.before or 'none'} → {change.after or 'none'}"


def line_of(event: Event) -> Text:
    """The line for one event of an import: a new record's values, or a change's before and after."""
    is_new = event.kind is EventKind.ADDED
    mark = ("+ ", styles.GOOD) if is_new else ("~ ", styles.WARNING)
    if event.about is About.SCHEDULE:
        return Text.assemble(mark, one_line(wording.line(event)))
    name = event.job_name or event.item_name or event.who_name
    if event.kind is EventKind.PURSE and event.balance is not None:
        credits = f"Credits {event.balance - event.credits:,} → {event.balance:,}"
        return Text.assemble(mark, one_line(f"{event.purse_name}: {credits}"))
    if is_new:
        name = name or event.stock[0].name
    elif not (name and event.changes and event.kind is EventKind.EDITED):
        return Text.assemble(mark, one_line(wording.line(event)))
    values = [change_text(each, is_new=is_new) for each in wording.changes_of(event)]
    return Text.assemble(mark, one_line(f"{name}: {', '.join(values)}" if values else name))


def question(text: str) -> Result:
    return Result(Text(f"? {text}", styles.WARNING))


def refused(refusal: Refusal, source: Source) -> Result:
    lines = []
    bad_rows = set()
    for place, cause in refusal.problems:
        if place[:1] == (source.name,):
            place = place[1:]
        if place and (row := ROW_PLACE.match(place[0])):
            bad_rows.add(int(row[1]))
        text = one_line(wording.sentence(str(Problem(place, cause))))
        lines.append(Text.assemble(("! ", styles.BAD), text))
    return Result(Text("Nothing can be imported yet.", styles.BAD), lines, frozenset(bad_rows))


def dry_run(opened: OpenCampaign, source: Source, choices: Choices) -> Result:
    try:
        report = imports.add(opened, source, choices, dry_run=True)
    except imports.PeriodNeeded as needed:
        return question(f"{needed.QUESTION} Press enter to say.")._replace(needs_period=True)
    except Refusal as refusal:
        return refused(refusal, source)
    lines = [line_of(event) for event in report.events] or [Text("Nothing would change.")]
    title = Text(headline(report), styles.GOOD)
    return Result(title, lines, can_import=True, notes=report.value.results)

"""A wish as rows of text: the player's words on the left, and their reading on the right."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.console import Console
from rich.style import Style
from rich.text import Text

from tracker.actions.wishes import Preview, TriedWish
from tracker.engine.chat.wishes import Kind, Question, Wish
from tracker.engine.forecasting import projection
from tracker.text import wishes as wish_text
from tracker.ui.forms.review.values import MOST_CHOICES, shown_choice, takes_a_number
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import one_line

ASSUMED = Style(italic=True, color="magenta")
MARGIN = 3
GAP = 2
WORDS_SHARE = 0.4
LONGEST_UNBROKEN = 24
KEPT_SPACE = "\N{OPEN BOX}"
"""A stand-in for a space at which a line must not wrap. `wrap` turns it back into a space."""
_plain = Console()


class Reading(NamedTuple):
    outcome: TriedWish
    warnings: list[str]

    @property
    def is_talk(self) -> bool:
        return self.outcome.wish.kind is Kind.TALK

    @property
    def needs_the_gm(self) -> bool:
        return not self.is_talk and bool(self.outcome.question or self.warnings)


def readings_of(preview: Preview) -> list[Reading]:
    campaign = preview.game.campaign
    return [Reading(each, wish_text.warnings(campaign, each)) for each in preview.outcomes]


def prospects_of(preview: Preview) -> list[str]:
    """Each wish's chance, finish and cost. This runs the queue forward, so it may be slow."""
    campaign = preview.game.campaign
    future = projection.projected(campaign)
    return [wish_text.prospects(campaign, future, each) for each in preview.outcomes]


def sign_of(reading: Reading, *, is_held: bool) -> Text:
    if reading.is_talk:
        return Text(" ")
    if is_held:
        return Text("=", styles.QUIET)
    if reading.outcome.question:
        return Text("?", styles.WARNING + styles.STRONG)
    return Text("!", styles.BAD) if reading.warnings else Text("✓", styles.GOOD)


def words_of(wish: Wish, *, is_current: bool) -> Text:
    speaker = f"Request {wish.request.number}, {wish.speaker}" if wish.request else wish.speaker
    words = Text(style=styles.QUIET if wish.kind is Kind.TALK else styles.PLAIN)
    if speaker:
        words.append(f"{one_line(speaker)}: ", styles.ACCENT)
    words.append(one_line(wish.words), styles.STRONG if is_current else styles.PLAIN)
    return words


def reading_lines(reading: Reading, prospects: str) -> list[Text]:
    """The lines that say what a wish would do, followed by its question or odds, and warnings."""
    outcome = reading.outcome
    if reading.is_talk:
        return [Text("small talk", styles.QUIET)]
    phrases = [
        Text(f"~{one_line(text)}", ASSUMED) if key in outcome.wish.assumed else Text(one_line(text))
        for key, text in wish_text.phrases(outcome)
    ]
    lines = [unbroken(phrases, " · ")]
    if outcome.question:
        lines.append(Text(one_line(outcome.question.text), styles.WARNING))
    elif outcome.job and outcome.wish.adds_a_job:
        lines.append(Text(one_line(prospects) or "…", styles.GOOD))
    return lines + [Text(f"! {one_line(each)}", styles.WARNING) for each in reading.warnings]


def unbroken(parts: Sequence[Text], between: str) -> Text:
    """The parts joined into one line, which won't wrap inside a short part."""
    for part in parts:
        if part.cell_len <= LONGEST_UNBROKEN:
            part.plain = part.plain.replace(" ", KEPT_SPACE)
    return Text(between).join(parts)


def choices_line(question: Question, chosen: int | None) -> Text:
    """A question's choices on one line. They are numbered, unless the answer is itself a number."""
    choices = []
    for index, choice in enumerate(question.choices[:MOST_CHOICES]):
        label = one_line(shown_choice(question, choice))
        number = "" if takes_a_number(question) else f"{index + 1} "
        style = styles.CURSOR if index == chosen else styles.PLAIN
        choices.append(Text.assemble((number, styles.KEY), (label, style)))
    if len(question.choices) > MOST_CHOICES:
        choices.append(Text("…", styles.QUIET))
    return unbroken(choices, " · " if takes_a_number(question) else "  ")


def wrap(lines: Sequence[Text], width: int, most: int) -> list[Text]:
    rows = [row for line in lines for row in line.wrap(_plain, max(1, width))]
    for row in rows:
        row.plain = row.plain.replace(KEPT_SPACE, " ")
    if len(rows) > most:
        rows = rows[:most]
        rows[-1].rstrip()
        rows[-1].truncate(width - 1)
        rows[-1].append("…")
    return rows


def side_by_side(
    margin: Text, words: Text, reading: Sequence[Text], width: int, most: tuple[int, int]
) -> list[Text]:
    """A wish's screen rows, with the player's words on the left and their reading on the right.

    `most` limits the rows of the words and of the reading.
    """
    left = int((width - MARGIN) * WORDS_SHARE)
    right = width - MARGIN - left - GAP
    rows: list[Text] = []
    for said, read in zip_longest(wrap([words], left, most[0]), wrap(reading, right, most[1])):
        cell = said or Text()
        cell.truncate(left, pad=True)
        start = Text(" " * MARGIN) if rows else margin
        rows.append(Text.assemble(start, cell, " " * GAP, read or "", no_wrap=True))
    return rows

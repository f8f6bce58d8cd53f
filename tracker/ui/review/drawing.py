"""A row of the review as lines of text: the player's words, and under them what they will do."""

from collections.abc import Sequence
from itertools import product

from rich.console import Console
from rich.style import Style
from rich.text import Text

from tracker.engine.chat.wishes import Wish, WishKind
from tracker.text import wishes as wish_text
from tracker.ui.review import lessons
from tracker.ui.review.state import Row
from tracker.ui.review.value_keys import takes_a_number
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import one_line

ASSUMED = Style(italic=True, dim=True)
UNUSED = Style(color="yellow", bold=True, underline=True)
WITHDRAWN = Style(strike=True, dim=True)
SIGNS = {
    WishKind.UNREAD: Text("·", styles.WARNING + styles.STRONG),
    WishKind.WITHDRAWN: Text("×", styles.QUIET),
    WishKind.SETTLED: Text("✓", styles.QUIET),
    WishKind.TALK: Text(" "),
}
INDENT = 2
LEAST_ROOM_FOR_WORDS = 30
LEAST_ROOM_FOR_A_SPEAKER = 12
MOST_LINES_OF_WORDS = 2
WHOLE = 1000
"""A number of lines that is no limit."""
LONGEST_UNBROKEN = 24
KEPT_SPACE = "\N{OPEN BOX}"
"""A stand-in for a space at which a line must not wrap. `wrap` turns it back into a space."""
_plain = Console()


def sign_of(row: Row, *, is_held: bool) -> Text:
    if not row.is_wish:
        return SIGNS[row.outcome.wish.kind]
    if is_held:
        return Text("=", styles.QUIET)
    if row.question:
        return Text("?", styles.WARNING + styles.STRONG)
    return Text("!", styles.BAD) if row.warnings else Text("✓", styles.GOOD)


def words_of(wish: Wish) -> Text:
    """A row's speaker and words, with the words that weren't used marked where they stand."""
    speaker = f"Request {wish.request.number}, {wish.speaker}" if wish.request else wish.speaker
    words = Text(one_line(wish.words), WITHDRAWN if wish.kind is WishKind.WITHDRAWN else "")
    for start, end, use in wish.marks:
        if wish.is_wish and not use:
            words.stylize(UNUSED, start, end)
    # A header that is shown as a row has its speaker's name already.
    is_named = speaker and not (wish.words.startswith(speaker) and not wish.said)
    return Text.assemble((f"{one_line(speaker)}: " if is_named else "", styles.ACCENT), words)


def reading_of(row: Row) -> Text:
    assumed = row.outcome.wish.assumed
    phrases = []
    for key, value in wish_text.phrases(row.outcome):
        text = one_line(f"{value} {row.remarks[key]}" if key in row.remarks else value)
        phrases.append(Text(f"~{text}", ASSUMED) if key in assumed else Text(text))
    return unbroken(phrases, " · ")


def notes_on(row: Row) -> list[Text]:
    question = [row.question.text] if row.question else []
    hints = lessons.hint_on_points(row.outcome.wish) if row.warnings else []
    notes = [*question, *(f"! {each}" for each in row.warnings), *hints]
    return [Text(one_line(each), styles.WARNING) for each in notes]


def answers_line(row: Row, chosen: int | None) -> Text:
    """A row's answers, and its way out. They are numbered, unless the answer is itself a number."""
    is_numbered = not (row.question and takes_a_number(row.question))
    keys = [f"{number} " if is_numbered else "" for number in range(1, len(row.answers) + 1)]
    choices = list(zip(keys, (answer.label for answer in row.answers), strict=True))
    if row.question:
        choices.append(("" if row.wish.request else "x ", "skip"))
    texts = [
        Text.assemble(
            (key, styles.KEY), (one_line(label), styles.CURSOR if index == chosen else "")
        )
        for index, (key, label) in enumerate(choices)
    ]
    return unbroken(texts, "  " if is_numbered else " · ")


def indented(lines: Sequence[Text], width: int) -> list[Text]:
    return [Text.assemble(" " * INDENT, line) for line in wrap(lines, width - INDENT, WHOLE)]


def selected_lines(row: Row, prospects: str, choice: int, width: int) -> list[Text]:
    """The row under the cursor, with nothing left out."""
    words = words_of(row.outcome.wish)
    if not row.is_wish:
        return wrap([with_its_note(words, row.outcome.wish)], width, WHOLE)
    below = [reading_of(row), Text(one_line(prospects), styles.GOOD), *notes_on(row)]
    below.append(answers_line(row, choice if row.question else None))
    return wrap([words], width, WHOLE) + indented([each for each in below if each], width)


def typed_lines(row: Row, prospects: str) -> list[Text]:
    """How some words are read, for showing under them as they are typed."""
    if not row.is_wish:
        return [with_its_note(words_of(row.outcome.wish), row.outcome.wish)]
    notes = [row.outcome.wish.question_text, *(f"! {each}" for each in row.warnings)]
    lines = [
        Text(one_line(prospects), styles.GOOD),
        *(Text(one_line(each), styles.WARNING) for each in notes),
    ]
    return [reading_of(row), *filter(None, lines)]


def unselected_lines(row: Row, prospects: str, width: int) -> list[Text]:
    wish = row.outcome.wish
    if not row.is_wish:
        return remark_lines(wish, width)
    if not row.needs_the_gm:
        return ready_lines(words_of(wish), reading_of(row), prospects, width)
    words = wrap([words_of(wish)], width, MOST_LINES_OF_WORDS)
    # The marked words are their own question.
    notes = [] if wish.unused and not row.warnings else notes_on(row)
    return words + indented([reading_of(row), *notes], width)


def ready_lines(words: Text, reading: Text, prospects: str, width: int) -> list[Text]:
    """A ready wish in two lines. Its words are cut before its reading is, since each was used."""
    room_for_words = 2 * width - reading.cell_len - LONGEST_UNBROKEN
    if reading.cell_len + INDENT > width and room_for_words >= LEAST_ROOM_FOR_A_SPEAKER:
        start = wrap([words], room_for_words, 1)[0]
        return wrap([Text.assemble(start, " → ", reading)], width, WHOLE)
    lines = [*wrap([words], width, 1), *indented([reading], width)]
    parts = one_line(prospects).split(" · ")
    without_the_finish = [part for part in parts if not part.startswith("due ")]
    for odds, at in product((parts, without_the_finish), (-1, 0)):
        text = Text(" · ".join(odds), styles.GOOD)
        if lines[at].cell_len + len(text) + INDENT <= width:
            lines[at] = beside(lines[at], text, width)
            break
    return lines


def beside(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


def with_its_note(words: Text, row: Wish) -> Text:
    notes = {
        WishKind.UNREAD: ("  unread", styles.WARNING),
        WishKind.WITHDRAWN: (f"  taken back: {one_line(row.note)}", styles.PLAIN),
        WishKind.SETTLED: (f"  {one_line(row.note)}", ASSUMED),
    }
    return Text.assemble(words, notes.get(row.kind, ""))


def remark_lines(row: Wish, width: int) -> list[Text]:
    """A row that is no wish. Small talk and settled wishes are dimmed, and cut to one line."""
    words = words_of(row)
    if row.kind in (WishKind.UNREAD, WishKind.WITHDRAWN):
        return wrap([with_its_note(words, row)], width, WHOLE)
    words.stylize(styles.QUIET)
    note = with_its_note(Text(), row)
    return [
        Text.assemble(wrap([words], max(LEAST_ROOM_FOR_WORDS, width - note.cell_len), 1)[0], note)
    ]


def unbroken(parts: Sequence[Text], between: str) -> Text:
    """The parts joined into one line, which won't wrap inside a short part."""
    for part in parts:
        if part.cell_len <= LONGEST_UNBROKEN:
            part.plain = part.plain.replace(" ", KEPT_SPACE)
    return Text(between).join(parts)


def wrap(lines: Sequence[Text], width: int, most: int) -> list[Text]:
    rows = [row for line in lines for row in line.wrap(_plain, max(1, width))]
    for row in rows:
        row.plain = row.plain.replace(KEPT_SPACE, " ")
        row.rstrip()
    if len(rows) > most:
        rows = rows[:most]
        rows[-1].truncate(width - 1)
        rows[-1].append("…")
    return rows

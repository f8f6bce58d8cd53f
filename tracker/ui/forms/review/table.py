"""The review's list of wishes, with its cursor. Only the wishes in view are laid out."""

from rich.text import Text

from tracker.engine.chat.wishes import Wish
from tracker.ui.forms.review import rows
from tracker.ui.forms.review.rows import Reading
from tracker.ui.forms.review.wish_list import WishList
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Lines

MOST_ROWS_OF_WORDS = 3
MOST_ROWS_OF_READING = 6


class WishTable(Lines):
    DEFAULT_CSS = "WishTable { height: 1fr; }"

    def __init__(self, kept: WishList) -> None:
        super().__init__()
        self.kept = kept
        self.readings: dict[Wish, Reading] = {}
        """The listed wishes in their order, each as it was last previewed."""
        self.prospects: dict[Wish, str] = {}
        self.at = self.top = self.choice = 0
        self.in_view: list[int] = []
        """For each row of the screen, the index of its wish."""

    @property
    def wishes(self) -> list[Wish]:
        return list(self.readings)

    def go_to(self, index: int) -> None:
        self.at = max(0, min(index, len(self.readings) - 1))
        self.choice = 0

    def go_to_question(self, start: int) -> None:
        """Go to the next wish with a question, or else with a warning, or else to any wish."""
        found = [(index, *each) for index, each in enumerate(self.readings.items())]
        in_turn = [
            (index, reading)
            for index, wish, reading in found[start:] + found[:start]
            if not reading.is_talk and not self.kept.is_held(wish)
        ]
        in_turn.sort(key=lambda each: (not each[1].outcome.question, not each[1].warnings))
        self.go_to(in_turn[0][0] if in_turn else self.at)

    def rows_of(self, wish: Wish, width: int, height: int, *, is_current: bool) -> list[Text]:
        reading = self.readings[wish]
        lines = rows.reading_lines(reading, self.prospects.get(wish, ""))
        most = 1 if reading.is_talk else MOST_ROWS_OF_WORDS, MOST_ROWS_OF_READING
        if is_current:
            most = height, height
            if (question := reading.outcome.question) and question.choices:
                lines.append(rows.choices_line(question, self.choice))
        sign = rows.sign_of(reading, is_held=self.kept.is_held(wish))
        margin = Text.assemble(("›" if is_current else " ", styles.KEY), sign, " ")
        words = rows.words_of(wish, is_current=is_current)
        found = rows.side_by_side(margin, words, lines, width, most)
        if is_current:
            found[1:] = [
                Text.assemble(("│", styles.KEY), row[1:], no_wrap=True) for row in found[1:]
            ]
        return found

    def draw(self, width: int, height: int) -> None:
        wishes = self.wishes
        self.top = max(0, self.at - height, min(self.top, self.at - 1))
        laid: list[tuple[int, Text]] = []
        for index in range(self.top, len(wishes)):
            if index > self.at + 1 and len(laid) >= height:
                break
            found = self.rows_of(wishes[index], width, height, is_current=index == self.at)
            laid += [(index, row) for row in found]
            # The wish after the current one is kept in view too, where both fit.
            while index <= self.at + 1 and self.top < self.at and len(laid) > height:
                self.top += 1
                laid = [each for each in laid if each[0] >= self.top]
        # Room that is left at the end of the list goes to earlier wishes.
        while self.top and len(laid) < height:
            above = self.rows_of(wishes[self.top - 1], width, height, is_current=False)
            if len(above) + len(laid) > height:
                break
            self.top -= 1
            laid = [(self.top, row) for row in above] + laid
        self.in_view = [index for index, _ in laid[:height]]
        self.set(row for _, row in laid[:height])

    def out_of_view(self) -> str:
        below = len(self.readings) - 1 - max(self.in_view, default=0)
        counts = {"↑": self.top, "↓": below}
        return "  ".join(f"{arrow} {count} more" for arrow, count in counts.items() if count > 0)

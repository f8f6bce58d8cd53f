"""The review's rows on the screen. Only those in view are laid out."""

from rich.text import Text

from tracker.engine.chat.wishes import Wish
from tracker.ui.review import drawing
from tracker.ui.review.state import Review, Row
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Lines

MARGIN = 3


class WishTable(Lines):
    DEFAULT_CSS = "WishTable { height: 1fr; }"

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review = review
        self.prospects: dict[Wish, str] = {}
        self.top = 0
        self.in_view: list[int] = []
        """For each line of the screen, the index of its row."""

    def lines_of(self, row: Row, width: int, height: int) -> list[Text]:
        review, prospects = self.review, self.prospects.get(row.wish, "")
        is_current = row is review.row
        if is_current:
            lines = drawing.selected_lines(row, prospects, review.choice, width - MARGIN)
        else:
            lines = drawing.unselected_lines(row, prospects, width - MARGIN)
        if len(lines) > height:
            # The end of a row has its question, so the middle of its words gives way.
            lines[1 : len(lines) - height + 2] = [Text("…")]
        sign = drawing.sign_of(row, is_held=review.kept.is_held(row.wish))
        first = Text.assemble(("›" if is_current else " ", styles.KEY), sign, " ")
        later = Text("│  " if is_current else "   ", styles.KEY)
        margins = [first, *[later] * (len(lines) - 1)]
        return [Text.assemble(*each, no_wrap=True) for each in zip(margins, lines, strict=True)]

    def draw(self, width: int, height: int) -> None:
        rows, at = self.review.rows, self.review.at
        self.top = max(0, at - height, min(self.top, at - 1))
        laid: list[tuple[int, Text]] = []
        for index in range(self.top, len(rows)):
            if index > at + 1 and len(laid) >= height:
                break
            laid += [(index, line) for line in self.lines_of(rows[index], width, height)]
            # The row after the current one is kept in view too, where both fit.
            while index <= at + 1 and self.top < at and len(laid) > height:
                self.top += 1
                laid = [each for each in laid if each[0] >= self.top]
        laid = self.with_earlier_rows(laid, width, height)
        self.in_view = [index for index, _ in laid[:height]]
        whole = set(self.in_view) - {index for index, _ in laid[height:]}
        self.review.kept.seen.update(rows[index].wish for index in whole)
        self.set(line for _, line in laid[:height])

    def with_earlier_rows(
        self, laid: list[tuple[int, Text]], width: int, height: int
    ) -> list[tuple[int, Text]]:
        """Give the room that is left at the end of the list to the rows above."""
        while self.top and len(laid) < height:
            above = self.lines_of(self.review.rows[self.top - 1], width, height)
            if len(above) + len(laid) > height:
                break
            self.top -= 1
            laid = [(self.top, line) for line in above] + laid
        return laid

    def out_of_view(self) -> str:
        below = len(self.review.rows) - 1 - max(self.in_view, default=0)
        counts = {"↑": self.top, "↓": below}
        return "  ".join(f"{arrow} {count} more" for arrow, count in counts.items() if count > 0)

"""Which rows of the recap are in view, and which bullet has the cursor."""

from dataclasses import dataclass, field


@dataclass
class Scrolling:
    total: int = 0
    """How many rows the text has."""
    height: int = 1
    stops: list[range] = field(default_factory=list)
    """The rows of each bullet that the cursor can be on."""
    cursor: int = 0
    """An index into `stops`."""
    top: int = 0

    @property
    def rows_below(self) -> int:
        return max(0, self.total - self.top - self.height)

    def is_in_view(self, stop: int) -> bool:
        return self.top <= self.stops[stop].start < self.top + self.height

    def move_top(self, top: int) -> None:
        self.top = max(0, min(top, self.total - self.height))

    def fit(self, total: int, height: int, stops: list[range]) -> None:
        """Take the new measures of the text and the view. A cursor that was in view stays in view."""
        was_in_view = bool(self.stops) and self.is_in_view(self.cursor)
        self.total, self.height, self.stops = total, max(1, height), stops
        self.move_top(self.top)
        if was_in_view and stops:
            self.select(self.cursor)

    def select(self, stop: int) -> None:
        """Put the cursor on a bullet, and bring the bullet and the row above it into view."""
        self.cursor = stop
        rows = self.stops[stop]
        self.move_top(min(max(self.top, rows.stop - self.height), rows.start - 1))

    def scroll(self, rows: int) -> None:
        """Move the view. A cursor that leaves it goes to the nearest bullet that is in view."""
        self.move_top(self.top + rows)
        in_view = [stop for stop in range(len(self.stops)) if self.is_in_view(stop)]
        self.cursor = min(in_view, key=lambda stop: abs(stop - self.cursor), default=self.cursor)

    def step(self, direction: int) -> None:
        """Go to the next bullet, down for 1 and up for -1.

        If that is far off, or there is none, scroll instead, so that no text is passed unseen.
        """
        reach = max(1, self.height // 2)
        stop = self.cursor + direction
        if 0 <= stop < len(self.stops) and self.is_in_view(self.cursor):
            start = self.stops[stop].start
            if self.top - reach <= start < self.top + self.height + reach:
                self.select(stop)
                return
        self.scroll(direction * reach)

    def go_to_end(self, direction: int) -> None:
        self.cursor = max(0, len(self.stops) - 1) if direction > 0 else 0
        self.scroll(direction * self.total)

"""The filter of a list. The list follows each key."""

from typing import Any

from tracker.ui.dialogs.entries import Entry
from tracker.ui.dialogs.form import Form
from tracker.ui.panes.pane import Listing


class FilterForm(Form):
    DEFAULT_CSS = "FilterForm { align: center bottom; background: $background 0%; }"

    def __init__(self, listing: Listing[Any], entries: list[Entry]) -> None:
        """Each entry is named after the attribute of the listing that it sets."""
        values = {entry.name: getattr(listing, entry.name) for entry in entries}
        super().__init__(f"Filter: {listing.TITLE}", entries, lambda *_: None, values, verb="Keep")
        self.listing = listing
        self.least_rows = 2

    def changed(self) -> None:
        self.apply(self.values)

    def apply(self, values: dict[str, str]) -> None:
        for name, text in values.items():
            setattr(self.listing, name, text.strip())
        self.listing.rows, self.listing.cursor = (), 0
        self.listing.show()

    def saved(self, result: Any) -> None:
        super().action_close()

    def action_close(self) -> None:
        if self.values != self.original:
            self.apply(self.original)
        super().action_close()


def filter_rows(listing: Listing[Any], **named: list[str]) -> None:
    entries = [Entry("search", "Words that a row must have.", label="Text")]
    entries += [
        Entry(name, label="Character" if name == "who" else "").offer(options)
        for name, options in named.items()
    ]
    listing.tracker.open(FilterForm(listing, entries))

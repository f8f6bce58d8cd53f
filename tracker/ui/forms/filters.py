"""The filter of a list. The list follows each key."""

from typing import Any

from tracker.ui.dialogs.entries import Entry, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.panes.pane import Listing


class FilterForm(Form):
    DEFAULT_CSS = "FilterForm { align: center bottom; background: $background 0%; }"

    def __init__(self, listing: Listing[Any], entries: list[Entry]) -> None:
        heading = f"Filter: {listing.TITLE}"
        super().__init__(heading, entries, lambda *_: None, listing.terms, verb="Keep")
        self.listing = listing
        self.least_rows = 2

    def changed(self) -> None:
        self.apply(self.values)

    def apply(self, values: Values) -> None:
        self.listing.terms = {name: text.strip() for name, text in values.items()}
        self.listing.start_afresh()
        self.listing.show()

    def saved(self, result: Any) -> None:
        super().action_close()

    def action_close(self) -> None:
        if self.values != self.original:
            self.apply(self.original)
        super().action_close()


def filter_rows(listing: Listing[Any], **choices: list[str]) -> None:
    entries = [Entry("text", "Words that a row must have.")]
    entries += [Entry(name).offer(options) for name, options in choices.items()]
    listing.tracker.open(FilterForm(listing, entries))

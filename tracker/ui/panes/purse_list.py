"""The list of purses, and of who owes whom."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.engine.english import credits_text
from tracker.engine.model import Debt
from tracker.engine.values.goods import PARTY
from tracker.text import records as record_text
from tracker.text.purse import purse_title
from tracker.ui import forms
from tracker.ui.panes.pane import Listing
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

PurseOrDebt = int | Debt


class PurseList(Listing[PurseOrDebt]):
    TITLE = "Purses"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Enter income or an expense for this purse.", show=True),
    ]

    @property
    def purse(self) -> int:
        """The id of the purse under the cursor or, on a debt, of the debtor's purse."""
        purse = self.row.who if isinstance(self.row, Debt) else self.row or PARTY
        return self.campaign.purse_in_play(purse)

    def load(self) -> tuple[Sequence[PurseOrDebt], Sequence[Column]]:
        campaign = self.campaign
        holding = [each.id for each in campaign.characters.values() if each.credits]
        empty = [each.id for each in campaign.crew() if not each.credits]
        # Empty purses come last, so that they don't push the debts out of sight.
        rows: list[PurseOrDebt] = (
            [PARTY, *holding, *campaign.debts, *empty] if self.display else [PARTY]
        )
        self.heading = f"{self.TITLE} ({key_for('give')} give, {key_for('split')} split)"
        amounts = widest("", [f"{self.credits(row):,}" for row in rows], 14, right=True)
        return rows, (Column("", share=1), amounts, Column(""))

    def credits(self, row: PurseOrDebt) -> int:
        return row.credits if isinstance(row, Debt) else self.campaign.holder_of(row).credits

    def identity(self, row: PurseOrDebt) -> Hashable:
        return (row.who, row.to, row.secret) if isinstance(row, Debt) else row

    def cells(self, row: PurseOrDebt) -> Sequence[Cell]:
        campaign = self.campaign
        credits = self.credits(row)
        if isinstance(row, Debt):
            return (self.name_of(row), styles.WARNING), (f"{credits:,}", styles.WARNING)
        style = styles.BAD if credits < 0 else styles.PLAIN
        return campaign.name_of(row) or "Party", (f"{credits:,}", style)

    def name_of(self, row: PurseOrDebt) -> str:
        name_of = self.campaign.name_of
        if isinstance(row, Debt):
            owes = "secretly owes" if row.secret else "owes"
            return f"{name_of(row.who) or 'Party'} {owes} {name_of(row.to) or 'party'}"
        return purse_title(self.campaign, row)

    def facts(self, row: PurseOrDebt, room: int | None) -> list[Line]:
        if isinstance(row, Debt):
            return [
                f"{credits_text(row.credits)} is owed. Press {key_for('give')} on this row to repay it."
            ]
        return [
            f"It holds {credits_text(self.credits(row))}.",
            *record_text.debt_texts(self.campaign, row),
        ]

    def moved(self) -> None:
        super().moved()
        self.pane.follow_selection()

    def action_new(self) -> None:
        forms.purse.enter_sum(self.host, purse=self.purse)

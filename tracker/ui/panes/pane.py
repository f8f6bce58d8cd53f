"""What the tabs have in common: lists with their keys, and the detail of the current row."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from tracker.actions.subjects import Record
from tracker.engine.model import Debt, Named
from tracker.engine.model.events import Event
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import fold
from tracker.text import events as wording
from tracker.ui.host import HasHost, PaneHost
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, declared_keys, hints, key, name_keys
from tracker.ui.widgets.lines import Line, Panel, stamped
from tracker.ui.widgets.table import WIDE_FROM, Column, PanelTable

Row = TypeVar("Row")
L = TypeVar("L", bound="Listing[Any]")
WITHOUT_A_ROW = ("new", "lines", "requests", "filter", "view", "clear_filter")
RECENT_LINES = 30
LEAST_ROOM = 6
BORDER = 2
PADDING = 2
WIDEST_DIALOG_TEXT = 105
FILTER = key(
    "slash",
    "filter",
    "Filter",
    "Show only the rows with some text. Esc shows all again.",
    show=True,
)


class Listing(HasHost[PaneHost], PanelTable[Row]):
    """One of a tab's lists, with its own keys. Its actions work on the row under the cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "enter",
            "open",
            "Open",
            "Show all about this row, and what can be done with it.",
            show=True,
        ),
        key("escape", "clear_filter"),
    ]

    def __init_subclass__(cls, **options: Any) -> None:
        name_keys(cls, cls.__name__.removesuffix("List").lower())
        super().__init_subclass__(**options)

    def __init__(self, pane: "Pane") -> None:
        super().__init__()
        self.pane = pane
        self.terms: dict[str, str] = {}
        """The list's filter: the text in each field of the filter form."""

    @property
    def search(self) -> str:
        return self.terms.get("text", "")

    def load(self) -> tuple[Sequence[Row], Sequence[Column]]:
        raise NotImplementedError

    def name_of(self, row: Row) -> str:
        raise NotImplementedError

    def facts(self, row: Row, room: int | None) -> list[Line]:
        """The lines of a row's detail.

        `room` is the panel's height, or None in a dialog that scrolls.
        """
        raise NotImplementedError

    def detail_width(self, room: int | None) -> int:
        """The width of the lines of `facts`: in the detail, or with no `room` in a dialog."""
        if room is None:
            return min(WIDEST_DIALOG_TEXT, self.app.size.width - BORDER - 2 * PADDING - 1)
        return self.pane.detail_width

    def records_of(self, row: Row) -> Sequence[Record]:
        """The records that a row's menu is about."""
        return [row] if isinstance(row, Record) else []

    def in_menu(self, row: Row, action: str) -> bool:
        """Whether the row's menu lists an action. Its key works regardless, and says why not."""
        return True

    def select_job(self, number: int) -> None:
        """Put the cursor on the job with this number. Only a list of jobs does anything here."""

    def select(self, record: Named) -> None:
        self.point_at(lambda row: self.identity(row) == record.id)

    def key_hints(self) -> list[KeyHint]:
        return hints(declared_keys(type(self)))

    def show(self) -> None:
        self.fill(*self.load())
        self.set_class(not self.rows, "empty")

    def matches(self, *texts: str) -> bool:
        return all(word in fold(" ".join(texts)) for word in fold(self.search).split())

    def filtered(self, title: str) -> str:
        return f"{title} with “{self.search}” (esc: all)" if self.search else title

    def history(
        self, events: list[Event], *, sums: bool = False, about_one_job: bool = False
    ) -> list[Line]:
        lines: list[Line] = []
        for event in events:
            text = wording.line(event)
            if about_one_job:
                text = wording.without_job(event, text)
            lines.append(stamped(self.campaign.context.moment(event.at), text))
            if sums and event.roll and event.roll.check:
                lines.append(Text(f"    {wording.check_sum(event.roll.check)}", styles.QUIET))
        return lines

    def moved(self) -> None:
        if self.screen.focused is self:
            self.pane.current = self
        if self.pane.current is self:
            self.pane.show_detail()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.rows) or action in WITHOUT_A_ROW

    @property
    def chosen(self) -> Row:
        return self.rows[self.cursor]

    def action_open(self) -> None:
        from tracker.ui.dialogs.menus import DetailDialog, MenuAction

        row = self.chosen
        identity = self.identity(self.chosen)
        name = self.name_of(row)

        def run(binding: Binding) -> None:
            # Another GM may have taken the row away while the dialog was open.
            if self.point_at(lambda each: self.identity(each) == identity):
                self.host.run_key(binding, self)
            else:
                self.host.say(f"{name} is no longer in this list.", problem=True)

        actions = [
            MenuAction.of(each, run)
            for each in declared_keys(type(self))
            if each.action not in ("open", *WITHOUT_A_ROW) and self.in_menu(row, each.action)
        ]
        self.host.open(DetailDialog(name, self.facts(row, None), actions, self.records_of(row)))

    def action_filter(self) -> None:
        self.ask_filter()

    def ask_filter(self, **choices: list[str]) -> None:
        from tracker.ui.dialogs.form import FilterForm

        def apply(values: dict[str, str]) -> None:
            self.terms = {name: text.strip() for name, text in values.items()}
            self.reset()
            self.show()

        self.host.open(FilterForm(self.TITLE, choices, self.terms, apply))

    def action_clear_filter(self) -> None:
        self.terms = {}
        self.pane.use(self.pane.listings[0])
        self.show()


class Detail(Panel):
    DEFAULT_CSS = """
    Detail { height: 40%; min-height: 7; max-height: 20; }
    .wide Pane Detail#detail { dock: right; width: 40%; height: 100%; max-height: 100%; }
    """
    SCOPED_CSS = False

    def __init__(self, redraw: Callable[[], None]) -> None:
        super().__init__(more="enter shows all", id="detail")
        self.redraw = redraw

    def on_resize(self) -> None:
        self.redraw()


class Pane(HasHost[PaneHost], Vertical, inherit_bindings=False):
    """A tab: its lists and the current row's detail. A subclass's docstring is the tab's help."""

    LISTINGS: ClassVar[tuple[type[Listing[Any]], ...]]

    def __init__(self) -> None:
        super().__init__()
        self.listings = [each(self) for each in self.LISTINGS]
        self.current = self.listings[0]
        self.detail = Detail(self.show_detail)

    def compose(self) -> ComposeResult:
        yield from self.listings
        yield self.detail

    @property
    def wide(self) -> bool:
        """Whether the detail is beside the lists. The screen then has the class `wide`."""
        return self.app.size.width >= WIDE_FROM

    @property
    def list_width(self) -> int:
        """The inner width of a full-width list, worked out from the terminal's size before layout."""
        width = self.app.size.width
        return width - (width * 2 // 5 if self.wide else 0) - BORDER

    @property
    def detail_width(self) -> int:
        width = self.app.size.width
        return (width * 2 // 5 if self.wide else width) - BORDER - PADDING

    @property
    def purse(self) -> int:
        """The id of the purse that a form about money fills in when it is opened from this tab."""
        return PARTY

    @property
    def debt(self) -> Debt | None:
        """The debt under the cursor, if any. The Give form then opens as its repayment."""
        row = self.current.row
        return row if isinstance(row, Debt) else None

    def listing(self, kind: type[L]) -> L:
        return next(each for each in self.listings if isinstance(each, kind))

    def enter(self) -> None:
        """Focus and redraw the tab, when the GM switches to it."""
        self.screen.set_focus(self.current)
        self.show()

    def step(self, by: int) -> None:
        """Move the focus to the tab's next visible list, or with -1 to the previous one."""
        shown = [each for each in self.listings if each.display or each is self.current]
        self.use(shown[(shown.index(self.current) + by) % len(shown)])

    def use(self, listing: L) -> L:
        self.current = listing
        self.screen.set_focus(listing)
        self.show_detail()
        return listing

    def show(self) -> None:
        """Reload each of the tab's lists from the campaign."""
        for listing in self.listings:
            listing.show()

    def show_projection(self) -> None:
        """Called when the app has new due times and notices, for a tab that shows them to redraw."""

    def select_purse(self, purse: int) -> None:
        """Put the cursor on this purse. Only a tab that lists purses does anything here."""

    def follow_selection(self) -> None:
        """Called when the cursor moves in a list that decides what the tab's other panels show."""

    def show_detail(self) -> None:
        listing = self.current
        if listing.row is None:
            self.detail.set([Text("Nothing to show yet.", styles.QUIET)], "Detail")
        else:
            room = self.detail.size.height or LEAST_ROOM
            self.detail.set(listing.facts(listing.row, room), listing.name_of(listing.row))

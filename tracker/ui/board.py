"""The players' board. It draws the players' view and nothing else, and no key leads out of it."""

import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, VerticalScroll
from textual.screen import Screen

from tracker.engine.english import printable
from tracker.engine.errors import Refusal
from tracker.players import board_file, board_text
from tracker.players.accounts import account_of
from tracker.players.board_text import Row, Section
from tracker.players.sent import SentRequests
from tracker.players.view import PublicView
from tracker.ui.base import BaseApp
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyBar, KeyHint, declared_keys, hints, key, numbered
from tracker.ui.widgets.lines import Line, Lines, fit, set_title
from tracker.ui.widgets.pictures import labelled
from tracker.ui.widgets.table import WIDE_FROM, Cell, Column, PanelTable, widest

POLL_SECONDS = 0.5
CHARACTERS, REQUESTS = map(board_text.TITLES.index, ("Characters", "Requests"))
TAB_CONTENTS = {
    "Jobs": "the work that is queued or under way",
    "Characters": "what each is doing, and their skills and purse",
    "Items": "the state of the crew's gear, as far as you know",
    "Log": "what has happened, newest first",
    "Stock": "supplies and their prices",
    "Schedule": "deadlines, and coming payments and deliveries",
    "Requests": "the GM's answers, and what you have just sent",
    "Ended": "jobs that are finished, failed or cancelled",
}
EXPLANATION: tuple[Line, ...] = (
    "This is what the crew knows of its downtime, as the GM last published it.",
    "",
    *(
        labelled(f"{number} {title}", TAB_CONTENTS[title], width=14)
        for number, title in enumerate(board_text.TITLES, 1)
    ),
    "",
    "A digit or Tab picks a tab, the arrows pick a row, and Enter opens the row.",
    "",
    "If the GM takes requests, n sends one. Use your own words, such as:",
    "    I'll fix the pump, 4 hours, and then study medicine for a day",
    "Others see the answer and the job's name, and not your message.",
    "",
    "Esc goes back.",
)


class BoardTable(PanelTable[Row]):
    def __init__(self, moved: Callable[[], None]) -> None:
        super().__init__()
        self.on_move = moved
        self.empty = "Reading the campaign…"

    def cells(self, row: Row) -> Sequence[Cell]:
        return row.cells

    def identity(self, row: Row) -> Hashable:
        return row.cells[:2]

    def moved(self) -> None:
        self.on_move()

    def show(self, section: Section, width: int) -> None:
        *heads, last = section.heads
        most = width // 3 + 2
        columns = [
            widest(head, [row.cells[n] for row in section.rows], most)
            for n, head in enumerate(heads)
        ]
        spare = width - len(last) - len(columns) - 3
        while sum(column.width for column in columns) > max(spare - 8, 0):
            n = max(range(len(columns)), key=lambda n: columns[n].width)
            columns[n] = columns[n]._replace(width=columns[n].width - 1)
        padded = [column._replace(width=column.width + 1) for column in columns]
        self.fill(section.rows, [*padded, Column(last, share=1)])


class BoardScreen(Screen[None], inherit_bindings=False):
    """The screen of the players' view: a tab for each list, and the current row's detail."""

    DEFAULT_CSS = """
    BoardScreen #title, BoardScreen KeyBar { height: 1; padding: 0 1; background: $panel; }
    BoardScreen #message { padding: 0 1; min-height: 0; }
    BoardScreen VerticalScroll {
        height: 35%; min-height: 7; padding: 0 1; border: round $foreground 25%;
        border-title-color: $foreground; border-title-style: bold; scrollbar-size-vertical: 1;
    }
    BoardScreen VerticalScroll:ansi { border: round ansi_default; }
    BoardScreen VerticalScroll:focus {
        border: round $primary; border-title-color: $primary; border-title-style: bold reverse;
    }
    BoardScreen #panels { height: 1fr; }
    BoardScreen.wide #panels { layout: horizontal; }
    BoardScreen.wide VerticalScroll { width: 40%; height: 1fr; }
    BoardScreen.expanded BoardTable { display: none; }
    BoardScreen.expanded VerticalScroll { width: 1fr; height: 1fr; }
    """
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(str(number + 1), f"tab({number})") for number in range(len(board_text.TITLES))),
        key("tab,right", "next_tab(1)", "Next tab", show=True),
        key("shift+tab,left", "next_tab(-1)"),
        key("enter", "expand", "Open or close the row", show=True),
        key("escape", "next_tab(0)"),
        key("question_mark", "explain", "Help", show=True),
        key("q", "app.quit", "Quit", show=True),
    ]
    BADGE = "players' board"

    def __init__(self) -> None:
        super().__init__()
        self.heading = ""
        self.problem = ""
        self.tab = 0
        self.sections: list[Section] = []
        self.is_explaining = False
        self.cursors: dict[int, int] = {}
        self.title_line = Lines(id="title")
        self.tabs = KeyBar()
        self.detail = Lines()
        self.key_bar = KeyBar(hints(declared_keys(type(self))), keep=1)
        self.message = Lines(id="message")
        self.table = BoardTable(self.show_detail)
        self.scroller = VerticalScroll(self.detail, can_focus=False)

    def compose(self) -> ComposeResult:
        panels = Container(self.table, self.scroller, id="panels")
        yield from (self.title_line, self.tabs, panels, self.message, self.key_bar)

    def on_mount(self) -> None:
        self.draw()

    def on_resize(self) -> None:
        self.draw()

    def show(self, found: tuple[str, list[Section]] | Refusal) -> None:
        """Show a newly read heading and sections, or show a refusal beside the last good board."""
        self.table.empty = "Nothing yet."
        if isinstance(found, Refusal):
            self.problem = printable(str(found))
        else:
            self.heading, self.sections = found
            self.problem = ""
        if self.is_attached:
            self.draw()

    def draw(self) -> None:
        width = self.app.size.width
        heading = fit(self.heading, width - 3 - cell_len(self.BADGE))
        self.title_line.set(
            [Text.assemble((heading, styles.STRONG), " ", (self.BADGE, styles.KEY), no_wrap=True)]
        )
        self.tabs.set(numbered(board_text.TITLES, self.tab))
        wide = width >= WIDE_FROM
        self.set_class(wide, "wide")
        detail_width = width * 2 // 5 if wide else 0
        if self.sections:
            self.table.heading = board_text.TITLES[self.tab]
            self.table.show(self.sections[self.tab], width - detail_width - 2)
        self.show_detail()

    def show_detail(self) -> None:
        if self.is_explaining:
            set_title(self.scroller, "About this board")
            self.detail.set(EXPLANATION)
            return
        lines: list[Line] = [Text(f"! {self.problem}", styles.BAD)] if self.problem else []
        if row := self.table.row:
            facts = zip(self.sections[self.tab].heads, row.cells, strict=False)
            lines += [labelled(head, cell) for head, cell in facts if cell]
            lines += "\n".join(row.more).splitlines()
        set_title(self.scroller, row.cells[0] if row else "")
        self.detail.set(lines)

    def action_tab(self, tab: int) -> None:
        self.set_expanded(False)
        self.cursors[self.tab] = self.table.cursor
        self.tab = tab
        self.table.reset(self.cursors.get(tab, 0))
        self.draw()

    def action_next_tab(self, step: int) -> None:
        self.action_tab((self.tab + step) % len(board_text.TITLES))

    def action_expand(self) -> None:
        self.set_expanded(not self.has_class("expanded"))

    def action_explain(self) -> None:
        opens = not self.is_explaining
        self.set_expanded(opens, explaining=opens)

    def set_expanded(self, expanded: bool, *, explaining: bool = False) -> None:
        self.is_explaining = explaining
        self.show_detail()
        self.scroller.can_focus = expanded
        self.set_class(expanded, "expanded")
        self.scroller.scroll_home(animate=False)
        self.set_focus(self.scroller if expanded else self.table)


def read_sections(
    read: Callable[[], PublicView], older: str = "o shows older {}"
) -> tuple[str, list[Section]] | Refusal:
    """The board's heading and sections from the view that `read` gives, or its refusal.

    `older` is the template for the last row of a list that is cut short.
    """
    try:
        view = read()
    except Refusal as refusal:
        return refusal
    sections = board_text.sections(view, older)
    sections[board_text.TITLES.index("Log")].rows.reverse()
    return board_text.heading(view), sections


class BoardApp(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [key("ctrl+c", "quit"), key("n", "request")]

    def __init__(
        self,
        folder: Path,
        send: Callable[[str], None] | None = None,
        sender: str = "",
        reader: Callable[[Path], PublicView] = board_file.read,
    ) -> None:
        """`send` puts a request in the inbox, under the name `sender`."""
        super().__init__()
        self.folder, self.sender = folder, sender
        self.board = BoardScreen()
        self.view: PublicView | None = None
        self.send, self.reader = send, reader
        self.draft = ""
        self.version: object = object()
        self.sent: SentRequests | None = None
        self.published: tuple[str, list[Section]] | None = None

    def get_default_screen(self) -> BoardScreen:
        return self.board

    def on_mount(self) -> None:
        self.poll()
        self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if (version := board_file.version(self.folder)) != self.version:
            self.version = version
            self.background(
                "board", lambda: read_sections(self.read, board_text.LEFT_OUT), self.show
            )

    def read(self) -> PublicView:
        self.view = self.reader(self.folder)
        return self.view

    def show(self, found: tuple[str, list[Section]] | Refusal) -> None:
        keys = hints(declared_keys(BoardScreen))
        if self.view and self.view.takes_requests:
            keys = [KeyHint("n", "New request", "n"), *keys]
        self.board.key_bar.set(keys)
        self.board.message.set([])
        if isinstance(found, Refusal):
            self.board.show(found)
            return
        is_first = self.published is None
        self.published = found
        self.show_published()
        if is_first:
            self.open_on_own_character()

    def show_published(self) -> None:
        """Show the published board, with the player's own waiting requests above the GM's answers."""
        if not (self.published and self.view):
            return
        heading, sections = self.published
        if self.sent:
            self.sent.forget_answered(self.view)
            heads, answers = sections[REQUESTS]
            sections = list(sections)
            sections[REQUESTS] = Section(heads, [*self.sent.rows(self.view), *answers])
        self.board.show((heading, sections))

    def open_on_own_character(self) -> None:
        if self.view and (name := board_text.character_of(self.view, self.sender)):
            self.board.action_tab(CHARACTERS)
            self.board.table.point_at(lambda row: row.cells[0] == name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "request" or self.screen is self.board

    def action_request(self) -> None:
        if self.send and self.view and self.view.takes_requests:
            from tracker.ui.request_line import RequestLine

            self.open(RequestLine(self.send_request, self.sender, self.draft, self.asked))

    def send_request(self, words: str) -> None:
        if self.send and self.view:
            self.send(words)
            self.sent = self.sent or SentRequests(self.sender or account_of(os.geteuid()))
            self.sent.add(words, self.view)
            self.show_published()
            self.board.action_tab(REQUESTS)
            self.board.table.go_to(0)

    def asked(self, draft: str, message: str) -> None:
        self.draft = draft
        self.board.message.set([Text(message, styles.GOOD)] if message else [])


def run(
    folder: Path, send: Callable[[str], None], sender: str, reader: Callable[[Path], PublicView]
) -> None:
    BoardApp(folder, send, sender, reader).run_in_terminal()

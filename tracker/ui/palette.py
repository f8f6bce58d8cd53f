"""The command palette and help. Both are made from the declared keys."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

from rich.style import Style
from rich.text import Text
from textual.binding import Binding
from textual.theme import Theme

from tracker.actions import history, preferences
from tracker.engine.model import Campaign, Job, Named
from tracker.ui import forms, lazy
from tracker.ui.dialogs.dialog import FRAME_COLUMNS, WIDEST_BOX
from tracker.ui.dialogs.menus import DetailDialog, MenuAction, Picker
from tracker.ui.host import PaneHost
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS, pane_class
from tracker.ui.panes.job_list import JobList
from tracker.ui.panes.pane import WITHOUT_A_ROW, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import declared_keys, key_name
from tracker.ui.widgets.lines import Line, prose
from tracker.ui.widgets.pictures import labelled

MOST_ENDED_JOBS = 30
EVERYWHERE = "On every screen"
MOVING = (
    "1 to 9 change screens. The arrows move in a list, and tab between lists. The mouse works too."
)
REMAPPING = 'The grey word is the action\'s id. Put a line such as job.new = "N" under [keys] in:'
HELP_MARGIN = 20
SCROLLER_COLUMNS = 4
"""The columns taken by the padding, the scroll bar and a gap beside a dialog's text."""
OTHER_WORDS = {
    "Advance": "skip wait time pass downtime",
    "Adventure": "session mission quest trip",
    "After an adventure": "session aftermath fight injury treasure",
    "Review wishes": "paste chat discord whatsapp telegram slack messages lines",
    "Recap": "session report",
    "Post the recap": "discord webhook send chat channel",
    "Discord webhook": "post url channel",
    "Reminder": "deadline alarm",
    "Purse": "money credits",
    "Give or lend": "gift loan borrow repay owe debt money",
    "Split": "share divide loot money",
    "Save as CSV": "spreadsheet excel export",
    "Import more": "spreadsheet excel csv tsv xlsx markdown json paste table hephaistos",
}
"""The words that people try for an action, by its label in the palette."""


class PaletteHost(PaneHost, Protocol):
    @property
    def available_themes(self) -> dict[str, Theme]: ...
    def use_theme(self, name: str) -> None: ...
    def choose_campaign(self) -> None: ...


def show_palette(app: PaletteHost, main: MainScreen) -> None:
    named = (
        each._replace(other_words=OTHER_WORDS.get(each.label, "")) for each in commands(app, main)
    )
    fixed = [*named, *records(app.campaign, main)]

    def actions(text: str) -> list[MenuAction]:
        if not text.strip():
            return fixed
        ended = app.read(lambda: history.closed_jobs(app.opened, text, MOST_ENDED_JOBS))
        return fixed + [job_action(app.campaign, main, job) for job in ended]

    app.open(Picker("Find", "An action, a character, an item or a job", actions))


def commands(app: PaletteHost, main: MainScreen) -> Iterator[MenuAction]:
    for binding in declared_keys(MainScreen):
        if binding.action != "app.find":
            yield MenuAction.of(binding, lambda each: app.run_key(each, main))
    for number, tab in enumerate(TABS, 1):
        yield MenuAction(str(number), tab, "Go to this screen.", partial(main.go, tab))
    for tab in TABS:
        for listing in pane_class(tab).LISTINGS:
            for binding in declared_keys(listing):
                if binding.action != "open":
                    action = MenuAction.of(binding, partial(run_in_list, app, main, tab, listing))
                    yield action._replace(label=f"{listing.TITLE}: {action.label}")
    keyless: list[tuple[str, str, Callable[[PaletteHost], None]]] = [
        (
            "After an adventure",
            "Enter damage, wounds, loot and raises.",
            forms.aftermath.enter_aftermath,
        ),
        ("Review wishes", "Settle pasted chat or typed lines.", lazy.review.enter_lines),
        ("Post the recap", "Read it, then send it to Discord with p.", lazy.recap.open_recap),
        ("Discord webhook", "Change or forget where recaps go.", change_webhook),
        ("Calendar", "Month names, weekdays and rest days.", forms.campaign.calendar),
        (
            "Share with co-GMs",
            "Open the campaign to a Unix group, or close it.",
            forms.sharing.share,
        ),
        ("Back up", "Keep a copy of the campaign as it is now.", forms.files.back_up),
        ("Restore", "Bring a backup back.", forms.files.restore),
        ("Export", "Save the whole campaign as TOML.", forms.files.export),
        ("Save as CSV", "The log, the ledger or the characters.", forms.files.spreadsheet),
        ("Import more", "Add or update records from cells or a file.", lazy.imports.import_more),
        ("Theme", "Choose the colours. They are remembered.", choose_theme),
        ("Switch campaign", "Open, create or import another.", lambda app: app.choose_campaign()),
    ]
    yield from (MenuAction("", label, help, partial(run, app)) for label, help, run in keyless)


def run_in_list(
    app: PaneHost, main: MainScreen, tab: str, kind: type[Listing[Any]], binding: Binding
) -> None:
    in_view = isinstance(main.pane.current, kind)

    def run(pane: Pane) -> None:
        listing = pane.use(pane.listing(kind))
        if in_view or binding.action in WITHOUT_A_ROW:
            app.run_key(binding, listing)
        else:
            app.say(f"{binding.description}: pick a row, then press {key_name(binding)}.")

    main.go(tab, run)


def records(campaign: Campaign, main: MainScreen) -> Iterator[MenuAction]:
    def reveal(record: Named, pane: Pane) -> None:
        listing = pane.listings[0]
        listing.action_clear_filter()
        listing.select(record)

    for tab, kind, table in (
        ("Crew", "character", campaign.characters),
        ("Workshop", "item", campaign.items),
    ):
        for record in table.values():
            yield MenuAction("", record.name, kind, partial(main.go, tab, partial(reveal, record)))
    yield from (job_action(campaign, main, job) for job in campaign.open_jobs())


def job_action(campaign: Campaign, main: MainScreen, job: Job) -> MenuAction:
    def reveal(pane: Pane) -> None:
        pane.listing(JobList).reveal(job.number)

    ending = "" if job.is_open else f", {job.result or job.state}"
    about = f"job #{job.number}, {campaign.name_of(job.order.who)}{ending}"
    return MenuAction("", job.name, about, partial(main.go, TABS[0], reveal))


def change_webhook(app: PaletteHost) -> None:
    # The network code is imported only once it is needed.
    forms.posting.change_webhook(app)


def choose_theme(app: PaletteHost) -> None:
    def use(name: str) -> None:
        app.use_theme(name)
        app.attempt(lambda: preferences.keep_theme(name))

    themes = [
        MenuAction("", name, "dark" if theme.dark else "light", partial(use, name))
        for name, theme in app.available_themes.items()
    ]
    app.open(Picker("Theme", "dark, light or a name", lambda _: themes))


def purpose(pane: type[Pane]) -> str:
    return " ".join((pane.__doc__ or "").split())


def key_groups(pane: type[Pane]) -> dict[str, list[Binding]]:
    return {listing.TITLE: declared_keys(listing) for listing in pane.LISTINGS}


def key_line(binding: Binding, width: int) -> Text:
    """A key's line in help: the key, its label, what it does, and its action's id at the right."""
    line = labelled(f"{key_name(binding):<7}{binding.description}", binding.tooltip, HELP_MARGIN)
    line.stylize(styles.KEY + Style(dim=False), 0, 7)
    line.stylize(Style(dim=False), 7, HELP_MARGIN)
    if not binding.id:
        return line
    spare = width - line.cell_len - len(binding.id)
    return line.append(" " * max(2, spare) + binding.id, styles.QUIET)


def show_help(app: PaneHost, main: MainScreen, ignored: list[str]) -> None:
    pane = type(main.pane)
    width = min(main.size.width, WIDEST_BOX) - FRAME_COLUMNS - SCROLLER_COLUMNS
    lines: list[Line] = [prose(purpose(pane))]
    for heading, keys in (key_groups(pane) | {EVERYWHERE: declared_keys(MainScreen)}).items():
        lines += ["", Text(heading, styles.STRONG), *(key_line(each, width) for each in keys)]
    lines += ["", prose(MOVING), "", Text("Your own keys", styles.STRONG)]
    lines += [prose(REMAPPING), Text(str(preferences.path()), styles.ACCENT)]
    lines += [Text(f"! Ignored: {problem}", styles.BAD) for problem in ignored]
    app.open(DetailDialog(f"Help: {main.tab}", lines))

"""The command palette: every action, character, item and job, found by typing."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.binding import Binding

from tracker.actions import preferences, reading
from tracker.engine.model import Job
from tracker.ui.dialogs.picker import Picker
from tracker.ui.dialogs.sheet import Offer
from tracker.ui.forms import campaign, files, sharing
from tracker.ui.keys import declared_keys, key_name
from tracker.ui.main import TABS, MainScreen, pane_class
from tracker.ui.panes.pane import WITHOUT_A_ROW, Listing, Pane
from tracker.ui.panes.queue import Jobs

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

MOST_ENDED_JOBS = 30


def palette(app: "TrackerApp") -> None:
    fixed = [*actions(app), *things(app)]

    def offers(text: str) -> list[Offer]:
        if not text.strip():
            return fixed
        ended = app.read(lambda: reading.closed_jobs(app.opened, text, MOST_ENDED_JOBS))
        return fixed + [job_offer(app, job) for job in ended]

    app.open(Picker("Find", "An action, a character, an item or a job", offers))


def actions(app: "TrackerApp") -> Iterator[Offer]:
    for binding in declared_keys(MainScreen):
        if binding.action != "find":
            yield Offer.of(binding, lambda each: app.run_key(each, app.main))
    for number, tab in enumerate(TABS, 1):
        yield Offer(str(number), tab, "Go to this screen.", partial(app.main.go, tab))
    for tab in TABS:
        for listing in pane_class(tab).LISTINGS:
            for binding in declared_keys(listing):
                if binding.action != "open":
                    offer = Offer.of(binding, partial(run_in_list, app, tab, listing))
                    yield offer._replace(label=f"{listing.TITLE}: {offer.label}")
    keyless: list[tuple[str, str, Callable[[TrackerApp], None]]] = [
        ("Calendar", "Month names, weekdays and rest days.", campaign.calendar),
        ("Share with co-GMs", "Open the campaign to a Unix group, or close it.", sharing.share),
        ("Back up", "Keep a copy of the campaign as it is now.", files.back_up),
        ("Restore", "Bring a backup back.", files.restore),
        ("Export", "Save the whole campaign as TOML.", files.export),
        ("Save as CSV", "The log, the ledger or the characters.", files.spreadsheet),
        ("Import more", "Add characters, items or jobs from a file.", files.import_more),
        ("Theme", "Choose the colours. They are remembered.", choose_theme),
        ("Switch campaign", "Open, create or import another.", lambda app: app.choose_campaign()),
    ]
    yield from (Offer("", label, help, partial(run, app)) for label, help, run in keyless)


def run_in_list(app: "TrackerApp", tab: str, kind: type[Listing[Any]], binding: Binding) -> None:
    in_view = isinstance(app.main.pane.current, kind)

    def run(pane: Pane) -> None:
        listing = pane.use(pane.listing(kind))
        if in_view or binding.action in WITHOUT_A_ROW:
            app.run_key(binding, listing)
        else:
            app.say(f"{binding.description}: pick a row, then press {key_name(binding)}.")

    app.main.go(tab, run)


def things(app: "TrackerApp") -> Iterator[Offer]:
    def reveal(name: str, pane: Pane) -> None:
        listing = pane.listings[0]
        listing.action_clear_filter()
        listing.point_at(lambda row: row.name == name)

    for tab, kind, names in (
        ("Characters", "character", app.campaign.characters),
        ("Workshop", "item", app.campaign.items),
    ):
        yield from (
            Offer("", name, kind, partial(app.main.go, tab, partial(reveal, name)))
            for name in names
        )
    yield from (job_offer(app, job) for job in app.campaign.open_jobs())


def job_offer(app: "TrackerApp", job: Job) -> Offer:
    def reveal(pane: Pane) -> None:
        jobs = pane.listing(Jobs)
        if not jobs.reveal(job.number):
            # It is older than the ended jobs that are listed.
            jobs.terms["text"] = job.name
            jobs.show()
            jobs.point_at(lambda row: row.number == job.number)

    fate = "" if job.is_open else f", {job.result or job.state}"
    about = f"job #{job.number}, {job.who}{fate}"
    return Offer("", job.name, about, partial(app.main.go, TABS[0], reveal))


def choose_theme(app: "TrackerApp") -> None:
    def use(name: str) -> None:
        app.use_theme(name)
        app.attempt(lambda: preferences.keep("theme", name))

    themes = [
        Offer("", name, "dark" if theme.dark else "light", partial(use, name))
        for name, theme in app.available_themes.items()
    ]
    app.open(Picker("Theme", "dark, light or a name", lambda _: themes))

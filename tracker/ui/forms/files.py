"""Forms for files: exports, spreadsheets, further imports and backups."""

from collections.abc import Callable, Sequence
from functools import partial
from os.path import expanduser, isfile
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.actions import backups, campaigns
from tracker.actions.opened import Report
from tracker.engine.errors import Problem, Refusal, printable
from tracker.engine.fields import FLAG
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def path_in(values: Values, row: str = "file") -> Path:
    if not (text := values[row].strip()) or not text.isprintable():
        raise Refusal("give a path, such as ~/notes.", row)
    return Path(expanduser(text)).absolute()


def nearby_files() -> list[str]:
    return sorted(path.name for path in Path().glob("*.toml") if path.name.isprintable())


def save_as(app: "TrackerApp", title: str, ending: str, write: Callable[[Path], object]) -> None:
    """Ask where a file should go. One that exists is replaced only if the GM says so."""

    file = Entry("file", "A path on this server. Only you can read the file.")
    replace = yes_or_no("replace", "That file exists.")

    def entries(values: Values) -> Sequence[Entry]:
        return (file, replace) if isfile(expanduser(values["file"].strip())) else (file,)

    def save(_: Doer, values: Values) -> Path:
        if isfile(path := path_in(values)) and not replace.read(values, FLAG, units):
            raise Refusal("that file exists. Say yes, or name another.", "replace")
        write(path)
        return path

    def saved(path: Path) -> None:
        app.say(f"Saved {printable(str(path))}.")

    units = app.campaign.units
    name = "-".join(f"{app.opened.folder.name} {units.day_text(units.now)}{ending}".split())
    app.open(Form(title, entries, save, {"file": name.replace("/", "-")}, then=saved))


def export(app: "TrackerApp") -> None:
    save_as(app, "Export the campaign", ".toml", partial(campaigns.export_to, app.opened))


def spreadsheet(app: "TrackerApp") -> None:
    def ask(what: str) -> None:
        save_as(
            app, f"Save the {what}", f"-{what}.csv", partial(campaigns.sheet_to, app.opened, what)
        )

    offers = [Offer("", what.capitalize(), "", partial(ask, what)) for what in campaigns.SHEETS]
    app.open(Sheet("Save as CSV", ["Each holds secrets, so it is for GMs."], offers))


def import_more(app: "TrackerApp") -> None:
    def save(do: Doer, values: Values) -> Report[dict[str, int]]:
        path = path_in(values)
        try:
            return campaigns.import_more(do.opened, path)
        except Refusal as refusal:
            raise Refusal([Problem(("file",), str(refusal))]) from None

    entry = Entry("file", "TOML with characters, items or jobs. It is one undo step.")
    app.open(Form("Import more", [entry.offer(nearby_files(), closed=False)], save, verb="Import"))


def back_up(app: "TrackerApp") -> None:
    app.attempt(
        lambda: backups.back_up(app.opened), lambda path: app.say(f"Backed up as {path.name}.")
    )


def restore(app: "TrackerApp") -> None:
    def bring_back(name: str) -> None:
        app.act(backups.restore, name)

    def show(found: list[backups.Listing]) -> None:
        offers = [
            Offer("", f"{b.made:%Y-%m-%d %H:%M} {b.kind}", b.after, partial(bring_back, b.name))
            for b in found
            if b.after
        ]
        about = "Each shows its last action. The present state is backed up first."
        app.open(
            Sheet("Restore a backup", [about if offers else "There is no backup yet."], offers)
        )

    app.attempt(lambda: backups.listed(app.opened), show)

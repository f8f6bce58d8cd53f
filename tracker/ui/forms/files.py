"""Forms for files: exports, spreadsheets and backups."""

from collections.abc import Callable, Sequence
from functools import partial
from os.path import expanduser, isfile
from pathlib import Path

from tracker.actions import backups, campaigns
from tracker.engine.english import printable
from tracker.engine.errors import Refusal
from tracker.engine.values.fields import FLAG
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.host import Host


def path_in(values: Values, row: str = "file") -> Path:
    text = values[row].strip()
    if not text or not text.isprintable():
        raise Refusal("give a path, such as ~/notes.", row)
    return Path(expanduser(text)).absolute()


def nearby_files(*endings: str) -> list[str]:
    found = (path for ending in endings for path in Path().glob(f"*{ending}"))
    return sorted(path.name for path in found if path.name.isprintable())


def save_as(app: Host, title: str, ending: str, write: Callable[[Path], object]) -> None:
    """Ask for a path, and pass it to `write`.

    An existing file is replaced only if the GM agrees.
    """

    file = FormField("file", "A path on this server. Only you can read the file.")
    replace = yes_or_no("replace", "That file exists.")

    def fields(values: Values) -> Sequence[FormField]:
        return (file, replace) if isfile(expanduser(values["file"].strip())) else (file,)

    def save(_: ActionRunner, values: Values) -> Path:
        path = path_in(values)
        if isfile(path) and not replace.read(values, FLAG, context):
            raise Refusal("that file exists. Say yes, or name another.", "replace")
        write(path)
        return path

    def saved(path: Path) -> None:
        app.say(f"Saved {printable(str(path))}.")

    context = app.campaign.context
    name = "-".join(f"{app.opened.folder.name} {context.day_text(context.now)}{ending}".split())
    app.open(Form(title, fields, save, {"file": name.replace("/", "-")}, then=saved))


def export(app: Host) -> None:
    save_as(app, "Export the campaign", ".toml", partial(campaigns.export_to, app.opened))


def spreadsheet(app: Host) -> None:
    def ask(what: str) -> None:
        save_as(
            app, f"Save the {what}", f"-{what}.csv", partial(campaigns.sheet_to, app.opened, what)
        )

    actions = [
        MenuAction("", what.capitalize(), "", partial(ask, what)) for what in campaigns.SHEETS
    ]
    app.open(DetailDialog("Save as CSV", ["Each holds secrets, so it is for GMs."], actions))


def back_up(app: Host) -> None:
    app.attempt(
        lambda: backups.back_up(app.opened), lambda path: app.say(f"Backed up as {path.name}.")
    )


def restore(app: Host) -> None:
    def bring_back(name: str) -> None:
        app.act(backups.restore, name)

    def show(found: list[backups.BackupInfo]) -> None:
        actions = [
            MenuAction(
                "", f"{b.made:%Y-%m-%d %H:%M} {b.kind}", b.after, partial(bring_back, b.name)
            )
            for b in found
            if b.after
        ]
        about = "Each shows its last action. The present state is backed up first."
        app.open(
            DetailDialog(
                "Restore a backup", [about if actions else "There is no backup yet."], actions
            )
        )

    app.attempt(lambda: backups.listed(app.opened), show)

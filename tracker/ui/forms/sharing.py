"""What the GM gives to players and co-GMs: the recap, the board, a shared screen and access."""

import shlex
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import players, recaps, sharing
from tracker.actions.opened import View
from tracker.engine.english import listed, printable
from tracker.engine.errors import Refusal
from tracker.engine.values.fields import FLAG
from tracker.ui import forms
from tracker.ui.board import POLL_SECONDS, BoardScreen, read_sections
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms.files import path_in, save_as
from tracker.ui.host import HasHost, Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key


class RecapViewer:
    """Shows the recap one part at a time, in a dialog that offers to post, copy or save it."""

    def __init__(self, app: Host, since: str | None) -> None:
        self.app = app
        self.recap = recaps.recap(app.opened, since)
        self.asked_since = since
        self.parts = self.recap.parts
        if start := self.recap.start:
            self.since = app.campaign.context.moment(start.clock, full=True)
        else:
            self.since = since or ""

    def show(self, index: int = 0) -> None:
        actions = [
            MenuAction(
                "c", "Copy", "To your own clipboard, through SSH.", lambda: self.copy(index)
            ),
            MenuAction("p", "Post", "All of it, to the group's Discord channel.", self.post),
            MenuAction("f", "From…", "Start at another moment.", self.ask_since),
            MenuAction("s", "Save", "All of it, as a file on this server.", self.save),
        ]
        if len(self.parts) > 1:
            following = (index + 1) % len(self.parts)
            actions.insert(1, MenuAction("n", "Next part", "", lambda: self.show(following)))
        lines = [
            Text(line, styles.STRONG if line.startswith("#") else styles.PLAIN)
            for line in self.parts[index].splitlines()
            if line
        ]
        self.app.open(DetailDialog(f"Recap{self.part_suffix(index)}", lines, actions))

    def part_suffix(self, index: int) -> str:
        return f", part {index + 1} of {len(self.parts)}" if len(self.parts) > 1 else ""

    def copy(self, index: int) -> None:
        self.app.copy_to_clipboard(self.parts[index])
        recaps.note_parts(self.app.opened, self.recap, [index + 1])
        self.app.say(
            f"Copied the recap{self.part_suffix(index)}. If it won't paste, save it instead."
        )
        if index + 1 < len(self.parts):
            self.show(index + 1)

    def post(self) -> None:
        forms.posting.post(self.app, self.asked_since, self.parts)

    def save(self) -> None:
        def write(path: Path) -> None:
            recaps.save_recap(self.parts, path)
            recaps.note_recap(self.app.opened, self.recap)

        save_as(self.app, "Save the recap", "-recap.md", write)

    def ask_since(self) -> None:
        def remake(_: ActionRunner, values: Values) -> RecapViewer:
            return RecapViewer(self.app, values["since"])

        field = FormField("since", "A moment, such as day 8.", hint="the start", label="From")
        self.app.open(
            Form(
                "Recap", [field], remake, {"since": self.since}, then=RecapViewer.show, verb="Show"
            )
        )


def recap(app: Host) -> None:
    app.attempt(lambda: RecapViewer(app, None), RecapViewer.show)


def publish(app: Host) -> None:
    def save(run: ActionRunner, values: Values) -> players.Publication:
        allowed = requests.read(values, FLAG, app.campaign.context)
        return players.publish(run.opened, str(path_in(values, "folder")), requests=allowed)

    def published(found: players.Publication) -> None:
        app.say(printable(" ".join(players.announcement(found))), problem=found.has_warning)

    about = "Whether players may ask for jobs on the board. You answer each request."
    requests = FormField("requests", about, hint="no").offer(("no", "yes"))
    allowed = "yes" if players.takes_requests(app.opened) else "no"
    form = Form(
        "Publish the players' view",
        [
            FormField("folder", "One that the players can read, such as /srv/downtime/board."),
            requests,
        ],
        save,
        {"folder": players.last_board(app.opened), "requests": allowed},
        # What is published is what the GM has seen, not what a co-GM did a moment ago.
        watch=lambda now: now.clock,
        then=published,
        verb="Publish",
    )
    app.open(form)


def share(app: Host) -> None:
    def save(run: ActionRunner, values: Values) -> str:
        if not (group := values["group"].strip()):
            sharing.make_private(run.opened)
            return "The campaign is private."
        move_to = path_in(values, "move_to") if values["move_to"].strip() else None
        try:
            path = sharing.share(run.opened, group, move_to)
        except sharing.KeptOut as kept_out:
            raise Refusal(f"{kept_out} Name a folder that they can reach.", "move_to") from None
        return f"Shared with {group}. They open it with: tracker -c {shlex.quote(str(path))}"

    about = "A Unix group of GMs. They can read every secret."
    if by_acl := sharing.admitted_by_acl(app.opened):
        whom = listed((f"the {each}" for each in by_acl), "and")
        about += f" An ACL opens the campaign to {printable(whom)}. Saving removes it."
    group = FormField("group", about, hint="none: private")
    fields = [
        group.offer(sharing.own_groups(), closed=False),
        FormField("move_to", "A folder that the group can reach.", hint="where it is"),
    ]
    values = {"group": sharing.shared_with(app.opened)}
    app.open(Form("Share with co-GMs", fields, save, values, then=lambda s: app.say(printable(s))))


class PlayersScreen(HasHost[Host], BoardScreen):
    """The players' view, for sharing a screen. It takes none of the GM's keys, which show secrets."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("H", "close", "Show secrets again", show=True),
        key("o", "older"),
    ]
    BADGE = "secrets hidden"
    seen: View | None = None
    count = players.PAGE

    def on_mount(self) -> None:
        self.poll()
        self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if self.seen is not self.host.view:
            self.seen = self.host.view
            read = partial(players.latest, self.host.opened, self.count)
            self.host.background("players", partial(read_sections, read), self.show)

    def action_older(self) -> None:
        self.count *= 2
        self.seen = None
        self.poll()

    def action_close(self) -> None:
        self.host.wait_for(self.app.pop_screen())

"""What the GM gives to players and co-GMs: the board, a shared screen and access."""

import shlex
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import players, sharing
from tracker.actions.opened import View
from tracker.engine.english import listed, printable
from tracker.engine.errors import Refusal
from tracker.engine.values.fields import FLAG
from tracker.ui.board import POLL_SECONDS, BoardScreen, read_sections
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.files import path_in
from tracker.ui.host import HasHost, Host
from tracker.ui.widgets.keys import key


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

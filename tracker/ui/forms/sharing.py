"""What the GM's screens do for players and co-GMs."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.actions import players, sharing
from tracker.engine.errors import Refusal, printable
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.forms import files

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def publish(app: "TrackerApp") -> None:
    def save(do: Doer, values: Values) -> tuple[Path, Path | None]:
        return players.publish(do.opened, str(files.path_in(values, "folder")))

    def published(found: tuple[Path, Path | None]) -> None:
        app.say(printable(" ".join(players.announcement(*found))), problem=found[1] is not None)

    app.open(
        Form(
            "Publish the players' view",
            [Entry("folder", "One that the players can read, such as /srv/downtime/board.")],
            save,
            {"folder": players.habits(app.opened).get("board", "")},
            # What is published is what the GM has seen, not what a co-GM did a moment ago.
            watch=lambda now: now.clock,
            then=published,
            verb="Publish",
        )
    )


def share(app: "TrackerApp") -> None:
    def save(do: Doer, values: Values) -> str:
        if not (group := values["group"].strip()):
            sharing.make_private(do.opened)
            return "The campaign is private."
        move_to = files.path_in(values, "move_to") if values["move_to"].strip() else None
        try:
            path = sharing.share(do.opened, group, move_to)
        except sharing.KeptOut as kept_out:
            raise Refusal(f"{kept_out} Name a folder that they can reach.", "move_to") from None
        return f"Shared with {group}. They open it with: tracker -c {shlex.quote(str(path))}"

    group = Entry("group", "A Unix group of GMs. They can read every secret.", hint="none: private")
    entries = [
        group.offer(sharing.own_groups(), closed=False),
        Entry("move_to", "A folder that the group can reach.", hint="where it is"),
    ]
    values = {"group": sharing.shared_with(app.opened)}
    app.open(Form("Share with co-GMs", entries, save, values, then=lambda s: app.say(printable(s))))

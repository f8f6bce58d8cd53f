"""`tracker request`."""

from pathlib import Path
from typing import Annotated

from tracker.cli.declaring import As, argument, command, group, option
from tracker.cli.lazy import campaign_json, requests, wishes
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.errors import Refusal

request_commands = group("request", "Send a player's request, or answer those that are sent.")

Number = Annotated[int, argument("As `request list` has it.", "N")]


@command(
    request_commands,
    'request send /srv/downtime/kestrel-board "Bo repair Water pump 1d" --as Sam',
    changes=False,
)
def send(
    session: Session,
    folder: Annotated[Path, argument("The board's folder.", "DIR")],
    line: Annotated[str, argument("What you want, in your own words.")],
    name: As = "",
) -> None:
    """Send the GM a request through the players' board. No campaign is needed."""
    from tracker.actions import board

    board.send(folder, line, name)
    session.show({"sent": True}, ["Sent. The answer will be on the board."])


@command(request_commands, "request list", changes=False)
def list_requests(session: Session) -> None:
    """List the requests that wait for an answer."""
    found, skipped = requests.waiting(session.opened)
    data = [campaign_json.request_json(each) for each in found]
    rows = table([(str(each.number), each.sender, each.line) for each in found])
    lines = rows or ["No requests."]
    if skipped:
        lines.append(skipped)
    session.show(data, lines)


@command(request_commands, "request accept 1", 'request accept 1 --line "Bo repair Hull 2d"')
def accept(
    session: Session,
    number: Number,
    line: Annotated[str, option("LINE", "Carry out these words instead.")] = "",
) -> None:
    """Carry out a player's request. If it is unclear, give it in your own words with --line."""
    try:
        session.act(wishes.accept_request, number, line)
    except Refusal as refusal:
        if line or refusal.problems[0].place != (f"request {number}",):
            raise
        raise Refusal(
            f"{refusal} To answer, give the wish in your own words with --line."
        ) from None


@command(request_commands, 'request decline 2 --reason "no permit"')
def decline(
    session: Session,
    number: Number,
    reason: Annotated[str, option("TEXT", "Players read this.")] = "",
) -> None:
    """Decline a player's request. The answer goes on the board when you next publish."""
    session.act(wishes.decline_request, number, reason)

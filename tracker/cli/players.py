"""Commands for the players: publishing their view, the board and the recap."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.declaring import As, argument, command, flag, group, option
from tracker.cli.lazy import players, posting, recaps
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.values import fields
from tracker.text.clipboard import copy_code

commands = group()


@command(commands, "publish /srv/downtime/kestrel-board", "publish --requests")
def publish(
    session: Session,
    folder: Annotated[str, argument("By default the last one.", "[DIR]")] = "",
    requests: Annotated[
        bool | None,
        flag("--requests/--no-requests", "Whether players may send requests. It is remembered."),
    ] = None,
) -> None:
    """Publish what the players may see to a folder, for `tracker board` and as a web page."""
    published = players.publish(session.opened, folder, requests=requests)
    path, barrier, page = (str(each) if each else None for each in published)
    session.show({"path": path, "barrier": barrier, "page": page}, players.announcement(published))


@command(commands, "board /srv/downtime/kestrel-board", changes=False)
def board(
    session: Session,
    folder: Annotated[Path, argument("Where the GM publishes.", "DIR")],
    name: As = "",
) -> None:
    """Show the players' board from the folder where the GM published it. No campaign is needed."""
    from tracker.actions.board import read, send
    from tracker.players import board_text

    if session.has_terminal and not session.as_json:
        session.progress.stop()
        from tracker.ui.board import run

        if name:
            with refusals_at("--as"):
                name = fields.NAME.read(name)
        run(folder, lambda line: send(folder, line, name), name, read)
        return
    view = read(folder)
    lines = [board_text.heading(view)]
    for section in board_text.sections(view):
        heads, *texts = table([section.heads, *(row.cells for row in section.rows)])
        if texts:
            lines += ["", heads]
        for text, row in zip(texts, section.rows, strict=True):
            lines += [text, *(f"    {line}" for more in row.more for line in more.splitlines())]
    data = fields.write(view)
    for character in data.get("characters", ()):
        character.update({"now": None, "next": []} | character)
    session.show(data, lines)


@command(commands, 'recap --since "day 8"', "recap --post", "recap --part 2 --copy", changes=False)
def recap(
    session: Session,
    since: Annotated[
        str, option("MOMENT", "By default the start, or with --post the last recap's end.")
    ] = "",
    part: Annotated[int | None, option("N", "Only this part.", min=1)] = None,
    copy: Annotated[
        bool, flag("--copy", "Also put one part on your terminal's clipboard.")
    ] = False,
    output: Annotated[Path | None, option("FILE", "Save it.", "--output", "-o")] = None,
    post: Annotated[bool, flag("--post", "Send it to the Discord webhook.")] = False,
    set_webhook: Annotated[
        bool, flag("--set-webhook", "Ask for the webhook's URL, and keep it.")
    ] = False,
    forget_webhook: Annotated[bool, flag("--forget-webhook", "Forget that URL.")] = False,
) -> None:
    """Summarise the downtime in Markdown for the group's chat, in parts of 2,000 characters."""
    if post or set_webhook or forget_webhook:
        if part or copy or output or (forget_webhook and (post or set_webhook)):
            raise Refusal("those options don't go together. Give each in a command of its own.")
        use_webhook(session, since, post=post, ask=set_webhook, forget=forget_webhook)
        return
    show_recap(session, recaps.recap(session.opened, since), part, output, copy=copy)


def show_recap(
    session: Session, given: "recaps.Recap", part: int | None, output: Path | None, *, copy: bool
) -> None:
    every = given.parts
    if part and part > len(every):
        raise Refusal(f"there is no part {part}. The last is {len(every)}.", "part")
    parts = every if part is None else [every[part - 1]]
    if copy:
        session.progress.stop()
        copy_to_clipboard(parts[0])
        print(f"Copied part {part or 1} of {len(every)}.", file=sys.stderr)
    if output:
        recaps.save_recap(parts, output)
    purses = [
        purse._asdict() | {"lines": [line._asdict() for line in purse.lines]}
        for purse in given.purses
    ]
    session.show(
        {"parts": parts, "purses": purses}, [f"Saved {output}." if output else "\n\n".join(parts)]
    )


def use_webhook(session: Session, since: str, *, post: bool, ask: bool, forget: bool) -> None:
    def progress(text: str) -> None:
        session.progress.stop()
        session.progress.show(text)

    opened = session.opened
    lines = []
    if forget:
        lines.append(posting.forget_webhook(opened))
    elif ask or (sys.stdin.isatty() and not posting.has_webhook(opened)):
        with session.progress.paused():
            url = ask_for_webhook()
        lines.append(posting.keep_webhook(opened, url))
    if post:
        lines.append(posting.post(opened, since.strip() or None, progress=progress))
    session.show({"summary": " ".join(lines)}, lines, saved=True)


def ask_for_webhook() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    url: str = typer.prompt("The webhook's URL (not shown)", hide_input=True, err=True)
    return url


def copy_to_clipboard(text: str) -> None:
    if not sys.stderr.isatty():
        raise Refusal("it needs a terminal (over SSH, use ssh -t).", "--copy")
    print(copy_code(text), end="", file=sys.stderr)

"""Makes screens.md and the README's picture from the real app. Run it with `make screens`."""

import asyncio
import os
import re
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from textwrap import fill
from typing import NamedTuple
from unittest.mock import patch

from tests.ui.driver import FRAME_SECONDS, Driver, drive, example
from tracker.actions import players, requests
from tracker.players import inbox
from tracker.ui import palette
from tracker.ui.board import BoardApp
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS, pane_class
from tracker.ui.widgets.keys import declared_keys, key_name

ROOT = Path(__file__).parents[2]
FRONT_SIZE = (132, 34)
A_DAY_IN = "a26h{tab}yes{enter}{escape}"
A_JOB = "nSeal the pump{tab}Ada{tab}{tab}Water pump{tab}6h"
FEES = "nBerth fees{tab}-150{tab}1w"
SALVAGE = (
    "7n{down}{down}{enter}salvage{tab}{tab}Strip a wreck{tab}{tab}{tab}{tab}"
    "spare parts{tab}1d6{tab}{tab}{tab}{tab}away{tab}1d6 days"
)
WISHES = ("Bo repair Water pump 1d", "Cy design Cannon 1w", "Eli repair Rover 2h")
DISCORD = """GM — Today at 6:58 PM
what's everyone doing this month?
Robin — Today at 7:02 PM
I'll keep at the rover until it works
can I get 10 spare parts
Kit — Today at 7:04 PM
gonna fix the hull
flygirl — Today at 7:20 PM
Pia practises piloting once she's healed, 10 hrs
"""
SHIP = (
    "System\tMax HP\tCurrent HP\tStatus\tValue (cr)\tNotes\r"
    "Power core\t120\t35\tGlitching\t12,000\tLeaks coolant\r"
    "Thrusters\t80\t80\tOK\t6,500\t\r"
    "Drift engine\t60\t0\tWrecked\t20,000\tNeeds a coil\r"
    "Life support\t50\t42\tOK\t3,000\t\r"
    "Sensors\t30\t12\tGlitching\t1,800\t\r"
    "Shields\t70\t55\tOK\t4,200\t\r"
    "Coilgun\t40\t40\tOK\t2,600\tStolen\r"
    "Airlock\t25\t9\tJammed\t900\t\r"
)
INTRO = f"""# Screens

Each picture is the real app, at 80x24 unless it says otherwise. `make screens` draws them again, and
a test fails when one is out of date.

{palette.MOVING}
The panel that has the keys has its title marked. [Keys can be changed](docs/preferences.md).

A form opens with the fields that are usually needed. The rest are under More, which says what is
set there: on it, press tab or type a field's name. Tab and the arrows move between fields, and
enter saves. Esc keeps what you typed as a draft, which is there when you next open that form, until
you quit. Start afresh, at its foot, throws the draft away.

Where a field has options, type the start of one, or go through them with ← and →. In a field that
holds a list, ↓ adds a row. A grey value is what a blank field stands for. In a note, ⏎ is a line
break.
"""


class Scene(NamedTuple):
    title: str
    keys: str
    purpose: str = ""
    """A tab's comes from the app, as do its keys."""
    campaign: str | None = "kestrel"
    size: tuple[int, int] = (80, 24)
    asked: tuple[str, ...] = ()
    """Requests that a player has sent."""
    pasted: str = ""
    """What is pasted before the keys."""
    on_board: bool = False
    """The keys are a player's."""


SCENES = [
    Scene(
        "Start",
        "",
        "With no campaign it offers a new one, an example or an import. With several it lists them "
        "first. With just one, `tracker` goes straight to the queue.",
        None,
    ),
    Scene("Queue", A_DAY_IN),
    Scene(
        "A wide terminal",
        A_DAY_IN,
        "From 120 columns the detail stands beside the list, and the queue has the timeline under "
        "it. This is 150x40.",
        size=(150, 40),
    ),
    Scene(
        "A row opened",
        A_DAY_IN + "{enter}",
        "Enter on any row shows all about it, with the arithmetic of each roll, and what can be "
        "done with it.",
    ),
    Scene(
        "Job form",
        A_JOB + "{up}{up}{up}",
        "The first fields are the same for every task. The preview leads with the chance, the "
        "finish and the cost. On Who, Helpers and Teacher, it lists each candidate's chance and "
        "likely finish. Ctrl+n adds an item that the workshop lacks, and comes back to the job.",
    ),
    Scene(
        "More in a form",
        A_JOB + "{pagedown}modifier{tab}10",
        "More holds the other fields that the chosen task can use.",
    ),
    Scene(
        "Pasted chat",
        "{tab}",
        "A paste of chat opens [the review](docs/chat.md#settle-a-paste). The letters at the foot "
        "each change one value. Esc keeps what is left, and `l` on the queue opens it.",
        pasted=DISCORD,
    ),
    Scene(
        "Pasted cells",
        "{right}{right}{right}",
        "A paste of [a spreadsheet's cells](docs/spreadsheets.md) opens the import preview. Above "
        "each column is what it is taken for.",
        pasted=SHIP,
    ),
    Scene(
        "Typed lines",
        "lBo repair Water pump 1d{down}Cy repair Port drive 2d with Eli cost=300{down}"
        "Dee repair Watter pump 4h{down}Ada repair Ro",
        "`l` takes wishes one to a line. Tab completes a name, and ↓ starts another line. Enter "
        "accepts the lines that are ready as one undo step, and leaves the rest in the review.",
    ),
    Scene(
        "Players' requests",
        "W{down}",
        "`W` on the queue puts the players' requests in the review. `x` declines one with a "
        "reason, and `z` leaves it open when `a` accepts the rest.",
        asked=WISHES,
    ),
    Scene(
        "Advance",
        "a1w",
        "A duration, a moment, or `next` for the next end of a job.",
    ),
    Scene(
        "Decision",
        "t1{enter}a1w{enter}",
        "All that is due at one moment is asked together, physical dice included. ↑ and ↓ choose. "
        "Enter answers and carries on to where you were going; esc leaves it open, and `d` comes back to it.",
    ),
    Scene(
        "Digest",
        "a3d{tab}yes{enter}",
        "What an advance brought: the problems, then each character's work, then the money. Enter "
        "opens a line's job, `r` retries a failure, `w` writes a job's note for the players, and "
        "esc closes it. If the clock stopped early, `a` carries on.",
    ),
    Scene(
        "Adventure",
        "V3d{tab}The raid",
        "`V` passes [an adventure](docs/routines.md#pass-the-days-of-an-adventure). Until it is "
        "over, the header says so.",
    ),
    Scene(
        "After an adventure",
        "V3d{tab}The raid{tab}{tab}yes{enter}{escape}Hull{tab}-15{down}Rover{tab}20{tab}"
        "Bo{tab}4d{tab}broken arm{tab}1200{tab}yes{tab}25%{tab}spare parts{tab}4",
        "It follows the digest of an adventure. Left empty, enter or esc closes it.",
    ),
    Scene(
        "Check at the table",
        "c{tab}lock{tab}average{tab}{tab}14{enter}",
        "`c` resolves any task at once, with a typed die or a rolled one, and leaves the clock alone. "
        "For a plain check, type a skill as the task, or as Who for the best at it.",
        "outpost",
    ),
    Scene(
        "Correcting an ended job",
        "a3d{tab}yes{enter}{escape}4{down}e{tab}55{enter}1v{end}ofailed{tab}misread",
        "`o` [overrides its result](docs/rules.md#correcting-an-ended-job), and `g` sets or "
        "rerolls its last check. `e` makes it secret, or sets its note.",
    ),
    Scene("Crew", A_DAY_IN + "2{down}"),
    Scene(
        "Laying someone up",
        "2{down}O4d{tab}broken arm",
        "`O` on Crew sets how long someone is away, and why.",
    ),
    Scene("Skills", "3{down}X4{enter}"),
    Scene(
        "A new character",
        "2nFay{tab}medicine{tab}55{down}piloting{tab}+6",
        "Any skill can be typed in. 55 is a Rating, and +6 a bonus.",
    ),
    Scene("A step in a skill", "3{down}+5", "Before and after, or why the step isn't allowed."),
    Scene("Workshop", A_DAY_IN + "4"),
    Scene(
        "Repairing a ship",
        "a2w{tab}yes{enter}{escape}4h90{tab}40{tab}70{enter}I",
        "`I` on a group in the Workshop [queues its repairs](docs/supplies.md#get-a-ship-ready). "
        "Under Each uses, give the stock that one repair takes.",
    ),
    Scene("Forecast", "5{down} {down} "),
    Scene(
        "Plan",
        "5L",
        "The changes that give the chosen jobs their best chance. They are one undo step.",
        "outpost",
    ),
    Scene("Log", A_DAY_IN + "6{down}"),
    Scene(
        "Rewind",
        A_DAY_IN + "6{down}{down}b",
        "Back to just before a line of the log. It is one step, so `u` brings everything back.",
    ),
    Scene("Rules", "7/d100.near_miss{enter}e10{enter}{escape}"),
    Scene(
        "A task of your own",
        SALVAGE,
        "`n` on Rules adds one. Each band has its effects, and an amount may be dice.",
    ),
    Scene("Timeline", "8", campaign="outpost"),
    Scene("Purse", "9" + FEES + "{enter}a9d{tab}yes{enter}{escape}"),
    Scene(
        "Everyone's purses",
        "%600{enter}>80{tab}Ada{tab}Cy{tab}loan{enter}9{tab}{tab}{down}",
        "The chart and the ledger show the chosen purse.",
    ),
    Scene(
        "A schedule entry",
        "9" + FEES,
        "The preview says who pays or receives, its next times, and how long the money lasts with it.",
    ),
    Scene(
        "Recap",
        "a3d{tab}yes{enter}{escape}R",
        "The recap as the group's chat will show it, to post, copy or save. ↑ and ↓ go from job to "
        "job, and scroll the rest.",
    ),
    Scene(
        "A job's note",
        "a3d{tab}yes{enter}{escape}RwThe old coil was full of sand.{enter}Bo asks good questions",
        "`w` in the digest or the recap adds [your own line](docs/recap.md#add-your-own-line).",
    ),
    Scene(
        "Secrets hidden, and the players' board",
        A_DAY_IN + "H",
        "`H` shows the players' view, with the same tabs as `tracker board`.",
    ),
    Scene(
        "A player's request",
        "nI'll fix the water pump, a day or so",
        "Where the GM allows requests, `n` on the board takes one in the player's own words.",
        on_board=True,
    ),
    Scene("Find", ":pump", "Every action, character, item and job, found by typing."),
    Scene(
        "Help",
        "?",
        "What the screen in front is for, and all its keys, each with the id by which to change it.",
    ),
]


def key_table(heading, bindings):
    rows = [f"| `{key_name(each)}` | {each.description} | {each.tooltip} |" for each in bindings]
    return "\n".join((f"| Key | {heading} | |", "| --- | --- | --- |", *rows))


def shared_keys():
    return f"## {palette.EVERYWHERE}\n\n{key_table('Action', declared_keys(MainScreen))}\n"


def open_board(opened, saves):
    return players.publish(opened, str(saves / "board"), requests=True)[0]


def send_requests(opened, saves, lines):
    board = open_board(opened, saves)
    # The picture must not name the account that draws it.
    with patch.object(inbox, "account_of", return_value="sam"):
        for line in lines:
            inbox.send(board, line, "")
            requests.waiting(opened)


@asynccontextmanager
async def drive_board(opened, saves, size):
    board = open_board(opened, saves)
    app = BoardApp(board, lambda line: inbox.send(board, line, "Sam"), "Sam")
    async with app.run_test(size=size) as pilot:
        player = Driver(app, pilot)
        await player.until("New request")
        yield player


async def steady_picture(user):
    """What shows behind a dialog takes several frames to change, so wait until it stays the same."""
    pictures = []
    while len(pictures) < 3 or len(set(pictures[-3:])) > 1:
        await asyncio.sleep(3 * FRAME_SECONDS)
        await user.settle()
        pictures.append(user.screen.strip("\n"))
    return pictures[-1]


async def section(scene, saves):
    opened = example(saves, scene.campaign) if scene.campaign else None
    if scene.asked:
        send_requests(opened, saves, scene.asked)
    # Help shows this path, so its length would move the scroll bar.
    with patch("tracker.actions.preferences.path", return_value=Path("/none/preferences.toml")):
        async with (drive_board if scene.on_board else drive)(opened, saves, scene.size) as user:
            if scene.asked:
                await user.until("requests from the players")
            if scene.pasted:
                await user.paste(scene.pasted)
            await user.keys(scene.keys)
            picture = await steady_picture(user)
    parts = [f"## {scene.title}", fill(scene.purpose, 100), f"```text\n{picture}\n```"]
    if scene.title in TABS:
        pane = pane_class(scene.title)
        parts[1] = fill(palette.purpose(pane), 100)
        parts += [key_table(*group) for group in palette.key_groups(pane).items()]
    return "\n\n".join(parts) + "\n"


async def front_picture(saves):
    async with drive(example(saves, "kestrel"), size=FRONT_SIZE) as gm:
        await gm.keys(A_DAY_IN)
        # With no web font, the picture loads nothing from elsewhere.
        return re.sub(r"@font-face \{.*?\}", "", gm.app.export_screenshot(), flags=re.DOTALL)


async def main(scratch):
    os.environ["XDG_CONFIG_HOME"] = str(scratch)
    sections = [await section(scene, scratch / scene.title) for scene in SCENES]
    (ROOT / "screens.md").write_text("\n".join((INTRO, shared_keys(), *sections)), encoding="utf-8")
    (ROOT / "docs/queue.svg").write_text(await front_picture(scratch / "front"), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))

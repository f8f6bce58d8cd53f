"""Speed and memory at three sizes, each as a ratio within this run. Run it with `make bench`.

It exits with 1 if a figure is over its target.
"""

import gc
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks import format_1, sizes
from tests.benchmarks.terminal import BARE_APP, BARE_APP_READY, TRACKER, Terminal, environment
from tests.random_actions import play_stored, starting_file
from tracker.actions import campaigns, edits, history, players, recaps
from tracker.actions.opened import OpenCampaign
from tracker.engine.values.clock import DAY, LONGEST_ADVANCE
from tracker.files import campaign_file
from tracker.players import board_text

ROUNDS = 7
QUIET_SECONDS = 0.4
IDLE_SECONDS = 2
DOWN = "\x1b[B"
MOST_DOWN_BYTES = 6 * 1024
SAME = 1.2
"""What "the same time" allows for noise."""
FIRST_SCREEN_TARGETS = {"usual": 1.15, "tenfold": 1.25, "large": 1.25}
RANDOM_ACTIONS, RANDOM_SEEDS = 200, (1, 2, 3)

# Characters, ended jobs and open jobs.
CAMPAIGNS = {
    "usual": (10, 450, 50),
    "long history": (10, 4500, 50),
    "tenfold": (100, 4500, 500),
    "large": (200, 20_000, 1000),
}


def drain(terminal, quiet=QUIET_SECONDS):
    """Read until it falls silent. Gives the seconds from the last key to the last byte."""
    last = terminal.since
    while terminal.read(quiet):
        last = time.perf_counter()
    return last - terminal.since


def bytes_while_idle(terminal):
    """Once its background work has been shown."""
    drain(terminal, IDLE_SECONDS)
    terminal.written = b""
    end = time.perf_counter() + IDLE_SECONDS
    while (left := end - time.perf_counter()) > 0:
        terminal.read(left)
    return len(terminal.written)


def down_keys(terminal):
    """The median delay and the most bytes, of enough keys that one scrolls the table."""
    presses = []
    for _ in range(12):
        terminal.press(DOWN)
        presses.append((drain(terminal, 0.1), len(terminal.written)))
    return median(p[0] for p in presses), max(p[1] for p in presses)


def session(command, home, ready):
    """One run of an app in a terminal."""
    with Terminal(command, home) as terminal:
        found = {"screen": terminal.seconds_until(*ready), "idle": bytes_while_idle(terminal)}
        status = Path(f"/proc/{terminal.process.pid}/status").read_text()
        found["memory"] = int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024
        found["down"], found["down bytes"] = down_keys(terminal)
        if command != BARE_APP:
            terminal.press("6")
            found["log"] = terminal.seconds_until("newest first", "Line ")
            terminal.press("1n")
            terminal.seconds_until("New job")
            found["idle"] += bytes_while_idle(terminal)
        return found


def in_a_terminal(home):
    apps = {"bare": (BARE_APP, BARE_APP_READY)}
    apps |= {name: ((*TRACKER, "-c", name), ("Hand 1", "Quit")) for name in CAMPAIGNS}
    session(BARE_APP, home, BARE_APP_READY)
    rounds = [
        {name: session(app, home, ready) for name, (app, ready) in apps.items()}
        for _ in range(ROUNDS)
    ]

    def ratio(what, name, base="bare"):
        return median(each[name][what] / each[base][what] for each in rounds)

    for what, unit in (("screen", 1000), ("down", 1000), ("memory", 1)):
        label = {"screen": "first screen, ms", "down": "Down key, ms", "memory": "memory, MB"}[what]
        yield f"Bare app: {label}", median(each["bare"][what] for each in rounds) * unit, None
    for name, target in FIRST_SCREEN_TARGETS.items():
        yield f"First screen, {name} / bare", ratio("screen", name), target
        yield f"Memory, {name} / bare", ratio("memory", name), 1.3
        yield f"Down key's delay, {name} / bare", ratio("down", name), 5
    ours = [each[name] for each in rounds for name in CAMPAIGNS]
    yield "Down key, most bytes", max(each["down bytes"] for each in ours), MOST_DOWN_BYTES
    yield "Bytes while idle, on the queue and in a form", max(each["idle"] for each in ours), 0
    yield "Opening the log, long history / usual", ratio("log", "long history", "usual"), SAME


def in_true_colour(home):
    sent = []
    for name in CAMPAIGNS:
        with Terminal((*TRACKER, "-c", name), home, COLORTERM="truecolor") as terminal:
            terminal.seconds_until("Hand 1", "Quit")
            drain(terminal, IDLE_SECONDS)
            assert b"38;2;" in terminal.written
            sent.append(down_keys(terminal)[1])
    yield "Down key in true colour, most bytes", max(sent), MOST_DOWN_BYTES


def heavy_imports(home):
    for words in ("--help", "odds mechanics repair --rating 50 --time 8h"):
        command = (sys.executable, "-X", "importtime", *TRACKER[1:], *words.split())
        listing = subprocess.run(
            command, env=environment(home), capture_output=True, text=True, check=True
        )
        heavy = re.findall(r"\| +(?:textual|sqlmodel)$", listing.stderr, re.MULTILINE)
        yield f"Imports of Textual or SQLModel by {words.split()[0]}", len(heavy), 0


def seconds(work):
    """Of the processor, so that other programs and the disk don't count."""
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def advance_and_undo(opened, length):
    advanced = seconds(lambda: edits.advance(opened, lambda now: now.clock + length, auto=True))
    return advanced, seconds(lambda: history.undo(opened))


def ratios(pairs):
    """From rounds of (base, other), each a tuple of figures: the median ratio of each figure."""
    per_round = [[b / a for a, b in zip(*pair, strict=True)] for pair in pairs]
    return [median(column) for column in zip(*per_round, strict=True)]


def with_history(saves, opened):
    rounds = range(5 * ROUNDS)
    day, back = ratios(
        [advance_and_undo(opened[name], DAY) for name in ("usual", "long history")] for _ in rounds
    )
    yield "Advancing a day, long history / usual", day, SAME
    yield "Undo, long history / usual", back, SAME
    idle = campaigns.create(saves, sizes.document(10, 0) | {"schedule": [], "jobs": []}, "idle")
    century, _ = ratios(
        [advance_and_undo(idle, length) for length in (DAY, LONGEST_ADVANCE)] for _ in rounds
    )
    yield "Advancing 100 idle years / a day", century, SAME


def filtered_log(opened, campaign, key, name, lines):
    ids = history.ids_named(opened, campaign, key, name)
    assert len(history.log(opened, history.LogFilter(**{key: ids}), lines)) == lines


def readings(opened):
    """Plays a week, and gives each way to read the history."""
    start = opened.view().campaign
    since = start.context.moment(start.clock, full=True)
    edits.advance(opened, lambda now: now.clock + 7 * DAY, auto=True)
    edits.edit_character(opened, "Hand 2", {"name": "Renamed hand"})
    campaign = edits.edit_item(opened, "Part 2", {"name": "Renamed part"}).view.campaign
    log = partial(filtered_log, opened, campaign)
    # No more lines than the shorter history has, so that both show as many.
    return {
        "H": lambda: board_text.sections(players.latest(opened)),
        "Publishing": lambda: players.publish(opened, f"{opened.folder} board"),
        "A week's recap": lambda: recaps.recap(opened, since),
        "The log of a character": lambda: log("who", "Hand 1", 100),
        "The log of an item": lambda: log("item", "Part 1", 5),
        "The log of a character's former name": lambda: log("who", "Hand 2", 100),
        "The log of an item's former name": lambda: log("item", "Part 2", 5),
    }


def reading_history(saves):
    usual, long = (
        readings(OpenCampaign(shutil.copytree(saves / name, saves / f"{name} read")))
        for name in ("usual", "long history")
    )
    for what in usual:
        figure = median(seconds(long[what]) / seconds(usual[what]) for _ in range(3 * ROUNDS))
        yield f"{what}, long history / usual", figure, SAME


def upgrading(home):
    old, folder = Path(home, "format 1"), Path(home, "saves", "old")
    for characters in (10, 100):
        format_1.write(old / str(characters), characters)

    def fresh(characters):
        shutil.rmtree(folder, ignore_errors=True)
        return OpenCampaign(shutil.copytree(old / str(characters), folder))

    for what, measure, rounds in (("time", seconds, 3), ("memory", peak_bytes, 1)):
        figure = median(
            measure(fresh(100).upgrade) / measure(fresh(10).upgrade) for _ in range(rounds)
        )
        yield f"Upgrading: {what}, ten times the format-1 campaign", figure, 12
    for where, words in (("a command", ["status"]), ("the screens", [])):
        fresh(100)
        with Terminal((*TRACKER, "-c", "old", *words), home) as terminal:
            yield (
                f"Upgrading: seconds until progress shows, {where}",
                terminal.seconds_until("…"),
                2,
            )


def whole_life(saves, characters, jobs, measure):
    """Advancing through all the jobs, exporting that, and importing the export."""
    opened, file = (
        campaigns.create(saves, sizes.document(characters, jobs), "played"),
        saves / "played.toml",
    )
    found = (
        measure(lambda: sizes.run_out(opened)),
        measure(lambda: campaigns.export_to(opened, file)),
        measure(lambda: campaigns.import_file(saves, file, "copy")),
    )
    assert len(campaign_file.load(file)["jobs"]) == jobs + len(sizes.routines(characters))
    for name in ("played", "copy"):
        shutil.rmtree(saves / name)
    return found


def with_ten_times_the_jobs(saves):
    for what, measure, rounds in (("time", seconds, 3), ("memory", peak_bytes, 1)):
        for crew, characters in (("the crew too", 100), ("the same crew", 10)):
            pairs = (
                [whole_life(saves, *size, measure) for size in ((10, 500), (characters, 5000))]
                for _ in range(rounds)
            )
            for step, figure in zip(
                ("Advancing through all", "Export", "Import"), ratios(pairs), strict=True
            ):
                yield f"{step}: {what}, ten times the jobs, {crew}", figure, 12


def file_sizes(saves, seed):
    """The bytes of one campaign's file: new, after some random actions, and after ten times as many."""
    rng = random.Random(seed)
    opened = campaigns.create(saves, starting_file(rng), f"random {seed}")
    found = [opened.database.path.stat().st_size]
    for actions in (RANDOM_ACTIONS, 9 * RANDOM_ACTIONS):
        play_stored(opened, rng, actions)
        found.append(opened.database.path.stat().st_size)
    return found


def with_ten_times_the_actions(saves):
    new, few, many = map(sum, zip(*(file_sizes(saves, seed) for seed in RANDOM_SEEDS), strict=True))
    yield "The file's size, ten times the random actions", many / few, 12
    yield "The same, less the size of a new campaign's file", (many - new) / (few - new), None


def main():
    missed = False
    with tempfile.TemporaryDirectory() as home:
        saves = Path(home, "saves")
        opened = {name: sizes.build(saves, name, *size) for name, size in CAMPAIGNS.items()}
        parts = (
            in_a_terminal(home),
            in_true_colour(home),
            heavy_imports(home),
            with_history(saves, opened),
            reading_history(saves),
            with_ten_times_the_jobs(saves),
            with_ten_times_the_actions(saves),
            upgrading(home),
        )
        for part in parts:
            for what, figure, target in part:
                over = target is not None and figure > target
                verdict = "" if target is None else f"  {'MISSES' if over else 'within'} {target}"
                print(f"{what:<66}{figure:8.2f}{verdict}", flush=True)
                missed |= over
    return missed


if __name__ == "__main__":
    sys.exit(main())

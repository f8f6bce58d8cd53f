"""Speed and memory at three sizes, each as a ratio within this run. Run it with `make bench`.

It exits with 1 if a figure is over its limit.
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
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks import format_1, sizes
from tests.benchmarks.terminal import (
    BARE_APP,
    BARE_APP_READY,
    TRACKER,
    Terminal,
    bare_app_seconds,
    environment,
)
from tests.random_actions import play_stored, starting_file
from tracker.actions import campaigns, edits, history, players, recaps
from tracker.actions.opened import OpenCampaign
from tracker.engine.values.clock import DAY, LONGEST_ADVANCE
from tracker.files import campaign_file
from tracker.players import board_text

ROUNDS = 5
FIRST_SCREEN_ROUNDS = 15
QUIET_SECONDS = 0.4
IDLE_SECONDS = 2
DOWN = "\x1b[B"
MOST_DOWN_BYTES = 6 * 1024
SAME = 1.2
"""What "the same time" allows for noise."""
IN_PROPORTION = 12.5
"""What "ten times the time" allows for noise."""
MEMORY_IN_PROPORTION = 11
FIRST_SCREEN_LIMITS = {"usual": 1.2, "tenfold": 1.3, "large": 1.3}
MEMORY_LIMITS = {"usual": 1.2, "tenfold": 1.3, "large": 1.35}
READY = "Hand 1", "Quit"
CREWS = {"the crew too": 100, "the same crew": 10}
STEPS = "Advancing through all", "Export", "Import"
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
        terminal.seconds_until(*ready)
        drain(terminal, IDLE_SECONDS / 2)
        status = Path(f"/proc/{terminal.process.pid}/status").read_text()
        found = {"memory": int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024}
        found["down"], found["down bytes"] = down_keys(terminal)
        if command != BARE_APP:
            terminal.press("6")
            found["log"] = terminal.seconds_until("newest first", "Line ")
        return found


def first_screen(name, home):
    with Terminal((*TRACKER, "-c", name), home) as terminal:
        return terminal.seconds_until(*READY)


def first_screens(home):
    bare_app_seconds(home)
    rounds = [
        [bare_app_seconds(home), *(first_screen(name, home) for name in FIRST_SCREEN_LIMITS)]
        for _ in range(FIRST_SCREEN_ROUNDS)
    ]
    yield "Bare app: first screen, ms", median(each[0] for each in rounds) * 1000, None
    for at, (name, limit) in enumerate(FIRST_SCREEN_LIMITS.items(), 1):
        yield f"First screen, {name} / bare", median(each[at] / each[0] for each in rounds), limit


def in_a_terminal(home):
    apps = {"bare": (BARE_APP, BARE_APP_READY)}
    apps |= {name: ((*TRACKER, "-c", name), READY) for name in CAMPAIGNS}
    rounds = [
        {name: session(app, home, ready) for name, (app, ready) in apps.items()}
        for _ in range(ROUNDS)
    ]

    def ratio(what, name, base="bare"):
        return median(each[name][what] / each[base][what] for each in rounds)

    yield "Bare app: Down key, ms", median(each["bare"]["down"] for each in rounds) * 1000, None
    yield "Bare app: memory, MB", median(each["bare"]["memory"] for each in rounds), None
    for name, limit in MEMORY_LIMITS.items():
        yield f"Memory, {name} / bare", ratio("memory", name), limit
        yield f"Down key's delay, {name} / bare", ratio("down", name), 1.5
    ours = [each[name] for each in rounds for name in CAMPAIGNS]
    yield "Down key, most bytes", max(each["down bytes"] for each in ours), MOST_DOWN_BYTES
    yield "Opening the log, long history / usual", ratio("log", "long history", "usual"), SAME


def bytes_sent(home, name):
    """In true colour: the most bytes for a Down key, and those while idle on the queue and in a form."""
    with Terminal((*TRACKER, "-c", name), home, COLORTERM="truecolor") as terminal:
        terminal.seconds_until(*READY)
        assert b"38;2;" in terminal.written
        idle = bytes_while_idle(terminal)
        down = down_keys(terminal)[1]
        terminal.press("n")
        terminal.seconds_until("New job")
        return down, idle + bytes_while_idle(terminal)


def in_true_colour(home, pool):
    down, idle = zip(*pool.map(partial(bytes_sent, home), CAMPAIGNS), strict=True)
    yield "Down key in true colour, most bytes", max(down), MOST_DOWN_BYTES
    yield "Bytes while idle, on the queue and in a form", max(idle), 0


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
    rounds = range(7 * ROUNDS)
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
        figure = median(seconds(long[what]) / seconds(usual[what]) for _ in range(4 * ROUNDS))
        yield f"{what}, long history / usual", figure, SAME


def upgrading(home):
    old, folder = Path(home, "format 1"), Path(home, "saves", "old")
    for characters in (10, 100):
        format_1.write(old / str(characters), characters)

    def fresh(characters):
        shutil.rmtree(folder, ignore_errors=True)
        return OpenCampaign(shutil.copytree(old / str(characters), folder))

    for what, measure, rounds, limit in (
        ("time", seconds, 3, IN_PROPORTION),
        ("memory", peak_bytes, 1, MEMORY_IN_PROPORTION),
    ):
        figure = median(
            measure(fresh(100).upgrade) / measure(fresh(10).upgrade) for _ in range(rounds)
        )
        yield f"Upgrading: {what}, ten times the format-1 campaign", figure, limit
    for where, words in (("a command", ["status"]), ("the screens", [])):
        fresh(100)
        with Terminal((*TRACKER, "-c", "old", *words), home) as terminal:
            yield (
                f"Upgrading: seconds until progress shows, {where}",
                terminal.seconds_until("…"),
                2,
            )


def whole_life(measure, size):
    """Advancing through all the jobs, exporting that, and importing the export."""
    characters, jobs = size
    with tempfile.TemporaryDirectory() as folder:
        saves, file = Path(folder), Path(folder, "played.toml")
        opened = campaigns.create(saves, sizes.document(characters, jobs), "played")
        found = (
            measure(lambda: sizes.run_out(opened)),
            measure(lambda: campaigns.export_to(opened, file)),
            measure(lambda: campaigns.import_file(saves, file, "copy")),
        )
        assert len(campaign_file.load(file)["jobs"]) == jobs + len(sizes.routines(characters))
    return found


def small_and_large(measure, characters):
    return [whole_life(measure, size) for size in ((10, 500), (characters, 5000))]


def with_ten_times_the_jobs(pool):
    for what, measure, rounds, limit in (
        ("time", seconds, 3, IN_PROPORTION),
        ("memory", peak_bytes, 1, MEMORY_IN_PROPORTION),
    ):
        started = {
            crew: [pool.submit(small_and_large, measure, characters) for _ in range(rounds)]
            for crew, characters in CREWS.items()
        }
        for crew, pairs in started.items():
            figures = ratios(each.result() for each in pairs)
            for step, figure in zip(STEPS, figures, strict=True):
                yield f"{step}: {what}, ten times the jobs, {crew}", figure, limit


def file_sizes(saves, seed):
    """The bytes of one campaign's file: new, after some random actions, and after ten times as many."""
    rng = random.Random(seed)
    opened = campaigns.create(saves, starting_file(rng), f"random {seed}")
    found = [opened.database.path.stat().st_size]
    for actions in (RANDOM_ACTIONS, 9 * RANDOM_ACTIONS):
        play_stored(opened, rng, actions)
        found.append(opened.database.path.stat().st_size)
    return found


def with_ten_times_the_actions(saves, pool):
    by_seed = pool.map(partial(file_sizes, saves), RANDOM_SEEDS)
    new, few, many = map(sum, zip(*by_seed, strict=True))
    yield "The file's size, ten times the random actions", many / few, 10
    yield "The same, less the size of a new campaign's file", (many - new) / (few - new), None


def build(saves, name):
    return sizes.build(saves, name, *CAMPAIGNS[name]).folder


def main():
    missed = False
    # Sizes and processor time don't need an idle machine, so two processes share that work.
    with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(2) as pool:
        saves = Path(home, "saves")
        names = list(reversed(CAMPAIGNS))
        folders = pool.map(partial(build, saves), names)
        opened = {name: OpenCampaign(each) for name, each in zip(names, folders, strict=True)}
        parts = (
            first_screens(home),
            in_a_terminal(home),
            in_true_colour(home, pool),
            heavy_imports(home),
            with_history(saves, opened),
            reading_history(saves),
            with_ten_times_the_jobs(pool),
            with_ten_times_the_actions(saves, pool),
            upgrading(home),
        )
        for part in parts:
            for what, figure, limit in part:
                over = limit is not None and figure > limit
                verdict = "" if limit is None else f"  {'MISSES' if over else 'within'} {limit}"
                print(f"{what:<66}{figure:8.2f}{verdict}", flush=True)
                missed |= over
    return missed


if __name__ == "__main__":
    sys.exit(main())

"""How long a forecast and a plan take on Kestrel, as multiples of a bare app's first screen.

Run it with `python -m tests.benchmarks.forecast`. It exits with 1 if a figure is over its limit.
"""

import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

import tomli_w

from tests.benchmarks.terminal import TRACKER, Terminal, bare_app_seconds, cost_of

KESTREL = Path(__file__).parents[1] / "fixtures" / "nine-jobs.toml"
ROUNDS = 3
FORECASTS_A_ROUND = 3
CHAIN_RUNS = 50
ENDED_JOBS, LOG_LINES_EACH = 10_000, 4
FORECAST = (*TRACKER, "forecast", "--by", "day 10", "--runs", "4000")
PLAN = (*TRACKER, "plan", "--by", "day 10")


def write_long_history(path):
    """Kestrel, with a past. It is written piece by piece: a child's peak memory counts ours."""
    kestrel = tomllib.loads(KESTREL.read_text(encoding="utf-8"))
    jobs, past = kestrel.pop("jobs"), "day 1 07:00"
    with path.open("w", encoding="utf-8") as file:

        def add(table, row):
            file.write(f"[[{table}]]\n{tomli_w.dumps(row)}")

        file.write(tomli_w.dumps(kestrel))
        for number, job in enumerate(jobs, 1):
            add("jobs", job | {"number": number})
        for number in range(100, 100 + ENDED_JOBS):
            job = {"name": f"Chore {number}", "who": "Ada"}
            ended = {"number": number, "state": "ended", "result": "done", "ended": past}
            add("jobs", job | {"task": "other", "time": "1h"} | ended)
            for _ in range(LOG_LINES_EACH):
                add("log", {"at": past, "kind": "started", "job": number, "job_name": job["name"]})


def key_seconds(home):
    """How long Down takes to show on the Forecast screen: when idle, and while it computes."""
    with Terminal((*TRACKER, "-c", "New"), home) as terminal:
        terminal.seconds_until("Quit")
        terminal.press("5")
        terminal.seconds_until("M makes more")

        def up_and_down():
            times = []
            for key, title in [("j", "A bad roll on #1"), ("k", "All jobs")] * 10:
                terminal.press(key)
                times.append(terminal.seconds_until(title))
                terminal.read(0.03)
            return median(times)

        idle = up_and_down()
        terminal.press("M")
        terminal.seconds_until("esc stops")
        return idle, up_and_down()


def chain_seconds(length):
    """A forecast, in this process, of jobs that each wait for the last and repeat until done."""
    # Imported late, so that it adds nothing to the peak memory of the commands measured before.
    from tracker.engine.document.reading import read_document
    from tracker.engine.forecasting.forecast import Forecaster
    from tracker.engine.forecasting.simulation import usual_deadline

    step = {"who": "Eli", "task": "repair", "time": "1h", "repeat": True}
    jobs = [step | {"name": "Step 0"}]
    jobs += [step | {"name": f"Step {n}", "after": [f"Step {n - 1}"]} for n in range(1, length)]
    eli = {"name": "Eli", "tools": ["engineering kit"], "skills": {"engineering": {"bonus": 14}}}
    campaign = read_document({"campaign": {"seed": 1}, "characters": [eli], "jobs": jobs}).campaign
    began = time.process_time()
    forecaster = Forecaster(campaign, usual_deadline(campaign), ())
    forecaster.run(CHAIN_RUNS, lambda _: None)
    forecaster.so_far()
    return time.process_time() - began


def chain_ratio():
    return median(chain_seconds(400) / chain_seconds(40) for _ in range(ROUNDS))


def forecast_trial(home):
    new, old = (cost_of((*FORECAST, "-c", name), home) for name in ("New", "Old"))
    return bare_app_seconds(home), new.seconds, old.seconds, old.megabytes / new.megabytes


def forecast_figures(trials):
    """The fastest times are compared. The forecast uses every core, so any other work slows it."""
    floor, new, old, memory = zip(*trials, strict=True)
    return {
        ("bare app's first screen, in seconds", None): min(floor),
        ("forecast --runs 4000 / bare app", 3.9): min(new) / min(floor),
        ("forecast's time, long history / none", 1.2): min(old) / min(new),
        ("forecast's memory, long history / none", 1.1): median(memory),
    }


def plan_and_key_round(home):
    floor = bare_app_seconds(home)
    plan = cost_of((*PLAN, "-c", "New"), home)
    idle, busy = key_seconds(home)
    return {
        ("plan / bare app", 15): plan.seconds / floor,
        ("a key while computing / when idle", 2.2): busy / idle,
    }


def medians(rounds):
    return {key: median(each[key] for each in rounds) for key in rounds[0]}


def main():
    with tempfile.TemporaryDirectory() as home:
        write_long_history(old := Path(home, "old.toml"))
        for name, path in (("New", KESTREL), ("Old", old)):
            cost_of((*TRACKER, "import", str(path), "--name", name), home)
        bare_app_seconds(home)
        trials, rounds = [], []
        for _ in range(ROUNDS):
            trials += [forecast_trial(home) for _ in range(FORECASTS_A_ROUND)]
            rounds.append(plan_and_key_round(home))
    figures = forecast_figures(trials) | medians(rounds)
    figures["forecast, a chain of 400 jobs / of 40", 12.5] = chain_ratio()
    for (what, limit), figure in figures.items():
        print(f"{what:<42}{figure:6.2f}" + (f"  (limit {limit})" if limit else ""))
    return any(limit and figure > limit for (_, limit), figure in figures.items())


if __name__ == "__main__":
    sys.exit(main())

"""Shares a new forecast's runs among processes. Each run has its own dice, so the figures are the same."""

import multiprocessing
import os
import signal
from multiprocessing.connection import Connection

from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.simulation import Progress

MOST_PROCESSES = 4
"""The server is shared."""
LEAST_JOBS_EACH = 2000
"""Fewer are simulated in less time than a process takes to start."""


def run_share(forecaster: Forecaster, runs: int, skip: int, answer: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()
    forecaster.run(runs, lambda _: None if os.getppid() == parent else os._exit(1), skip)
    answer.send(([*forecaster.tallies, forecaster.together], forecaster.runs_in_debt))


def run_in_parallel(forecaster: Forecaster, runs: int, progress: Progress) -> None:
    """It forks, so it is not for a program with other threads, such as the screens."""
    worthwhile = runs * len(forecaster.jobs) // LEAST_JOBS_EACH
    count = max(1, min(os.cpu_count() or 1, MOST_PROCESSES, worthwhile, runs))
    forking, share, answers = multiprocessing.get_context("fork"), runs // count, []
    for number in range(1, count):
        answer, sender = forking.Pipe(duplex=False)
        arguments = forecaster, share, runs - number * share, sender
        forking.Process(target=run_share, args=arguments, daemon=True).start()
        sender.close()
        answers.append(answer)
    forecaster.run(runs - share * len(answers), progress)
    for answer in answers:
        tallies, in_debt = answer.recv()
        for own, theirs in zip([*forecaster.tallies, forecaster.together], tallies, strict=True):
            own.merge(theirs)
        forecaster.runs, forecaster.runs_in_debt = (
            forecaster.runs + share,
            forecaster.runs_in_debt + in_debt,
        )

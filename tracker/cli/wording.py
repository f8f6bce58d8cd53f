"""Plain text that several commands print."""

from collections.abc import Sequence

from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.reports import explain, outlook


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns that line up, wide characters included."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return ["  ".join(cells).rstrip() for cells in padded]


def decision_lines(campaign: Campaign) -> list[str]:
    """Each open decision, with the commands that answer it."""
    lines, game = [], GameState(campaign)
    for job in campaign.jobs.values():
        if not (job.asking and job.stretch):
            continue
        answers = [
            (f"  tracker decide {job.number} {option}", effect)
            for option, effect in outlook.choices(job).items()
        ]
        if check := outlook.awaited_check(game, job):
            awaited = f"{job.who}'s d{check.sides} ({explain.check_sum(check)})"
            answers.insert(0, (f"  tracker roll {job.number} N", "type the die"))
        elif job.stretch.rolls:
            awaited = f"a decision: {job.who} {explain.roll_text(job.stretch.rolls[0])}"
        else:
            awaited = "a decision"
        lines += [f"{job.label} waits for {awaited}.", *table(answers)]
    return lines

"""Plain text that several commands print."""

from collections.abc import Sequence

from tracker.engine import explain, outlook
from tracker.engine.model import Campaign
from tracker.engine.play import Play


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
    lines, play = [], Play(campaign)
    for job in campaign.jobs.values():
        if check := outlook.awaited_check(play, job):
            lines.append(
                f"{job.label} waits for {job.who}'s d{check.sides} ({explain.check_sum(check)})."
            )
            lines += table(
                [
                    (f"  tracker roll {job.number} N", "type the die"),
                    (f"  tracker decide {job.number} roll", "let the tracker roll"),
                ]
            )
        elif job.asking and job.stretch:
            lines.append(
                f"{job.label} waits for a decision: {job.who} {explain.roll_text(job.stretch.rolls[0])}."
            )
            lines += table(
                [
                    (f"  tracker decide {job.number} {name}", what)
                    for name, what in outlook.choices(job).items()
                ]
            )
    return lines

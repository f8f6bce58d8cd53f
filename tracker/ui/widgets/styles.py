"""Styles. The colours are the terminal's own, and each comes with a word or a sign."""

from rich.style import Style

PLAIN = Style()
QUIET = Style(dim=True)
STRONG = Style(bold=True)
KEY = Style(bold=True, color="cyan")
ACCENT = Style(color="cyan")
DANGER = Style(color="red")
GOOD = Style(color="green")
WARNING = Style(color="yellow")
BAD = Style(color="red", bold=True)
CURSOR = Style(reverse=True)

BY_STATE = {
    "done": GOOD,
    "intact": GOOD,
    "waiting": BAD,
    "failed": BAD,
    "reminded": BAD,
    "destroyed": BAD,
    "broken": WARNING,
    "faulty": WARNING,
    "blocked": WARNING,
    "paused": WARNING,
    "cancelled": QUIET,
}

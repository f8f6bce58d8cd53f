"""The terminal code, OSC 52, that puts text on the clipboard of the GM's own machine."""

import os
from base64 import b64encode

PIECE_LENGTH = 200
"""The most characters sent to GNU screen at once. Old versions print what overflows 256 bytes."""


def is_in_gnu_screen() -> bool:
    """Whether the tracker is running inside GNU screen."""
    terminal = os.environ.get("TERM", "")
    # tmux may call its terminal `screen` or `screen-256color` too, but never `screen.xterm`.
    if terminal.startswith("screen."):
        return True
    return bool(os.environ.get("STY")) and not terminal.startswith("tmux")


def copy_code(text: str) -> str:
    code = f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"
    if not is_in_gnu_screen():
        return code
    # GNU screen doesn't know OSC 52, but passes a device control string on to the real terminal.
    pieces = (code[start : start + PIECE_LENGTH] for start in range(0, len(code), PIECE_LENGTH))
    return "".join(f"\x1bP{piece}\x1b\\" for piece in pieces)

"""Reads a file that a GM has named, up to a limit."""

import io
import os
from pathlib import Path

from tracker.engine.errors import Refusal


def read_bytes(path: Path, most: int) -> bytes:
    with Path(os.path.expanduser(path)).open("rb") as file:
        # A read takes as much memory as it asks for. Only a pipe has no size to go by.
        size = os.fstat(file.fileno()).st_size or most
        data = file.read(min(size, most) + 1)
    if len(data) > most:
        raise Refusal(f"it is too large. The most is {most // 10**6} MB.", str(path))
    return data


def read_text(path: Path, most: int) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, most)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not UTF-8 text. Save the file as UTF-8."
        raise Refusal(cause, str(path)) from None

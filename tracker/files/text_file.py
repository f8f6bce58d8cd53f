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


def decode(data: bytes, encoding: str, path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not UTF-8 text. Save the file as UTF-8."
        raise Refusal(cause, str(path)) from None


def read_utf8(path: Path, most: int) -> str:
    """For a format that allows nothing else."""
    return decode(read_bytes(path, most), "utf-8-sig", path)


def read_text(path: Path, most: int) -> str:
    """UTF-8, or what Excel and Notepad save: UTF-16 and Windows-1252."""
    from charset_normalizer import from_bytes

    data = read_bytes(path, most)
    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    # A guess must not turn UTF-8's accents into other letters.
    is_utf8 = not found or (
        found.encoding != "utf_16" and not data.decode(errors="ignore").isascii()
    )
    return decode(data, found.encoding if found and not is_utf8 else "utf-8-sig", path)

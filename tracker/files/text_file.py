"""Reads a file that a GM has named, up to a limit. The name `-` is standard input."""

import io
import os
from pathlib import Path
from typing import NamedTuple

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, refusals_at

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "windows-1252")
"""The encodings that are detected, which are those that Excel and Notepad save."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_bytes(path: Path, most: int) -> bytes:
    real = "/dev/stdin" if str(path) == "-" else os.path.expanduser(path)
    with open(real, "rb") as file:
        # A read takes as much memory as it asks for. Only a pipe has no size to go by.
        size = os.fstat(file.fileno()).st_size or most
        data = file.read(min(size, most) + 1)
    if len(data) > most:
        raise Refusal(f"it is too large. The most is {most // 10**6} MB.", str(path))
    return data


def decode(data: bytes, encoding: str = "") -> Decoded:
    """Bytes as text, with the encoding used. A blank `encoding` is detected from the bytes."""
    import chardet

    if not encoding:
        # By default chardet reads only the start of a file, and the first accent may come later.
        found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
        encoding = found["encoding"] or "utf-8"
    try:
        return Decoded(io.TextIOWrapper(io.BytesIO(data), encoding).read(), encoding)
    except LookupError:
        raise Refusal(
            f"{quote(encoding)} is not an encoding, such as cp1250.", "encoding"
        ) from None
    except UnicodeError:
        raise Refusal(f"it is not {encoding.upper()} text. Save it as UTF-8.") from None


def read_text(path: Path, most: int) -> str:
    data = read_bytes(path, most)
    with refusals_at(str(path)):
        return decode(data).text

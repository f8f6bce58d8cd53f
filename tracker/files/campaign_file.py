"""The campaign file, in TOML."""

import io
import re
import tomllib
from pathlib import Path
from typing import Any

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, refusals_at
from tracker.files.text_file import read_bytes

LARGEST_FILE_BYTES = 100 * 10**6
MOST_LEVELS = 20
TOO_DEEP = f"its keys and lists are nested too deeply. The most is {MOST_LEVELS} levels."

_package = Path(__file__).parents[1]
# A wheel carries saves/ inside the package; a checkout has it alongside.
EXAMPLES = _package / "saves" if (_package / "saves").is_dir() else _package.parent / "saves"

# LOOSE finds what people type and strict TOML refuses or misreads, such as [[Jobs]], True or a
# no-break space. It matches strings and comments too, so that those are passed over.
LOOSE = re.compile(
    r'''"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]++|\\.)*+"?|\#.*'''
    r"""|'''[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*+'?"""
    r"|(?P<space>[\xa0\u2000-\u200b\u202f\u3000\ufeff])"
    r"""|(?P<deep>(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+')[ \t]*+)"""
    rf"{{{MOST_LEVELS}}})"
    r"|(?P<vast>\b0[xob]\w{100,})"
    r"|(?P<word>(?i:^[ \t]*+\[\[?[ \t]*+[a-z_]+|\bskills(?=[ \t]*[.\]])|\b(?:true|false)\b))",
    re.MULTILINE,
)


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def tightened(found: re.Match[str]) -> str:
    """The strict TOML to put in place of one match of `LOOSE`."""
    if found["deep"]:
        # Depth is refused before parsing, whose time grows with the depth squared.
        raise Refusal(TOO_DEEP)
    if found["vast"]:
        # A vast number becomes text, since Python would refuse even to print it.
        return f'"{found[0]}"'
    if found["space"]:
        return " "
    return found[0].lower() if found["word"] else found[0]


def decimal(text: str) -> float | str:
    """A TOML decimal, kept as text unless it has an exponent, since 14.000 may mean 14,000."""
    return float(text) if "e" in text.lower() else text.replace("_", "")


def refuse_too_deep(tables: dict[str, Any]) -> None:
    level: list[Any] = [tables]
    for _ in range(MOST_LEVELS):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for values in inside for each in values if isinstance(each, dict | list)]
    if level:
        raise Refusal(TOO_DEEP)


def load(path: Path) -> dict[str, Any]:
    return parse(read_bytes(path, LARGEST_FILE_BYTES), path)


def parse(data: bytes, path: Path) -> dict[str, Any]:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not UTF-8 text. Save the file as UTF-8."
        raise Refusal(cause, str(path)) from None
    try:
        with refusals_at(str(path)):
            tables = tomllib.loads(LOOSE.sub(tightened, text), parse_float=decimal)
            refuse_too_deep(tables)
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid TOML: {error}.{advice(text, str(error))}"
        raise Refusal(cause, str(path)) from None
    if not tables:
        raise Refusal("it is empty. It needs at least one table, such as [campaign].", str(path))
    return tables


def advice(text: str, error: str) -> str:
    if not (place := re.search(r"at line (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    hint = ' Put text in straight quotes: "…".' if error.startswith("Invalid value") else ""
    return f" That line is {quote(line)}.{hint}"


def dump(document: dict[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)

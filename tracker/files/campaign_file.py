"""The campaign file, in TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

from tracker.engine.errors import Refusal, quote
from tracker.files.text_file import read_utf8

LARGEST_FILE_BYTES = 100 * 10**6

_package = Path(__file__).parents[1]
# A wheel carries saves/ inside the package; a checkout has it alongside.
EXAMPLES = _package / "saves" if (_package / "saves").is_dir() else _package.parent / "saves"

# TOML itself tells [[Jobs]] from [[jobs]], and refuses True and a pasted no-break space.
LOOSE = re.compile(
    r'''"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]++|\\.)*+"?|\#.*'''
    r"""|'''[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*+'?"""
    r"|(?P<space>[\xa0\u2000-\u200b\u202f\u3000\ufeff])"
    r"|(?P<vast>\b0[xob]\w{100,})"
    r"|(?P<word>(?i:^[ \t]*+\[\[?[ \t]*+[a-z_]+|\bskills(?=[ \t]*[.\]])|\b(?:true|false)\b))",
    re.MULTILINE,
)


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def tightened(found: re.Match[str]) -> str:
    if found["vast"]:
        return f'"{found[0]}"'  # Python would refuse even to print it.
    return " " if found["space"] else found[0].lower() if found["word"] else found[0]


def decimal(text: str) -> float | str:
    """Left as written, for its field to judge: 14.000 may mean fourteen thousand."""
    return float(text) if "e" in text.lower() else text.replace("_", "")


def load(path: Path) -> dict[str, Any]:
    text = read_utf8(path, LARGEST_FILE_BYTES)
    try:
        tables = tomllib.loads(LOOSE.sub(tightened, text), parse_float=decimal)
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

"""The campaign file, in TOML."""

import tomllib
from pathlib import Path
from typing import Any

from tracker.engine.errors import Refusal

LARGEST_FILE_BYTES = 100 * 10**6

_package = Path(__file__).parents[1]
# A wheel carries saves/ inside the package; a checkout has it alongside.
EXAMPLES = _package / "saves" if (_package / "saves").is_dir() else _package.parent / "saves"


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def load(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE_BYTES + 1)
    if len(data) > LARGEST_FILE_BYTES:
        raise Refusal("it is too large. The most is 100 MB.", str(path))
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"line {line} is not UTF-8 text. Save the file as UTF-8.", str(path)
        ) from None
    except (ValueError, RecursionError) as error:
        raise Refusal(f"it is not valid TOML: {error}.", str(path)) from None


def dump(document: dict[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)

"""An account's preferences, which hold for every campaign: the theme and its own keys."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, advice_for
from tracker.files import atomic

FILE = "preferences.toml"


class Preferences(NamedTuple):
    theme: str
    keys: dict[str, Any]
    """The user's key for each action id, unchecked. The screens check them."""
    problems: list[str]
    """A message for each thing in the preferences file that was ignored."""


def path() -> Path:
    return user_config_path("downtime-tracker") / FILE


def read() -> tuple[str, dict[str, Any]]:
    try:
        text = path().read_text(encoding="utf-8-sig")
        return text, tomllib.loads(text)
    except FileNotFoundError:
        return "", {}
    except OSError as error:
        raise Refusal(advice_for(error)) from None
    except ValueError as error:
        raise Refusal(f"it is not valid TOML: {error}") from None


def load() -> Preferences:
    try:
        found, problems = read()[1], []
    except Refusal as refusal:
        found, problems = {}, [str(refusal)]
    theme = found.pop("theme", None) or earlier_theme()
    keys = found.pop("keys", {})
    if not isinstance(keys, dict):
        keys, problems = {}, ["keys must be a table, [keys]"]
    problems += [f"{quote(name)} is not theme or [keys]" for name in found]
    return Preferences(str(theme), flattened(keys), problems)


def earlier_theme() -> str:
    """The theme's name from the separate file that the first release kept it in, or blank."""
    with suppress(OSError):
        return path().with_name("theme").read_text(encoding="utf-8", errors="replace").strip()
    return ""


def flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested table as one level with dotted keys, since TOML nests a key such as `job.new`."""
    found: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            found |= flattened(value, f"{prefix}{name}.")
        else:
            found[prefix + name] = value
    return found


def keep_theme(name: str) -> None:
    """Save the theme's name in the preferences file, leaving the file's other lines as they are."""
    try:
        text, before = read()
    except Refusal as refusal:
        raise Refusal(f"the theme is not saved. {FILE}: {refusal}") from None
    line = f"theme = {json.dumps(name)}"
    if "theme" in before:
        old = r"""(?m)^[ \t]*["']?theme["']?[ \t]*=[^#\n]*?(?=[ \t]*(#|$))"""
        text = re.sub(old, lambda _: line, text, count=1)
    else:
        text = f"{line}\n{text}"
    path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    atomic.write(path(), text)

"""The JSON that scripts rely on. docs/commands.md describes it."""

from typing import Any

Json = dict[str, Any]

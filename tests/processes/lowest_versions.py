"""Prints each dependency in pyproject.toml, pinned to the lowest version that it allows."""

import re
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"


def lowest_pin(requirement):
    found = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
    if not found:
        raise SystemExit(f"{requirement} has no lower bound in pyproject.toml.")
    return f"{found[1]}=={found[2]}"


if __name__ == "__main__":
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    print("\n".join(map(lowest_pin, project["dependencies"])))

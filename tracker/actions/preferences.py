"""What an account likes, whichever the campaign: one small file a preference."""

from pathlib import Path

from platformdirs import user_config_path

from tracker.files import atomic


def path_of(name: str) -> Path:
    return user_config_path("downtime-tracker") / name


def get(name: str) -> str:
    try:
        return path_of(name).read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def keep(name: str, value: str) -> None:
    path_of(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    atomic.write(path_of(name), f"{value}\n")

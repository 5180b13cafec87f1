"""Where a user's files are, and how to tell a file's path from a name."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Return the folder in which saved games, statistics, preferences and rooms are kept.

    It is the environment variable ``RPSLS_HOME`` if that is set, and otherwise the system's usual
    place for a user's data. The folder may not exist yet.
    """
    if home := os.environ.get("RPSLS_HOME"):
        return expanded(home)
    from platformdirs import user_data_path

    return user_data_path("rpsls")


def ruleset_folders() -> list[Path]:
    """Return the user's own folder of rulesets, and those in ``RPSLS_PATH``."""
    from platformdirs import user_config_path

    own = data_folder() if os.environ.get("RPSLS_HOME") else user_config_path("rpsls")
    extra = filter(None, os.environ.get("RPSLS_PATH", "").split(os.pathsep))
    return [own / "rulesets", *map(expanded, extra)]


def expanded(path: str | os.PathLike[str]) -> Path:
    # Path.expanduser raises if it cannot find the home folder, but this leaves the path as it is.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def looks_like_path(text: str, suffix: str) -> bool:
    return text.lower().endswith(suffix) or "/" in text or os.sep in text

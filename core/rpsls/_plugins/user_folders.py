"""Where a user's own files are. RPSLS_HOME puts them all in one folder."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Where matches, scores, preferences and rooms are kept. It may not exist yet."""
    if home := os.environ.get("RPSLS_HOME"):
        return expanded(home)
    from platformdirs import user_data_path

    return user_data_path("rpsls")


def ruleset_folders() -> list[Path]:
    from platformdirs import user_config_path

    own = data_folder() if os.environ.get("RPSLS_HOME") else user_config_path("rpsls")
    extra = filter(None, os.environ.get("RPSLS_PATH", "").split(os.pathsep))
    return [own / "rulesets", *map(expanded, extra)]


def expanded(path: str | os.PathLike[str]) -> Path:
    # Path.expanduser raises where it finds no home; this leaves the name alone.
    return Path(os.path.expanduser(path))  # noqa: PTH111

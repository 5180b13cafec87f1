"""What every frontend says of the program."""

from rpsls._version import __version__


def about() -> list[str]:
    return [
        "Created By: the rpsls project",
        "Created For: players, rule-makers, teachers and bot-writers",
        "Date Created: 25 December 2026",
        f"Version: {__version__}",
    ]

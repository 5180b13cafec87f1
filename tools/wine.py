"""Runs the tests on a Windows Python, under Wine on Debian: ``nox -s windows``.

It needs wine, wine64, binutils, micromamba and a display. Wine 8 runs Python 3.11 but not 3.12.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path, PureWindowsPath

ROOT = Path(__file__).parents[1]
PLACE = Path(os.environ.get("RPSLS_WINE", ROOT / ".nox" / "wine"))
# The other test tools drive a browser or a pseudo-terminal, which Wine cannot give them.
TOOLS = [
    "colorama",
    "hypothesis",
    "openpyxl",
    "pexpect",
    "psutil",
    "pytest",
    "pytest-timeout",
    "textual",
    "tzdata",
]
LIBRARY = PureWindowsPath("Z:/", *PLACE.parts[1:], "python", "Library")
ENVIRONMENT = {
    **os.environ,
    "WINEPREFIX": str(PLACE / "prefix"),
    "WINEDEBUG": "-all",
    "WINEPATH": rf"{LIBRARY}\bin",
    # Left to itself, Tcl looks on the current drive, and some tests change that.
    "TCL_LIBRARY": rf"{LIBRARY}\lib\tcl8.6",
    "TK_LIBRARY": rf"{LIBRARY}\lib\tk8.6",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",
    "RPSLS_UNDER_WINE": "1",
}
PYTHON = PLACE / "venv" / "Scripts" / "python.exe"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=PLACE)


def wine(*command: object, folder: Path = PLACE) -> int:
    # Python does not start there unless its output is a pipe.
    with subprocess.Popen(
        ["wine", *map(str, command)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=ENVIRONMENT,
        cwd=folder,
    ) as process:
        assert process.stdout
        while chunk := os.read(process.stdout.fileno(), 4096):
            os.write(1, chunk)
    return process.returncode


def set_up() -> None:
    PLACE.mkdir(parents=True, exist_ok=True)
    create = ["micromamba", "create", "-qy", "-p", PLACE / "python", "--platform", "win-64"]
    run(*create, "-c", "conda-forge", "python=3.11")
    for unix_only in ("lib", "bin"):
        shutil.rmtree(PLACE / "python" / unix_only, ignore_errors=True)
    # resvg needs one function that Wine 8 lacks.
    exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
    (PLACE / "prng.def").write_text(exports)
    linker = ["ld", "-m", "i386pep", "--shared", "-e", "0"]
    run(*linker, "-o", "python/bcryptprimitives.dll", "prng.def")
    wine("wineboot", "-i")
    wine("winecfg", "-v", "win10")
    wine("python/python.exe", "-m", "venv", "venv")


def install() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    # pip judges a marker by this system, and not by the one that it downloads for.
    needs = [each.partition(";")[0] for each in project["dependencies"] if "linux" not in each]
    pip = [sys.executable, "-m", "pip", "-q"]
    windows = ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"]
    shutil.rmtree(PLACE / "wheels", ignore_errors=True)
    run(*pip, "download", "-d", "wheels", *windows, *needs, *TOOLS)
    run(*pip, "wheel", "--no-deps", "-w", "wheels", ROOT)
    offline = [PYTHON, "-m", "pip", "-q", "install", "--no-index", "--find-links", "wheels"]
    if wine(*offline, "rpsls", *TOOLS) or wine(*offline, "--force-reinstall", "--no-deps", "rpsls"):
        sys.exit("The install under Wine failed.")


if __name__ == "__main__":
    if not PYTHON.exists():
        set_up()
    install()
    sys.exit(wine(PYTHON, "-m", "pytest", "--timeout", "300", *sys.argv[1:], folder=ROOT))

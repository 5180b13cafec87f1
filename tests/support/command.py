"""Running the real command."""

import os
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
COMMAND = str(Path(sysconfig.get_path("scripts"), "rpsls"))


def run(*arguments, typed="", status=0, **environment):
    result = subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        timeout=120,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == status, result.stderr + result.stdout
    return result


def play(*arguments, typed="", **more):
    return run("play", "--frontend", "cli", *arguments, typed=typed, **more)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


@contextmanager
def terminal(*arguments, size=(50, 120), **environment):
    """The command at a real pseudo-terminal."""
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    import pexpect

    variables = {**os.environ, "TERM": "xterm", "PYTHONUTF8": "1", **environment}
    child = pexpect.spawn(
        COMMAND, list(map(str, arguments)), env=variables, encoding="utf-8", dimensions=size
    )
    try:
        yield child
    finally:
        child.close(force=True)

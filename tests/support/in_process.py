"""Running the command in the test's own process, which saves starting Python each time."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from rpsls_cli.command import command
from rpsls_cli.lookup import catalogue
from tests.support import command as real


def run(*arguments, typed="", status=0, **environment):
    """Do as ``command.run`` does. Only a changed environment gets a process of its own."""
    if environment:
        return real.run(*arguments, typed=typed, status=status, **environment)
    # A catalogue gives each warning only once.
    catalogue.cache_clear()
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
    with (
        patch.object(sys, "stdin", io.StringIO(typed)),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        pytest.raises(SystemExit) as ending,
    ):
        command([*map(str, arguments)], prog_name="rpsls")
    result = SimpleNamespace(stdout=_text_of(stdout), stderr=_text_of(stderr))
    assert ending.value.code == status, result.stderr + result.stdout
    return result


def play(*arguments, **more):
    return run("play", "--frontend", "cli", *arguments, **more)


def _text_of(stream):
    stream.seek(0)
    return stream.read()

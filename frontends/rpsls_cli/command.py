"""The ``rpsls`` command: its subcommands, and how an error becomes an exit status."""

import errno
import signal
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

import rpsls
from rpsls.present.text import did_you_mean
from rpsls_cli import output
from rpsls_cli.commands.play import play

_INTERRUPTED_STATUS = 130
_SUBCOMMANDS = {
    "play": "play:play",
    "list": "listing:list_command",
    "rules": "rules:rules",
    "check": "check:check",
    "new": "new:new",
    "add": "add:add",
    "tournament": "tournament:tournament",
    "debug": "debug:debug",
    "replay": "replay:replay",
}


class _LazyCommands(UserDict[str, Any]):
    """Maps each subcommand's name to its command, and imports the module only when it is used."""

    def __getitem__(self, name: str) -> Any:
        module, attribute = self.data[name].split(":")
        return getattr(import_module(f"rpsls_cli.commands.{module}"), attribute)


class _Command(click.Group):
    """The top-level command, which reports expected errors without a traceback."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        first = args[0].partition("=")[0] if args else ""
        if first == "help" and not context.resilient_parsing:
            args = [*args[1:2], "--help"]
        elif self._is_option_of_play(context, first):
            # rpsls is short for rpsls play, so it takes the same options.
            args = ["play", *args]
        return super().parse_args(context, args)

    def _is_option_of_play(self, context: click.Context, word: str) -> bool:
        # Listing the options of play loads the plugins, so that comes last.
        if not word.startswith("-") or word in _option_names(self, context):
            return False
        return word in _option_names(play, context)

    def resolve_command(self, context: click.Context, args: list[str]) -> Any:
        word = args[0]
        if word not in _SUBCOMMANDS and not context.resilient_parsing:
            advice = f"If it is a game, run: rpsls play {' '.join(args)}"
            if word in ("continue", "saved"):
                advice = f"Run rpsls, and then type {word}, or open Saved games in the window."
            context.fail(f"{word} is not a command.{did_you_mean(word, _SUBCOMMANDS)} {advice}")
        return super().resolve_command(context, args)

    def invoke(self, context: click.Context) -> Any:
        try:
            result = super().invoke(context)
            # Flushing here lets click end quietly if the reader of a pipe has gone.
            sys.stdout.flush()
            return result
        except rpsls.RpslsError as error:
            output.note(f"Error: {error}")
            context.exit(2 if isinstance(error, ValueError) else 1)
        except BrokenPipeError:
            raise
        except OSError as error:
            # For example, the disk is full or the terminal has closed.
            if not _is_broken_pipe_on_windows(error):
                output.note(f"Error: {_describe_os_error(error)}")
            output.discard_unwritten_output()
            context.exit(1)
        except KeyboardInterrupt:
            output.note("Interrupted.")
            context.exit(_INTERRUPTED_STATUS)


def _option_names(command: click.Command, context: click.Context) -> list[str]:
    return [name for param in command.get_params(context) for name in param.opts]


def _is_broken_pipe_on_windows(error: OSError) -> bool:
    return sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename


def _describe_os_error(error: OSError) -> str:
    reason = error.strerror or error
    return f"{reason}: {error.filename}" if error.filename else f"{reason}."


@click.group(
    cls=_Command,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=_LazyCommands(_SUBCOMMANDS),
)
@click.version_option(rpsls.__version__, message="rpsls %(version)s")
@click.pass_context
def command(context: click.Context) -> None:
    """Play Rock Paper Scissors Lizard Spock, and games like it.

    With no command, rpsls starts a game against the computer. It opens a window if it can, and
    otherwise plays in this terminal. For help with a command, run: rpsls COMMAND --help
    """
    if context.invoked_subcommand is None:
        with play.make_context("play", [], parent=context) as defaults:
            play.invoke(defaults)


def main() -> None:
    """Run the ``rpsls`` command with the program's arguments."""
    output.prepare_streams()
    # These signals are handled like Ctrl-C, so that the match is saved before the program ends.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    command(prog_name="rpsls")

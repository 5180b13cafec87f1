"""``rpsls play``."""

from collections.abc import Mapping
from typing import Any

import click
from click.core import ParameterSource

from rpsls import Frontend, Option, RpslsError, Sitting
from rpsls._engine.errors import InvalidArgument
from rpsls.present.text import did_you_mean, fold, listed, quoted
from rpsls_cli.lookup import (
    catalogue,
    complete_bot,
    complete_frontend,
    complete_game,
    load_game,
    transpose_option,
)
from rpsls_cli.output import warn

_SET_BY_RECORD = ("game", "best_of", "rounds", "seed", "transpose")
_FRONTEND_LABELS = {"cli": "cli (terminal)", "tk": "tk (window)", "web": "web (browser)"}


class _Play(click.Command):
    """A command that also takes the options which the frontends declare."""

    _has_frontend_options = False

    def get_params(self, context: click.Context) -> list[click.Parameter]:
        # They are added late, so that the other subcommands need not load the plugins.
        if not self._has_frontend_options:
            self._has_frontend_options = True
            self._add_frontend_options()
        return super().get_params(context)

    def _add_frontend_options(self) -> None:
        taken = {param.name for param in self.params}
        for frontend in catalogue().frontends():
            for option in frontend.options:
                if _key(option) not in taken:
                    taken.add(_key(option))
                    self.params.append(_click_option(frontend, option))


def _key(option: Option) -> str:
    return option.name.replace("-", "_")


def _click_option(frontend: Frontend, option: Option) -> click.Option:
    names = [f"--{option.name}", _key(option)]
    help_text = f"({frontend.name}) {option.help}"
    if isinstance(option.default, bool):
        return click.Option(names, is_flag=True, help=help_text)
    if option.default:
        help_text += f"  [default: {option.default}]"
    # Frontends may share an option's name but not its type, so the chosen one converts it.
    metavar = click.types.convert_type(type(option.default)).name.upper()
    return click.Option(names, metavar=metavar, help=help_text)


# A name that is typed with spaces arrives as extra arguments.
@click.command(cls=_Play, context_settings={"allow_extra_args": True})
@click.argument("game", default="rpsls", shell_complete=complete_game)
@click.option(
    "--frontend",
    metavar="NAME",
    shell_complete=complete_frontend,
    help="Where to play: tk (a window), cli (this terminal), web (a browser), or one from a plugin."
    "  [default: tk if it can run, else cli]",
)
@click.option(
    "--against",
    metavar="BOT|FILE|human",
    shell_complete=complete_bot,
    help="Your opponent: a bot's name, a bot's file, or human for a second person.",
)
@click.option(
    "--best-of", type=int, metavar="N", help="Play a best of N, where N is odd. Ties are replayed."
)
@click.option("--rounds", type=int, metavar="N", help="Play exactly N rounds, ties included.")
@click.option("--seed", type=int, metavar="N", help="The same seed and moves give the same match.")
@click.option(
    "--record", type=click.Path(), metavar="FILE", help="Save the match in this file as you play."
)
@click.option(
    "--resume", type=click.Path(), metavar="FILE", help="Continue the match saved in this file."
)
@transpose_option
@click.pass_context
def play(
    context: click.Context,
    /,
    game: str,
    frontend: str | None,
    against: str | None,
    best_of: int | None,
    rounds: int | None,
    seed: int | None,
    record: str | None,
    resume: str | None,
    transpose: bool,
    **extras: Any,
) -> None:
    """Play against the computer or a friend.

    GAME is a name from `rpsls list`, or a file of rules. The default is rpsls.
    """
    chosen = _choose_frontend(frontend)
    given = {key: value for key, value in extras.items() if _given(context, key)}
    options = _options_for(chosen, given, context)
    if resume is None:
        sitting = Sitting(
            load_game(" ".join([game, *context.args]), transpose),
            against=against,
            best_of=best_of,
            rounds=rounds,
            seed=seed,
            record=record,
            catalogue=catalogue(),
        )
        sitting.offers_any_game = not _given(context, "game")
    else:
        _reject_options_set_by_record(context)
        sitting = Sitting.resume(resume, against=against, record=record, catalogue=catalogue())
    with sitting:
        try:
            chosen.run(sitting, **options)
        except ImportError as error:
            if frontend is not None or chosen.name != "tk":
                raise RpslsError(f"The {chosen.name} frontend cannot start: {error}") from error
            warn(f"The window cannot start, so you are playing in the terminal. {error}")
            _choose_frontend("cli").run(sitting)


def _reject_options_set_by_record(context: click.Context) -> None:
    for key in _SET_BY_RECORD:
        if _given(context, key):
            flag = "GAME" if key == "game" else _flag(key)
            raise click.UsageError(f"With --resume, the saved game decides {flag}. Leave it out.")


def _given(context: click.Context, key: str) -> bool:
    """Whether the user typed this option or argument."""
    return context.get_parameter_source(key) is ParameterSource.COMMANDLINE


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _choose_frontend(name: str | None) -> Frontend:
    """Return the named frontend. With no name, prefer the window to the terminal."""
    frontends = {fold(frontend.name): frontend for frontend in catalogue().frontends()}
    if name is None:
        name = "tk" if "tk" in frontends and not _missing(frontends["tk"]) else "cli"
    frontend = frontends.get(fold(name))
    if frontend is None:
        choices = [_FRONTEND_LABELS.get(known, known) for known in frontends]
        raise InvalidArgument(
            f"There is no frontend named {quoted(name)}.{did_you_mean(name, frontends)} "
            f"Choose {listed(choices, 'or')}."
        )
    if missing := _missing(frontend):
        raise RpslsError(missing)
    return frontend


def _missing(frontend: Frontend) -> str | None:
    try:
        return frontend.missing() if frontend.missing else None
    except Exception as error:
        return f"The {frontend.name} frontend is broken: {error!r}"


def _options_for(
    frontend: Frontend, given: Mapping[str, Any], context: click.Context
) -> dict[str, Any]:
    """Return the frontend's options: its defaults, replaced by the values that the user gave."""
    options = {_key(option): option.default for option in frontend.options}
    for key, value in given.items():
        if key not in options:
            frontends = catalogue().frontends()
            owner = next(other for other in frontends if key in map(_key, other.options))
            raise click.UsageError(f"{_flag(key)} works only with --frontend {owner.name}.")
        param = next(param for param in context.command.params if param.name == key)
        converter = click.types.convert_type(type(options[key]))
        options[key] = converter.convert(value, param, context)
    return options

"""Registers the terminal frontend."""

import rpsls


def _run(sitting: rpsls.Sitting) -> None:
    from rpsls_cli.terminal.loop import Terminal

    Terminal(sitting).run()


@rpsls.hookimpl
def rpsls_frontends() -> list[rpsls.Frontend]:
    return [rpsls.Frontend("cli", "Plays in this terminal, or from a pipe.", _run)]

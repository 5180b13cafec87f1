"""Setting the process up, and then running the ``rpsls`` command."""

import gc
import signal


def main() -> None:
    # Importing makes many objects and no garbage, so collecting would only slow the start.
    gc.disable()
    from rpsls_cli import output
    from rpsls_cli.commands.group import command

    gc.freeze()
    gc.enable()
    output.prepare_streams()
    # Being told to stop is handled as Ctrl-C is, so that records are saved.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    command(prog_name="rpsls")

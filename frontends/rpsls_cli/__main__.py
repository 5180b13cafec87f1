"""Starts the ``rpsls`` command."""

import gc


def main() -> None:
    # Imports make many objects and no garbage, so the usual threshold only slows the start.
    gc.set_threshold(50_000)
    from rpsls_cli import command

    command.main()


if __name__ == "__main__":
    main()

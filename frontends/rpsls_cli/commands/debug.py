"""``rpsls debug``."""

import sys

import click

from rpsls_cli.lookup import catalogue, complete_bot, complete_game, load_game
from rpsls_cli.output import note, say


@click.command(context_settings={"show_default": True})
@click.argument("bot", shell_complete=complete_bot)
@click.option(
    "--against",
    default="random",
    metavar="BOT",
    shell_complete=complete_bot,
    help="The opponent: a bot's name or file.",
)
@click.option(
    "--game",
    default="rpsls",
    metavar="GAME",
    shell_complete=complete_game,
    help="The game to play: a name or a file of rules.",
)
@click.option(
    "--rounds", default=20, metavar="N", help="How many rounds to play, if the game has rounds."
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same match.")
@click.option("--unconfined", is_flag=True, help="Let the bots read and change whatever you can.")
def debug(
    bot: str, against: str, game: str, rounds: int, seed: int | None, unconfined: bool
) -> None:
    """Watch a bot play, to find its mistakes.

    BOT is a bot's file, its folder or its name. You see each move, and the position as the bot
    sees it. print() and breakpoint() work, and errors show a full traceback.
    """
    from rpsls._engine.chance import seed_or_fresh
    from rpsls._engine.game import Length
    from rpsls_arena import debugging

    def show(line: str) -> None:
        # The bot's process prints to the same place.
        say(line)
        sys.stdout.flush()

    loaded = load_game(game, transpose=False)
    seed = seed_or_fresh(seed)
    length = Length(rounds=rounds if hasattr(loaded, "start_rounds") else None)
    debugging.debug(
        bot, against, loaded, catalogue(), length, seed, show, note, unconfined=unconfined
    )

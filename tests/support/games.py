"""Games and bots made for tests."""

from types import SimpleNamespace

import rpsls


def plugin(name="test", **hooks):
    """A plugin whose hooks return these values, as in ``bots=[...]``."""
    functions = {f"rpsls_{hook}": _returning(value) for hook, value in hooks.items()}
    return SimpleNamespace(__name__=name, **functions)


def _returning(value):
    return rpsls.hookimpl(lambda: value)


def catalogue_with(*plugins, **more):
    return rpsls.Catalogue(extra=plugins, **{"folders": [], **more})


def bot_spec(name, choose):
    return rpsls.BotSpec(name, "For a test.", lambda game, chance: SimpleNamespace(choose=choose))


ALWAYS_SCISSORS = plugin(bots=[bot_spec("snip", lambda view, moves: "scissors")])


def write_ruleset(folder, text, name="mine"):
    path = folder / f"{name}.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def play_rounds(match, *pairs):
    for first, second in pairs:
        match.submit(0, first)
        match.submit(1, second)
    return match


class Pennies:
    """A plugin's game of simultaneous moves, with no presenter. Seat 0 wins on a match."""

    def __init__(self, source):
        self.source = source

    def describe(self):
        return ["Match the other's coin."]

    def start(self, chance):
        return ()

    def to_move(self, state):
        return (0, 1) if len(state) < 3 else ()

    def view(self, state, seat):
        return f"{len(state)} tossed"

    def moves(self, state, seat):
        return ("heads", "tails")

    def step(self, state, moves, chance):
        return (*state, moves[0] == moves[1])

    def outcome(self, state):
        return None if len(state) < 3 else rpsls.Outcome(int(sum(state) < 2))

    def read_move(self, view, text):
        if text not in ("heads", "tails"):
            raise rpsls.IllegalMove(f"{text} is not a side of a coin.")
        return text


PENNIES = plugin("pennies", games=[rpsls.Family("pennies", Pennies)])

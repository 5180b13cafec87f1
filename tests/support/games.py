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
    from rpsls._plugins.loading import _installed

    built_in = [load() for _, load in _installed()]
    return rpsls.Catalogue([*built_in, *plugins], **{"folders": [], **more})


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

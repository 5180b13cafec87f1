"""All that programs may rely on: what the manual shows. A line goes only with an upgrade step."""

import inspect
import re

import click

import rpsls
import rpsls.editing
import rpsls.envs
import rpsls.present
import rpsls.testing
import rpsls_hidden_threat
import rpsls_web
from rpsls._plugins.hooks import Hooks
from rpsls_cli.command import command
from tests.support.command import ROOT, SAMPLES

SNAPSHOT = SAMPLES / "public-face.txt"
PUBLIC_ROUTES = ("/", "/rooms", "/rooms/{code}/record.json")
MODULES = (
    rpsls,
    rpsls.editing,
    rpsls.envs,
    rpsls.present,
    rpsls.present.svg,
    rpsls.present.text,
    rpsls.testing,
    rpsls_web,
)
HANDED = {
    *("Bot", "BotTurn", "Game", "Gesture", "GestureView", "Ruleset", "Source", "Verdict"),
    *("Fault", "Pair", "Results", "Standing", "Screen", "Memory", "Perspective", "hookimpl"),
}
#: For the attributes that only an instance has.
INSTANCES = {type(each): vars(each) for each in (rpsls.Match("rpsls"), rpsls.Sitting("rpsls"))}


def signature(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [p for p in parameters if p.name not in ("self", "cls") and not p.name.startswith("_")]


def callable_lines(name, function):
    """A line to each parameter, so that a new optional one adds a line and changes none."""
    yield name
    for place, p in enumerate(signature(function)):
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            how = "keyword" if p.kind is p.KEYWORD_ONLY else f"position {place}"
            simple = isinstance(p.default, str | int | float | tuple | None)
            default = (
                "required" if p.default is p.empty else repr(p.default) if simple else "optional"
            )
            yield f"{name}({p.name}: {how}, {default})"


def member_lines(name, kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("rpsls")]
    members = {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}
    members |= set(INSTANCES.get(kind, ()))
    for key in sorted(member for member in members if not member.startswith("_")):
        value = getattr(kind, key, None)
        yield from (
            callable_lines(f"{name}.{key}", value)
            if inspect.isroutine(value) and callable(value)
            else [f"{name}.{key}"]
        )


def library_lines():
    for module in MODULES:
        for key in module.__all__:
            if inspect.ismodule(getattr(module, key)):
                continue
            value, name = getattr(module, key), f"{module.__name__}.{key}"
            # Users are handed these, and never make them.
            handed = key in HANDED
            is_error = inspect.isclass(value) and issubclass(value, Exception)
            yield from [name] if handed or is_error else callable_lines(name, value)
            if inspect.isclass(value):
                yield from member_lines(name, value)
    yield from (f"hook {name}" for name in vars(Hooks) if name.startswith("rpsls_"))


def card_game_lines():
    """Only the attributes that the manual describes are public."""
    for name in rpsls_hidden_threat.__all__:
        if inspect.isclass(getattr(rpsls_hidden_threat, name)):
            yield f"rpsls_hidden_threat.{name}"
    match = rpsls.Match(rpsls.load("hidden-threat"))
    cards = match.view(0)
    documented = {
        "card view": (cards, "hand drawn owed turn seat mine theirs"),
        "side": (cards.mine, "grid spot powers hand_size deck_size discards"),
        "spot": (cards.mine.grid[0], "cell face_down ship sunk damage shielding to_sink"),
        "card": (cards.hand[0], "is_peg is_red strength"),
        "card move": (match.moves(match.waiting[0])[0], "action card cell"),
        "ship": (cards.variant.fleet[0], "name sinks_at power"),
    }
    for name, (value, keys) in documented.items():
        yield from (f"{name}.{key}" for key in keys.split() if hasattr(value, key))


def interface_lines():
    for name, subcommand in command.commands.items():
        for param in subcommand.get_params(click.Context(subcommand)):
            if "--help" not in param.opts:
                yield f"command {name} {param.opts[0]}"
    for route in rpsls_web.create_app().routes:
        if route.path in PUBLIC_ROUTES:
            yield f"route {min(route.methods)} {route.path}"
    catalogue = rpsls.Catalogue()
    yield from (f"game {game.source.name}" for game in catalogue.games())
    # With those whose extra is not installed here.
    yield from (f"bot {spec.name}" for spec in catalogue.all_bots())
    yield from (f"frontend {frontend.name}" for frontend in catalogue.frontends())


def public_face():
    return {*library_lines(), *card_game_lines(), *interface_lines()}


def promised():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def test_everything_in_the_snapshot_is_still_there():
    assert promised() - public_face() == set()


def test_the_snapshot_promises_only_what_the_manual_shows():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages)
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", text, re.S))))
    # The environments' methods are those of Gymnasium and PettingZoo, which have their own manuals.
    lines = (line for line in promised() if not line.startswith("rpsls.envs."))
    names = {line.partition("(")[0] for line in lines if line.startswith(("rpsls", "hook"))}
    assert {name for name in names if re.split("[. ]", name)[-1] not in shown} == set()


def test_every_exported_name_is_in_the_snapshot():
    assert {f"rpsls.{name}" for name in rpsls.__all__} <= promised()


def test_the_public_face_stays_small():
    assert len(rpsls.__all__) <= 40
    assert len(rpsls.present.__all__) <= 20

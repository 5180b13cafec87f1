"""Loading plugins, each under a guard."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from typing import Any, NamedTuple

import pluggy

from rpsls._engine.text import did_you_mean, one_line
from rpsls._plugins.hooks import PROJECT, BotSpec, Family, Frontend, Hooks, Option

Warn = Callable[[str], None]

_RETURNS: dict[str, tuple[type, ...]] = {
    "rpsls_rulesets": (str, PathLike),
    "rpsls_games": (Family,),
    "rpsls_bots": (BotSpec,),
    "rpsls_frontends": (Frontend,),
}
_TAKEN_OPTIONS = (
    "game",
    "frontend",
    "against",
    "best-of",
    "rounds",
    "seed",
    "record",
    "resume",
    "help",
    "sitting",
)


class Plugin(NamedTuple):
    name: str
    #: What each of its hooks returned.
    offers: dict[str, list[Any]]


def load_plugins(objects: Iterable[object] | None, warn: Warn) -> list[Plugin]:
    """The given plugins, or else the installed ones, less any that is broken."""
    candidates = _installed() if objects is None else map(_given, objects)
    plugins = []
    for name, load in candidates:
        try:
            plugins.append(Plugin(name, _ask(name, load(), warn)))
        except (Exception, SystemExit) as error:
            reason = one_line(f"{type(error).__name__}: {error}")
            warn(f"The plugin {name} is broken and was left out. {reason}")
    return plugins


def _given(plugin: object) -> tuple[str, Callable[[], object]]:
    return getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin


def _installed() -> Iterator[tuple[str, Callable[[], object]]]:
    from importlib.metadata import entry_points

    points = entry_points(group=PROJECT)
    own = {dist for dist in {point.dist for point in points} if dist and dist.name == PROJECT}
    # The first to offer a name keeps it, so that installing a plugin never changes a built-in.
    for point in sorted(points, key=lambda point: (point.dist not in own, point.name)):
        yield point.name, point.load


def _ask(name: str, plugin: object, warn: Warn) -> dict[str, list[Any]]:
    # A manager to each plugin, so that a failure is its own and cannot cut short another's call.
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    manager.register(plugin, name)
    offers = {
        hook: [item for result in getattr(manager.hook, hook)() for item in _items(hook, result)]
        for hook in _RETURNS
    }
    for attribute in dir(plugin):
        marked = manager.parse_hookimpl_opts(plugin, attribute)
        hook = (marked and marked.get("specname")) or attribute
        if marked is None and hook in _RETURNS:
            warn(f"The plugin {name} has {hook} without @rpsls.hookimpl, so it is never called.")
        elif marked is not None and hook not in _RETURNS and not marked.get("optionalhook"):
            warn(f"The plugin {name} has an unknown hook, {hook}.{did_you_mean(hook, _RETURNS)}")
    return offers


def _items(hook: str, result: Any) -> list[Any]:
    kinds = _RETURNS[hook]
    items = [result] if isinstance(result, kinds) else list(result)
    for item in items:
        if not isinstance(item, kinds):
            raise TypeError(f"{hook} returned {item!r}, which is not a {kinds[-1].__name__}")
        if isinstance(item, Family | BotSpec | Frontend) and not isinstance(item.name, str):
            raise TypeError(f"{hook} returned something named {item.name!r}, which is not text")
        if isinstance(item, Frontend) and not all(map(_is_option, item.options)):
            raise TypeError(
                f"the options of {item.name} must be Options, named like no-browser and not like "
                "one of rpsls play's own, and a switch must default to False"
            )
    return items


def _is_option(option: object) -> bool:
    return (
        isinstance(option, Option)
        and option.name[:1].isalpha()
        and option.name.replace("-", "_").isidentifier()
        and option.name.replace("_", "-") not in _TAKEN_OPTIONS
        and isinstance(option.default, str | int | float)
        and option.default is not True
    )

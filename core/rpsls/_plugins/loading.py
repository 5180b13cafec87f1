"""Registering plugins with pluggy, so that a broken one costs a warning and nothing else."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from os import PathLike
from typing import Any

import pluggy

from rpsls._engine.errors import Problem, RpslsError
from rpsls._engine.report import Report
from rpsls._engine.source import Source
from rpsls._engine.text import did_you_mean, one_line, quoted
from rpsls._plugins.guard import guarded, guarded_wrapper
from rpsls._plugins.hooks import PROJECT, BotSpec, Family, Frontend, Hooks

Warn = Callable[[str], None]

#: The types that each hook may return.
_RESULTS: dict[str, tuple[type, ...]] = {
    "rpsls_rulesets": (PathLike, str),
    "rpsls_games": (Family,),
    "rpsls_bots": (BotSpec,),
    "rpsls_frontends": (Frontend,),
    "rpsls_read_file": (Source, Mapping),
    "rpsls_read_picture": (str,),
    "rpsls_bot_from_file": (BotSpec,),
    "rpsls_report": (Report,),
    "rpsls_suggest": (Report,),
}
#: These are called when the plugins are loaded, and return lists.
_LISTS = ("rpsls_rulesets", "rpsls_games", "rpsls_bots", "rpsls_frontends")
_FILE_HOOKS = ("rpsls_read_file", "rpsls_read_picture", "rpsls_bot_from_file")


class Table(dict[str, Any]):
    """A ruleset that a plugin read from a file, with the plugin's name."""

    plugin = ""


def install_advice(feature: str) -> str:
    """Return a sentence on how to get the feature if only the core is installed, or else ""."""
    if find_spec("rpsls_cli") is not None:
        return ""
    return (
        f" Only the core of rpsls is installed. For {feature}, install the whole of rpsls: "
        'run "pip install ." at the top of a clone, or install its git URL without '
        '"#subdirectory=core".'
    )


def import_installed(warn: Warn) -> list[tuple[str, object]]:
    """Import the installed plugins, and return each with its name, built-in ones first."""
    from importlib.metadata import entry_points

    points = entry_points(group=PROJECT)
    distributions = {point.dist for point in points}
    # Reading a distribution's name is slow, and with only one there is nothing to put in order.
    own = [
        dist for dist in distributions if len(distributions) > 1 and dist and dist.name == PROJECT
    ]
    plugins = []
    for point in sorted(points, key=lambda point: (point.dist not in own, point.name)):
        try:
            plugins.append((point.name, point.load()))
        except (Exception, SystemExit) as error:
            warn(_left_out(point.name, error))
    return plugins


class Plugins:
    """Some plugins, registered with pluggy, and the things that they list.

    Attributes:
        hook: pluggy's hooks. No call fails because of a plugin, unless it refuses a file.
        lists: For each hook that is called at the start, the items from every plugin, in order.
    """

    def __init__(self, plugins: Iterable[tuple[str, object]], warn: Warn) -> None:
        self._warn = warn
        self._manager = manager = pluggy.PluginManager(PROJECT)
        manager.add_hookspecs(Hooks)
        self.hook = manager.hook
        self._broken: dict[str, BaseException] = {}
        #: By each item's id. The item is kept too, so that no other can be given that id.
        self._origins: dict[int, tuple[object, pluggy.HookImpl]] = {}
        by_name: dict[str, object] = {}
        for name, plugin in plugins:
            if plugin not in by_name.values():
                by_name[f"{name} {len(by_name)}" if name in by_name else name] = plugin
        # pluggy calls the last to be registered first.
        for name, plugin in reversed(by_name.items()):
            self._register(name, plugin)
        self.lists = self._collect_lists()

    def name_of(self, item: object) -> str:
        """Return the name of the plugin that listed the item."""
        return self._origins[id(item)][1].plugin_name

    def owner_of(self, item: object) -> object:
        """Return the plugin that listed the item, or None if none did."""
        origin = self._origins.get(id(item))
        return origin and origin[1].plugin

    def _register(self, name: str, plugin: object) -> None:
        try:
            self._manager.register(plugin, name)
        except Exception as error:
            self._leave_out(name, error)
            return
        marked = {}
        for caller in self._manager.get_hookcallers(plugin) or ():
            for function in caller.get_hookimpls():
                if function.plugin is plugin:
                    marked[caller.name] = function
                    if caller.name in _RESULTS:
                        self._guard(caller.name, function)
        self._warn_of_unused_hooks(name, plugin, marked)

    def _guard(self, hook: str, function: pluggy.HookImpl) -> None:
        check = partial(self._checked, hook, function)
        fail = partial(self._failed, hook, function)
        if not (function.wrapper or function.hookwrapper):
            safe = guarded(function.function, check, fail)
        elif hook in _FILE_HOOKS:
            safe = guarded_wrapper(function.function, check, fail)
        else:
            # It wraps the list of every plugin's result.
            safe = guarded_wrapper(
                function.function, lambda results: [*filter(None, map(check, results))], fail
            )
        function.function = safe  # type: ignore[misc]

    def _checked(self, hook: str, function: pluggy.HookImpl, result: Any) -> Any:
        if result is None:
            return None
        kinds = _RESULTS[hook]
        items = list(result) if hook in _LISTS and not isinstance(result, kinds) else [result]
        for item in items:
            if not isinstance(item, kinds):
                raise TypeError(f"{hook} returned {quoted(item)}, not a {kinds[0].__name__}")
            if not isinstance(getattr(item, "name", ""), str):
                raise TypeError(f"{hook} returned something whose name is not text")
        if isinstance(result, Report):
            _check_report(result)
        if hook in _LISTS:
            for item in items:
                self._origins.setdefault(id(item), (item, function))
            return items
        if isinstance(result, Mapping) and not isinstance(result, Table):
            result = Table(result)
            result.plugin = function.plugin_name
        return result

    def _failed(self, hook: str, function: pluggy.HookImpl, error: BaseException) -> Report | None:
        if hook in _LISTS:
            self._broken.setdefault(function.plugin_name, error)
            return None
        is_refusal = isinstance(error, RpslsError)
        if is_refusal and hook in _FILE_HOOKS:
            raise error
        message = f"The plugin {function.plugin_name} failed in {hook}. {_reason(error)}"
        if hook in _FILE_HOOKS or function.wrapper or function.hookwrapper:
            self._warn(message)
            return None
        # The ruleset is not to blame, so this is one of the report's warnings and not an error.
        return Report("", warnings=(Problem(None, str(error) if is_refusal else message),))

    def _collect_lists(self) -> dict[str, list[Any]]:
        self._origins.clear()
        results = {hook: getattr(self.hook, hook)() for hook in _LISTS}
        if not self._broken:
            return {hook: [item for items in results[hook] for item in items] for hook in _LISTS}
        # A broken plugin goes whole, with whatever its other hooks have added or changed.
        while self._broken:
            self._leave_out(*self._broken.popitem())
        return self._collect_lists()

    def _leave_out(self, name: str, error: BaseException) -> None:
        self._warn(_left_out(name, error))
        if self._manager.has_plugin(name):
            self._manager.unregister(name=name)

    def _warn_of_unused_hooks(
        self, name: str, plugin: object, marked: Mapping[str, pluggy.HookImpl]
    ) -> None:
        """Warn of any hook that is misspelt or has no decorator, since it would never be called."""
        defined = [hook for hook in _RESULTS if callable(getattr(plugin, hook, None))]
        problems = [
            f"{hook} without @rpsls.hookimpl, so it is never called."
            for hook in defined
            if hook not in marked
        ]
        problems += [
            f"an unknown hook, {hook}.{did_you_mean(hook, _RESULTS)}"
            for hook, function in marked.items()
            if hook not in _RESULTS and not function.optionalhook
        ]
        if not marked and not defined:
            # A folder with the plugin's name in the working folder is imported as an empty module.
            problems.append(f"no hooks, so it adds nothing. It was loaded as {plugin!r}.")
        for problem in problems:
            self._warn(f"The plugin {name} has {problem}")


def _check_report(report: Report) -> None:
    if not all(isinstance(each, Problem) for each in (*report.errors, *report.warnings)):
        raise TypeError("a Report's errors and warnings must be lists of rpsls.Problem")
    if isinstance(report.lines, str) or not all(isinstance(line, str) for line in report.lines):
        raise TypeError("a Report's lines must be a list of text")


def _left_out(name: str, error: BaseException) -> str:
    return f"The plugin {name} is broken and was left out. {_reason(error)}"


def _reason(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}")

"""Indexing what the plugins list by name, and settling two things that have the same one."""

from typing import Any

from rpsls._engine.text import fold
from rpsls._plugins.hooks import BotSpec
from rpsls._plugins.loading import Plugins, Warn

#: A bot's family, or None if it plays every game, and its name. Both are folded.
BotKey = tuple[str | None, str]


def by_name(plugins: Plugins, hook: str, kind: str, warn: Warn) -> dict[str, Any]:
    """Index the families or the frontends. The first to have a name keeps it."""
    items: dict[str, Any] = {}
    for item in plugins.lists[hook]:
        kept = items.setdefault(fold(item.name), item)
        if kept is not item:
            warn(_clash(plugins, kind, kept, item))
    return items


def bots_by_key(plugins: Plugins, warn: Warn) -> dict[BotKey, BotSpec]:
    """Index the bots. Those of different families may share a name."""
    owners = {fold(family.name): plugins.name_of(family) for family in plugins.lists["rpsls_games"]}
    specs: list[BotSpec] = plugins.lists["rpsls_bots"]
    bots: dict[BotKey, BotSpec] = {}
    for spec in (spec for spec in specs if not spec.is_fallback):
        key = family, name = bot_key(spec)
        if family is None:
            rival = next((bots[other] for other in bots if other[1] == name), None)
        elif owners.get(family) == plugins.name_of(spec):
            # A family's own plugin may reuse the name of a bot that plays every game.
            rival = bots.get(key)
        else:
            rival = bots.get(key) or bots.get((None, name))
        if rival:
            warn(_clash(plugins, "bots", rival, spec))
        else:
            bots[key] = spec
    for spec in specs:
        if spec.is_fallback:
            bots.setdefault(bot_key(spec), spec)
    return bots


def bot_key(spec: BotSpec) -> BotKey:
    return spec.family and fold(spec.family), fold(spec.name)


def _clash(plugins: Plugins, kind: str, kept: Any, dropped: Any) -> str:
    return (
        f"Two {kind} are named {dropped.name}. Using the one from {plugins.name_of(kept)}, "
        f"not the one from {plugins.name_of(dropped)}."
    )

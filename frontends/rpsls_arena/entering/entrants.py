"""Turns what the user typed into entrants: bots with unique names that can be sent to a worker."""

import os
import pickletools
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError, InvalidArgument, RpslsError
from rpsls._engine.files import read_bytes
from rpsls._engine.game import AnyGame
from rpsls._engine.text import one_line, quoted
from rpsls._plugins.bots import FILE_PREFIX, OWN_PREFIX, JoiningBot, Opponent, makes_bots, spec_for
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import BotSpec
from rpsls._plugins.paths import expanded
from rpsls_arena import FOREIGN_FORMATS, names_a_file
from rpsls_arena.entering.archives import is_archive
from rpsls_arena.entering.bundle import MAX_BOT_MEGABYTES, is_package, is_script, read_alone
from rpsls_arena.entering.downloads import read_download, read_one_submission
from rpsls_arena.running.entrant import BUILT_IN, Entrant
from rpsls_arena.running.extras import pickle_function
from rpsls_arena.running.languages import PROGRAM_FORMATS


def collect_entrants(
    competitors: Iterable[Opponent],
    against: Iterable[Opponent],
    game: AnyGame,
    catalogue: Catalogue,
    out: str | os.PathLike[str] | None = None,
) -> list[Entrant]:
    """Return every bot once, sorted by name, and marked as a competitor, an opponent or both.

    None of them will be able to read ``out``, or the folder that any other came from.
    """
    entrants: dict[object, Entrant] = {}

    def add(arguments: Iterable[Opponent]) -> set[object]:
        keys = set()
        for argument in arguments:
            for entrant in entrants_in(argument, game, catalogue):
                key: object = (entrant.path or entrant.name, entrant.function)
                if not isinstance(argument, str | os.PathLike):
                    key = id(argument)
                entrants[key] = min(entrants.get(key, entrant), entrant, key=_precedence)
                keys.add(key)
        return keys

    competing = add(competitors)
    in_field = add(against)
    folders = {folder for entrant in entrants.values() for folder in entrant.private}
    private = (*sorted(folders), os.path.abspath(expanded(out or "")))  # noqa: PTH100
    named = {entrant.path for entrant in entrants.values() if not entrant.in_folder}
    marked = [
        replace(
            entrant,
            helpers=_without_files(entrant, named),
            competes=key in competing,
            in_field=key in in_field,
            private=private,
        )
        for key, entrant in entrants.items()
    ]
    return sorted(_with_unique_names(marked), key=lambda entrant: entrant.name)


def _without_files(entrant: Entrant, named: set[Path | None]) -> Mapping[str, bytes]:
    """Take from a folder's bot the files there that were entered by their own names."""
    if not (entrant.path and entrant.in_folder):
        return entrant.helpers
    folder = entrant.path.parent
    return {name: data for name, data in entrant.helpers.items() if folder / name not in named}


def _precedence(entrant: Entrant) -> tuple[bool, bool, str]:
    """Of two entries for one file, prefer one given by itself, then one with a forced format."""
    return entrant.in_folder, not entrant.format, entrant.format or ""


def entrants_in(
    argument: Opponent, game: AnyGame, catalogue: Catalogue, *, as_one_bot: bool = False
) -> list[Entrant]:
    """Return the bots that one argument stands for. ``as_one_bot`` is as in ``from_files``."""
    if isinstance(argument, JoiningBot):
        # Copies of it would draw the same random numbers in every match.
        argument = argument.spec
    if isinstance(argument, BotSpec) or makes_bots(argument):
        spec = catalogue.opponent(argument, game)
        return [Entrant(spec.name.removeprefix(OWN_PREFIX), BUILT_IN, spec=spec)]
    if not isinstance(argument, str | os.PathLike):
        return [_from_function(argument)]
    if isinstance(argument, str) and _is_bot_name(argument, catalogue):
        group = [spec.name for spec in catalogue.all_bots() if spec.group == argument.casefold()]
        if not (group or catalogue.has_bot(argument)) and os.path.isfile(f"{argument}.py"):  # noqa: PTH113
            raise InvalidArgument(
                f"There is no bot named {quoted(argument)}. Did you mean {argument}.py?"
            )
        names = group or [argument]
        return [Entrant(catalogue.named_bot(name, game).name, BUILT_IN) for name in names]
    return _from_path(os.fspath(argument), game, catalogue, as_one_bot=as_one_bot)


def _from_function(bot: Any) -> Entrant:
    """Enter a function, a class or a bot object. Each match gets a copy, in its own process."""
    name = spec_for(bot).name.strip("<>")
    is_object = hasattr(bot, "choose") and not isinstance(bot, type)
    source = pickle_function(bot.choose if is_object else bot)
    import_path = [os.getcwd(), *filter(None, sys.path)]  # noqa: PTH109
    # A pickle names each module that it needs in a string of its own.
    modules = {str(value).partition(".")[0] for _, value, _ in pickletools.genops(source)}
    path = Path(f"{name}.py")
    return Entrant(
        name, path=path, source=source, pickled=import_path, uses_numpy="numpy" in modules
    )


def _is_bot_name(text: str, catalogue: Catalogue) -> bool:
    """A plain word is a path only if no bot has that name, and the path exists."""
    if names_a_file(text) or is_archive(text):
        return False
    is_known = text.casefold() in {spec.name.casefold() for spec in catalogue.bots()}
    return is_known or not os.path.exists(text)  # noqa: PTH110


def _from_path(
    text: str, game: AnyGame, catalogue: Catalogue, *, as_one_bot: bool
) -> list[Entrant]:
    """Offer each file to the other plugins first, and read the rest here."""
    path = expanded(text).absolute()
    if path.is_file() and (entrant := _from_plugin(path, game, catalogue)):
        return [entrant]
    files = sorted(file for file in path.glob("*") if file.is_file())
    from_plugins = {}
    for file in files:
        if entrant := _from_plugin(file, game, catalogue):
            from_plugins[file] = entrant
    entrants = list(from_plugins.values())
    if not entrants or any(is_script(file.name) for file in files):
        entrants += [
            each
            for each in from_files(text, as_one_bot=as_one_bot)
            if each.path not in from_plugins
        ]
    return entrants


def _from_plugin(path: Path, game: AnyGame, catalogue: Catalogue) -> Entrant | None:
    try:
        spec = catalogue.bot_from_file(str(path), game, in_tournament=True)
        if spec is None:
            return None
        # The file's bytes go into its digest, so that a resumed tournament notices an edit.
        source = bytes(read_bytes(path, MAX_BOT_MEGABYTES))
    except RpslsError as error:
        return Entrant(path.stem, path=path, problem=str(error))
    return Entrant(spec.name.removeprefix(FILE_PREFIX), "plugin", path, source=source, spec=spec)


def from_files(text: str, *, as_one_bot: bool = False) -> list[Entrant]:
    """Read the bots that ``[FORMAT:]FILE[:FUNCTION]`` or ``[FORMAT:]FOLDER`` names.

    With ``as_one_bot``, a folder or an archive is read as one student's submission.
    """
    forced, text = _split_format(text)
    location, function = _split_function(text)
    path = Path(os.path.abspath(expanded(location)))  # noqa: PTH100
    try:
        if path.is_dir() and is_package(path) and forced not in PROGRAM_FORMATS:
            entrants = [replace(read_alone(path / "__init__.py", forced), function=function)]
        elif path.is_dir() or (path.is_file() and is_archive(path.name)):
            entrants = (read_one_submission if as_one_bot else read_download)(path, forced)
        elif path.is_file():
            entrants = [replace(read_alone(path, forced), function=function)]
        else:
            raise FileError(f"There is no file or folder {location}.")
    except OSError as error:
        raise FileError(f"{text} cannot be read. {error.strerror}.") from None
    if not entrants:
        raise InvalidArgument(
            f"There are no bots in {text}. It has no Python files, notebooks or programs."
        )
    folder = str(path if path.is_dir() else path.parent)
    return [replace(entrant, private=(folder,)) for entrant in entrants]


def _split_format(text: str) -> tuple[str | None, str]:
    prefix, colon, rest = text.partition(":")
    if colon and prefix in FOREIGN_FORMATS:
        return prefix, rest
    return None, text


def _split_function(text: str) -> tuple[str, str | None]:
    location, _, function = text.rpartition(":")
    if location and function.isidentifier() and not os.path.exists(text):  # noqa: PTH110
        return location, function
    return text, None


def _with_unique_names(entrants: list[Entrant]) -> list[Entrant]:
    """Where names clash, add more of each file's path to its name until they differ."""
    depths = [0] * len(entrants)
    while True:
        names = [_name(entrant, depths[index], index) for index, entrant in enumerate(entrants)]
        counts = Counter(names)
        # A student's name gives way only to another student's, or to a built-in bot's.
        firm = Counter(
            name for name, bot in zip(names, entrants, strict=True) if bot.student or not bot.path
        )
        clashing = [
            index
            for index, (name, bot) in enumerate(zip(names, entrants, strict=True))
            if (firm if bot.student else counts)[name] > 1 and (bot.path or bot.spec)
        ]
        if not clashing:
            break
        for index in clashing:
            depths[index] += 1
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]


def _name(entrant: Entrant, depth: int, index: int) -> str:
    """Return the entrant's name, with the last ``depth`` folders of its path in front."""
    path = entrant.path
    if path is None or entrant.pickled:
        # A function or a bot object has no real path, so it gets a number.
        return f"{entrant.name}~{index + 1}" if depth else entrant.name
    folders = path.parent.parts[1:]
    if entrant.student:
        # The path is that of the download, then the student's name, then the bot's file.
        folders = path.parts[1 : -1 - len(Path(entrant.file).parts)]
    elif path.name == "__init__.py":
        # A package is already named after its own folder.
        folders = folders[:-1]
    if depth == 1 and not entrant.student and entrant.format in PROGRAM_FORMATS:
        name = path.name
    elif depth <= len(folders):
        name = "/".join([*folders[len(folders) - depth :], entrant.name])
    else:
        # The paths differ only in a suffix or in white space, which a name does not show.
        name = f"{entrant.name}~{sha256(os.fsencode(path)).hexdigest()[:6]}"
    if entrant.function:
        name += f":{entrant.function}"
    return one_line(name)

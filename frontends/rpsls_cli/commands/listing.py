"""``rpsls list``."""

from collections import Counter

import click

from rpsls import BotSpec
from rpsls._plugins.rulesets import ignored_files
from rpsls.present.text import counted
from rpsls_cli.lookup import catalogue, rulesets_folder_advice
from rpsls_cli.output import say, say_json, say_table, warn


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def list_command(as_json: bool) -> None:
    """List the games, bots and frontends."""
    sources = [game.source for game in catalogue().games()]
    # A folder in RPSLS_PATH may have other uses, so only the user's own is checked.
    for path in ignored_files(catalogue().folders[0]):
        # A spreadsheet that has been converted may stay beside its ruleset.
        if not path.with_suffix(".toml").exists():
            warn(
                f"{path} is ignored, because its name does not end in .toml. "
                f'If it has rules, rename it, or run: rpsls add "{path}"'
            )
    bots = catalogue().bots()
    sections = {
        "games": [(source.name, source.title) for source in sources],
        "bots": [(spec.name, _summary(spec, bots)) for spec in bots],
        "frontends": [(item.name, str(item.summary)) for item in catalogue().frontends()],
    }
    if as_json:
        say_json({kind: _as_objects(items) for kind, items in sections.items()})
        return
    sections["bots"] = [(spec.name, _summary(spec, bots)) for spec in bots if not spec.group]
    for group, size in Counter(spec.group for spec in bots if spec.group).items():
        summary = f"A group of {counted(size, 'bot')} for tournaments. Add --json for their names."
        sections["bots"].append((group, summary))
    for kind, items in sections.items():
        say((kind.capitalize(), "bold"))
        say_table([(f"  {name}", "cyan"), summary] for name, summary in items)
        say()
    say(rulesets_folder_advice())


def _as_objects(items: list[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "summary": summary} for name, summary in items]


def _summary(spec: BotSpec, bots: list[BotSpec]) -> str:
    """Return the bot's summary, with its family of games if another bot has the same name."""
    shares_name = sum(other.name == spec.name for other in bots) > 1
    if shares_name and spec.family:
        return f"For {spec.family}: {spec.summary}"
    return str(spec.summary)

"""Making, changing and keeping a game of one's own, as the window's editor and ``rpsls add`` do."""

from rpsls._engine.errors import NotInstalled
from rpsls._plugins.loading import install_advice

if _advice := install_advice("editing"):
    raise NotInstalled(f"rpsls.editing is not available.{_advice}")

from rpsls_editing.draft import Draft
from rpsls_editing.emoji import find_emoji
from rpsls_editing.keeping import add

__all__ = ["Draft", "add", "find_emoji"]

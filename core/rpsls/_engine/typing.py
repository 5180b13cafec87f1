"""The type variable for a game's view."""

from typing import TYPE_CHECKING, Any

# A default lets a program write Match for Match[Any]. Python's own TypeVar takes one from 3.13.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    ViewT = TypeVar("ViewT", covariant=True, default=Any)
else:
    from typing import TypeVar

    ViewT = TypeVar("ViewT", covariant=True)

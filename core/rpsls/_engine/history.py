"""An immutable sequence that grows in constant time."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, overload

T = TypeVar("T")


class Items(tuple[T, ...]):
    """A tuple that also equals a list of the same items, since beginners compare with either."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        result = super().__getitem__(index)
        return Items(result) if isinstance(index, slice) else result

    def __eq__(self, other: object) -> bool:
        return super().__eq__(tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class History(Sequence[T]):
    """An immutable sequence that is cheap to extend, for the past moves in a game's state.

    Adding to a tuple copies it, which makes a long match slow. ``plus`` takes constant time,
    because the old and the new history share one list. A history equals a list or a tuple with
    the same items.

    >>> from rpsls import History
    >>> first = History().plus("rock")
    >>> second = first.plus("paper")
    >>> first, second
    (('rock',), ('rock', 'paper'))
    """

    __slots__ = ("_length", "_log")

    def __init__(self, _log: list[T] | None = None, _length: int = 0) -> None:
        self._log = [] if _log is None else _log
        self._length = _length

    def plus(self, item: T) -> "History[T]":
        """Return a new history with the item at its end. This history is unchanged."""
        return History(extended(self._log, self._length, item), self._length + 1)

    def shared_log(self) -> Sequence[T]:
        """Return the items behind this history. Later histories share them, and add to them."""
        return self._log

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Items[T]: ...
    def __getitem__(self, index: int | slice) -> T | Items[T]:
        if isinstance(index, slice):
            return Items(map(self._log.__getitem__, range(self._length)[index]))
        if not -self._length <= index < self._length:
            raise IndexError(f"there is no item {index} in a history of {self._length}")
        return self._log[index + self._length if index < 0 else index]

    def __iter__(self) -> Iterator[T]:
        return islice(self._log, self._length)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History | tuple | list):
            return NotImplemented
        return len(self) == len(other) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))


def extended(log: list[T], length: int, item: T) -> list[T]:
    """Return a list of the log's first ``length`` items, followed by ``item``.

    The log is extended in place, unless another history has already added to it.
    """
    if len(log) != length:
        log = log[:length]
    log.append(item)
    return log

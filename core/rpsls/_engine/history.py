"""An immutable sequence that grows in constant time."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

T = TypeVar("T")


class History(Sequence[T]):
    """The first ``length`` items of a log that others may go on appending to."""

    __slots__ = ("_length", "_log")

    def __init__(self, log: list[T], length: int) -> None:
        self._log = log
        self._length = length

    def plus(self, item: T) -> "History[T]":
        return History(extended(self._log, self._length, item), self._length + 1)

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        if isinstance(index, slice):
            return tuple(map(self._log.__getitem__, range(self._length)[index]))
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
    """A log with the item after its first ``length``: the same list, unless play has branched."""
    if len(log) != length:
        log = log[:length]
    log.append(item)
    return log

"""Comparing what people typed, and putting things into words. Public."""

from rpsls._engine.text import (
    capitalised,
    counted,
    did_you_mean,
    figure,
    fold,
    listed,
    one_line,
    printable,
    quoted,
    without_accents,
)

__all__ = [
    "capitalised",
    "counted",
    "did_you_mean",
    "figure",
    "fold",
    "listed",
    "one_line",
    "printable",
    "quoted",
    "without_accents",
]

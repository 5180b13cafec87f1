"""The code that runs inside a bot's own process.

It is imported as a top-level package, without ``rpsls``. On systems that cannot fork, it starts
twice for every match, so it must import quickly. That is why its imports are relative and few, and
why even ``typing`` is imported only for type checkers.
"""

"""The editor, in which a user makes a game. The game itself is an ``rpsls.editing.Draft``."""

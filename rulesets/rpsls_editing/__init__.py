"""Making, changing and keeping a game of one's own. Programs use it as ``rpsls.editing``.

draft     a game of gestures as it is being edited
patching  changes its TOML to match the draft, and leaves the rest as it was written
keeping   puts TOML and pictures in the user's folder
emoji     finds an emoji by its name
"""

"""The three layouts that a scene can ask for, and their parts."""

"""The window's screen for gesture games."""

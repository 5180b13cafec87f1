"""The window's card table."""

"""Turns matches into standings, and keeps them in a tournament's folder."""

"""Robots for the card game. Each sees only its view and its legal moves."""

"""Battleship Hidden Threat: its rules, variants and robots. Private, but for its views."""

"""Battleship Hidden Threat: its rules, variants and bots. Private, but for its views."""

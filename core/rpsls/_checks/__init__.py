"""Checking rulesets, games and bots."""

"""Runs bots in their own processes, and referees their matches."""

"""A match, which referees two seats, and its record."""

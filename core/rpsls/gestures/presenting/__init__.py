"""How a gesture game is shown."""

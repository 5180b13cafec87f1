"""People and bots at a game: what a frontend is handed."""

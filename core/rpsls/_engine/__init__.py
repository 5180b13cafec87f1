"""Games, matches and records. It knows no family of games and no plugin."""

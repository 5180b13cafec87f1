"""The hooks, loading plugins under a guard, and the catalogue of what they offer."""

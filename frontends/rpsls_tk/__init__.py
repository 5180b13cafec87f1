"""The desktop frontend. Private."""

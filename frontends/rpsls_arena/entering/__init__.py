"""Finds the entrants in what a tournament is given: files, folders and a class's downloads."""

"""From a file to a Ruleset."""

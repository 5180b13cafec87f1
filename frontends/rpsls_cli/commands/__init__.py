"""One module for each subcommand, and their group. Each imports what is slow only when it runs."""

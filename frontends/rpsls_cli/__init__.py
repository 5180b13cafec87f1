"""The ``rpsls`` command and the terminal frontend. Private, but for the command's own flags."""

"""The card table's words, pictures and choices, for every frontend."""

"""The gesture family: Rock Paper Scissors and its kin. Private."""

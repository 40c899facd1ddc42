"""One module for each type of puzzle: its entry and its board."""

"""One module for each type of puzzle: its entry, its example, its board and its solver."""

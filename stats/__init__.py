"""Players, runs, standings and the public pages. It knows nothing of how puzzles work."""

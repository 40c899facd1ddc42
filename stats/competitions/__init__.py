"""Competitions: chosen puzzles, ranked between two dates, with a result that is then frozen."""

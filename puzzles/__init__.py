"""What a puzzle is and how it is played."""

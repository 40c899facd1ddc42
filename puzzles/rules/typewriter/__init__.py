"""What Typewriter and its Puzzle extension make of an entry, where the hub is more lenient."""

"""The hub's side of linked servers, which run Typewriter and its Puzzle extension themselves."""

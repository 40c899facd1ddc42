"""Running the rules for connected game servers."""

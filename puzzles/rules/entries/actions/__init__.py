"""Actions: the entries that a trigger runs."""

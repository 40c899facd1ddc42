"""Staff's changes to play."""

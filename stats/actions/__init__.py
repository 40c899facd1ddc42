"""Staff's changes to statistics."""

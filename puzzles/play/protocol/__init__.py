"""The game protocol's frames."""

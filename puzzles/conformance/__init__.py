"""Checks that a bridge, in any language, keeps to the game protocol."""

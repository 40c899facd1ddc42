"""Hosted play: the game socket, the writer, and the stored state of play."""

"""The state of play, to and from its rows."""

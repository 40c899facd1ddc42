"""A game server's side of the protocol. This is Puzzlehub's only public Python API."""

from puzzles.client.game import GameClient, RejectedError

__all__ = ["GameClient", "RejectedError"]

"""Game servers, their socket, and the stored state of play."""

"""Game servers: their names and tokens, whether they are online, and their worlds."""

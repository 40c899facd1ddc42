"""The link agent: it keeps a Typewriter folder and a hub in step, and stores nothing itself."""

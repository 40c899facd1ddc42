"""The writes to the draft, and publishing it."""

"""The public pages, their API and their live updates."""

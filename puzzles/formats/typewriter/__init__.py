"""Typewriter's files, from bytes and to bytes. Nothing here uses Django or the database."""

"""The API behind the board view and the playtest."""

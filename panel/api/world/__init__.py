"""The routes that read and change the store of blocks."""

"""The console's pages for competitions."""

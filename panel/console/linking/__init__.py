"""The console's pages for linked servers."""

"""Other plugins' files, in and out."""

"""Reading the draft and the releases."""

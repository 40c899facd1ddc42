"""The staff API, which the editor and scripts use."""

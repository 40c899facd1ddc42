"""Standings and ranks, which are derived, and reading them."""

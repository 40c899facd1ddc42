"""Announcing records, first solves and outages on Discord."""

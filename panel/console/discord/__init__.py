"""Announcing records, first solves, competitions and outages on Discord."""

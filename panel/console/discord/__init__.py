"""Announcing records and first solves on Discord."""

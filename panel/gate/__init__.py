"""Limits on requests, applied before Django sees them.

Django stores a whole body before any middleware runs, and never sees a socket.
"""

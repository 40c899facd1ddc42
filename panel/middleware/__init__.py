"""Limits on requests and sockets, applied around Django.

Django stores a whole body before any middleware runs, and never sees a socket.
"""

"""What applies to every request and socket.

The limits go around Django, which stores a whole body before any middleware runs, and never sees
a socket.
"""

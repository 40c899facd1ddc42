class RefusedError(Exception):
    """A write that was not made. Its text names the cause, in words fit to show the user."""

"""Each is sent inside the transaction that makes the change."""

from django.dispatch import Signal

#: With ``server``, ``old`` and ``new``, which is blank if the server is about to be removed.
name_changed = Signal()
#: With ``server``, before anything of it is moved or deleted.
removing = Signal()
#: After a server is added or removed, or its token is issued or revoked.
servers_changed = Signal()
#: With ``server``, after a builder looks at a new place of its world, or asks for a refresh.
blocks_asked_for = Signal()
#: With ``server`` and ``has_worlds``. A receiver may return why its world is not being read.
explaining_unread = Signal()

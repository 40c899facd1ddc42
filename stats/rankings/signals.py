from django.dispatch import Signal

#: Sent inside the projector's transaction, with the ``changes`` to runs and ``who`` played them.
runs_counted = Signal()
#: Sent inside the transaction in which anything but a new run changes what some ``players`` have
#: on some ``entries``. None is all entries.
standings_changed = Signal()
#: Sent inside a publish's transaction, with the ``chains`` whose puzzles it changes.
chains_changed = Signal()

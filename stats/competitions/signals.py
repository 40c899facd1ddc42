from django.dispatch import Signal

#: Each is sent once for a ``competition``, inside the transaction that changes its state.
competition_opened = Signal()
competition_ended = Signal()
competition_cancelled = Signal()
#: By then all of its placings are stored.
result_frozen = Signal()

#: Sent with ``competition`` inside the transaction that stores its terms, a later round's included.
competition_saved = Signal()
#: Sent with ``competition`` before any of it is deleted. A receiver may raise ``RefusedError``.
competition_deleting = Signal()

#: ``stats`` knows nothing of drafts and game servers, so it asks. See ``servers`` for the answers.
finding_entries = Signal()
finding_servers = Signal()

from django.dispatch import Signal

#: Sent when ``serve`` stops, after its last commit, for periodic work that must not be left due.
stopping = Signal()

"""What content asks of, and tells, the apps that know more about a server than its pages."""

from django.dispatch import Signal

#: With ``snapshot``. Each receiver returns more problems, as (page, entry, problem).
validating = Signal()
#: With ``entries`` and ``snippets``. Each receiver returns the pks and the keys of those that a
#: server runs already, just as they are, and whose errors are therefore only warnings.
finding_in_use = Signal()
#: Inside the transaction that has put the draft back as a release had it.
draft_reverted = Signal()

from celery import shared_task

from stats.ingest import untried_runs
from stats.rankings import period_rankings, recounts

#: Seconds of work, which ends before beat sends the task again.
_SPAN = 4


@shared_task
def carry_on_recounts() -> None:
    recounts.carry_on(_SPAN)


@shared_task
def count_untried_runs() -> None:
    untried_runs.count(_SPAN)


@shared_task
def rank_asked_periods() -> None:
    period_rankings.rank_asked()


@shared_task
def drop_unasked_periods() -> None:
    period_rankings.drop_unasked()

"""The demo's competition."""

from collections.abc import Collection
from datetime import timedelta
from itertools import count

from django.utils import timezone

from stats.competitions.actions import create_competition
from stats.competitions.models import Competition, Prize
from stats.competitions.terms import Terms
from stats.core.audit import Actor

_SLUG = "temple-week"


def run_competition(puzzles: Collection[str], *, actor: Actor) -> None:
    """Start a week's competition over these puzzles, unless an earlier demo's is still on."""
    earlier, now = Competition.objects.filter(slug__startswith=_SLUG), timezone.now()
    if earlier.live().filter(ends_at__gt=now).exists():
        return
    slugs = (_SLUG if number == 1 else f"{_SLUG}-{number}" for number in count(1))
    start = now.replace(second=0, microsecond=0)
    terms = Terms(
        slug=next(slug for slug in slugs if not earlier.filter(slug=slug).exists()),
        title="Temple Week",
        description="Solve the temple's trials as often as you can before the week is out.",
        entries=list(puzzles),
        starts_at=start,
        ends_at=start + timedelta(weeks=1),
        ranking=Competition.Ranking.MOST_SOLVES,
        prizes=[
            Prize(1, 1, "give %player_name% diamond 5", "5 diamonds"),
            Prize(2, 3, "give %player_name% emerald 8", "8 emeralds"),
        ],
        # A hub that was tried with the demo may have real servers a week later.
        payment=Competition.Payment.CONFIRMED,
    )
    create_competition(terms, actor=actor)

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from puzzles.content.actions.drafts import DRAFT
from puzzles.content.actions.publishing import relist_leaderboards
from puzzles.content.actions.schedules import follow, stop_following
from puzzles.content.models import Renaming, Schedule
from puzzles.content.queries import ranked
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.models import GameServer
from puzzles.servers.signals import name_changed, servers_changed
from stats.competitions.models import Competition
from stats.competitions.servers import Choice
from stats.competitions.signals import (
    competition_cancelled,
    competition_deleting,
    competition_saved,
    finding_entries,
)
from stats.core.wakeups import wake


@receiver(finding_entries)
def _ranked_entries(with_draft: bool, **_: Any) -> list[Choice]:
    return ranked.choices(with_draft=with_draft)


@receiver(name_changed)
def _record_renaming(server: GameServer, old: str, new: str, **_: Any) -> None:
    Renaming.objects.create(last_release=live_release_id().number, old=old, new=new)
    # A browser that still lists the old name must not save these over the change.
    server.pages.update(version=F("version") + 1)
    for schedule in Schedule.objects.unfinished():
        schedule.before, schedule.after = (
            Snapshot.from_json(side).renamed(((old, new),)).to_json()
            for side in (schedule.before, schedule.after)
        )
        schedule.version += 1
        schedule.save()
    wake(DRAFT)


@receiver(competition_saved)
def _take_its_dates(competition: Competition, **_: Any) -> None:
    follow(competition)


@receiver([competition_cancelled, competition_deleting])
def _call_its_schedules_off(competition: Competition, **_: Any) -> None:
    stop_following(competition)


@receiver(servers_changed)
def _show_or_hide_the_example(**_: Any) -> None:
    if GameServer.objects.filter(is_example=True).exists():
        relist_leaderboards()

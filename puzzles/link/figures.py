"""Storing a linked server's totals, facts and names. Sending any of it again changes nothing."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from django.utils import timezone

from puzzles.client.link import frames
from puzzles.formats.erasure import erased, without_erased
from puzzles.formats.kept import Packed, unpack
from puzzles.formats.live_import import merge_facts, merge_group_solves
from puzzles.formats.models import ExportedArtifact, KeptFile
from puzzles.formats.typewriter.artifact import overlaid, read_artifact
from puzzles.formats.typewriter.facts import FactValue
from puzzles.formats.typewriter.limits import BadFileError
from puzzles.formats.typewriter.text import to_json
from puzzles.link.claims import Claim
from puzzles.link.models import CarriedTotal, Link
from puzzles.play.protocol import Close, HangUpError
from stats.models import ImportedTotal
from stats.recording import Total, record_names, record_totals


def store_totals(claim: Claim, frame: frames.Totals) -> None:
    totals = [Total(*row) for row in frame.rows]
    with claim.writing():
        link, source = claim.link(), claim.server.name
        if ExportedArtifact.objects.filter(server__in=("", source), digest=frame.digest).exists():
            _carry(link, totals)
        else:
            played, artifact = list(_played(link, totals)), PurePosixPath(frame.path).stem
            record_totals(source, played, artifact=artifact, reread=frame.path in link.read)


def store_facts(claim: Claim, frame: frames.Facts) -> None:
    values = {row[:2]: FactValue(*row) for row in frame.rows}
    with claim.writing():
        merge_facts(claim.server.name, list(values.values()))


def store_names(claim: Claim, frame: frames.Names) -> None:
    dates = {str(player): date for player, date in frame.dates.items()}
    with claim.writing():
        record_names({str(player): name for player, name in frame.rows}, seen=False, dates=dates)


def note_read(claim: Claim, frame: frames.Read) -> None:
    server, before, rest = claim.server.name, {}, {}
    file = None
    if frame.artifact and frame.rest:
        kept = KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT, server=server)
        before = json.loads(unpack(kept.filter(name=frame.artifact).first()) or "{}")
        rest = _rest_of(frame)
        # States end with a disconnect, so only the last count. Unknown keys outlast a wipe.
        both = overlaid(before, rest) | {"states": rest["states"]}
        file = Packed.of(KeptFile.Kind.ARTIFACT, frame.artifact, to_json(without_erased(both)))
    with claim.writing():
        if file:
            file.keep(server)
            merge_group_solves(rest, before)
        read = claim.link().read | {frame.path: frame.digest}
        Link.objects.filter(pk=claim.server.pk).update(read=read, read_at=timezone.now())


def _rest_of(frame: frames.Read) -> dict[str, Any]:
    try:
        return read_artifact(frame.path, frame.rest).rest
    except BadFileError as fault:
        raise HangUpError(Close.PROTOCOL, str(fault)) from fault


def _carry(link: Link, totals: list[Total]) -> None:
    """The server has a file that this hub wrote, with hosted or other servers' play in it."""
    players = {total.player for total in totals}
    gone = {UUID(player) for player in erased(map(str, players))}
    own = ImportedTotal.objects.filter(source=link.server.name, player__in=players)
    counted = {
        row[:2]: row[2:] for row in own.values_list("player", "leaderboard", "attempts", "solves")
    }
    rows = {}
    for entry, player, attempts, solves, time_ms in totals:
        own_attempts, own_solves = counted.get((player, entry), (0, 0))
        if player not in gone and (attempts > own_attempts or solves > own_solves):
            rows[player, entry] = CarriedTotal(
                link=link, player_id=player, entry=entry, best_time_ms=time_ms,
                attempts=max(0, attempts - own_attempts), solves=max(0, solves - own_solves),
            )  # fmt: skip
    CarriedTotal.objects.bulk_create(rows.values(), ignore_conflicts=True)


def _played(link: Link, totals: list[Total]) -> Iterator[Total]:
    rows = link.carried.filter(player__in={total.player for total in totals})
    carried = {(row.player_id, row.entry): row for row in rows}
    for total in totals:
        if not (before := carried.get((total.player, total.entry))):
            yield total
        elif total.attempts > before.attempts or total.solves > before.solves:
            yield total._replace(
                attempts=total.attempts - before.attempts,
                solves=total.solves - before.solves,
                best_time_ms=0 if total.best_time_ms == before.best_time_ms else total.best_time_ms,
            )

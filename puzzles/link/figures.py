"""Storing a linked server's totals, facts and names. Sending any of it again changes nothing."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any, TypeVar

from django.utils import timezone

from puzzles.client.link import frames
from puzzles.formats.erasure import without_erased
from puzzles.formats.kept import Packed, unpack
from puzzles.formats.live_import import merge_facts, merge_group_solves
from puzzles.formats.models import ExportedArtifact, KeptFile
from puzzles.formats.typewriter.artifact import last_solves, overlaid, read_artifact
from puzzles.formats.typewriter.facts import FactValue
from puzzles.formats.typewriter.text import to_json
from puzzles.link.claims import Claim
from puzzles.link.models import Link
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.rules.texts.files import BadFileError
from stats.competitions import dated_solves
from stats.core.slices import write_in_slices
from stats.ingest.recording import LEAST_TOTALS, record_carried, record_names, record_totals
from stats.totals.histories import Total

T = TypeVar("T")


def store_totals(claim: Claim, frame: frames.Totals) -> None:
    source, artifact = claim.server.name, PurePosixPath(frame.path).stem
    exports = ExportedArtifact.objects.filter(server__in=("", source), digest=frame.digest)

    def write(some: Sequence[Total]) -> None:
        if exports.exists():
            record_carried(source, some, artifact=artifact)
        else:
            reread = frame.path in claim.link(light=True).read
            record_totals(source, some, artifact=artifact, reread=reread)

    _in_slices(claim, [Total(*row) for row in frame.rows], write)


def store_facts(claim: Claim, frame: frames.Facts) -> None:
    values = list({row[:2]: FactValue(*row) for row in frame.rows}.values())
    _in_slices(claim, values, lambda some: merge_facts(claim.server.name, list(some)))


def store_names(claim: Claim, frame: frames.Names) -> None:
    dates = {str(player): date for player, date in frame.dates.items()}
    names = [(str(player), name) for player, name in frame.rows]
    _in_slices(claim, names, lambda some: record_names(dict(some), dates=dates))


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
        link = claim.link()
        if file and link.read_at:
            dated_solves.note(server, partial(last_solves, rest), link.read_at)
        read = link.read | {frame.path: frame.digest}
        Link.objects.filter(pk=claim.server.pk).update(read=read, read_at=timezone.now())


def _in_slices(claim: Claim, rows: Sequence[T], write: Callable[[Sequence[T]], object]) -> None:
    write_in_slices(rows, write, transaction=claim.writing, least=LEAST_TOTALS)


def _rest_of(frame: frames.Read) -> dict[str, Any]:
    try:
        return read_artifact(frame.path, frame.rest).rest
    except BadFileError as fault:
        raise HangUpError(Close.PROTOCOL, str(fault)) from fault

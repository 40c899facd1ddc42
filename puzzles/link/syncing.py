"""Answering a survey of a server's pages: read what changed, merge it, and say what to write.

Nothing depends on the agent's word that it wrote a file. The hub notes what it has ordered, and
knows its own writes when a later survey shows them, so either side may stop at any moment.
"""

from puzzles.client.link.frames import Orders, Survey, Write, digest_of, is_page
from puzzles.content.releases import Edition, live_edition
from puzzles.content.snapshot import Snapshot
from puzzles.formats.kept import Packed
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.artifact import LEGACY_ID, artifact_ids
from puzzles.formats.typewriter.limits import ID_LENGTH, BadFileError
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.link import adoption, delivery, resets
from puzzles.link.claims import Claim
from puzzles.link.items import Holdings, Rendering, differing, release_view
from puzzles.link.merging import Merge, note_written
from puzzles.link.models import Link, ServerFile
from puzzles.play.protocol import Close, HangUpError


class _OvertakenError(Exception):
    """What was worked out before the lock no longer holds. The next survey starts afresh."""


class Sync:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        #: Files that have come over this socket but are not stored, by digest.
        self._offered: dict[str, bytes] = {}
        self._planned_for: object = None
        self._writes: list[Write] = []
        self._has_broken_page = False

    def answer(self, survey: Survey) -> Orders:
        self._claim.check()
        link, orders = self._note_state(survey), Orders()
        if (files := survey.files) is not None:
            if not all(is_page(path) or path == SNIPPETS_FILE for path in files):
                raise HangUpError(Close.PROTOCOL, "A survey lists only pages and snippets.yml.")
            live = live_edition()
            if self._planned_for != (files, survey.staging, live, link.version):
                orders.need = self._missing(link, files, survey.contents)
                if orders.need:
                    return orders
                try:
                    link = self._catch_up(link, files, live)
                except _OvertakenError:
                    return orders
                self._planned_for = files, survey.staging, live, link.version
            orders.writes = self._writes
            asked = link.reloads_at_once or link.reload_asked > link.reloaded
            if link.reload_due and asked and not (self._writes or self._has_broken_page):
                orders.reload = link.writes
        orders.artifacts = link.artifacts if link.adopted_at else None
        orders.resets = resets.hand_over(self._claim) if survey.rcon else []
        return orders

    def _note_state(self, survey: Survey) -> Link:
        link = self._claim.link()
        state = {"rcon": survey.rcon, "staging": survey.staging, "troubles": survey.troubles}
        if all(getattr(link, name) == value for name, value in state.items()):
            return link
        with self._claim.writing():
            Link.objects.filter(pk=link.pk).update(**state)
        return self._claim.link()

    def _missing(self, link: Link, files: dict[str, str], contents: dict[str, bytes]) -> list[str]:
        offered = self._offered | {digest_of(content): content for content in contents.values()}
        self._offered = {digest: offered[digest] for digest in files.values() if digest in offered}
        stored = set(link.files.values_list("path", "digest"))
        return [p for p, d in files.items() if (p, d) not in stored and d not in self._offered]

    def _catch_up(self, link: Link, files: dict[str, str], live: Edition) -> Link:
        stored = Holdings.of(link)
        digests = {path: digest_of(content) for path, content in stored.files.items()}
        changed = {path: files.get(path) for path in differing(digests, files)}
        ours = {p: d for p, d in changed.items() if p in link.sent and link.sent[p] == d}
        old, faults = self._with(stored, ours)
        new, more_faults = self._with(old, {p: d for p, d in changed.items() if p not in ours})
        faults += more_faults
        if new is not stored or not link.adopted_at or link.conflicts.exists():
            link = self._merge(link, stored, old, new, live, has_pages=any(map(is_page, files)))
        broken = {fault.file for fault in faults}
        planned = delivery.plan(link, new, live, snippets=SNIPPETS_FILE not in broken)
        obstacles = [*map(str, faults), *filter(None, [planned.obstacle])]
        # Typewriter loads no page while one is broken, so a reload would stop every puzzle.
        self._has_broken_page = bool(broken - {SNIPPETS_FILE})
        writes = [] if link.staging or self._has_broken_page else planned.writes
        with self._claim.writing():
            link = self._unchanged(link, live)
            link.obstacles = obstacles
            link.sent = {
                w.path: None if w.content is None else digest_of(w.content) for w in writes
            }
            if writes:
                link.dormant_since = None
            link.save()
            if not (planned.writes or planned.obstacle):
                self._claim.stream.update(release=live.number)
        self._writes = writes
        return link

    def _with(
        self, holdings: Holdings, changed: dict[str, str | None]
    ) -> tuple[Holdings, list[BadFileError]]:
        """A file that cannot be read stays as it was."""
        faults = []
        for path, digest in sorted(changed.items(), key=lambda pair: pair[1] is not None):
            try:
                holdings = holdings.with_file(path, self._offered[digest] if digest else None)
            except BadFileError as fault:
                faults.append(fault)
        return holdings, faults

    def _merge(
        self, link: Link, stored: Holdings, old: Holdings, new: Holdings, live: Edition,
        *, has_pages: bool,
    ) -> Link:  # fmt: skip
        rendering, release = Rendering(Snapshot.of_draft()), release_view(live, link.server.name)
        snippets = new.files.get(SNIPPETS_FILE)
        first = not link.adopted_at or (snippets is not None and SNIPPETS_FILE not in old.files)
        kept = adoption.kept_snippets() if first else None
        packed = snippets and Packed.of(KeptFile.Kind.SNIPPETS, SNIPPETS_FILE, snippets)
        paths = differing(stored.files, new.files)
        rows = [
            ServerFile(link=link, path=path, digest=digest_of(content), content=content)
            for path in paths
            if (content := new.files.get(path)) is not None
        ]
        entries = (entry for page in new.pages.values() for entry in page.entries)
        named = [each for each in artifact_ids(entries) if each != LEGACY_ID and _is_id(each)]
        with self._claim.writing():
            link = self._unchanged(link, live)
            if Snapshot.of_draft() != rendering.snapshot:
                raise _OvertakenError
            if old is not stored:
                written = differing(stored.items, old.items)
                note_written(link, {item: stored.items.get(item) for item in written})
            if has_pages and not link.adopted_at:
                link.dormant_since = live.number
            Merge(link, old, new, rendering, release, live.number, kept).run()
            link.files.filter(path__in=paths).delete()
            ServerFile.objects.bulk_create(rows)
            if packed:
                packed.keep(link.server.name)
            link.artifacts, link.sent = named or [LEGACY_ID], {}
            link.save_changed()
        return link

    def _unchanged(self, link: Link, live: Edition) -> Link:
        now = self._claim.link()
        if now.version != link.version or live_edition() != live:
            raise _OvertakenError
        return now


def _is_id(text: str) -> bool:
    return text.isprintable() and len(text) <= ID_LENGTH

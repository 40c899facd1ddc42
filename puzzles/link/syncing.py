"""Answering a survey of a server's pages: read what changed, merge it, and say what to write.

Nothing depends on the agent's word that it wrote a file. The hub notes what it has ordered, and
knows its own writes when a later survey shows them, so either side may stop at any moment.
"""

from puzzles.client.link.frames import PAGES, STAGING, Orders, Survey, Write, digest_of, is_page
from puzzles.content.queries.releases import ReleaseId, live_release_id
from puzzles.content.queries.snapshot import Snapshot
from puzzles.formats.kept import Packed
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.artifact import LEGACY_ID, artifact_ids
from puzzles.formats.typewriter.limits import ID_LENGTH
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.link import adoption, commands, delivery, panel_copy, reloads, reports
from puzzles.link.claims import Claim
from puzzles.link.holds import still_held
from puzzles.link.items import FolderContents, differing, draft_rendering, items_of, release_view
from puzzles.link.look import Change, Look
from puzzles.link.merging import Merge, note_written
from puzzles.link.models import Link
from puzzles.play.protocol.framing import Close, HangUpError


class _OvertakenError(Exception):
    """What was worked out before the lock no longer holds. The next survey starts afresh."""


class Sync:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._reports = reports.Reports(claim)
        #: Files that have come from this agent but are not stored, by digest.
        self._offered: dict[str, bytes] = {}
        self._planned_for: object = None
        self._writes: list[Write] = []
        self._has_broken_page = False
        #: What the log has shown, until it is stored.
        self._loaded = self._panel_loaded = False
        self._restored: set[str] = set()

    def answer(self, survey: Survey) -> Orders:
        self._claim.check()
        link, orders = self._reports.note(survey), Orders()
        if (files := survey.files) is not None:
            _check_paths(files, survey.staged or {})
            self._loaded |= survey.loaded
            self._panel_loaded |= survey.panel_loaded
            self._restored.update(survey.restored)
            live = live_release_id()
            state = files, survey.staged, survey.staging, live
            if self._loaded or self._restored or self._planned_for != (*state, link.version):
                orders.need = self._missing(link, files | (survey.staged or {}), survey.contents)
                if orders.need:
                    return orders
                try:
                    link = self._catch_up(survey, live)
                except _OvertakenError:
                    return orders
                self._planned_for = *state, link.version
            orders.writes = self._writes
            asked = link.reload_asked > link.reloaded
            if link.reload_due and asked and not (link.is_writing or self._has_broken_page):
                orders.reload = link.writes
        orders.artifacts = link.artifacts if link.adopted_at else None
        if orders.artifacts is not None:
            self._reports.expect_figures(survey)
        if survey.rcon and not link.down_since:
            orders.resets, orders.facts = commands.hand_over(self._claim, survey)
        return orders

    def _missing(self, link: Link, files: dict[str, str], contents: dict[str, bytes]) -> list[str]:
        offered = self._offered | {digest_of(content): content for content in contents.values()}
        self._offered = {digest: offered[digest] for digest in files.values() if digest in offered}
        known = {*link.files.values_list("digest", flat=True), *self._offered}
        return list(
            {digest: path for path, digest in files.items() if digest not in known}.values()
        )

    def _catch_up(self, survey: Survey, live: ReleaseId) -> Link:
        link = self._claim.link()
        look = self._look(link, survey)
        link = self._merge(link, look, live)
        broken = {fault.file for fault in look.pages.faults}
        self._has_broken_page = look.has_broken_page
        planned = delivery.plan(link, look.pages.new, live, snippets=SNIPPETS_FILE not in broken)
        # The first release of the agent writes nothing while there is such a folder.
        is_barred = self._has_broken_page or (survey.staging and survey.agent == 1)
        writes = [] if is_barred else planned.writes
        # It waits for the pages, so that the panel never gets what the game will not.
        if look.knows_staging and not (planned.writes or self._has_broken_page):
            writes = delivery.refresh_staging(link, look.pages.new, look.staged.new)
        not_unicode = look.pages.not_unicode
        with self._claim.writing():
            link = self._unchanged(link, live)
            link.not_unicode = not_unicode
            link.obstacles = [*map(str, look.pages.faults), *filter(None, [planned.obstacle])]
            link.planned_version = link.version
            link.is_ahead, link.is_waiting = planned.is_ahead, planned.is_waiting
            link.sent = {
                w.path: None if w.content is None else digest_of(w.content) for w in writes
            }
            if link.is_writing:
                link.dormant_since = None
            link.save()
            if not (planned.writes or planned.obstacle):
                self._claim.stream.update(release=live.number)
        self._writes = writes
        return link

    def _look(self, link: Link, survey: Survey) -> Look:
        pages, staged = FolderContents.of(link), FolderContents.of(link, staged=True)
        stored = (*pages.files.values(), *staged.files.values())
        contents = self._offered | {digest_of(content): content for content in stored}
        in_staging = Change.of(staged, survey.staged or {}, link.sent, contents)
        return Look(
            Change.of(pages, survey.files or {}, link.sent, contents),
            in_staging,
            has_staging=survey.staging,
            knows_staging=survey.staged is not None and not in_staging.faults,
        )

    def _merge(self, link: Link, look: Look, live: ReleaseId) -> Link:
        pages = look.pages
        stored, old, new = pages.stored, pages.old, pages.new
        held = still_held(link, old.items, live)
        is_edited = bool(link.adopted_at) and look.is_changed_without_a_load
        needs_reload = is_edited or (look.has_broken_page and not link.reload_due)
        panel = look.panel(just_loaded=self._panel_loaded)
        merges = new is not stored or not link.adopted_at or link.conflicts.exists()
        rendering = draft_rendering() if merges else None
        release = release_view(live, link.server.name)
        snippets = new.files.get(SNIPPETS_FILE)
        first = not link.adopted_at or (snippets is not None and SNIPPETS_FILE not in old.files)
        kept = adoption.kept_snippets() if first else None
        packed = None
        if snippets and snippets != stored.files.get(SNIPPETS_FILE):
            packed = Packed.of(KeptFile.Kind.SNIPPETS, SNIPPETS_FILE, snippets)
        entries = (entry for page in new.pages.values() for entry in page.entries)
        named = [each for each in artifact_ids(entries) if each != LEGACY_ID and _is_id(each)]
        with self._claim.writing():
            link = self._unchanged(link, live)
            if rendering and Snapshot.of_draft() != rendering.snapshot:
                raise _OvertakenError
            link.held, link.held_at = held, live.number
            changed = differing(stored.items, new.items)
            link.undone = {
                item: value for item, value in link.undone.items() if item in held.keys() - changed
            }
            if pages.by_hub:
                note_written(link, stored.items, differing(stored.items, old.items))
            if not link.adopted_at and (new.pages or pages.faults):
                link.dormant_since = live.number
            if rendering:
                Merge(link, look, rendering, release, kept).run()
            self._note_restored(link, new)
            if needs_reload:
                link.writes += 1
            if panel:
                panel_copy.observe(link, new.items, panel.items)
            if self._loaded and link.reload_due:
                reloads.note_reload(link, link.writes, actor=link.actor)
            pages.store(link)
            look.staged.store(link)
            if packed:
                packed.keep(link.server.name)
            link.artifacts = named or [LEGACY_ID]
            link.save_changed()
        self._loaded = self._panel_loaded = False
        self._restored.clear()
        return link if link.history_read else self._read_history(link, new, panel, live)

    def _note_restored(self, link: Link, pages: FolderContents) -> None:
        """A server that started while a page was set aside lacks it, and so does its panel."""
        for path in self._restored:
            if page := pages.pages.get(f"{PAGES}/{path.partition('/')[2]}"):
                panel_copy.remember(link, {}, items_of([page], {}))
            if not is_page(path, STAGING):
                link.writes += 1
                reloads.ask_if_automatic(link)

    def _read_history(
        self, link: Link, pages: FolderContents, panel: FolderContents | None, live: ReleaseId
    ) -> Link:
        view = draft_rendering().view_on(link.server.name)
        versions = list(adoption.earlier_versions(link, pages, view))
        with self._claim.writing():
            link = self._unchanged(link, live)
            for item, value in versions:
                if value != pages.items.get(item):
                    panel_copy.remember(link, {item: value}, [item])
            if panel:
                panel_copy.observe(link, pages.items, panel.items)
            link.history_read = True
            link.save_changed()
        return link

    def _unchanged(self, link: Link, live: ReleaseId) -> Link:
        now = self._claim.link()
        if now.version != link.version or live_release_id() != live:
            raise _OvertakenError
        return now


def _check_paths(files: dict[str, str], staged: dict[str, str]) -> None:
    if not (
        all(is_page(path) or path == SNIPPETS_FILE for path in files)
        and all(is_page(path, STAGING) for path in staged)
    ):
        raise HangUpError(Close.PROTOCOL, "A survey lists only pages and snippets.yml.")


def _is_id(text: str) -> bool:
    return text.isprintable() and len(text) <= ID_LENGTH

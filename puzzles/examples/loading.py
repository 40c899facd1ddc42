"""Putting the temple into the draft, on a server of its own, and taking it out again."""

from itertools import count

from puzzles.content.actions.drafts import store_entries
from puzzles.content.actions.pages import servers_of, store_page
from puzzles.content.models import Entry, Page, PageQuerySet
from puzzles.examples import temple
from puzzles.rules.entries.puzzle import Artifact
from puzzles.servers.actions import register_server, remove_server
from puzzles.servers.models import GameServer
from puzzles.servers.names import servers_like
from stats.core.audit import Actor, audit
from stats.core.transactions import writing

CHAPTER = "example"
SERVER = "demo"
_SUBJECT = "the example temple"


def example_server(*, actor: Actor) -> GameServer:
    """The server named demo, or demo 2 and so on where a real one has that name."""
    names = (SERVER if number == 1 else f"{SERVER} {number}" for number in count(1))
    with writing():
        name = next(name for name in names if all(each.is_example for each in servers_like(name)))
        return register_server(name, actor=actor, is_example=True)


def example_pages() -> PageQuerySet:
    return Page.objects.live().filter(key__in=[page.key for page in temple.pages()])


def load_example(*, actor: Actor, on: GameServer | None = None) -> list[Page]:
    """Add whatever of the temple the draft lacks, and return its pages. Nothing is overwritten.

    They run on the example's own server, or on the one given.
    """
    examples = temple.pages()
    with writing():
        server = on or example_server(actor=actor)
        pages = [_page(example, server, actor) for example in examples]
        wanted = [data["id"] for example in examples for data in example.entries]
        present = set(Entry.objects.live().filter(key__in=wanted).values_list("key", flat=True))
        # A server should have one artifact only.
        static = Entry.objects.live().filter(page__type=Artifact.page_type, page__everywhere=True)
        present.update(temple.ARTIFACT for each in static if each.blueprint == Artifact.blueprint)
        added = [
            Entry(page=page, position=position, data=data)
            for page, example in zip(pages, examples, strict=True)
            for position, data in enumerate(example.entries)
            if data["id"] not in present
        ]
        store_entries(added, actor=actor)
        lacking = [page for page in pages if not _runs_on(page, server)]
        for page in lacking:
            store_page(page, {"servers": [*(servers_of(page) or ()), server.name]}, actor=actor)
        if added or lacking:
            after = {"entries": len(added), "server": server.name}
            audit(actor, "load_example", _SUBJECT, after=after)
    return pages


def remove_example(*, actor: Actor) -> None:
    """Delete its pages, which the editor can restore, and its server unless that has a token."""
    with writing():
        if pages := list(example_pages()):
            for page in pages:
                store_page(page, {"deleted": True}, actor=actor)
            audit(actor, "remove_example", _SUBJECT)
    for server in GameServer.objects.filter(is_example=True, token_hash=""):
        remove_server(server, actor=actor)


def _page(example: temple.ExamplePage, server: GameServer, actor: Actor) -> Page:
    page = Page.objects.live().filter(key=example.key).first()
    if page is None:
        page = Page(key=example.key, name=example.key, type=example.type, version=0)
        store_page(page, {"chapter": CHAPTER, "servers": [server.name]}, actor=actor)
    return page


def _runs_on(page: Page, server: GameServer) -> bool:
    return page.everywhere or page.servers.contains(server)

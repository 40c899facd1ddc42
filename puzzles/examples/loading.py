"""Putting the temple into the draft."""

from puzzles.content.drafts import store_entries
from puzzles.content.models import Entry, Page
from puzzles.examples import temple
from puzzles.play.models import GameServer
from puzzles.rules.entries.puzzle import Artifact
from stats.audit import Actor, audit
from stats.database import writing

CHAPTER = "example"


def load_example(*, actor: Actor, only_on: GameServer | None = None) -> list[Page]:
    """Add whatever of the temple the draft lacks, and return its pages. Nothing is overwritten."""
    examples = temple.pages()
    # A hub should have one artifact only.
    static = Entry.objects.live().filter(page__type=Artifact.page_type)
    present = {temple.ARTIFACT for entry in static if entry.blueprint == Artifact.blueprint}
    with writing():
        wanted = [data["id"] for example in examples for data in example.entries]
        present.update(Entry.objects.live().filter(key__in=wanted).values_list("key", flat=True))
        pages = [_page(example, only_on) for example in examples]
        added = [
            Entry(page=page, position=position, data=data)
            for page, example in zip(pages, examples, strict=True)
            for position, data in enumerate(example.entries)
            if data["id"] not in present
        ]
        if added:
            store_entries(added, actor=actor)
            audit(actor, "load_example", "the example temple", after={"entries": len(added)})
    return pages


def _page(example: temple.ExamplePage, only_on: GameServer | None) -> Page:
    page = Page.objects.live().filter(key=example.key).first()
    if page is None:
        page = Page.objects.create(
            key=example.key,
            name=example.key,
            type=example.type,
            chapter=CHAPTER,
            everywhere=only_on is None,
        )
        page.servers.set([only_on] if only_on else [])
    return page

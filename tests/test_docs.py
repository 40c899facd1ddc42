import re
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests.support.hub import ROOT

PARSER = MarkdownIt().enable("table")


def anchors(tokens):
    """The headings' anchors, as GitHub spells them."""
    headings = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    titles = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def relative_links(tokens):
    for token in tokens:
        for part in token.children or ():
            address = part.attrGet("href") or part.attrGet("src")
            if address and not urlsplit(address).scheme:
                yield unquote(address)


def test_every_relative_link_and_anchor_resolves():
    paths = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    pages = {path.resolve(): PARSER.parse(path.read_text(encoding="utf-8")) for path in paths}
    links = [(page, link) for page, tokens in pages.items() for link in relative_links(tokens)]
    broken = []
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = (page.parent / file).resolve() if file else page
        if not target.exists() or (anchor and anchor not in anchors(pages.get(target, []))):
            broken.append(f"{page.parent.name}/{page.name}: {link}")
    assert links
    assert broken == []

from puzzles.content.models import SnippetRevision
from tests.support.upgrading import upgrade


def test_a_first_version_snippets_history_begins_with_its_text(old):
    for key in ("typed", "imported"):
        old("content.Snippet").create(key=key, value="Now")
    old("stats.AuditRecord").create(
        actor="alex", action="edit_snippet", subject="typed", after="Now"
    )
    upgrade()
    history = set(SnippetRevision.objects.values_list("key", "value", "author"))
    assert history == {("typed", "Now", "alex"), ("imported", "Now", "")}

from datetime import timedelta

from django.utils import timezone

from puzzles.link.models import Command, Link
from tests.support.paper import STEVE
from tests.support.upgrading import upgrade


def test_a_first_version_link_keeps_what_it_knew_and_sends_no_reset_again(old):
    server, was = old("play.GameServer").create(name="survival"), {"page": "a", "data": {}}
    link = old("link.Link").create(
        server=server, held=["entry:1:a"], replaced={"entry:1:a": was}, rcon=True, writes=2
    )
    old("link.Conflict").create(link=link, item="entry:1:b", base=was)
    player = old("stats.Player").create(pk=STEVE)
    for fields in (
        {"handed_over": True, "answer": "Reset puzzle door for Steve"},
        {"handed_over": True, "answer": "Player not found: Steve"},
        {"handed_over": True},
        {"asked_at": timezone.now() - timedelta(days=1)},
        {},
    ):
        old("link.Reset").create(link=link, player=player, puzzle="door", **fields)

    upgrade()

    link = Link.objects.get()
    assert (link.held, link.replaced) == ({"entry:1:a": None}, {"entry:1:a": [was]})
    assert (link.has_console, link.reload_due) == (True, True)
    assert list(link.conflicts.values_list("base", "fields")) == [(was, None)]
    assert [(str(each), each.state) for each in Command.objects.order_by("pk")] == [
        ("reset door", state) for state in ("done", "failed", "unsure", "cancelled", "waiting")
    ]

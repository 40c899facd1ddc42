import json

from puzzles.client.link import frames
from stats.models import Player
from tests.puzzles.formats.folders import usercache
from tests.support.paper import STEVE


def test_the_newest_name_wins_whichever_server_is_read_last(folder):
    for server, name, expires in (("a", "Spring", "2025-04-01"), ("b", "Winter", "2025-01-01")):
        linked = folder(server).connect()
        (linked.root / "usercache.json").write_text(json.dumps(usercache((STEVE, name, expires))))
        linked.sync()
    assert Player.objects.get(pk=STEVE).name == "Spring"


def test_an_agent_that_sends_no_dates_still_names_players(server):
    frame = json.dumps({"type": "names", "rows": [[STEVE, "Steve"]]})
    server.hub.answer(frames.REQUESTS.validate_json(frame))
    assert Player.objects.get(pk=STEVE).name == "Steve"

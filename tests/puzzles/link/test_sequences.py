"""Seeded sequences of all that can happen to a linked server. No edit on either side is lost."""

import os
import random
from itertools import count

import pytest

from tests.support import draft, entries
from tests.support.linking import drafted, edit_draft, publish

pytestmark = pytest.mark.once

KEYS, FIELDS = ["DoorRattle", "DoorOpen", "DoorLevers"], ["name", "comment"]
STEPS = {
    "hub_edit": 5, "panel_edit": 4, "hub_add": 1, "panel_add": 1, "hub_delete": 1, "hub_publish": 5,
    "panel_publish": 3, "reload": 2, "restart": 2, "crash": 1, "sync": 5, "round": 2, "cut": 2,
    "relink": 1, "settle": 2,
}  # fmt: skip


class Story:
    def __init__(self, server, seed):
        self.server, self.dice, self.numbers = server, random.Random(seed), count()
        #: Each value that nobody has replaced knowingly: by editing on top of it, or by choosing.
        self.owed = {}
        self.added, self.deleted = set(), set()

    def hub_edit(self):
        key, field, value = self._edit(lambda key: drafted(key).data)
        edit_draft(key, **{field: value})

    def panel_edit(self):
        key, field, value = self._edit(self.server.panel.entry)
        self.server.panel.edit(key, **{field: value})

    def hub_add(self):
        draft.draft(entries.say(self._new_key()), servers=["survival"])

    def panel_add(self):
        self.server.panel.add(
            self.dice.choice(["DoorActions", "Own"]), entries.say(self._new_key())
        )

    def hub_delete(self):
        if keys := sorted(filter(drafted, self.added)):
            edit_draft(key := self.dice.choice(keys), deleted=True)
            self.added.remove(key)
            self.deleted.add(key)

    def hub_publish(self):
        publish()

    def panel_publish(self):
        if self.server.panel.has_staging:
            self.server.panel.publish()

    def reload(self):
        self.server.reload()

    def restart(self, stop="stop"):
        getattr(self.server, stop)()
        for _ in range(self.dice.choice([0, 2, 4, 6])):
            self.server.round()
        self.server.start()

    def crash(self):
        self.restart("kill")

    def sync(self):
        self.server.sync()

    def round(self):
        self.server.round()

    def cut(self):
        """The connection is lost in the middle of a write, and the link goes on once it is back."""
        host, left = self.server.host, count(self.dice.randrange(12), -1)
        host.before_change = lambda *change: next(left) or host.cut()
        self.server.sync()
        host.before_change = lambda *change: None
        self.server.sync()

    def relink(self):
        self.server.connect()

    def settle(self):
        if conflicts := self.server.conflicts():
            for_hub = self.dice.random() < 0.5
            for each in conflicts.values():
                assert each.fields, f"{each.item} is in dispute as a whole."
                for field in each.fields:
                    self.owed.pop((each.server if for_hub else each.hub)["data"].get(field[1:]), 0)
            self.server.settle(for_hub=for_hub)

    def check(self):
        for value, (key, field) in self.owed.items():
            places = drafted(key).data, self.server.entry(key), self.server.panel.entry(key)
            assert value in [entry.get(field) for entry in places]

    def finish(self):
        """Once each side has published and staff have chosen, the game plays every edit."""
        for step in (self.panel_publish, self.sync, self.settle, publish, self.sync, self.reload):
            step()
        self.sync()
        server = self.server
        for value, (key, field) in self.owed.items():
            assert (drafted(key).data.get(field), server.plays(key).get(field)) == (value, value)
        assert all(drafted(key) and server.plays(key) for key in self.added)
        assert not any(drafted(key) or server.plays(key) for key in self.deleted)
        # With no log, nothing tells the hub of a reload that it did not send.
        is_told = server.link.has_log or not server.link.writes
        assert server.status.state == ("playing" if is_told else "reload_due")

    def _edit(self, shown):
        key, field = self.dice.choice(KEYS), self.dice.choice(FIELDS)
        self.owed.pop(shown(key).get(field), None)
        self.owed[value := f"edit {next(self.numbers)}"] = key, field
        return key, field, value

    def _new_key(self):
        self.added.add(key := f"added{next(self.numbers)}")
        return key


@pytest.mark.parametrize("seed", range(int(os.environ.get("LINK_SEEDS", "6"))))
def test_no_edit_is_lost(folder, seed):
    server = folder("survival", logs=seed % 3 > 0).connect()
    server.sync()
    story = Story(server, seed)
    for step in story.dice.choices(list(STEPS), list(STEPS.values()), k=50):
        print(step)  # noqa: T201 - shown when it fails
        getattr(story, step)()
        story.check()
    story.finish()

"""Driving a playtest as its socket does."""

import json

from panel.playtest.commands import COMMAND
from panel.playtest.playtest import TIME_STEP, Playtest
from panel.playtest.setup import load_setup
from panel.playtest.view_state import view_state_of
from puzzles.content.models import Entry
from tests.support.draft import draft
from tests.support.entries import at


class Tester:
    __test__ = False

    def __init__(self, key, earlier=None):
        setup = load_setup(Entry.objects.get(key=key).pk, None)
        self.playtest = Playtest(setup, earlier and earlier.playtest)

    def __getitem__(self, part):
        return json.loads(json.dumps(view_state_of(self.playtest)))[part]

    def command(self, kind, block=None, **fields):
        command = {"type": kind, **fields} | ({"block": at(*block)} if block else {})
        self.playtest.carry_out(COMMAND.validate_json(json.dumps(command)))

    def click(self, *blocks):
        for block in blocks:
            self.command("click", block)

    def solve(self):
        self.playtest.show_solution()
        while self["solving"]:
            self.playtest.pass_time(TIME_STEP)

    def each(self, part, name):
        return [each[name] for each in self[part]]

    @property
    def statuses(self):
        return self.each("players", "status")

    @property
    def log(self):
        return [(line["kind"], line["text"]) for line in self["log"] if line["kind"] != "sound"]


def playing(*drafted):
    draft(*drafted)
    return Tester(drafted[0]["id"])

from puzzles.client.simulation import PuzzleMap
from puzzles.content.actions.publishing import publish_draft
from puzzles.examples import building, plan, temple
from puzzles.examples.loading import load_example
from puzzles.rules.fake_client import FakeClient, follow_step
from puzzles.servers.actions import add_server
from tests.support import events
from tests.support.draft import ACTOR

PLAYERS = ("Steve", "Alex")


def play(wire, solution):
    """Follow a solution. A wait moves the game server's clock on, and takes no real time."""
    clients = [FakeClient(events.uuid_of(name), endless_items=True) for name in PLAYERS]
    effects = []
    for step in solution.steps:
        wire.skew += step["milliseconds"] + 50 if step["type"] == "wait" else 50
        batch = follow_step(step, clients)
        while True:
            answers = wire.send(*batch)
            effects += answers
            wire.applied = max([wire.applied, *(each.get("id", 0) for each in answers)])
            own = [each for each in answers if each.get("player") == clients[0].uuid]
            if not (batch := [reply for each in own for reply in clients[0].see(each)]):
                break
    return effects


def test_each_of_the_nine_types_and_the_chain_is_played_to_completion(idle_hub):
    load_example(actor=ACTOR)
    publish_draft(actor=ACTOR)
    token = add_server("demo", actor=ACTOR, is_example=True)
    hub = idle_hub.start()
    puzzle_map = PuzzleMap(temple.entries(), building.terrain(), plan.SPAWN)
    wire = hub.wire(token, features=["guards", "world", "items"])
    wire.send(*puzzle_map.surveys(), *(events.join(name, plan.SPAWN[1:]) for name in PLAYERS))

    effects = [effect for each in puzzle_map.solutions.values() for effect in play(wire, each)]

    assert (len(puzzle_map.solutions), wire.errors) == (9, [])
    for key in (*puzzle_map.solutions, temple.CHAIN):
        rows = hub.get(f"/api/v1/leaderboards/{key}/").json()["results"]
        solvers = PLAYERS if key == "temple_scales" else PLAYERS[:1]
        assert {row["player"]["name"]: row["solves"] for row in rows} == dict.fromkeys(solvers, 1)
    paid = [effect["item"] for effect in events.of_type(effects, "give_item")]
    assert paid == [{"material": "EMERALD", "amount": 3}]

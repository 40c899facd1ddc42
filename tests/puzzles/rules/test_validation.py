import pytest

from puzzles.rules import catalog
from puzzles.rules.validation import Placed, check
from tests.support import boards
from tests.support.entries import LEVERS, at, entry, fact, give, levers, lock, say, when

ARTIFACT = entry("artifact", "puzzle_artifact", artifactId="puzzle-states")
UNOPENED = [{"fact": "opened", "operator": "==", "value": 0}]


def problems(*entries):
    placed = [Placed(data, catalog.ENTRY_TYPES[data["type"]].page_type) for data in entries]
    return [problem for _, problem in check(placed)]


def codes(*entries):
    return [problem.code for problem in problems(*entries, ARTIFACT)]


@pytest.mark.parametrize(
    ("data", "field", "words"),
    [
        (lock(code=[0, 4]), "code[1]", "There is no digit 4"),
        (boards.pattern(columns=3), "pattern", "4 cells, which is not a multiple of its 3"),
        (boards.pattern(columns=0), "columns", "at least one column"),
        (boards.pattern(["AIR", "AIR"]), "pattern", "Every cell is AIR"),
        (boards.plates(requiredPlayers=4), "requiredPlayers", "4 players but has 3 plates"),
        (boards.pedestal(targetPosition=at(0, 0, 0)), "targetPosition", "No position is set"),
        (boards.memory(buttons=[{"position": at(1, 2, 3)}]), "buttons", "at least 2"),
        (boards.memory(sequenceLength=2**31 - 1, amount=1000), "sequenceLength", "most is 1000"),
        (boards.laser(emitters=[]), "emitters", "at least 1"),
        (boards.push([(1, 1), (2, 2)]), "targetHoles", "as many holes as blocks, not 1 for 2"),
        (levers(blocks=[LEVERS[0]] * 2), "levers[1].position", "listed twice"),
        (
            boards.push(targetHoles=[{"position": at(4, 64, 2), "acceptedMaterial": "SAND"}]),
            "targetHoles[0].acceptedMaterial",
            "This hole accepts no block",
        ),
    ],
)
def test_a_puzzle_that_cannot_run_is_an_error_on_its_field(data, field, words):
    (problem,) = problems(data, ARTIFACT)
    assert (problem.severity, problem.field) == ("error", field)
    assert words in problem.message


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (levers(amount=1), "amount"),
        (levers(resetOnWrong=False), "reset_on_wrong"),
        (lock(resetOnWrong=False), "reset_on_wrong"),
        (boards.memory(resetOnWrong=False), "reset_on_wrong"),
        (boards.memory(stepGap=0), "no_gap"),
        (boards.push(allowPull=True), "no_pull"),
        (boards.pattern(previewOffsetY=0), "preview_on_grid"),
        (boards.frames([(8, "AIR")]), "no_such_angle"),
        (boards.laser(mirrors=[boards.mirror(5, 1, "UP")]), "mirror_direction"),
        (boards.laser(mirrors=[boards.mirror(5, 5)]), "hidden_mirror"),
        (boards.laser(maxBeamLength=5000), "too_long"),
        (boards.laser(beamDensity=0), "unseen_beams"),
    ],
)
def test_a_likely_slip_is_a_warning(data, code):
    assert [(each.severity, each.code) for each in problems(data, ARTIFACT)] == [("warning", code)]


def test_puzzles_need_exactly_one_artifact():
    assert [each.code for each in problems(levers(), lock())] == ["no_artifact"]
    assert problems(say("hello")) == []
    assert codes(levers(), ARTIFACT | {"id": "other"}) == ["second_artifact"]


@pytest.mark.parametrize(
    "entries",
    [
        [levers(fact="opened")],
        [levers(onComplete="cheer"), say("cheer", triggers=["reward"]), give()],
        [levers(fact="other", criteria=UNOPENED), fact("other")],
        [boards.plates(fact="opened")],
        [
            levers(fact="opened"),
            entry("gate", "criteria_audience", children=["door"], criteria=UNOPENED),
        ],
        [levers(onComplete="reward"), give(criteria=UNOPENED)],
        [levers(onComplete="reward", criteria=UNOPENED), give(modifiers=[{"fact": "opened"}])],
    ],
)
def test_a_reward_that_dying_brings_back_is_farmable(entries):
    assert codes(*entries, fact()) == ["farmable"]


@pytest.mark.parametrize(
    "entries",
    [
        [levers(onComplete="cheer"), say("cheer")],
        [levers(fact="opened", solveOnce=True)],
        [levers(fact="opened", criteria=UNOPENED)],
        [
            levers(fact="ours", isShared=True),
            fact("ours", group="all"),
            entry("all", "global_group"),
        ],
        [levers(onComplete="reward"), give(criteria=UNOPENED, modifiers=when("opened", "="))],
        [levers(onComplete="reward", criteria=UNOPENED), give(modifiers=when("opened", "+"))],
    ],
)
def test_a_guarded_reward_or_a_mere_message_is_not(entries):
    assert codes(*entries, fact()) == []


def test_each_trigger_loop_is_named_once_unless_it_waits():
    ring = [say("a", triggers=["b"]), say("b", triggers=["c"]), say("c", triggers=["a"])]
    timer = entry("timer", "delayed_action", duration=1000, triggers=["timer"])
    found = problems(say("before", triggers=["a"]), *ring, say("echo", triggers=["echo"]), timer)
    loops = [problem.message.rpartition(": ")[2] for problem in found]
    assert loops == ["a → b → c → a.", "echo → echo."]

"""Validation warns of a reward just if play can repeat it, and its fix stops that."""

from collections import Counter
from random import Random

import pytest

from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.validation.findings import validate
from puzzles.content.validation.fixes import Fixes
from tests.support import areas, boards
from tests.support.entries import chain, delay, entry, fact, gate, give, say, setter, when
from tests.support.farmers import HostedFarmer, LinkedFarmer, is_farmed, small_lock
from tests.support.paper_rows import linked

pytestmark = pytest.mark.django_db
UNPAID, MARK = when("paid", "==", 0), when("paid", "=", 1)
PAID, IGNORED = "is paid each time", "Solve once does nothing there"
RESET = "tw puzzle admin reset %player_name% door"


@pytest.fixture(params=[False, True], ids=["hosted", "linked"])
def is_linked(request):
    if request.param:
        linked()
    return request.param


def command(key, line, **fields):
    return entry(key, "console_run_command", command=line, **fields)


def warnings(entries, saying=PAID):
    """Each one's message, its fix and its dismissal."""
    rows = [EntrySnapshot(pk, data, enabled=True) for pk, data in enumerate(entries, 1)]
    snapshot = Snapshot([PageSnapshot(1, "page", "page", "manifest", "", 0, {}, None, rows)])
    fixes = Fixes(snapshot)
    return [
        (each, fixes.of(each), fixes.dismissal_of(each))
        for each in validate(snapshot)
        if saying in each.problem.message
    ]


def mended(entries, choice=1, saying=PAID):
    """As an owner who presses one button until there is none."""
    for _ in range(20):
        if not (found := warnings(entries, saying)):
            return entries
        key, fix = found[0][0].entry.key, found[0][choice]
        entries = [each | fix.values if each["id"] == key else each for each in entries]
        entries += fix.additions
    pytest.fail(f"The fix does not end the warning: {found[0][0]}")


def payments(entries, is_linked):
    farmer = (LinkedFarmer if is_linked else HostedFarmer)(entries)
    for _ in range(3):
        farmer.play_round([each["id"] for each in entries if "digits" in each])
    return farmer.paid


FARMED = {
    "die or rejoin and solve it again, and is paid each time: door → cheer → wait → reward, "
    "which gives an item.": [
        small_lock(onComplete="cheer"),
        say("cheer", triggers=["wait"]),
        delay("wait", 9, "reward"),
    ],
    "walk away and back to start it again": [small_lock(onStart="reward")],
    "fail it on purpose, and is paid each time: door → pay, which runs /give.": [
        small_lock(onFail="pay"),
        command("pay", "say Bad luck\ngive %player_name% bread"),
    ],
    "let its time limit run out": [small_lock(onTimeout="reward", timeLimit=9)],
    "let its lifespan run out": [small_lock(onLifespanExpire="reward", lifespan=9)],
    "start this chain again and finish it": [small_lock(), chain("door", onChainComplete="reward")],
    "start this chain and fail it": [small_lock(), chain("door", onChainFail="reward")],
    "open this menu": [entry("menu", "puzzle_menu", triggers=["reward"])],
    "solve it again whenever again resets it": [
        small_lock(onComplete="again", solveOnce=True),
        command("again", RESET, triggers=["reward"]),
    ],
    "door → relay → reward": [
        small_lock(onComplete="relay"),
        command("relay", "tw trigger reward %player_name%"),
    ],
    "anyone can type /typewriter puzzle start": [
        small_lock(onComplete="mark"),
        setter("mark", "paid", triggers=["reward"]),
        gate("door", criteria=UNPAID),
    ],
    "The criteria on the way do not stop it": [
        small_lock(onComplete="once"),
        setter("once", "paid", criteria=UNPAID, triggers=["reward"]),
        small_lock("other", 2, onStart="clear"),
        command("clear", "tw facts set paid 0 %player_name%"),
    ],
}


@pytest.mark.parametrize("words", FARMED)
def test_each_path_is_named_and_pays_once_after_its_fix(words, is_linked):
    entries = [*FARMED[words], give(), fact("paid")]
    [(finding, fix, _)] = warnings(entries)
    assert words in finding.problem.message
    assert (finding.problem.severity, fix.label) == ("warning", "Pay only once")
    assert payments(entries, is_linked) > 1
    assert payments(mended(entries), is_linked) == 1


@pytest.mark.parametrize(
    "entries",
    [
        [areas.area(victory=areas.ANY_TIME, onComplete="reward")],
        [areas.area(victory=areas.ANY_TIME), chain("room", onChainComplete="reward")],
    ],
)
def test_an_area_pays_once_after_its_fix(entries):
    assert payments([*entries, give()], is_linked=False) > 1
    assert payments(mended([*entries, give()]), is_linked=False) == 1


@pytest.mark.parametrize("words", FARMED)
def test_a_reward_that_is_meant_to_repeat_is_not_warned_of_again(words, is_linked):
    entries = [*FARMED[words], give(), fact("paid")]
    meant = mended(entries, choice=2)
    assert [each | {"meantToRepeat": []} for each in meant] == [
        each | {"meantToRepeat": []} for each in entries
    ]


def test_meaning_one_reward_to_repeat_does_not_hide_another():
    door = small_lock(onComplete="reward", onFail="reward", meantToRepeat=["SOLVE"])
    assert [each.problem.field for each, *_ in warnings([door, give()])] == ["onFail"]


@pytest.mark.parametrize(
    "entries",
    [
        [small_lock(onFail="pay"), give("pay", criteria=UNPAID, modifiers=MARK)],
        [small_lock(fact="paid", onComplete="pay", criteria=when("paid", "<", 3)), give("pay")],
        [
            small_lock(onComplete="wait", criteria=UNPAID),
            delay("wait", 2, "pay"),
            give("pay", modifiers=MARK),
        ],
        [
            small_lock(onComplete="pay"),
            give("pay", criteria=when("today", "==", 0), modifiers=when("today", "=", 1)),
            entry("today", "timed_fact", duration=86_400_000),
        ],
        [small_lock(onFail="count"), say("count", modifiers=when("paid", "+", 1))],
        [small_lock(onFail="mock"), command("mock", "/say no\neco take %player_name% 5")],
        [small_lock(onTimeout="pay"), give("pay")],
        [small_lock(onStart="pay"), give("pay", criteria=UNPAID + when("paid", ">", 0))],
    ],
)
def test_what_cannot_be_farmed_gets_no_warning(entries, is_linked):
    assert warnings([*entries, fact("paid")]) == []
    assert not is_farmed([*entries, fact("paid")], linked=is_linked)


@pytest.mark.parametrize(
    "entries",
    [
        [small_lock(onComplete="reward", solveOnce=True)],
        [small_lock(solveOnce=True), chain("door", onChainComplete="reward")],
        [small_lock(onFail="mark", criteria=UNPAID), setter("mark", "paid", triggers=["reward"])],
    ],
)
def test_what_only_the_hub_stops_warns_on_a_linked_server(entries, is_linked):
    entries = [*entries, give(), fact("paid")]
    assert bool(warnings(entries)) == is_farmed(entries, linked=is_linked) == is_linked
    assert payments(mended(entries), is_linked) == 1


def test_a_player_with_no_group_is_paid_once_by_a_shared_puzzle_but_not_by_a_groups_fact():
    party = [entry("party", "party_group"), fact("paid", group="party"), give()]
    shared = [small_lock(onComplete="reward", fact="paid", isShared=True), *party]
    assert (warnings(shared), is_farmed(shared)) == ([], False)
    guarded = [small_lock(onComplete="reward", fact="paid", criteria=UNPAID), *party]
    assert (len(warnings(guarded)), is_farmed(guarded)) == (1, True)
    linked()
    assert "while they have no group" in warnings(shared)[0][0].problem.message
    assert payments(mended(shared), is_linked=True) == 1


@pytest.mark.parametrize("group", ["party_group", "global_group"])
@pytest.mark.parametrize("guard", [{"isShared": True}, {"criteria": UNPAID}])
def test_solve_once_warns_on_a_linked_server_if_its_guard_needs_a_group(guard, group):
    linked()
    door = small_lock(solveOnce=True, fact="paid", onComplete="cheer", **guard)
    entries = [door, say("cheer"), entry("party", group), fact("paid", group="party")]
    assert bool(warnings(entries, IGNORED)) == (group == "party_group")
    # The fix differs for a puzzle that a chain waits for.
    for draft in (entries, [*entries, chain("door")]):
        assert not warnings(mended(draft, saying=IGNORED), IGNORED)


def test_paths_run_through_dialogues_and_end_at_a_fact_that_is_spent():
    [(talk, *_), (coins, *_)] = warnings([
        boards.laser(onComplete="talk", onFail="reward"),
        entry("talk", "option", options=[{"triggers": ["reward"]}]),
        small_lock(onStart="earn"),
        say("earn", modifiers=when("coins", "+", 1)),
        entry("shop", "spoken", modifiers=when("coins", "+", -5)),
        fact("coins"),
        give(),
    ])  # fmt: skip
    assert talk.problem.message.endswith("laser → talk → reward, which gives an item.")
    assert coins.problem.message.endswith("door → earn, which raises coins.")


def random_draft(random):
    """Each action triggers only later ones, so that there are no loops."""
    keys = [f"a{index}" for index in range(5)]

    def maybe(value, chance=0.3):
        return value if random.random() < chance else type(value)()

    def hook(chance):
        return maybe(random.choice(keys), chance)

    def criteria(chance):
        test = random.choice([("==", 0), ("==", 0), ("<", 2), (">=", 1), ("==", 1)])
        return maybe(when(random.choice("fg"), *test), chance)

    def action(index, key):
        change = random.choice([("=", 1), ("=", 1), ("=", 0), ("+", 1)])
        fields = {
            "criteria": criteria(0.5),
            "modifiers": maybe(when(random.choice("fg"), *change), 0.6),
            "triggers": [each for each in keys[index + 1 :] if random.random() < 0.3],
        }
        return random.choice([
            give(key, **fields), give(key, **fields), say(key, **fields),
            command(key, RESET, **fields), delay(key, 9) | fields,
        ])  # fmt: skip

    def puzzle(key, place):
        return small_lock(
            key, place, onComplete=hook(0.8), onFail=hook(0.15), onStart=hook(0.15),
            solveOnce=random.random() < 0.5, criteria=criteria(0.3), fact=maybe("f", 0.2),
        )  # fmt: skip

    room = areas.area(
        victory=areas.ANY_TIME, onComplete=hook(0.7), rewardOnce=random.random() < 0.6
    )
    tour = chain(*maybe(["door"], 0.7), "other", onChainComplete=hook(0.7), onChainFail=hook(0.2))
    extras = [each for each in (room, tour) if random.random() < 0.4]
    actions = [action(*each) for each in enumerate(keys)]
    return [puzzle("door", 1), puzzle("other", 2), *extras, *actions, fact("f"), fact("g")]


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 250), marks=pytest.mark.long)])
def test_on_random_drafts_no_farm_goes_unwarned_or_survives_its_fixes(seeds, is_linked):
    outcomes = Counter()
    for seed in seeds:
        entries = random_draft(Random(seed))
        found, farmed = warnings(entries), is_farmed(entries, linked=is_linked)
        assert found or not farmed, seed
        assert not (found and is_farmed(mended(entries), linked=is_linked)), seed
        warned = any("gives an item" in each.problem.message for each, *_ in found)
        outcomes[warned, farmed] += 1
    # A reward also warns if it repeats only once staff set a fact, which these players cannot.
    assert outcomes[True, False] * 2 < min(outcomes[True, True], outcomes[False, False])

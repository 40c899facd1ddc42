"""What is played. Each reward has a name of its own, and two also say which version paid them."""

from puzzles.content.models import Entry
from tests.support.areas import ANY_TIME, INSIDE, OUTSIDE, area, follows, plate
from tests.support.draft import draft
from tests.support.entries import FAR, PARTY, chain, delay, entry, give, lock
from tests.support.words import word_game

#: Locks: one that pays after each death or login, two that pay once, and one for a party.
LOCKS = {
    "door": {},
    "gate": {"solveOnce": True},
    "vault": {"solveOnce": True},
    "hall": {"isShared": True, "fact": "opened"},
}
CODE, WRONG = (2, 0, 3), 1
#: ``plate`` is in the room, which is won while someone stands on it. The shrine pays once.
PLACES = {
    "far": FAR, "porch": OUTSIDE, "room": INSIDE, "plate": (5.5, 64, 15.5),
    "shrine": (110.5, 64, 18.5),
} | {key: (1000.5 + 100 * index, 64, 1.5) for index, key in enumerate(LOCKS)}  # fmt: skip
ROUND = "door", "room"
WAIT = 30
#: Each account's party. Cy2 is Cy's second UUID.
PARTIES = {"Ann": "red", "Bob": "red", "Cy": None, "Cy2": None}
_ITEMS = {
    "door": "GOLD_INGOT", "vault": "DIAMOND", "hall": "APPLE", "room": "BREAD", "shrine": "BONE",
    "round": "ARROW", "tour": "CAKE", "parcel": "PAPER", "word": "COAL",
}  # fmt: skip


def person(account):
    return account.rstrip("2")


def digit(key, number):
    return int(PLACES[key][0]) + number, 65, 0


def has_parcel(version):
    """Whether that version has the Delayed Action and its reward."""
    return version % 3 != 1


def reward_in(effect):
    """The name and version of the reward that an effect pays."""
    if effect["type"] == "command":
        return effect["line"].split()[-1], 1
    (name,) = (name for name, item in _ITEMS.items() if item == effect["item"]["material"])
    return name, effect["item"]["amount"]


def draft_version(version):
    draft(
        *(
            lock(key, [digit(key, n) for n in range(4)], CODE, onComplete=f"pay_{key}", **fields)
            for key, fields in LOCKS.items()
        ),
        area(plate(), victory=follows("plate"), onComplete="pay_room"),
        area(key="shrine", east=100, victory=ANY_TIME, rewardOnce=True, onComplete="pay_shrine"),
        chain(*ROUND, key="round", onChainComplete="pay_round"),
        chain("gate", "vault", onChainComplete="pay_tour"),
        delay("parcel", WAIT, "pay_parcel"),
        word_game(wordRewards=[{"material": _ITEMS["word"]}]),
        entry("pay_gate", "console_run_command", command="pay %player_name% gate"),
        *(
            give(f"pay_{name}", item, version if name in ("door", "parcel") else 1)
            for name, item in _ITEMS.items()
        ),
        *PARTY,
    )
    Entry.objects.filter(key__endswith="parcel").update(enabled=has_parcel(version))

"""What a reference may name, in the hub's roles and in Typewriter's tags."""

from collections.abc import Collection
from functools import cache

from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.facts import StoredFact
from puzzles.rules.entries.puzzle import Artifact, Puzzle

#: Starts a role that any of some tags can play, as in ``tags:lines,player_data``.
TAGS = "tags:"
VARIABLE = f"{TAGS}variable"
#: The hub's own tag, for a type that hands values to the entries that it triggers.
HAS_CONTEXT = "context-keys"
_ROLE_OF = {
    "triggerable": "action",
    "readable-fact": "fact",
    "writable-fact": "stored_fact",
    "group": "group",
    "audience": "audience",
    "speaker": "speaker",
}
_TAGS_OF = {
    "action": ("action", "triggerable", "trigger"),
    "fact": ("fact", "readable-fact", "placeholder"),
    "stored_fact": ("writable-fact", "cachable-fact"),
    "group": ("group",),
    "audience": ("audience", "audience_filter"),
}


def role_for(tags: Collection[str]) -> str:
    """That of a reference which takes any of these tags."""
    listed = ",".join(tags)
    return _ROLE_OF.get(listed, listed and TAGS + listed)


def roles_of(tags: Collection[str]) -> frozenset[str]:
    return frozenset(_ROLE_OF[tag] for tag in tags if tag in _ROLE_OF)


@cache
def tags_of(kind: type[Entry]) -> frozenset[str]:
    """The tags that Typewriter gives to one of the hub's own types."""
    if kind.hub_only:
        return frozenset()
    tags = {"entry", *(tag for role in kind.roles for tag in _TAGS_OF.get(role, ()))}
    if kind.page_type != "sequence":
        tags.add(kind.page_type)
    if issubclass(kind, Puzzle):
        tags.discard("audience_filter")
    if issubclass(kind, Artifact):
        tags |= {"artifact", "asset"}
    if issubclass(kind, StoredFact) and kind.blueprint != "session_fact":
        tags.add("persistable-fact")
    if issubclass(kind, StoredFact) and kind.next_change is not StoredFact.next_change:
        tags.add("expirable-fact")
    return frozenset(tags)


def fits(role: str, roles: Collection[str], tags: Collection[str]) -> bool:
    if role.startswith(TAGS):
        return any(tag in tags for tag in role.removeprefix(TAGS).split(","))
    return not role or role in roles

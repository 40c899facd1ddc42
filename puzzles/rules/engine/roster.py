"""Who is in which group of one kind, so that finding a group's members needs no scan."""

from collections.abc import KeysView


class Roster:
    def __init__(self) -> None:
        self._groups: dict[str, str] = {}
        # Dictionaries stand in for ordered sets.
        self._members: dict[str, dict[str, None]] = {}

    @property
    def groups(self) -> KeysView[str]:
        return self._members.keys()

    def members(self, group: str) -> list[str]:
        return list(self._members.get(group, ()))

    def place(self, player: str, group: str | None) -> None:
        old = self._groups.get(player)
        if old == group:
            return
        if old is not None:
            del self._groups[player], self._members[old][player]
            if not self._members[old]:
                del self._members[old]
        if group is not None:
            self._groups[player] = group
            self._members.setdefault(group, {})[player] = None

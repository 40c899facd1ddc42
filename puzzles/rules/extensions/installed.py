"""Which servers have which extensions."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from puzzles.rules import catalog
from puzzles.rules.extensions.described import Extension, ExtensionType, version_order


class Jar(NamedTuple):
    #: None if it counts for every server.
    server: str | None
    file: str
    #: None if it is broken.
    extension: Extension | None
    #: A link found it in the server's folder, whose jars are then all known.
    is_linked: bool = False


class Edition(NamedTuple):
    """A type as some servers have it, whose versions may differ where the type does not."""

    kind: ExtensionType
    servers: list[str]


class Installed:
    def __init__(self, jars: Sequence[Jar], servers: Sequence[str]) -> None:
        self.jars, self.servers = jars, servers
        self._extensions = {name: self._extensions_on(name) for name in (None, *servers)}

    def extension_on(self, server: str, name: str) -> Extension | None:
        """The server's own, or else one that counts for every server."""
        return self._extensions.get(server, {}).get(name)

    def type_of(
        self, data: catalog.EntryData, servers: Collection[str] | None
    ) -> ExtensionType | None:
        return self.type_for(catalog.blueprint_of(data), servers)

    def type_for(self, blueprint: str, servers: Collection[str] | None) -> ExtensionType | None:
        """The newest that any of a page's servers has, or else the newest of all.

        None for the hub's own types, which keep their own forms and checks.
        """
        editions = () if blueprint in catalog.ENTRY_TYPES else self.editions.get(blueprint, ())
        there = (each for each in editions if any(name in (servers or ()) for name in each.servers))
        found = next(there, editions[0] if editions else None)
        return found.kind if found else None

    @cached_property
    def editions(self) -> dict[str, list[Edition]]:
        """By blueprint, the newest first, and last any that no server goes by."""
        users: dict[Extension, list[str]] = {
            jar.extension: [] for jar in self.jars if jar.extension
        }
        for server in self.servers:
            for extension in self._extensions[server].values():
                users[extension].append(server)
        found: dict[str, list[Edition]] = defaultdict(list)
        for extension in sorted(users, key=lambda e: (bool(users[e]), _age(e)), reverse=True):
            for blueprint, kind in extension.types.items():
                alike = (each for each in found[blueprint] if each.kind.record == kind.record)
                if edition := next(alike, None):
                    edition.servers.extend(users[extension])
                else:
                    found[blueprint].append(Edition(kind, [*users[extension]]))
        return dict(found)

    def _extensions_on(self, server: str | None) -> dict[str, Extension]:
        """A link knows best, then what was imported for that server."""
        jars = [jar for jar in self.jars if jar.server in (None, server)]
        jars.sort(key=lambda jar: (jar.is_linked, bool(jar.server), _age(jar.extension)))
        return {jar.extension.name: jar.extension for jar in jars if jar.extension}


def _age(extension: Extension | None) -> tuple[list[int], bool, list[int]]:
    return version_order(extension.version if extension else "")

"""Keeping an area's real blocks from being broken, by those inside and by all who can reach in."""

from collections.abc import Iterable

from puzzles.rules.areas.layout import Layout
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import BlockJson
from puzzles.rules.state import Player


def follow(server_state: ServerState, player: Player, within_reach: frozenset[str]) -> None:
    """Guard the areas that a player has come near, and lift the guards of those that they left."""
    before, player.within_reach = player.within_reach, within_reach
    for key in sorted(before - within_reach):
        server_state.reaching[key].pop(player.uuid, None)
        if server_state.is_here(player):
            _send(server_state, [player], key, [], [])
    for key in sorted(within_reach - before):
        server_state.reaching[key][player.uuid] = player
        if (state := server_state.areas.get(key)) and state.placed:
            renew(server_state, server_state.rulebook.areas[key], [player])
    if before != within_reach:
        server_state.touch(player)


def locate(server_state: ServerState, player: Player) -> None:
    follow(server_state, player, server_state.rulebook.ground(*player.position.block).within_reach)


def renew(server_state: ServerState, layout: Layout, players: Iterable[Player]) -> None:
    """Guard the blocks that the area has now."""
    placed = server_state.areas[layout.id].placed
    filled = [cell for cell, material in placed if material != "AIR"]
    empty = sorted(layout.owned.difference(filled))
    clicks, placements = ([cell.json() for cell in cells] for cells in (filled, empty))
    _send(server_state, players, layout.id, clicks, placements)


def _send(
    server_state: ServerState,
    players: Iterable[Player],
    key: str,
    clicks: list[BlockJson],
    placements: list[BlockJson],
) -> None:
    for player in players if "guards" in server_state.features else ():
        server_state.effects.append({
            "type": "guard", "player": player.uuid, "key": key,
            "clicks": clicks, "placements": placements,
        })  # fmt: skip

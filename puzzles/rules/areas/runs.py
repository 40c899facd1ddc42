"""A run through an area: its start, its verdict on the way out, and what a win brings."""

from msgspec.structs import asdict

from puzzles.rules.areas import earning, player_data
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.areas.state import VICTORY
from puzzles.rules.engine import chains, facts
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.shared_store import Bests
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.space import Block
from puzzles.rules.state import AreaRun, Player
from puzzles.rules.texts.placeholders import Markup


def begin(server_area: ServerArea, player: Player, *, midway: bool) -> None:
    """A run that begins ``midway``, by no entry of the player's, can set no record."""
    server_state, visit = server_area.server_state, player.visits[server_area.id]
    visit.run = AreaRun(
        server_state.new_id(), server_area.id, player.uuid, server_state.date, attempts=1
    )
    visit.started_at, visit.bonuses = server_state.now, set()
    server_state.store.record(visit.run)
    server_state.touch(player)
    if server_area.layout.area.is_hub:
        return
    if midway:
        visit.run.tainted = True
        PlayerMessenger(server_state, player).reply("area.midway")
    if server_area.state.under_way or sum(bool(stay.run) for _, stay in server_area.visits()) > 1:
        taint(server_area)


def taint(server_area: ServerArea) -> None:
    """Nobody who is inside has played alone."""
    for player, visit in () if server_area.layout.area.is_hub else server_area.visits():
        if visit.run and not visit.run.tainted:
            visit.run.tainted = True
            server_area.server_state.touch(player)
            PlayerMessenger(server_area.server_state, player).reply("area.tainted")


def strides(start: Block, end: Block) -> int:
    length = max(abs(end.x - start.x), abs(end.z - start.z))
    return length if length <= earning.LONGEST_STRIDE else 0


def is_won(server_area: ServerArea, player: Player, outside: Block) -> bool:
    """Whether a player wins by going from their last block inside to one ``outside``."""
    if not server_area.layout.area.is_course:
        return VICTORY in server_area.state.active
    last = player.visits[server_area.id].feet
    on_foot = max(abs(a - b) for a, b in zip(last[1:], outside[1:], strict=True)) <= 1
    zones = earning.exits(server_area, player)
    through = any(zone.holds(last) or (on_foot and zone.holds(outside)) for zone in zones)
    return through and VICTORY in server_area.state.active


def end(server_area: ServerArea, player: Player, *, won: bool) -> None:
    server_state, visit = server_area.server_state, player.visits[server_area.id]
    run, visit.run = visit.run, None
    if run is None:
        return
    # A time of 0 would be read as none.
    run.time_ms, run.bonuses = max(1, server_state.now - visit.started_at), sorted(visit.bonuses)
    if won:
        _win(server_area, PlayerMessenger(server_state, player), run)
    run.ending = "solved" if won else "abandoned"
    server_state.store.record(run)
    server_state.touch(player)


def _win(server_area: ServerArea, messenger: PlayerMessenger, run: AreaRun) -> None:
    server_state, area, player = server_area.server_state, server_area.layout.area, messenger.player
    earned = earning.claim(server_area, player)
    first = earned and player_data.earn(server_state, player.uuid, "win", area.id)
    confirmed = [
        player_data.earn(server_state, player.uuid, "bonus", area.id, key) for key in run.bonuses
    ]
    if any(confirmed):
        server_state.announce(PlayerChanged(player.uuid))
    if area.checkpoint.world:
        saved = {"area": area.id, "position": asdict(player.position)}
        player_data.set_checkpoint(server_state, player.uuid, saved)
    messenger.reply("area.victory.first" if first else "area.victory.again", area=area.heading)
    if area.show_stats:
        _report(server_area, messenger, run, first=first)
    messenger.play(area.solve_sound)
    if not earned:
        if not area.reward_once and (
            area.on_complete or area.fact or area.id in server_state.rulebook.chained
        ):
            messenger.reply("area.victory.unearned")
        return
    player.solved.add(area.id)
    facts.status_changed(server_state, player, area.id)
    if first or not area.reward_once:
        facts.write(
            server_state,
            player,
            area.fact,
            facts.read(server_state, player, area.fact) + area.amount,
        )
        server_state.fire(player, area.on_complete)
    chains.advance(server_state, player, area.id)


def _report(
    server_area: ServerArea, messenger: PlayerMessenger, run: AreaRun, *, first: bool
) -> None:
    now = Bests.of(run)
    own, anyone = (
        (now, now)
        if first or run.tainted
        else server_area.server_state.store.bests(server_area.id, run.player)
    )

    def record(figure: str, sign: int = 1) -> Markup:
        for key, bests in (("area.record.area", anyone), ("area.record.personal", own)):
            best = getattr(bests, figure)
            if best is None or sign * getattr(now, figure) < sign * best:
                return Markup(messenger.text(server_area.server_state.rulebook.snippets[key]))
        return Markup()

    messenger.reply("area.victory.time", seconds=run.time_ms / 1000, record=record("time_ms"))
    messenger.reply("area.victory.actions", actions=run.actions, record=record("actions"))
    messenger.reply("area.victory.steps", steps=run.steps, record=record("steps"))
    if total := len(server_area.layout.of["BONUS"]):
        note = record("bonuses", -1) if run.bonuses else Markup()
        messenger.reply("area.victory.bonuses", count=len(run.bonuses), total=total, record=note)
    if run.tainted:
        messenger.reply("area.victory.tainted")

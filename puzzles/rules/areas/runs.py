"""A run through an area: its start, its verdict on the way out, and what a win brings."""

from msgspec.structs import asdict

from puzzles.rules.areas import player_data
from puzzles.rules.areas.room import Room
from puzzles.rules.areas.state import VICTORY
from puzzles.rules.engine import chains, facts
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.shared_store import Bests
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.space import Block
from puzzles.rules.state import AreaRun, Player
from puzzles.rules.texts.placeholders import Markup

#: A longer move is a teleport.
_LONGEST_STRIDE = 8


def begin(room: Room, player: Player, *, midway: bool) -> None:
    """A run that begins ``midway``, by no entry of the player's, can set no record."""
    realm, visit = room.realm, player.visits[room.id]
    visit.run = AreaRun(realm.new_id(), room.id, player.uuid, realm.date, attempts=1)
    visit.started_at, visit.bonuses = realm.now, set()
    realm.ledger.record(visit.run, 1)
    realm.touch(player)
    if room.layout.area.is_hub:
        return
    visit.run.tainted = midway
    running = [(each, stay.run) for each, stay in room.visits() if stay.run]
    for each, run in running if len(running) > 1 else ():
        if not run.tainted:
            run.tainted = True
            realm.touch(each)
            Voice(realm, each).reply("area.tainted")


def strides(start: Block, end: Block) -> int:
    length = max(abs(end.x - start.x), abs(end.z - start.z))
    return length if length <= _LONGEST_STRIDE else 0


def is_won(room: Room, last: Block, outside: Block) -> bool:
    """Whether a player wins by going from their ``last`` block inside to one ``outside``."""
    area = room.layout.area
    if area.victory.mod != "VICTORY_AREA":
        return VICTORY in room.state.active
    on_foot = max(abs(a - b) for a, b in zip(last[1:], outside[1:], strict=True)) <= 1
    zones = (zone.box for zone in area.victory_zones)
    through = any(zone.holds(last) or (on_foot and zone.holds(outside)) for zone in zones)
    return through and VICTORY in room.state.active


def end(room: Room, player: Player, *, won: bool) -> None:
    realm, visit = room.realm, player.visits[room.id]
    run, visit.run = visit.run, None
    if run is None:
        return
    # A time of 0 would be read as none.
    run.time_ms, run.bonuses = max(1, realm.now - visit.started_at), sorted(visit.bonuses)
    if won:
        _win(room, Voice(realm, player), run)
    run.ending = "solved" if won else "abandoned"
    realm.ledger.record(run, 0)
    realm.touch(player)


def _win(room: Room, voice: Voice, run: AreaRun) -> None:
    realm, area, player = room.realm, room.layout.area, voice.player
    first = player_data.earn(realm, player.uuid, "win", area.id)
    confirmed = [player_data.earn(realm, player.uuid, "bonus", area.id, key) for key in run.bonuses]
    if any(confirmed):
        realm.announce(PlayerChanged(player.uuid))
    if area.checkpoint.world:
        saved = {"area": area.id, "position": asdict(player.position)}
        player_data.set_checkpoint(realm, player.uuid, saved)
    voice.reply("area.victory.first" if first else "area.victory.again", area=area.heading)
    if area.show_stats:
        _report(room, voice, run, first=first)
    voice.play(area.solve_sound)
    player.solved.add(area.id)
    facts.status_changed(realm, player, area.id)
    if first or not area.reward_once:
        facts.write(realm, player, area.fact, facts.read(realm, player, area.fact) + area.amount)
        realm.fire(player, area.on_complete)
    chains.advance(realm, player, area.id)


def _report(room: Room, voice: Voice, run: AreaRun, *, first: bool) -> None:
    now = Bests.of(run)
    own, anyone = (
        (now, now) if first or run.tainted else room.realm.ledger.bests(room.id, run.player)
    )

    def record(figure: str, sign: int = 1) -> Markup:
        for key, bests in (("area.record.area", anyone), ("area.record.personal", own)):
            best = getattr(bests, figure)
            if best is None or sign * getattr(now, figure) < sign * best:
                return Markup(voice.text(room.realm.rulebook.snippets[key]))
        return Markup()

    voice.reply("area.victory.time", seconds=run.time_ms / 1000, record=record("time_ms"))
    voice.reply("area.victory.actions", actions=run.actions, record=record("actions"))
    voice.reply("area.victory.steps", steps=run.steps, record=record("steps"))
    if total := len(room.layout.of["BONUS"]):
        note = record("bonuses", -1) if run.bonuses else Markup()
        voice.reply("area.victory.bonuses", count=len(run.bonuses), total=total, record=note)
    if run.tainted:
        voice.reply("area.victory.tainted")

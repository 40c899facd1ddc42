"""What a right click on a component does."""

from puzzles.rules.areas import cubes, player_data
from puzzles.rules.areas.components import AreaComponent
from puzzles.rules.areas.room import Room
from puzzles.rules.boards.beams import turned
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.events import Click
from puzzles.rules.state import Visit


class Hand(PlayerMessenger):
    """One player's. Each method returns whether it did something, which counts as an action."""

    __slots__ = ("room", "visit")

    def __init__(self, room: Room, click: Click) -> None:
        super().__init__(room.server_state, room.inside[click.player])
        self.room = room
        self.visit: Visit = self.player.visits[room.id]

    def use(self, click: Click) -> bool:
        part = self.room.layout.at.get(click.block)
        match part and part.kind:
            case "MIRROR" if part and part.rotatable:
                facings = self.room.state.facings
                facings[part.id] = turned(facings.get(part.id, part.direction), click.face)
                return True
            case "BONUS" if part:
                return self._take_bonus(part)
            case "KEY_CHEST" if part:
                return self._take_key(part)
            case "LOCK" if part:
                return self._unlock(part)
            case "CUBE_BUTTON" if part:
                return self._press(part)
        if self.visit.cube is not None:
            return cubes.set_down(self.room, self.visit, click) or self._refuse("area.cube.no_room")
        if not cubes.pick_up(self.room, self.visit, click.block):
            return False
        self._say("area.cube.picked_up")
        return True

    def _take_bonus(self, bonus: AreaComponent) -> bool:
        found = self.visit.bonuses
        if bonus.id in found:
            return self._refuse("area.bonus.again")
        found.add(bonus.id)
        self.room.state.active.add(bonus.id)
        self._say("area.bonus.found", count=len(found), total=len(self.room.layout.of["BONUS"]))
        return True

    def _take_key(self, chest: AreaComponent) -> bool:
        here = self.room.id
        # The lock's area may run on another server only, and is then named as the chest names it.
        home = self.server_state.rulebook.areas.get(chest.lock_area or here)
        lock = home and home.area.find("LOCK", chest.lock)
        fits = lock.id if lock else chest.lock
        if home and home.id == here:
            is_new = chest.id not in self.visit.keys
            self.visit.keys[chest.id] = fits
        else:
            is_new = player_data.earn(
                self.server_state, self.uuid, "key", chest.lock_area, fits, here, chest.id
            )
        self._say("area.key.found" if is_new else "area.key.again")
        return is_new

    def _unlock(self, lock: AreaComponent) -> bool:
        if lock.id in self.room.state.active:
            return False
        brought = player_data.held(self.server_state, self.uuid, "key", self.room.id, lock.id)
        count = len(brought) + sum(fits == lock.id for fits in self.visit.keys.values())
        if count < (total := self.room.layout.keys_needed[lock.id]):
            return self._refuse("area.lock.shut", count=count, total=total)
        if lock.uses_up_keys:
            player_data.give_up(self.server_state, self.uuid, brought)
        self.room.state.active.add(lock.id)
        self._say("area.lock.opened")
        return True

    def _press(self, button: AreaComponent) -> bool:
        distributor = self.room.layout.area.find("CUBE_DISTRIBUTOR", button.distributor)
        if distributor is None or distributor.id not in self.room.state.active:
            return self._refuse("area.cube.off")
        done = cubes.dispense(self.room, distributor, self.visit)
        return done or self._refuse("area.cube.no_room")

    def _say(self, key: str, **values: object) -> None:
        self.tell(self.server_state.rulebook.snippets[key], "action_bar", **values)

    def _refuse(self, key: str, **values: object) -> bool:
        self._say(key, **values)
        return False

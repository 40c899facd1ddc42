"""What a right click on a component does."""

from puzzles.rules.areas import cubes, player_data
from puzzles.rules.areas.components import AreaComponent
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.boards.beams import turned
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.events import Click
from puzzles.rules.state import Visit


class Hand(PlayerMessenger):
    """One player's. Each method returns whether it did something, which counts as an action."""

    __slots__ = ("server_area", "visit")

    def __init__(self, server_area: ServerArea, click: Click) -> None:
        super().__init__(server_area.server_state, server_area.inside[click.player])
        self.server_area = server_area
        self.visit: Visit = self.player.visits[server_area.id]

    def use(self, click: Click) -> bool:
        part = self.server_area.layout.at.get(click.block)
        match part and part.kind:
            case "MIRROR" if part and part.rotatable:
                facings = self.server_area.state.facings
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
            return cubes.set_down(self.server_area, self.visit, click) or self._refuse(
                "area.cube.no_room"
            )
        if not cubes.pick_up(self.server_area, self.visit, click.block):
            return False
        self._say("area.cube.picked_up")
        return True

    def _take_bonus(self, bonus: AreaComponent) -> bool:
        found = self.visit.bonuses
        if bonus.id in found:
            return self._refuse("area.bonus.again")
        found.add(bonus.id)
        self.server_area.state.active.add(bonus.id)
        self._say(
            "area.bonus.found", count=len(found), total=len(self.server_area.layout.of["BONUS"])
        )
        return True

    def _take_key(self, chest: AreaComponent) -> bool:
        here = self.server_area.id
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
        if lock.id in self.server_area.state.active:
            return False
        brought = player_data.held(
            self.server_state, self.uuid, "key", self.server_area.id, lock.id
        )
        count = len(brought) + sum(fits == lock.id for fits in self.visit.keys.values())
        if count < (total := self.server_area.layout.keys_needed[lock.id]):
            return self._refuse("area.lock.shut", count=count, total=total)
        if lock.uses_up_keys:
            player_data.give_up(self.server_state, self.uuid, brought)
        self.server_area.state.active.add(lock.id)
        self._say("area.lock.opened")
        return True

    def _press(self, button: AreaComponent) -> bool:
        distributor = self.server_area.layout.area.find("CUBE_DISTRIBUTOR", button.distributor)
        if distributor is None or distributor.id not in self.server_area.state.active:
            return self._refuse("area.cube.off")
        done = cubes.dispense(self.server_area, distributor, self.visit)
        return done or self._refuse("area.cube.no_room")

    def _say(self, key: str, **values: object) -> None:
        self.tell(self.server_state.rulebook.snippets[key], "action_bar", **values)

    def _refuse(self, key: str, **values: object) -> bool:
        self._say(key, **values)
        return False

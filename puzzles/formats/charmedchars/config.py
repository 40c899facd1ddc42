"""``config.yml``, in the plugin's own layout or in the one that its description prints."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from puzzles.formats.typewriter.refusals import check_snippets
from puzzles.formats.typewriter.snippets import read_snippets
from puzzles.rules.entries.entry import Ranked
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.texts.files import BadFileError, encoding_notes

#: The entry's field for each plain key.
_PLAIN = {
    "letter-blocks.drop-chance": "drops.chance",
    "letter-blocks.nether-drops-numbers": "drops.digits",
    "letter-blocks.nether-drops-operators": "drops.operators",
    "letter-blocks.min-word-length.same-color": "sameColorLength",
    "letter-blocks.min-word-length.multi-color": "mixedColorLength",
    "protection.worldguard-integration": "protection.worldGuard",
    "protection.griefprevention-integration": "protection.griefPrevention",
    "glassing-beds.enabled": "glassing.enabled",
    "glassing-beds.max-y": "glassing.maxY",
    "native-items.pack-required": "packRequired",
}
_TIER = {
    "materialName": "material",
    "minimumThreshold": "threshold",
    "minimumRewardCount": "base",
    "multiplier": "perPoint",
    "maximumRewardCap": "cap",
}
_LOOT = {"materialName": "material", "quantity": "amount"}
_FORTUNE, _LOOTING = "letter-blocks.fortune-multipliers", "letter-blocks.looting-multipliers"
_PLUGINS_OWN = (_FORTUNE, "letter-blocks.Drop", "number-score-rewards")


class Config(NamedTuple):
    #: Every field of a word game, but for its id, its name and its leaderboard's.
    fields: dict[str, Any]
    unused: list[str]
    notes: list[str]


def read_config(file: str, data: bytes) -> Config:
    check_snippets(file, data)
    reader = _Reader(file, read_snippets(file, data))
    reader.read()
    if not reader.sources:
        raise BadFileError(file, "It has none of the keys of CharmedChars' config.yml.")
    try:
        game = WordGame.model_validate({"id": "", **reader.fields})
    except ValidationError as invalid:
        first = invalid.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = f"{reader.sources.get(field, field)}: {first['msg']}, not {first['input']!r:.40}."
        raise BadFileError(file, cause) from invalid
    fields = game.model_dump(mode="json", exclude=set(Ranked.model_fields))
    return Config(fields, [*reader.left, *reader.unused_in_lists], encoding_notes(file, data))


class _Reader:
    def __init__(self, file: str, values: dict[str, Any]) -> None:
        self.file, self.left = file, values
        self.unused_in_lists: list[str] = []
        self.fields: dict[str, Any] = {"drops": {}, "protection": {}, "glassing": {}}
        #: The key that each field came from.
        self.sources: dict[str, str] = {}

    def read(self) -> None:
        if any(key.startswith(_PLUGINS_OWN) for key in self.left):
            self.fields["arithmetic"] = "CHARMEDCHARS"
            self.fields["drops"] = {"chance": 0.125, "multipliers": [2, 3, 4]}
        for key, field in _PLAIN.items():
            if key in self.left:
                section, _, name = field.rpartition(".")
                self.fields.get(section, self.fields)[name] = self._take(key, field)
        self._multipliers()
        words = "letter-blocks.Drop" if "letter-blocks.Drop" in self.left else "Drop"
        self._list(words, "wordRewards", _TIER, 0)
        self._list("logo-block.shulker-contents", "logoLoot", _LOOT, 1)
        for kind in ("fortress", "bastion"):
            self._list(f"number-score-rewards.{kind}.Drop", f"{kind}Rewards", _TIER, 0)
            self._flat_reward(kind)
        for zone in ("include", "exclude"):
            self._zone(zone)

    def _take(self, key: str, field: str) -> Any:
        self.sources[field] = key
        return self.left.pop(key, None)

    def _under(self, section: str) -> Iterator[str]:
        return iter([key for key in self.left if key.startswith(f"{section}.")])

    def _multipliers(self) -> None:
        section = _FORTUNE if any(self._under(_FORTUNE)) else _LOOTING
        found: list[Any] = []
        while (key := f"{section}.{len(found) + 1}") in self.left:
            found.append(self._take(key, f"drops.multipliers.{len(found)}"))
        if found:
            self.fields["drops"]["multipliers"] = found

    def _list(self, key: str, field: str, names: dict[str, str], missing: int) -> None:
        if key not in self.left:
            return
        rows = self._take(key, field) or []
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise BadFileError(self.file, f"{key} should be a list, each item with a materialName.")
        self.fields[field] = []
        for index, row in enumerate(rows):
            if not row.get("materialName"):
                raise BadFileError(self.file, f"{key}[{index}] has no materialName.")
            self.fields[field].append({own: row.get(name, missing) for name, own in names.items()})
            self.sources |= {f"{field}.{index}.{names[n]}": f"{key}[{index}].{n}" for n in names}
            self.unused_in_lists += (f"{key}[{index}].{name}" for name in row if name not in names)

    def _flat_reward(self, kind: str) -> None:
        field, section = f"{kind}Rewards", f"{kind}-reward"
        if field not in self.fields and any(self._under(section)):
            (usual,) = WordGame.model_fields[f"{kind}_rewards"].default
            material = self._take(f"{section}.material", f"{field}.0.material") or usual.material
            amount = self._take(f"{section}.quantity", f"{field}.0.base")
            amount = usual.base if amount is None else amount
            self.fields[field] = [{"material": material, "base": amount, "cap": amount}]

    def _zone(self, name: str) -> None:
        corners = {"from": f"{name}.from", "to": f"{name}.to"}
        if not all(any(self._under(section)) for section in corners.values()):
            return
        zone = {}
        for corner, section in corners.items():
            parts = ("world", "x", "y", "z", "yaw", "pitch")
            zone[corner] = {
                p: self._take(f"{section}.{p}", f"{name}.0.{corner}.{p}") for p in parts
            }
            self.left.pop(f"{section}.==", None)
        self.fields[name] = [zone]

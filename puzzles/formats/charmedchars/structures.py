"""``structures.db``, the plugin's SQLite file of Nether codes."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from puzzles.rules.events import Key, Whole
from puzzles.rules.texts.files import MB, BadFileError, check_size
from puzzles.rules.words.word_store import Site

STRUCTURES_FILE = "structures.db"
_BYTES = 64 * MB
#: The plugin itself fails past 900.
_MOST_ROWS = 5000
_TABLE = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'nether_structures'"


class StructureRow(BaseModel):
    world_name: Key
    structure_type: Literal["FORTRESS", "BASTION_REMNANT"]
    chunk_x: Whole
    chunk_z: Whole
    assigned_number: Annotated[int, Field(ge=0, le=999)]
    discovered_by: str | None = None
    discovered_at: Annotated[int, Field(ge=0, le=2**47)]
    rewards_dispensed: bool = False

    @property
    def site(self) -> Site:
        site = Site(self.world_name, "fortress", self.chunk_x, self.chunk_z)
        return site if self.structure_type == "FORTRESS" else site._replace(kind="bastion")


def read_structures(path: Path) -> list[StructureRow]:
    check_size(path.name, path.stat().st_size, _BYTES)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            if not database.execute(_TABLE).fetchone():
                raise BadFileError(path.name, "It has no table named nether_structures.")
            rows = database.execute("SELECT * FROM nether_structures").fetchmany(_MOST_ROWS + 1)
    except sqlite3.Error as fault:
        raise BadFileError(path.name, f"SQLite cannot read it: {fault}.") from fault
    if len(rows) > _MOST_ROWS:
        raise BadFileError(path.name, f"It has more than the limit of {_MOST_ROWS:,} structures.")
    return [_row(path.name, number, row) for number, row in enumerate(rows, 1)]


def _row(file: str, number: int, row: sqlite3.Row) -> StructureRow:
    try:
        return StructureRow.model_validate(dict(row))
    except ValidationError as invalid:
        first = invalid.errors()[0]
        cause = f"Row {number}, {first['loc'][0]}: {first['msg']}, not {first['input']!r:.40}."
        raise BadFileError(file, cause) from invalid

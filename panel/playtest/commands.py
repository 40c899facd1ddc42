"""What a browser may ask of its playtest. Most commands are for the player that it watches."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, TypeAdapter

from puzzles.rules.entries.fields import Int, Material
from puzzles.rules.events import Key, ReportedBlock
from puzzles.rules.space import Face

Index = Annotated[int, Field(ge=0, le=1000)]


@dataclass
class Start:
    """Begin afresh on the draft as it is saved. Players, teams and facts set by hand are kept."""

    type: Literal["start"]
    entry: Annotated[Int, Field(ge=0)]
    server: Key | None = None
    #: Then play the solver's answer.
    solve: bool = False


@dataclass
class AtBlock:
    type: Literal["walk", "teleport", "click", "place", "drop"]
    block: ReportedBlock
    #: Of a click: the side that is clicked, and the way that the player looks.
    face: Face = "UP"
    facing: Face = "NORTH"


@dataclass
class TakeStep:
    """From wherever the player is by then, so that no quick key press is lost."""

    type: Literal["step"]
    way: Literal["NORTH", "EAST", "SOUTH", "WEST"]


@dataclass
class FillFrame:
    """Change what an item frame holds, as a builder would in the world."""

    type: Literal["frame"]
    block: ReportedBlock
    material: Annotated[Material, StringConstraints(max_length=200)]


@dataclass
class NoArguments:
    type: Literal["add_player", "remove_player", "die", "reconnect", "drop_here", "stop_solution"]


@dataclass
class WatchPlayer:
    type: Literal["watch"]
    player: Index


@dataclass
class JoinTeam:
    type: Literal["team"]
    team: Literal["red", "blue", "green", "yellow"] | None


@dataclass
class AddItem:
    type: Literal["give"]
    material: Annotated[Material, StringConstraints(max_length=200)]


@dataclass
class HoldSlot:
    type: Literal["hold"]
    slot: Index | None


@dataclass
class SetFact:
    type: Literal["fact"]
    fact: Key
    value: Int


@dataclass
class RunCommand:
    """Run a ``/typewriter`` command, as an admin."""

    type: Literal["command"]
    line: Annotated[str, StringConstraints(max_length=256, pattern=r"^[^\x00]*$")]


@dataclass
class Skip:
    type: Literal["skip"]
    seconds: Annotated[int, Field(ge=1, le=3600)]


PlayCommand = (
    AtBlock
    | TakeStep
    | FillFrame
    | NoArguments
    | WatchPlayer
    | JoinTeam
    | AddItem
    | HoldSlot
    | SetFact
    | RunCommand
    | Skip
)
COMMAND: TypeAdapter[Start | PlayCommand] = TypeAdapter(
    Annotated[Start | PlayCommand, Field(discriminator="type")]
)

"""The frames of link mode, which docs/developers/link-protocol.md describes."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from puzzles.formats.typewriter import limits
from puzzles.rules.entries.fields import Int
from puzzles.rules.space import Face

#: The feature with which a hello asks for link mode.
FEATURE = "link"
#: From 2 on, an agent writes beside ``staging/``, reads the log, and sets facts.
AGENT_VERSION = 4
#: The first version that reads worlds.
READS_WORLDS = 3
#: The first version that pays prizes.
PAYS_PRIZES = 4
PAGES, STAGING = "pages", "staging"
#: Characters to a part. Even with each one escaped, a part fits the socket's frames.
PART = 512 * 1024
#: The longest frame, with its parts joined: all the pages that a folder may have, in base64.
LONGEST = 2 * limits.ALL_PAGES_BYTES
#: Rows to a frame, and so to a transaction at the hub.
SLICE = 1000
#: In seconds. While an agent rests at the hub, the hub does not notice that it has gone.
LONGEST_REST = 2

_PLAIN = r"^[^\x00]*$"
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Id = Annotated[str, StringConstraints(max_length=limits.ID_LENGTH, pattern=_PLAIN)]
Group = Annotated[str, StringConstraints(max_length=limits.GROUP_LENGTH, pattern=_PLAIN)]
Words = Annotated[str, StringConstraints(max_length=2000, pattern=_PLAIN)]
Path = Annotated[str, StringConstraints(max_length=limits.PATH_LENGTH, pattern=_PLAIN)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
TotalRow = tuple[Id, UUID, Count, Count, Annotated[int, Field(ge=0, lt=2**41)]]
FactRow = tuple[Id, Group, Int, Annotated[int, Field(ge=-86_400, lt=10**11)]]
PlayerRow = tuple[UUID, Id]
PrizeOutcome = Literal["paid", "not_sent", "absent", "refused", "unsure"]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Frame(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)


class Part(Frame):
    """A piece of a frame that is too long for the socket."""

    type: Literal["part"] = "part"
    text: str
    last: bool


class Survey(Frame):
    """The pages and snippets.yml, as they now are."""

    type: Literal["survey"] = "survey"
    #: None while they cannot be read, or are changing.
    files: dict[Path, Digest] | None
    #: Those that the hub has asked for.
    contents: dict[Path, bytes] = {}
    #: Whether there is a ``staging/`` folder.
    staging: bool = False
    #: Whether the agent has a console, of either kind.
    rcon: bool = False
    troubles: Annotated[list[Words], Field(max_length=100)] = []

    agent: Count = 1
    #: The kind of each of ``troubles``.
    kinds: Annotated[list[Id], Field(max_length=100)] = []
    #: The pages in ``staging/``, where ``files`` is given and they can be read.
    staged: dict[Path, Digest] | None = None
    #: The files that have just been put back, after a replacement was cut off.
    restored: list[Path] = []
    #: The rest is what the server's log says. Typewriter has just loaded these ``files``:
    loaded: bool = False
    #: Its panel has just loaded ``staged``, or else ``files``.
    panel_loaded: bool = False
    stopped: bool = False
    #: The players who have logged in since the last survey; None where there is no log.
    joined: Annotated[list[Id], Field(max_length=SLICE)] | None = None
    minecraft: Annotated[str, StringConstraints(pattern=r"^[0-9.]{0,20}$")] = ""


class Totals(Frame):
    type: Literal["totals"] = "totals"
    path: Path
    digest: Digest
    rows: Annotated[list[TotalRow], Field(max_length=SLICE)]


class Facts(Frame):
    type: Literal["facts"] = "facts"
    rows: Annotated[list[FactRow], Field(max_length=SLICE)]


class Names(Frame):
    type: Literal["names"] = "names"
    rows: Annotated[list[PlayerRow], Field(max_length=SLICE)]
    #: When the server last knew each player by that name. An older agent sends none.
    dates: Annotated[dict[UUID, AwareDatetime], Field(max_length=SLICE)] = {}


class Read(Frame):
    """All that a file holds has been sent."""

    type: Literal["read"] = "read"
    path: Path
    digest: Digest
    #: For a Puzzle Artifact: its id, and the JSON of all but its totals.
    artifact: Id = ""
    rest: bytes = b""


class Jar(Frame):
    """A jar in ``extensions/`` that is new or has changed."""

    type: Literal["jar"] = "jar"
    file: Path
    #: Changes when the file does.
    stamp: Annotated[Id, StringConstraints(min_length=1)]
    #: Its ``extension.json``, unless a ``problem`` kept that from being read.
    description: bytes = b""
    problem: Words = ""


class Jars(Frame):
    """All the jars that are in ``extensions/``, once one has gone."""

    type: Literal["jars"] = "jars"
    files: Annotated[list[Path], Field(max_length=limits.JARS)]


class Reloaded(Frame):
    type: Literal["reloaded"] = "reloaded"
    ticket: Count


class ResetDone(Frame):
    """What the console said to a reset, or to a fact that was set."""

    type: Literal["reset_done"] = "reset_done"
    id: Count
    answer: Words
    #: False if the command is known not to have reached the console.
    sent: bool = True


class Online(Frame):
    """Who is on the server just now."""

    type: Literal["online"] = "online"
    #: None if the console did not say.
    players: Annotated[list[PlayerRow], Field(max_length=10 * SLICE)] | None


class PrizeDone(Frame):
    type: Literal["prize_done"] = "prize_done"
    id: Count
    attempt: Count
    outcome: PrizeOutcome
    answer: Words


class Saved(Frame):
    """The server has been asked to save its worlds."""

    type: Literal["saved"] = "saved"
    #: Why it may not have. Blank if it said that it has.
    problem: Words = ""


class Worlds(Frame):
    type: Literal["worlds"] = "worlds"
    #: The name and the UUID of each, the main one first.
    rows: Annotated[list[tuple[Id, UUID | None]], Field(max_length=SLICE)]
    spawns: Annotated[dict[Id, tuple[Int, Int, Int]], Field(max_length=SLICE)] = {}


class ChunkSection(Frame):
    y: Annotated[int, Field(ge=-128, le=127)]
    palette: Annotated[list[Words], Field(min_length=1, max_length=4096)]
    #: A ``Section``'s, packed with zlib.
    indices: bytes = b""


class ChunkRow(Frame):
    x: Int
    z: Int
    #: Changes when the server saves it. Blank if it is to be read again in any case.
    stamp: Id
    saved_at: Annotated[int, Field(ge=0, lt=2**32)] = 0
    unknown: Words = ""
    sections: Annotated[list[ChunkSection], Field(max_length=256)] = []
    #: Each item frame's x, y, z, facing, item and rotation.
    frames: Annotated[list[tuple[Int, Int, Int, Face, Id | None, Int]], Field(max_length=4096)] = []


class Chunks(Frame):
    type: Literal["chunks"] = "chunks"
    world: Id
    rows: Annotated[list[ChunkRow], Field(max_length=16)]


class Looked(Frame):
    """Of the chunks last ordered, those that have changed have all been sent."""

    type: Literal["looked"] = "looked"


class Woken(Frame):
    """It asks for a builder's look ahead of the survey, which is slow on a distant host."""

    type: Literal["woken"] = "woken"


class Rest(Frame):
    """The hub answers after this long, or as soon as a builder asks something of a world."""

    type: Literal["rest"] = "rest"
    seconds: Annotated[float, Field(ge=0, le=LONGEST_REST)]


class Welcome(Frame):
    type: Literal["welcome"] = "welcome"
    protocol: int = 1
    server: str
    #: The digest of each statistics file that the hub has whole.
    read: dict[str, str]


class Write(Frame):
    path: str
    #: The digest that the file must still have; None if it must not exist.
    replaces: str | None
    #: None removes the file.
    content: bytes | None


class ResetOrder(Frame):
    id: int
    player: str
    puzzle: str


class FactOrder(Frame):
    id: int
    player: str
    fact: str
    value: int


class PrizeOrder(Frame):
    """A command to run once, for a player who was listed as online."""

    type: Literal["prize_order"] = "prize_order"
    id: int
    attempt: int
    player: str
    #: One line, since a host's panel would run each.
    command: Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]+$")]


class WorldOrder(Frame):
    """The next step in reading the server's worlds."""

    type: Literal["world_order"] = "world_order"
    step: Literal["none", "save", "list", "read"] = "none"
    #: To read: by world, each chunk's x and z, and the stamp that the hub has for it.
    chunks: dict[str, list[tuple[int, int, str]]] = {}


class Orders(Frame):
    type: Literal["orders"] = "orders"
    #: Files to send with the next survey.
    need: list[str] = []
    writes: list[Write] = []
    #: The ids of the Puzzle Artifacts to watch; None until the pages have been read.
    artifacts: list[str] | None = None
    #: A ticket, if ``tw reload`` is to be sent.
    reload: int | None = None
    resets: list[ResetOrder] = []
    facts: list[FactOrder] = []
    #: Whether to say who is online, since a prize is waiting.
    list_players: bool = False
    #: None from a hub that reads no worlds, which must be sent no frame about them, nor a rest.
    world: WorldOrder | None = None
    #: The stamp of each jar that the hub has. None from a hub that must be sent no jars.
    jars: dict[str, str] | None = None


class Stored(Frame):
    type: Literal["stored"] = "stored"


class Rested(Frame):
    type: Literal["rested"] = "rested"
    #: Whether the agent should make its next round at once.
    wanted: bool = False


class Error(Frame):
    type: Literal["error"] = "error"
    message: str


WorldReport = Saved | Worlds | Chunks | Looked | Woken
FileReport = Totals | Facts | Names | Read | Jar | Jars
Request = Survey | FileReport | Reloaded | ResetDone | Online | PrizeDone | WorldReport | Rest
Answer = Welcome | Orders | Stored | PrizeOrder | WorldOrder | Rested
REQUESTS: TypeAdapter[Request | Part] = TypeAdapter(
    Annotated[Request | Part, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)
ANSWERS: TypeAdapter[Answer | Error | Part] = TypeAdapter(
    Annotated[Answer | Error | Part, Field(discriminator="type")],
    config=ConfigDict(defer_build=True),
)


def in_parts(frame: Frame) -> Iterator[str]:
    text = frame.model_dump_json()
    if len(text) <= PART:
        yield text
        return
    for start in range(0, len(text), PART):
        yield Part(
            text=text[start : start + PART], last=start + PART >= len(text)
        ).model_dump_json()


def hello(stream: str) -> str:
    return json.dumps({"type": "hello", "protocol": 1, "stream": stream, "features": [FEATURE]})


def is_page(path: str, folder: str = PAGES) -> bool:
    """Whether Typewriter would load this file. Dot files are litter, or the agent's own."""
    return bool(re.fullmatch(rf"{folder}/[^./\\][^/\\]*\.json", path)) and path.isprintable()

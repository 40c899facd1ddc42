"""The frames of game protocol 1. docs/developers/protocol.md describes the conversation."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated, Any, Literal, NamedTuple, NotRequired

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from puzzles.play.protocol.move_parser import skim
from puzzles.rules.effects import Effect
from puzzles.rules.events import BadEventError, EffectId, Key
from puzzles.rules.events import Event as PuzzleEvent
from puzzles.rules.texts.minimessage import Component, to_components
from puzzles.rules.texts.placeholders import fill_message
from puzzles.rules.words.events import WordEvent
from puzzles.servers.encoding import to_json

VERSION = 1
MOST_FRAME_BYTES = 4 * 1024 * 1024
MOST_EVENTS = 20_000
EFFECTS_PER_FRAME = 1000

Count = Annotated[int, Field(ge=0, le=2**53)]
Event = PuzzleEvent | WordEvent
TaggedEvent = Annotated[Event, Field(discriminator="type")]


class Close(IntEnum):
    #: The commit failed or the socket fell behind: reconnect and resend.
    RETRY = 1011
    PROTOCOL = 4400
    REVOKED = 4401
    REPLACED = 4409


class HangUpError(Exception):
    """Ends a socket, with an error frame and a close code."""

    def __init__(self, close: Close, message: str) -> None:
        super().__init__(message)
        self.close = close

    @classmethod
    def replaced(cls) -> "HangUpError":
        return cls(Close.REPLACED, "A newer socket has connected with this token.")

    @classmethod
    def revoked(cls) -> "HangUpError":
        return cls(Close.REVOKED, "This server's token has been revoked.")

    @classmethod
    def renamed(cls) -> "HangUpError":
        return cls(Close.RETRY, "This server has been renamed. Connect again.")

    @classmethod
    def out_of_turn(cls) -> "HangUpError":
        return cls(Close.PROTOCOL, "A socket begins with one hello, and has no other.")

    @property
    def frame(self) -> str:
        return _encode({"type": "error", "code": self.close.name.lower(), "message": str(self)})


@dataclass(slots=True)
class Hello:
    """Opens or resumes a stream."""

    protocol: int
    stream: Annotated[Key, StringConstraints(min_length=1)]
    applied: EffectId = 0
    sent: Count | None = None
    features: Annotated[list[Key], Field(max_length=100)] = field(default_factory=list)
    type: Literal["hello"] = "hello"


@dataclass(slots=True)
class Batch:
    """What happened on the server, as of its time ``at`` in milliseconds."""

    seq: Annotated[Count, Field(ge=1)]
    at: Annotated[float, Field(ge=0, le=2**47)]
    events: Annotated[list[TaggedEvent], Field(max_length=MOST_EVENTS)] = field(
        default_factory=list
    )
    applied: EffectId = 0
    type: Literal["events"] = "events"


class Arrival(NamedTuple):
    """A frame that has not been read, and the hub's date when it came."""

    text: str
    date: int


@dataclass(slots=True)
class Received:
    """A batch, with the reason in place of each event that could not be read."""

    batch: Batch
    events: Sequence[Event | BadEventError]
    #: The hub's date on its arrival.
    date: int


class CaptureClick(TypedDict):
    """Cancel a player's next click on a block, and report it as ``captured``."""

    type: Literal["capture"]
    player: str
    request: int


class AwayNotice(TypedDict):
    """What to tell players while the hub cannot be reached. A blank text is silence."""

    type: Literal["away_notice"]
    text: str
    components: NotRequired[Component]


HubEffect = Effect | CaptureClick | AwayNotice


class Welcome(TypedDict):
    """The answer to a ``hello``, with the last batch of its stream that is committed."""

    type: Literal["welcome"]
    protocol: int
    ack: int


class Effects(TypedDict):
    """What to do, and the last batch that is committed."""

    type: Literal["effects"]
    ack: int
    effects: Sequence[HubEffect]


class Error(TypedDict):
    """An event that was skipped or, with no ``seq``, why the socket is about to close."""

    type: Literal["error"]
    code: str
    message: str
    seq: NotRequired[int]
    index: NotRequired[int]


HubFrame = Welcome | Effects | Error

_FRAME: TypeAdapter[Hello | Batch] = TypeAdapter(
    Annotated[Hello | Batch, Field(discriminator="type")]
)
_EVENT: TypeAdapter[Event] = TypeAdapter(TaggedEvent)


def read(text: str, date: int) -> Hello | Received:
    rest, moves = skim(text)
    if len(moves) > MOST_EVENTS:
        return _read_one_by_one(text, date)
    try:
        frame = _FRAME.validate_json(rest)
    except ValidationError:
        return _read_one_by_one(text, date)
    if isinstance(frame, Hello):
        return frame
    others = iter(frame.events)
    frame.events = [move or next(others) for move in moves] or frame.events
    return Received(frame, frame.events, date)


def welcome(ack: int) -> str:
    return _encode({"type": "welcome", "protocol": VERSION, "ack": ack})


def bad_event(seq: int, index: int, message: str, code: str = "bad_event") -> str:
    return _encode({"type": "error", "code": code, "seq": seq, "index": index, "message": message})


def away_notice(snippet: str, features: Collection[str], ack: int) -> Iterator[str]:
    """The frame that gives a server with the ``away`` feature its text, ahead of any outage."""
    if "away" in features:
        text = fill_message(snippet, {}, lambda _: None)
        notice: AwayNotice = {"type": "away_notice", "text": text}
        if "components" in features:
            notice["components"] = to_components(text)
        yield from effects([notice], ack, ack)


def effects(sent: Sequence[HubEffect], ack: int, earlier_ack: int) -> Iterator[str]:
    """One frame, or several if it would be long; only the last carries the new ``ack``."""
    starts = range(0, len(sent) or 1, EFFECTS_PER_FRAME)
    for start in starts:
        part = sent[start : start + EFFECTS_PER_FRAME]
        shown = ack if start == starts[-1] else earlier_ack
        yield _encode({"type": "effects", "ack": shown, "effects": part})


def _read_one_by_one(text: str, date: int) -> Hello | Received:
    try:
        raw = json.loads(text)
    except (ValueError, RecursionError) as cause:
        raise HangUpError(Close.PROTOCOL, f"The frame is not JSON: {cause}.") from cause
    listed = raw.get("events") if isinstance(raw, dict) else None
    if isinstance(listed, list) and len(listed) <= MOST_EVENTS:
        raw["events"] = []
    try:
        frame = _FRAME.validate_python(raw)
    except ValidationError as invalid:
        raise HangUpError(Close.PROTOCOL, f"Bad frame: {_describe(invalid)}") from invalid
    if isinstance(frame, Hello):
        return frame
    return Received(frame, [_read_event(each) for each in listed or ()], date)


def _read_event(raw: Any) -> Event | BadEventError:
    try:
        # Through JSON again, so that it is held to the same rules as in a clean batch.
        return _EVENT.validate_json(json.dumps(raw))
    except ValidationError as invalid:
        return BadEventError(_describe(invalid))
    except RecursionError:
        return BadEventError("The event is nested too deeply.")


def _describe(invalid: ValidationError) -> str:
    first = invalid.errors(include_url=False, include_input=False)[0]
    where = ".".join(map(str, first["loc"]))
    return f"{where}: {first['msg']}."[:300].removeprefix(": ")


def _encode(frame: HubFrame) -> str:
    return to_json(frame)

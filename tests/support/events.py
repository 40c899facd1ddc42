"""Events as they go over the wire."""

from uuid import NAMESPACE_OID, uuid5

from tests.support.entries import at


def uuid_of(name):
    return str(uuid5(NAMESPACE_OID, name))


def event(kind, name, **fields):
    return {"type": kind, "player": uuid_of(name), **fields}


def join(name, position, **fields):
    return event("join", name, **{"position": at(*position)} | fields) | {"name": name}


def move(name, position):
    return event("move", name, position=at(*position))


def click(name, block, **fields):
    usual = {"button": "right", "face": "SOUTH", "facing": "NORTH"}
    return event("click", name, block=at(*block), **usual | fields)


def clicks(name, blocks):
    return [click(name, block) for block in blocks]


def command(name, line, *permissions):
    return event("command", name, line=line, permissions=list(permissions))


def of_type(effects, kind):
    return [effect for effect in effects if effect["type"] == kind]


def texts(effects, slot="chat"):
    return [each["text"] for each in of_type(effects, "message") if each["slot"] == slot]

"""Made-up extensions, described as Typewriter's build describes real ones."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from puzzles.rules import catalog
from puzzles.rules.extensions.described import Extension

NOWHERE = {"world": "", "x": 0.0, "y": 0.0, "z": 0.0, "yaw": 0.0, "pitch": 0.0}


def blueprint(kind, parts, default=None, **modifiers):
    listed = [{"name": name, "data": data} for name, data in modifiers.items()]
    optional = {"default": default, "modifiers": listed or None}
    return {"kind": kind, **parts, **{k: v for k, v in optional.items() if v is not None}}


def primitive(name):
    return lambda default=None, **more: blueprint("primitive", {"type": name}, default, **more)


text, whole, number, switch = map(primitive, ("string", "integer", "double", "boolean"))


def one_of(*values, **more):
    return blueprint("enum", {"values": list(values)}, **more)


def list_of(item):
    return blueprint("list", {"type": item})


def map_of(key, value):
    return blueprint("map", {"key": key, "value": value})


def group(fields, **more):
    return blueprint("object", {"fields": fields}, **more)


def cases(**named):
    return blueprint("algebraic", {"cases": named})


def custom(editor, shape, default=None, **more):
    return blueprint("custom", {"editor": editor, "shape": shape}, default, **more)


def ref(tag, **more):
    return custom("ref", text(), entry=tag, **more)


def var(shape, default):
    return custom("var", shape, default)


def position(**more):
    shape = group({name: text() if name == "world" else number() for name in NOWHERE})
    return custom("position", shape, NOWHERE, **more)


def optional(value, default):
    shape = group({"enabled": switch(), "value": value})
    return custom("optional", shape, {"enabled": False, "value": default})


def kind(name, tags, fields, **more):
    return {
        "id": name,
        "name": name,
        "description": f"What {name} does",
        "color": "#1E88E5",
        "icon": "mdi:shape",
        "tags": tags.split(),
        "dataBlueprint": group({"id": text(), "name": text(), **fields}),
    } | more


def described(name, *kinds, version="0.9.0"):
    about = {"name": name, "version": version, "engineVersion": "0.9.0"}
    return {"extension": about, "entries": list(kinds)}


MESSAGE = var(text(colored=None, placeholder=None, multiline=None, help="What is said"), "")
DURATION = custom("duration", whole(), 1000)
TRIGGERS = list_of(ref("triggerable"))
RULE = {"operator": one_of("==", "<", ">"), "value": var(whole(negative=None), 0)}
FLOW = {"criteria": list_of(group({"fact": ref("readable-fact"), **RULE})), "triggers": TRIGGERS}
SOUND = group(
    {
        "soundId": custom(
            "soundId", group({"type": text(), "value": text()}), {"type": "default", "value": ""}
        ),
        "soundSource": custom(
            "soundSource",
            group({"type": text(), "entryId": text(), "location": position()["shape"]}),
            {"type": "self", "entryId": "", "location": NOWHERE},
        ),
        "volume": number(1.0),
    }
)
MATERIAL = custom("material", text(), "AIR", material_properties="item")
COMPONENTS = cases(
    material=group({"material": var(MATERIAL, "AIR")}),
    amount=group({"amount": whole(1)}),
    flag=group({"flag": one_of("HIDE_ENCHANTS", "HIDE_DYE")}),
)
ITEM = custom(
    "item",
    cases(custom_item=group({"components": list_of(COMPONENTS)})),
    {"case": "custom_item", "value": {}},
)
SEGMENT = {"startFrame": whole(), "endFrame": whole(), "text": MESSAGE}
DIALOGUE = "dialogue triggerable trigger"

FOLK = described(
    "Folk",
    kind(
        "npc_definition",
        "npc_definition entity_definition manifest speaker",
        {"displayName": MESSAGE, "sound": SOUND},
        color="#F57C00",
    ),
    kind(
        "npc_instance",
        "entity_instance audience sound_source manifest static",
        {
            "definition": ref("npc_definition"),
            "spawnLocation": position(with_rotation=None, contentMode="InGame"),
            "data": list_of(ref("entity_data", only_tags="lines,player_data")),
        },
    ),
    kind("glow_data", "entity_data player_data manifest", {"glowing": switch(default=True)}),
    kind("saddle_data", "entity_data horse_data manifest", {}),
    kind(
        "entity_interact_event",
        "event trigger",
        {"triggers": TRIGGERS, "definition": ref("entity_definition")},
    ),
)
STORY = described(
    "Story",
    kind(
        "spoken",
        DIALOGUE,
        FLOW | {"speaker": ref("speaker"), "text": MESSAGE, "duration": DURATION},
    ),
    kind(
        "option",
        DIALOGUE,
        FLOW
        | {
            "speaker": ref("speaker"),
            "text": MESSAGE,
            "options": list_of(group({"text": text(), "triggers": TRIGGERS})),
        },
    ),
    kind("cinematic", "action triggerable trigger", FLOW | {"page": text(page="cinematic")}),
    kind(
        "subtitles",
        "cinematic",
        {"segments": list_of(group(SEGMENT, segment={"color": "#4CAF50"}, min=10, max=100))},
    ),
    kind(
        "random_variable",
        "variable static",
        {"values": list_of(custom("generic", text()))},
        genericConstraints=[],
        variableDataBlueprint=group({"others": list_of(custom("generic", text()))}),
    ),
    kind(
        "old_wave",
        "action triggerable trigger",
        {},
        modifiers=[{"kind": "deprecated", "reason": "Use Spoken."}],
    ),
    kind(
        "sampler",
        "static",
        {
            "count": whole(3, min=1, max=9, help="How many"),
            "mood": one_of("CALM", "ANGRY"),
            "pattern": text(regex=None),
            "token": text(generated=None),
            "stops": list_of(group({"token": text(generated=None)})),
            "tint": custom("color", whole(), 0xFFFFFFFF),
            "push": custom(
                "vector", group(dict.fromkeys("xyz", number())), dict.fromkeys("xyz", 0)
            ),
            "wait": custom(
                "closedRange",
                group({"start": DURATION, "end": DURATION}),
                {"start": 1000, "end": 2000},
            ),
            "when": custom("cron", text(), "0 0 0 1 1 *"),
            "prize": ITEM,
            "tool": MATERIAL,
            "exit": optional(position(), NOWHERE),
            "shape": cases(ball=group({"radius": number(2.0)}), box=group({"side": whole(4)})),
            "scores": map_of(ref("audience"), whole()),
            "novel": custom("hologram", group({"height": number()}), {"height": 1.5}),
        },
    ),
)
#: The hub's own types, which a server has only if a jar brings them.
OWN = described(
    "Puzzle",
    *(
        kind(name, "manifest", {"timeLimit": var(whole(), 0)})
        for name, each in catalog.ENTRY_TYPES.items()
        if not each.hub_only
    ),
)


def type_in(content, name):
    return Extension.of(content).types[name]


def jar(content, **others):
    """The bytes of a jar. ``content`` is its ``extension.json``: parsed, as bytes, or None."""
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
        if content is not None:
            data = content if isinstance(content, bytes) else json.dumps(content)
            archive.writestr("extension.json", data)
        for name, data in others.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def put_jars(server, **jars):
    """Into a Paper server's folder. Each is a description, or a whole jar's bytes."""
    (server.path / "extensions").mkdir(exist_ok=True)
    for name, content in jars.items():
        data = content if isinstance(content, bytes) else jar(content)
        (server.path / "extensions" / f"{name}.jar").write_bytes(data)

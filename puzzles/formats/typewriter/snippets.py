"""``snippets.yml``, as a flat mapping of dotted keys."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import StringIO
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.comments import CommentedMap, TaggedScalar
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarbool import ScalarBoolean
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from puzzles.formats.typewriter import limits
from puzzles.rules.texts.files import BadFileError, check_size, decode
from puzzles.rules.texts.storable import mended

SNIPPETS_FILE = "snippets.yml"
#: Typewriter reads YAML 1.1, in which more bare words are booleans and numbers than in 1.2.
_NEEDS_QUOTES = re.compile(
    r"(?i:y|n|yes|no|on|off)$|[-+.\d]|.*[\0-\x1f\x7f-\x9f\u2028\u2029]", re.DOTALL
)
#: What ruamel.yaml lets out, in place of a YAMLError, for a value that does not fit its tag.
_VALUE_FAULTS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, AssertionError)


def read_snippets(file: str, data: bytes) -> dict[str, Any]:
    values: dict[str, Any] = mended(snippets_as_written(file, data))
    return values


def snippets_as_written(file: str, data: bytes) -> dict[str, Any]:
    values = {key: _plain(holder[own]) for key, holder, own in _leaves(_load(file, data))}
    for key in values:
        if len(key) > limits.SNIPPET_KEY_LENGTH or not key.isprintable():
            limit = limits.SNIPPET_KEY_LENGTH
            raise BadFileError(file, f"The key {key!r:.60} is not 1 to {limit} plain characters.")
        if key.count(".") >= limits.NESTING:
            raise limits.too_deep(file)
    return values


def write_snippets(values: Mapping[str, Any], old: bytes = b"") -> bytes:
    """A file of exactly these values, with the comments, order and quoting of the ``old`` one."""
    if read_snippets(SNIPPETS_FILE, old) == values:
        return decode(SNIPPETS_FILE, old).encode()
    # An edit under an alias or a merge shows in other keys too; then the values come first.
    with suppress(BadFileError, KeyError):
        edited = _edited(_load(SNIPPETS_FILE, old), values)
        if read_snippets(SNIPPETS_FILE, edited) == values:
            comments = b"" if _load(SNIPPETS_FILE, old) else _comment_lines(old)
            return comments + edited
    return _edited(CommentedMap(), values)


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = limits.SNIPPETS_BYTES
    return yaml


def _load(file: str, data: bytes) -> Any:
    check_size(file, len(data), limits.SNIPPETS_BYTES)
    text = decode(file, data)
    try:
        _check_shape(file, text)
        tree = _yaml().load(text)
    except YAMLError as fault:
        mark = getattr(fault, "problem_mark", None)
        line = mark.line + 1 if mark else text.count("\n", 0, getattr(fault, "position", 0)) + 1
        cause = getattr(fault, "problem", None) or str(fault).splitlines()[0]
        if "'\\t'" in cause:
            cause = "a tab is used to indent, where YAML takes only spaces"
        elif "'`'" in cause and "```" in text:
            cause = "a code fence was pasted with it"
        elif re.search(r"(?m):\xa0|^ *\xa0", text):
            cause = "there is a no-break space where a plain one belongs, here or just above"
        raise BadFileError(file, f"Not valid YAML: {cause:.200}.", line) from fault
    except _VALUE_FAULTS as fault:
        raise BadFileError(file, f"A value cannot be read ({fault}). Put it in quotes.") from fault
    if tree is not None and not isinstance(tree, dict):
        raise BadFileError(file, "It should hold keys and values, such as key: text.", 1)
    return tree or CommentedMap()


def _check_shape(file: str, text: str) -> None:
    """Measure the document as its aliases would expand it, before anything is built from it."""
    anchored: dict[str, tuple[int, int]] = {}
    opened: list[tuple[str, int]] = []
    nodes = aliases = deepest = 0
    for event in _yaml().parse(text):
        line, depth = event.start_mark.line + 1, 0
        if isinstance(event, events.AliasEvent):
            size, depth = anchored.get(event.anchor, (1, 0))
            nodes, aliases = nodes + size, aliases + 1
            if any(anchor == event.anchor for anchor, _ in opened):
                raise BadFileError(file, f"The alias *{event.anchor} is inside itself.", line)
        elif isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            nodes += 1
        elif isinstance(event, events.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = nodes - before, deepest - len(opened)
        elif isinstance(event, events.ScalarEvent):
            # A long text counts as many, so that aliases cannot multiply it without bound.
            anchored[event.anchor] = 1 + len(event.value) // 100, 0
            nodes += anchored[event.anchor][0]
        deepest = max(deepest, len(opened) + depth)
        if deepest > limits.NESTING:
            raise limits.too_deep(file, line)
        if aliases > limits.YAML_ALIASES or nodes > limits.YAML_NODES:
            cause = f"{limits.YAML_ALIASES} aliases or {limits.YAML_NODES:,} keys and values"
            raise BadFileError(file, f"It is past the limit of {cause}.", line)


def _leaves(tree: Any, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each value's dotted key, the mapping that holds it, and its key in that mapping."""
    for own, value in list(tree.items()):
        key = prefix + (str(own).lower() if isinstance(own, bool) else str(own))
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{key}.")
        else:
            yield key, tree, own


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {_paired(str(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bool | ScalarBoolean):
        return bool(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if value is None:
        return None
    return _paired(str(value.value if isinstance(value, TaggedScalar) else value))


def _paired(text: str) -> str:
    """An escaped emoji arrives as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _edited(tree: Any, values: Mapping[str, Any]) -> bytes:
    present = {key: (holder, own) for key, holder, own in _leaves(tree)}
    _prune(tree, present.keys() - values.keys())
    # A key that is also the start of another must be placed first, or it would find a section.
    for key, value in sorted(values.items(), key=lambda item: _is_below(item[0], values)):
        holder, own = present.get(key) or _place(tree, key)
        if key not in present or mended(_plain(holder[own])) != value:
            quoted = isinstance(value, str) and _NEEDS_QUOTES.match(value)
            holder[own] = DoubleQuotedScalarString(value) if quoted else value
    text = StringIO()
    _yaml().dump(tree, text)
    return text.getvalue().encode()


def _is_below(key: str, values: Mapping[str, Any]) -> int:
    return sum(key[: dot.start()] in values for dot in re.finditer(r"\.", key))


def _prune(tree: Any, unwanted: set[str], prefix: str = "") -> None:
    for own, value in list(tree.items()):
        key = f"{prefix}{own}"
        if isinstance(value, dict) and value:
            _prune(value, unwanted, f"{key}.")
            if not value:
                del tree[own]
        elif key in unwanted:
            del tree[own]


def _place(tree: Any, key: str) -> tuple[Any, str]:
    """Where a new key goes. Below a key that has a value of its own, it keeps its dots."""
    section, dot, below = key.partition(".")
    if not dot or (section in tree and not (isinstance(tree[section], dict) and tree[section])):
        return tree, key
    return _place(tree.setdefault(section, CommentedMap()), below)


def _comment_lines(data: bytes) -> bytes:
    """The parser drops the comments of a file that has nothing else."""
    lines = decode(SNIPPETS_FILE, data).split("\n")
    return "".join(f"{line}\n" for line in lines if line.lstrip().startswith("#")).encode()

"""Hypothesis strategies that damage a valid file, in its bytes or in one of its values."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

from hypothesis import strategies as st

_EDGES = [
    *(0, -1, 2**31, -(2**31) - 1, 2**53, 2**63 - 1, 2**63, 10**30, 0.5, 1e308, float("nan")),
    *("", " ", "1", "1e9", "\0", "\ud800", "é", ".", "a.b", "../x", "/", "x" * 300, "<red>"),
]
_SCALARS = st.sampled_from([None, True, *_EDGES]) | st.integers() | st.text(max_size=5)
_KEYS = st.sampled_from([each for each in _EDGES if isinstance(each, str)]) | st.text(max_size=5)
VALUES = _SCALARS | st.lists(_SCALARS, max_size=2) | st.dictionaries(_KEYS, _SCALARS, max_size=2)
#: What means something to JSON, YAML or a decoder.
_TOKENS = [
    *(bytes([each]) for each in b"{}[]\",:#-?&*!|>%@'\\ \t\r\n\0\xff"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xc2\x85", b"\\ud800", b"\\U99999999", b"9" * 30, b"1e999"),
    *(b"&a ", b"*a ", b"<<: ", b"? ", b"---\n", b"%YAML 1.1\n---\n", b"2026-13-45", b"0x", b"= "),
    *(b"!!%s " % tag for tag in b"set omap pairs binary int float bool timestamp map seq".split()),
]


@st.composite
def in_bytes(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        # A token means most at the start of a word.
        words = [index + 1 for index, byte in enumerate(data) if byte in b" \n"]
        start = draw(st.integers(0, len(data)) | st.sampled_from([0, *words]))
        cut = draw(st.sampled_from([0, 0, 1, 2, 4, 20, len(data)]))
        new = draw(st.sampled_from(_TOKENS) | st.binary(max_size=4))
        data = data[:start] + new + data[start + cut :]
    return data


@st.composite
def in_values(draw, content):
    """As JSON, which is YAML too."""
    content = deepcopy(content)
    for _ in range(draw(st.integers(1, 3))):
        if not (paths := list(_paths(content))):
            break
        *above, key = draw(st.sampled_from(paths))
        holder = reduce(getitem, above, content)
        match draw(st.sampled_from(["replace", "replace", "graft", "rename", "remove"])):
            case "replace":
                holder[key] = deepcopy(draw(VALUES))
            case "graft":
                holder[key] = deepcopy(reduce(getitem, draw(st.sampled_from(paths)), content))
            case "rename" if isinstance(holder, dict):
                holder[draw(_KEYS)] = holder.pop(key)
            case _:
                del holder[key]
    return json.dumps(content).encode()


def _paths(content):
    if isinstance(content, dict | list):
        for key in content if isinstance(content, dict) else range(len(content)):
            yield (key,)
            yield from ((key, *below) for below in _paths(content[key]))

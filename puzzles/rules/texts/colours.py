"""Minecraft's colours, and the blends that a gradient or a rainbow spreads over a text."""

import re
from collections.abc import Callable, Iterable, Sequence
from colorsys import hsv_to_rgb

NAMED = {
    "black": "#000000", "dark_blue": "#0000aa", "dark_green": "#00aa00", "dark_aqua": "#00aaaa",
    "dark_red": "#aa0000", "dark_purple": "#aa00aa", "gold": "#ffaa00", "gray": "#aaaaaa",
    "dark_gray": "#555555", "blue": "#5555ff", "green": "#55ff55", "aqua": "#55ffff",
    "red": "#ff5555", "light_purple": "#ff55ff", "yellow": "#ffff55", "white": "#ffffff",
}  # fmt: skip
_HEX = re.compile(r"#[0-7]?[0-9a-f]{1,7}")
_STEPS = re.compile(r"[+-]?[0-9]{1,9}")
_PHASE = re.compile(r"-?(\d{1,9}(\.\d*)?|\.\d+)", re.ASCII)

#: The colour of the character at an index, among so many.
Blend = Callable[[int, int], str]


def colour(word: str) -> str | None:
    """A colour as components name it, or None if the word is not one."""
    word = word.lower().replace("grey", "gray")
    if _HEX.fullmatch(word):
        # Adventure reads any hexadecimal number, so that #12 is a colour too.
        return f"#{int(word[1:], 16) & 0xFFFFFF:06x}"
    return word if word in NAMED else None


def as_hex(name: str) -> str:
    return NAMED.get(name, name)


def gradient(arguments: Sequence[str]) -> Blend | None:
    """From the arguments of ``<gradient:colour:colour…:phase>``."""
    stops, phase = _stops(arguments)
    if not stops:
        return None
    if phase < 0:
        stops.reverse()
        phase += 1

    def blend(index: int, length: int) -> str:
        step, part = divmod((index / max(1, length - 1) + phase) * (len(stops) - 1), 1)
        start, end = stops[int(step) % len(stops)], stops[(int(step) + 1) % len(stops)]
        return _between(start, end, part)

    return blend


def transition(arguments: Sequence[str]) -> str | None:
    """The one colour of ``<transition:colour:colour…:phase>``."""
    stops, phase = _stops(arguments)
    if not stops:
        return None
    place = abs(phase) * (len(stops) - 1)
    step = min(int(place), len(stops) - 2)
    return _between(stops[step], stops[step + 1], place - step)


def rainbow(arguments: Sequence[str]) -> Blend | None:
    """From the argument of ``<rainbow:!phase>``, in which ``!`` reverses it."""
    argument = arguments[0] if arguments else ""
    phase = argument.removeprefix("!") or "0"
    if not _STEPS.fullmatch(phase):
        return None

    def blend(index: int, length: int) -> str:
        place = length - 1 - index if argument.startswith("!") else index
        hue = (place / length + float(phase) / 10) % 1
        return _hex(channel * 255 for channel in hsv_to_rgb(hue, 1, 1))

    return blend


def _stops(arguments: Sequence[str]) -> tuple[list[bytes], float]:
    """Two colours or more, and the phase. With no colours if the arguments are wrong."""
    words, phase = list(arguments), 0.0
    if words and _PHASE.fullmatch(words[-1]):
        phase = float(words.pop())
    names = [colour(word) for word in words or ("white", "black")]
    stops = [bytes.fromhex(as_hex(name)[1:]) for name in names if name]
    return stops if len(stops) >= max(2, len(names)) and abs(phase) <= 1 else [], phase


def _between(start: bytes, end: bytes, part: float) -> str:
    return _hex(a + (b - a) * part + 0.5 for a, b in zip(start, end, strict=True))


def _hex(channels: Iterable[float]) -> str:
    return "#" + bytes(map(int, channels)).hex()

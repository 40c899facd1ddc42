"""What Typewriter's MiniMessage does not take."""

import re
from collections.abc import Iterator

from puzzles.rules.problems import Correction, Path, Problem, error, warning
from puzzles.rules.texts import colours
from puzzles.rules.texts.tags import find

LEGACY_CODE = "legacy_code"
_COLOURS = dict(zip("0123456789abcdef", colours.NAMED, strict=True))
_DECORATIONS = {
    "k": "obfuscated", "l": "bold", "m": "strikethrough", "n": "underlined", "o": "italic",
}  # fmt: skip
_CODE = re.compile(
    r"(?<!\\)(\\*+)§(?:x((?:§[0-9a-f]){6})|([0-9a-fk-or]))", re.IGNORECASE | re.ASCII
)


def code_problems(text: str, path: Path, *, is_certain: bool = True) -> Iterator[Problem]:
    """``is_certain`` is False for another extension's text, which may not be MiniMessage."""
    if found := _CODE.search(text):
        code = found[0].lstrip("\\")
        correction = Correction("Change the codes to tags", path, without_codes(text))
        if is_certain:
            message = (
                f"A Paper server fails on the colour code {code}, and loses this text and what "
                f"should follow it. Write {without_codes(code)} instead."
            )
            yield error(LEGACY_CODE, path, message, correction)
        else:
            message = f"If players are shown this text, Typewriter fails on the colour code {code}."
            yield warning(LEGACY_CODE, path, message, correction)


def break_problems(text: str, path: Path) -> Iterator[Problem]:
    if (mended := with_real_breaks(text)) != text:
        message = (
            "Typewriter shows <newline> and <br> as plain text in most places. "
            "A real line break works everywhere."
        )
        yield warning("break_tag", path, message, Correction("Use a line break", path, mended))


def without_codes(text: str) -> str:
    """The same look in tags. A colour code also ends the decorations before it."""
    decorations: list[str] = []

    def tags(found: re.Match[str]) -> str:
        # A backslash left over would escape the tag.
        before = found[1] + "\\" * (len(found[1]) % 2)
        code = (found[3] or "").lower()
        if code in _DECORATIONS:
            decorations.append(_DECORATIONS[code])
            return f"{before}<{_DECORATIONS[code]}>"
        ended = "".join(f"<!{name}>" for name in dict.fromkeys(decorations))
        decorations.clear()
        if code == "r":
            return f"{before}<reset>"
        return f"{before}{ended}<{_COLOURS.get(code) or '#' + found[2].replace('§', '')}>"

    return _CODE.sub(tags, text)


def with_real_breaks(text: str, *, in_hover: bool = False) -> str:
    parts: list[str] = []
    position = 0
    for start, tag in find(text):
        markup = tag.source
        if tag.name in ("newline", "br") and not tag.closing:
            markup = "\n"
        elif tag.name == "hover" and not in_hover:
            markup = f"<{with_real_breaks(markup[1:-1], in_hover=True)}>"
        parts += text[position:start], markup
        position = start + len(tag.source)
    return "".join(parts) + text[position:]

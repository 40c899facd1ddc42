"""The words that count."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Dictionary:
    """Searched as it is stored, so it loads at once and takes a tenth of a set's memory."""

    #: Sorted words in lower case, each followed by a line feed.
    lines: bytes = b""
    #: Single words that staff have allowed or blocked, whatever the list says.
    exceptions: Mapping[str, bool] = field(default_factory=dict)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.exceptions.get(word, self.lists(word))

    def __len__(self) -> int:
        return self.lines.count(b"\n")

    def lists(self, word: str) -> bool:
        lines, wanted = self.lines, word.encode(errors="replace")
        low, high = 0, len(lines)
        while low < high:
            start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
            end = lines.index(b"\n", start)
            found = lines[start:end]
            if found == wanted:
                return True
            if found < wanted:
                low = end + 1
            else:
                high = start
        return False


def as_lines(words: Iterable[str]) -> bytes:
    return "".join([f"{word}\n" for word in sorted(set(words))]).encode()

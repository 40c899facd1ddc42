"""What a look-up in the built-in dictionary costs: ``python -m benchmarks.dictionary``."""

from pathlib import Path
from time import process_time

from puzzles.rules.words.dictionary import Dictionary

WORDS = Path(__file__).parents[1] / "puzzles" / "words" / "built_in" / "words.txt"


def main() -> None:
    dictionary = Dictionary(WORDS.read_bytes())
    listed = WORDS.read_text().split()[::10]
    for label, words in (("listed", listed), ("unlisted", [f"{word}qx" for word in listed])):
        started = process_time()
        found = sum(word in dictionary for word in words)
        each = (process_time() - started) / len(words) * 1e6
        print(f"{len(words):,} {label} words, {found:,} found: {each:.1f} µs of CPU each")


if __name__ == "__main__":
    main()

"""Takes in the word game's built-in dictionary: ``python scripts/dictionary.py``.

The package build imports this too, so it uses only the standard library.
"""

import sys
import tarfile
import tempfile
from pathlib import Path
from runpy import run_path

editor = run_path(str(Path(__file__).with_name("editor.py")))

PACKAGE = "word-list@4.1.0"
FOLDER = Path(__file__).resolve().parents[1] / "puzzles" / "words" / "built_in"


def take_in() -> None:
    """Store the words sorted, one a line, with their licence beside them."""
    stamp = FOLDER / "source.txt"
    if stamp.exists() and stamp.read_text() == PACKAGE:
        return
    print("Fetching the dictionary...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        editor["npm"]("pack", PACKAGE, "--prefer-offline", "--pack-destination", folder)
        with tarfile.open(next(Path(folder).iterdir())) as archive:
            files = {
                each.name: file.read() for each in archive if (file := archive.extractfile(each))
            }
    words = sorted(set(files["package/words.txt"].lower().split()))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "words.txt").write_bytes(b"".join(word + b"\n" for word in words))
    (FOLDER / "license.txt").write_bytes(files["package/license"])
    stamp.write_text(PACKAGE)


if __name__ == "__main__":
    try:
        take_in()
    except editor["BuildError"] as failure:
        sys.exit(str(failure))

"""A file's bytes as text, and the error with which a file is refused."""

import json
import re

MB = 1024 * 1024


class BadFileError(Exception):
    """A file that cannot be read. Its text names the file, the line if known, and the cause."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        place = f"{file}, line {line}" if line else file
        super().__init__(f"{place}: {cause}".encode(errors="backslashreplace").decode())
        self.file, self.cause, self.line = file, cause, line


def check_size(file: str, size: int, limit: int) -> None:
    if size > limit:
        raise BadFileError(file, f"It is larger than the limit of {limit // MB} MB.")


def decode(file: str, data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a BOM, or else Windows-1252. Lines end in LF."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as fault:
        read = data.decode(encoding, "replace")
        damaged = read.count("\ufffd")
        sound = len(read) - len(read.encode("ascii", "ignore")) - damaged
        # Windows-1252 is seldom valid UTF-8 by chance, and would garble a file that mostly is.
        if encoding != "utf-8" or sound >= damaged or re.search(rb"[\x81\x8d\x8f\x90\x9d]", data):
            line = read.count("\n", 0, read.find("\ufffd")) + 1
            cause = "A character is damaged or in another encoding. Save the file as UTF-8."
            raise BadFileError(file, cause, line) from fault
        text = data.decode("cp1252")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

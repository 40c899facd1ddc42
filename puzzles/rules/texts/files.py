"""A file's bytes as text, and the error with which a file is refused."""

import chardet

MB = 1024 * 1024
_WINDOWS = "cp1252"
_ACCEPTED = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be",
    "utf-32-le", _WINDOWS,
)  # fmt: skip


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
    encoding = _encoding(file, data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as fault:
        line = data[: fault.start].decode(encoding, "replace").count("\n") + 1
        cause = "A character is damaged or in another encoding. Save the file as UTF-8."
        raise BadFileError(file, cause, line) from fault
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_unicode(file: str, data: bytes) -> bool:
    return _encoding(file, data) != _WINDOWS


def encoding_notes(file: str, data: bytes) -> list[str]:
    """What an import's report says of a file that was not Unicode."""
    if is_unicode(file, data):
        return []
    return [
        f"{file} is not Unicode, so it was read as Windows-1252. If its accents or symbols look "
        "wrong, save it as UTF-8 and import it again."
    ]


def _encoding(file: str, data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ACCEPTED, compat_names=False
    )
    if found["encoding"] is None:
        cause = "It has bytes that are not text. If it is not damaged, save it as UTF-8."
        raise BadFileError(file, cause)
    return found["encoding"]

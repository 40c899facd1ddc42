"""How much is read."""

from puzzles.rules.texts.files import MB, BadFileError

PAGE_BYTES = 16 * MB
ALL_PAGES_BYTES = 64 * MB
SNIPPETS_BYTES = 1 * MB
USERCACHE_BYTES = 16 * MB
FACTS_BYTES = 256 * MB
ARTIFACT_BYTES = 512 * MB
#: Other extensions' files under assets/. Past these they are left out, not refused.
ASSET_BYTES = 16 * MB
ALL_ASSETS_BYTES = 64 * MB
#: An extension's jar that is imported, and the ``extension.json`` in any.
JAR_BYTES = 128 * MB
EXTENSION_BYTES = 8 * MB
#: The most that a link fetches of one jar, however large that is.
JAR_FETCHED_BYTES = 16 * MB
JARS = 200
FILES = 100_000
PAGES = 2000
ASSETS = 2000
#: The most that is read from one folder or archive.
ALL_BYTES = 1024 * MB
#: How many times its packed size a zipped file, or a whole .tar.gz, may be past a megabyte.
EXPANSION = 200
NESTING = 64
YAML_ALIASES = 50
#: Keys and values, with every alias written out.
YAML_NODES = 50_000

ID_LENGTH = 200
GROUP_LENGTH = 2000
SNIPPET_KEY_LENGTH = 500
PATH_LENGTH = 500


def check_count(source: str, files: int) -> None:
    if files > FILES:
        raise BadFileError(source, f"It has more than the limit of {FILES:,} files.")


def too_deep(file: str, line: int | None = None) -> BadFileError:
    return BadFileError(file, f"It is nested deeper than the limit of {NESTING} levels.", line)

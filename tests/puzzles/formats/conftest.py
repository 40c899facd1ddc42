from itertools import count

import pytest

from puzzles.content.actions.publishing import publish_draft
from puzzles.formats.exporting import export_typewriter
from puzzles.formats.importing import import_typewriter
from tests.puzzles.formats.folders import files_in, write
from tests.support.draft import ACTOR


@pytest.fixture
def bring(db, tmp_path, settings):
    """Imports a folder of these files."""
    settings.DATA_FOLDER = tmp_path
    numbers = count()

    def bring_in(files, **options):
        folder = write(tmp_path / f"in{next(numbers)}", files)
        return import_typewriter(folder, actor=ACTOR, **options)

    return bring_in


@pytest.fixture
def take(db, tmp_path):
    """Publishes, exports, and returns the files."""
    numbers = count()

    def take_out(server=None):
        publish_draft(actor=ACTOR)
        folder = tmp_path / f"out{next(numbers)}"
        export_typewriter(folder, server=server)
        return files_in(folder)

    return take_out

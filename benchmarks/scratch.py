"""A data folder and a database that last for one benchmark."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django


@contextmanager
def scratch_data() -> Iterator[Path]:
    """Set Django up on a SQLite file of its own, or beside PUZZLEHUB_DATABASE_URL's database."""
    with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
        os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
        django.setup()
        from django.db import connection  # noqa: PLC0415 - only now is the data folder chosen

        name = connection.settings_dict["NAME"]
        if connection.vendor == "postgresql":
            connection.settings_dict["TEST"]["NAME"] = f"{name}_benchmark"
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            yield Path(folder)
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)

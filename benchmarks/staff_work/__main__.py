# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import os
import sys
import tempfile
from pathlib import Path

import django


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
        os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
        django.setup()
        from django.db import connection

        from benchmarks.staff_work import actions, history, holds

        name = connection.settings_dict["NAME"]
        if connection.vendor == "postgresql":
            connection.settings_dict["TEST"]["NAME"] = f"{name}_benchmark"
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            history.invent()
            return int(not holds.report(actions.each(Path(folder))))
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    sys.exit(main())

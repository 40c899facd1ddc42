import logging
from typing import Any

from django.apps import AppConfig

from stats.core.signals import stopping

logger = logging.getLogger(__name__)


class FormatsConfig(AppConfig):
    name = "puzzles.formats"

    def ready(self) -> None:
        # Not in tasks.py, which a hub whose worker runs elsewhere never imports.
        stopping.connect(_save_at_shutdown)


def _save_at_shutdown(**_: Any) -> None:
    from puzzles.formats.saving import save_artifact  # noqa: PLC0415 - it needs the models loaded

    try:
        save_artifact(wait=True)
    except Exception as cause:  # noqa: BLE001 - the database has it all, and the stop must go on
        logger.warning("The Puzzle Artifact was not saved: %s", cause)

"""What the fork server imports. None of it may read a setting, since each hub has its own."""

import gc
import pkgutil
import warnings
from importlib import import_module

from django.conf import settings

LIBRARIES = """
    anyio asyncssh celery.app.base celery.app.amqp celery.app.trace celery.beat
    celery.concurrency.thread celery.worker.components celery.worker.consumer chardet
    cryptography.fernet django.contrib.postgres.fields django.core.asgi
    django.core.management.commands.migrate django.db.backends.postgresql.psycopg_any
    django.db.backends.sqlite3.base django.template.defaulttags django.test django.views.generic
    environ filelock httpx jsonschema kombu.transport.memory kombu.transport.redis platformdirs
    psycopg_pool redis.asyncio requests ruamel.yaml uvicorn uvicorn.protocols.http.auto
    uvicorn.protocols.websockets.auto uvloop yaml
"""
OURS = "puzzles.rules", "puzzles.client", "puzzles.play.protocol"

gc.disable()
# The catalog first, as in a hub: it sets the order of the entry types.
import_module("puzzles.rules.catalog")
with warnings.catch_warnings(action="ignore", category=UserWarning):
    for name in LIBRARIES.split():
        import_module(name)
for package in map(import_module, OURS):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
assert not settings.configured
gc.freeze()
gc.enable()

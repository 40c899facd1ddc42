"""The product's settings, on a data folder of the test run's own."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)
os.environ["PUZZLEHUB_DATA"] = tempfile.mkdtemp(prefix="puzzlehub-")
atexit.register(shutil.rmtree, os.environ["PUZZLEHUB_DATA"], ignore_errors=True)
if redis := os.environ.get("PUZZLEHUB_REDIS_URL"):
    # Each parallel worker has its own Celery queue, as it has its own database.
    worker = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["PUZZLEHUB_REDIS_URL"] = f"{'/'.join(redis.split('/')[:3])}/{worker}"
# Playwright keeps an event loop running in the thread from which tests use the ORM.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from panel.settings import *  # noqa: E402, F403

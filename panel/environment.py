"""Reading the PUZZLEHUB_* variables, with a clear message for a bad one."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
#: Where templates/ and static/ are: beside the package in a checkout, inside it in a wheel.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


def text(name: str) -> str:
    return str(env.ENVIRON.get(f"PUZZLEHUB_{name}", "")).strip()


def data_folder() -> Path:
    default = user_data_path("puzzlehub", False) if ASSETS == PACKAGE else ASSETS / "data"
    return Path(text("DATA") or default).expanduser().absolute()


def public_url() -> SplitResult | None:
    if not text("URL"):
        return None
    with suppress(ValueError):
        url = urlsplit(text("URL").rstrip("/"))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    raise ImproperlyConfigured(
        f"PUZZLEHUB_URL must look like https://example.org/puzzles, not {text('URL')!r}."
    )


def database(folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    if url.startswith(("postgres://", "postgresql://")):
        config: dict[str, Any] = env.db_url_config(url)
        options = {
            # Left to back off, the pool would find a restarted database minutes late.
            "pool": {"min_size": 1, "max_size": 16, "timeout": 10, "reconnect_timeout": 5},
            "connect_timeout": 5,
            # Only ``stats.core.sql`` prepares any; the ORM sends its values in the text.
            "prepare_threshold": 1,
        }
        return config | {"CONN_HEALTH_CHECKS": True, "OPTIONS": options | config.get("OPTIONS", {})}
    if url and not url.startswith("sqlite:///"):
        raise ImproperlyConfigured(
            "PUZZLEHUB_DATABASE_URL must begin with postgresql:// or sqlite:///."
        )
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": env.db_url_config(url)["NAME"] if url else folder / "puzzlehub.sqlite3",
        "OPTIONS": {
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA temp_store=MEMORY;"
                "PRAGMA cache_size=-48000; PRAGMA journal_size_limit=67108864;"
                "PRAGMA wal_autocheckpoint=30000"
            ),
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # Play has a statement for each count of rows; see ``stats.core.sql``.
            "cached_statements": 1000,
        },
        "TEST": {"NAME": folder / "test.sqlite3"},
    }


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("PUZZLEHUB_REDIS_URL must begin with redis:// or rediss://.")
    return url


def time_zone() -> str:
    name = text("TIME_ZONE") or "UTC"
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"PUZZLEHUB_TIME_ZONE must be a name such as Europe/Paris, not {name!r}."
        ) from None


def secret_key(folder: Path) -> str:
    """The key from the environment, or else the data folder's own, made on first use."""
    if key := text("SECRET_KEY"):
        return key
    file = folder / "secret_key"
    if not file.exists() or not file.stat().st_size:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(secrets.token_urlsafe(50))
    return file.read_text().strip()

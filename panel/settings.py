"""Django's settings, from the PUZZLEHUB_* variables. Importing this writes nothing."""

import warnings
from datetime import timedelta
from functools import cache
from typing import Any

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from panel import environment
from panel.api.settings import SPECTACULAR_SETTINGS  # noqa: F401

DATA_FOLDER = environment.data_folder()
REDIS_URL = environment.redis_url()
SECRET_KEY = lazy(cache(environment.secret_key), str)(DATA_FOLDER)
DEBUG = False

# The public address gives the hosts, the path prefix and whether cookies need TLS.
_url = environment.public_url()
_secure = bool(_url and _url.scheme == "https")
PUBLIC_URL = _url.geturl() if _url else ""
FORCE_SCRIPT_NAME = (_url and _url.path) or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _url and _url.hostname:
    ALLOWED_HOSTS.append(f"[{_url.hostname}]" if ":" in _url.hostname else _url.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]
SESSION_COOKIE_NAME = "puzzlehub_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _secure
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{FORCE_SCRIPT_NAME or ''}/"
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if _secure else 0
SILENCED_SYSTEM_CHECKS = [
    # HSTS for subdomains, and preloading, are for the domain's owner to decide.
    "security.W005",
    "security.W021",
    # Redirecting to https is the proxy's job: health checks and local servers come without it.
    "security.W008",
]

INSTALLED_APPS = [
    "panel",
    "panel.accounts",
    "panel.console",
    "puzzles.content",
    "puzzles.formats",
    "puzzles.link",
    "puzzles.play",
    "puzzles.servers",
    "puzzles.words",
    "stats",
    "stats.competitions",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "panel.middleware.content_policy.AllowHeads",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "panel.middleware.button_addresses.ExplainButtonAddress",
]
ROOT_URLCONF = "panel.urls"
TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "panel.accounts.access.powers_in_templates",
            ],
        },
    }
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Assets are served from where they are installed, so there is nothing to collect.
STATIC_URL = f"{FORCE_SCRIPT_NAME or ''}/static/"
STATICFILES_DIRS = [environment.ASSETS / "static"]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True
# WhiteNoise has no async file responses; Django copes, and would say so at each one.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

DATABASES = {"default": environment.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A zone that is chosen in the console takes the place of the first; see stats.core.time_zone.
TIME_ZONE = ENVIRONMENT_TIME_ZONE = environment.time_zone()
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGOUT_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "panel.accounts.throttling.client_address"
AXES_DISABLE_ACCESS_LOG = True

# Requests a minute from one address; 0 is no limit.
_rate_limit = environment.text("RATE_LIMIT") or "1200"
if not _rate_limit.isdecimal():
    raise ImproperlyConfigured(
        "PUZZLEHUB_RATE_LIMIT must be a number of requests a minute, or 0 for no limit, "
        f"not {_rate_limit!r}."
    )
RATE_LIMIT = int(_rate_limit)
_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {
    "default": _IN_MEMORY | {"OPTIONS": {"MAX_ENTRIES": 1000}},
    # Past this many addresses, those heard from longest ago are forgotten.
    "rates": _IN_MEMORY | {"LOCATION": "rates", "OPTIONS": {"MAX_ENTRIES": 2000}},
    # The solvers' answers, which are keyed by all that they depend on.
    "solutions": _IN_MEMORY
    | {"LOCATION": "solutions", "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 20_000}},
}
# As much as an imported page, all of which the editor may send back in one request.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "panel.accounts.api_tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["panel.accounts.access.HasPower"],
    "EXCEPTION_HANDLER": "panel.api.errors.handle",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    # An imported page may hold half a surrogate pair, which only an escape can carry.
    "UNICODE_JSON": False,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}

CHANNEL_LAYERS: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3") and not REDIS_URL:
    # Opening it takes longer than most tasks do. A worker apart from the hub could keep a file
    # that a restore has replaced.
    CELERY_DB_REUSE_MAX = 100
CELERY_BEAT_SCHEDULER = "panel.celery:BeatScheduler"
# Each task must be safe to run twice, and to miss: what it has to do is in the database.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds + 5}}
    for task, seconds in {
        # One message each time keeps a webhook near thirty a minute at most.
        "panel.console.tasks.deliver_webhooks": 2,
        "panel.tasks.back_up": 600,
        "panel.tasks.clear_expired_sign_ins": 3600,
        "panel.tasks.publish_on_schedule": 2,
        "puzzles.formats.tasks.save_artifact": 30,
        "puzzles.play.tasks.close_lapsed_streams": 5,
        "puzzles.play.tasks.follow_up_prizes": 2,
        "puzzles.play.tasks.note_worker_alive": 10,
        "puzzles.play.tasks.prune_bulletins": 600,
        "puzzles.play.tasks.sweep_lifespans": 0.5,
        "puzzles.servers.tasks.finish_renames": 5,
        "stats.competitions.tasks.advance_competitions": 1,
        "stats.tasks.carry_on_recounts": 5,
        "stats.tasks.count_untried_runs": 5,
        "stats.tasks.drop_unasked_periods": 600,
        "stats.tasks.rank_asked_periods": 5,
    }.items()
}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": "puzzlehub"},
    }
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0

# Where a webhook may point besides Discord, such as at a relay.
WEBHOOK_ORIGINS = environment.text("WEBHOOK_ORIGINS").replace(",", " ").split()

_log_format = environment.text("LOG_FORMAT") or "plain"
if _log_format not in ("plain", "json"):
    raise ImproperlyConfigured(f"PUZZLEHUB_LOG_FORMAT must be plain or json, not {_log_format!r}.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {
        "unknown_host": {"()": "panel.operations.unknown_host.InOneLine"},
        "repeats": {"()": "panel.operations.repeated_faults.OnceAMinute"},
    },
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {"()": "panel.operations.logs.JsonFormatter"},
    },
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": _log_format,
            "filters": ["repeats"],
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"filters": ["unknown_host"]},
        "axes": {"level": "ERROR"},
        # It logs each request's address, and a webhook's is a secret.
        "httpx": {"level": "WARNING"},
    },
}

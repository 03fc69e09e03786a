"""Every setting comes from the environment; docs/settings.md lists them."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from config import data_folder
from config.environment import OPENROUTER, cannot_start, read_environment, read_providers

env = read_environment()

PRODUCTION = env.PELICAT_ENV == "production"
DEBUG = env.PELICAT_DEBUG
DATA_DIR = data_folder.prepare(env.PELICAT_DATA)
SITE_URL = env.PELICAT_URL
TRUSTED_PROXIES = env.PELICAT_TRUSTED_PROXIES

PROVIDER_URL = env.PELICAT_PROVIDER_URL
PROVIDER_KEY = env.OPENROUTER_API_KEY
if PROVIDER_URL == OPENROUTER and not PROVIDER_KEY:
    PROVIDER_URL = ""
PROVIDER_LIMITS = env.limits
PROVIDERS = read_providers(env)
PRICES = env.PELICAT_PRICES

JUDGE = env.PELICAT_JUDGE
JUDGE_RUNS = env.PELICAT_JUDGE_RUNS or (2 if PRODUCTION else 1)
PANEL = env.PELICAT_PANEL
SUITE_FOLDERS = env.PELICAT_SUITES

UPLOAD_RATE = env.PELICAT_UPLOAD_RATE
API_RATE = env.PELICAT_API_RATE
EXPORT_RATE = env.PELICAT_EXPORT_RATE
DAILY_UPLOADS = env.PELICAT_DAILY_UPLOADS
DAILY_BUDGET = env.PELICAT_DAILY_BUDGET
REVIEW_UPLOADS = env.PELICAT_REVIEW_UPLOADS

if (env.REDIS_URL and not find_spec("django_redis")) or (env.PELICAT_BUCKET and not find_spec("storages")):
    raise cannot_start('REDIS_URL and PELICAT_BUCKET need more packages. Install with: pip install ".[production]"')

SECRET_KEY = env.SECRET_KEY or data_folder.kept_secret(DATA_DIR / "secret-key")
HTTPS = SITE_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 86_400
# HSTS for subdomains, and preloading, bind names that are not ours to decide for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DATABASE: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "pelicat.sqlite3"}
if env.DATABASE_URL:
    DATABASE = environ.Env.db_url_config(env.DATABASE_URL)
# No connection pool: django-q2 forks, and its processes would share the pool's sockets.
DATABASES = {"default": {**DATABASE, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
if DATABASE["ENGINE"] == "django.db.backends.sqlite3":
    data_folder.private_database(Path(DATABASE["NAME"]))
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA mmap_size=1073741824",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"


def memory_cache(name: str, entries: int) -> dict[str, Any]:
    backend = "django.core.cache.backends.locmem.LocMemCache"
    return {"BACKEND": backend, "LOCATION": name, "OPTIONS": {"MAX_ENTRIES": entries}}


# Nothing in the cache is needed, so the site carries on without Redis as if it were empty.
REDIS_CACHE = {
    "BACKEND": "django_redis.cache.RedisCache",
    "LOCATION": env.REDIS_URL,
    "OPTIONS": {"IGNORE_EXCEPTIONS": True, "SOCKET_TIMEOUT": 1, "SOCKET_CONNECT_TIMEOUT": 1},
}
DJANGO_REDIS_LOG_IGNORED_EXCEPTIONS = True
CACHES = {
    "default": REDIS_CACHE if env.REDIS_URL else memory_cache("default", 600),
    "pages": memory_cache("pages", 200),
    "rates": REDIS_CACHE if env.REDIS_URL else memory_cache("rates", 20_000),
    "counters": {"BACKEND": "submissions.ratelimit.CounterCache"},
    "nowhere": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"},
}
RATELIMIT_USE_CACHE = "counters"
RATELIMIT_FAIL_OPEN = True

# No cookie counts in the API, so any page may read it. config.api_layers.middleware says which requests those are.
CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = "^$"
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = ["Authorization", "X-API-Key", "If-None-Match", "Content-Type"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After", "Content-Disposition"]

STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "scoring.files.AtomicStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.PELICAT_BUCKET:
    STORAGES["default"] = {"BACKEND": "config.bucket.BucketStorage", "OPTIONS": {"bucket_name": env.PELICAT_BUCKET}}

# One worker a cluster, since a drain runs many jobs at once. It renews its own leases, hence the long timeout.
Q_CLUSTER = {
    "name": "pelicat",
    "orm": "default",
    "workers": 1,
    "queue_limit": 1,
    "poll": 0.04,
    "timeout": 86_400,
    "retry": 4 * 86_400,
    "max_attempts": 1,
    "ack_failures": True,
    "save_limit": 20,
    "save_limit_per": "func",
    "catch_up": False,
    "ALT_CLUSTERS": {},
    "recycle": 10**9,
    "scheduler": False,  # jobs.cluster runs it, for the default cluster alone.
    "daemonize_workers": False,
    "guard_cycle": 0.2,
    "cache": "nowhere",
    "log_level": "WARNING",
}

INSTALLED_APPS = [
    "config.apps.ProjectConfig",
    "leaderboard",
    "arena",
    "submissions",
    "scoring",
    "jobs",
    "django_q",
    "config.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "config.api_layers.middleware.api_layers",
    "django.middleware.common.CommonMiddleware",
    "config.middleware.guard_writes",
    "config.middleware.Declines",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "config.urls"
DATA_UPLOAD_MAX_NUMBER_FILES = 1
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        **{name: ["'self'"] for name in ("script-src", "style-src", "font-src", "connect-src", "form-action")},
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "submissions.templatetags.pelicat",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 600

LANGUAGE_CODE = "en"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.Formatter", "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{app: {"level": "INFO"} for app in ("config", "leaderboard", "arena", "submissions", "jobs") if PRODUCTION},
    },
}

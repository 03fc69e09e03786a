"""Every setting comes from the environment; docs/settings.md lists them."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from config import environment as parse
from config import providers

env = parse.Environment()

MODE = env.read("PELICAT_ENV", parse.matching("local|production"), "local", "Use local or production.")
PRODUCTION = MODE == "production"
DEBUG = False

DATA_DIR = env.read("PELICAT_DATA", Path, user_data_path("pelicat"), "Name a folder.").expanduser().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    env.problems.append(f"PELICAT_DATA cannot be used: {error}")

SITE_URL = env.read(
    "PELICAT_URL",
    parse.origin,
    "",
    "Give the public HTTPS origin, such as https://pelicat.example.",
    required=PRODUCTION,
)
SECRET_KEY = env.read(
    "SECRET_KEY",
    parse.matching(".{50,}" if PRODUCTION else ".+"),
    "",
    "Give 50 or more random characters, such as the output of: openssl rand -hex 32",
    required=PRODUCTION,
)
TRUSTED_PROXIES = env.read(
    "PELICAT_TRUSTED_PROXIES", parse.count, 0, "Give the number of proxies in front of the site.", required=PRODUCTION
)

OPENROUTER = "https://openrouter.ai/api/v1"
PROVIDER_KEY = providers.read_key(env, "OPENROUTER_API_KEY")
PROVIDER_URL = env.read("PELICAT_PROVIDER_URL", parse.url, OPENROUTER, f"Give a base URL, such as {OPENROUTER}.")
if PROVIDER_URL == OPENROUTER and not PROVIDER_KEY:
    PROVIDER_URL = ""
PROVIDER_LIMITS = providers.read_limits(env)
PROVIDERS = providers.read_providers(env)
PRICES = providers.read_prices(env)
JUDGE = env.read("PELICAT_JUDGE", parse.matching(r"\S{1,200}"), "google/gemini-3.5-flash", "Give one model id.")
JUDGE_RUNS = env.read("PELICAT_JUDGE_RUNS", lambda s: int(parse.matching("1|2")(s)), 1 + PRODUCTION, "Use 1 or 2.")
PANEL = env.read(
    "PELICAT_PANEL",
    parse.panel,
    ["google/gemini-3.5-flash", "x-ai/grok-4.3", "qwen/qwen3-vl-235b-a22b-instruct"],
    "Give three different model ids, separated by commas.",
)
providers.check_judges(env, [JUDGE, *PANEL], PROVIDERS)
SUITE_FOLDERS: list[Path] = env.read("PELICAT_SUITES", parse.folders, [], "Name folders that exist.")

RATE = parse.matching(r"\d+/([1-9]\d*)?[smhd]")
UPLOAD_RATE = env.read("PELICAT_UPLOAD_RATE", RATE, "30/h", "Give a rate such as 30/h or 5/10m.")
API_RATE = env.read("PELICAT_API_RATE", RATE, "6000/m", "Give a rate such as 6000/m or 100/s.")
EXPORT_RATE = env.read("PELICAT_EXPORT_RATE", RATE, "60/h", "Give a rate such as 60/h.")
DAILY_UPLOADS = env.read("PELICAT_DAILY_UPLOADS", parse.count, 300, "Give a whole number.")
DAILY_BUDGET = env.read("PELICAT_DAILY_BUDGET", providers.usd, 10.0, "Give an amount of US dollars, such as 2.50.")
REVIEW_UPLOADS = env.read("PELICAT_REVIEW_UPLOADS", parse.switch, False, "Use true or false.")

SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "pelicat.sqlite3"}
DATABASE: dict[str, Any] = env.read("DATABASE_URL", parse.database, SQLITE, "Use postgres://user:password@host/name.")
REDIS_URL = env.read("REDIS_URL", parse.matching(r"(rediss?|unix)://.+"), "", "Use redis://host:6379/0.")
BUCKET = env.read("PELICAT_BUCKET", parse.matching(r"[a-z0-9][a-z0-9.-]{2,62}"), "", "Give the bucket's name alone.")
if (REDIS_URL and not find_spec("redis")) or (BUCKET and not find_spec("storages")):
    env.problems.append('REDIS_URL and PELICAT_BUCKET need more packages. Install with: pip install ".[production]"')

env.stop_if_wrong()

SECRET_KEY = SECRET_KEY or parse.kept_secret(DATA_DIR / "secret-key")
HTTPS = SITE_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 86_400
# HSTS for subdomains, and preloading, bind names that are not ours to decide for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# No connection pool: django-q2 forks, and its processes would share the pool's sockets.
DATABASES = {"default": {**DATABASE, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
if DATABASE["ENGINE"] == SQLITE["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA mmap_size=1073741824",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEMORY_CACHE = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 600}}
REDIS_CACHE = {"BACKEND": "config.redis.ForgivingCache", "LOCATION": REDIS_URL, "OPTIONS": {"socket_timeout": 1}}
CACHES = {
    "default": REDIS_CACHE if REDIS_URL else MEMORY_CACHE,
    "pages": {**MEMORY_CACHE, "LOCATION": "pages", "OPTIONS": {"MAX_ENTRIES": 200}},
    "rates": REDIS_CACHE if REDIS_URL else {**MEMORY_CACHE, "LOCATION": "rates", "OPTIONS": {"MAX_ENTRIES": 20_000}},
    "counters": {"BACKEND": "submissions.ratelimit.CounterCache"},
    "nowhere": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"},
}
RATELIMIT_USE_CACHE = "counters"

STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "scoring.files.AtomicStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if BUCKET:
    STORAGES["default"] = {"BACKEND": "config.bucket.BucketStorage", "OPTIONS": {"bucket_name": BUCKET}}

# A task only wakes a drain, which renews its own leases, so django-q2 never needs to time it out or resend it.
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
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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
WHITENOISE_MAX_AGE = 600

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

"""Every setting, driven by the environment variables in docs/operating.md."""

import sys
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.utils.text import capfirst
from django.utils.translation import get_language_info, to_language

from energyminder import datafolder
from energyminder.addresses import is_loopback, shaped_like

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout, beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("ENERGYMINDER_DATA", "") or "data").expanduser().resolve()
TEXT_MODEL = env.str("ENERGYMINDER_TEXT_MODEL", "")
MEMORY_MB = env.str("ENERGYMINDER_MEMORY_MB", "")  # empty: what the system says
# The demo lets anyone in as anyone. The switch that allows this also cuts it off from every
# real database, broker, mail server and address.
DEMO = env.bool("ENERGYMINDER_DEMO", False)
if DEMO:
    DATA_DIR /= "demo"
    env.ENVIRON = {}
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "demo_session", "demo_csrf"
try:
    SECRET_KEY = datafolder.secret_key(DATA_DIR)
except OSError as error:
    sys.exit(f"{DATA_DIR} cannot be the data folder: {error.strerror}. Set ENERGYMINDER_DATA.")
DEBUG = False

INSTALLED_APPS = [
    "energyminder",
    "audits",
    "trials",
    "modeling",
    "questions",
    "meters",
    "weather",
    "tariffs",
    "households",
    "jobs",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",  # even if unused, so that every study has the same tables
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "energyminder.status.middleware.health_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "energyminder.server.logs.request_log_middleware",
    "csp.middleware.CSPMiddleware",
    "energyminder.server.early_errors.browser_language_middleware",
    "energyminder.server.submissions.act_once_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "households.middleware.study_middleware",
    "households.languages.middleware.language_middleware",
    "households.middleware.privacy_middleware",
    "energyminder.server.body_limits.too_large_middleware",
    "energyminder.privacy.views.UnwritableLedgerMiddleware",
    "energyminder.setup.middleware.ClosedStudyMiddleware",
    "audits.milestones.middleware.visit_middleware",
]
ROOT_URLCONF = "energyminder.urls"

# Address

SITE_URL = env.str("ENERGYMINDER_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_site.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"] if SITE_URL else []
IS_PUBLIC = not is_loopback(_site.hostname or "localhost")
if _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "form-action": [SELF],
    }
}

# Storage

SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "OPTIONS": {
        # Without IMMEDIATE, a transaction that reads before it writes fails instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # secure_delete overwrites what is erased, which would otherwise stay in the file.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    },
}
if env.str("DATABASE_URL", ""):
    with shaped_like("DATABASE_URL", "postgres://user:password@localhost/energyminder"):
        _database = env.db("DATABASE_URL")
        _engine = _database["ENGINE"].rpartition(".")[2]
        _is_postgresql = {"postgresql": True, "sqlite3": False}[_engine]
    if _is_postgresql:
        _pool = {"min_size": 1, "max_size": 10, "timeout": 10}
        _database["OPTIONS"] = {"pool": _pool, "connect_timeout": 5} | _database.get("OPTIONS", {})
        _database["CONN_HEALTH_CHECKS"] = True  # or each would fail one request after a restart
    else:
        _database |= SQLITE
else:
    _file = DATA_DIR / ("simulated.sqlite3" if DEMO else "energyminder.sqlite3")
    _database = SQLITE | {"NAME": datafolder.private_file(_file)}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits live here: they must outlast a restart, and a flood must not push them out.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# Background work. The job table is the truth, so the broker may forget.

CELERY_BROKER_URL = env.str("REDIS_URL", "") or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TASK_IGNORE_RESULT = True

# Mail

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
with shaped_like("EMAIL_URL", "smtp+tls://user:password@mail.example.org:587"):
    vars().update(env.email_url_config(env.str("EMAIL_URL", "") or "dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"no-reply@{_site.hostname or 'localhost'}"

# Weather. With a key, Open-Meteo's hosts are those for its customers.

WEATHER_KEY = env.str("ENERGYMINDER_WEATHER_KEY", "").strip()
_weather = env.str("ENERGYMINDER_WEATHER_URL", "")
_hosts = {"search": "geocoding-api", "archive": "archive-api", "forecast": "api"}
WEATHER_URLS = {
    service: (
        env.str(f"ENERGYMINDER_WEATHER_{service.upper()}_URL", "")
        or _weather
        or f"https://{'customer-' if WEATHER_KEY else ''}{host}.open-meteo.com"
    ).rstrip("/")
    for service, host in _hosts.items()
    if _weather != "off" and not DEMO
}

# Accounts

AUTH_USER_MODEL = "households.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["MinimumLength", "CommonPassword", "NumericPassword"]
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "energyminder.sign_in.adapters.CustomerAdapter"
ACCOUNT_FORMS = {
    "signup": "households.accounts.forms.SignupForm",
    "add_email": "households.accounts.forms.NewAddressForm",
}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SENDS_MAIL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_SESSION_REMEMBER = None
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_RATE_LIMITS = {"download_data": "10/h/user", "ask_utility": "30/m/ip"}
MFA_ADAPTER = "households.accounts.adapters.SecondFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = not SENDS_MAIL  # then none can be confirmed
MFA_TOTP_TOLERANCE = 1  # a code that turned while it was typed

# The utility's own sign-in, by OpenID Connect. It is off while this is empty.

OIDC = {
    name: value
    for name in ["NAME", "ISSUER", "CLIENT_ID", "CLIENT_SECRET", "METER_CLAIM", "SCOPES"]
    if (value := env.str(f"ENERGYMINDER_OIDC_{name}", "").strip())
}
SOCIALACCOUNT_ADAPTER = "energyminder.sign_in.adapters.UtilityAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # the form asks for consent
SOCIALACCOUNT_EMAIL_AUTHENTICATION = False  # an address never opens an existing account
SOCIALACCOUNT_STORE_TOKENS = False
SOCIALACCOUNT_REAUTHENTICATION_REQUIRED = True

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "households.accounts.tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.UserRateThrottle",
        "rest_framework.throttling.AnonRateThrottle",
    ],
    "DEFAULT_THROTTLE_RATES": {"user": "600/min", "anon": "30/min"},
    "NUM_PROXIES": 0,  # uvicorn has applied the headers of trusted proxies already
    "DEFAULT_PARSER_CLASSES": ["energyminder.api.limits.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "energyminder.api.limits.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_VERSIONING_CLASS": "rest_framework.versioning.NamespaceVersioning",
    "ALLOWED_VERSIONS": ["v1"],
    "DEFAULT_VERSION": "v1",
    "EXCEPTION_HANDLER": "energyminder.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "EnergyMinder API",
    "DESCRIPTION": "What the pages do, for programs. Make a token under Account, then API tokens.",
    "VERSION": "",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "defaultModelsExpandDepth": 0},
    "ENUM_NAME_OVERRIDES": {
        "QuestionStatus": "questions.models.Status",
        "AnalysisStatus": "modeling.models.Analysis.Status",
        "QuestionVerdict": "questions.models.Verdict",
        "FitVerdict": "modeling.models.Fit.Verdict",
        "QuestionLink": "questions.models.Link",
        "QuestionOutcome": "questions.models.Outcome",
        "QuestionKind": "questions.models.Kind",
        "AlertKind": "audits.models.Alert.Kind",
        "TipKind": "audits.models.Tip.Kind",
        "TipState": "audits.models.TipMark.State",
        "TrialStatus": "trials.models.Trial.Status",
        "JobStatus": "jobs.models.Status",
        "DeliveryStatus": "meters.uploads.api.STATUSES",
    },
}

# Pages

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "households.middleware.study_context",
                "energyminder.sign_in.context.utility_context",
            ],
            "builtins": ["django.templatetags.i18n", "energyminder.template_tags"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True
# WhiteNoise reads files synchronously, which costs nothing at their size.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

# The language of the code and of commands. A page's comes from the study and the person.
LANGUAGE_CODE = "en"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
_translated = sorted(each.parts[-3] for each in LOCALE_PATHS[0].glob("*/LC_MESSAGES/django.mo"))
LANGUAGES = [
    (code, capfirst(get_language_info(code)["name_local"]))
    for code in [LANGUAGE_CODE, *map(to_language, _translated)]
]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"
NEW_STUDY_TIME_ZONE = env.str("ENERGYMINDER_TIME_ZONE", "")

_level = "INFO" if env.bool("ENERGYMINDER_VERBOSE", IS_PUBLIC) else "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "energyminder.server.logs.ImpersonalFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # the log of requests has the refused ones
        "energyminder": {"level": _level},
        "jobs": {"level": _level},
        "httpx2": {"level": "WARNING"},  # below that, it logs addresses with the weather's key
    },
}

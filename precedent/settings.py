"""Django's settings. docs/settings.md lists the environment variables behind them."""

from pathlib import Path

import django_stubs_ext

from precedent import environment
from precedent.logs import setup as logs

# Lets annotations such as ModelAdmin[Convention] be evaluated.
django_stubs_ext.monkeypatch()

DEBUG = False
SECRET_KEY = environment.secret_key()
ALLOWED_HOSTS = environment.allowed_hosts()
environment.refuse_unsafe()

PUBLIC_URL = environment.public_url()
TRUSTED_PROXIES = environment.trusted_proxies()
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
SECURE_SSL_HOST = PUBLIC_URL.partition("://")[2]
# Health checks and Prometheus do not come through the proxy.
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
# Browsers' preload lists take no site with less than a year, so by default `preload` binds the operator to nothing.
_HSTS_DAYS = environment.whole_number("PRECEDENT_HSTS_DAYS", default=180)
SECURE_HSTS_SECONDS = _HSTS_DAYS * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

RATE_LIMIT = environment.whole_number("PRECEDENT_RATE_LIMIT", default=600)
REQUIRE_SIGN_IN = environment.flag("PRECEDENT_REQUIRE_SIGN_IN")
# Each user's quota; 0 lifts a limit.
DRAFTS_IN_FLIGHT = environment.whole_number("PRECEDENT_DRAFTS_IN_FLIGHT", default=50)
DRAFT_RUNS_PER_DAY = environment.whole_number("PRECEDENT_DRAFT_RUNS_PER_DAY", default=2000)
DRAFTS_STORED = environment.whole_number("PRECEDENT_DRAFTS_STORED", default=2000)
# 0 keeps them for ever.
KEEP_DRAFTS_DAYS = environment.days("PRECEDENT_KEEP_DRAFTS_DAYS")
KEEP_JOBS_DAYS = environment.days("PRECEDENT_KEEP_JOBS_DAYS")
METRICS_TOKEN = environment.secret("PRECEDENT_METRICS_TOKEN")
REDIS_URL = environment.redis_url()
EMBEDDED_BROKER = environment.data_dir() / "broker.sqlite3"
LEASE_SECONDS = environment.seconds("PRECEDENT_LEASE_SECONDS", default=15)
SWEEP_SECONDS = environment.seconds("PRECEDENT_SWEEP_SECONDS", default=2)
GITHUB_API_URL = environment.github_api_url()
GITHUB_TOKEN = environment.secret("PRECEDENT_GITHUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN")
# 0 stops every schedule.
SYNC_MINUTES = environment.whole_number("PRECEDENT_SYNC_MINUTES", default=15)
WEBHOOK_SECRET = environment.secret("PRECEDENT_WEBHOOK_SECRET")
EMBEDDING_MODEL = environment.embedding_model()
SEARCH_VECTORS_DIR = environment.search_vectors_dir()
# Escaping can make a 2 MB draft six times as long: a form sends each newline as %0D%0A.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
# A dispute's form has nine fields for each piece of evidence.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
# Only the limits of accounts use it: allauth can count in no cache but the default one.
CACHES = {"default": {"BACKEND": "frontend.accounts.counts.Cache"}}

INSTALLED_APPS = [
    "frontend",
    "api",
    "drafts",
    "conventions",
    "reviews",
    "experiments",
    "jobs",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "precedent.proxies.behind_proxies",
    "precedent.observing.observe",
    "django.middleware.security.SecurityMiddleware",
    # Before all that may refuse a request, so that a page can read why.
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "precedent.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # Before all that read the query or a cookie.
    "precedent.unstorable.UnstorableMiddleware",
    "precedent.middleware.choose_language",
    "precedent.middleware.SlashMiddleware",
    "precedent.rate_limit.limit_rate",
    "conventions.marks.read_once",
    "precedent.middleware.limit_body",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "precedent.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "frontend.accounts.signing_out.mark_sign_out",
]
ROOT_URLCONF = "precedent.urls"
WSGI_APPLICATION = "precedent.wsgi.application"
CSRF_FAILURE_VIEW = "precedent.errors.stale_form"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

UNFOLD = {
    "SITE_TITLE": "Precedent",
    "SITE_HEADER": "Precedent",
    "SITE_ICON": f"{STATIC_URL}frontend/icon.svg",
    "SIDEBAR": {"navigation": "frontend.admin.sidebar.groups"},
    "GLOBAL_CALLBACK": "frontend.admin.pages.every_page",
    "DASHBOARD_CALLBACK": "frontend.admin.pages.home",
}

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# The first is named in older sessions, and tells apart names that differ only in case.
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "allauth.account.auth_backends.AuthenticationBackend",
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
ACCOUNT_ADAPTER = "frontend.accounts.adapter.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_SESSION_REMEMBER = ACCOUNT_CHANGE_EMAIL = ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# An account works without an address, so nothing waits for its confirmation.
ACCOUNT_EMAIL_VERIFICATION = "none"
# Registering with an address that is taken succeeds, and so tells nothing.
ACCOUNT_PREVENT_ENUMERATION = "strict"
# In minutes, as frontend.accounts.limits states them. Sign-ins that succeed fall under RATE_LIMIT alone.
ACCOUNT_RATE_LIMITS = {
    "login": "",
    "login_failed": "30/1m/ip,10/5m/key",
    "login_failed_anywhere": "20/5m/key",
    "signup": "100/60m/ip",
    "reset_password": "30/60m/ip,5/60m/key",
    "reset_password_from_key": "20/1m/ip",
    "change_password": "10/5m/user",
    "manage_email": "10/60m/user",
}
GITHUB_APP = environment.github_app()
SOCIALACCOUNT_ADAPTER = "frontend.accounts.github.GitHubAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = SOCIALACCOUNT_QUERY_EMAIL = SOCIALACCOUNT_EMAIL_AUTHENTICATION = False
SOCIALACCOUNT_REQUESTS_TIMEOUT = EMAIL_TIMEOUT = 10
EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, EMAIL_USE_SSL, EMAIL_USE_TLS = environment.mail_server()
DEFAULT_FROM_EMAIL = environment.mail_sender()
# Cookies ignore ports, so Django's default names would clash with any other Django app on localhost.
SESSION_COOKIE_NAME = "precedent_session"
CSRF_COOKIE_NAME = "precedent_csrf"
LANGUAGE_COOKIE_NAME = "precedent_language"

# The language of the console. Each request chooses its own.
LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "中文"), ("en", "English")]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["api.permissions.MayRead"],
    "DEFAULT_PARSER_CLASSES": ["api.parsers.JSONParser", "rest_framework.parsers.FormParser"],
    "DEFAULT_RENDERER_CLASSES": ["api.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": "api.metadata.Metadata",
    "DEFAULT_PAGINATION_CLASS": "api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "api.errors.handle_exception",
}
_ORIGINS = environment.cors_origins()
CORS_ALLOW_ALL_ORIGINS = "*" in _ORIGINS
CORS_ALLOWED_ORIGINS = [origin for origin in _ORIGINS if origin != "*"]
CORS_URLS_REGEX = r"^/api/"
# Another site's page sends a token, and never borrows the session of whoever visits it.
CORS_ALLOW_CREDENTIALS = False
CORS_ALLOW_METHODS = ["GET", "POST", "DELETE"]
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key", "if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag", "Location", "Retry-After", "X-Request-ID"]
CORS_PREFLIGHT_MAX_AGE = 600
SPECTACULAR_SETTINGS = {
    "TITLE": "Precedent",
    "DESCRIPTION": "Check a draft, and read the conventions and disputes that its findings cite.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SECURITY": [] if REQUIRE_SIGN_IN else [{}],
    "ENUM_NAME_OVERRIDES": {"KindsEnum": "api.serializers.KINDS"},
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["api.permissions.MayRead"],
}

LOGGING_CONFIG = "precedent.logs.setup.configure"
LOGGING = logs.configuration()

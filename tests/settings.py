"""The real settings, kept away from any real study. TEST_DATABASE_URL selects PostgreSQL."""

import os
import socket
import tempfile

scratch = tempfile.TemporaryDirectory(prefix="energyminder-tests-")
for name in ["URL", "TIME_ZONE", "DEMO", "VERBOSE"]:
    os.environ.pop(f"ENERGYMINDER_{name}", None)
for name in ["KEY", "SEARCH_URL", "ARCHIVE_URL", "FORECAST_URL"]:
    os.environ.pop(f"ENERGYMINDER_WEATHER_{name}", None)
for name in [name for name in os.environ if name.startswith("ENERGYMINDER_OIDC_")]:
    del os.environ[name]
# A port of our own that never listens, so that no test can reach Open-Meteo.
nowhere = socket.socket()
nowhere.bind(("127.0.0.1", 0))
os.environ |= {
    "ENERGYMINDER_WEATHER_URL": f"http://127.0.0.1:{nowhere.getsockname()[1]}",
    "ENERGYMINDER_DATA": scratch.name,
    "DATABASE_URL": os.environ.get("TEST_DATABASE_URL", ""),
    "REDIS_URL": "",
    "EMAIL_URL": "",
    "ENERGYMINDER_TEXT_MODEL": "off",
}

from energyminder.settings import *  # noqa: E402, F403
from energyminder.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

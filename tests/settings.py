"""The real settings, cut off from the developer's own data folder, key and provider."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("PELICAT_", "OPENROUTER_", "REDIS_URL", "SECRET_KEY"))]:
    if name != "PELICAT_CHROMIUM":
        del os.environ[name]
os.environ["PELICAT_DATA"] = tempfile.mkdtemp(prefix="pelicat-test-")
# With no weights there, the mock judges. A test of the built-in judge asks for the `weights` fixture.
os.environ["PELICAT_MODEL_DIR"] = os.environ["PELICAT_DATA"]
atexit.register(shutil.rmtree, os.environ["PELICAT_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads share it as they do in the product.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}

import os

import pytest
from django.core.cache import cache, caches
from playwright.sync_api import sync_playwright

from scoring.browser.chromium import find_chromium
from scoring.builtin.weights import NoWeights, fetch
from submissions.addresses import salt
from tests.support.provider import FakeProvider
from tests.support.site import Site


def require(found, what):
    """Skip for want of a program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture(autouse=True)
def _isolated(settings, tmp_path):
    default = settings.STORAGES["default"]
    options = {**default["OPTIONS"], "location": tmp_path / "files"}
    settings.STORAGES = {**settings.STORAGES, "default": {**default, "OPTIONS": options}}
    cache.clear()
    caches["pages"].clear()
    caches["rates"].clear()
    salt.cache_clear()


@pytest.fixture
def provider(settings):
    """A fake provider that this process judges with. Give its `url` to a `Site` for real processes."""
    from scoring.provider.catalogue import fetched

    fetched.clear()
    with FakeProvider() as server:
        settings.PROVIDER_URL = server.url
        yield server


@pytest.fixture(scope="session")
def weights_folder():
    """It downloads the built-in judge's weights if they are not in the cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PELICAT_MODEL_DIR")
        try:
            return fetch().parent
        except NoWeights:
            require(False, "The built-in judge's model")


@pytest.fixture
def weights(weights_folder, monkeypatch):
    """This process can use the built-in judge. For real processes, pass it to a `Site` as PELICAT_MODEL_DIR."""
    monkeypatch.setenv("PELICAT_MODEL_DIR", str(weights_folder))
    return str(weights_folder)


@pytest.fixture
def site(tmp_path, provider):
    """Real processes, not yet started: call `serve`, `run` or `spawn`."""
    with Site(tmp_path / "site", provider.url) as site:
        yield site


@pytest.fixture
def browser():
    """While it is open, Playwright's event loop keeps this thread from the ORM: use it with `site`."""
    executable = require(find_chromium(), "Chromium")
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error or a breach of the content security policy."""
    page, errors = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    assert errors == []

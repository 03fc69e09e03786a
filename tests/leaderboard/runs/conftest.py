from contextlib import ExitStack

import pytest

from scoring.provider.catalogue import fetched


@pytest.fixture
def serve(settings):
    """Starts a kind of server: as the default provider, with its judge; or under a name."""
    fetched.clear()
    with ExitStack() as stack:

        def start(profile, name=""):
            server = stack.enter_context(profile())
            if name:
                settings.PROVIDERS = {**settings.PROVIDERS, name: {"url": server.url}}
            else:
                settings.PROVIDER_URL, settings.JUDGE = server.url, server.judge
            return server

        yield start

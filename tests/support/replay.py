import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.support.drawings import SHARED
from tests.support.site import free_port, wait_for


@contextmanager
def replay_provider(*options):
    """The provider that replays real model output, where the shared data is at hand. Yields its base URL."""
    port = free_port()
    command = [sys.executable, SHARED / "tools/replay_provider.py", "--port", port, *options]

    def ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/stats")

    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(ready)
            yield f"http://127.0.0.1:{port}/api/v1"
        finally:
            process.kill()

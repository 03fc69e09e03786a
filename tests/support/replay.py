import json
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.support.drawings import SHARED
from tests.support.site import free_port, wait_for

RECORDED = SHARED / "data/meowbench/runs/2026-07-04_run-001/generations"


def recorded_models():
    return [model["slug"] for model in json.loads((SHARED / "data/meowbench/models.json").read_text())]


def replay_stats(url):
    return httpx.get(url.replace("/api/v1", "/stats")).json()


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

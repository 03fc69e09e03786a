"""Run a model's server inside bubblewrap: no network, no files but its own, and capped resources."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from scoring.browser.deadlines import with_deadline
from scoring.browser.errors import Failed, JudgeFault

RELAY = Path(__file__).with_name("relay.py")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SYSTEM_FOLDERS = ["/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache"]
NOBODY = 65534
DISK_BYTES = 64 * 1024 * 1024
START_SECONDS = 10
ENVIRONMENT = {
    "DATA_DIR": "/data",
    "HOME": "/data",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "MALLOC_ARENA_MAX": "1",  # Otherwise each thread's arena eats the address-space limit.
}


@dataclass(frozen=True)
class Server:
    process: asyncio.subprocess.Process
    socket_path: str

    async def start(self) -> None:
        """Start the server, killing it first if it runs. Its data folder stays."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(b"start\n")
        answer = await with_deadline(self.process.stdout.readline(), START_SECONDS, "starting the server")
        if answer != b"up\n":
            cause = answer.decode(errors="replace").removeprefix("down").strip()
            raise Failed("starting the server", "it to listen on PORT", f"it exit: {cause or 'no message'}")


@asynccontextmanager
async def confined(source: str) -> AsyncIterator[Server]:
    """A sandbox that holds `source`, not yet started. Leaving it ends every process inside."""
    with ExitStack() as stack:
        path = stack.enter_context(tempfile.TemporaryDirectory(prefix="pelicat-")) + "/socket"
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(path)
        listener.listen(256)
        # The files go in by descriptor, since the sandbox's user may not be able to read any folder of ours.
        app = stack.enter_context(tempfile.TemporaryFile())
        relay = stack.enter_context(tempfile.TemporaryFile())
        os.pwrite(app.fileno(), source.encode(errors="replace"), 0)
        os.pwrite(relay.fileno(), RELAY.read_bytes(), 0)
        files = ["--ro-bind-data", str(app.fileno()), "/app/app.py", "--ro-bind-data", str(relay.fileno()), "/relay.py"]
        process = await asyncio.create_subprocess_exec(
            *_command(files, ["/relay.py", str(listener.fileno())]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[app.fileno(), relay.fileno(), listener.fileno()],
            **_identity(),
        )
        listener.close()
        try:
            assert process.stdout
            if (greeting := await process.stdout.readline()) != b"ready\n":
                raise JudgeFault(f"The sandbox did not start: {greeting.decode(errors='replace').strip()}")
            yield Server(process, path)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def sandbox_problem() -> str | None:
    """Why servers cannot be confined on this machine, if they cannot."""
    if shutil.which("bwrap") is None:
        return "bubblewrap was not found. Full-stack tasks need Linux and `apt install bubblewrap`."
    return _trial()


@cache
def _trial() -> str | None:
    code = "import sqlite3, sys; assert sys.version_info >= (3, 11), 'Python is older than 3.11'"
    trial = subprocess.run(_command([], ["-c", code]), capture_output=True, text=True, **_identity())
    if trial.returncode == 0:
        return None
    cause = "".join(trial.stderr.strip().splitlines()[-1:])
    return (
        f"bubblewrap cannot run Python here ({cause}). Full-stack tasks need bubblewrap 0.8 or later, "
        f"unprivileged user namespaces, and Python 3.11 or later (`apt install python3`). {apparmor_hint()}"
    ).strip()


def apparmor_hint() -> str:
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        return "AppArmor refuses user namespaces here, as it does on Ubuntu 24.04; docs/deployment.md has a profile."
    return ""


def _identity() -> dict[str, Any]:
    # The kernel ignores the process limit for root.
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def system_python() -> tuple[str, list[str]]:
    """An interpreter for the sandbox, and the folders that it needs beyond /usr."""
    if system := shutil.which("python3", path="/usr/local/bin:/usr/bin"):
        return system, []
    return os.path.realpath(sys.executable), [sys.base_prefix]


def _command(files: list[str], arguments: list[str]) -> list[str]:
    python, folders = system_python()
    command = ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--clearenv", "--hostname", "localhost", "--dev", "/dev"]
    for name, value in ENVIRONMENT.items():
        command += ["--setenv", name, value]
    for folder in ["/data", "/tmp"]:
        command += ["--size", str(DISK_BYTES), "--tmpfs", folder]
    for folder in [*SYSTEM_FOLDERS, *folders]:
        command += ["--ro-bind-try", folder, folder]
    command += [*files, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/data"]
    return [*command, python, "-I", "-S", *arguments]

"""Confine Chromium with bubblewrap, for machines on which its own sandbox cannot start.

It sees the system's programs and fonts, one folder of ours, and a network that holds only the gateway.
"""

import os
import shlex
import shutil
import socket
import subprocess
from functools import cache
from pathlib import Path

from scoring.browser.sandbox import SYSTEM_FOLDERS, system_python

CHROMIUM_FOLDERS = ["/etc/fonts", "/var/cache/fontconfig", "/etc/alternatives", "/etc/chromium.d"]
# Runs inside, before Chromium. A socket keeps the network it was made in, so the gateway can serve it from outside.
HAND_OVER = """
import os, socket, sys
path, port, *chromium = sys.argv[1:]
with socket.create_server(("127.0.0.1", int(port))) as listener, socket.socket(socket.AF_UNIX) as outside:
    outside.connect(path)
    socket.send_fds(outside, [b"."], [listener.fileno()])
os.execv(chromium[0], chromium)
"""


class Confinement:
    """One start of Chromium. Playwright runs `launcher` in its place."""

    def __init__(self, program: str, folder: Path, port: int) -> None:
        """Chromium may read `folder`."""
        program = os.path.realpath(program)
        self.launcher = folder / "chromium"
        self._pid_file = folder / "pid"
        self._handover = socket.create_server(str(folder / "handover"), family=socket.AF_UNIX)
        inside = [system_python()[0], "-I", "-S", "-c", HAND_OVER, self._handover.getsockname(), str(port), program]
        command = [*_bubblewrap(program), "--ro-bind", str(folder), str(folder), *inside]
        lines = ["#!/bin/sh", f"echo $$ > {shlex.quote(str(self._pid_file))}", f'exec {shlex.join(command)} "$@"']
        self.launcher.write_text("\n".join(lines))
        self.launcher.chmod(0o700)

    def close(self) -> None:
        self._handover.close()

    @property
    def pid(self) -> int:
        """The ids that Chromium reports are those of its own namespace, and mean nothing out here."""
        return int(self._pid_file.read_text())

    def listener(self) -> socket.socket:
        """Where the gateway's port is inside. Call it once, after Chromium has started."""
        with self._handover, self._handover.accept()[0] as connection:
            _, (descriptor,), _, _ = socket.recv_fds(connection, 1, 1)
        return socket.socket(fileno=descriptor)


def can_confine(program: str) -> bool:
    return shutil.which("bwrap") is not None and _trial(program)


@cache
def _trial(program: str) -> bool:
    commands = [
        [os.path.realpath(program), "--version"],
        [system_python()[0], "-I", "-S", "-c", "from socket import send_fds"],
    ]
    trials = (subprocess.run([*_bubblewrap(program), *command], capture_output=True) for command in commands)
    return all(trial.returncode == 0 for trial in trials)


def _bubblewrap(program: str) -> list[str]:
    # Playwright already gives it a session of its own, and ends it by that session's process group.
    command = ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent"]
    command += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--chdir", "/tmp", "--clearenv"]
    for name, value in {"HOME": "/tmp", "PATH": os.defpath, "LANG": "C.UTF-8"}.items():
        command += ["--setenv", name, value]
    # A downloaded browser needs the folder that it came in. Any other program's folder may hold anything.
    real = Path(program).resolve()
    own = real.parent if (real.parent / "icudtl.dat").exists() else real
    for folder in [*SYSTEM_FOLDERS, *CHROMIUM_FOLDERS, *system_python()[1], str(own)]:
        command += ["--ro-bind-try", folder, folder]
    return command

"""Runs inside the sandbox: starts the server, and copies connections to it from a socket opened outside.

Each line on standard input (re)starts the server. The answer on standard output is `up` or `down`.
"""

import _thread
import os
import resource
import signal
import socket
import sys
import time
from contextlib import suppress

MEGABYTE = 1024 * 1024
LIMITS = {
    resource.RLIMIT_AS: 1024 * MEGABYTE,
    resource.RLIMIT_CPU: 20,
    resource.RLIMIT_NPROC: 256,
    resource.RLIMIT_NOFILE: 512,
    resource.RLIMIT_CORE: 0,
}
LOG = "/tmp/server.log"
port = 8000


def start() -> int:
    pid = os.fork()
    if pid == 0:
        os.setsid()
        for limit, value in LIMITS.items():
            resource.setrlimit(limit, (value, value))
        log = os.open(LOG, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        for descriptor, replacement in enumerate([os.open(os.devnull, os.O_RDONLY), log, log]):
            os.dup2(replacement, descriptor)
        os.execve(sys.executable, [sys.executable, "-I", "-S", "/app/app.py"], os.environ | {"PORT": str(port)})
    return pid


def connect() -> socket.socket | None:
    server = socket.socket()
    if server.connect_ex(("127.0.0.1", port)) == 0:
        return server
    server.close()
    return None


def wait_until_up(pid: int) -> str:
    while (server := connect()) is None:
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            with open(LOG, errors="replace") as log:
                return "down " + "".join(log.read(MEGABYTE).strip().splitlines()[-1:])[:300]
        time.sleep(0.01)
    server.close()
    return "up"


def copy(source: socket.socket, sink: socket.socket) -> None:
    """Read to the end even if the sink has gone. Closing on unread data would reset the connection and lose replies."""
    with suppress(OSError):
        while chunk := source.recv(65536):
            with suppress(OSError):
                sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def join(client: socket.socket) -> None:
    # The sockets close when both directions have finished with them.
    if server := connect():
        _thread.start_new_thread(copy, (server, client))
        copy(client, server)


def accept(listener: socket.socket) -> None:
    while True:
        _thread.start_new_thread(join, (listener.accept()[0],))


def main() -> None:
    global port
    listener = socket.socket(fileno=int(sys.argv[1]))
    listener.set_inheritable(False)
    _thread.start_new_thread(accept, (listener,))
    pid = 0
    for _ in sys.stdin:
        if pid:
            os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            port += 1  # The old port lingers in TIME_WAIT, which is no fault of the server's.
        pid = start()
        print(wait_until_up(pid), flush=True)


if __name__ == "__main__":
    print("ready", flush=True)
    main()

"""The program of a child process, which inspects or renders. It imports little, so that it starts quickly.

A request is a header and a body; a reply is a status byte, a length and a body. resvg holds the interpreter lock, so
every limit is a signal that works without Python: see `arm`.
"""

import fcntl
import importlib
import os
import resource
import select
import signal
import struct
import sys
from collections.abc import Callable

REQUEST = struct.Struct("!dddI")  # first try, CPU limit, deadline, length
LENGTH = struct.Struct("!I")
DONE, FAILED, OUT_OF_MEMORY, SLOW = b"D", b"F", b"M", bytes([signal.SIGVTALRM])


def attempt(work: Callable[[bytes], bytes], request: bytes) -> tuple[bytes, bytes]:
    try:
        return DONE, work(request)
    except MemoryError:
        return OUT_OF_MEMORY, b""
    except BaseException as error:  # a Rust panic is not an Exception
        return FAILED, str(error).encode(errors="replace")


def arm(first_try: float, cpu: float, deadline: float) -> None:
    """Start the limits, or with zeros stop them."""
    signal.setitimer(signal.ITIMER_VIRTUAL, first_try)  # writes SLOW to the parent, as the wake-up byte
    signal.setitimer(signal.ITIMER_PROF, cpu)  # kills
    signal.setitimer(signal.ITIMER_REAL, deadline)  # kills


def die_with_parent(lifeline: int) -> None:
    """SIGIO kills when the parent's end closes. Nothing is written to this pipe, since that would signal too."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:  # the parent went just before
        sys.exit()


def serve(work: Callable[[bytes], bytes], memory: int, lifeline: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "darwin":  # which refuses the limit
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    for fatal in (signal.SIGPROF, signal.SIGALRM, signal.SIGIO):
        signal.signal(fatal, signal.SIG_DFL)
    signal.signal(signal.SIGVTALRM, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # Python accepts only a non-blocking wake-up file, but replies must block.
    os.set_blocking(1, False)
    signal.set_wakeup_fd(1)
    os.set_blocking(1, True)
    die_with_parent(lifeline)
    while header := sys.stdin.buffer.read(REQUEST.size):
        first_try, cpu, deadline, length = REQUEST.unpack(header)
        request = sys.stdin.buffer.read(length)
        arm(first_try, cpu, deadline)
        status, body = attempt(work, request)
        arm(0, 0, 0)
        sys.stdout.buffer.write(status + LENGTH.pack(len(body)) + body)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    module_name, memory, lifeline, *import_path = sys.argv[1:]
    sys.path += import_path
    # Imported before any request: a broken installation must not count as the fault of some drawing.
    module = importlib.import_module(module_name)
    serve(module.work, int(memory), int(lifeline))

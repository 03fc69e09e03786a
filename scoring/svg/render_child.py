"""The process that runs resvg. It is started as a script, and imports little so that it starts quickly.

A request is a header and the markup; a reply is a status byte, a length and a PNG or an error. resvg holds the
interpreter lock, so every limit is a signal that works without Python: see `draw`.
"""

import fcntl
import os
import resource
import select
import signal
import struct
import sys

REQUEST = struct.Struct("!dddI")  # first try, CPU limit, deadline, length
LENGTH = struct.Struct("!I")
DRAWN, FAILED, OUT_OF_MEMORY, SLOW = b"D", b"F", b"M", bytes([signal.SIGVTALRM])
FONTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fonts")
SANS, SERIF, MONO = "Liberation Sans", "Liberation Serif", "Liberation Mono"


def draw(markup: str) -> tuple[bytes, bytes]:
    from resvg_py import svg_to_bytes

    try:
        return DRAWN, svg_to_bytes(
            svg_string=markup,
            background="#ffffff",
            dpi=96,
            languages=["en", "en-US"],
            skip_system_fonts=True,
            font_dirs=[FONTS] if "<text" in markup else None,
            font_family=SERIF,
            serif_family=SERIF,
            sans_serif_family=SANS,
            cursive_family=SANS,
            fantasy_family=SANS,
            monospace_family=MONO,
        )
    except MemoryError:
        return OUT_OF_MEMORY, b""
    except BaseException as error:  # a Rust panic is not an Exception
        return FAILED, str(error).encode(errors="replace")


def arm(first_try: float, cpu: float, deadline: float) -> None:
    """Start the limits, or with zeros stop them."""
    signal.setitimer(signal.ITIMER_VIRTUAL, first_try)  # writes SLOW to the parent, as the wake-up byte
    signal.setitimer(signal.ITIMER_PROF, cpu)  # kills
    signal.setitimer(signal.ITIMER_REAL, deadline)  # kills
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC if cpu else 0)  # SIGIO kills when the parent's end closes


def serve(memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "darwin":  # which refuses the limit
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    for fatal in (signal.SIGPROF, signal.SIGALRM, signal.SIGIO):
        signal.signal(fatal, signal.SIG_DFL)
    signal.signal(signal.SIGVTALRM, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.set_blocking(1, False)
    signal.set_wakeup_fd(1)
    os.set_blocking(1, True)
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    while header := sys.stdin.buffer.read(REQUEST.size):
        first_try, cpu, deadline, length = REQUEST.unpack(header)
        markup = sys.stdin.buffer.read(length).decode()
        arm(first_try, cpu, deadline)
        if select.select([0], [], [], 0)[0]:  # the parent went just before
            return
        status, body = draw(markup)
        arm(0, 0, 0)
        sys.stdout.buffer.write(status + LENGTH.pack(len(body)) + body)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    import resvg_py  # noqa: F401  # a broken installation must fail here, not as a fault of some drawing

    serve(int(sys.argv[2]))

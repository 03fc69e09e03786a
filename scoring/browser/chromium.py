"""Find Chromium and start it with no way out to the network."""

import asyncio
import logging
import os
import resource
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path
from playwright.async_api import Browser, Error, Playwright, async_playwright

from scoring.browser.confinement import Confinement, can_confine
from scoring.browser.errors import JudgeFault
from scoring.browser.gateway import Gateway
from scoring.browser.sandbox import apparmor_hint

logger = logging.getLogger(__name__)

SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
# Chrome is first because on Ubuntu the others are a snap, which cannot read our temporary folders.
BROWSERS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"]
MAC_APPS = ["Google Chrome", "Chromium", "Google Chrome for Testing"]
MAC_FOLDERS = ["/Applications", "~/Applications"]
# Pages are untrusted, and may run without Chromium's sandbox, so the worker's keys and passwords stay behind.
PASSED_ON = ("PATH", "HOME", "TMPDIR", "LANG", "LC_", "TZ", "XDG_", "FONTCONFIG_", "LD_LIBRARY_PATH", "CHROME_")
NOT_ISOLATED = (
    "Neither Chromium's own sandbox nor bubblewrap can start here, and production runs no model's page without one. "
    "Allow user namespaces, then run as an ordinary user or `apt install bubblewrap`."
)
PAGE_BYTES = 2 * 1024**3
FLAGS = [
    # The shell obeys the first of these two and full Chromium the second. Without them STUN gets out.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
    "--js-flags=--max-old-space-size=256",
    "--disable-partial-raster",
    "--disable-smooth-scrolling",
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Fewer processes make a fresh page cheaper. Each context still has a renderer of its own.
    "--in-process-gpu",
    "--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2",
    "--disable-site-isolation-trials",
]


class BrowserMissing(Exception):
    def __init__(self) -> None:
        named = os.environ.get("PELICAT_CHROMIUM")
        cause = f"PELICAT_CHROMIUM is {named}, which is not a program." if named else "Chromium was not found."
        super().__init__(
            f"{cause} Install it with `playwright install --with-deps chromium-headless-shell` "
            "(on Debian, `apt install chromium-headless-shell` will do), or set PELICAT_CHROMIUM to its path."
        )


def find_chromium() -> str | None:
    if named := os.environ.get("PELICAT_CHROMIUM"):
        return shutil.which(named)
    downloads = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or user_cache_path("ms-playwright"))

    def downloaded(pattern: str) -> list[str]:
        return sorted(map(str, downloads.glob(pattern)), reverse=True)

    # A headless shell comes first: it opens a page in about half the time.
    candidates = SHELLS + downloaded("chromium_headless_shell-*/*/*headless[-_]shell")
    candidates += BROWSERS + downloaded("chromium-*/*/chrome") + downloaded("chromium-*/*/*.app/Contents/MacOS/*")
    for folder in MAC_FOLDERS:
        candidates += [os.path.expanduser(f"{folder}/{app}.app/Contents/MacOS/{app}") for app in MAC_APPS]
    return next(filter(None, map(shutil.which, candidates)), None)


def isolation_problem(program: str) -> str | None:
    """Why a model's scripts must not run here. Only production insists on a sandbox."""
    if _in_production() and not (can_confine(program) or _has_own_sandbox(program)):
        return f"{NOT_ISOLATED} {apparmor_hint()}".strip()
    return None


@asynccontextmanager
async def launch(gateway: Gateway | None = None) -> AsyncIterator[Browser]:
    """A browser that resolves no name or address, except `*.localhost` to the gateway if one is given.

    Without a gateway, it is for pages whose scripts are turned off.
    """
    program = find_chromium()
    if program is None:
        raise BrowserMissing
    mapping = f"MAP *.localhost:80 127.0.0.1:{gateway.port}, " if gateway else ""
    flags = [*FLAGS, f"--host-resolver-rules={mapping}MAP * ~NOTFOUND"]
    options: dict[str, Any] = {"args": flags, "env": _bare_environment()}
    async with async_playwright() as playwright, AsyncExitStack() as stack:
        confinement = None
        browser = await _start_in_own_sandbox(playwright, program, options)
        if browser is None:
            if await asyncio.to_thread(can_confine, program):
                folder = gateway.folder if gateway else Path(stack.enter_context(TemporaryDirectory(prefix="pelicat-")))
                confinement = stack.enter_context(closing(Confinement(program, folder, gateway.port if gateway else 0)))
            elif gateway and _in_production():
                raise JudgeFault(NOT_ISOLATED)
            else:
                logger.warning("Chromium runs without a sandbox or bubblewrap here. %s", apparmor_hint())
            executable = confinement.launcher if confinement else program
            browser = await playwright.chromium.launch(executable_path=executable, **options)
        stack.push_async_callback(browser.close)
        if confinement and gateway:
            await gateway.also_serve(confinement.listener())
        if sys.platform == "linux":
            _cap_memory(confinement.pid if confinement else await _pid_of(browser))
        yield browser


def _in_production() -> bool:
    # Read here, since the judge also runs without Django.
    return os.environ.get("PELICAT_ENV", "").strip() == "production"


def _bare_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}


@cache
def _has_own_sandbox(program: str) -> bool:
    with TemporaryDirectory(prefix="pelicat-", ignore_cleanup_errors=True) as profile:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        command = [program, "--headless", offline, f"--user-data-dir={profile}", "--dump-dom", "about:blank"]
        try:
            return subprocess.run(command, env=_bare_environment(), capture_output=True, timeout=120).returncode == 0
        except subprocess.TimeoutExpired:
            return False


async def _start_in_own_sandbox(playwright: Playwright, program: str, options: dict[str, Any]) -> Browser | None:
    """None for root, and in containers that forbid user namespaces."""
    if os.geteuid() == 0:
        return None
    try:
        return await playwright.chromium.launch(executable_path=program, chromium_sandbox=True, **options)
    except Error as error:
        if "sandbox" not in error.message.lower():
            raise
        return None


async def _pid_of(browser: Browser) -> int:
    session = await browser.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    return next(int(process["id"]) for process in processes if process["type"] == "browser")


def _cap_memory(pid: int) -> None:
    """V8's heap limit misses typed arrays. Renderers fork from a zygote, so they inherit a limit that is set on it."""
    group = os.getpgid(pid)
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # Other processes come and go.
            if os.getpgid(int(folder.name)) == group and b"--type=zygote" in (folder / "cmdline").read_bytes():
                resource.prlimit(int(folder.name), resource.RLIMIT_DATA, (PAGE_BYTES, PAGE_BYTES))

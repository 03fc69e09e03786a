"""Find Chromium and start it with no way out to the network."""

import logging
import os
import resource
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from playwright.async_api import Browser, Error, Playwright, async_playwright

from scoring.browser.sandbox import apparmor_hint

logger = logging.getLogger(__name__)

SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
# Chrome is first because on Ubuntu the others are a snap, which cannot read our temporary folders.
BROWSERS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"]
MAC_APPS = ["Google Chrome", "Chromium", "Google Chrome for Testing"]
MAC_FOLDERS = ["/Applications", "~/Applications"]
# Pages are untrusted, and may run without Chromium's sandbox, so the worker's keys and passwords stay behind.
PASSED_ON = ("PATH", "HOME", "TMPDIR", "LANG", "LC_", "TZ", "XDG_", "FONTCONFIG_", "LD_LIBRARY_PATH", "CHROME_")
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


@asynccontextmanager
async def launch(gateway_port: int | None = None) -> AsyncIterator[Browser]:
    """A browser that resolves no name or address, except `*.localhost` to `gateway_port` if one is given."""
    program = find_chromium()
    if program is None:
        raise BrowserMissing
    gateway = f"MAP *.localhost:80 127.0.0.1:{gateway_port}, " if gateway_port else ""
    async with async_playwright() as playwright:
        browser = await _start(playwright, program, [*FLAGS, f"--host-resolver-rules={gateway}MAP * ~NOTFOUND"])
        try:
            await _cap_memory(browser)
            yield browser
        finally:
            await browser.close()


async def _start(playwright: Playwright, program: str, flags: list[str]) -> Browser:
    env: dict[str, Any] = {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}
    # Chromium's own sandbox refuses root, and containers that forbid user namespaces.
    if os.geteuid() != 0:
        try:
            return await playwright.chromium.launch(executable_path=program, args=flags, env=env, chromium_sandbox=True)
        except Error as error:
            if "sandbox" not in error.message.lower():
                raise
            logger.warning("Chromium's own sandbox cannot start here, so it runs without. %s", apparmor_hint())
    return await playwright.chromium.launch(executable_path=program, args=flags, env=env)


async def _cap_memory(browser: Browser) -> None:
    """V8's heap limit misses typed arrays. Renderers fork from a zygote, so they inherit a limit that is set on it."""
    if sys.platform != "linux":
        return
    session = await browser.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    group = os.getpgid(next(process["id"] for process in processes if process["type"] == "browser"))
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # Other processes come and go.
            if os.getpgid(int(folder.name)) == group and b"--type=zygote" in (folder / "cmdline").read_bytes():
                resource.prlimit(int(folder.name), resource.RLIMIT_DATA, (PAGE_BYTES, PAGE_BYTES))

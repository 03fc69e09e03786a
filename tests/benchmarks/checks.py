"""Checks per second: the judge against the usual Playwright pattern, on the same checks.

The usual pattern is pytest-playwright's: the sync API, one browser, a new context for each check, locator clicks, one
check at a time. It has no paused clock, seeded randomness or deadline; the judge pays for all three. Both use the same
Chromium and flags, and neither is timed while its browser starts. Rounds alternate, and the median ratio counts.
"""

import argparse
import asyncio
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median

from playwright.sync_api import expect, sync_playwright

from scoring.browser.checks import check
from scoring.browser.chromium import FLAGS, find_chromium
from scoring.browser.judge import open_judge
from tests.scoring.browser.support import make_task, page

TARGET = 2.5
# Clicks and key presses in one check, which then reads one value. The target applies to the typical one.
SIZES = {"short": (2, 1), "typical": (6, 3), "long": (20, 10)}
SOURCE = page("""
<style>button { padding: 12px 24px; font: 18px sans-serif } button:hover { background: gold }</style>
<button data-testid="one" onclick="add(1)">Add 1</button> <button data-testid="ten" onclick="add(10)">Add 10</button>
<p data-testid="total">0</p>
<script>
  const total = document.querySelector("p"), add = amount => total.textContent = +total.textContent + amount;
  addEventListener("keydown", event => event.key === "ArrowUp" && add(100));
</script>""")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(SOURCE.encode())

    def log_message(self, *args):
        pass


def usual(url, buttons, presses, total, count):
    def one_check():
        with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            tab = context.new_page()
            tab.goto(url)
            for button in buttons:
                tab.get_by_test_id(button).click()
            for _ in range(presses):
                tab.keyboard.press("ArrowUp")
            expect(tab.get_by_test_id("total")).to_have_text(total)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        one_check()
        start = time.perf_counter()
        for _ in range(count):
            one_check()
        return count / (time.perf_counter() - start)


async def ours(buttons, presses, total, count):
    @check
    async def one_check(ui):
        for button in buttons:
            await ui.click(button)
        await ui.press("ArrowUp", times=presses)
        await ui.text("total").equals(total)

    async with open_judge() as judge:
        await judge.judge(make_task(one_check), SOURCE, probe=False)
        start = time.perf_counter()
        judgement = await judge.judge(make_task(*[one_check] * count), SOURCE, probe=False)
        assert judgement.specified == 1
        return count / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--checks", type=int, default=20, help="checks in each round")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    options = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, ratios = f"http://127.0.0.1:{server.server_port}/", {}
    print("check    clicks  keys  usual/s  judge/s  ratio (range)")
    for size in options.sizes:
        clicks, presses = SIZES[size]
        work = (["one", "ten"] * (clicks // 2), presses, str(clicks // 2 * 11 + presses * 100), options.checks)
        rounds = [(usual(url, *work), asyncio.run(ours(*work))) for _ in range(options.rounds)]
        each = [judge / baseline for baseline, judge in rounds]
        ratios[size] = median(each)
        speeds = "".join(f"{median(column):9.1f}" for column in zip(*rounds, strict=True))
        print(f"{size:<8} {clicks:6} {presses:5}{speeds}  {ratios[size]:5.2f} ({min(each):.2f} to {max(each):.2f})")
    if "typical" in ratios:
        met = ratios["typical"] >= TARGET
        print(f"Target: {TARGET} times on the typical check. {'Met' if met else 'Missed'}.")
        sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()

import pytest

from tests.scoring.browser.support import page

COUNTER = page("""
    <button data-testid="send">Send</button> <p data-testid="reply">none</p> <p data-testid="saved"></p>
    <script>
      const [button, reply, saved] = document.querySelectorAll("[data-testid]");
      saved.textContent = localStorage.getItem("saved");
      button.onclick = async () => {
        localStorage.setItem("saved", "sent");
        const response = await fetch("/", { method: "POST", body: "ab" }).catch(() => null);
        reply.textContent = !response ? "failed" : response.ok ? await response.text() : response.status;
      };
    </script>
""")
SERVER = f"""
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

received = []

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write({COUNTER.encode()!r} if self.path == "/" and self.command == "GET" else b"".join(received))

    def do_POST(self):
        received.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()

ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


@pytest.mark.parametrize(
    ("fate", "at_first", "in_the_end"),
    [
        ("works", ("ab", "ab"), ("ab", "ab")),
        ("down", ("failed", ""), ("failed", "")),
        ("late request", ("failed", ""), ("failed", "ab")),
        ("lost reply", ("failed", "ab"), ("failed", "ab")),
        ("late reply", ("none", "ab"), ("ab", "ab")),
        ("proxy error", ("502", "ab"), ("502", "ab")),
    ],
)
def test_what_the_page_and_the_server_get(bench, sandbox, fate, at_first, in_the_end):
    @bench.passes(SERVER, kind="fullstack")
    async def steps(ui):
        async def expect_got(shown, received):
            await ui.text("reply").equals(shown)
            assert (await ui.request("GET", "/received")).text == received

        line = await ui.connection()
        await line.set(writes=fate)
        await ui.click("send")
        await line.until(writes=1)
        await expect_got(*at_first)
        await line.catch_up()
        await expect_got(*in_the_end)


def test_tabs_share_their_storage_and_connection(bench, sandbox):
    @bench.passes(SERVER, kind="fullstack")
    async def steps(ui):
        await (await ui.connection()).set("down")
        await ui.open_with({"saved": "old"})
        tab = await ui.another_tab()
        await tab.text("saved").equals("old")
        await tab.click("send")
        await tab.text("reply").equals("failed")

"""Neither a page nor a server reaches anything but what it is given. The listeners here are the test's own."""

import asyncio
import json
import select
import socket
import textwrap
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from playwright.async_api import Error

from scoring.browser import chromium
from scoring.browser.checks import check, expect, together
from scoring.browser.errors import JudgeFault
from scoring.browser.judge import missing_tools, open_judge
from tests.scoring.browser.support import make_task, page


class Listener:
    def __init__(self):
        self.tcp, self.udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", 0))
        self.port, self.udp_port = self.tcp.getsockname()[1], self.udp.getsockname()[1]

    @property
    def reached(self):
        return bool(select.select([self.tcp, self.udp], [], [], 0)[0])


@pytest.fixture
def listener():
    listener = Listener()
    with listener.tcp, listener.udp:
        yield listener
        assert not listener.reached
        with socket.create_connection(("127.0.0.1", listener.port)):
            assert select.select([listener.tcp], [], [], 30)[0], "The listener would not have noticed."


def server(answer):
    """A server whose reply to every request is the value of `answer()`."""
    return f"""
import json, os, socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

def answer(request):
{textwrap.indent(textwrap.dedent(answer), "    ")}

def allowed(action):
    try:
        action()
    except (OSError, MemoryError):
        return False
    return True

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = answer(self)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        if self.path.startswith("/login/"):
            self.send_header("Set-Cookie", "user=" + self.path[7:] + "; Path=/; HttpOnly")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body.encode())
    do_POST = do_GET

ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


def reaching_page(listener):
    return page(f"""<p data-testid="out"></p><script>
      const tries = ["127.0.0.1", "localhost", "other.localhost", location.hostname].flatMap(name => {{
        const host = name + ":{listener.port}";
        navigator.sendBeacon(`http://${{host}}/`);
        return [
          fetch(`http://${{host}}/`, {{ mode: "no-cors" }}),
          new Promise(done => Object.assign(new Image(), {{ onerror: done, src: `http://${{host}}/` }})),
          new Promise(done => new WebSocket(`ws://${{host}}/`).onerror = done),
        ];
      }});
      const peer = new RTCPeerConnection({{ iceServers: [
        {{ urls: "stun:127.0.0.1:{listener.udp_port}" }},
        {{ urls: "turn:127.0.0.1:{listener.port}?transport=tcp", username: "a", credential: "b" }},
      ] }});
      peer.createDataChannel("");
      tries.push(peer.setLocalDescription());
      Promise.allSettled(tries).then(() => document.querySelector("p").textContent = "tried");
    </script>""")


@check
async def has_tried(ui):
    await ui.text("out").within(30).equals("tried")
    await asyncio.sleep(0.5)


def test_a_page_cannot_reach_another_listener(bench, listener):
    judgement = bench.run(reaching_page(listener), has_tried)
    assert judgement.specified == 1
    assert not judgement.gates[2].passed


def test_nor_can_a_servers_page_which_has_no_content_policy(bench, sandbox, listener):
    judgement = bench.run(server(f"return {reaching_page(listener)!r}"), has_tried, kind="fullstack")
    assert judgement.specified == 1
    assert not judgement.gates[2].passed


@pytest.mark.parametrize("kind", ["html", "fullstack"])
def test_an_external_reference_costs_the_strict_pass_and_no_more(bench, sandbox, listener, kind):
    address = f"http://127.0.0.1:{listener.port}"
    references = [f'<link rel="stylesheet" href="{address}/font.css">', f'<script src="{address}/a.js"></script>']
    if kind == "html":
        references.append('<script src="app.js"></script>')
    for reference in references:
        source = page(f"{reference}<p>Hello</p>")
        judgement = bench.run(source if kind == "html" else server(f"return {source!r}"), kind=kind, probe=True)
        assert (judgement.specified, judgement.implicit, judgement.strict) == (1, 1, False), reference


def test_a_server_has_no_network_files_secrets_or_endless_memory(bench, sandbox, listener, monkeypatch):
    monkeypatch.setenv("PELICAT_TEST_SECRET", "hush")
    source = server(f"""
        return json.dumps({{
            "connect": allowed(lambda: socket.create_connection(("127.0.0.1", {listener.port}))),
            "read": allowed(lambda: open({__file__!r})),
            "write beside the app": allowed(lambda: open("/app/note", "w")),
            "write data": allowed(lambda: open(os.environ["DATA_DIR"] + "/note", "w")),
            "hog": allowed(lambda: bytearray(2**31)),
            "secret": "PELICAT_TEST_SECRET" in os.environ,
            "root": os.getuid() == 0,
        }})""")

    @bench.passes(source, kind="fullstack")
    async def steps(ui):
        allowed = [name for name, worked in json.loads((await ui.request("GET", "/")).text).items() if worked]
        expect(allowed, "what the server may do").equals(["write data"])


def test_no_process_outlives_its_check(bench, sandbox):
    inside = []

    @bench.passes(server("return 'hello'"), kind="fullstack")
    async def steps(ui):
        inside.extend(psutil.Process(ui._tab.visit.server.process.pid).children(recursive=True))

    assert inside
    psutil.wait_procs(inside, timeout=0.5)
    for process in inside:
        assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE or not process.wait(30)


def test_users_have_their_own_cookies(bench, sandbox):
    @bench.passes(server("""return f'<p data-testid="who">{request.headers["Cookie"]}</p>'"""), kind="fullstack")
    async def steps(ui):
        other, client = await ui.another_browser("/login/bo"), ui.client()
        await together(ui.request("GET", "/login/al"), client.request("GET", "/login/cy"))
        await ui.restart_server()
        await ui.reload()
        await ui.text("who").equals("user=al")
        for user, name in [(other, "bo"), (client, "cy")] * 10:
            # The server never reads this body, and its reply must arrive all the same.
            expect((await user.request("POST", "/", content="x" * 999)).text, "the reply").contains(f"user={name}")


def test_a_request_can_expect_its_status(bench, sandbox):
    @check
    async def steps(ui):
        await ui.request("GET", "/", status=200)
        await ui.request("POST", "/", json={"seats": 2}, status=409)

    result = bench.run(server("return 'booked'"), steps, kind="fullstack").checks[0]
    assert (result.what, result.expected, result.seen) == ("POST / with {'seats': 2}", "status 409", "200 'booked'")


def test_forms_that_navigate_are_waited_for(bench, sandbox):
    source = server("""
        import time
        time.sleep(0.3 * (request.command == "POST"))
        return f'<form method="post"><button data-testid="go">{request.command}</button></form>'""")

    @bench.passes(source, kind="fullstack")
    async def steps(ui):
        await ui.click("go")
        expect(await ui.text("go"), "the page").equals("POST")


def test_a_reply_that_the_page_never_reads_is_still_an_answer(bench, sandbox):
    button = """<button data-testid="go" onclick="fetch('/').then(reply => textContent = (kept = reply).status)">Go"""

    @bench.passes(server(f"return {button!r}"), kind="fullstack")
    async def steps(ui):
        await ui.click("go")
        expect(await ui.text("go"), "the button").equals("200")


@pytest.mark.slow
def test_a_server_that_never_answers_fails_the_check(bench, sandbox):
    source = server("""
        import time
        time.sleep(9999 * (request.command == "POST"))
        return '<form method="post"><button data-testid="go">Go</button></form>'""")

    async def submits(ui):
        await ui.click("go")

    assert "an answer to POST /" in bench.run(source, check(submits), kind="fullstack").checks[0].expected


def test_a_server_that_exits_fails_to_load_with_its_last_words(bench, sandbox):
    judgement = bench.run("raise ValueError('no such table')", kind="fullstack", probe=True)
    assert (judgement.specified, judgement.implicit) == (0, 0)
    assert "ValueError: no such table" in judgement.gates[0].detail
    assert "presentation" not in judgement.screenshots


def test_without_bubblewrap_nothing_runs(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install bubblewrap" in missing_tools("fullstack")
    with pytest.raises(JudgeFault, match="bubblewrap"):
        bench.run(f"open({str(tmp_path / 'ran')!r}, 'w')", kind="fullstack")
    assert not (tmp_path / "ran").exists()


def test_without_its_own_sandbox_the_browser_is_confined(sandbox, listener, tmp_path, monkeypatch):
    async def no_sandbox(*arguments):
        return None

    monkeypatch.setattr(chromium, "_start_in_own_sandbox", no_sandbox)
    # Without these flags, only bubblewrap keeps WebRTC from the listener.
    monkeypatch.setattr(chromium, "FLAGS", ["--no-proxy-server"])
    monkeypatch.setenv("PELICAT_TEST_SECRET", "hush")
    (tmp_path / "private.txt").write_text("hush")

    async def look():
        before = set(psutil.Process().children(recursive=True))
        async with open_judge() as judge:
            started = set(psutil.Process().children(recursive=True)) - before
            browsers = [process for process in started if "chrom" in process.name()]
            assert browsers and not any("PELICAT_TEST_SECRET" in process.environ() for process in browsers)
            assert (await judge.judge(make_task(has_tried), reaching_page(listener), probe=False)).specified == 1
            tab = await judge.browser.new_page()
            with pytest.raises(Error, match="ERR_FILE_NOT_FOUND"):
                await tab.goto((tmp_path / "private.txt").as_uri(), timeout=0)

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, look()).result()


def test_production_judges_nothing_without_a_sandbox(bench, monkeypatch):
    async def no_sandbox(*arguments):
        return None

    monkeypatch.setattr(chromium, "_start_in_own_sandbox", no_sandbox)
    monkeypatch.setattr(chromium, "_has_own_sandbox", lambda program: False)
    monkeypatch.setattr(chromium, "can_confine", lambda program: False)
    assert missing_tools("html") is None
    monkeypatch.setenv("PELICAT_ENV", "production")
    assert "Allow user namespaces" in missing_tools("html")
    with pytest.raises(JudgeFault, match="Allow user namespaces"):
        bench.wait(open_judge().__aenter__())


def test_a_missing_browser_is_named(monkeypatch):
    monkeypatch.setenv("PELICAT_CHROMIUM", "/no/such/program")
    assert "/no/such/program" in missing_tools("html")
    assert "apt install chromium" in missing_tools("html")

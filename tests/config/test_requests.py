"""What a real server does with slow and odd requests."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from config import gateway
from tests.support.drawings import PELICAN
from tests.support.site import Site

FORM = "--x\r\nContent-Disposition: form-data; name=svg{}\r\n\r\n" + PELICAN + "+2AA-\r\n--x--\r\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    production = {"PELICAT_ENV": "production", "SECRET_KEY": "k" * 50, "PELICAT_TRUSTED_PROXIES": "1"}
    with Site(tmp_path_factory.mktemp("served"), **production, PELICAT_UPLOAD_RATE="999/h") as site:
        # With no worker, the provider is never called.
        site.env |= {"PELICAT_URL": site.url, "PELICAT_PROVIDER_URL": f"{site.url}/v1"}
        site.serve_without_workers()
        yield site
        assert "Traceback" not in site.log.read_text()


def stalled_upload(site, length=400_000):
    client = socket.create_connection(("127.0.0.1", site.port), timeout=gateway.BODY_SECONDS + 60)
    head = "POST /upload/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: multipart/form-data; boundary=x\r\n"
    client.sendall(f"{head}Content-Length: {length}\r\n\r\n--x".encode())
    return client


def test_stalled_uploads_leave_pages_and_other_uploads_alone(served):
    with ExitStack() as stack:
        for _ in range(500):
            stack.enter_context(stalled_upload(served))
        assert served.http.get("/privacy/", timeout=15).status_code == 200
        assert served.http.get("/healthz", timeout=15).json()["database"] == "ok"
        assert served.upload(PELICAN, judge="false").status_code == 202


@pytest.mark.slow
def test_a_body_has_a_deadline(served):
    with stalled_upload(served, length=1000) as client:
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize("client", ["reads", "stalls", "leaves"])
def test_a_long_stream_is_sent_whole_or_stopped(monkeypatch, client):
    monkeypatch.setattr(gateway, "PART_BYTES", 10)
    monkeypatch.setattr(gateway, "PART_SECONDS", 0.1 if client == "stalls" else 60)
    made, sent = [], []

    def application(environ, start_response):
        start_response("200 OK", [])
        for number in range(100):
            made.append(number)
            yield b"0123456789"

    async def receive():
        await asyncio.sleep(0 if client == "leaves" else 600)
        return {"type": "http.disconnect"}

    async def send(message):
        await asyncio.sleep(600 if client == "stalls" else 0)
        sent.append(message.get("body", b""))

    async def respond():
        with ThreadPoolExecutor(1) as threads:
            await gateway.Response(receive, send).run(application, {}, threads)

    asyncio.run(respond())
    assert b"".join(sent) == b"0123456789" * 100 if client == "reads" else len(made) < 10


def test_production_listens_on_loopback(served):
    processes = psutil.Process(served.server.pid).children()
    sockets = [found for process in processes for found in process.net_connections() if found.status == "LISTEN"]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}


def test_restore_refuses_to_run_under_a_site_without_workers(served):
    assert served.run("backup", "site.zip").returncode == 0
    assert "site is running" in served.run("restore", "site.zip", "--replace").stderr


@pytest.mark.parametrize("path", ["/upload/", "/api/v1/submissions", "/admin/login/"])
@pytest.mark.parametrize("charset", ["utf-7", "hex", "idna", "utf-16", "unicode_escape", "undefined", "nonsense"])
def test_an_odd_charset_is_no_server_error(served, path, charset):
    multipart = "multipart/form-data; boundary=x"
    for kind, body in [
        (f"{multipart}; charset={charset}", FORM.format("")),
        (f"{multipart}; charset*={charset}''%ff", FORM.format("")),
        (multipart, FORM.format(f"\r\nContent-Type: text/plain; charset={charset}")),
        (multipart, FORM.format(f"; filename*={charset}''%2B2AA-%ff")),
        (f"application/x-www-form-urlencoded; charset={charset}", "svg=%ff%2B2AA-"),
        (f"application/json; charset={charset}", "{}"),
    ]:
        headers = {"Content-Type": kind}
        assert served.http.post(path, content=body, headers=headers).status_code < 500, kind
        assert served.http.get(f"{path}?a=%ff", headers=headers).status_code < 500, kind


def test_paths_that_are_not_text_are_not_found(served):
    assert [served.http.get(path).status_code for path in ("/%ff", "/é", "/static/%00")] == [404] * 3

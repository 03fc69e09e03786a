"""A preview in an ordinary browser reaches nothing. The listeners are the test's own."""

import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scoring.browser.policy import preview_document, preview_headers


def reaching(port):
    peer = f"""<script>
      const peer = new RTCPeerConnection({{ iceServers: [{{ urls: 'stun:127.0.0.1:{port}' }}] }});
      peer.createDataChannel('');
      peer.setLocalDescription();
    </script>"""
    return {
        "webrtc": peer,
        "nested": f'<iframe srcdoc="{peer}"></iframe>',
        "prefetch": f'<script type="speculationrules">{{"prefetch": [{{"urls": ["http://127.0.0.1:{port}/"]}}]}}</script>',
    }


def is_reached(browser, way, *, script, header, seconds):
    kind = socket.SOCK_STREAM if way == "prefetch" else socket.SOCK_DGRAM
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        source = f"<!doctype html><html><body>{reaching(listener.getsockname()[1])[way]}</body></html>"

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                for name, value in preview_headers("html").items():
                    if header or name != "Connection-Allowlist":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write((preview_document(source, "html") if script else source).encode())

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, browser.new_context() as context:
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            context.new_page().goto(f"http://127.0.0.1:{server.server_port}/", timeout=0)
            reached = bool(select.select([listener], [], [], seconds)[0])
            server.shutdown()
            return reached


@pytest.mark.parametrize("way", ["webrtc", "nested", "prefetch"])
def test_the_header_and_the_script_each_stop_it(browser, way):
    if not is_reached(browser, way, script=False, header=False, seconds=10):
        pytest.skip("This browser does not reach the listener even when nothing stops it.")
    assert not is_reached(browser, way, script=True, header=False, seconds=0.7)
    if int(browser.version.partition(".")[0]) >= 152:
        # The header alone stops a nested frame by ending the whole page.
        assert not is_reached(browser, way, script=way == "nested", header=True, seconds=0.7)

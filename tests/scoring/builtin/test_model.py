import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from PIL import Image

from scoring.builtin import weights as model
from scoring.builtin.encoder import Encoder
from scoring.builtin.fitting.testing import agreement
from scoring.builtin.heads import head_for
from scoring.suite import suites
from tests.support.drawings import PELICAN
from tests.support.site import Site


def test_the_forward_pass_gives_what_transformers_does(weights):
    """The reference is the class token and the mean patch token from transformers 5.27.1, in 32-bit floats."""
    reference = np.array(json.loads(Path(__file__).with_name("reference_features.json").read_text()))
    y, x = np.mgrid[:224, :224]
    image = Image.fromarray(np.dstack([x, y, (x // 16 + y // 16) % 2 * 255]).astype("uint8"))
    *_, tokens = Encoder(model.find(), 224).layers(image)
    features = np.concatenate([tokens[0], tokens[1:].mean(axis=0)])
    assert np.abs(features - reference).max() < 0.03 * reference.std()


def test_other_weights_are_refused(tmp_path, monkeypatch):
    (tmp_path / model.FILE).write_bytes(b"cut short")
    monkeypatch.setenv("PELICAT_MODEL_DIR", str(tmp_path))
    with pytest.raises(model.NoWeights, match="is damaged"):
        model.fetch()


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.headers.get("Authorization")))
        self.send_response(200 if self.server.file else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", model.SHA256)
        self.send_header("Content-Length", str(os.path.getsize(self.server.file)) if self.server.file else "0")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.file.read_bytes() if self.server.file else b"")

    def log_message(self, *args):
        pass


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.file = [], None
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_weights_download_once_and_the_mock_says_why_it_stands_in(hub, weights_folder, tmp_path):
    (tmp_path / "pelican.svg").write_text(PELICAN)
    cache = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0"}
    address = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": "private"}
    with Site(tmp_path, PELICAT_MODEL_DIR="", **cache, **address) as site:
        done = site.run("score", "pelican.svg", "--json")
        assert json.loads(done.stdout)["judge"] == "mock"
        assert "could not be downloaded" in done.stderr and "PELICAT_MODEL_DIR" in done.stderr

        hub.file = weights_folder / model.FILE
        first = site.run("score", "pelican.svg", "--json")
        asked = len(hub.requests)
        second = site.run("score", "pelican.svg", "--json")
    assert json.loads(first.stdout)["judge"] == "builtin" and "Downloading" in first.stderr
    assert (second.stdout, second.stderr, len(hub.requests)) == (first.stdout, "", asked)
    assert {token for _, token in hub.requests} == {None}


def test_a_head_serves_only_the_tasks_and_rubric_that_it_was_fitted_for():
    cats = suites()["cats"]
    other_task = cats.tasks[0].model_copy(update={"id": "tower"})
    assert head_for(cats.model_copy(update={"id": "imported", "tasks": cats.tasks[:2]})) is head_for(cats)
    assert head_for(cats.model_copy(update={"tasks": (other_task,)})) is None
    assert head_for(suites()["riders"]) is None


def test_rank_correlation_shares_ties():
    pairs = list(zip([1, 2, 3, 4, 5], [5, 6, 7, 8, 7], strict=True))
    assert agreement(pairs) == {"count": 5, "spearman": 0.821, "mean_error": 3.6}

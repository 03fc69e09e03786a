"""Pelicat as real processes, with a data folder and a database of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

from tests.support.drawings import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s: {condition}"
        time.sleep(pause)
    return value


class Site:
    """With DATABASE_URL set, it makes a new database on that server; otherwise it uses SQLite."""

    def __init__(self, folder, provider_url=None, command=(sys.executable, str(ROOT / "manage.py")), **env):
        self.folder, self.command, self.processes = Path(folder), list(command), []
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "site.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60)
        own = ("PELICAT_", "OPENROUTER_", "DJANGO_", "REDIS_URL", "SECRET_KEY")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(own) or k == "PELICAT_CHROMIUM"}
        self.env["PELICAT_MODEL_DIR"] = str(self.folder)
        self.env |= {"PELICAT_DATA": str(self.folder / "data"), "PELICAT_PROVIDER_URL": provider_url or "", **env}
        self.server_url, self.database = self.env.get("DATABASE_URL"), f"site_{uuid.uuid4().hex}"
        if self.server_url:
            self.sql(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(self.server_url)._replace(path=f"/{self.database}").geturl()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.close()
        self.stop()
        if self.server_url:
            self.sql(f"DROP DATABASE {self.database} WITH (FORCE)")

    def sql(self, statement):
        with psycopg.connect(self.server_url, autocommit=True) as connection:
            connection.execute(statement)

    def run(self, *arguments, **options):
        """Run a command to its end."""
        command = [*self.command, *map(str, arguments)]
        options = {"input": "", "timeout": 900, **options}
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, **options)

    def shell(self, code):
        """Run Python against the site's database, and return what it prints."""
        done = self.run("shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            command = [*self.command, *map(str, arguments)]
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "start_new_session": True}
            self.processes.append(subprocess.Popen(command, env=self.env, cwd=self.folder, **options))
        return self.processes[-1]

    def serve(self, *arguments, demo=False):
        self.server = self.spawn(
            "serve", "--host", "127.0.0.1", "--port", self.port, *arguments, *([] if demo else ["--no-demo"])
        )
        wait_for(self.healthy)
        return self

    def serve_without_workers(self, *arguments):
        self.server = self.spawn("serve", "--no-workers", "--processes", 1, "--port", self.port, *arguments)
        wait_for(lambda: self.healthy() is not None)

    def healthy(self):
        assert self.server.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").status_code == 200

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        for process in self.processes:
            process.wait(60)

    def upload(self, content, **fields):
        return self.http.post("/api/v1/submissions", files={"file": ("drawing.svg", content)}, data=fields)

    def submission(self, public_id):
        return self.http.get(f"/api/v1/submissions/{public_id}").json()

    def finished(self, public_id):
        wait_for(lambda: self.submission(public_id)["status"] in {"scored", "failed"})
        return self.submission(public_id)

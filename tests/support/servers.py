"""Real PostgreSQL, Redis and S3 servers on loopback.

`python -m tests.support.servers COMMAND...` runs a command with DATABASE_URL set to a PostgreSQL of its own.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import boto3
import psycopg
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.site import free_port, wait_for


class Server:
    program = ""
    stop_signal = signal.SIGKILL
    options = {}

    @classmethod
    def find(cls):
        return shutil.which(cls.program)

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="pelicat-server-")), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "server.log"
        with log.open("a") as output:
            command = [self.find(), *map(str, self.arguments())]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output, **self.options)

        def started():
            assert self.process.poll() is None, log.read_text()[-2000:]
            return self.ready()

        wait_for(started, pause=0.2)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    def ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Postgres(Server):
    program = "postgres"
    stop_signal = signal.SIGINT
    # PostgreSQL refuses to run as root.
    options = {"user": "postgres"} if os.geteuid() == 0 else {}

    @classmethod
    def find(cls):
        return super().find() or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/postgres")), default=None)

    @property
    def url(self):
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.options:
            shutil.chown(self.folder, "postgres")
        initdb = [Path(self.find()).with_name("initdb"), "-Atrust", "-Upostgres", "-EUTF8", "--no-locale", "-N", "data"]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self.options)

    def arguments(self):
        return ["-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", self.folder, "-N", 200]

    def ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class UnsyncedPostgres(Postgres):
    """For the test suite. Dropping a database forces a checkpoint, which with fsync stalls every test for minutes."""

    def arguments(self):
        return [*super().arguments(), "-c", "fsync=off"]


class PgBouncer(Server):
    """Transaction pooling in front of a PostgreSQL."""

    program = "pgbouncer"
    options = Postgres.options

    def __init__(self, postgres):
        self.postgres = postgres

    @classmethod
    def find(cls):
        return super().find() or shutil.which("/usr/sbin/pgbouncer")

    @property
    def url(self):
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres?disable_server_side_cursors=true"

    def prepare(self):
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self.postgres.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n"
        )

    def arguments(self):
        return ["pgbouncer.ini"]


class Redis(Server):
    program = "redis-server"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def arguments(self):
        return ["--bind", "127.0.0.1", "--port", self.port, "--save", ""]


class Bucket(Server):
    program = "weed"
    name = "pelicat"

    def prepare(self):
        self.ports = {
            f"-{part}.{kind}": free_port() for part in ("master", "volume", "filer") for kind in ("port", "port.grpc")
        } | {"-s3.port": self.port, "-s3.port.grpc": free_port()}
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret"}
        self.options = {"env": {**os.environ, **keys}}
        endpoint = f"http://127.0.0.1:{self.port}"
        self.env = {
            "PELICAT_BUCKET": self.name,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            **keys,
        }
        self.env["AWS_EC2_METADATA_DISABLED"] = "true"
        config = Config(retries={"max_attempts": 0}, read_timeout=10)
        session = boto3.Session(*keys.values(), region_name="us-east-1")
        self.client = session.client("s3", endpoint_url=endpoint, config=config)

    def arguments(self):
        ports = [f"{flag}={port}" for flag, port in self.ports.items()]
        quiet = ["-master.telemetry=false", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=20"]
        return ["server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", *quiet, *ports]

    def ready(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=self.name)
            return self.client.put_object(Bucket=self.name, Key="ready", Body=b"ready")


if __name__ == "__main__":
    with UnsyncedPostgres() as postgres:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.url}).returncode)

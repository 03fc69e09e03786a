"""The machines, folders and services that people really have."""

import errno
import os
import stat
import subprocess
import sys
import threading
import time

import psycopg
import pytest
from botocore.exceptions import ClientError
from botocore.stub import Stubber
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import get_commands

from config import cli
from config.bucket import BucketStorage
from config.tasks import remove_partial_files
from jobs import supervisor
from scoring.browser import chromium, sandbox
from tests.conftest import require
from tests.support.drawings import ROOT
from tests.support.servers import PgBouncer, Postgres
from tests.support.site import Site


def test_help_names_each_of_our_commands_without_loading_django():
    code = "import sys; from config.cli import main; main(); assert 'django' not in sys.modules"
    said = subprocess.run([sys.executable, "-c", code, "--help"], cwd=ROOT, capture_output=True, text=True, check=True)
    listed = {line.split()[0] for line in said.stdout.splitlines() if line.startswith("  ")}
    ours = {name for name, app in get_commands().items() if (ROOT / app).is_dir()}
    assert listed >= ours - {"qcluster"}


def test_windows_is_pointed_to_wsl(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["pelicat", "serve"])
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="WSL"):
        cli.main()


def test_no_child_is_forked_beside_a_thread(tmp_path, monkeypatch):
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("It forked."))
    try:
        supervisor.start(("os.mkdir", str(tmp_path / "made"))).join(120)
    finally:
        done.set()
    assert (tmp_path / "made").is_dir()


def test_chrome_is_found_where_macos_keeps_it(tmp_path, monkeypatch):
    chrome = tmp_path / "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    chrome.parent.mkdir(parents=True)
    chrome.touch(0o755)
    monkeypatch.delenv("PELICAT_CHROMIUM", raising=False)
    for name in "HOME", "PATH", "PLAYWRIGHT_BROWSERS_PATH":
        monkeypatch.setenv(name, str(tmp_path))
    assert chromium.find_chromium() == str(chrome)


@pytest.mark.parametrize("restricted", [False, True])
def test_apparmor_is_named_where_it_refuses_namespaces(tmp_path, monkeypatch, request, restricted):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "switch").write_text(f"{restricted:d}\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", tmp_path / "switch")
    monkeypatch.setattr(sandbox, "_identity", dict)
    sandbox._trial.cache_clear()
    request.addfinalizer(sandbox._trial.cache_clear)
    assert ("AppArmor" in sandbox.sandbox_problem()) == restricted


def test_a_data_folder_that_existed_keeps_nothing_open_to_others(tmp_path):
    with Site(tmp_path, DATABASE_URL="") as site:
        data = site.folder / "data"
        (data / "files").mkdir(0o755, parents=True)
        for _ in "a new database", "one that an earlier release left open":
            assert site.run("check").returncode == 0
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in data.iterdir()}
            assert modes == {"files": 0o700, "pelicat.sqlite3": 0o600, "secret-key": 0o600}
            (data / "pelicat.sqlite3").chmod(0o644)


def test_a_full_disk_leaves_no_partial_file(tmp_path):
    class TooLarge(ContentFile):
        def chunks(self):
            yield b"The start"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        default_storage.save("ab/abc", TooLarge(b""))
    assert list(tmp_path.glob("files/ab/*")) == []


def test_housekeeping_removes_what_a_killed_writer_left(tmp_path, settings):
    settings.DATA_DIR = tmp_path
    (folder := tmp_path / "files/ab").mkdir(parents=True)
    for name, age in {"old.part": 9000, "new.part": 0, "abc": 9000}.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - age,) * 2)
    remove_partial_files()
    assert {path.name for path in folder.iterdir()} == {"new.part", "abc"}


@pytest.mark.parametrize(("may_read", "error"), [(True, FileNotFoundError), (False, ClientError)])
def test_a_bucket_without_list_rights_still_tells_a_missing_file_from_a_refusal(may_read, error):
    storage = BucketStorage(bucket_name="files", access_key="a", secret_key="b", region_name="us-east-1")
    with Stubber(storage.client) as bucket, pytest.raises(error):
        bucket.add_client_error("get_object", "AccessDenied", http_status_code=403)
        bucket.add_response("put_object", {})
        if may_read:
            bucket.add_response("get_object", {"Body": ContentFile(b"")})
        else:
            bucket.add_client_error("get_object", "AccessDenied", http_status_code=403)
        storage.open("ab/abc.thumbnail")


@pytest.mark.slow
def test_machines_migrate_together_behind_pgbouncer_and_leave_no_lock(tmp_path):
    require(PgBouncer.find() and Postgres.find(), "PgBouncer")
    with Postgres() as postgres, PgBouncer(postgres) as pool, Site(tmp_path, DATABASE_URL="") as site:
        site.env["DATABASE_URL"] = pool.url
        commands = [site.spawn("backup", f"{number}.zip") for number in range(4)]
        assert [command.wait(300) for command in commands] == [0] * 4, site.log.read_text()
        with psycopg.connect(postgres.url) as connection:
            assert connection.execute("SELECT * FROM pg_locks WHERE locktype = 'advisory'").fetchall() == []


@pytest.mark.slow
def test_debug_pages_are_for_a_local_site_that_asks(tmp_path):
    with Site(tmp_path, PELICAT_DEBUG="1") as site:
        site.serve_without_workers("--no-demo")
        assert "URLconf" in site.http.get("/nowhere").text
        site.env["PELICAT_ENV"] = "production"
        assert "PELICAT_DEBUG is not valid" in site.run("check").stderr

"""The site as real processes."""

import json
import signal
import threading

import psutil
import pytest

from tests.support.drawings import PELICAN, ROOT, SHARED, drawing
from tests.support.pages import problems_on
from tests.support.provider import pelican_verdict
from tests.support.replay import replay_provider
from tests.support.site import Site, wait_for


def family(site):
    return psutil.Process(site.server.pid).children(recursive=True)


def all_ended(processes):
    return not any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in processes)


def test_a_visitor_uploads_a_pelican_and_watches_it_get_its_score(site, provider, page):
    may_answer = threading.Event()
    provider.script.append(lambda request: may_answer.wait(120) and pelican_verdict())
    page.goto(site.serve().url)
    page.set_input_files("input[type=file]", ROOT / "submissions/example.svg")
    page.get_by_label("Model").fill("acme/small")
    page.get_by_role("button", name="Score it").click()
    assert page.inner_text("#machine-score") == "20"
    page.wait_for_function("() => document.querySelector('.plate img').naturalWidth === 1024")
    may_answer.set()
    assert page.inner_text("#score") == "70"
    assert problems_on(page) == []
    result = page.url
    page.click("#private-link")
    assert problems_on(page) == []
    page.get_by_label("cannot be undone").check()
    page.get_by_role("button", name="Delete it").click()
    assert page.goto(result).status == 404

    page.goto(f"{site.url}/upload/")
    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "dropped.svg"));
            document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        "<svg>\n<g></svg>",
    )
    page.get_by_role("button", name="Score it").click()
    assert "line 2" in page.get_by_role("alert").inner_text()
    assert problems_on(page) == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_leaves_no_process_behind(site, ending):
    site.serve("--processes", 1)
    assert site.finished(site.upload(PELICAN).json()["id"])["score"] == 70
    children = family(site)
    site.server.send_signal(ending)
    assert site.server.wait(60) == (-ending if ending == signal.SIGKILL else 0)
    wait_for(lambda: all_ended(children), seconds=20)
    log = site.log.read_text()
    assert "createsuperuser" in log and "Traceback" not in log


@pytest.mark.slow
def test_killing_every_worker_mid_verdict_loses_no_upload(site, provider):
    never = threading.Event()
    provider.script.append(lambda request: never.wait(120) and "")
    receipt = site.serve().upload(PELICAN).json()
    wait_for(lambda: provider.requests)
    for process in family(site):
        process.kill()
    wait_for(site.healthy)
    assert site.finished(receipt["id"])["score"] == 70
    never.set()


def test_a_taken_port_is_a_plain_error(site, provider):
    done = site.run("serve", "--port", provider.server_port)
    assert done.returncode == 1 and "--port" in done.stderr and "Traceback" not in done.stderr


def test_a_host_may_be_a_name(site):
    assert "--host" in site.run("serve", "--host", "a..b").stderr
    site.server = site.spawn("serve", "--host", "localhost", "--port", site.port, "--no-demo", "--processes", 1)
    wait_for(site.healthy)


def test_the_first_login_can_be_made_before_the_first_start(site):
    assert (
        "created" in site.run("createsuperuser", "--noinput", "--username", "staff", "--email", "s@example.org").stdout
    )


def test_score_works_in_a_new_data_folder(site, tmp_path):
    (tmp_path / "good.svg").write_text(drawing())
    (tmp_path / "bad.svg").write_text("No drawing today.")
    done = site.run("score", tmp_path / "good.svg", tmp_path / "bad.svg", tmp_path / "missing.svg", "--json")
    good, bad, missing = map(json.loads, done.stdout.splitlines())
    assert (good["status"], good["vision_score"], good["mock"], len(good["checks"])) == ("scored", 50, False, 9)
    assert good["score"] == good["machine_score"] + 50
    assert (bad["status"], missing["status"], done.returncode) == ("refused", "refused", 1)


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="the shared data is absent")
def test_real_pelicans_through_a_faulty_judge(tmp_path):
    with replay_provider("--faults", 0.1) as url, Site(tmp_path, url, PELICAT_UPLOAD_RATE="100/h") as site:
        site.serve()
        replies = [site.upload(path.read_bytes()) for path in sorted(SHARED.glob("data/pelicans/*/*.svg"))]
        refusals = [reply.json()["detail"] for reply in replies if reply.status_code == 422]
        entries = [site.finished(reply.json()["id"]) for reply in replies if reply.status_code == 202]
        # Four files are not XML, but two of those are chat replies around a well-formed drawing.
        assert len(refusals) == 2 and all("line " in refusal for refusal in refusals)
        assert [entry["status"] for entry in entries] == ["scored"] * 63
        (board,) = site.http.get("/api/v1/boards").json()["results"]
        scores = [row["score"] for row in site.http.get(f"/api/v1/boards/{board['slug']}").json()["rows"]]
        assert scores == sorted((entry["score"] for entry in entries if entry["listed"]), reverse=True)[: len(scores)]
        assert len(scores) >= 50

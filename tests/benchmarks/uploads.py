"""From upload to a visible picture and machine score, alone, in a crowd, and behind slow drawings."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from scoring.browser.chromium import find_chromium
from scoring.builtin import weights
from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal
from tests.support.drawings import SHARED, drawing
from tests.support.provider import FakeProvider
from tests.support.site import Site, wait_for

MEDIAN_TARGET, P95_TARGET = 0.3, 1
BUILTIN_SCORE_TARGET = 0.5
CROWD, CROWD_JUDGE, CROWD_PICTURES_TARGET, CROWD_SCORES_TARGET = 50, 5, 8, 25
SLOW = """<filter id="f"><feTurbulence baseFrequency=".3" numOctaves="9"/></filter>"""
SLOW += '<rect width="100" height="100" filter="url(#f)"/>' * 20


def pelicans():
    for path in sorted(SHARED.glob("data/pelicans/*/*.svg")):
        try:
            read_drawing(path.read_bytes())
        except Refusal:
            continue
        yield path


def through_api(site, content, *, until_scored=False, pause=0.02):
    began = time.monotonic()
    public_id = site.upload(content).json()["id"]
    site.http.get(wait_for(lambda: site.submission(public_id)["image_url"], pause=pause)).raise_for_status()
    picture = time.monotonic() - began
    if until_scored:
        wait_for(lambda: site.submission(public_id)["status"] == "scored", pause=pause)
    return picture, time.monotonic() - began


def through_page(site, page, path):
    page.goto(f"{site.url}/upload/")
    page.set_input_files("input[type=file]", path)
    began = page.evaluate("() => { setTimeout(() => document.forms[0].requestSubmit()); return Date.now(); }")
    shown = "() => document.querySelector('#result .plate img')?.naturalWidth && Date.now()"
    return (page.wait_for_function(shown).json_value() - began) / 1000


def report(name, seconds):
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{name}: median {median:.3f} s (target {MEDIAN_TARGET}), 95th percentile {p95:.3f} s (target {P95_TARGET})")


def fresh_site(folder, name, provider):
    return Site(f"{folder}/{name}", provider.url, PELICAT_UPLOAD_RATE="1000/h", PELICAT_DAILY_UPLOADS="1000").serve()


def with_builtin_judge(paths):
    settings = {"PELICAT_MODEL_DIR": str(weights.fetch().parent), "PELICAT_UPLOAD_RATE": "1000/h"}
    with tempfile.TemporaryDirectory() as folder, Site(folder, **settings).serve() as site:
        median = statistics.median(through_api(site, path.read_bytes(), until_scored=True)[1] for path in paths)
    print(f"To the built-in judge's score: median {median:.3f} s (target {BUILTIN_SCORE_TARGET})")


def main():
    paths = list(pelicans())
    with_builtin_judge(paths)
    with tempfile.TemporaryDirectory() as folder, FakeProvider() as provider:
        provider.delay = CROWD_JUDGE
        with fresh_site(folder, "api", provider) as site:
            report(f"API, {len(paths)} pelicans", [through_api(site, path.read_bytes())[0] for path in paths])
        with fresh_site(folder, "page", provider) as site, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            report(f"Chromium, {len(paths)} pelicans", [through_page(site, page, path) for path in paths])
        with fresh_site(folder, "crowd", provider) as site, ThreadPoolExecutor(CROWD) as pool:
            contents = [path.read_bytes() for path in paths[:CROWD]]
            times = list(pool.map(lambda raw: through_api(site, raw, until_scored=True, pause=0.4), contents))
            pictures, scores = map(max, zip(*times, strict=True))
            print(f"{CROWD} at once: all pictures in {pictures:.1f} s (target {CROWD_PICTURES_TARGET}), ", end="")
            print(f"all scores in {scores:.1f} s (target {CROWD_SCORES_TARGET})")
            list(pool.map(site.upload, [drawing(number, SLOW) for number in range(30)]))
            behind = [through_api(site, path.read_bytes())[0] for path in paths[CROWD:]]
            print(f"Behind 30 slow drawings: first {behind[0]:.2f} s, median {statistics.median(behind):.2f} s")


if __name__ == "__main__":
    main()

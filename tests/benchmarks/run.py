"""A whole `cats` run against the replay provider: the command alone, or beside a site that takes uploads.

The floor is the larger of the provider's summed delay over the concurrency, and bare resvg's CPU time over the cores.
The time is the whole command's. Memory is the peak PSS of the command, the site, and all that they start.
"""

import argparse
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle

import psutil
import resvg_py

from scoring.svg.lanes import CORES
from tests.benchmarks.uploads import pelicans
from tests.support.replay import RECORDED, recorded_models, replay_provider, replay_stats
from tests.support.site import Site, wait_for

RATIO_TARGETS = {128: 1.15, 32: 1.1}
PSS_TARGET_MB, UPLOAD_TARGET = 500, 2
UPLOAD_EVERY, SAMPLE_EVERY = 5, 1
EVIDENCE_COMMANDS = ["export_board cats-v1 bundle.zip", "verify bundle.zip"]


def bare_resvg_seconds(models):
    began = time.process_time()
    for model in models:
        for file in RECORDED.glob(f"{model.replace('/', '__')}/*/*.svg"):
            with suppress(ValueError):
                resvg_py.svg_to_bytes(file.read_text(), width=800, background="white", dpi=96, skip_system_fonts=True)
    return time.process_time() - began


def family(site):
    found = []
    for process in site.processes:
        with suppress(psutil.Error):
            found += [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    return found


def watch(site, over):
    """Peak PSS in MB, and the CPU seconds of everything but the renderers."""
    peak, first, last = 0, None, {}
    while not over.wait(0 if first is None else SAMPLE_EVERY):
        pss = 0
        for process in family(site):
            with suppress(psutil.Error):
                pss += process.memory_full_info().pss
                if not any("render_child" in part for part in process.cmdline()):
                    last[process.pid] = sum(process.cpu_times()[:2])
        peak = max(peak, pss)
        first = dict(last) if first is None else first
    return peak / 1e6, sum(last.values()) - sum(first.values())


def upload_meanwhile(site, contents, over):
    """Seconds to each picture. They go unjudged, so that the provider's figures are the run's alone."""
    seconds = []
    for content in cycle(contents):
        if over.wait(UPLOAD_EVERY):
            break
        began = time.monotonic()
        public_id = site.upload(content, judge="false").json()["id"]
        site.http.get(wait_for(lambda key=public_id: site.submission(key)["image_url"], pause=0.1)).raise_for_status()
        seconds.append(time.monotonic() - began)
    return seconds


def seconds_for(site, command):
    began = time.monotonic()
    site.run(*command.split(), timeout=None).check_returncode()
    return time.monotonic() - began


def measure(models, concurrency, resvg_seconds, with_site):
    over = threading.Event()
    with (
        tempfile.TemporaryDirectory() as folder,
        replay_provider("--draw", 4, "--judge", 1) as url,
        Site(folder, url, PELICAT_UPLOAD_RATE="1000/h") as site,
        ThreadPoolExecutor() as pool,
    ):
        if with_site:
            site.serve()
        contents = [path.read_bytes() for path in pelicans() if with_site]
        usage, uploads = pool.submit(watch, site, over), pool.submit(upload_meanwhile, site, contents, over)
        began = time.monotonic()
        try:
            options = ["--models", ",".join(models), "--concurrency", concurrency, "--budget", 10_000, "--yes"]
            assert site.spawn("run", "cats", *options).wait() == 0, site.log.read_text()
            wall = time.monotonic() - began
        finally:
            over.set()
        stats, (pss, cpu), waits = replay_stats(url), usage.result(), uploads.result()
        evidence = [seconds_for(site, command) for command in EVIDENCE_COMMANDS]
    delay, calls = stats["delay_seconds"] / concurrency, stats["draw_calls"] + stats["judge_calls"]
    floor, target = max(delay, resvg_seconds / CORES), RATIO_TARGETS.get(concurrency)
    print(f"Concurrency {concurrency}: {stats['draw_calls']} drawings, {calls} calls, peak {stats['peak_in_flight']}")
    print(f"  {wall:.1f} s; floor {floor:.1f} s (provider {delay:.1f}, resvg {resvg_seconds / CORES:.1f})")
    print(f"  ratio {wall / floor:.2f} (target {target}); peak PSS {pss:.0f} MB (target {PSS_TARGET_MB})")
    print(f"  CPU besides the renderers and the provider: {cpu:.1f} s, {1000 * cpu / calls:.1f} ms a call")
    print("  then `export_board` takes {:.1f} s, and `verify` {:.1f} s".format(*evidence))
    if waits:
        print(f"  upload to picture: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s ", end="")
        print(f"of {len(waits)} (target {UPLOAD_TARGET})", flush=True)
    return (not target or wall <= target * floor) and pss < PSS_TARGET_MB and max(waits, default=0) <= UPLOAD_TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, help="only the first few; the targets are for all of them")
    parser.add_argument("--concurrency", type=int, nargs="+", default=list(RATIO_TARGETS))
    parser.add_argument("--resvg-seconds", type=float, help="bare resvg's CPU time, from an earlier go")
    parser.add_argument("--site", action="store_true", help="serve the site too, and upload every few seconds")
    options = parser.parse_args()
    models = recorded_models()[: options.models]
    resvg_seconds = options.resvg_seconds or bare_resvg_seconds(models)
    print(f"{len(models)} models on {CORES} cores; bare resvg takes {resvg_seconds:.1f} s of CPU", flush=True)
    met = [measure(models, concurrency, resvg_seconds, options.site) for concurrency in options.concurrency]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

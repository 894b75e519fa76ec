"""Crawls far larger than memory should notice."""

import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from measure import FLAT_OUT, Unsound, peak_megabytes, wait_for
from origin import Listener, Origin, loopback_hosts


def read_so_far(process, path):
    """How many bytes into the file the process is; None while it does not have it open."""
    if process.poll() is not None:
        raise Unsound(f"crawltop exited {process.returncode}")
    with suppress(OSError):
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            if link.readlink() == path:
                return int(Path(f"/proc/{process.pid}/fdinfo/{link.name}").read_text().split()[1])
    return None


def time_of_each_tenth(process, path):
    """When it began to read the file, and reached each tenth. Reading waits for storing."""
    times, size = [], path.stat().st_size
    while len(times) <= 10:
        position = read_so_far(process, path)
        if position is None and len(times) > 1:
            position = size
        while position is not None and len(times) <= position * 10 / size:
            times.append(time.monotonic())
        time.sleep(0.002)
    return times


def known_urls(bench, crawl):
    status = bench.status(crawl)
    return sum(status.get(key, 0) for key in ("queued", "active", "ok", "failed", "skipped"))


def ten_million(bench):
    """A list of ten million URLs: loading it, its memory, and resuming it."""
    total, listener = max(200_000, bench.scaled(10_000_000)), Listener(bench)
    urls = bench.write_lines("urls.txt", (
        f"{listener.url}/shop/{n % 977:03}/{n * 2654435761 % 2**32:08x}" for n in range(total)))
    began = time.monotonic()
    process = bench.start(bench.crawltop, "-i", urls, *FLAT_OUT, "-c", 1, "-t", "1h",
                          "--db", "big.crawl")
    tenths = time_of_each_tenth(process, urls.resolve())
    wait_for(lambda: known_urls(bench, "big.crawl") == total, "every URL to be known", 120)
    bench.report(f"loading {total:,} URLs", time.monotonic() - began, " s")
    listener.take_request()
    bench.report("the last tenth's rate against the first's",
                 (tenths[1] - tenths[0]) / (tenths[10] - tenths[9]), "x", least=0.5)
    bench.report("peak memory", peak_megabytes(process.pid), " MB", most=300)
    process.terminate()
    process.wait()
    process, first = listener.first_request(bench.crawltop, "resume", "big.crawl")
    bench.report("first request on resuming", first, " s", most=10)
    bench.report("peak memory on resuming", peak_megabytes(process.pid), " MB", most=300)


def pattern(bench):
    """[1-100000000]: its first request, and its memory over 300,000 pages."""
    listener = Listener(bench)
    process, first = listener.first_request(bench.crawltop, f"{listener.url}/[1-100000000]")
    process.kill()
    bench.report("first request", 1000 * first, " ms")
    origin, pages = Origin(bench), bench.scaled(300_000)
    usage = bench.time(bench.ours(f"{origin.url}/item/[1-100000000]", "-c", 64, "--max-pages",
                                  pages), origin.work_done)
    if usage.work["pages"] != pages:
        raise Unsound(f"{usage.work['pages']} pages were served, not {pages}")
    bench.report("peak memory", usage.megabytes, " MB", most=64)


def many_hosts(bench):
    """120,000 pages on 40,000 hosts and on 40, through one proxy so that connections are alike."""
    origin, pages, sides = Origin(bench), 120 * bench.scaled(1000), []
    for count in pages // 3, 40:
        urls = (f"http://{host}:{origin.port}/item/{page}"
                for host in loopback_hosts(count) for page in range(pages // count))
        sides.append(bench.ours("-i", bench.write_lines(f"{count}.txt", urls), "-c", 128,
                                "-x", origin.url, name=f"{count:,} hosts"))
    for side, runs in zip(sides, bench.compare(sides, origin.work_done)):
        bench.report(f"CPU a request on {side.name}",
                     1e6 * median(run.cpu for run in runs) / pages, " us")


def store(bench):
    """The store alone, growing to ten million URLs by links on 1,000 hosts."""
    bench.relay("store_scale", "links", "links.crawl", max(100_000, bench.scaled(10_000_000)), 1000)


WORKLOADS = [ten_million, store, pattern, many_hosts]

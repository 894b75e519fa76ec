"""One crawl shared through PostgreSQL."""

import time

from databases import Postgres
from measure import FLAT_OUT, Unsound, wait_for
from origin import Origin, loopback_hosts

HOSTS, SLOTS, DELAY = 100, 32, 0.2


def shared_crawl(bench, origin, server, name, workers, path, each_host):
    """Pages a second from the first worker's start to the last one's end, and the database's
    seconds of CPU a page."""
    place, pages = [server.url, "--name", name], HOSTS * each_host
    urls = bench.write_lines("urls.txt", (f"http://{host}:{origin.port}{path}{page}" for page in
                                          range(each_host) for host in loopback_hosts(HOSTS)))
    cpu, began = server.cpu_seconds(), time.monotonic()
    running = [bench.start(bench.crawltop, "-i", urls, *FLAT_OUT, "-c", SLOTS, "--db", *place)]
    wait_for(lambda: origin.log.stat().st_size or running[0].poll() is not None, "a first page")
    running += [bench.start(bench.crawltop, "resume", *place) for _ in range(workers - 1)]
    statuses = [worker.wait() for worker in running]
    seconds, cpu = time.monotonic() - began, server.cpu_seconds() - cpu

    served = len({url for _, _, url in origin.take_log()})
    records = bench.run(bench.crawltop, "export", *place).count("\n")
    if any(statuses) or not served == records == pages:
        raise Unsound(f"exit statuses {statuses}; {served} served and {records} stored of {pages}")
    return pages / seconds, cpu / pages


def workers(bench):
    """Four workers against one, on 100 hosts that answer in 200 ms, with 32 slots each."""
    origin, server = Origin(bench, loopback_hosts(HOSTS)), Postgres(bench)
    path, each_host = f"/wait/{DELAY}/", bench.scaled(32)
    one, _ = shared_crawl(bench, origin, server, "one", 1, path, each_host)
    four, cost = shared_crawl(bench, origin, server, "four", 4, path, 4 * each_host)
    bench.report("one worker", one, " pages/s")
    bench.report("four workers, on four times the pages", four, " pages/s")
    bench.report("four against one", four / one, "x", least=3.5)
    bench.report("the database's CPU a page", 1e6 * cost, " us")
    bench.report("such workers for each core of the database", 4 / (cost * four), "")


def database_cost(bench):
    """One worker flat out on 50,000 small pages, in PostgreSQL."""
    origin, server = Origin(bench, loopback_hosts(HOSTS)), Postgres(bench)
    rate, cost = shared_crawl(bench, origin, server, "flat", 1, "/item/", bench.scaled(500))
    bench.report("one worker", rate, " pages/s")
    bench.report("the database's CPU a page", 1e6 * cost, " us")


WORKLOADS = [workers, database_cost]

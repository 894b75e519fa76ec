"""What the dashboard costs, and how soon it answers a key."""

import re
from statistics import median

from crawls import ITEMS
from measure import FLAT_OUT, Side, Unsound, cpu_seconds
from offline import store_small_pages
from origin import Origin
from terminal import Terminal


def time_keys(bench, terminal, steps):
    """Each step is a key, and text that is on the screen only after it."""
    rounds = [[terminal.latency(key, text) for key, text in steps] for _ in range(3 * bench.rounds)]
    for (key, text), times in zip(steps, zip(*rounds)):
        bench.report(f"{key} until {text!r}", 1000 * median(times), " ms", most=50,
                     note=f"at worst {1000 * max(times):.0f} ms")


def keys_in_flight(bench):
    """From a key to its effect on the screen, with 5,000 requests in flight."""
    origin, slots = Origin(bench), bench.scaled(5000)
    terminal = Terminal(bench, bench.crawltop, f"{origin.url}/wait/600/[1-100000]", *FLAT_OUT,
                        "-c", slots, "-t", "1h")
    terminal.shows(f"{slots}/{slots}")
    time_keys(bench, terminal, [("p", "PAUSED"), ("+", f"/{slots + 1}"), ("-", f"/{slots}"),
                                ("p", "RUNNING"), ("2", "Space hold"), ("1", "In flight")])


def keys_stored(bench):
    """From a key to its effect on the screen, with a million records stored."""
    crawl, _ = store_small_pages(bench, bench.scaled(1_000_000))
    terminal = Terminal(bench, bench.crawltop, "open", crawl)
    terminal.shows("FINISHED")
    terminal.latency("4", "oak")
    *_, last, first = (re.findall(r"/item/\d+ ", terminal.settle(key))[0] for key in "GgGg")
    time_keys(bench, terminal, [("G", last), ("g", first), ("2", "Space hold"), ("4", "oak")])


def dashboard_cost(bench):
    """150,000 small pages with the dashboard open, and without."""
    origin = Origin(bench)
    plain = bench.ours(f"{origin.url}/item/[1-{bench.scaled(150_000)}]", "-c", 64, "-f", ITEMS,
                       name="no dashboard")

    def on_a_terminal(*command, statuses, **options):
        if Terminal(bench, *command, **options).finish() not in statuses:
            raise Unsound("crawltop failed on a terminal")

    command = ["--exit" if word == "--no-tui" else word for word in plain.command]
    runs = bench.compare([plain, Side("the dashboard", command, launch=on_a_terminal)],
                         origin.work_done)
    bench.report("throughput lost", 100 * median(1 - a.wall / b.wall for a, b in zip(*runs)), "%",
                 most=5)


def paused(bench):
    """The CPU that a paused crawl uses with its dashboard open."""
    origin, seconds = Origin(bench), max(2, 20 * bench.size)
    terminal = Terminal(bench, bench.crawltop, f"{origin.url}/wait/0.1/[1-1000000]", *FLAT_OUT,
                        "-c", 64)
    terminal.shows("64/64")
    terminal.latency("p", "PAUSED")
    terminal.shows(" 0/64")
    terminal.watch(2)
    before = cpu_seconds(terminal.process.pid)
    terminal.watch(seconds)
    bench.report("of one core", 100 * (cpu_seconds(terminal.process.pid) - before) / seconds, "%",
                 most=1)


WORKLOADS = [keys_in_flight, keys_stored, dashboard_cost, paused]

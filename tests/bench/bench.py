"""Times crawltop beside its peers, against nginx on loopback: ./run bench [WORKLOAD]...

Both sides run in turn, and a ratio is the median of the rounds' ratios of wall time. The exit
status is 1 if the sides did not do the same work, or if a target is missed at full size.
BENCH_PYTHON may name a Python that has aiohttp, lxml, uvloop, cssselect and scrapy.
"""

import argparse
import resource
import sys
from pathlib import Path

import cluster
import crawls
import dashboard
import offline
import scale
from measure import Bench, Unsound

WORKLOADS = {
    workload.__name__.rstrip("_").replace("_", "-"): workload
    for module in (crawls, offline, scale, dashboard, cluster)
    for workload in module.WORKLOADS
}


def parse_arguments():
    listing = "\n".join(f"  {name:16} {run.__doc__}" for name, run in WORKLOADS.items())
    parser = argparse.ArgumentParser(
        prog="./run bench", description=__doc__, epilog=f"workloads:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="all, if none is named")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each side (3)")
    parser.add_argument("--size", type=float, default=1, help="a fraction of the full work (1)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.workloads) - set(WORKLOADS):
        parser.error(f"no workload {name}; there are {', '.join(WORKLOADS)}")
    if arguments.rounds < 1 or not 0 < arguments.size <= 1:
        parser.error("--rounds is at least 1, and --size above 0 and at most 1")
    return arguments


def main():
    arguments = parse_arguments()
    sys.stdout.reconfigure(line_buffering=True)
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    shortfalls = []
    for name in arguments.workloads or WORKLOADS:
        print(f"\n{name}: {WORKLOADS[name].__doc__}")
        with Bench(arguments.build.resolve(), arguments.size, arguments.rounds) as bench:
            try:
                WORKLOADS[name](bench)
            except Unsound as fault:
                print(f"  NO RESULT: {fault}")
                shortfalls.append(f"{name} (no result)")
            if bench.missed:
                shortfalls.append(name)
    if shortfalls:
        sys.exit(f"\nShort of the target: {', '.join(shortfalls)}")


if __name__ == "__main__":
    main()

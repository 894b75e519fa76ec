"""Whole crawls, each beside a peer."""

from pathlib import Path
from statistics import median

import tools
from measure import Side
from origin import Listener, Origin, loopback_hosts

PEERS = Path(__file__).resolve().parent / "peers"
HEADINGS = "v[]=//h2/text()[1]"
ITEMS = "v[]=//li/text()"


def python_peer(bench, task, slots, lines, *more, target=None):
    command = [tools.peer_python(bench.build), "-B", PEERS / "scraper.py", task, slots, *more]
    if task == "markdown":
        command = ["env", f"PYTHONPATH={tools.python_path(bench, 'html2text')}", *command]
    name = {"markdown": "aiohttp and html2text", "json": "aiohttp"}.get(task, "aiohttp and lxml")
    return Side(name if slots else "lxml", command, target, bench.write_lines("peer.txt", lines))


def bare_curl(bench, slots, urls, *more):
    return Side("a bare libcurl loop", [bench.program("bare_curl"), slots, *more],
                stdin=bench.write_lines("bare.txt", urls))


def wget2(*arguments, target=None):
    """Its exit status 8 only says that some link was broken."""
    return Side("wget2", ["wget2", "--quiet", "--no-config", "--no-robots", "--max-threads=16",
                          *arguments], target, statuses=(0, 8))


def wget2_crawling(url, *arguments, target):
    return wget2("--recursive", "--level=0", "--ignore-tags=img,link,script,object", *arguments,
                 url, target=target)


def pages_of(bench, origin, url):
    """The URL of each page that a crawl from `url` finds. It also warms the file cache."""
    bench.time(bench.ours(url, "-c", 32, "--no-bodies"), lambda folder: None)
    return [f"{origin.url}/{page.partition('/')[2]}" for _, _, page in origin.take_log()]


def links(bench):
    """Debian's manuals, following every link and keeping no bodies."""
    origin = Origin(bench)
    url = origin.serve_manuals()
    bench.compare([bench.ours(url, "-c", 32, "--no-bodies"),
                   wget2_crawling(url, "-O", "/dev/null", target=2),
                   bare_curl(bench, 32, pages_of(bench, origin, url))], origin.work_done, False)


def archive(bench):
    """The manuals, keeping the bodies."""
    origin = Origin(bench)
    url = origin.serve_manuals()
    bench.compare([bench.ours(url, "-c", 32), wget2_crawling(url, target=1.5)],
                  origin.work_done, False)


def scrape(bench):
    """The manuals, with an XPath field."""
    origin = Origin(bench)
    url = origin.serve_manuals()
    bench.compare([bench.ours(url, "-c", 32, "-f", HEADINGS),
                   python_peer(bench, "headings", 32, [url], target=5)], origin.work_done, False)


def scrapy(bench):
    """The same as scrape, once, beside Scrapy."""
    origin = Origin(bench)
    url = origin.serve_manuals()
    spider = [tools.peer_python(bench.build), "-B", PEERS / "spider.py", url, 32]
    bench.compare([bench.ours(url, "-c", 32, "-f", HEADINGS), Side("Scrapy", spider)],
                  origin.work_done, False, rounds=1)


def markdown(bench):
    """A thousand pages of the manuals, as Markdown."""
    origin = Origin(bench)
    pages = sorted(pages_of(bench, origin, origin.serve_manuals()))
    urls = pages[::max(1, len(pages) // bench.scaled(1000))]
    bench.compare([bench.ours("-i", bench.write_lines("urls.txt", urls), "-c", 32,
                              "-f", "text:markdown=body"),
                   python_peer(bench, "markdown", 32, urls)], origin.work_done, False)


def numbered(bench, path, count, slots, fields, task, target=None, tls=None):
    """Pages 1 to `count` under `path`, beside the Python peer and a bare loop."""
    origin = Origin(bench, tls=tls)
    count = bench.scaled(count)
    urls = [f"{origin.url}{path}{number}" for number in range(1, count + 1)]
    trust = [origin.certificate] if tls else []
    ours = bench.ours(f"{origin.url}{path}[1-{count}]", "-c", slots, *fields,
                      *(f"--cacert={path}" for path in trust))
    if tls == "http2":  # which aiohttp does not speak
        peer = wget2(f"--ca-certificate={origin.certificate}", "--no-ocsp", "-O", "/dev/null",
                     "-i", bench.write_lines("peer.txt", urls))
    else:
        peer = python_peer(bench, task, slots, urls, *trust, target=target)
    bench.compare([ours, peer, bare_curl(bench, slots, urls, *trust)], origin.work_done)


def list_(bench):
    """50,000 small pages, with an XPath field."""
    numbered(bench, "/item/", 50_000, 64, ["-f", ITEMS], "items", target=4)


def slow(bench):
    """10,000 pages that take 2 s each, on 5,000 slots."""
    numbered(bench, "/wait/2/", 10_000, bench.scaled(5000), ["-f", ITEMS], "items", target=1.6)


def http2(bench):
    """30,000 small pages over TLS and HTTP/2."""
    numbered(bench, "/item/", 30_000, 64, [], None, tls="http2")


def tls(bench):
    """3,000 small pages, each on a new TLS connection."""
    numbered(bench, "/once/", 3000, 64, ["-f", ITEMS], "items", tls="http1")


def css(bench):
    """3,000 listings of 60 products, with CSS selectors and --each."""
    fields = ["--each", ".product", "-f", "name=h3", "-f", "price:number=.price",
              "-f", "link=a::attr(href)"]
    numbered(bench, "/listing/", 3000, 64, fields, "cards")


def gbk(bench):
    """10,000 Chinese pages in GBK."""
    numbered(bench, "/gbk/", 10_000, 64, ["-f", ITEMS], "items")


def json(bench):
    """20,000 JSON responses of 100 items, with a JSON path."""
    numbered(bench, "/api/", 20_000, 64, ["-f", "v[]=$.items[*].id"], "json")


def hosts(bench):
    """Ten pages on each of 2,000 hosts."""
    names = loopback_hosts(bench.scaled(2000))
    origin = Origin(bench, names)
    urls = [f"http://{name}:{origin.port}/item/{page}" for name in names for page in range(10)]
    bench.compare([bench.ours("-i", bench.write_lines("urls.txt", urls), "-c", 128, "-f", ITEMS),
                   python_peer(bench, "items", 128, urls), bare_curl(bench, 128, urls)],
                  origin.work_done)


def start_up(bench):
    """From starting the program to its first request, beside curl."""
    times = {"crawltop": [], "curl": []}
    for _ in range(10 * bench.rounds):
        for name, command in ("crawltop", [bench.crawltop]), ("curl", ["curl", "-q"]):
            listener = Listener(bench)
            process, seconds = listener.first_request(*command, listener.url)
            process.kill()
            process.wait()
            times[name].append(seconds)
    for name, seconds in times.items():
        bench.report(name, 1000 * median(seconds), " ms")
    bench.report("crawltop against curl", median(b / a for a, b in zip(*times.values())), "x")


WORKLOADS = [links, archive, scrape, list_, slow, scrapy, http2, tls, hosts, css, markdown, gbk,
             json, start_up]

"""The Python peer, as fast as it can be made: aiohttp on uvloop, and lxml with compiled selectors.

    scraper.py TASK SLOTS [CERTIFICATES] < urls.txt      writes out.jsonl

The task `headings` also follows links. With SLOTS 0 the lines name files, and nothing is fetched.
"""

import asyncio
import json
import ssl
import sys
from urllib.parse import urljoin

from lxml import etree
from lxml.cssselect import CSSSelector


def xpath(expression):
    return etree.XPath(expression, smart_strings=False)


LINKS, ITEMS, HEADINGS = xpath("//a/@href"), xpath("//li/text()"), xpath("//h2/text()[1]")
CARDS, NAME, PRICE, LINK = map(CSSSelector, (".product", "h3", ".price", "a"))


def markdown(body):
    import html2text
    return {"text": html2text.html2text(body.decode(errors="replace"), bodywidth=0)}


def cards(body):
    return [{"name": NAME(card)[0].text, "price": float(PRICE(card)[0].text),
             "link": LINK(card)[0].get("href")} for card in CARDS(etree.HTML(body))]


TASKS = {
    "items": lambda body: {"v": ITEMS(etree.HTML(body))},
    "headings": lambda body: {"v": HEADINGS(etree.HTML(body))},
    "json": lambda body: {"v": [item["id"] for item in json.loads(body)["items"]]},
    "cards": cards,
    "markdown": markdown,
}


def write(out, url, data):
    out.write(json.dumps({"url": url, "data": data}, ensure_ascii=False) + "\n")


async def fetch_all(urls, task, slots, trust, out):
    import aiohttp
    waiting, known, site = asyncio.Queue(), set(urls), urljoin(urls[0], "/")
    for url in urls:
        waiting.put_nowait(url)

    def follow(url, body):
        tree = etree.HTML(body)
        for href in {href.split("#", 1)[0] for href in LINKS(tree)}:
            link = urljoin(url, href)
            if link not in known and link.startswith(site):
                known.add(link)
                waiting.put_nowait(link)
        return {"v": HEADINGS(tree)}

    async def slot(session):
        while True:
            url = await waiting.get()
            async with session.get(url) as answer:
                body = await answer.read()
            data = None
            if answer.ok and body and answer.content_type != "application/octet-stream":
                data = follow(str(answer.url), body) if task == "headings" else TASKS[task](body)
            write(out, url, data)
            waiting.task_done()

    connector = aiohttp.TCPConnector(limit=0, ssl=trust)
    async with aiohttp.ClientSession(connector=connector) as session:
        tasks = [asyncio.create_task(slot(session)) for _ in range(slots)]
        tasks.append(asyncio.create_task(waiting.join()))
        ended, running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for each in running:
            each.cancel()
        ended.pop().result()


def main(task, slots, certificates=None):
    lines = sys.stdin.read().splitlines()
    with open("out.jsonl", "w", encoding="utf-8") as out:
        if int(slots) == 0:
            for path in lines:
                with open(path, "rb") as page:
                    write(out, path, TASKS[task](page.read()))
        else:
            import uvloop
            trust = ssl.create_default_context(cafile=certificates) if certificates else False
            uvloop.run(fetch_all(lines, task, int(slots), trust, out))


if __name__ == "__main__":
    main(*sys.argv[1:])

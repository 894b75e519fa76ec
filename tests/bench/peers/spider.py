"""The Scrapy peer: spider.py URL SLOTS follows a site's links and writes out.jsonl."""

import sys
from urllib.parse import urljoin

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse


class Manuals(scrapy.Spider):
    name = "manuals"

    def parse(self, response):
        if not isinstance(response, HtmlResponse):
            return
        yield {"url": response.url, "data": {"v": response.xpath("//h2/text()[1]").getall()}}
        for href in {href.split("#", 1)[0] for href in response.xpath("//a/@href").getall()}:
            link = response.urljoin(href)
            if link.startswith(self.site):
                yield scrapy.Request(link)


def main(url, slots):
    process = CrawlerProcess({
        "CONCURRENT_REQUESTS": int(slots), "CONCURRENT_REQUESTS_PER_DOMAIN": int(slots),
        "FEEDS": {"out.jsonl": {"format": "jsonlines"}}, "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False, "COOKIES_ENABLED": False,
    })
    process.crawl(Manuals, start_urls=[url], site=urljoin(url, "/"))
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])

#include "settings/verb.h"

#include <stddef.h>

const VerbInfo VERBS[VERB_COUNT] = {
    [VERB_CRAWL] = {NULL, "[OPTIONS] URL...", "Start a crawl",
                    "A single URL is crawled. Several URLs, a pattern, a list or a sitemap are "
                    "only fetched, unless `--depth`, `--follow` or `--detail` is given."},
    [VERB_RESUME] = {"resume", "CRAWL [OPTIONS]", "Continue a crawl",
                     "It keeps its stored settings, and options given now replace them. Secrets "
                     "are never stored, so they must be given again. On a finished crawl it only "
                     "writes the outputs."},
    [VERB_EXPORT] = {"export", "CRAWL [OPTIONS]", "Write a crawl's records",
                     "Works while the crawl runs. Given `--field` or `--each`, it extracts afresh "
                     "from the stored bodies, offline, and leaves the crawl unchanged."},
    [VERB_OPEN] = {"open", "CRAWL", "Watch or browse a crawl",
                   "Leaving the dashboard leaves the crawl running."},
    [VERB_CTL] = {"ctl", "CRAWL COMMAND", "Steer a running crawl from a script",
                  "COMMAND is `status`, `pause`, `resume`, `set OPTION VALUE`, `retry [REASON]`, "
                  "`add URL`, `cancel URL`, `exclude RE`, `host NAME ACTION` or `stop`."},
    [VERB_REFRESH] = {"refresh", "CRAWL [OPTIONS]", "Crawl again and mark what changed",
                      "Requests are conditional. Each record gains `change`: `new`, `changed`, "
                      "`same` or `gone`."},
    [VERB_DEMO] = {"demo", "[OPTIONS]", "Crawl a practice site on this machine",
                   "The site has fast, slow, flaky, rate-limited and broken pages."},
    [VERB_HELP] = {"help", "", "Show the commands and options", NULL},
    [VERB_VERSION] = {"version", "", "Show the version and the libraries in use", NULL},
};

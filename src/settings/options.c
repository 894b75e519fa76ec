#include "settings/options.h"

#include "settings/settings.h"

#include <string.h>

// Which commands take an option.
enum {
    STARTING = 1 << VERB_CRAWL,
    CREATING = STARTING | 1 << VERB_DEMO,
    CRAWLING = VERBS_THAT_CRAWL,
    WRITING = CRAWLING | 1 << VERB_EXPORT,
    SHOWING = CRAWLING | 1 << VERB_OPEN,
    ANY_VERB = WRITING | SHOWING | 1 << VERB_CTL,
};

enum {
    MANY = TRAIT_REPEATABLE,
    SECRET = TRAIT_SECRET,
    LIVE = TRAIT_LIVE,
    ONE_RUN = TRAIT_ONE_RUN,
    UNSAVED = TRAIT_ONE_RUN | TRAIT_UNSAVED,
    RARE = TRAIT_ADVANCED,
};

#define YEAR (8760 * HOUR)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define ROW(name_, letter_, placeholder_, type_, member, group_, traits_, verbs_)                  \
    .name = (name_), .letter = (letter_), .placeholder = (placeholder_), .type = OPTION_##type_,   \
    .offset = offsetof(Settings, member), .group = GROUP_##group_, .traits = (traits_),            \
    .verbs = (verbs_)

const Option OPTIONS[] = {
    {ROW("url", 0, "URL", URL, urls, INPUT, MANY | SECRET | RARE, STARTING),
     .summary = "A URL to start from, like one given bare",
     .details = "It may hold curl's patterns: `[1-100]`, `[001-100:5]`, `{a,b}`. Without a scheme "
                "it is `https://`, or `http://` with a port or a loopback host."},
    {ROW("input", 'i', "FILE", PATH, inputs, INPUT, MANY, STARTING),
     .summary = "Take URLs from a list, CSV or TSV; - is stdin",
     .details = "Blank lines and lines that start with `#` are skipped. Any other line without a "
                "URL gets a warning. Patterns are not expanded."},
    {ROW("sitemap", 0, "URL", URL, sitemaps, INPUT, MANY | SECRET, STARTING),
     .summary = "Take URLs from a sitemap, index or robots.txt"},
    {ROW("param", 0, "KEY=VALUE", PARAM, params, INPUT, MANY | SECRET | RARE, CRAWLING),
     .summary = "Add a query parameter to the given URLs", .details = "It is escaped for you."},
    {ROW("globoff", 'g', NULL, FLAG, no_patterns, INPUT, RARE, STARTING),
     .summary = "Take brackets and braces in URLs literally"},
    {ROW("job", 0, "FILE", PATH, job, INPUT, UNSAVED, WRITING),
     .summary = "Read options from an INI file", .details = "Options on the command line win."},

    {ROW("depth", 'd', "N", DEPTH, depth, LINKS, LIVE, CRAWLING), .most = DEPTH_ENDLESS - 1,
     .initial = "auto",
     .automatic = "`inf` for a single URL or with `--follow` or `--detail`, otherwise 0",
     .summary = "Links to follow from a given URL: 0 to inf"},
    {ROW("follow", 0, "SELECTOR", TEXT, follow, LINKS, MANY | LIVE, CRAWLING),
     .summary = "Follow only these links, such as pagination"},
    {ROW("detail", 0, "SELECTOR", TEXT, detail, LINKS, MANY | LIVE, CRAWLING),
     .summary = "Fetch these links and extract only from them",
     .details = "The crawl goes no further from those pages, and follows other links only by "
                "`--follow`."},
    {ROW("scope", 0, "SCOPE", CHOICE, scope, LINKS, LIVE, CRAWLING),
     CHOICES("path", "host", "domain", "any"), .initial = "host",
     .summary = "Stay in the path, host, domain, or any",
     .details = "`host` is a given URL's host and port, with or without `www.`, over http or "
                "https."},
    {ROW("include", 0, "RE", REGEX, include, LINKS, MANY | LIVE, CRAWLING),
     .summary = "Follow only URLs that match",
     .details = "A Perl-style regular expression, tried on discovered URLs and their redirects."},
    {ROW("exclude", 0, "RE", REGEX, exclude, LINKS, MANY | LIVE, CRAWLING),
     .summary = "Do not follow URLs that match"},
    {ROW("check-links", 0, NULL, FLAG, check_links, LINKS, 0, CRAWLING),
     .summary = "Also request assets and outside links, once",
     .details = "They are not followed. With `--failed` this lists a site's broken links."},
    {ROW("ignore-robots", 0, NULL, FLAG, ignore_robots, LINKS, LIVE | RARE, CRAWLING),
     .summary = "Disobey robots.txt and robots meta tags"},
    {ROW("allow-private", 0, NULL, FLAG, allow_private, LINKS, LIVE | RARE, CRAWLING),
     .summary = "Let public hosts lead to private addresses",
     .details = "These are loopback, private and link-local addresses. URLs that you give may "
                "always be private."},

    {ROW("concurrency", 'c', "N", INTEGER, concurrency, LIMITS, LIVE, CRAWLING), .least = 1,
     .most = SETTINGS_MOST_SLOTS, .initial = "auto",
     .automatic = "6 for each given host, up to 128", .summary = "Slots: requests in flight"},
    {ROW("per-host", 0, "N", INTEGER, per_host, LIMITS, LIVE, CRAWLING), .least = 1,
     .most = SETTINGS_MOST_SLOTS, .initial = "auto",
     .automatic = "6, or a given host's share of the slots if that is more",
     .summary = "Requests in flight to one host"},
    {ROW("rate", 0, "N", NUMBER, rate, LIMITS, LIVE, CRAWLING), .most = 1000000, .initial = "auto",
     .automatic = "5 for each slot that the host may use",
     .summary = "Requests a second to one host; 0 is no limit"},
    {ROW("delay", 0, "T", DURATION, delay, LIMITS, LIVE, CRAWLING), .most = 24 * HOUR,
     .summary = "Least gap between two requests to one host",
     .details = "The larger of this and robots.txt's Crawl-delay holds."},
    {ROW("max-pages", 0, "N", INTEGER, max_pages, LIMITS, LIVE, CRAWLING),
     .most = INT64_C(1000000000000), .summary = "End after N URLs were fetched",
     .details = "0 is no limit."},
    {ROW("max-time", 0, "T", DURATION, max_time, LIMITS, LIVE, CRAWLING), .most = YEAR,
     .summary = "End after this long", .details = "0 is no limit."},
    {ROW("timeout", 't', "T", DURATION, timeout, LIMITS, LIVE, CRAWLING), .least = MILLISECOND,
     .most = 24 * HOUR, .initial = "30s", .summary = "Time for one attempt",
     .details = "It runs from connecting to the last byte. Connecting may take 10 s of it."},
    {ROW("retries", 0, "N", INTEGER, retries, LIMITS, LIVE, CRAWLING), .most = 100, .initial = "3",
     .summary = "Further attempts after a passing fault"},
    {ROW("retry-wait", 0, "T", DURATION, retry_wait, LIMITS, LIVE | RARE, CRAWLING), .most = HOUR,
     .initial = "1s", .summary = "Wait before the first retry",
     .details = "It doubles each time, with jitter. A waiting URL holds no slot."},
    {ROW("give-up", 0, "T", DURATION, give_up, LIMITS, LIVE | RARE, CRAWLING), .most = YEAR,
     .initial = "15m", .summary = "How long to wait for hosts that are down",
     .details = "When only held hosts have been left for this long, the crawl exits 1 and can be "
                "resumed."},
    {ROW("max-size", 0, "SIZE", SIZE, max_size, LIMITS, LIVE | RARE, CRAWLING), .least = 1,
     .most = 512 << 20, .initial = "32M", .summary = "Largest body, after decompression"},

    {ROW("header", 'H', "HEADER", HEADER, headers, REQUESTS, MANY | SECRET | LIVE, CRAWLING),
     .summary = "Send a header, as 'Name: value'",
     .details = "It goes only to the origins of the given URLs. It replaces an earlier header of "
                "that name, and `Name:` removes one."},
    {ROW("user-agent", 'A', "TEXT", LINE, user_agent, REQUESTS, LIVE, CRAWLING),
     .summary = "Send this User-Agent"},
    {ROW("user", 'u', "USER:PASSWORD", LOGIN, user, REQUESTS, SECRET | LIVE, CRAWLING),
     .summary = "Log in to the given URLs' origins"},
    {ROW("cookie", 'b', "TEXT|FILE", COOKIE, cookie, REQUESTS, SECRET | LIVE, CRAWLING),
     .summary = "Send cookies: 'a=1; b=2', or a cookie file",
     .details = "A value without `=` names a file in Netscape's format."},
    {ROW("proxy", 'x', "URL", PROXY, proxy, REQUESTS, SECRET | LIVE, CRAWLING),
     .summary = "Use an HTTP or SOCKS proxy"},
    {ROW("insecure", 'k', NULL, FLAG, insecure, REQUESTS, LIVE | RARE, CRAWLING),
     .summary = "Accept any TLS certificate"},
    {ROW("cacert", 0, "FILE", CERTIFICATES, cacert, REQUESTS, LIVE | RARE, CRAWLING),
     .summary = "Trust the certificates in this PEM file"},
    {ROW("request", 'X', "METHOD", METHOD, method, REQUESTS, RARE, CRAWLING),
     .automatic = "GET, or POST with `--data`", .summary = "The method for the given URLs"},
    {ROW("data", 0, "TEXT", BODY, data, REQUESTS, SECRET | RARE, CRAWLING),
     .summary = "The body for the given URLs",
     .details = "`@FILE` reads up to 1M from a file, without its line breaks, and `@@` starts a "
                "text with `@`. Several are joined by `&`."},
    {ROW("status-only", 0, NULL, FLAG, status_only, REQUESTS, LIVE | RARE, CRAWLING),
     .summary = "Stop each request after the headers"},

    {ROW("field", 'f', "NAME=SELECTOR", FIELD, fields, FIELDS, MANY | LIVE, WRITING),
     .summary = "Extract a value by CSS, XPath, $.json or re:",
     .details = "`NAME[]=` takes all matches. `NAME:TYPE=` converts each to a `number`, `url`, "
                "`html` or `markdown`. It replaces an earlier field of that name, and `NAME=` "
                "removes one."},
    {ROW("each", 0, "SELECTOR", TEXT, each, FIELDS, LIVE, WRITING),
     .summary = "Take the fields once for each match"},
    {ROW("require", 0, "SELECTOR", TEXT, require, FIELDS, LIVE, CRAWLING),
     .summary = "Fail an HTML page that has no match",
     .details = "This catches a login form or a block page that is served as 200."},

    {ROW("output", 'o', "DEST", PLACE, outputs, OUTPUT, MANY | SECRET, WRITING),
     .summary = ".json, .jsonl, .csv, a database URL, or -",
     .details = "Databases are `postgres://` and `mongodb://` URLs. `-` is JSON Lines on stdout, "
                "which is also the default when stdout is not a terminal."},
    {ROW("format", 0, "FORMAT", CHOICE, format, OUTPUT, RARE, WRITING),
     CHOICES("auto", "json", "jsonl", "csv"), .automatic = "by the file's ending",
     .summary = "The format of files and stdout"},
    {ROW("items", 0, NULL, FLAG, items, OUTPUT, 0, WRITING),
     .summary = "Write only the extracted rows"},
    {ROW("failed", 0, NULL, FLAG, failed, OUTPUT, 0, WRITING),
     .summary = "Write only failures, with what links to them"},
    {ROW("changed", 0, NULL, FLAG, changed, OUTPUT, RARE, WRITING),
     .summary = "Write only what a refresh found changed",
     .details = "That is every record whose `change` is not `same`."},
    {ROW("save", 0, "DIR", PATH, save, OUTPUT, 0, WRITING),
     .summary = "Also write each body to a file under DIR",
     .details = "Discovered URLs of any type are then downloaded."},
    {ROW("fail", 0, NULL, FLAG, fail, OUTPUT, RARE, CRAWLING),
     .summary = "Exit 3 if any URL failed"},

    {ROW("db", 0, "CRAWL", PLACE, db, CRAWL_FILE, SECRET | UNSAVED, CREATING),
     .automatic = "`HOST.crawl`, or the next free name",
     .summary = "The crawl file, :memory:, or a postgres:// URL",
     .details = "A new crawl never overwrites one."},
    {ROW("retry-failed", 0, NULL, FLAG, retry_failed, CRAWL_FILE, UNSAVED, 1 << VERB_RESUME),
     .summary = "With resume: queue the failures again"},
    {ROW("name", 0, "NAME", LINE, name, CRAWL_FILE, UNSAVED | RARE, ANY_VERB),
     .automatic = "`crawltop`", .summary = "The crawl's schema in PostgreSQL"},
    {ROW("no-bodies", 0, NULL, FLAG, no_bodies, CRAWL_FILE, RARE, CRAWLING),
     .summary = "Keep records without their bodies",
     .details = "The crawl file is smaller, but fields cannot be extracted from it again."},

    {ROW("no-tui", 0, NULL, FLAG, no_tui, DISPLAY, ONE_RUN, CRAWLING),
     .summary = "Plain progress on stderr, no dashboard",
     .details = "This is also the default without a terminal."},
    {ROW("exit", 0, NULL, FLAG, exit_when_done, DISPLAY, ONE_RUN, CRAWLING),
     .summary = "Close the dashboard when the crawl ends"},
    {ROW("theme", 0, "NAME", LINE, theme, DISPLAY, ONE_RUN | RARE, SHOWING),
     .summary = "The dashboard's colours"},
    {ROW("ascii", 0, NULL, FLAG, ascii, DISPLAY, ONE_RUN | RARE, SHOWING),
     .summary = "Draw the dashboard in ASCII"},
    {ROW("log", 0, "FILE", PATH, log, DISPLAY, ONE_RUN | RARE, CRAWLING),
     .summary = "Write the log to a file"},
    {ROW("log-level", 0, "LEVEL", CHOICE, log_level, DISPLAY, ONE_RUN | LIVE | RARE, CRAWLING),
     CHOICES("debug", "info", "warning", "error"), .initial = "info",
     .summary = "The least level to log", .details = "A failed URL is a `warning`."},
    {ROW("log-format", 0, "FORMAT", CHOICE, log_format, DISPLAY, ONE_RUN | RARE, CRAWLING),
     CHOICES("text", "json"), .initial = "text", .summary = "The log file's format"},
    {ROW("metrics", 0, "[HOST:]PORT", LINE, metrics, DISPLAY, ONE_RUN | RARE, CRAWLING),
     .summary = "Serve Prometheus metrics at /metrics",
     .details = "It listens on loopback unless HOST says otherwise."},
};

const size_t OPTION_COUNT = G_N_ELEMENTS(OPTIONS);

_Static_assert(G_N_ELEMENTS(OPTIONS) <= 8 * sizeof((Settings *)NULL)->given,
               "each option needs a bit in Settings.given");

const Option *Option_find(const char *name) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (strcmp(OPTIONS[i].name, name) == 0)
            return &OPTIONS[i];
    return NULL;
}

const Option *Option_find_letter(char letter) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (letter && OPTIONS[i].letter == letter)
            return &OPTIONS[i];
    return NULL;
}

const char *OptionGroup_title(OptionGroup group) {
    static const char *const TITLES[GROUP_COUNT] = {
        "Input", "Links", "Limits", "Requests", "Fields", "Output", "Crawl file", "Display and log",
    };
    return TITLES[group];
}

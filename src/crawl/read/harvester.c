#include "crawl/read/harvester.h"

#include "base/format.h"
#include "base/hash.h"
#include "crawl/read/links.h"
#include "crawl/schedule/symptom.h"
#include "crawl/source/sitemap.h"
#include "net/decompress.h"
#include "store/body.h"

enum { LONGEST_PREVIEW = 2048, SCRATCH_WORTH_KEEPING = 8 << 20 };

struct Harvester {
    Rules *rules; // that `reader` was made from
    PageReader *reader;
    Matches *matches;
    BodyCodec *codec;
    LinkPicker picker;
    GString *scratch;
};

Harvester *Harvester_new(Scope *scope, Matches *matches) {
    Harvester *harvester = g_new(Harvester, 1);
    *harvester =
        (Harvester){.matches = matches, .codec = BodyCodec_new(), .scratch = g_string_new(NULL)};
    LinkPicker_init(&harvester->picker, scope);
    return harvester;
}

static void drop_reader(Harvester *harvester) {
    if (harvester->reader)
        Matches_add(harvester->matches, harvester->reader);
    g_clear_pointer(&harvester->reader, PageReader_free);
    g_clear_pointer(&harvester->rules, Rules_unref);
}

void Harvester_free(Harvester *harvester) {
    drop_reader(harvester);
    BodyCodec_free(harvester->codec);
    LinkPicker_clear(&harvester->picker);
    g_string_free(harvester->scratch, TRUE);
    g_free(harvester);
}

size_t Harvester_size_limit(const Task *task, const Rules *rules) {
    if (task->kind == TASK_ROBOTS)
        return ROBOTS_MOST_BYTES;
    size_t most = (size_t)rules->settings->max_size;
    return task->kind == TASK_SITEMAP ? MAX(most, SITEMAP_MOST_BYTES) : most;
}

static char *content_encoding(const Response *response) {
    char *all = NULL;
    for (const char *value = NULL;
         (value = Response_next_header(response, "Content-Encoding", value));) {
        g_autofree char *before = all;
        all = before ? g_strconcat(before, ",", value, NULL) : g_strdup(value);
    }
    return all;
}

static bool decompress(Harvester *harvester, Task *task, Page *page) {
    Attempt *attempt = task->attempt;
    g_autofree char *encoding = content_encoding(&attempt->response);
    size_t most = Harvester_size_limit(task, harvester->rules);
    Reason reason = Decompress_body(encoding, most, &page->body, &page->length, harvester->scratch);
    if (reason == REASON_NONE || (reason == REASON_TOO_LARGE && task->kind == TASK_ROBOTS))
        return true;
    if (reason == REASON_TOO_LARGE)
        Attempt_conclude(attempt, OUTCOME_FAILED, reason, "too large",
                         "the body is larger than %s when decompressed", Format_bytes(most).text);
    else if (reason == REASON_INCOMPLETE)
        Attempt_conclude(attempt, OUTCOME_FAILED, reason, "stream cut off",
                         "the body ends in the middle of its %s stream", encoding);
    else
        Attempt_conclude(attempt, OUTCOME_FAILED, reason, "bad encoding",
                         "the body is not valid %s", encoding);
    attempt->verdict.transient = reason == REASON_INCOMPLETE;
    return false;
}

// The header's directives may follow the name of the robot that they are for.
static bool header_says_nofollow(const Response *response) {
    for (const char *value = NULL;
         (value = Response_next_header(response, "X-Robots-Tag", value));) {
        g_autofree char *lower = g_ascii_strdown(value, -1);
        size_t first = strcspn(lower, ":,");
        bool names_robot = lower[first] == ':' && !g_str_has_prefix(lower, "max-") &&
                           !g_str_has_prefix(lower, "unavailable_after");
        if (names_robot && !g_str_has_prefix(lower, ROBOTS_AGENT ":"))
            continue;
        g_auto(GStrv) words = g_strsplit_set(names_robot ? lower + first + 1 : lower, ", ", -1);
        if (g_strv_contains((const char *const *)words, "nofollow") ||
            (g_strv_contains((const char *const *)words, "none") && !strstr(lower, "preview")))
            return true;
    }
    return false;
}

static unsigned flags_for(const Task *task, const Rules *rules) {
    unsigned flags = rules->settings->require ? READ_REQUIRE : 0;
    if (task->kind == TASK_PROBE)
        return flags;
    unsigned traits = task->claim->traits;
    if (!(traits & (TRAIT_FOLLOW | TRAIT_EXTRACT)))
        flags = 0;
    if (traits & TRAIT_FOLLOW && rules->stored_depth > 0)
        flags |= READ_LINKS | (rules->settings->check_links ? READ_OTHERS : 0);
    if (traits & TRAIT_EXTRACT && rules->recipe)
        return flags | READ_FIELDS;
    return flags | (task->refreshes || rules->settings->no_bodies ? READ_DIGEST : 0);
}

static void take_findings(Harvester *harvester, Task *task, const PageFindings *findings) {
    const Rules *rules = harvester->rules;
    const Settings *settings = rules->settings;
    Attempt *attempt = task->attempt;
    Harvest *harvest = &task->harvest;
    attempt->title = g_strdup(findings->title);
    harvest->recipe = rules->recipe;
    harvest->digest = findings->digest;
    if (findings->data) {
        size_t length = strlen(findings->data);
        harvest->data = g_memdup2(findings->data, length + 1);
        harvest->digest = Hash_bytes(findings->data, length);
        harvest->weight += length;
        if (length <= LONGEST_PREVIEW)
            attempt->preview = g_memdup2(findings->data, length + 1);
    }
    if (task->claim->traits & TRAIT_GIVEN && (task->hops > 0 || settings->scope == SCOPE_PATH))
        Scope_add(harvester->picker.scope, attempt->url,
                  settings->scope == SCOPE_PATH ? ROOT_FOLDER | ROOT_ANSWERED : 0);
    if (findings->link_count > 0 &&
        (settings->ignore_robots ||
         !(findings->nofollow || header_says_nofollow(&attempt->response))))
        LinkPicker_from_page(&harvester->picker, rules, findings, task);
}

static void read_page(Harvester *harvester, Task *task, const Page *page) {
    const Rules *rules = harvester->rules;
    Attempt *attempt = task->attempt;
    PageFindings findings;
    g_autoptr(GError) error = NULL;
    if (!PageReader_read(harvester->reader, page, flags_for(task, rules), &findings, &error))
        Attempt_conclude(attempt, OUTCOME_FAILED, REASON_EXTRACT, "unreadable", "%s",
                         error->message);
    else if (findings.lacks_required)
        Attempt_conclude(attempt, OUTCOME_FAILED, REASON_EXTRACT, CAUSE_LACKS_REQUIRED,
                         "the page has no match for --require %s", rules->settings->require);
    else if (task->kind == TASK_PAGE)
        take_findings(harvester, task, &findings);

    if (task->kind == TASK_PAGE && rules->keeps_bodies) {
        task->harvest.body = BodyCodec_pack(harvester->codec, page->body, page->length);
        task->harvest.weight += g_bytes_get_size(task->harvest.body);
    }
}

static void read_body(Harvester *harvester, Task *task, const Page *page) {
    g_autoptr(GError) error = NULL;
    task->attempt->bytes = (int64_t)page->length;
    if (task->kind == TASK_ROBOTS)
        task->harvest.robots = Robots_parse(page->body, page->length, ROBOTS_AGENT);
    else if (task->kind != TASK_SITEMAP)
        read_page(harvester, task, page);
    else if (!LinkPicker_from_sitemap(&harvester->picker, harvester->rules, page, task, &error))
        Attempt_conclude(task->attempt, OUTCOME_FAILED, REASON_EXTRACT, "bad sitemap", "%s",
                         error->message);
}

void Harvester_read(Harvester *harvester, Task *task, Rules *rules) {
    if (harvester->rules != rules) {
        drop_reader(harvester);
        harvester->rules = Rules_ref(rules);
        harvester->reader = Rules_new_reader(rules, NULL); // it has compiled before
    }
    Response *response = &task->attempt->response;
    Page page = {task->attempt->url, Response_content_type(response),
                 response->body ? response->body : "", response->length};
    if (decompress(harvester, task, &page))
        read_body(harvester, task, &page);
    Response_drop_body(response);
    if (harvester->scratch->allocated_len > SCRATCH_WORTH_KEEPING) {
        g_string_free(harvester->scratch, TRUE);
        harvester->scratch = g_string_new(NULL);
    }
}

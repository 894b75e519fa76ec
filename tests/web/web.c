#include "web.h"

#include <stdatomic.h>

void Web_expect_all_ok(const cJSON *records, size_t count, const char *file, int line) {
    for (const cJSON *record = records->child; record; record = record->next)
        if (strcmp(Records_text(record, "outcome"), "ok") != 0)
            Lab_fail(file, line, "not ok: %s", (char *)Lab_keep(cJSON_Print(record), cJSON_free));
    if ((size_t)cJSON_GetArraySize(records) != count)
        Lab_fail(file, line, "not %zu records: %s", count, Records_paths(records));
}

SiteRoute Web_redirect(const char *target, int status, const char *location) {
    return (SiteRoute){target, .status = status, .headers = Lab_text("Location: %s\r\n", location)};
}

SiteRoute Web_file(const char *target, const char *type, const char *headers, GString *body) {
    size_t length = body->len;
    return (SiteRoute){target, Lab_keep(g_string_free(body, FALSE), g_free), .headers = headers,
                       .type = type, .length = length};
}

void Web_redirect_later(SiteCall *call) {
    g_autofree char *header =
        g_strdup_printf("Location: %s\r\n", atomic_load((const char *_Atomic *)call->context));
    SiteCall_reply(call, &(SiteRoute){.status = 302, .headers = header});
}

unsigned Web_number(const SiteCall *call) {
    return (unsigned)g_ascii_strtoull(strrchr(call->request->target, '/') + 1, NULL, 10);
}

Micros Web_gap(Site *site, const char *earlier, size_t nth, const char *later, size_t mth) {
    return Site_request(site, later, mth)->at - Site_request(site, earlier, nth)->at;
}

cJSON *Web_status(const char *crawl) {
    Process *ctl = NULL;
    wait_until(Process_wait(ctl = START("ctl", crawl, "status")) == 0);
    return Records_parse(ctl->out);
}

bool Web_is_held_by(const char *crawl, const char *cause) {
    return g_strcmp0(cJSON_GetStringValue(Records_at(Web_status(crawl), "held_by")), cause) == 0;
}

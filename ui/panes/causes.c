// Failures grouped by cause: those in the store, and those that wait for another attempt.
#include "base/hash.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/work/listing.h"

#include <string.h>

enum { URLS, CAUSE, WHERE, RETRY, FINAL, LAST };

static const Column COLUMNS[] = {
    [URLS] = {"URLS", 6, ALIGN_RIGHT, SORT_FALLING, 0},
    [CAUSE] = {"CAUSE", -5, ALIGN_LEFT, SORT_RISING, 0},
    [WHERE] = {"WHERE", -4, ALIGN_PATH, SORT_RISING, 0},
    [RETRY] = {"RETRY", 6, ALIGN_RIGHT, SORT_FALLING, 0},
    [FINAL] = {"FINAL", 6, ALIGN_RIGHT, SORT_FALLING, 80},
    [LAST] = {"LAST", 7, ALIGN_RIGHT, SORT_RISING, 72},
    {0},
};

typedef struct {
    Pane pane;
    Listing stored;      // CauseGroup
    GArray *causes;      // Cause
    GStringChunk *hosts; // the names, for causes that no stored failure has
} CausesPane;

static void copy_group(const CauseGroup *group, void *rows) {
    CauseGroup *copy = g_memdup2(group, sizeof *group);
    copy->cause = g_strdup(group->cause);
    copy->host = g_strdup(group->host);
    g_ptr_array_add(rows, copy);
}

static void free_group(void *row) {
    CauseGroup *group = row;
    g_free((char *)group->cause);
    g_free((char *)group->host);
    g_free(group);
}

static bool read_groups(StoreReader *reader, G_GNUC_UNUSED const RecordQuery *query,
                        RecordCursor *cursor, G_GNUC_UNUSED size_t limit, GPtrArray *rows,
                        GError **error) {
    cursor->at_end = true;
    return StoreReader_causes(reader, copy_group, rows, error);
}

static void init(Pane *pane) {
    CausesPane *self = (CausesPane *)pane;
    Listing_init(&self->stored, &pane->board->watch, read_groups, free_group);
    self->causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    self->hosts = g_string_chunk_new(256);
}

static void clear(Pane *pane) {
    CausesPane *self = (CausesPane *)pane;
    Listing_clear(&self->stored);
    g_array_unref(self->causes);
    g_string_chunk_free(self->hosts);
}

bool Cause_covers(const Cause *cause, const RequestView *request) {
    return cause->alike.reason == request->reason && cause->alike.status == request->status &&
           g_strcmp0(cause->alike.cause, request->cause) == 0;
}

uint64_t Cause_identity(const void *cause) {
    const FailureFilter *alike = &((const Cause *)cause)->alike;
    uint64_t words = alike->cause ? Hash_bytes(alike->cause, strlen(alike->cause)) : 0;
    return words + (uint64_t)alike->status * REASON_COUNT + alike->reason;
}

static Cause *cause_of(CausesPane *self, const RequestView *request) {
    for (guint i = 0; i < self->causes->len; i++)
        if (Cause_covers(&g_array_index(self->causes, Cause, i), request))
            return &g_array_index(self->causes, Cause, i);
    Cause cause = {{request->reason, request->status, request->cause, NULL}, .ago = NEVER};
    g_array_append_val(self->causes, cause);
    return &g_array_index(self->causes, Cause, self->causes->len - 1);
}

static void add_retrying(CausesPane *self, const RequestView *request) {
    Cause *cause = cause_of(self, request);
    cause->retrying++;
    cause->ago = MIN(cause->ago, request->ago);
    const char *host = Phrase_host(request->url ? request->url : "");
    size_t length = (size_t)(Phrase_path(host) - host);
    if (!cause->host)
        cause->host = g_string_chunk_insert_len(self->hosts, host, (gssize)length);
    cause->also_elsewhere |= strncmp(cause->host, host, length) != 0 || cause->host[length];
}

static bool passes(const Pane *pane, const Cause *cause) {
    const FailureFilter *alike = &cause->alike;
    g_autofree char *name = g_strdup_printf("%s %d", Reason_title(alike->reason), alike->status);
    return Pane_passes(pane, name) || Pane_passes(pane, alike->cause) ||
           Pane_passes(pane, cause->host);
}

static void gather(Pane *pane) {
    CausesPane *self = (CausesPane *)pane;
    Listing_ask(&self->stored, &(RecordQuery){0}, SIZE_MAX);
    g_array_set_size(self->causes, 0);
    g_string_chunk_clear(self->hosts);
    if (!self->stored.is_complete && !self->stored.fault)
        return; // or the selection would settle on a lesser cause
    for (guint i = 0; i < self->stored.rows->len; i++) {
        const CauseGroup *group = self->stored.rows->pdata[i];
        Cause cause = {{group->reason, group->status, group->cause, NULL},
                       .final = group->count,
                       .host = group->host,
                       .also_elsewhere = group->host_count < group->count,
                       .ago = pane->board->watch.shown_at - group->last_at};
        g_array_append_val(self->causes, cause);
    }
    const GArray *retrying = Board_crawl(pane->board)->retrying;
    for (guint i = 0; i < retrying->len; i++)
        add_retrying(self, &g_array_index(retrying, RequestView, i));
    for (guint i = 0; i < self->causes->len; i++)
        if (passes(pane, &g_array_index(self->causes, Cause, i)))
            Table_add(&pane->table, &g_array_index(self->causes, Cause, i));
}

static void show(const Cell *cell, Line *line) {
    const Cause *cause = cell->row;
    switch (cell->column) {
    case URLS:
        Phrase_figure(line, ROLE_STRONG, cause->final + cause->retrying);
        break;
    case CAUSE:
        Phrase_cause(line, cause->alike.reason, cause->alike.status, cause->alike.cause);
        break;
    case WHERE:
        Line_add(line, ROLE_HOST, cause->host);
        Line_add(line, ROLE_DIM, cause->also_elsewhere ? " etc." : NULL);
        break;
    case RETRY:
        Phrase_figure(line, ROLE_WARNING, cause->retrying);
        break;
    case FINAL:
        Phrase_figure(line, ROLE_TEXT, cause->final);
        break;
    default:
        Line_add(line, ROLE_DIM, Phrase_ago(cause->ago).text);
    }
}

static Rank rank(const Cell *cell) {
    const Cause *cause = cell->row;
    const double numbers[] = {[URLS] = (double)(cause->final + cause->retrying),
                              [CAUSE] = (int)cause->alike.reason * 1000 + cause->alike.status,
                              [RETRY] = (double)cause->retrying,
                              [FINAL] = (double)cause->final,
                              [LAST] = (double)cause->ago};
    return (Rank){numbers[cell->column], cell->column == WHERE ? cause->host : cause->alike.cause};
}

static const char *describe(const Pane *pane, Role role, Line *title, G_GNUC_UNUSED Line *note) {
    const CausesPane *self = (const CausesPane *)pane;
    const Snapshot *crawl = Board_crawl(pane->board);
    uint64_t count = crawl->totals.outcomes[OUTCOME_FAILED] + crawl->retrying_count;
    Line_printf(title, role, count ? "Errors %s, by cause" : "Errors", Format_count(count).text);
    if (self->causes->len > 0)
        return NULL;
    return Listing_excuse(&self->stored, count ? LISTING_READING : "None.");
}

static void open_cause(Pane *pane, const void *row) {
    Board *board = pane->board;
    if (board->tab == TAB_ERRORS) {
        board->top->focus = 1;
        return;
    }
    Board_go(board, TAB_ERRORS);
    board->top->focus = 0;
    Table_follow(&Board_pane(board)->table, Cause_identity(row));
}

static const char *narrow(G_GNUC_UNUSED const Pane *pane, RecordQuery *query) {
    query->outcomes = 1U << OUTCOME_FAILED;
    return "all failures";
}

const PaneKind CAUSES_PANE = {
    .table = {COLUMNS, URLS, .identity = Cause_identity, .show = show, .rank = rank},
    .keys = KEYS_ERRORS,
    .parts = WITH_REQUESTS,
    .size = sizeof(CausesPane),
    .init = init,
    .clear = clear,
    .gather = gather,
    .describe = describe,
    .open = open_cause,
    .narrow = narrow,
};

#include "export/extractor.h"

#include "base/format.h"
#include "base/thread.h"
#include "page/reader.h"
#include "store/body.h"

enum { MOST_WORKERS = 64, BACKLOG_PER_WORKER = 32, MOST_BACKLOG_BYTES = 16 << 20 };

typedef struct {
    Record record;
    GStringChunk *strings;
    GBytes *body;
    bool for_workers, done;
} Task;

typedef struct {
    Extractor *extractor;
    pthread_t thread;
    PageReader *reader;
} Worker;

struct Extractor {
    Worker workers[MOST_WORKERS];
    size_t worker_count;
    GQueue backlog; // every Task, in order
    size_t backlog_bytes;
    Task *given_back;
    uint64_t without_body, failed;

    pthread_mutex_t lock;
    pthread_cond_t has_work, has_done;
    GQueue waiting; // the Tasks that no worker has taken
    bool closing;
};

static const char *keep(Task *task, const char *text) {
    return text ? g_string_chunk_insert(task->strings, text) : NULL;
}

// Only the strings that exports show are kept.
static Task *new_task(const Record *record) {
    Task *task = g_new(Task, 1);
    *task = (Task){.record = *record, .strings = g_string_chunk_new(512)};
    Record *copy = &task->record;
    const char **shown[] = {&copy->url,          &copy->final_url, &copy->message,
                            &copy->content_type, &copy->title,     &copy->referrer};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        *shown[i] = keep(task, *shown[i]);
    copy->data = copy->redirects = copy->cause = copy->etag = copy->last_modified = NULL;
    return task;
}

static void free_task(void *element) {
    Task *task = element;
    g_bytes_unref(task->body);
    g_string_chunk_free(task->strings);
    g_free(task);
}

static void extract(Task *task, PageReader *reader, BodyCodec *codec, GString *body) {
    Record *record = &task->record;
    g_autoptr(GError) error = NULL;
    PageFindings findings;
    if (BodyCodec_unpack(codec, g_bytes_get_data(task->body, NULL), g_bytes_get_size(task->body),
                         body, &error) &&
        PageReader_read(reader,
                        &(Page){record->final_url, record->content_type, body->str, body->len},
                        READ_FIELDS, &findings, &error)) {
        record->data = keep(task, findings.data);
        return;
    }
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    record->outcome = OUTCOME_FAILED;
    record->reason = REASON_EXTRACT;
    record->message = keep(task, message);
}

// Hands in one task, if any, and waits for the next. NULL when closing.
static Task *exchange_task(Extractor *self, Task *finished) {
    pthread_mutex_lock(&self->lock);
    if (finished) {
        finished->done = true;
        pthread_cond_signal(&self->has_done);
    }
    while (!self->closing && self->waiting.length == 0)
        pthread_cond_wait(&self->has_work, &self->lock);
    Task *next = self->closing ? NULL : g_queue_pop_head(&self->waiting);
    pthread_mutex_unlock(&self->lock);
    return next;
}

static void *run_worker(void *argument) {
    Worker *worker = argument;
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    g_autoptr(GString) body = g_string_new(NULL);
    for (Task *task = NULL; (task = exchange_task(worker->extractor, task));)
        extract(task, worker->reader, codec, body);
    return NULL;
}

Extractor *Extractor_new(const Settings *settings, GError **error) {
    Extractor *self = g_new(Extractor, 1);
    *self = (Extractor){.lock = PTHREAD_MUTEX_INITIALIZER,
                        .has_work = PTHREAD_COND_INITIALIZER,
                        .has_done = PTHREAD_COND_INITIALIZER};
    Recipe recipe = {.fields = settings->fields, .each = settings->each};
    for (size_t count = MIN(g_get_num_processors(), MOST_WORKERS); self->worker_count < count;
         self->worker_count++) {
        Worker *worker = &self->workers[self->worker_count];
        *worker = (Worker){.extractor = self, .reader = PageReader_new(&recipe, error)};
        if (!worker->reader) {
            Extractor_free(self);
            return NULL;
        }
        worker->thread = Thread_start("extract", run_worker, worker);
    }
    return self;
}

void Extractor_free(Extractor *extractor) {
    pthread_mutex_lock(&extractor->lock);
    extractor->closing = true;
    pthread_cond_broadcast(&extractor->has_work);
    pthread_mutex_unlock(&extractor->lock);
    for (size_t i = 0; i < extractor->worker_count; i++) {
        pthread_join(extractor->workers[i].thread, NULL);
        PageReader_free(extractor->workers[i].reader);
    }
    g_queue_clear(&extractor->waiting);
    g_queue_clear_full(&extractor->backlog, free_task);
    g_clear_pointer(&extractor->given_back, free_task);
    g_free(extractor);
}

void Extractor_add(Extractor *extractor, const Record *record, GBytes *body) {
    Task *task = new_task(record);
    g_queue_push_tail(&extractor->backlog, task);
    task->body = body ? g_bytes_ref(body) : NULL;
    extractor->backlog_bytes += body ? g_bytes_get_size(body) : 0;
    if (record->outcome != OUTCOME_OK || !(record->traits & TRAIT_EXTRACT))
        return;
    if (!body) {
        extractor->without_body += Page_type_is_text(record->content_type);
        return;
    }
    task->for_workers = true;
    pthread_mutex_lock(&extractor->lock);
    g_queue_push_tail(&extractor->waiting, task);
    pthread_cond_signal(&extractor->has_work);
    pthread_mutex_unlock(&extractor->lock);
}

const Record *Extractor_next(Extractor *extractor, bool drain, GBytes **body) {
    g_clear_pointer(&extractor->given_back, free_task);
    bool full = extractor->backlog.length > extractor->worker_count * BACKLOG_PER_WORKER ||
                extractor->backlog_bytes > MOST_BACKLOG_BYTES;
    Task *task = drain || full ? g_queue_pop_head(&extractor->backlog) : NULL;
    if (!task)
        return NULL;
    if (task->for_workers) {
        pthread_mutex_lock(&extractor->lock);
        while (!task->done)
            pthread_cond_wait(&extractor->has_done, &extractor->lock);
        pthread_mutex_unlock(&extractor->lock);
        extractor->failed += task->record.outcome == OUTCOME_FAILED;
    }
    extractor->given_back = task;
    extractor->backlog_bytes -= task->body ? g_bytes_get_size(task->body) : 0;
    *body = task->body;
    return &task->record;
}

static SelectorReport report_of_all(const Extractor *self, size_t selector) {
    SelectorReport all = {0};
    for (size_t i = 0; i < self->worker_count; i++) {
        SelectorReport one = PageReader_report(self->workers[i].reader, selector);
        all = (SelectorReport){one.label, all.hint ? all.hint : one.hint, all.tried || one.tried,
                               all.matched || one.matched};
    }
    return all;
}

static void warn_of_pages(GPtrArray *warnings, uint64_t count, const char *what) {
    if (count > 0)
        g_ptr_array_add(warnings, g_strdup_printf("%s page%s %s", Format_count(count).text,
                                                  count == 1 ? "" : "s", what));
}

void Extractor_add_warnings(const Extractor *extractor, GPtrArray *warnings) {
    for (size_t i = 0; i < PageReader_selector_count(extractor->workers[0].reader); i++) {
        SelectorReport report = report_of_all(extractor, i);
        if (report.tried && !report.matched)
            g_ptr_array_add(warnings, g_strconcat(report.label, " matched on no page",
                                                  report.hint ? ": " : NULL, report.hint, NULL));
    }
    warn_of_pages(warnings, extractor->without_body,
                  "had no stored body to extract from (--no-bodies or --status-only)");
    warn_of_pages(warnings, extractor->failed, "could not be read, and failed with `extract`");
}

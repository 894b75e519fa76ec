#include "cli/interim.h"

#include "base/thread.h"
#include "cli/stored.h"
#include "export/export.h"

#include <semaphore.h>
#include <stdatomic.h>

struct Interim {
    Settings *settings; // with only the outputs that can be written twice
    Remote *crawl;
    pthread_t thread;
    sem_t due;
    atomic_bool stopping;
};

static bool is_replaceable(const char *output) {
    return !g_str_equal(output, "-") && !strstr(output, "://") &&
           !g_str_has_prefix(output, "/dev/") &&
           (!g_file_test(output, G_FILE_TEST_EXISTS) ||
            g_file_test(output, G_FILE_TEST_IS_REGULAR));
}

static bool goes_on(uint64_t done, uint64_t total, void *context) {
    (void)done, (void)total;
    return !((Interim *)context)->stopping;
}

static bool write_files(Interim *interim, GError **error) {
    Remote *crawl = interim->crawl;
    g_autoptr(Snapshot) snapshot =
        crawl->snapshot(crawl, &(SnapshotQuery){.parts = WITH_SETTINGS}, error);
    g_autoptr(Settings) present = Settings_new();
    if (!snapshot ||
        !Settings_read_job(present, snapshot->settings, strlen(snapshot->settings), "crawl", error))
        return false;
    g_autoptr(Export) export = Export_open(interim->settings, error);
    StorePlace place = Stored_place(interim->settings);
    ExportJob job = {present, .progress = goes_on, .context = interim};
    if (!export || !Export_finish(export, &place, &job, error))
        return false;
    g_autoptr(GPtrArray) lines = Export_report(export);
    for (guint i = 0; i < lines->len; i++)
        Log_write(LOG_INFO, NULL, "%s", (const char *)lines->pdata[i]);
    return true;
}

static void *run(void *data) {
    Interim *interim = data;
    while (sem_wait(&interim->due) != 0 || !interim->stopping) {
        g_autoptr(GError) error = NULL;
        if (!write_files(interim, &error) && !interim->stopping)
            Log_write(LOG_ERROR, NULL, "%s", error->message);
    }
    return NULL;
}

Interim *Interim_start(const Settings *settings, Remote *crawl) {
    Interim *interim = g_new(Interim, 1);
    *interim = (Interim){.settings = Settings_copy(settings), .crawl = crawl};
    GPtrArray *outputs = interim->settings->outputs;
    for (guint i = outputs->len; i-- > 0;) {
        if (!is_replaceable(outputs->pdata[i]))
            g_ptr_array_remove_index(outputs, i);
    }
    g_clear_pointer(&interim->settings->save, g_free);
    sem_init(&interim->due, 0, 0);
    interim->thread = Thread_start("interim", run, interim);
    return interim;
}

void Interim_write(Interim *interim) {
    sem_post(&interim->due);
}

void Interim_stop(Interim *interim) {
    interim->stopping = true;
    sem_post(&interim->due);
    pthread_join(interim->thread, NULL);
    sem_destroy(&interim->due);
    Settings_free(interim->settings);
    g_free(interim);
}

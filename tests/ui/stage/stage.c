// The real dashboard over a scripted crawl, for states that a loopback server cannot hold still:
// every phase at once, several workers, thousands of requests, a crawl that does not answer.
//
//     ui_stage shop|workers|crowd|silent [OPTION=VALUE]...
//
// It answers each command with its words, and adds them to the file `commands`.
#include "shop.h"

#include "ui/dashboard.h"

#include <stdio.h>

typedef struct {
    Remote remote;
    const char *scene;
} Stage;

static void add_crowd(Snapshot *crawl, unsigned parts) {
    crawl->slots = crawl->active = crawl->in_phase[PHASE_WAIT] = SNAPSHOT_MOST_ROWS;
    crawl->expected = 20000;
    for (guint i = crawl->requests->len; parts & WITH_REQUESTS && i < SNAPSHOT_MOST_ROWS; i++) {
        g_autofree char *url = g_strdup_printf("https://host%u.example.com/crowd", i);
        RequestView request = {100 + i,    0,         Snapshot_keep(crawl, url),  1, 1, 3,
                               PHASE_WAIT, 50000 - i, {-1, -1, -1, 50000 - i, -1}};
        g_array_append_val(crawl->requests, request);
    }
}

static Snapshot *take_snapshot(Remote *remote, const SnapshotQuery *query,
                               G_GNUC_UNUSED GError **error) {
    static const WorkerView WORKERS[] = {{"alpha:311", CRAWL_RUNNING, 8, 5, 3, 22.4},
                                         {"beta:87", CRAWL_PAUSED, 8, 2, 2, 8.8}};
    const char *scene = ((Stage *)remote)->scene;
    while (g_str_equal(scene, "silent") && !g_file_test("answer", G_FILE_TEST_EXISTS))
        g_usleep(20 * MILLISECOND);
    Snapshot *crawl = Shop_snapshot(query);
    if (g_str_equal(scene, "workers"))
        g_array_append_vals(crawl->workers, WORKERS, G_N_ELEMENTS(WORKERS));
    if (g_str_equal(scene, "crowd"))
        add_crowd(crawl, query->parts);
    return crawl;
}

static bool note_command(G_GNUC_UNUSED Remote *remote, const Command *command, char **reply,
                         G_GNUC_UNUSED GError **error) {
    static const char *const NAMES[] = {"pause", "resume", "stop",    "set", "retry",
                                        "add",   "cancel", "exclude", "host"};
    *reply = g_strjoin("|", NAMES[command->kind], command->words[0], command->words[1],
                       command->words[2], NULL);
    FILE *commands = fopen("commands", "a");
    return commands && fprintf(commands, "%s\n", *reply) > 0 && fclose(commands) == 0;
}

static bool read_options(Settings *settings, char **words, GError **error) {
    for (; *words; words++) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        if (!Settings_set(settings, parts[0], parts[1], error))
            return false;
    }
    return true;
}

static bool play(const char *scene, char **options, GError **error) {
    g_autoptr(Settings) settings = Settings_new();
    Stage stage = {{take_snapshot, note_command}, scene};
    DashboardTarget target = {&stage.remote, {"shop.crawl"}};
    if (!read_options(settings, options, error))
        return false;
    int products = settings->max_pages ? (int)settings->max_pages : 40;
    if (!Store_exists(&target.place) && !Shop_store(&target.place, products, error))
        return false;
    Dashboard *dashboard = Dashboard_new(settings, error);
    if (dashboard)
        Dashboard_run(dashboard, &target);
    Dashboard_free(dashboard);
    return *error == NULL;
}

int main(int count, char **words) {
    g_autoptr(GError) error = NULL;
    if (count >= 2 && play(words[1], words + 2, &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "name a scene");
    return 2;
}

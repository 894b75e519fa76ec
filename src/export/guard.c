#include "export/guard.h"

#include "base/error.h"
#include "export/outlet.h"

static bool spares(const GPtrArray *outputs, const char *path, const char *what, GError **error) {
    for (size_t i = 0; path && i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        if (!strstr(output, "://") && Outlet_would_overwrite(output, path))
            return Error_set(error, ERROR_USAGE, "--output %s would overwrite %s", output, what);
    }
    return true;
}

bool Guard_crawl(const GPtrArray *outputs, const char *crawl, GError **error) {
    static const char *const ENDINGS[] = {"", "-wal", "-shm", "-lock"};
    for (size_t i = 0; crawl && i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *path = g_strconcat(crawl, ENDINGS[i], NULL);
        if (!spares(outputs, path, "the crawl itself", error))
            return false;
    }
    return true;
}

bool Guard_inputs(const Settings *settings, GError **error) {
    for (size_t i = 0; i < settings->inputs->len; i++) {
        if (!spares(settings->outputs, settings->inputs->pdata[i], "the --input list", error))
            return false;
    }
    return Guard_crawl(settings->outputs, settings->db, error) &&
           spares(settings->outputs, settings->log, "the --log file", error) &&
           spares(settings->outputs, settings->cookie, "the --cookie file", error) &&
           spares(settings->outputs, settings->cacert, "the --cacert file", error);
}

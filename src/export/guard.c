#include "export/guard.h"

#include "base/error.h"
#include "export/outlet.h"

static bool spares(const char *option, const char *written, const char *path, const char *what,
                   GError **error) {
    if (written && path && !strstr(written, "://") && Outlet_would_overwrite(written, path))
        return Error_set(error, ERROR_USAGE, "%s %s would overwrite %s", option, written, what);
    return true;
}

static bool outputs_spare(const Settings *settings, const char *path, const char *what,
                          GError **error) {
    for (size_t i = 0; i < settings->outputs->len; i++) {
        if (!spares("--output", settings->outputs->pdata[i], path, what, error))
            return false;
    }
    return true;
}

static bool all_spare(const Settings *settings, const char *path, const char *what,
                      GError **error) {
    return outputs_spare(settings, path, what, error) &&
           spares("--log", settings->log, path, what, error);
}

bool Guard_crawl(const Settings *settings, const char *crawl, GError **error) {
    static const char *const ENDINGS[] = {"", "-wal", "-shm", "-lock"};
    for (size_t i = 0; crawl && i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *path = g_strconcat(crawl, ENDINGS[i], NULL);
        if (!all_spare(settings, path, "the crawl itself", error))
            return false;
    }
    return true;
}

bool Guard_inputs(const Settings *settings, GError **error) {
    for (size_t i = 0; i < settings->inputs->len; i++) {
        if (!all_spare(settings, settings->inputs->pdata[i], "the --input list", error))
            return false;
    }
    return Guard_crawl(settings, settings->db, error) &&
           outputs_spare(settings, settings->log, "the --log file", error) &&
           all_spare(settings, settings->cookie, "the --cookie file", error) &&
           all_spare(settings, settings->cacert, "the --cacert file", error);
}

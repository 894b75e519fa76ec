#include "export/mongo_driver.h"

#include "base/error.h"

#include <dlfcn.h>
#include <pthread.h>

#define LIBRARY (MONGOC_MAJOR_VERSION == 1 ? "libmongoc-1.0.so.0" : "libmongoc2.so.2")
#define MONGOC_ROW(name) {"mongoc_" #name, (void **)&mongoc.name},

MongoDriver mongoc;
static char *fault;

static void load(void) {
    static const struct {
        const char *name;
        void **pointer;
    } FUNCTIONS[] = {MONGOC_FUNCTIONS(MONGOC_ROW)};
    void *library = dlopen(LIBRARY, RTLD_NOW);
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        *FUNCTIONS[i].pointer = library ? dlsym(library, FUNCTIONS[i].name) : NULL;
        if (!*FUNCTIONS[i].pointer) {
            fault = g_strdup(dlerror());
            return;
        }
    }
    // Its own log goes to stderr, over the dashboard, and may quote the URL.
    mongoc.log_set_handler(NULL, NULL);
    mongoc.init();
}

bool MongoDriver_load(GError **error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return !fault ||
           Error_set(error, ERROR_USAGE, "--output to MongoDB needs libmongoc: %s", fault);
}

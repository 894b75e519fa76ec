// --save: each body in a file of its own.
#include "base/error.h"
#include "export/draft.h"
#include "export/save_name.h"
#include "export/writer.h"
#include "store/body.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *name;
    GBytes *packed;
    int64_t size;
    struct timespec fetched_at;
} Unsaved;

typedef struct {
    Writer writer;
    int root;
    GArray *batch; // Unsaved
    BodyCodec *codec;
    GString *body;
} SaveWriter;

static void clear_unsaved(void *element) {
    Unsaved *unsaved = element;
    g_free(unsaved->name);
    g_bytes_unref(unsaved->packed);
}

static bool begin(Writer *writer, GError **error) {
    SaveWriter *self = (SaveWriter *)writer;
    if (g_mkdir_with_parents(writer->label, 0777) != 0 ||
        (self->root = open(writer->label, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
        return Writer_fail(writer, error, ERROR_FAILURE, g_strerror(errno));
    return true;
}

static size_t add(Writer *writer, const Record *record, GBytes *body) {
    g_autoptr(GString) name = g_string_new(NULL);
    bool has_file = SaveName_find(name, writer->label, record, body != NULL);
    if (!has_file || !body)
        return has_file;
    Unsaved unsaved = {g_strdup(name->str),
                       g_bytes_ref(body),
                       record->bytes,
                       {record->fetched_at / SECOND, record->fetched_at % SECOND * 1000}};
    g_array_append_val(((SaveWriter *)writer)->batch, unsaved);
    return 1;
}

// Makes and opens the folder of a file, never through a symbolic link, which could lead outside.
static int open_folder(int root, char *const *parts) {
    int folder = fcntl(root, F_DUPFD_CLOEXEC, 0);
    for (; folder >= 0 && parts[1]; parts++) {
        int parent = folder;
        folder = mkdirat(parent, *parts, 0777) == 0 || errno == EEXIST
                     ? openat(parent, *parts, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                     : -1;
        close(parent);
    }
    return folder;
}

static bool write_file(int folder, const char *name, const GString *body, struct timespec time) {
    Draft draft;
    if (!Draft_begin(&draft, folder, name))
        return false;
    for (size_t done = 0; done < body->len;) {
        ssize_t written = write(draft.descriptor, body->str + done, body->len - done);
        if (written < 0) {
            Draft_discard(&draft);
            return false;
        }
        done += (size_t)written;
    }
    futimens(draft.descriptor, (struct timespec[]){time, time});
    return Draft_publish(&draft);
}

// A file bears the time of its fetch, by which a resumed crawl knows what it has saved.
static bool is_saved(const SaveWriter *self, const Unsaved *unsaved) {
    struct stat file;
    return fstatat(self->root, unsaved->name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           file.st_size == unsaved->size && file.st_mtim.tv_sec == unsaved->fetched_at.tv_sec &&
           file.st_mtim.tv_nsec == unsaved->fetched_at.tv_nsec;
}

static bool save(SaveWriter *self, const Unsaved *unsaved, GError **error) {
    if (is_saved(self, unsaved))
        return true;
    if (!BodyCodec_unpack(self->codec, g_bytes_get_data(unsaved->packed, NULL),
                          g_bytes_get_size(unsaved->packed), self->body, error))
        return false;
    g_auto(GStrv) parts = g_strsplit(unsaved->name, "/", -1);
    int folder = open_folder(self->root, parts);
    bool saved = folder >= 0 && write_file(folder, strrchr(unsaved->name, '/') + 1, self->body,
                                           unsaved->fetched_at);
    if (!saved)
        Error_set(error, ERROR_FAILURE, "cannot write %s/%s: %s", self->writer.label, unsaved->name,
                  g_strerror(errno));
    if (folder >= 0)
        close(folder);
    return saved;
}

static bool flush(Writer *writer, GError **error) {
    SaveWriter *self = (SaveWriter *)writer;
    bool saved = true;
    for (size_t i = 0; saved && i < self->batch->len; i++)
        saved = save(self, &g_array_index(self->batch, Unsaved, i), error);
    g_array_set_size(self->batch, 0);
    return saved;
}

static bool end(Writer *writer, bool whole, G_GNUC_UNUSED GError **error) {
    close(((SaveWriter *)writer)->root);
    return whole;
}

static void clear(Writer *writer) {
    SaveWriter *self = (SaveWriter *)writer;
    g_array_unref(self->batch);
    BodyCodec_free(self->codec);
    g_string_free(self->body, TRUE);
}

// Tries the nearest folder that exists.
static bool can_make_files_in(const char *path) {
    g_autofree char *trial = g_build_filename(path, "trial", NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat status;
    if (lstat(path, &status) != 0 && errno == ENOENT && !g_str_equal(parent, path))
        return can_make_files_in(parent);
    return Draft_is_possible(trial);
}

Writer *SaveWriter_open(const char *folder, GError **error) {
    static const WriterOperations OPERATIONS = {begin, add, flush, end, clear};
    SaveWriter *self = g_new(SaveWriter, 1);
    *self = (SaveWriter){
        .writer = {.operations = &OPERATIONS, .kind = WRITER_BODIES, .label = g_strdup(folder)},
        .batch = g_array_new(FALSE, FALSE, sizeof(Unsaved)),
        .codec = BodyCodec_new(),
        .body = g_string_new(NULL),
    };
    g_array_set_clear_func(self->batch, clear_unsaved);
    if (can_make_files_in(folder))
        return &self->writer;
    Writer_fail(&self->writer, error, ERROR_USAGE, g_strerror(errno));
    Writer_free(&self->writer);
    return NULL;
}

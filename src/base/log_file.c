#include "base/log_file.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "base/thread.h"

#include <cJSON.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_PENDING_BYTES = 4 << 20, STALL_MILLISECONDS = 1000 };

struct LogFile {
    char *path;
    LogFormat format;
    int descriptor;
    int fault; // errno of the first write that failed
    pthread_t writer;
    atomic_bool closing;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    GString *pending;
    uint64_t dropped;
};

static void append_text(GString *out, const LogEntry *entry) {
    g_autofree char *line = g_strdup_printf(
        "%s %-7s %s%s%s", Format_date(entry->time).text, LogLevel_name(entry->level),
        entry->url ? entry->url : "", entry->url ? " " : "", entry->message);
    g_autofree char *printable = Text_printable(line);
    g_string_append(out, printable);
}

static void append_json(GString *out, const LogEntry *entry) {
    // JSON's escapes leave DEL, C1 controls and bidirectional overrides raw for `tail` to show.
    g_autofree char *message = Text_printable(entry->message);
    g_autofree char *url = entry->url ? Text_printable(entry->url) : NULL;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "time", Format_date(entry->time).text);
    cJSON_AddStringToObject(object, "level", LogLevel_name(entry->level));
    cJSON_AddStringToObject(object, "message", message);
    if (url)
        cJSON_AddStringToObject(object, "url", url);
    g_autofree char *line = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    g_string_append(out, line);
}

static void append_line(LogFile *file, const LogEntry *entry) {
    (file->format == LOG_FORMAT_JSON ? append_json : append_text)(file->pending, entry);
    g_string_append_c(file->pending, '\n');
}

void LogFile_add(LogFile *file, const LogEntry *entry) {
    pthread_mutex_lock(&file->lock);
    if (file->pending->len < MOST_PENDING_BYTES)
        append_line(file, entry);
    else
        file->dropped++;
    pthread_cond_signal(&file->changed);
    pthread_mutex_unlock(&file->lock);
}

static void admit_to_dropping(LogFile *file) {
    g_autofree char *message = g_strdup_printf("%s entries were dropped: the log file was too slow",
                                               Format_count(file->dropped).text);
    append_line(file,
                &(LogEntry){.time = g_get_real_time(), .level = LOG_WARNING, .message = message});
    file->dropped = 0;
}

// Returns NULL once the file is closing and nothing is left.
static GString *take_pending(LogFile *file) {
    pthread_mutex_lock(&file->lock);
    while (file->pending->len == 0 && !file->closing)
        pthread_cond_wait(&file->changed, &file->lock);
    if (file->dropped)
        admit_to_dropping(file);
    GString *lines = file->pending->len ? file->pending : NULL;
    if (lines)
        file->pending = g_string_new(NULL);
    pthread_mutex_unlock(&file->lock);
    return lines;
}

// Returns an errno, or 0.
static int write_lines(LogFile *file, const GString *lines) {
    for (size_t done = 0; done < lines->len;) {
        struct pollfd room = {.fd = file->descriptor, .events = POLLOUT};
        if (poll(&room, 1, STALL_MILLISECONDS) == 0 && file->closing)
            return ETIMEDOUT;
        ssize_t written = write(file->descriptor, lines->str + done, lines->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN && errno != EINTR)
            return errno;
    }
    return 0;
}

static void *run_writer(void *argument) {
    LogFile *file = argument;
    for (GString *lines; (lines = take_pending(file)); g_string_free(lines, TRUE)) {
        int fault = write_lines(file, lines);
        if (!file->fault)
            file->fault = fault;
    }
    return NULL;
}

static bool fail(GError **error, ErrorCode code, const char *path, int fault) {
    return Error_set(error, code, "cannot write --log %s: %s", path,
                     fault == ENXIO ? "nothing reads it" : g_strerror(fault));
}

LogFile *LogFile_open(const char *path, LogFormat format, GError **error) {
    int descriptor =
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        fail(error, ERROR_USAGE, path, errno);
        return NULL;
    }
    LogFile *file = g_new(LogFile, 1);
    *file = (LogFile){.path = g_strdup(path),
                      .format = format,
                      .descriptor = descriptor,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER,
                      .pending = g_string_new(NULL)};
    file->writer = Thread_start("log", run_writer, file);
    return file;
}

bool LogFile_close(LogFile *file, GError **error) {
    pthread_mutex_lock(&file->lock);
    file->closing = true;
    pthread_cond_signal(&file->changed);
    pthread_mutex_unlock(&file->lock);
    pthread_join(file->writer, NULL);
    if (close(file->descriptor) != 0 && !file->fault)
        file->fault = errno;
    bool whole = !file->fault || fail(error, ERROR_FAILURE, file->path, file->fault);
    g_string_free(file->pending, TRUE);
    g_free(file->path);
    g_free(file);
    return whole;
}

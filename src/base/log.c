#include "base/log.h"

#include "base/log_file.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { REMEMBERED = 1000, LONGEST_MESSAGE = 2048, LONGEST_URL = 8192 };

static atomic_int least_level = LOG_INFO;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LogEntry ring[REMEMBERED]; // entry N is at N % REMEMBERED
static uint64_t last_number;
static LogFile *file;

const char *LogLevel_name(LogLevel level) {
    static const char *const NAMES[] = {"debug", "info", "warning", "error"};
    return NAMES[level];
}

static LogFile *swap_file(LogFile *next) {
    pthread_mutex_lock(&lock);
    LogFile *previous = file;
    file = next;
    pthread_mutex_unlock(&lock);
    return previous;
}

bool Log_open(const char *path, LogFormat format, GError **error) {
    if (!Log_close(error))
        return false;
    LogFile *opened = LogFile_open(path, format, error);
    swap_file(opened);
    return opened != NULL;
}

bool Log_close(GError **error) {
    LogFile *closing = swap_file(NULL);
    return !closing || LogFile_close(closing, error);
}

void Log_set_level(LogLevel level) {
    least_level = (int)level;
}

bool Log_wants(LogLevel level) {
    return (int)level >= least_level;
}

void Log_write(LogLevel level, const char *url, const char *format, ...) {
    if (!Log_wants(level))
        return;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    LogEntry entry = {
        .level = level,
        .url = url ? g_utf8_make_valid(url, (gssize)strnlen(url, LONGEST_URL)) : NULL,
        .message = g_utf8_make_valid(message, -1),
    };

    pthread_mutex_lock(&lock);
    entry.number = ++last_number;
    entry.time = g_get_real_time();
    LogEntry forgotten = ring[entry.number % REMEMBERED];
    ring[entry.number % REMEMBERED] = entry;
    if (file)
        LogFile_add(file, &entry);
    pthread_mutex_unlock(&lock);

    g_free((char *)forgotten.url);
    g_free((char *)forgotten.message);
}

void Log_recent(uint64_t after, void (*visit)(const LogEntry *entry, void *context),
                void *context) {
    pthread_mutex_lock(&lock);
    uint64_t forgotten = last_number > REMEMBERED ? last_number - REMEMBERED : 0;
    for (uint64_t seen = MAX(after, forgotten); seen < last_number; seen++)
        visit(&ring[(seen + 1) % REMEMBERED], context);
    pthread_mutex_unlock(&lock);
}

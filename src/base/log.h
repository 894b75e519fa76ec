// The process's log: recent entries for the dashboard, and optionally a file. It never writes to
// the terminal, and never makes its caller wait for the disk. Any thread.
#pragma once

#include "base/clock.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;
typedef enum { LOG_FORMAT_TEXT, LOG_FORMAT_JSON } LogFormat;

typedef struct {
    uint64_t number; // from 1, rising
    Micros time;     // real
    LogLevel level;
    const char *url; // or NULL
    const char *message;
} LogEntry;

const char *LogLevel_name(LogLevel level);

bool Log_open(const char *path, LogFormat format, GError **error);
// Writes what is left. False if any write failed.
bool Log_close(GError **error);
void Log_set_level(LogLevel level); // LOG_INFO at first
bool Log_wants(LogLevel level);
void Log_write(LogLevel level, const char *url, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Visits the remembered entries numbered above `after`, oldest first. `visit` must not log.
void Log_recent(uint64_t after, void (*visit)(const LogEntry *entry, void *context), void *context);

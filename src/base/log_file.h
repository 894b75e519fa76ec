// The file behind base/log.h, written by a thread of its own. When the file stalls, entries are
// dropped and counted rather than waited for. Any thread.
#pragma once

#include "base/log.h"

typedef struct LogFile LogFile;

// Appends to the file at `path`.
LogFile *LogFile_open(const char *path, LogFormat format, GError **error);
void LogFile_add(LogFile *file, const LogEntry *entry);
// Writes what is left, unless the file takes nothing for a while, and frees it.
bool LogFile_close(LogFile *file, GError **error);

// Cuts a list's bytes into lines, as they arrive, for list.c. It belongs to one thread.
#pragma once

#include "crawl/source/list.h"

#include <stdint.h>

enum { LIST_MOST_LINE_BYTES = 1024 * 1024 };

typedef struct ListText ListText;

// One line, or several that a quoted cell joins. It is meant to be UTF-8, but is not checked.
typedef struct {
    char *text; // ends in its only NUL; the caller may change it, and it lasts until the next line
    size_t length;
    uint64_t number; // from 1
} ListLine;

// Keeps `name`, for messages, and does not close the descriptor.
ListText *ListText_new(int descriptor, const char *name, const ListVisitor *visitor);
void ListText_free(ListText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListText, ListText_free)

// False at the end, and with `error` if the file is unreadable, is no list or has too long a line.
bool ListText_next(ListText *text, ListLine *line, GError **error);

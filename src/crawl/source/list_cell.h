// The cells of a list's rows, and what they hold, for list.c. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Cuts off white space, also the invisible kinds that pasting brings, and returns the new start.
char *ListCell_trim(char *text, size_t *length);

// Replaces `cells` with those of a line, unquoted and trimmed. They point into `storage`.
void ListCell_split(const char *line, char separator, GString *storage, GPtrArray *cells);

// From least to most surely a URL.
typedef enum { CELL_TEXT, CELL_BARE_URL, CELL_BROKEN_URL, CELL_URL } CellKind;

typedef struct {
    GString *clean;    // of a CELL_URL, or of a CELL_BARE_URL, which had no scheme
    char *credentials; // or NULL; freed by the next call
    bool has_space;
} CellUrl;

// A CELL_BROKEN_URL holds bytes that are not UTF-8.
CellKind ListCell_read(const char *cell, CellUrl *url);
// The same for a whole line, which is CELL_TEXT unless nothing in it speaks for several cells.
CellKind ListCell_read_line(const char *line, CellUrl *url);

// How surely a header's cell names the column to fetch, from least to most.
typedef enum {
    TITLE_OTHER,
    TITLE_VAGUE,     // "page", "Home page"
    TITLE_QUALIFIED, // "Product URL", "image_link"
    TITLE_SYNONYM,   // "Address", "Website"
    TITLE_URL,
} TitleRank;

TitleRank ListCell_rank_title(const char *cell);

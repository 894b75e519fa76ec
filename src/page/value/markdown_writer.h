// Lays out Markdown. Breaks, spaces, list markers and emphasis are held back until there is text
// for them, so that empty elements leave no trace. It belongs to one thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { BREAK_NONE, BREAK_SPACE, BREAK_HARD, BREAK_LINE, BREAK_PARAGRAPH } MarkdownBreak;

typedef struct {
    const char *opener, *closer;
} MarkdownSpan;

enum { MAX_SPANS = 4 }; // strong, emphasis, strike-through and link: none nests in itself

typedef struct {
    MarkdownSpan items[MAX_SPANS];
    unsigned count;
    unsigned opened; // how many of them have been written
} MarkdownSpans;

typedef struct {
    GString *out;
    size_t start;
    GString *margin;      // what opens the next line: quote marks, indents and unused markers
    size_t shared_margin; // how much of it the last line had too
    bool marker_unused;
    MarkdownBreak pending;
    MarkdownSpans spans;
    size_t closer_start, closer_end; // in `out`, of the last emphasis
    bool one_line;                   // in a heading or a cell, where every break is a space
    bool in_cell;
} MarkdownWriter;

void MarkdownWriter_init(MarkdownWriter *writer, GString *out);
void MarkdownWriter_release(MarkdownWriter *writer);

// Asks for at least this break before the next text.
void MarkdownWriter_break(MarkdownWriter *writer, MarkdownBreak wanted);

// Writes what was held back, and returns the output for markup to be appended to.
GString *MarkdownWriter_begin(MarkdownWriter *writer);

// Writes text, with its white space collapsed and its punctuation escaped.
void MarkdownWriter_text(MarkdownWriter *writer, const char *text);

// Starts a new line at once, within the margin.
void MarkdownWriter_new_line(MarkdownWriter *writer);

// Indents by a marker such as "- " or "> ". Give `outdent` what `indent` returned.
size_t MarkdownWriter_indent(MarkdownWriter *writer, const char *marker);
void MarkdownWriter_outdent(MarkdownWriter *writer, size_t margin);

// False, with nothing to pop, inside a span that has the same opener. The strings are not copied.
bool MarkdownWriter_push_span(MarkdownWriter *writer, const char *opener, const char *closer);
void MarkdownWriter_pop_span(MarkdownWriter *writer);

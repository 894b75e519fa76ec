#include "page/value/markdown_writer.h"

#include <string.h>

void MarkdownWriter_init(MarkdownWriter *writer, GString *out) {
    *writer = (MarkdownWriter){.out = out, .start = out->len, .margin = g_string_new(NULL)};
}

void MarkdownWriter_release(MarkdownWriter *writer) {
    g_string_free(writer->margin, TRUE);
}

static bool is_emphasis(const MarkdownSpan *span) {
    return span->opener[0] != '[';
}

static void close_spans(MarkdownWriter *writer, unsigned kept) {
    while (writer->spans.opened > kept) {
        const MarkdownSpan *span = &writer->spans.items[--writer->spans.opened];
        size_t start = writer->out->len;
        g_string_append(writer->out, span->closer);
        if (is_emphasis(span)) {
            writer->closer_start = writer->closer_end == start ? writer->closer_start : start;
            writer->closer_end = writer->out->len;
        }
    }
}

void MarkdownWriter_break(MarkdownWriter *writer, MarkdownBreak wanted) {
    if (writer->one_line || writer->marker_unused)
        wanted = BREAK_SPACE;
    if (wanted == BREAK_HARD && writer->pending == BREAK_HARD)
        wanted = BREAK_PARAGRAPH;
    if (wanted > BREAK_HARD) // a span cannot cross blocks, so it is opened again in each
        close_spans(writer, 0);
    writer->pending = MAX(writer->pending, wanted);
}

static void write_margin(MarkdownWriter *writer) {
    GString *margin = writer->margin;
    g_string_append_len(writer->out, margin->str, (gssize)margin->len);
    for (size_t i = writer->shared_margin; i < margin->len; i++)
        if (margin->str[i] != '>')
            margin->str[i] = ' ';
    writer->shared_margin = margin->len;
    writer->marker_unused = false;
}

void MarkdownWriter_new_line(MarkdownWriter *writer) {
    g_string_append_c(writer->out, '\n');
    write_margin(writer);
}

static void write_blank_line(MarkdownWriter *writer) {
    size_t length = writer->shared_margin;
    while (length > 0 && writer->margin->str[length - 1] == ' ')
        length--;
    g_string_append_len(g_string_append_c(writer->out, '\n'), writer->margin->str, (gssize)length);
}

static bool at_line_start(const MarkdownWriter *writer) {
    return writer->pending >= BREAK_HARD || writer->out->len == writer->start;
}

static bool follows_word(const GString *out, size_t at) {
    return g_unichar_isalnum(g_utf8_get_char(g_utf8_prev_char(out->str + at)));
}

// Markdown sees no emphasis in **a:**b, a**(b)** or **a****b**, so those get a space.
static bool emphasis_needs_space(const MarkdownWriter *writer, bool word_next) {
    const MarkdownSpans *spans = &writer->spans;
    bool opening = spans->opened < spans->count && is_emphasis(&spans->items[spans->opened]);
    if (writer->closer_end == writer->out->len)
        return opening || (word_next && !follows_word(writer->out, writer->closer_start));
    return opening && (!word_next || spans->opened + 1 < spans->count) &&
           follows_word(writer->out, writer->out->len);
}

static GString *begin(MarkdownWriter *writer, bool word_next) {
    if (writer->out->len == writer->start) {
        write_margin(writer);
    } else if (writer->pending == BREAK_SPACE ||
               (writer->pending == BREAK_NONE && emphasis_needs_space(writer, word_next))) {
        g_string_append_c(writer->out, ' ');
    } else if (writer->pending != BREAK_NONE) {
        if (writer->pending == BREAK_HARD)
            g_string_append(writer->out, "  ");
        if (writer->pending == BREAK_PARAGRAPH)
            write_blank_line(writer);
        MarkdownWriter_new_line(writer);
    }
    writer->pending = BREAK_NONE;
    for (; writer->spans.opened < writer->spans.count; writer->spans.opened++) {
        const char *opener = writer->spans.items[writer->spans.opened].opener;
        if (*opener == '[' && writer->out->len > 0 && writer->out->str[writer->out->len - 1] == '!')
            g_string_insert_c(writer->out, (gssize)writer->out->len - 1, '\\'); // not an image
        g_string_append(writer->out, opener);
    }
    return writer->out;
}

GString *MarkdownWriter_begin(MarkdownWriter *writer) {
    return begin(writer, false);
}

// Escapes what would make a heading, quote, list or rule of a line. Returns the rest of the text.
static const char *write_line_start(GString *out, const char *text) {
    size_t digits = strspn(text, G_CSET_DIGITS);
    bool numbered = digits > 0 && (text[digits] == '.' || text[digits] == ')') &&
                    (!text[digits + 1] || g_ascii_isspace(text[digits + 1]));
    if (!numbered && !strchr("#>-+=", *text))
        return text;
    g_string_append_c(g_string_append_len(out, text, (gssize)digits), '\\');
    return text + digits;
}

static bool needs_escape(const MarkdownWriter *writer, const char *at) {
    const GString *out = writer->out;
    switch (*at) {
    case '_':
        return !out->len || !g_ascii_isalnum(out->str[out->len - 1]) || !g_ascii_isalnum(at[1]);
    case '&':
        return at[1 + strspn(at + 1, "#" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)] == ';';
    case '|':
        return writer->in_cell;
    case '\xC2':
        return false;
    default:
        return true;
    }
}

// Ordinary characters and single spaces between them are copied in one piece.
static size_t plain_length(const char *text) {
    static const bool SPECIAL[256] = {
        [0] = 1,    [' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, ['\f'] = 1,
        ['\\'] = 1, ['`'] = 1, ['*'] = 1,  ['_'] = 1,  ['['] = 1,  [']'] = 1,
        ['<'] = 1,  ['&'] = 1, ['|'] = 1,  ['~'] = 1,  [0xC2] = 1,
    };
    const unsigned char *at = (const unsigned char *)text;
    while (!SPECIAL[at[*at == ' ']])
        at++;
    return (size_t)((const char *)at - text);
}

void MarkdownWriter_text(MarkdownWriter *writer, const char *text) {
    while (*text) {
        if (g_ascii_isspace(*text) || (text[0] == '\xC2' && text[1] == '\xA0')) { // or no-break
            writer->pending = MAX(writer->pending, BREAK_SPACE);
            text = g_utf8_next_char(text);
            continue;
        }
        bool line_start = at_line_start(writer) && !writer->one_line;
        GString *out = begin(writer, g_unichar_isalnum(g_utf8_get_char(text)));
        if (line_start)
            text = write_line_start(out, text);
        size_t length = plain_length(text);
        if (length == 0 && needs_escape(writer, text))
            g_string_append_c(out, '\\');
        if (length == 0)
            length = (size_t)(g_utf8_next_char(text) - text);
        g_string_append_len(out, text, (gssize)length);
        text += length;
    }
}

size_t MarkdownWriter_indent(MarkdownWriter *writer, const char *marker) {
    size_t before = writer->margin->len;
    if (!writer->one_line) {
        g_string_append(writer->margin, marker);
        writer->marker_unused = true;
    }
    return before;
}

void MarkdownWriter_outdent(MarkdownWriter *writer, size_t margin) {
    g_string_truncate(writer->margin, margin);
    writer->shared_margin = MIN(writer->shared_margin, margin);
    writer->marker_unused = writer->shared_margin < margin;
}

bool MarkdownWriter_push_span(MarkdownWriter *writer, const char *opener, const char *closer) {
    for (unsigned i = 0; i < writer->spans.count; i++)
        if (strcmp(writer->spans.items[i].opener, opener) == 0)
            return false;
    g_assert(writer->spans.count < MAX_SPANS);
    writer->spans.items[writer->spans.count++] = (MarkdownSpan){opener, closer};
    return true;
}

void MarkdownWriter_pop_span(MarkdownWriter *writer) {
    close_spans(writer, --writer->spans.count);
}

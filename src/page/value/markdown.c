#include "page/value/markdown.h"

#include "page/node.h"
#include "page/value/address.h"
#include "page/value/markdown_writer.h"
#include "page/value/visible_text.h"

#include <stdlib.h>

enum { MAX_SPANNED_COLUMNS = 100 };

typedef struct {
    MarkdownWriter writer;
    Document *document;
    GString *scratch;
} Converter;

static void write_element(Converter *converter, const xmlNode *element, unsigned traits);

static bool is_full(const Converter *converter) {
    return converter->writer.out->len > MAX_YIELD_BYTES;
}

static void write_node(Converter *converter, const xmlNode *node) {
    if (node->type == XML_TEXT_NODE)
        MarkdownWriter_text(&converter->writer, Node_content(node));
    if (!Node_is_element(node) || is_full(converter))
        return;
    unsigned traits = Node_traits(node);
    if (!(traits & TRAIT_UNSEEN))
        write_element(converter, node, traits);
}

static void write_children(Converter *converter, const xmlNode *parent) {
    for (const xmlNode *node = parent->children; node; node = node->next)
        write_node(converter, node);
}

static int number_in(const xmlNode *element, const char *attribute, int otherwise, int most) {
    const char *text = Node_attribute(element, attribute);
    long number = text && g_ascii_isdigit(*text) ? strtol(text, NULL, 10) : otherwise;
    return (int)MIN(number, most);
}

static void write_span(Converter *converter, const xmlNode *element, const char *opener,
                       const char *closer) {
    bool pushed = MarkdownWriter_push_span(&converter->writer, opener, closer);
    write_children(converter, element);
    if (pushed)
        MarkdownWriter_pop_span(&converter->writer);
}

// The "](URL)" that ends a link or an image, as a new string. NULL for a script or inline data.
static char *link_closer(Converter *converter, const char *link) {
    GString *url = g_string_truncate(converter->scratch, 0);
    if (!link || !Address_append(converter->document, link, strlen(link), url) ||
        !g_ascii_strncasecmp(url->str, "javascript:", 11) ||
        !g_ascii_strncasecmp(url->str, "data:", 5))
        return NULL;
    GString *closer = g_string_append(g_string_sized_new(url->len + 4), "](");
    for (const char *at = url->str; *at;) {
        size_t plain = strcspn(at, "()<>\\| \t\r\n");
        g_string_append_len(closer, at, (gssize)plain);
        at += plain;
        if (*at)
            g_string_append_printf(closer, "%%%02X", (unsigned)*at++);
    }
    return g_string_free(g_string_append_c(closer, ')'), FALSE);
}

static void write_link(Converter *converter, const xmlNode *element) {
    g_autofree char *closer = link_closer(converter, Node_attribute(element, "href"));
    if (closer)
        write_span(converter, element, "[", closer);
    else
        write_children(converter, element);
}

static void write_image(Converter *converter, const xmlNode *element) {
    g_autofree char *closer = link_closer(converter, Node_attribute(element, "src"));
    const char *description = Node_attribute(element, "alt");
    if (closer)
        g_string_append(MarkdownWriter_begin(&converter->writer), "![");
    MarkdownWriter_text(&converter->writer, description ? description : "");
    if (closer)
        g_string_append(converter->writer.out, closer);
}

// A run of backticks that is longer than any in the code, as a new string.
static char *fence_for(const char *code, size_t least) {
    for (size_t run; (code = strchr(code, '`')); code += run) {
        run = strspn(code, "`");
        least = MAX(least, run + 1);
    }
    return g_strnfill(least, '`');
}

static void write_code(Converter *converter, const xmlNode *element) {
    GString *code = g_string_truncate(converter->scratch, 0);
    VisibleText_append(element, code);
    if (code->len == 0)
        return;
    if (converter->writer.in_cell)
        g_string_replace(code, "|", "\\|", 0);
    g_autofree char *fence = fence_for(code->str, 1);
    const char *pad = fence[1] ? " " : "";
    GString *out = MarkdownWriter_begin(&converter->writer);
    if (out->len > 0 && out->str[out->len - 1] == '`')
        g_string_append_c(out, ' ');
    const char *const pieces[] = {fence, pad, code->str, pad, fence};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        g_string_append(out, pieces[i]);
}

// Highlighters name the language in a class of the <pre>, of its <code>, or of a <div> around it.
static void append_language(const xmlNode *pre, GString *out) {
    static const char *const PREFIXES[] = {"language-", "lang-", "highlight-source-", "highlight-"};
    const xmlNode *holders[] = {pre->children, pre, pre->parent, pre->parent->parent};
    for (size_t h = 0; h < G_N_ELEMENTS(holders); h++) {
        const char *classes = Node_attribute(holders[h], "class");
        for (size_t p = 0; classes && p < G_N_ELEMENTS(PREFIXES); p++) {
            const char *name = strstr(classes, PREFIXES[p]);
            if (!name)
                continue;
            name += strlen(PREFIXES[p]);
            g_string_append_len(out, name, (gssize)strspn(name, G_CSET_a_2_z G_CSET_DIGITS "+#-"));
            return;
        }
    }
}

static void append_verbatim(const xmlNode *parent, GString *code) {
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            g_string_append(code, Node_content(node));
        unsigned traits = Node_is_element(node) ? Node_traits(node) : TRAIT_UNSEEN;
        if (!(traits & TRAIT_UNSEEN))
            append_verbatim(node, code);
        if (Node_is(node, "br") ||
            (traits & TRAIT_BLOCK && code->len && code->str[code->len - 1] != '\n'))
            g_string_append_c(code, '\n');
    }
}

static void write_code_block(Converter *converter, const xmlNode *pre) {
    MarkdownWriter *writer = &converter->writer;
    append_verbatim(pre, g_string_truncate(converter->scratch, 0));
    const char *code = g_strchomp(g_strdelimit(converter->scratch->str, "\r", '\n'));
    if (!*code)
        return;
    g_autofree char *fence = fence_for(code, 3);
    MarkdownSpans outer_spans = writer->spans;
    writer->spans = (MarkdownSpans){0}; // a fence must start its line
    append_language(pre, g_string_append(MarkdownWriter_begin(writer), fence));
    writer->spans = outer_spans;
    for (const char *line = code; *line && !is_full(converter); line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        MarkdownWriter_new_line(writer);
        g_string_append_len(writer->out, line, (gssize)length);
        line += length;
    }
    MarkdownWriter_new_line(writer);
    g_string_append(writer->out, fence);
}

static void write_indented(Converter *converter, const xmlNode *element, const char *marker,
                           bool one_line) {
    MarkdownWriter *writer = &converter->writer;
    bool outer_one_line = writer->one_line;
    size_t margin = MarkdownWriter_indent(writer, marker);
    writer->one_line |= one_line;
    write_children(converter, element);
    writer->one_line = outer_one_line;
    MarkdownWriter_outdent(writer, margin);
}

static void write_list(Converter *converter, const xmlNode *list) {
    int number = number_in(list, "start", 1, 100000000);
    for (const xmlNode *node = list->children; node && !is_full(converter); node = node->next) {
        if (!Node_is(node, "li")) {
            write_node(converter, node);
            continue;
        }
        char marker[16] = "- ";
        if (Node_is(list, "ol"))
            g_snprintf(marker, sizeof marker, "%d. ", number++);
        MarkdownWriter_break(&converter->writer, BREAK_LINE);
        write_indented(converter, node, marker, false);
        MarkdownWriter_break(&converter->writer, BREAK_LINE);
    }
}

static bool is_cell(const xmlNode *node) {
    return Node_is(node, "td") || Node_is(node, "th");
}

static bool is_heading(const xmlNode *node) {
    const char *name = Node_name(node);
    return Node_is_element(node) && name[0] == 'h' && name[1] >= '1' && name[1] <= '6' && !name[2];
}

// A table that lays out a page holds what no Markdown cell can, and is written as plain blocks.
static bool holds_data(const xmlNode *table) {
    size_t cells = 0;
    for (const xmlNode *node = Node_next(table, table); node; node = Node_next(node, table)) {
        if (Node_is(node, "table") || Node_is(node, "pre") || is_heading(node))
            return false;
        cells += is_cell(node);
    }
    return cells > 1;
}

// Returns the number of columns. `covered` counts the rows that earlier cells still reach down
// over.
static size_t write_row(Converter *converter, const xmlNode *row, int *covered) {
    MarkdownWriter *writer = &converter->writer;
    size_t column = 0;
    for (const xmlNode *cell = row->children; cell; cell = cell->next) {
        if (!is_cell(cell))
            continue;
        for (; column < MAX_SPANNED_COLUMNS && covered[column] > 0; column++)
            g_string_append(writer->out, " |");
        writer->pending = BREAK_SPACE;
        write_children(converter, cell);
        int width = number_in(cell, "colspan", 1, MAX_SPANNED_COLUMNS);
        for (int i = 0; i < MAX(width, 1); i++, column++) {
            g_string_append(writer->out, " |");
            if (column < MAX_SPANNED_COLUMNS)
                covered[column] = number_in(cell, "rowspan", 1, G_MAXINT);
        }
    }
    for (size_t i = 0; i < MAX_SPANNED_COLUMNS; i++)
        covered[i] -= covered[i] > 0;
    return column;
}

// The first row is the header. How wide it and the rule below it must be is known only at the end.
static void finish_header(Converter *converter, size_t header_end, size_t columns, size_t widest) {
    GString *rest = g_string_truncate(converter->scratch, 0);
    for (size_t i = columns; i < widest; i++)
        g_string_append(rest, " |");
    g_string_append_printf(rest, "\n%s|", converter->writer.margin->str);
    for (size_t i = 0; i < widest && rest->len <= MAX_YIELD_BYTES; i++)
        g_string_append(rest, " --- |");
    g_string_insert(converter->writer.out, (gssize)header_end, rest->str);
}

static void write_table(Converter *converter, const xmlNode *table) {
    MarkdownWriter *writer = &converter->writer;
    for (const xmlNode *node = table->children; node; node = node->next)
        if (Node_is(node, "caption"))
            write_node(converter, node);

    int covered[MAX_SPANNED_COLUMNS] = {0};
    size_t header_end = 0, header_columns = 0, widest = 0;
    MarkdownSpans outer_spans = writer->spans;
    writer->spans = (MarkdownSpans){0}; // a row must start its line
    for (const xmlNode *row = table; row && !is_full(converter); row = Node_next(row, table)) {
        if (!Node_is(row, "tr") || !row->children)
            continue;
        if (header_end)
            writer->pending = BREAK_LINE;
        g_string_append_c(MarkdownWriter_begin(writer), '|');
        writer->one_line = writer->in_cell = true;
        size_t columns = write_row(converter, row, covered);
        writer->one_line = writer->in_cell = false;
        widest = MAX(widest, columns);
        if (!header_end) {
            header_end = writer->out->len;
            header_columns = columns;
        }
    }
    writer->spans = outer_spans;
    if (header_end)
        finish_header(converter, header_end, header_columns, widest);
}

static bool is_list(const xmlNode *node) {
    return Node_is(node, "ul") || Node_is(node, "ol") || Node_is(node, "menu");
}

static bool is_last(const xmlNode *node) {
    return !node->next || (!node->next->next && xmlIsBlankNode(node->next));
}

static void write_block(Converter *converter, const xmlNode *element) {
    MarkdownWriter *writer = &converter->writer;
    bool sublist =
        is_list(element) && Node_is(element->parent, "li") && !Node_attribute(element, "start");
    MarkdownWriter_break(writer, sublist ? BREAK_LINE : BREAK_PARAGRAPH);
    if (is_heading(element))
        write_indented(converter, element, &"###### "['6' - element->name[1]], true);
    else if (is_list(element))
        write_list(converter, element);
    else if (Node_is(element, "blockquote"))
        write_indented(converter, element, "> ", false);
    else if (Node_is(element, "pre"))
        (writer->one_line ? write_code : write_code_block)(converter, element);
    else if (Node_is(element, "table") && !writer->one_line && holds_data(element))
        write_table(converter, element);
    else if (Node_is(element, "hr") && !writer->one_line)
        g_string_append(MarkdownWriter_begin(writer), "***");
    else
        write_children(converter, element);
    MarkdownWriter_break(writer, sublist && is_last(element) ? BREAK_LINE : BREAK_PARAGRAPH);
}

// Code that holds a link or a block is written as what it holds, since backticks would hide that.
static bool is_plain_code(const xmlNode *element) {
    if (!Node_is(element, "code") && !Node_is(element, "kbd") && !Node_is(element, "samp") &&
        !Node_is(element, "tt"))
        return false;
    for (const xmlNode *node = element->children; node; node = node->next)
        if (Node_is(node, "pre") || (Node_is(node, "a") && Address_of(node)))
            return false;
    return true;
}

static void write_element(Converter *converter, const xmlNode *element, unsigned traits) {
    if (Node_is(element, "br"))
        MarkdownWriter_break(&converter->writer, BREAK_HARD);
    else if (traits & TRAIT_BLOCK)
        write_block(converter, element);
    else if (Node_is(element, "a"))
        write_link(converter, element);
    else if (Node_is(element, "img"))
        write_image(converter, element);
    else if (Node_is(element, "strong") || Node_is(element, "b"))
        write_span(converter, element, "**", "**");
    else if (Node_is(element, "em") || Node_is(element, "i"))
        write_span(converter, element, "*", "*");
    else if (Node_is(element, "del") || Node_is(element, "s") || Node_is(element, "strike"))
        write_span(converter, element, "~~", "~~");
    else if (is_plain_code(element))
        write_code(converter, element);
    else
        write_children(converter, element);
}

void Markdown_append(Document *document, const xmlNode *root, GString *out) {
    g_autoptr(GString) scratch = g_string_new(NULL);
    Converter converter = {.document = document, .scratch = scratch};
    MarkdownWriter_init(&converter.writer, out);
    if (Node_is_element(root))
        write_element(&converter, root, Node_traits(root));
    else
        write_children(&converter, root);
    MarkdownWriter_release(&converter.writer);
}

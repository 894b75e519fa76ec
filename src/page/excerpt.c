#include "page/excerpt.h"

#include "page/key_table.h"
#include "page/node.h"
#include "page/value/markup.h"
#include "page/value/visible_text.h"

enum { LINES_BEFORE = 40, MAX_LINE_BYTES = 400, SOURCE_LINE_BYTES = 72 };

typedef enum { ROW_START, ROW_END, ROW_WHOLE } RowPart;

// A line that has not been written yet. The whole page is cut into rows, and few are written.
typedef struct {
    Match subject;
    RowPart part;
    unsigned indent;
    bool marked;
    bool keyed; // a JSON value that has a name
} Row;

struct Excerpt {
    Document *document;
    KeyTable marked_nodes, marked_values;
    GArray *marked_texts; // Matches, in the source's order
    GArray *rows, *lines;
    size_t body_row;
    GStringChunk *texts;
    GString *line;
};

Excerpt *Excerpt_new(void) {
    Excerpt *excerpt = g_new0(Excerpt, 1);
    excerpt->marked_texts = g_array_new(FALSE, FALSE, sizeof(Match));
    excerpt->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    excerpt->lines = g_array_new(FALSE, FALSE, sizeof(PreviewLine));
    excerpt->texts = g_string_chunk_new(16384);
    excerpt->line = g_string_new(NULL);
    return excerpt;
}

void Excerpt_free(Excerpt *excerpt) {
    KeyTable_release(&excerpt->marked_nodes);
    KeyTable_release(&excerpt->marked_values);
    g_array_unref(excerpt->marked_texts);
    g_array_unref(excerpt->rows);
    g_array_unref(excerpt->lines);
    g_string_chunk_free(excerpt->texts);
    g_string_free(excerpt->line, TRUE);
    g_free(excerpt);
}

void Excerpt_begin(Excerpt *excerpt, Document *document) {
    excerpt->document = document;
    excerpt->body_row = 0;
    KeyTable_empty(&excerpt->marked_nodes);
    KeyTable_empty(&excerpt->marked_values);
    g_array_set_size(excerpt->marked_texts, 0);
    g_array_set_size(excerpt->rows, 0);
    g_array_set_size(excerpt->lines, 0);
    g_string_chunk_clear(excerpt->texts);
}

bool Excerpt_mark(Excerpt *excerpt, const Match *match) {
    const Decoded *source = Document_source(excerpt->document);
    if (match->kind == MATCH_NODE) {
        bool attribute = match->node->type == XML_ATTRIBUTE_NODE;
        KeyTable_add(&excerpt->marked_nodes,
                     (uintptr_t)(attribute ? match->node->parent : match->node));
    } else if (match->kind == MATCH_JSON) {
        KeyTable_add(&excerpt->marked_values, match->json);
    } else if (match->kind == MATCH_TEXT &&
               (uintptr_t)match->text - (uintptr_t)source->text < source->length) {
        g_array_append_vals(excerpt->marked_texts, match, 1);
    } else {
        return false;
    }
    return true;
}

static void add_row(Excerpt *excerpt, Row row) {
    g_array_append_val(excerpt->rows, row);
}

static bool is_marked(const Excerpt *excerpt, const xmlNode *node) {
    return KeyTable_has(&excerpt->marked_nodes, (uintptr_t)node);
}

static bool fits_one_line(const xmlNode *element) {
    const xmlNode *child = element->children;
    return !child || (child->type == XML_TEXT_NODE && !child->next);
}

static void cut_tree(Excerpt *excerpt, const xmlNode *parent, unsigned indent) {
    for (xmlNode *node = parent->children; node; node = node->next) {
        Row row = {
            {.kind = MATCH_NODE, .node = node}, ROW_WHOLE, indent, is_marked(excerpt, node), false};
        if (Node_is(node, "body"))
            excerpt->body_row = excerpt->rows->len;
        if (!Node_is_element(node)) {
            if (row.marked || (node->type == XML_TEXT_NODE && !xmlIsBlankNode(node)))
                add_row(excerpt, row);
        } else if (fits_one_line(node)) {
            row.marked |= is_marked(excerpt, node->children);
            add_row(excerpt, row);
        } else {
            row.part = ROW_START;
            add_row(excerpt, row);
            cut_tree(excerpt, node, indent + 1);
            add_row(excerpt, (Row){.subject = row.subject, .part = ROW_END, .indent = indent});
        }
    }
}

static void cut_json(Excerpt *excerpt, JsonId id, unsigned indent, bool keyed) {
    const Json *json = Document_json(excerpt->document);
    JsonId member = Json_next(json, id, id);
    Match subject = {.kind = MATCH_JSON, .json = id};
    add_row(excerpt, (Row){subject, member ? ROW_START : ROW_WHOLE, indent,
                           KeyTable_has(&excerpt->marked_values, id), keyed});
    if (!member)
        return;
    for (; member; member = Json_next(json, id, member))
        cut_json(excerpt, member, indent + 1, Json_type(json, id) == '{');
    add_row(excerpt, (Row){.subject = subject, .part = ROW_END, .indent = indent});
}

// Long lines are wrapped, so that a match in a minified page is on the screen.
static void cut_source(Excerpt *excerpt) {
    const Decoded *source = Document_source(excerpt->document);
    const GArray *marks = excerpt->marked_texts;
    const char *end = source->text + source->length;
    size_t next_mark = 0;
    for (const char *start = source->text, *stop; start < end; start = stop) {
        for (stop = g_utf8_next_char(start);
             stop < end && stop[-1] != '\n' && stop - start < SOURCE_LINE_BYTES;)
            stop = g_utf8_next_char(stop);
        Row row = {
            .subject = {.kind = MATCH_TEXT, .text = start, .length = (size_t)(stop - start)}};
        for (; next_mark < marks->len; next_mark++) {
            const Match *mark = &g_array_index(marks, Match, next_mark);
            row.marked |= mark->text < stop;
            if (mark->text >= stop || mark->text + mark->length > stop)
                break;
        }
        add_row(excerpt, row);
    }
}

static void write_node(const xmlNode *node, RowPart part, GString *line) {
    if (!Node_is_element(node)) {
        VisibleText_append_collapsed(Node_content(node), line);
        return;
    }
    if (part != ROW_END)
        Markup_append_start_tag(node, line);
    if (part == ROW_WHOLE)
        VisibleText_append(node, line);
    if (part != ROW_START)
        Markup_append_end_tag(node, line);
}

static void write_json(const Json *json, const Row *row, GString *line) {
    const JsonValue *value = &json->values[row->subject.json];
    if (row->keyed)
        g_string_append(g_string_append_len(line, value[-1].text, value[-1].length), ": ");
    if (row->part == ROW_WHOLE)
        g_string_append_len(line, value->text, value->length);
    else
        g_string_append_c(line, value->text[row->part == ROW_START ? 0 : value->length - 1]);
}

static const char *write_row(Excerpt *excerpt, const Row *row) {
    GString *line = g_string_truncate(excerpt->line, 0);
    if (row->subject.kind == MATCH_NODE)
        write_node(row->subject.node, row->part, line);
    else if (row->subject.kind == MATCH_JSON)
        write_json(Document_json(excerpt->document), row, line);
    else
        g_string_append_len(line, row->subject.text, (gssize)row->subject.length);

    if (line->len > MAX_LINE_BYTES) {
        const char *cut = g_utf8_find_prev_char(line->str, line->str + MAX_LINE_BYTES);
        g_string_append(g_string_truncate(line, (size_t)(cut - line->str)), "...");
    }
    for (size_t i = 0; i < line->len; i++)
        if (g_ascii_isspace(line->str[i]) || !line->str[i])
            line->str[i] = ' ';
    return g_string_chunk_insert(excerpt->texts, g_strstrip(line->str));
}

static void cut_page(Excerpt *excerpt, Language language) {
    Document *document = excerpt->document;
    bool unmarked = !excerpt->marked_nodes.count && !excerpt->marked_values.count &&
                    !excerpt->marked_texts->len;
    bool as_json =
        excerpt->marked_values.count ||
        (unmarked && (language == LANGUAGE_JSON || Document_media(document) == MEDIA_JSON));
    if (as_json && Document_json_roots(document, NULL)) {
        const Json *json = Document_json(document);
        for (JsonId id = 0; id < json->count; id = json->values[id].end)
            cut_json(excerpt, id, 0, false);
    }
    xmlNode *root;
    bool as_tree = excerpt->marked_nodes.count || (unmarked && language != LANGUAGE_REGEX);
    if (!excerpt->rows->len && as_tree && Document_tree(document, &root, NULL) && root)
        cut_tree(excerpt, root, 0);
    if (!excerpt->rows->len)
        cut_source(excerpt);
}

void Excerpt_finish(Excerpt *excerpt, Language language, PreviewResult *result) {
    cut_page(excerpt, language);
    const GArray *rows = excerpt->rows;
    size_t marked = 0;
    while (marked < rows->len && !g_array_index(rows, Row, marked).marked)
        marked++;
    size_t first = marked < rows->len ? marked - MIN(marked, LINES_BEFORE) : excerpt->body_row;
    for (size_t i = first; i < MIN(rows->len, first + PREVIEW_MAX_LINES); i++) {
        const Row *row = &g_array_index(rows, Row, i);
        PreviewLine line = {write_row(excerpt, row), row->indent, row->marked};
        g_array_append_val(excerpt->lines, line);
    }
    result->lines = (const PreviewLine *)(void *)excerpt->lines->data;
    result->line_count = excerpt->lines->len;
    result->first_marked = marked < rows->len ? marked - first : 0;
}

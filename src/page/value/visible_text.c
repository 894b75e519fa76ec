#include "page/value/visible_text.h"

#include "page/node.h"

typedef struct {
    GString *out;
    size_t start;
} Writer;

static bool needs_space(const Writer *writer) {
    return writer->out->len > writer->start && writer->out->str[writer->out->len - 1] != ' ';
}

static void part(const Writer *writer) {
    if (needs_space(writer))
        g_string_append_c(writer->out, ' ');
}

static void write_words(const Writer *writer, const char *text) {
    GString *out = writer->out;
    bool in_word = needs_space(writer);
    Slice words = Slice_of(text);
    size_t length = out->len;
    g_string_set_size(out, length + Slice_length(words) + BYTES);
    char *end = VisibleText_collapse(out->str + length, in_word, words, words.end);
    g_string_truncate(out, (size_t)(end - out->str));
}

static void write_children(const Writer *writer, const xmlNode *parent) {
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            write_words(writer, Node_content(node));
        if (!Node_is_element(node))
            continue;
        unsigned traits = Node_traits(node);
        if (traits & TRAIT_BLOCK || (Node_is_xml(node) && Node_is_element(node->prev)))
            part(writer);
        if (!(traits & TRAIT_UNSEEN))
            write_children(writer, node);
        if (traits & TRAIT_BLOCK)
            part(writer);
    }
}

static void trim(const Writer *writer) {
    if (writer->out->len > writer->start && !needs_space(writer))
        g_string_truncate(writer->out, writer->out->len - 1);
}

void VisibleText_append(const xmlNode *root, GString *out) {
    Writer writer = {out, out->len};
    write_children(&writer, root);
    trim(&writer);
}

void VisibleText_append_collapsed(const char *text, GString *out) {
    Writer writer = {out, out->len};
    write_words(&writer, text);
    trim(&writer);
}

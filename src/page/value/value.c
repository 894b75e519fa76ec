#include "page/value/value.h"

#include "page/node.h"
#include "page/value/address.h"
#include "page/value/json_text.h"
#include "page/value/markdown.h"
#include "page/value/markup.h"
#include "page/value/number.h"
#include "page/value/visible_text.h"

const char *ValueType_name(ValueType type) {
    static const char *const NAMES[] = {"text", "number", "url", "html", "markdown"};
    return NAMES[type];
}

static bool is_container(const Match *match) {
    return match->kind == MATCH_NODE && Node_is_container(match->node);
}

bool Value_text(Document *document, const Match *match, GString *scratch) {
    g_string_truncate(scratch, 0);
    if (is_container(match))
        VisibleText_append(match->node, scratch);
    else if (match->kind == MATCH_NODE)
        g_string_append(scratch, Node_content(match->node));
    else if (match->kind == MATCH_TEXT)
        g_string_append_len(scratch, match->text, (gssize)match->length);
    else if (match->kind == MATCH_JSON && Json_type(Document_json(document), match->json) == '"')
        Json_append_text(Document_json(document), match->json, scratch);
    else
        return false;
    return true;
}

static void append_as_it_is(Document *document, const Match *match, GString *scratch,
                            GString *out) {
    if (Value_text(document, match, scratch))
        JsonText_append_string(out, scratch->str, scratch->len);
    else if (match->kind == MATCH_JSON)
        JsonText_append_value(out, Document_json(document), match->json, scratch);
    else if (match->kind == MATCH_NUMBER)
        JsonText_append_double(out, match->number);
    else
        g_string_append(out, match->boolean ? "true" : "false");
}

static bool append_number(Document *document, const Match *match, GString *scratch, GString *out) {
    if (Value_text(document, match, scratch))
        return Number_append_first(scratch->str, scratch->len, Document_language(document), out);
    bool is_number = match->kind == MATCH_JSON
                         ? Json_is_number(Document_json(document), match->json)
                         : match->kind == MATCH_NUMBER;
    if (is_number)
        append_as_it_is(document, match, scratch, out);
    return is_number;
}

static bool append_url(Document *document, const Match *match, GString *scratch, GString *out) {
    const xmlNode *link = is_container(match) ? Address_next_link(match->node, NULL) : NULL;
    if (link)
        g_string_assign(scratch, Address_of(link));
    else if (!Value_text(document, match, scratch) ||
             (is_container(match) && !Address_is_in_text(match->node, scratch->str)))
        return false;
    g_autoptr(GString) url = g_string_sized_new(127);
    if (!Address_append(document, scratch->str, scratch->len, url))
        return false;
    JsonText_append_string(out, url->str, url->len);
    return true;
}

static void append_serialised(Document *document, const xmlNode *node, ValueType type,
                              GString *scratch, GString *out) {
    g_string_truncate(scratch, 0);
    if (type == VALUE_HTML)
        Markup_append(node, scratch);
    else
        Markdown_append(document, node, scratch);
    JsonText_append_string(out, scratch->str, scratch->len);
}

void Value_append(Document *document, const Match *match, ValueType type, GString *scratch,
                  GString *out) {
    if (type == VALUE_NUMBER || type == VALUE_URL) {
        if (!(type == VALUE_URL ? append_url : append_number)(document, match, scratch, out))
            g_string_append(out, "null");
    } else if (type != VALUE_TEXT && is_container(match)) {
        append_serialised(document, match->node, type, scratch, out);
    } else {
        append_as_it_is(document, match, scratch, out);
    }
}

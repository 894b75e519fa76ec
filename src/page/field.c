#include "page/field.h"

#include "base/error.h"
#include "page/value/json_text.h"

#include <string.h>

// What comes before the "=", in its parts.
typedef struct {
    char *name;
    const char *type; // in the name's memory, or NULL
    bool many;
} Head;

static bool remove_suffix(char *text, const char *suffix) {
    bool there = g_str_has_suffix(g_strstrip(text), suffix);
    if (there)
        text[strlen(text) - strlen(suffix)] = '\0';
    g_strchomp(text);
    return there;
}

static Head split_head(const char *specification) {
    Head head = {.name = g_strndup(specification, strcspn(specification, "="))};
    head.many = remove_suffix(head.name, "[]");
    char *colon = strrchr(head.name, ':');
    if (colon) {
        *colon = '\0';
        head.type = g_strchug(colon + 1);
        head.many |= remove_suffix(head.name, "[]");
    }
    return head;
}

char *Field_name(const char *specification) {
    return split_head(specification).name;
}

static bool check_name(const char *name, GError **error) {
    if (!*name)
        return Error_set(error, ERROR_USAGE, "the name is empty");
    if (!g_utf8_validate(name, -1, NULL))
        return Error_set(error, ERROR_USAGE, "the name is not UTF-8");
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return Error_set(error, ERROR_USAGE, "the name holds a control character");
    return true;
}

static bool parse_type(const char *name, ValueType *type, GError **error) {
    for (*type = 0; *type < VALUE_TYPE_COUNT; (*type)++)
        if (!name || strcmp(name, ValueType_name(*type)) == 0)
            return true;
    return Error_set(error, ERROR_USAGE, "the type is not number, url, html or markdown");
}

static bool parse(Field *field, const char *specification, unsigned flags, GError **error) {
    Head head = split_head(specification);
    field->name = head.name;
    field->many = head.many;
    // A bracket means that the "=" belongs to a selector, as in a[rel=next].
    const char *equals = strchr(specification, '=');
    if (!equals || strpbrk(head.name, "[]"))
        return Error_set(error, ERROR_USAGE, "expected NAME=SELECTOR");
    if (!check_name(head.name, error) || !parse_type(head.type, &field->type, error))
        return false;
    JsonText_append_string(field->key, head.name, strlen(head.name));
    g_string_append_c(field->key, ':');

    g_autofree char *label = g_strconcat("field ", head.name, NULL);
    field->selector = Selector_new(
        equals + 1, head.many ? flags & ~(unsigned)SELECT_FIRST_ONLY : flags, label, error);
    return field->selector;
}

Field *Field_new(const char *specification, unsigned flags, GError **error) {
    Field *field = g_new0(Field, 1);
    field->key = g_string_new(NULL);
    field->scratch = g_string_new(NULL);
    if (parse(field, specification, flags, error))
        return field;
    Field_free(field);
    return NULL;
}

void Field_free(Field *field) {
    if (!field)
        return;
    g_free(field->name);
    Selector_free(field->selector);
    g_string_free(field->key, TRUE);
    g_string_free(field->scratch, TRUE);
    g_free(field);
}

bool Field_append_value(Field *field, Document *document, const MatchList *matches, GString *out,
                        GError **error) {
    if (field->many) {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < matches->count && out->len <= MAX_YIELD_BYTES; i++) {
            if (i > 0)
                g_string_append_c(out, ',');
            Value_append(document, &matches->items[i], field->type, field->scratch, out);
        }
        g_string_append_c(out, ']');
    } else if (matches->count > 0) {
        Value_append(document, &matches->items[0], field->type, field->scratch, out);
    } else {
        g_string_append(out, "null");
    }
    return out->len <= MAX_YIELD_BYTES ||
           Error_set(error, ERROR_FAILURE, "field %s: the page's data is over %d MiB", field->name,
                     MAX_YIELD_BYTES >> 20);
}

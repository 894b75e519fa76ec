#include "reading.h"

#include <string.h>

static GPtrArray *list_of(const char *const *texts) {
    GPtrArray *list = g_ptr_array_new();
    for (; *texts; texts++)
        g_ptr_array_add(list, (char *)*texts);
    return list;
}

PageReader *Draft_compile(Draft draft, GError **error) {
    g_autoptr(GPtrArray) fields = list_of(draft.fields);
    g_autoptr(GPtrArray) follow = list_of(draft.follow);
    g_autoptr(GPtrArray) detail = list_of(draft.detail);
    return PageReader_new(&(Recipe){fields, draft.each, follow, detail, draft.require}, error);
}

Page page_of(const char *content_type, const char *body) {
    return (Page){PAGE_URL, content_type, body, strlen(body)};
}

PageFindings read_page(PageReader *reader, const char *content_type, const char *body,
                       unsigned flags) {
    Page page = page_of(content_type, body);
    PageFindings findings;
    GError *error = NULL;
    if (!PageReader_read(reader, &page, flags, &findings, &error))
        fail_msg("%s", error->message);
    return findings;
}

char *data_of(Draft draft, const char *content_type, const char *body) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PageReader) reader = Draft_compile(draft, &error);
    Page page = page_of(content_type, body);
    PageFindings findings;
    bool good = reader && PageReader_read(reader, &page, READ_FIELDS, &findings, &error);
    return g_strdup(good ? findings.data : error->message);
}

char *value_of(const char *field, const char *content_type, const char *body) {
    static const char opening[] = "{\"v\":";
    g_autofree char *specification = g_strconcat("v", field, NULL);
    g_autofree char *data = data_of((Draft){.fields = {specification}}, content_type, body);
    if (!g_str_has_prefix(data, opening))
        return g_steal_pointer(&data);
    return g_strndup(data + strlen(opening), strlen(data) - strlen(opening) - 1);
}

void assert_json(char *actual, const char *wanted, const char *subject) {
    g_autofree char *json = g_strdelimit(g_strdelimit(g_strdup(wanted), "'", '"'), "`", '\'');
    if (strcmp(actual, json) != 0)
        fail_msg("%s\n   gave %s\n wanted %s", subject, actual, json);
    g_free(actual);
}

void check_fields(const char *content_type, const char *body, const FieldCase *cases,
                  size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_json(value_of(cases[i].field, content_type, body), cases[i].wanted, cases[i].field);
}

char *repeated(const char *before, const char *part, size_t count, const char *after) {
    GString *text = g_string_new(before);
    for (size_t i = 0; i < count; i++)
        g_string_append(text, part);
    return g_string_free(g_string_append(text, after), FALSE);
}

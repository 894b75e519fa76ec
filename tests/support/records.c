#include "support/records.h"

static cJSON *keep(cJSON *json) {
    return Lab_keep(json, (GDestroyNotify)cJSON_Delete);
}

static cJSON *parse_whole(const char *text) {
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    if (!json)
        Lab_fail(__FILE__, __LINE__, "not JSON: %.500s", text);
    return json;
}

cJSON *Records_parse(const char *json) {
    return keep(parse_whole(json));
}

cJSON *Records_parse_lines(const char *text) {
    cJSON *records = keep(cJSON_CreateArray());
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        g_autofree char *line = g_strndup(text, (size_t)(end - text));
        cJSON_AddItemToArray(records, parse_whole(line));
    }
    assert_string_equal(text, "");
    return records;
}

cJSON *Records_read(const char *path) {
    const char *text = Lab_read(path, NULL);
    return g_str_has_suffix(path, ".jsonl") ? Records_parse_lines(text) : Records_parse(text);
}

cJSON *Records_at(const cJSON *json, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step && json; step++)
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)g_ascii_strtoll(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, *step);
    return (cJSON *)json;
}

static const char *print(const cJSON *json) {
    return json ? Lab_keep(cJSON_PrintUnformatted(json), cJSON_free) : "nothing";
}

const char *Records_text(const cJSON *json, const char *path) {
    const char *text = cJSON_GetStringValue(Records_at(json, path));
    if (!text)
        Lab_fail(__FILE__, __LINE__, "no text at %s in %.500s", path, print(json));
    return text;
}

double Records_number(const cJSON *json, const char *path) {
    const cJSON *number = Records_at(json, path);
    if (!cJSON_IsNumber(number))
        Lab_fail(__FILE__, __LINE__, "no number at %s in %.500s", path, print(json));
    return cJSON_GetNumberValue(number);
}

static const char *path_of(const cJSON *record) {
    const char *url = Records_text(record, "url"), *host = strstr(url, "://");
    const char *path = host ? strchr(host + 3, '/') : NULL;
    return path ? path : url;
}

cJSON *Records_find(const cJSON *records, const char *url) {
    cJSON *found = NULL;
    size_t count = 0;
    for (cJSON *record = records->child; record; record = record->next) {
        if (strcmp(*url == '/' ? path_of(record) : Records_text(record, "url"), url) == 0) {
            found = record;
            count++;
        }
    }
    if (count != 1)
        Lab_fail(__FILE__, __LINE__, "%zu records of %s among %.500s", count, url,
                 Records_paths(records));
    return found;
}

const char *Records_paths(const cJSON *records) {
    GString *paths = g_string_new(NULL);
    for (const cJSON *record = records->child; record; record = record->next)
        g_string_append_printf(paths, "%s%s", paths->len ? " " : "", path_of(record));
    return Lab_keep(g_string_free(paths, FALSE), g_free);
}

const char *Records_sorted_paths(const cJSON *records) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const cJSON *record = records->child; record; record = record->next)
        g_ptr_array_add(paths, (void *)path_of(record));
    return Lab_join_sorted(paths);
}

static cJSON *parse_expected(const char *json) {
    return Records_parse(g_strdelimit(Lab_text("%s", json), "'", '"'));
}

size_t Records_count(const cJSON *records, const char *path, const char *json) {
    const cJSON *wanted = parse_expected(json);
    size_t count = 0;
    for (const cJSON *record = records->child; record; record = record->next)
        count += cJSON_Compare(Records_at(record, path), wanted, true) != 0;
    return count;
}

static const cJSON *gather(const cJSON *json, const char *paths) {
    if (!strchr(paths, ' '))
        return Records_at(json, paths);
    cJSON *values = keep(cJSON_CreateArray());
    g_auto(GStrv) each = g_strsplit(paths, " ", -1);
    for (char **path = each; *path; path++)
        if (!cJSON_AddItemToArray(values, cJSON_Duplicate(Records_at(json, *path), true)))
            return NULL;
    return values;
}

void Records_expect(const cJSON *json, const char *paths, const char *expected, const char *file,
                    int line) {
    // Compared as printed, since the order of an object's members matters too.
    const char *got = print(gather(json, paths));
    if (strcmp(got, print(parse_expected(expected))) != 0)
        Lab_fail(file, line, "%s is %.500s, not %s, in %.800s", paths, got, expected, print(json));
}

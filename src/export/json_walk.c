#include "export/json_walk.h"

#include "page/json.h"

static const char *skip_string(const char *at) {
    for (at++; *(at += strcspn(at, "\"\\")) == '\\';)
        at += at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static const char *skip_container(const char *at) {
    size_t depth = 0;
    while (*(at += strcspn(at, "\"[]{}"))) {
        if (*at == '"')
            at = skip_string(at);
        else if (strchr("[{", *at++))
            depth++;
        else if (--depth == 0)
            break;
    }
    return at;
}

JsonSpan JsonSpan_at(const char *text) {
    const char *end = *text == '"'                   ? skip_string(text)
                      : *text == '[' || *text == '{' ? skip_container(text)
                                                     : text + strcspn(text, ",]} \t\r\n");
    return (JsonSpan){text, (size_t)(end - text)};
}

void JsonSpan_decode(JsonSpan string, GString *out) {
    JsonValue value = {.text = string.text, .length = (uint32_t)string.length};
    if (string.length >= strlen("\"\""))
        Json_append_text(&(Json){.values = &value, .count = 1}, 0, out);
}

JsonWalk JsonWalk_enter(const char *container) {
    return (JsonWalk){.at = container + 1, .in_object = *container == '{'};
}

static JsonSpan take_value(JsonWalk *walk) {
    while (*walk->at == ',' || *walk->at == ':' || g_ascii_isspace(*walk->at))
        walk->at++;
    JsonSpan value = JsonSpan_at(walk->at);
    walk->at += value.length;
    return value;
}

bool JsonWalk_next(JsonWalk *walk) {
    if (walk->in_object)
        walk->key = take_value(walk);
    walk->value = take_value(walk);
    return walk->value.length > 0;
}

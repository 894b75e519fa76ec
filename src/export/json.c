#include "export/json.h"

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
        else if (*at++ & 2) // set in the openers, clear in the closers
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

// Reads \uXXXX and moves past it. Returns 0 if something else is there.
static gunichar take_code_unit(const char **at) {
    char digits[5] = "";
    if (strncmp(*at, "\\u", 2) != 0 || strspn(*at + 2, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, *at + 2, 4);
    *at += 6;
    return (gunichar)g_ascii_strtoull(digits, NULL, 16);
}

static const char *decode_escape(const char *escape, GString *out) {
    const char *at = escape;
    gunichar character = take_code_unit(&at);
    if (at == escape) {
        static const char LETTERS[] = "bfnrt";
        const char *letter = strchr(LETTERS, escape[1]);
        g_string_append_len(out, letter ? &"\b\f\n\r\t"[letter - LETTERS] : escape + 1, 1);
        return escape + 2;
    }
    const char *after_pair = at;
    gunichar low = take_code_unit(&after_pair);
    if ((character & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00) {
        character = 0x10000 + ((character & 0x3FF) << 10) + (low & 0x3FF);
        at = after_pair;
    }
    g_string_append_unichar(out, character && g_unichar_validate(character) ? character : 0xFFFD);
    return at;
}

void JsonSpan_decode(JsonSpan string, GString *out) {
    const char *end = string.text + string.length - 1;
    for (const char *at = string.text + 1; at < end;) {
        const char *escape = memchr(at, '\\', (size_t)(end - at));
        g_string_append_len(out, at, (escape ? escape : end) - at);
        at = escape ? decode_escape(escape, out) : end;
    }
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

void Json_append(GString *out, cJSON *item) {
    size_t start = out->len;
    for (size_t room = 4096;; room *= 2) {
        g_assert(room <= INT_MAX);
        g_string_set_size(out, start + room);
        if (cJSON_PrintPreallocated(item, out->str + start, (int)room, false))
            break;
    }
    g_string_truncate(out, start + strlen(out->str + start));
}

void Json_append_string(GString *out, const char *text) {
    Json_append(out, &(cJSON){.type = cJSON_String, .valuestring = (char *)text});
}

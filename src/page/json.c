#include "page/json.h"

#include "base/error.h"
#include "base/format.h"

#include <string.h>

enum { MAX_DEPTH = 256, MAX_VALUES = 8000000 };

typedef struct {
    Json *json;
    const char *at, *end;
    bool too_deep;
} Parser;

void Json_release(Json *json) {
    g_free(json->values);
    *json = (Json){0};
}

static char peek(const Parser *parser) {
    return (char)(parser->at < parser->end ? *parser->at : '\0');
}

static bool take(Parser *parser, char wanted) {
    bool there = peek(parser) == wanted;
    parser->at += there;
    return there;
}

static void skip_space(Parser *parser) {
    while (g_ascii_isspace(peek(parser)))
        parser->at++;
}

static bool take_digits(Parser *parser) {
    const char *start = parser->at;
    while (g_ascii_isdigit(peek(parser)))
        parser->at++;
    return parser->at > start;
}

static bool take_word(Parser *parser, const char *word) {
    while (*word && take(parser, *word))
        word++;
    return !*word;
}

static bool parse_number(Parser *parser) {
    take(parser, '-');
    if (!take(parser, '0') && !take_digits(parser))
        return false;
    if (take(parser, '.') && !take_digits(parser))
        return false;
    if (!take(parser, 'e') && !take(parser, 'E'))
        return true;
    if (!take(parser, '+'))
        take(parser, '-');
    return take_digits(parser);
}

// Raw line breaks and unknown escapes pass: hand-made JSON-LD is full of them.
static bool parse_string(Parser *parser) {
    const char *quote = parser->at;
    while ((quote = memchr(quote + 1, '"', (size_t)(parser->end - quote - 1)))) {
        const char *backslashes = quote;
        while (backslashes[-1] == '\\')
            backslashes--;
        if ((quote - backslashes) % 2 == 0) {
            parser->at = quote + 1;
            return true;
        }
    }
    return false;
}

static bool parse_value(Parser *parser, unsigned depth);

static bool parse_key(Parser *parser, unsigned depth) {
    return peek(parser) == '"' && parse_value(parser, depth) && take(parser, ':');
}

// A trailing comma passes too.
static bool parse_members(Parser *parser, char closer, unsigned depth) {
    parser->too_deep = depth > MAX_DEPTH;
    if (parser->too_deep)
        return false;
    parser->at++;
    do {
        skip_space(parser);
        if (peek(parser) == closer)
            break;
        if ((closer == '}' && !parse_key(parser, depth)) || !parse_value(parser, depth))
            return false;
    } while (take(parser, ','));
    return take(parser, closer);
}

static bool parse_token(Parser *parser, unsigned depth) {
    switch (peek(parser)) {
    case '{':
        return parse_members(parser, '}', depth + 1);
    case '[':
        return parse_members(parser, ']', depth + 1);
    case '"':
        return parse_string(parser);
    case 't':
        return take_word(parser, "true");
    case 'f':
        return take_word(parser, "false");
    case 'n':
        return take_word(parser, "null");
    default:
        return parse_number(parser);
    }
}

static bool parse_value(Parser *parser, unsigned depth) {
    Json *json = parser->json;
    if (json->count == MAX_VALUES)
        return false;
    if (json->count == json->capacity) {
        json->capacity = MAX(1024, json->capacity * 2);
        json->values = g_renew(JsonValue, json->values, json->capacity);
    }
    skip_space(parser);
    const char *start = parser->at;
    JsonId id = json->count++;
    if (!parse_token(parser, depth))
        return false;
    json->values[id] = (JsonValue){start, (uint32_t)(parser->at - start), json->count};
    skip_space(parser);
    return true;
}

static bool parse_lines(Parser *parser) {
    for (;;) {
        JsonId id = parser->json->count;
        if (!parse_value(parser, 0))
            return false;
        if (parser->at == parser->end)
            return true;
        const char *after = parser->json->values[id].text + parser->json->values[id].length;
        if (!memchr(after, '\n', (size_t)(parser->at - after)))
            return false;
    }
}

bool Json_parse(Json *json, const char *text, size_t length, GError **error) {
    Parser parser = {.json = json, .at = text, .end = text + MIN(length, UINT32_MAX)};
    JsonId first = json->count;
    if (length <= UINT32_MAX && parse_lines(&parser))
        return true;
    bool too_many = json->count == MAX_VALUES;
    json->count = first;
    if (too_many)
        return Error_set(error, ERROR_FAILURE, "the JSON has more than %s keys and values",
                         Format_count(MAX_VALUES).text);
    if (parser.too_deep)
        return Error_set(error, ERROR_FAILURE, "the JSON is more than %d levels deep", MAX_DEPTH);
    return Error_set(error, ERROR_FAILURE, "malformed JSON at byte %td", parser.at - text + 1);
}

JsonId Json_next(const Json *json, JsonId container, JsonId previous) {
    JsonId next = previous == container ? container + 1 : json->values[previous].end;
    if (next == json->values[container].end)
        return 0;
    return Json_type(json, container) == '{' ? next + 1 : next;
}

static bool key_is(const Json *json, JsonId key, const char *name, size_t length) {
    const JsonValue *written = &json->values[key];
    size_t written_length = written->length - 2;
    if (written_length < length || (written->text[1] != name[0] && written->text[1] != '\\'))
        return written_length == 0 && length == 0;
    if (!memchr(written->text, '\\', written->length))
        return written_length == length && memcmp(written->text + 1, name, length) == 0;
    g_autoptr(GString) text = g_string_new(NULL);
    Json_append_text(json, key, text);
    return strcmp(text->str, name) == 0;
}

JsonId Json_member(const Json *json, JsonId object, const char *name) {
    if (Json_type(json, object) != '{')
        return 0;
    JsonId found = 0;
    size_t length = strlen(name);
    for (JsonId id = Json_next(json, object, object); id; id = Json_next(json, object, id))
        if (key_is(json, id - 1, name, length))
            found = id;
    return found;
}

double Json_number(const Json *json, JsonId number) {
    g_autofree char *text = g_strndup(json->values[number].text, json->values[number].length);
    return g_ascii_strtod(text, NULL);
}

// The code unit of a \uXXXX escape at `at`, or -1. The string's closing quote bounds the reading.
static int code_unit_at(const char *at) {
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

// Returns what follows the escape.
static const char *append_escape(const char *at, GString *out) {
    int code = code_unit_at(at);
    if (code < 0) {
        static const char letters[] = "\"\\/'bfnrt";
        const char *known = at[1] ? strchr(letters, at[1]) : NULL;
        g_string_append_c(out, known ? "\"\\/'\b\f\n\r\t"[known - letters] : '\\');
        return at + (known ? 2 : 1);
    }
    at += 6;
    int low = code >= 0xD800 && code < 0xDC00 ? code_unit_at(at) : -1;
    if (low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        at += 6;
    }
    g_string_append_unichar(out,
                            code && g_unichar_validate((gunichar)code) ? (gunichar)code : 0xFFFD);
    return at;
}

void Json_append_text(const Json *json, JsonId string, GString *out) {
    const char *at = json->values[string].text + 1;
    const char *end = at + json->values[string].length - 2;
    const char *escape;
    while ((escape = memchr(at, '\\', (size_t)(end - at)))) {
        g_string_append_len(out, at, escape - at);
        at = append_escape(escape, out);
    }
    g_string_append_len(out, at, end - at);
}

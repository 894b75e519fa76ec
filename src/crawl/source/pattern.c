#include "crawl/source/pattern.h"

#include "base/error.h"
#include "base/format.h"

#include <inttypes.h>
#include <string.h>

#define DIGITS "0123456789"
#define HOW_TO_TURN_OFF "; -g turns patterns off"

// A range, or a set of choices. Literal text is a set of one.
typedef struct {
    GPtrArray *choices; // NULL in a range
    uint64_t first, step;
    int width; // of a number, with its leading zeros
    bool letters;
    uint64_t count;
    uint64_t period; // URLs from one of its values to the next
} Part;

struct Pattern {
    GArray *parts;
    uint64_t count;
    bool is_literal;
};

static Part *part_at(const Pattern *pattern, guint index) {
    return &g_array_index(pattern->parts, Part, index);
}

static void add_choices(Pattern *pattern, GPtrArray *choices) {
    Part part = {.choices = choices, .count = choices->len};
    g_array_append_val(pattern->parts, part);
}

// Moves the text gathered in `literal` into the pattern.
static void end_literal(Pattern *pattern, GString *literal) {
    if (!literal->len)
        return;
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(choices, g_strdup(literal->str));
    add_choices(pattern, choices);
    g_string_truncate(literal, 0);
}

static bool is_escape(const char *at) {
    return at[0] == '\\' && at[1] && strchr("[]{},", at[1]);
}

// The length of the range at `text`, with its brackets, or 0 if they hold something else.
static size_t range_length(const char *text) {
    if (*text != '[')
        return 0;
    const char *at = text + 1;
    size_t digits = strspn(at, DIGITS);
    if (digits && at[digits] == '-' && g_ascii_isdigit(at[digits + 1]))
        at += digits + 1 + strspn(at + digits + 1, DIGITS);
    else if (g_ascii_isalpha(at[0]) && at[1] == '-' && g_ascii_isalpha(at[2]) &&
             g_ascii_isupper(at[0]) == g_ascii_isupper(at[2]))
        at += 3;
    else
        return 0;
    if (*at == ':' && g_ascii_isdigit(at[1]))
        at += 1 + strspn(at + 1, DIGITS);
    return *at == ']' ? (size_t)(at + 1 - text) : 0;
}

// The same for a set. Braces without a comma, around JSON or around other braces are none.
static size_t set_length(const char *text) {
    if (*text != '{')
        return 0;
    bool has_comma = false;
    const char *at = text + 1;
    for (; *at && !strchr("{}\"", *at); at += is_escape(at) ? 2 : 1)
        has_comma |= *at == ',';
    return *at == '}' && has_comma ? (size_t)(at + 1 - text) : 0;
}

static uint64_t read_bound(const char *text) {
    return g_ascii_isalpha(*text) ? (uint64_t)*text : g_ascii_strtoull(text, NULL, 10);
}

static bool add_range(Pattern *pattern, const char *text, size_t length, GError **error) {
    const char *dash = strchr(text, '-'), *colon = memchr(text, ':', length);
    uint64_t last = read_bound(dash + 1);
    Part part = {.first = read_bound(text + 1),
                 .step = colon ? read_bound(colon + 1) : 1,
                 .width = text[1] == '0' ? (int)(dash - text - 1) : 0,
                 .letters = g_ascii_isalpha(text[1])};
    const char *fault = last == UINT64_MAX  ? "ends in too large a number"
                        : part.first > last ? "runs backwards"
                        : !part.step        ? "has a step of 0"
                                            : NULL;
    if (fault)
        return Error_set(error, ERROR_USAGE, "the range %.*s %s" HOW_TO_TURN_OFF, (int)length, text,
                         fault);
    part.count = (last - part.first) / part.step + 1;
    g_array_append_val(pattern->parts, part);
    return true;
}

static bool add_set(Pattern *pattern, const char *text, size_t length, GError **error) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) choice = g_string_new(NULL);
    for (const char *at = text + 1; at < text + length; at++) {
        if (range_length(at))
            return Error_set(error, ERROR_USAGE,
                             "the range %.*s cannot stand inside braces: give two URLs",
                             (int)range_length(at), at);
        if (*at == ',' || *at == '}') {
            g_ptr_array_add(choices, g_strdup(choice->str));
            g_string_truncate(choice, 0);
        } else {
            at += is_escape(at);
            g_string_append_c(choice, *at);
        }
    }
    add_choices(pattern, g_steal_pointer(&choices));
    return true;
}

static bool read_parts(Pattern *pattern, const char *at, GError **error) {
    g_autoptr(GString) literal = g_string_new(NULL);
    for (unsigned open_braces = 0; *at;) {
        size_t length = range_length(at) + set_length(at);
        if (!length) {
            open_braces += *at == '{';
            open_braces -= *at == '}' && open_braces;
            at += is_escape(at);
            g_string_append_c(literal, *at++);
            continue;
        }
        if (open_braces && *at == '{')
            return Error_set(error, ERROR_USAGE,
                             "a set cannot stand inside other braces" HOW_TO_TURN_OFF);
        end_literal(pattern, literal);
        if (!(*at == '[' ? add_range : add_set)(pattern, at, length, error))
            return false;
        pattern->is_literal = false;
        at += length;
    }
    end_literal(pattern, literal);
    return true;
}

static bool count_urls(Pattern *pattern, GError **error) {
    for (guint i = pattern->parts->len; i--;) {
        Part *part = part_at(pattern, i);
        if (part->count > PATTERN_MOST_URLS / pattern->count)
            return Error_set(error, ERROR_USAGE,
                             "the pattern makes more than %s URLs" HOW_TO_TURN_OFF,
                             Format_count(PATTERN_MOST_URLS).text);
        part->period = pattern->count;
        pattern->count *= part->count;
    }
    return true;
}

Pattern *Pattern_parse(const char *text, GError **error) {
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){g_array_new(FALSE, FALSE, sizeof(Part)), .count = 1, .is_literal = true};
    if (read_parts(pattern, text, error) && count_urls(pattern, error))
        return pattern;
    Pattern_free(pattern);
    return NULL;
}

void Pattern_free(Pattern *pattern) {
    if (!pattern)
        return;
    for (guint i = 0; i < pattern->parts->len; i++)
        g_clear_pointer(&part_at(pattern, i)->choices, g_ptr_array_unref);
    g_array_unref(pattern->parts);
    g_free(pattern);
}

bool Pattern_is_literal(const Pattern *pattern) {
    return pattern->is_literal;
}

uint64_t Pattern_count(const Pattern *pattern) {
    return pattern->count;
}

// Whether the host is over by the end of this text: slashes beside a colon or each other lead to
// it.
static bool reaches_path(const char *text) {
    for (const char *at = strpbrk(text, "/?#"); at; at = strpbrk(at + 1, "/?#"))
        if (*at != '/' || (at[1] != '/' && (at == text || !strchr(":/", at[-1]))))
            return true;
    return false;
}

uint64_t Pattern_run_length(const Pattern *pattern) {
    for (guint i = 0; i < pattern->parts->len; i++) {
        const Part *part = part_at(pattern, i);
        bool all_reach_path = part->choices, all_in_path = i > 0;
        for (guint j = 0; all_reach_path && j < part->count; j++) {
            const char *choice = part->choices->pdata[j];
            all_reach_path = reaches_path(choice);
            all_in_path &= strcspn(choice, "/?#") == 0 && !g_str_has_prefix(choice, "//");
        }
        if (all_reach_path)
            return all_in_path ? part->period * part->count : part->period;
    }
    return 1;
}

void Pattern_expand(const Pattern *pattern, uint64_t index, GString *out) {
    g_string_truncate(out, 0);
    for (guint i = 0; i < pattern->parts->len; i++) {
        const Part *part = part_at(pattern, i);
        uint64_t turn = index / part->period % part->count, value = part->first + turn * part->step;
        if (part->choices)
            g_string_append(out, part->choices->pdata[turn]);
        else if (part->letters)
            g_string_append_c(out, (char)value);
        else
            g_string_append_printf(out, "%0*" PRIu64, part->width, value);
    }
}

#include "crawl/robots.h"

#include <glib.h>
#include <string.h>

#define LONGEST_DELAY (365 * 24 * HOUR)

typedef struct {
    char *pattern;        // in the spelling of append_comparable(), without a final $
    size_t length;        // of the pattern
    size_t prefix_length; // before its first *
    int shorter;          // the nearest earlier rule whose prefix starts this one's, or -1
    bool allow, anchored;
} Rule;

// The rules are sorted by prefix, so that a URL meets only those whose prefix it has.
struct Robots {
    GArray *rules;
    Micros delay;
};

typedef enum { KEY_OTHER, KEY_AGENT, KEY_ALLOW, KEY_DISALLOW, KEY_DELAY, KEY_SITEMAP } Key;

typedef struct {
    const char *next, *end; // of the file
    Key key;
    const char *value;
    size_t length;
} Line;

static Line before_first_line(const char *text, size_t length) {
    Line line = {.next = text, .end = text + length};
    for (const char *bom = "\xEF\xBB\xBF"; *bom && line.next < line.end && *line.next == *bom;
         bom++)
        line.next++;
    return line;
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

// Forgives common misspellings and a missing colon: a site that wrote them still meant them.
static Key read_key(const char **at, const char *end) {
    static const struct {
        const char *name;
        Key key;
    } keys[] = {{"disallow", KEY_DISALLOW}, {"allow", KEY_ALLOW},      {"user-agent", KEY_AGENT},
                {"crawl-delay", KEY_DELAY}, {"sitemap", KEY_SITEMAP},  {"useragent", KEY_AGENT},
                {"user agent", KEY_AGENT},  {"disalow", KEY_DISALLOW}, {"dissallow", KEY_DISALLOW}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        size_t length = strlen(keys[i].name);
        if ((size_t)(end - *at) <= length || g_ascii_strncasecmp(*at, keys[i].name, length) != 0)
            continue;
        const char *after = skip_blanks(*at + length, end);
        bool has_colon = after < end && *after == ':';
        if (has_colon || after > *at + length) {
            *at = skip_blanks(after + has_colon, end);
            return keys[i].key;
        }
    }
    return KEY_OTHER;
}

static bool next_line(Line *line) {
    if (line->next >= line->end)
        return false;
    const char *at = line->next, *end = at;
    while (end < line->end && *end != '\n' && *end != '\r')
        end++;
    line->next = end + (end < line->end);
    const char *comment = memchr(at, '#', (size_t)(end - at));
    if (comment)
        end = comment;
    while (end > at && g_ascii_isspace(end[-1]))
        end--;
    line->value = skip_blanks(at, end);
    line->key = read_key(&line->value, end);
    line->length = (size_t)(end - line->value);
    return true;
}

static bool is_one_of(char byte, const char *set) {
    return byte && strchr(set, byte);
}

// Writes a pattern or a URL in one spelling, at most three times as long, and returns its end.
// Escaping a delimiter changes its meaning, so those are left as they are; all other bytes are
// either always escaped or never. A literal * or $ is escaped.
static char *append_comparable(char *to, const char *at, const char *end, bool is_pattern) {
    for (bool in_query = false; at < end; at++) {
        char byte = *at;
        bool escaped =
            byte == '%' && end - at > 2 && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        if (escaped) {
            byte = (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]));
            at += 2;
        }
        in_query |= byte == '?' && !escaped;
        if (g_ascii_isalnum(byte) || is_one_of(byte, in_query ? "-._~:/" : "-._~") ||
            (!escaped && (is_one_of(byte, "/?&=:@[]!()+,;") || (byte == '*' && is_pattern)))) {
            *to++ = byte;
        } else {
            *to++ = '%';
            *to++ = "0123456789ABCDEF"[(unsigned char)byte >> 4];
            *to++ = "0123456789ABCDEF"[byte & 15];
        }
    }
    *to = '\0';
    return to;
}

static void add_rule(Robots *robots, const Line *line) {
    Rule rule = {.allow = line->key == KEY_ALLOW, .anchored = line->value[line->length - 1] == '$'};
    char *pattern = g_malloc(3 * line->length + 1);
    const char *end = line->value + line->length - rule.anchored;
    rule.length = (size_t)(append_comparable(pattern, line->value, end, true) - pattern);
    rule.pattern = g_realloc(pattern, rule.length + 1);
    rule.prefix_length = strcspn(rule.pattern, "*");
    g_array_append_val(robots->rules, rule);
}

static Micros parse_delay(const Line *line) {
    g_autofree char *text = g_strdelimit(g_strndup(line->value, line->length), ",", '.');
    double delay = g_ascii_isdigit(*text) || *text == '.' ? g_ascii_strtod(text, NULL) * SECOND : 0;
    return delay < (double)LONGEST_DELAY ? (Micros)delay : LONGEST_DELAY;
}

// "crawltop/1.0" names crawltop; "crawltop-news" does not.
static bool names_agent(const Line *line, const char *agent) {
    size_t length = strlen(agent);
    if (line->length < length || g_ascii_strncasecmp(line->value, agent, length) != 0)
        return false;
    return line->length == length || g_ascii_isspace(line->value[length]) ||
           (*agent != '*' && is_one_of(line->value[length], "/(;,*"));
}

// Adds what the groups for `agent` say. False if there is none.
static bool read_groups(Robots *robots, Line line, const char *agent) {
    bool found = false, rules_apply = false, delay_applies = false;
    bool after_rule = false, after_agent = false;
    while (next_line(&line)) {
        if (line.key == KEY_AGENT) {
            // To the RFC only a rule ends a list of agents, but a delay is meant for those just
            // named.
            bool named = names_agent(&line, agent);
            rules_apply = named || (rules_apply && !after_rule);
            delay_applies = named || (delay_applies && after_agent);
            found |= named;
            after_rule = false;
            after_agent = true;
        } else if (line.key == KEY_DELAY) {
            Micros delay = delay_applies ? parse_delay(&line) : 0;
            robots->delay = MAX(robots->delay, delay);
            after_agent = false;
        } else if (line.key == KEY_ALLOW || line.key == KEY_DISALLOW) {
            if (rules_apply && line.length)
                add_rule(robots, &line);
            after_rule = true;
            after_agent = false;
        }
    }
    return found;
}

static Rule *rule_at(const Robots *robots, int index) {
    return &g_array_index(robots->rules, Rule, index);
}

static int compare_prefix(const Rule *rule, const char *text, size_t length) {
    int order = memcmp(rule->pattern, text, MIN(rule->prefix_length, length));
    return order ? order : (rule->prefix_length > length) - (rule->prefix_length < length);
}

static int compare_rules(const void *a, const void *b) {
    return compare_prefix(a, ((const Rule *)b)->pattern, ((const Rule *)b)->prefix_length);
}

// From `index` back, the first rule whose prefix starts the text, or -1.
static int first_candidate(const Robots *robots, int index, const char *text, size_t length) {
    for (; index >= 0; index = rule_at(robots, index)->shorter) {
        const Rule *rule = rule_at(robots, index);
        if (rule->prefix_length <= length && !memcmp(rule->pattern, text, rule->prefix_length))
            break;
    }
    return index;
}

Robots *Robots_parse(const char *text, size_t length, const char *agent) {
    if (length >= ROBOTS_MOST_BYTES) {
        // Half a rule would cover more than the whole one.
        length = ROBOTS_MOST_BYTES;
        while (length && !is_one_of(text[length - 1], "\r\n"))
            length--;
    }
    Robots *robots = g_new0(Robots, 1);
    robots->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    if (length && !read_groups(robots, before_first_line(text, length), agent))
        read_groups(robots, before_first_line(text, length), "*");

    g_array_sort(robots->rules, compare_rules);
    for (int i = 0; i < (int)robots->rules->len; i++) {
        Rule *rule = rule_at(robots, i);
        rule->shorter = first_candidate(robots, i - 1, rule->pattern, rule->prefix_length);
    }
    return robots;
}

void Robots_free(Robots *robots) {
    if (!robots)
        return;
    for (int i = 0; i < (int)robots->rules->len; i++)
        g_free(rule_at(robots, i)->pattern);
    g_array_unref(robots->rules);
    g_free(robots);
}

// For a target that has the rule's prefix. The earliest match of each piece between wildcards
// leaves the most for the others, so nothing is ever tried twice.
static bool matches(const Rule *rule, const char *target, const char *end) {
    const char *at = target + rule->prefix_length;
    for (const char *piece = rule->pattern + rule->prefix_length; *piece;) {
        size_t length = strcspn(++piece, "*"), left = (size_t)(end - at);
        if (rule->anchored && !piece[length])
            return length <= left && memcmp(end - length, piece, length) == 0;
        at = memmem(at, left, piece, length);
        if (!at)
            return false;
        at += length;
        piece += length;
    }
    return !rule->anchored || at == end;
}

// The longer rule wins, and Allow wins a tie.
static size_t precedence(const Rule *rule) {
    return rule ? 2 * (rule->length + rule->anchored) + rule->allow : 0;
}

static int last_rule_up_to(const Robots *robots, const char *target, size_t length) {
    int low = 0, high = (int)robots->rules->len;
    while (low < high) {
        int middle = (low + high) / 2;
        if (compare_prefix(rule_at(robots, middle), target, length) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

bool Robots_allow(const Robots *robots, const char *target) {
    if (!robots->rules->len || strcmp(target, "/robots.txt") == 0)
        return true;
    size_t length = strlen(target);
    char *text = g_malloc(3 * length + 1);
    length = (size_t)(append_comparable(text, target, target + length, false) - text);

    const Rule *best = NULL;
    int index = first_candidate(robots, last_rule_up_to(robots, text, length), text, length);
    for (; index >= 0; index = rule_at(robots, index)->shorter) {
        const Rule *rule = rule_at(robots, index);
        if (precedence(rule) > precedence(best) && matches(rule, text, text + length))
            best = rule;
    }
    g_free(text);
    return !best || best->allow;
}

Micros Robots_delay(const Robots *robots) {
    return robots->delay;
}

size_t Robots_rule_count(const Robots *robots) {
    return robots->rules->len;
}

void Robots_sitemaps(const char *text, size_t length,
                     void (*visit)(const char *link, size_t length, void *context), void *context) {
    for (Line line = before_first_line(text, length); next_line(&line);)
        if (line.key == KEY_SITEMAP && line.length)
            visit(line.value, line.length, context);
}

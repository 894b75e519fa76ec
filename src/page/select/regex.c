#include "page/select/regex.h"

#include "base/error.h"
#include "page/select/allowance.h"

#include <string.h>

// PCRE limits the backtracking at each starting place, but not the number of places. So the search
// goes in short stretches, with a look at the clock between them: each match is either the
// pattern's, or the stretch itself, which sets the last group.
#define IN_STRETCHES "\\G(?:(?s:.){0,255}?\\K(?:%s\\E)|(?s:.){256}())"

struct Regex {
    GRegex *compiled;
    int stretch_group;
    Allowance allowance;
};

// \C matches one byte, which could split a character.
static bool splits_characters(const char *pattern) {
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] == 'C')
            return true;
    return false;
}

Regex *Regex_new(const char *pattern, GError **error) {
    if (!*pattern || splits_characters(pattern)) {
        Error_set(error, ERROR_USAGE, *pattern ? "\\C is not supported" : "the pattern is empty");
        return NULL;
    }
    g_autoptr(GError) fault = NULL;
    g_autoptr(GRegex) as_written = g_regex_new(pattern, 0, 0, &fault); // for a fault's position
    g_autofree char *stretched = g_strdup_printf(IN_STRETCHES, pattern);
    GRegex *compiled = as_written ? g_regex_new(stretched, G_REGEX_OPTIMIZE, 0, NULL) : NULL;
    if (!compiled) {
        Error_set(error, ERROR_USAGE, "%s",
                  fault ? fault->message
                        : "the pattern starts with a (*SETTING) or ends in a comment");
        return NULL;
    }
    Regex *regex = g_new0(Regex, 1);
    regex->compiled = compiled;
    regex->stretch_group = g_regex_get_capture_count(compiled);
    return regex;
}

void Regex_free(Regex *regex) {
    if (regex)
        g_regex_unref(regex->compiled);
    g_free(regex);
}

void Regex_begin_page(Regex *regex, size_t page_length) {
    regex->allowance = Allowance_for_page(page_length);
}

static Match first_group(const GMatchInfo *found, const char *text) {
    int start = -1, end = -1;
    for (int group = 1; group < g_match_info_get_match_count(found) && start < 0; group++)
        g_match_info_fetch_pos(found, group, &start, &end);
    if (start < 0)
        g_match_info_fetch_pos(found, 0, &start, &end);
    return (Match){.kind = MATCH_TEXT, .text = text + start, .length = (size_t)MAX(end - start, 0)};
}

bool Regex_run(Regex *regex, const char *text, size_t length, bool first_only, MatchList *matches,
               GError **error) {
    g_autoptr(GMatchInfo) found = NULL;
    g_autoptr(GError) fault = NULL;
    g_regex_match_full(regex->compiled, text, (gssize)MIN(length, G_MAXINT), 0, 0, &found, &fault);
    for (; !fault && g_match_info_matches(found); g_match_info_next(found, &fault)) {
        if (g_match_info_get_match_count(found) <= regex->stretch_group) {
            MatchList_add(matches, first_group(found, text));
            if (first_only)
                return true;
        }
        if (Allowance_is_spent(&regex->allowance))
            break;
    }
    if (fault || g_match_info_matches(found))
        return Error_set(error, ERROR_FAILURE,
                         "the regular expression takes too long on this page");
    return true;
}

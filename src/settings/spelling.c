#include "settings/spelling.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST_WORD = 31 };

// Insertions, deletions, substitutions and swaps of neighbours.
static size_t edit_distance(const char *one, size_t rows, const char *other, size_t columns) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + (g_ascii_tolower(one[i - 1]) != other[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void Spelling_consider(Spelling *spelling, const char *word) {
    size_t typed = strlen(spelling->typed), length = strlen(word);
    if (typed > LONGEST_WORD || length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(spelling->typed, typed, word, length);
    bool is_near = distance <= (length > 5 ? 2 : 1) || (typed > 2 && strstr(word, spelling->typed));
    if (is_near && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = word;
        spelling->distance = distance;
    }
}

bool Spelling_refuse(const Spelling *spelling, const char *kind, const char *prefix,
                     GError **error) {
    // Only what could be a name is echoed: the rest may be a secret that lost its `=`.
    int name = (int)MIN(strspn(spelling->typed, "-_" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS),
                        LONGEST_WORD);
    const char *rest = spelling->typed[name] ? "..." : "";
    if (!spelling->nearest)
        return Error_set(error, ERROR_USAGE, "unknown %s %s%.*s%s; crawltop --help lists them",
                         kind, prefix, name, spelling->typed, rest);
    return Error_set(error, ERROR_USAGE, "unknown %s %s%.*s%s; did you mean %s%s?", kind, prefix,
                     name, spelling->typed, rest, prefix, spelling->nearest);
}

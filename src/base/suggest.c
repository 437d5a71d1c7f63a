#include "base/suggest.h"

#include "base/ascii.h"
#include "base/memory.h"

enum { LONGEST = 64 };

// Drops case and separators, so that "stepHeight" and "step-height" both equal "step_height".
static size_t simplify(const char *name, char simple[LONGEST + 1]) {
    size_t length = 0;
    for (; *name && length < LONGEST; name++) {
        if (!strchr("_- ", *name)) {
            simple[length++] = (char)ascii_lower(*name);
        }
    }
    simple[length] = '\0';
    return length;
}

// Insertions, deletions, replacements and swaps of neighbours.
static unsigned edit_count(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            unsigned best = (unsigned)(i + j);
            if (i > 0 && j > 0) {
                best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = MIN(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

static unsigned name_distance(const char *given, const char *known) {
    char a[LONGEST + 1], b[LONGEST + 1];
    size_t a_length = simplify(given, a), b_length = simplify(known, b);
    // A share of the length, or the shortest names would be nearest to everything.
    unsigned distance = 1000 * edit_count(a, a_length, b, b_length) / (unsigned)MAX(MAX(a_length, b_length), 1);
    // "pos" is nearer to "position" than its count of edits says.
    bool is_part = MIN(a_length, b_length) >= 3 && (strstr(a, b) || strstr(b, a));
    return is_part ? distance / 2 : distance;
}

void suggest_offer(Suggestion *suggestion, const char *known) {
    unsigned distance = name_distance(suggestion->given, known);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

const char *suggest_nearest(const char *given, const char *const *known, size_t count) {
    Suggestion suggestion = {.given = given};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&suggestion, known[i]);
    }
    return suggestion.nearest;
}

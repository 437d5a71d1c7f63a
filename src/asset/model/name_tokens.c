// Splits a name into tokens, and matches them against patterns.
#include "asset/model/name_tokens.h"

#include <string.h>

enum { MAX_TOKENS = 16, TOKEN_SIZE = 24 };

typedef struct Tokens {
    uint32_t count;
    char items[MAX_TOKENS][TOKEN_SIZE];
} Tokens;

typedef enum LetterKind { LETTER_NONE, LETTER_LOWER, LETTER_UPPER, LETTER_DIGIT } LetterKind;

// Not <ctype.h>, whose answers change with the locale.
static LetterKind kind_of(char letter) {
    if (letter >= '0' && letter <= '9') {
        return LETTER_DIGIT;
    }
    if (letter >= 'A' && letter <= 'Z') {
        return LETTER_UPPER;
    }
    return letter >= 'a' && letter <= 'z' ? LETTER_LOWER : LETTER_NONE;
}

// `at` must be past the name's first letter. "LHand" splits before the H.
static bool starts_token(const char *at) {
    LetterKind before = kind_of(at[-1]), kind = kind_of(at[0]);
    if (before == LETTER_UPPER && kind != LETTER_DIGIT) {
        return kind == LETTER_UPPER && kind_of(at[1]) == LETTER_LOWER;
    }
    return kind != before;
}

// "left" and "right" end a token even with no change of case, as in "Lefthand".
static bool is_side(const char *token) {
    return strcmp(token, "left") == 0 || strcmp(token, "right") == 0;
}

static Tokens tokenise(const char *name) {
    Tokens tokens = {0};
    for (const char *at = name; *at; at++) {
        if (kind_of(*at) == LETTER_NONE) {
            continue;
        }
        if (tokens.count == 0 || starts_token(at) || is_side(tokens.items[tokens.count - 1])) {
            if (tokens.count == MAX_TOKENS) {
                break;
            }
            tokens.count++;
        }
        char *token = tokens.items[tokens.count - 1];
        size_t length = strlen(token);
        if (length + 1 < TOKEN_SIZE) {
            token[length] = (char)(kind_of(*at) == LETTER_UPPER ? *at - 'A' + 'a' : *at);
        }
    }
    return tokens;
}

static bool token_matches(const char *token, const char *pattern, size_t size) {
    size_t length = strlen(token);
    if (pattern[0] == '*') {
        return length >= size - 1 && strncmp(token + length - (size - 1), pattern + 1, size - 1) == 0;
    }
    return pattern[size - 1] == '*' ? strncmp(token, pattern, size - 1) == 0
                                    : length == size && strncmp(token, pattern, size) == 0;
}

uint32_t name_count_tokens(const char *name, const char *patterns) {
    Tokens tokens = tokenise(name);
    uint32_t count = 0;
    for (uint32_t i = 0; i < tokens.count; i++) {
        bool matches = false;
        for (const char *pattern = patterns; *pattern && !matches; pattern += strspn(pattern, " ")) {
            size_t size = strcspn(pattern, " ");
            matches = token_matches(tokens.items[i], pattern, size);
            pattern += size;
        }
        count += matches;
    }
    return count;
}

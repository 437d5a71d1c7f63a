#include "asset/rig/words.h"

#include <string.h>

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

// `at` is past the name's first letter. "LHand" breaks before the H.
static bool starts_word(const char *at) {
    LetterKind before = kind_of(at[-1]), kind = kind_of(at[0]);
    if (before == LETTER_UPPER && kind != LETTER_DIGIT) {
        return kind == LETTER_UPPER && kind_of(at[1]) == LETTER_LOWER;
    }
    return kind != before;
}

// These end a word by themselves, as in "Lefthand".
static bool is_side(const char *word) {
    return strcmp(word, "left") == 0 || strcmp(word, "right") == 0;
}

Words words_split(const char *name) {
    Words words = {0};
    for (const char *at = name; *at; at++) {
        if (kind_of(*at) == LETTER_NONE) {
            continue;
        }
        if (words.count == 0 || starts_word(at) || is_side(words.items[words.count - 1])) {
            if (words.count == MAX_WORDS) {
                break;
            }
            words.count++;
        }
        char *word = words.items[words.count - 1];
        size_t length = strlen(word);
        if (length + 1 < WORD_SIZE) {
            word[length] = (char)(kind_of(*at) == LETTER_UPPER ? *at - 'A' + 'a' : *at);
        }
    }
    return words;
}

static bool word_matches(const char *word, const char *pattern, size_t size) {
    size_t length = strlen(word);
    if (pattern[0] == '*') {
        return length >= size - 1 && strncmp(word + length - (size - 1), pattern + 1, size - 1) == 0;
    }
    return pattern[size - 1] == '*' ? strncmp(word, pattern, size - 1) == 0
                                    : length == size && strncmp(word, pattern, size) == 0;
}

uint32_t words_matching(const Words *words, const char *patterns) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < words->count; i++) {
        bool matches = false;
        for (const char *pattern = patterns; *pattern && !matches; pattern += strspn(pattern, " ")) {
            size_t size = strcspn(pattern, " ");
            matches = word_matches(words->items[i], pattern, size);
            pattern += size;
        }
        count += matches;
    }
    return count;
}

// Names as lists of words, so that "mixamorig:LeftForeArm" and "DEF-forearm.L" can be judged by the same tables.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_WORDS = 16, WORD_SIZE = 24 };

typedef struct Words {
    uint32_t count;
    char items[MAX_WORDS][WORD_SIZE]; // in lower case
} Words;

// Splits at punctuation, at changes of case, and between letters and digits.
Words words_split(const char *name);
// Patterns are separated by spaces. "walk*" matches a word's start, and "*arm" its end.
uint32_t words_matching(const Words *words, const char *patterns);

static inline bool words_have(const Words *words, const char *patterns) {
    return words_matching(words, patterns) > 0;
}

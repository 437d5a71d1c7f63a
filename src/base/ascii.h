// Small tests on names and keywords.
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

// Unlike tolower, this ignores the locale.
static inline int ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool ends_with(const char *text, const char *ending) {
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

// A list that ends with NULL.
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// `compare` is strcmp or strcasecmp.
static inline bool is_listed(const char *text, int (*compare)(const char *, const char *), const char *const *list) {
    while (*list && compare(text, *list) != 0) {
        list++;
    }
    return *list != NULL;
}

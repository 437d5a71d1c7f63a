// Text files, however an editor saved them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads UTF-8, UTF-16, UTF-32 or (with a warning) Windows-1252, and returns UTF-8 for the caller to free.
// It has no byte-order mark and no zero byte before its end, and every line ends in "\n".
char *text_read(const char *path);

// Steps over one UTF-8 character, and returns its code point. That is negative for bytes that are not UTF-8.
int32_t text_next_character(const char **text);
bool text_is_utf8(const char *text);

typedef struct TextPlace {
    size_t line, column; // from 1; columns count characters
} TextPlace;

// Counts from the start of the text, so call it only when there is something to report.
TextPlace text_place(const char *text, const char *at);

// Writes JSON on one line, and is valid whatever it is given: a number that is not finite becomes null, and a byte that
// is not UTF-8 becomes U+FFFD. Each value takes its key, which is NULL at the top and in a list.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Start with {.file = file}, and check the file for errors at the end.
typedef struct JsonWriter {
    FILE *file;
    uint32_t depth;
    uint32_t open_lists; // a bit for each depth, the lowest for the innermost
    bool needs_comma;
} JsonWriter;

void writer_begin_object(JsonWriter *writer, const char *key);
void writer_begin_list(JsonWriter *writer, const char *key);
// Ends the innermost object or list. Ending the top value ends the line.
void writer_end(JsonWriter *writer);

// NULL is null.
void writer_text(JsonWriter *writer, const char *key, const char *text);
void writer_bool(JsonWriter *writer, const char *key, bool value);
void writer_integer(JsonWriter *writer, const char *key, uint64_t value);
// These give enough digits to read back the same bits.
void writer_double(JsonWriter *writer, const char *key, double value);
void writer_float(JsonWriter *writer, const char *key, float value);
void writer_floats(JsonWriter *writer, const char *key, const float *values, int count);

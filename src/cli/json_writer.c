#include "cli/json_writer.h"

#include "io/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void put_string(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        const char *start = text;
        int32_t code = text_next_character(&text);
        if (code < ' ') {
            fprintf(file, "\\u%04x", code < 0 ? 0xFFFDU : (unsigned)code);
        } else {
            fprintf(file, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)(text - start), start);
        }
    }
    fputc('"', file);
}

static void begin_value(JsonWriter *writer, const char *key) {
    fputs(writer->needs_comma ? ", " : "", writer->file);
    if (key) {
        put_string(writer->file, key);
        fputs(": ", writer->file);
    }
    writer->needs_comma = true;
}

static void begin_group(JsonWriter *writer, const char *key, char bracket) {
    begin_value(writer, key);
    fputc(bracket, writer->file);
    writer->depth++;
    writer->open_lists = writer->open_lists << 1 | (bracket == '[');
    writer->needs_comma = false;
}

void writer_begin_object(JsonWriter *writer, const char *key) {
    begin_group(writer, key, '{');
}

void writer_begin_list(JsonWriter *writer, const char *key) {
    begin_group(writer, key, '[');
}

void writer_end(JsonWriter *writer) {
    fputc(writer->open_lists & 1 ? ']' : '}', writer->file);
    writer->open_lists >>= 1;
    writer->depth--;
    writer->needs_comma = writer->depth > 0;
    fputs(writer->depth ? "" : "\n", writer->file);
}

void writer_text(JsonWriter *writer, const char *key, const char *text) {
    begin_value(writer, key);
    if (text) {
        put_string(writer->file, text);
    } else {
        fputs("null", writer->file);
    }
}

void writer_bool(JsonWriter *writer, const char *key, bool value) {
    begin_value(writer, key);
    fputs(value ? "true" : "false", writer->file);
}

void writer_integer(JsonWriter *writer, const char *key, uint64_t value) {
    begin_value(writer, key);
    fprintf(writer->file, "%" PRIu64, value);
}

static void put_number(FILE *file, double value, int digits) {
    if (isfinite(value)) {
        fprintf(file, "%.*g", digits, value);
    } else {
        fputs("null", file);
    }
}

void writer_double(JsonWriter *writer, const char *key, double value) {
    // All 17 digits would turn 0.1 into 0.10000000000000001.
    char brief[32];
    snprintf(brief, sizeof brief, "%.*g", DBL_DIG, value);
    begin_value(writer, key);
    put_number(writer->file, value, strtod(brief, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG);
}

void writer_float(JsonWriter *writer, const char *key, float value) {
    begin_value(writer, key);
    put_number(writer->file, value, FLT_DECIMAL_DIG);
}

void writer_floats(JsonWriter *writer, const char *key, const float *values, int count) {
    writer_begin_list(writer, key);
    for (int i = 0; i < count; i++) {
        writer_float(writer, NULL, values[i]);
    }
    writer_end(writer);
}

#include "cli/writer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// The bytes in the UTF-8 character that starts here, or 0 if none does.
static int character_length(const unsigned char *at) {
    static const uint32_t lowest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = at[0] < 0x80 ? 1 : at[0] < 0xC0 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : at[0] < 0xF8 ? 4 : 0;
    uint32_t code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= lowest_code[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static void put_string(FILE *file, const char *text) {
    fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = character_length(at);
        if (length == 0 || *at < ' ') {
            fprintf(file, "\\u%04x", length ? *at : 0xFFFDU);
        } else if (*at == '"' || *at == '\\') {
            fprintf(file, "\\%c", *at);
        } else {
            fwrite(at, 1, (size_t)length, file);
        }
        at += length ? length : 1;
    }
    fputc('"', file);
}

static void begin_value(Writer *writer, const char *key) {
    fputs(writer->needs_comma ? ", " : "", writer->file);
    if (key) {
        put_string(writer->file, key);
        fputs(": ", writer->file);
    }
    writer->needs_comma = true;
}

static void begin_group(Writer *writer, const char *key, char bracket) {
    begin_value(writer, key);
    fputc(bracket, writer->file);
    writer->depth++;
    writer->needs_comma = false;
}

static void end_group(Writer *writer, char bracket) {
    fputc(bracket, writer->file);
    writer->depth--;
    writer->needs_comma = writer->depth > 0;
    fputs(writer->depth ? "" : "\n", writer->file);
}

void writer_begin_object(Writer *writer, const char *key) {
    begin_group(writer, key, '{');
}

void writer_begin_list(Writer *writer, const char *key) {
    begin_group(writer, key, '[');
}

void writer_end_object(Writer *writer) {
    end_group(writer, '}');
}

void writer_end_list(Writer *writer) {
    end_group(writer, ']');
}

void writer_text(Writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    if (text) {
        put_string(writer->file, text);
    } else {
        fputs("null", writer->file);
    }
}

void writer_bool(Writer *writer, const char *key, bool value) {
    begin_value(writer, key);
    fputs(value ? "true" : "false", writer->file);
}

void writer_whole(Writer *writer, const char *key, uint64_t value) {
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

void writer_double(Writer *writer, const char *key, double value) {
    // All 17 digits would turn 0.1 into 0.10000000000000001.
    char brief[32];
    snprintf(brief, sizeof brief, "%.*g", DBL_DIG, value);
    begin_value(writer, key);
    put_number(writer->file, value, strtod(brief, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG);
}

void writer_float(Writer *writer, const char *key, float value) {
    begin_value(writer, key);
    put_number(writer->file, value, FLT_DECIMAL_DIG);
}

void writer_floats(Writer *writer, const char *key, const float *values, int count) {
    writer_begin_list(writer, key);
    for (int i = 0; i < count; i++) {
        writer_float(writer, NULL, values[i]);
    }
    writer_end_list(writer);
}

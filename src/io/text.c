#include "io/text.h"

#include "base/memory.h"
#include "io/file.h"

#include <iconv.h>
#include <string.h>

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

TextPlace text_place(const char *text, const char *at) {
    TextPlace place = {1, 1};
    for (const char *end; (end = memchr(text, '\n', (size_t)(at - text))); text = end + 1) {
        place.line++;
    }
    for (; text < at; text++) {
        place.column += !is_continuation(*text);
    }
    return place;
}

// Without a byte-order mark, the zero bytes of a first character in ASCII tell the width and the order.
static const char *wide_encoding(const char *bytes, size_t size) {
    static const struct {
        const char *start; // '?' is any byte but zero
        size_t length;
        const char *encoding;
    } starts[] = {{"\xFF\xFE\0\0", 4, "UTF-32LE"}, {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
                  {"\xFE\xFF", 2, "UTF-16BE"},     {"?\0?\0", 4, "UTF-16LE"},       {"\0?\0?", 4, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bool matches = size >= starts[i].length;
        for (size_t k = 0; matches && k < starts[i].length; k++) {
            matches = starts[i].start[k] == '?' ? bytes[k] != 0 : bytes[k] == starts[i].start[k];
        }
        if (matches) {
            return starts[i].encoding;
        }
    }
    return NULL;
}

// The length of the UTF-8 character here, or 0 if it is not one.
static size_t character_length(const char *at) {
    unsigned first = (unsigned char)at[0];
    if (first < 0xC2 || first > 0xF4) {
        return first < 0x80;
    }
    size_t length = 2 + (size_t)(first >= 0xE0) + (size_t)(first >= 0xF0);
    uint32_t code = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(at[i])) {
            return 0;
        }
        code = code << 6 | ((unsigned char)at[i] & 0x3F);
    }
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    return code >= lowest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

static const char *first_outside_utf8(const char *text) {
    for (size_t length; *text; text += length) {
        length = character_length(text);
        if (length == 0) {
            return text;
        }
    }
    return NULL;
}

// Replaces the text and its size with their UTF-8 form.
static bool convert(const char *path, const char *encoding, char **text, size_t *size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return FAIL("%s: this system cannot read %s: save the file as UTF-8", path, encoding);
    }
    size_t left = *size, room = 3 * *size;
    char *converted = NEW(char, room + 1), *from = *text, *to = converted;
    bool ok = converted && (iconv(converter, &from, &left, &to, &room) != (size_t)-1 ||
                            FAIL("%s:%zu: this is neither UTF-8 nor valid %s: save the file as UTF-8", path,
                                 text_place(converted, to).line, encoding));
    iconv_close(converter);
    free(*text);
    *text = converted;
    *size = ok ? (size_t)(to - converted) : 0;
    return ok;
}

static bool decode(const char *path, char **text, size_t size) {
    const char *encoding = wide_encoding(*text, size);
    if (encoding && !convert(path, encoding, text, &size)) {
        return false;
    }
    // Some programs write a string's terminator too.
    while (size > 0 && (*text)[size - 1] == '\0') {
        size--;
    }
    if (strlen(*text) < size) {
        return FAIL("%s:%zu: this is not a text file: it holds a zero byte", path,
                    text_place(*text, *text + strlen(*text)).line);
    }
    const char *stray = first_outside_utf8(*text);
    if (!stray) {
        return true;
    }
    log_warning("%s:%zu: this is not UTF-8, so the file is read as Windows-1252", path, text_place(*text, stray).line);
    return convert(path, "CP1252", text, &size);
}

static void normalise(char *text) {
    const char *from = text;
    while (strncmp(from, "\xEF\xBB\xBF", 3) == 0) {
        from += 3;
    }
    for (; *from; from++) {
        if (*from != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

char *text_read(const char *path) {
    size_t size = 0;
    char *text = file_read(path, &size);
    if (!text || !decode(path, &text, size)) {
        free(text);
        return NULL;
    }
    normalise(text);
    return text;
}

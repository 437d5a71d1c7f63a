#include "io/text.h"

#include "base/memory.h"
#include "io/file.h"

#include <iconv.h>
#include <string.h>
#include <unicode/ucsdet.h>

enum { SAMPLE_SIZE = 256, MIN_CONFIDENCE = 30 }; // ICU's confidence runs from 0 to 100

bool text_is_utf8(const char *text) {
    int32_t character = 1;
    while (character > 0) {
        character = text_next_character(&text);
    }
    return character == 0;
}

TextPlace text_place(const char *text, const char *at) {
    TextPlace place = {1, 1};
    for (const char *end; (end = memchr(text, '\n', (size_t)(at - text))); text = end + 1) {
        place.line++;
    }
    for (; text < at; text++) {
        place.column += !U8_IS_TRAIL(*text);
    }
    return place;
}

int32_t text_next_character(const char **text) {
    int32_t length = 0, code = 0;
    U8_NEXT(*text, length, -1, code);
    *text += length;
    return code;
}

// UTF-16 or UTF-32, or NULL. ICU's guesses at 8-bit encodings are not used: they misread short Western text.
static const char *detect_wide_encoding(const char *bytes, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0;
    // ICU reads few characters, and takes tabs and carriage returns for no sign of text.
    char sample[SAMPLE_SIZE];
    size = MIN(size, sizeof sample);
    for (size_t i = 0; i < size; i++) {
        sample[i] = (char)(bytes[i] == '\t' || bytes[i] == '\r' ? ' ' : bytes[i]);
    }
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, sample, (int32_t)size, &status);
    const UCharsetMatch **best_first = ucsdet_detectAll(detector, &count, &status);
    const char *encoding = NULL;
    while (count-- > 0) {
        const char *name = ucsdet_getName(best_first[count], &status);
        bool is_wide = strncmp(name, "UTF-16", 6) == 0 || strncmp(name, "UTF-32", 6) == 0;
        encoding = is_wide && ucsdet_getConfidence(best_first[count], &status) >= MIN_CONFIDENCE ? name : encoding;
    }
    ucsdet_close(detector);
    return encoding;
}

// The first byte that is not UTF-8, or NULL.
static const char *find_invalid_utf8(const char *text) {
    for (const char *next = text; *text; text = next) {
        if (text_next_character(&next) < 0) {
            return text;
        }
    }
    return NULL;
}

static char *convert_to_utf8(const char *path, const char *encoding, char *bytes, size_t size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set("%s: this system cannot read %s", path, encoding);
        return NULL;
    }
    size_t room = 3 * size;
    char *text = NEW(char, room + 1), *end = text;
    bool is_valid = text && iconv(converter, &bytes, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    // Some programs write a string's terminator too.
    while (is_valid && end > text && end[-1] == '\0') {
        end--;
    }
    if (text && (!is_valid || strchr(text, '\0') < end)) {
        size_t line = text_place(text, strchr(text, '\0')).line;
        if (strchr(text, '\0') < end) {
            error_set("%s:%zu: this is not a text file: it holds a zero byte", path, line);
        } else {
            error_set("%s:%zu: this is not valid %s: save the file as UTF-8", path, line, encoding);
        }
        free(text);
        return NULL;
    }
    return text;
}

// Drops the byte-order mark, and ends every line in "\n".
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
    char *bytes = file_read(path, &size);
    if (!bytes) {
        return NULL;
    }
    const char *wide = detect_wide_encoding(bytes, size), *invalid = wide ? NULL : find_invalid_utf8(bytes);
    if (!wide && !invalid && strlen(bytes) == size) {
        normalise(bytes);
        return bytes;
    }
    char *text = convert_to_utf8(path, wide ? wide : invalid ? "windows-1252" : "UTF-8", bytes, size);
    if (text) {
        normalise(text);
    }
    if (text && invalid) {
        log_warning("%s:%zu: this is not UTF-8, so the file is read as Windows-1252", path,
                    text_place(bytes, invalid).line);
    }
    free(bytes);
    return text;
}

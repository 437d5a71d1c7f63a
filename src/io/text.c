#include "io/text.h"

#include "base/memory.h"
#include "io/file.h"

#include <iconv.h>
#include <string.h>
#include <unicode/ucsdet.h>

// On ICU's scale of 0 to 100. Plain ASCII scores less, and reads the same in Windows-1252.
enum { MIN_CONFIDENCE = 30 };
enum { SAMPLE_SIZE = 1 << 16 };
static const char WINDOWS_1252[] = "windows-1252";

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

// Only ICU's Unicode matches count: its other guesses take short Western text for Cyrillic or Japanese.
static const char *detect_encoding(const char *bytes, size_t size) {
    // ICU reads only 30 MB a second, so it gets a sample that starts just before the first byte outside ASCII.
    size_t start = 0;
    while ((signed char)bytes[start] > 0) {
        start++;
    }
    start -= MIN(start, SAMPLE_SIZE / 2);
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes + start, (int32_t)MIN(size - start, SAMPLE_SIZE), &status);
    const UCharsetMatch **best_first = ucsdet_detectAll(detector, &count, &status);
    const char *encoding = WINDOWS_1252;
    while (count-- > 0) {
        const char *name = ucsdet_getName(best_first[count], &status);
        if (strncmp(name, "UTF", 3) == 0 && ucsdet_getConfidence(best_first[count], &status) >= MIN_CONFIDENCE) {
            encoding = name;
        }
    }
    ucsdet_close(detector);
    return encoding;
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

static void warn_if_not_utf8(const char *path, const char *bytes) {
    for (const char *at = bytes; *at;) {
        if (text_next_character(&at) < 0) {
            log_warning("%s:%zu: this is not UTF-8, so the file is read as Windows-1252", path,
                        text_place(bytes, at).line);
            return;
        }
    }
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
    const char *encoding = bytes ? detect_encoding(bytes, size) : NULL;
    char *text = bytes ? convert_to_utf8(path, encoding, bytes, size) : NULL;
    if (text) {
        normalise(text);
    }
    if (text && encoding == WINDOWS_1252) {
        warn_if_not_utf8(path, bytes);
    }
    free(bytes);
    return text;
}

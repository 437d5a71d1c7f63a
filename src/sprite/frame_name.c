// Parses and compares the numbers in frame names.
#include "sprite/frame_name.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_DIGITS = 9 };

FrameNumber frame_number(const char *name) {
    size_t length = strlen(name);
    bool is_bracketed = ends_with(name, ")");
    size_t end = length - is_bracketed, start = end;
    while (start > 0 && isdigit((unsigned char)name[start - 1])) {
        start--;
    }
    if (start == end || end - start > MAX_DIGITS || (is_bracketed && (start == 0 || name[start - 1] != '('))) {
        return (FrameNumber){length, -1, false};
    }
    size_t stem = start - is_bracketed;
    bool is_explicit = stem > 0 && name[stem - 1] == '_';
    while (stem > 0 && strchr("_- .", name[stem - 1])) {
        stem--;
    }
    return (FrameNumber){stem, (int32_t)strtol(name + start, NULL, 10), is_explicit};
}

int natural_compare(const char *a, const char *b) {
    int tie = strcmp(a, b);
    while (*a || *b) {
        int order = ascii_lower(*a) - ascii_lower(*b);
        size_t length = 1;
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, "0123456789");
            size_t other = strspn(b, "0123456789");
            order = length == other ? strncmp(a, b, length) : length < other ? -1 : 1;
        }
        if (order) {
            return order;
        }
        a += length;
        b += length;
    }
    return tie;
}

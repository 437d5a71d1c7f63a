// json-c's own parser lets NaN, trailing text and unclosed comments through, so the grammar is checked here.
#include "io/json_syntax.h"

#include "base/limits.h"
#include "base/memory.h"
#include "io/text.h"

#include <string.h>

enum { LONGEST_QUOTED = 40 };

typedef struct Checker {
    const char *text;
    const char *at; // where the fault is, after a failure
} Checker;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static size_t word_length(const char *at) {
    return strcspn(at, " \t\n,:[]{}\"/");
}

const char *json_skip_space(const char *at) {
    for (const char *end;;) {
        if (*at == ' ' || *at == '\t' || *at == '\n') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/"))) {
            at = end + 2;
        } else {
            return at;
        }
    }
}

static const char *skip_string(const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
    }
    return at + 1;
}

const char *json_skip_value(const char *at) {
    if (*at != '{' && *at != '[') {
        return *at == '"' ? skip_string(at) : at + word_length(at);
    }
    int depth = 0;
    do {
        if (*at == '"') {
            at = skip_string(at);
        } else if (*at == '/') {
            at = json_skip_space(at);
        } else {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            at++;
        }
    } while (depth > 0);
    return at;
}

static bool unexpected(const Checker *checker, const char *expected) {
    static const char *const mistakes[][2] = {
        {"/*", "this comment is never closed"},
        {"#", "comments start with //"},
        {"'", "keys and strings take double quotes"},
        {"\xE2\x80\x9C", "keys and strings take straight double quotes, not curly ones"},
        {"\xC2\xA0", "this is a no-break space: use a plain one"},
        {"NaN", "a number must be finite, not NaN"},
        {"Infinity", "a number must be finite, not Infinity"},
        {"-Infinity", "a number must be finite, not -Infinity"},
    };
    const char *at = checker->at;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (strncmp(at, mistakes[i][0], strlen(mistakes[i][0])) == 0) {
            return FAIL("%s", mistakes[i][1]);
        }
    }
    if (!*at) {
        return FAIL("expected %s, but the file ends here", expected);
    }
    size_t length = MAX(word_length(at), 1);
    if ((unsigned char)*at < ' ' || length > LONGEST_QUOTED) {
        return FAIL("expected %s", expected);
    }
    return FAIL("expected %s, not '%.*s'", expected, (int)length, at);
}

static bool is_escape(const char *at) {
    if (at[1] == 'u') {
        return strspn(at + 2, "0123456789abcdefABCDEF") >= 4;
    }
    return at[1] && strchr("\"\\/bfnrt", at[1]);
}

static bool check_string(Checker *checker) {
    const char *at = checker->at + 1;
    for (; *at != '"'; at += *at == '\\' ? 2 : 1) {
        if (!*at || *at == '\n') {
            return FAIL("this string is not closed on its line");
        }
        if (*at == '\\' && !is_escape(at)) {
            checker->at = at;
            return FAIL("this is not a known escape: write a backslash as \\\\, or use / in a path");
        }
    }
    checker->at = at + 1;
    return true;
}

// NULL if there are none.
static const char *skip_digits(const char *at) {
    const char *end = at;
    while (is_digit(*end)) {
        end++;
    }
    return end > at ? end : NULL;
}

static const char *skip_number(const char *at) {
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.') {
        at = skip_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    return at;
}

static bool check_word(Checker *checker) {
    static const char *const words[] = {"true", "false", "null"};
    const char *at = checker->at;
    size_t length = word_length(at);
    bool known = skip_number(at) == at + length;
    for (size_t i = 0; !known && i < COUNT_OF(words); i++) {
        known = length == strlen(words[i]) && memcmp(at, words[i], length) == 0;
    }
    if (!known) {
        bool numeric = is_digit(*at) || *at == '-' || *at == '+' || *at == '.';
        return unexpected(checker, numeric ? "a number such as 12, -0.5 or 1e-3" : "a value");
    }
    checker->at += length;
    return true;
}

static char next_character(Checker *checker) {
    checker->at = json_skip_space(checker->at);
    return *checker->at;
}

static bool take(Checker *checker, char wanted) {
    bool found = next_character(checker) == wanted;
    checker->at += found;
    return found;
}

static bool check_key(Checker *checker) {
    return (next_character(checker) == '"' || unexpected(checker, "a key in double quotes")) && check_string(checker) &&
           (take(checker, ':') || unexpected(checker, "':' after the key"));
}

static bool check_value(Checker *checker, int depth);

static bool check_container(Checker *checker, int depth) {
    if (depth == MAX_JSON_DEPTH) {
        return FAIL("lists and objects nest more than %d deep", MAX_JSON_DEPTH);
    }
    const char *start = checker->at++;
    bool is_object = *start == '{';
    char closer = is_object ? '}' : ']';
    while (!take(checker, closer)) {
        if (!*checker->at) {
            return FAIL("the file ends before the '%c' on line %zu is closed", *start,
                        text_place(checker->text, start).line);
        }
        if ((is_object && !check_key(checker)) || !check_value(checker, depth + 1)) {
            return false;
        }
        if (!take(checker, ',') && *checker->at && *checker->at != closer) {
            return unexpected(checker, is_object ? "',' or '}'" : "',' or ']'");
        }
    }
    return true;
}

static bool check_value(Checker *checker, int depth) {
    char first = next_character(checker);
    if (first == '{' || first == '[') {
        return check_container(checker, depth);
    }
    return first == '"' ? check_string(checker) : check_word(checker);
}

bool json_syntax_check(const char *path, const char *text) {
    Checker checker = {text, text};
    if ((next_character(&checker) || FAIL("the file is empty: expected a JSON object")) && check_value(&checker, 0) &&
        (!next_character(&checker) || unexpected(&checker, "the end of the file"))) {
        return true;
    }
    TextPlace place = text_place(text, checker.at);
    return FAIL_IN("%s:%zu:%zu", path, place.line, place.column);
}

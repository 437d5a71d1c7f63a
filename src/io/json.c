#include "io/json.h"

#include "base/hash.h"
#include "base/memory.h"
#include "io/json_syntax.h"
#include "io/text.h"

#include <float.h>
#include <json_tokener.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 100, MAX_REPEATS = 5, MESSAGE_SIZE = 1024, LONGEST_QUOTED = 40 };

struct JsonFile {
    const char *path;
    char *text;
    void *context;
    size_t counted_bytes, counted_lines; // so that places asked for in order cost one pass in all
    json_tokener *tokener;
    json_object *last_text; // what json_text returned
    uint32_t warning_count, dropped_count;
    uint64_t warning_hashes[MAX_WARNINGS];
};

bool json_read_file(const char *path, JsonReader *read, void *out, void *context) {
    JsonFile file = {.path = path, .text = text_read(path), .context = context};
    bool ok = file.text && json_syntax_check(path, file.text);
    if (ok) {
        file.tokener = json_tokener_new();
        ok = (file.tokener || FAIL("%s: out of memory", path)) &&
             read(&(JsonValue){.file = &file, .text = json_skip_space(file.text)}, out);
    }
    if (file.dropped_count > 0) {
        log_warning("%s: %u more warnings are not shown", path, file.dropped_count);
    }
    if (file.tokener) {
        json_tokener_free(file.tokener);
    }
    json_object_put(file.last_text);
    free(file.text);
    return ok;
}

void *json_context(const JsonValue *value) {
    return value->file->context;
}

const char *json_file_path(const JsonValue *value) {
    return value->file->path;
}

static int text_length(const char *value) {
    return (int)(json_skip_value(value) - value);
}

static void append_key_path(const JsonValue *value, char place[MESSAGE_SIZE]) {
    if (!value->parent) {
        return;
    }
    append_key_path(value->parent, place);
    size_t used = strlen(place);
    if (value->key) {
        snprintf(place + used, MESSAGE_SIZE - used, "%s%.*s", used ? "." : "",
                 MIN(text_length(value->key) - 2, JSON_KEY_SIZE), value->key + 1);
    } else {
        snprintf(place + used, MESSAGE_SIZE - used, "[%u]", value->index);
    }
}

static size_t line_of(const JsonValue *value) {
    JsonFile *file = value->file;
    const char *at = value->key ? value->key : value->text, *last = file->text + file->counted_bytes;
    size_t lines_between = text_place(MIN(at, last), MAX(at, last)).line - 1;
    file->counted_lines = at < last ? file->counted_lines - lines_between : file->counted_lines + lines_between;
    file->counted_bytes = (size_t)(at - file->text);
    return file->counted_lines + 1;
}

char *json_place(const JsonValue *value) {
    char keys[MESSAGE_SIZE] = "";
    append_key_path(value, keys);
    return text_format("%s:%zu%s%s", value->file->path, line_of(value), keys[0] ? ": " : "", keys);
}

void json_locate_error(const JsonValue *value) {
    char keys[MESSAGE_SIZE] = "";
    append_key_path(value, keys);
    error_prefix("%s:%zu%s%s", value->file->path, line_of(value), keys[0] ? ": " : "", keys);
}

bool json_drop_warning(const JsonValue *value) {
    bool full = value->file->warning_count == MAX_WARNINGS;
    value->file->dropped_count += full;
    return full;
}

static bool admit_warning(JsonFile *file, uint64_t hash) {
    uint32_t repeats = 0;
    for (uint32_t i = 0; i < file->warning_count; i++) {
        repeats += file->warning_hashes[i] == hash;
    }
    if (repeats == MAX_REPEATS) {
        file->dropped_count++;
        return false;
    }
    file->warning_hashes[file->warning_count++] = hash;
    return true;
}

void json_warn(const JsonValue *value, const char *format, ...) {
    if (json_drop_warning(value)) {
        return;
    }
    char rule[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rule, sizeof rule, format, arguments);
    va_end(arguments);
    if (admit_warning(value->file, hash_text(HASH_START, rule))) {
        char keys[MESSAGE_SIZE] = "";
        append_key_path(value, keys);
        log_warning("%s:%zu%s%s: %s", value->file->path, line_of(value), keys[0] ? ": " : "", keys, rule);
    }
}

JsonKind json_kind(const JsonValue *value) {
    switch (*value->text) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_LIST;
    case '"':
        return JSON_STRING;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOL;
    default:
        return JSON_NUMBER;
    }
}

static bool mismatch(const JsonValue *value, const char *wanted) {
    static const char *const long_names[] = {[JSON_NUMBER] = "a number this long",
                                             [JSON_STRING] = "a string",
                                             [JSON_LIST] = "a list",
                                             [JSON_OBJECT] = "an object"};
    int length = text_length(value->text);
    if (length > LONGEST_QUOTED || memchr(value->text, '\n', (size_t)length)) {
        return JSON_FAIL(value, "must be %s, not %s", wanted, long_names[json_kind(value)]);
    }
    return JSON_FAIL(value, "must be %s, not %.*s", wanted, length, value->text);
}

bool json_expect(const JsonValue *value, JsonKind kind) {
    static const char *const names[] = {"null",     "true or false",     "a number",
                                        "a string", "a list in [ and ]", "an object in { and }"};
    return json_kind(value) == kind || mismatch(value, names[kind]);
}

bool json_next(const JsonValue *parent, JsonValue *child) {
    JsonKind kind = json_kind(parent);
    if (kind != JSON_LIST && kind != JSON_OBJECT) {
        return false;
    }
    const char *at = json_skip_space(child->text ? json_skip_value(child->text) : parent->text + 1);
    at = json_skip_space(at + (*at == ','));
    if (*at == ']' || *at == '}') {
        return false;
    }
    *child =
        (JsonValue){.file = parent->file, .parent = parent, .text = at, .index = child->text ? child->index + 1 : 0};
    if (kind == JSON_OBJECT) {
        const char *colon = json_skip_space(json_skip_value(at));
        child->key = at;
        child->text = json_skip_space(colon + 1);
    }
    return true;
}

uint32_t json_count(const JsonValue *parent) {
    uint32_t count = 0;
    for (JsonValue child = {0}; json_next(parent, &child);) {
        count++;
    }
    return count;
}

// Has json-c decode one string or number, which it does alike in every locale. Release it with json_object_put.
static json_object *decode(JsonFile *file, const char *token) {
    int length = text_length(token);
    // A number is complete only at a terminator.
    char *end = file->text + (token - file->text) + length, after = *end;
    *end = '\0';
    json_tokener_reset(file->tokener);
    json_object *decoded = json_tokener_parse_ex(file->tokener, token, length + 1);
    *end = after;
    return decoded;
}

// NULL, with the last error set, unless the value is of this kind.
static json_object *decode_as(const JsonValue *value, JsonKind kind) {
    if (!json_expect(value, kind)) {
        return NULL;
    }
    json_object *decoded = decode(value->file, value->text);
    if (!decoded) {
        (void)JSON_FAIL(value, "cannot read it: %s",
                        json_tokener_error_desc(json_tokener_get_error(value->file->tokener)));
    }
    return decoded;
}

void json_key(const JsonValue *member, char key[JSON_KEY_SIZE]) {
    size_t length = MIN((size_t)text_length(member->key) - 2, JSON_KEY_SIZE - 1);
    memcpy(key, member->key + 1, length);
    key[length] = '\0';
    json_object *decoded = strchr(key, '\\') && !strstr(key, "\\u0000") ? decode(member->file, member->key) : NULL;
    if (decoded) {
        snprintf(key, JSON_KEY_SIZE, "%s", json_object_get_string(decoded));
        json_object_put(decoded);
    }
}

bool json_find(const JsonValue *object, const char *key, JsonValue *member) {
    bool found = false;
    for (JsonValue child = {0}; json_next(object, &child) && child.key;) {
        char name[JSON_KEY_SIZE];
        json_key(&child, name);
        if (strcmp(name, key) == 0) {
            *member = child;
            found = true;
        }
    }
    return found;
}

typedef struct Member {
    uint64_t key_hash;
    JsonValue value;
} Member;

static int compare_members(const void *left, const void *right) {
    const Member *a = left, *b = right;
    return a->key_hash != b->key_hash ? COMPARE(a->key_hash, b->key_hash) : COMPARE(a->value.index, b->value.index);
}

// Turns a member and its comma into spaces, on the same lines.
static void erase_member(const JsonValue *member) {
    const char *comma = json_skip_space(json_skip_value(member->text));
    for (char *at = member->file->text + (member->key - member->file->text); at <= comma; at++) {
        *at = *at == '\n' ? '\n' : ' ';
    }
}

bool json_expect_map(const JsonValue *value) {
    Member *members = json_expect(value, JSON_OBJECT) ? NEW(Member, json_count(value)) : NULL;
    if (!members) {
        return false;
    }
    uint32_t count = 0;
    char key[JSON_KEY_SIZE], earlier_key[JSON_KEY_SIZE];
    for (JsonValue member = {0}; json_next(value, &member) && member.key;) {
        json_key(&member, key);
        members[count++] = (Member){hash_text(HASH_START, key), member};
    }
    qsort(members, count, sizeof *members, compare_members);
    for (uint32_t i = 1; i < count; i++) {
        json_key(&members[i - 1].value, earlier_key);
        json_key(&members[i].value, key);
        if (strcmp(key, earlier_key) == 0) {
            json_warn(&members[i].value, "duplicate key \"%s\"; the last one counts", key);
            erase_member(&members[i - 1].value);
        }
    }
    free(members);
    return true;
}

bool json_boolean(const JsonValue *value, void *out) {
    *(bool *)out = *value->text == 't';
    return json_expect(value, JSON_BOOL);
}

bool json_double(const JsonValue *value, void *out) {
    double *number = out;
    json_object *decoded = decode_as(value, JSON_NUMBER);
    if (!decoded) {
        return false;
    }
    *number = json_object_get_double(decoded);
    // json-c clamps integers to 64 bits. They have no decimal point, so strtod reads them alike in every locale.
    if (json_object_is_type(decoded, json_type_int) && fabs(*number) >= 0x1p63) {
        *number = strtod(value->text, NULL);
    }
    json_object_put(decoded);
    return isfinite(*number) || JSON_FAIL(value, "the number is too large");
}

bool json_float(const JsonValue *value, void *out) {
    double number = 0;
    if (!json_double(value, &number)) {
        return false;
    }
    if (fabs(number) > FLT_MAX) {
        return JSON_FAIL(value, "the number is too large");
    }
    *(float *)out = (float)number;
    return true;
}

bool json_whole(const JsonValue *value, void *out) {
    double number = 0;
    if (!json_double(value, &number)) {
        return false;
    }
    if (number < 0 || number > UINT32_MAX || number != floor(number)) {
        return mismatch(value, "a whole number from 0 to 4294967295");
    }
    *(uint32_t *)out = (uint32_t)number;
    return true;
}

const char *json_text(const JsonValue *value) {
    json_object_put(value->file->last_text);
    json_object *decoded = value->file->last_text = decode_as(value, JSON_STRING);
    const char *text = json_object_get_string(decoded);
    bool is_whole = !text || strlen(text) == (size_t)json_object_get_string_len(decoded);
    return is_whole || JSON_FAIL(value, "must not hold the character \\u0000") ? text : NULL;
}

bool json_string(const JsonValue *value, void *out) {
    const char *text = json_text(value);
    return text && (*(char **)out = text_copy(text));
}

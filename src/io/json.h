// JSON files, with comments and trailing commas. A value is a place in the file's text, decoded when it is read:
// a tree would take kilobytes for each body of a scene, and would forget lines and repeated keys.
// Errors and warnings read "FILE:LINE: bodies[3].shape.box[1]: rule".
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct JsonFile JsonFile;

// Valid while its parents are.
typedef struct JsonValue {
    JsonFile *file;
    const struct JsonValue *parent;
    const char *text; // where it starts
    const char *key;  // where its key starts, if the parent is an object
    uint32_t index;   // in the parent
} JsonValue;

typedef enum JsonKind { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_LIST, JSON_OBJECT } JsonKind;

// Every reader has this form, so that it can sit in a table. Its comment gives the type behind `out`.
typedef bool JsonReader(const JsonValue *value, void *out);

// Checks the file's syntax and runs `read` on its top value. Readers find the context with json_context.
bool json_read_file(const char *path, JsonReader *read, void *out, void *context);
void *json_context(const JsonValue *value);
const char *json_file_path(const JsonValue *value);

JsonKind json_kind(const JsonValue *value);
bool json_expect(const JsonValue *value, JsonKind kind);

// Steps through a list or an object: for (JsonValue item = {0}; json_next(list, &item);)
bool json_next(const JsonValue *parent, JsonValue *child);
// For an object whose keys are the user's own. Of members with one key it keeps only the last, with a warning.
bool json_expect_map(const JsonValue *value);
uint32_t json_count(const JsonValue *parent);
// Finds the last member with this key. It sets no error.
bool json_find(const JsonValue *object, const char *key, JsonValue *member);

static inline bool json_has(const JsonValue *object, const char *key) {
    return json_find(object, key, &(JsonValue){0});
}

enum { JSON_KEY_SIZE = 128 };
// A member's key, cut short if it does not fit.
void json_key(const JsonValue *member, char key[JSON_KEY_SIZE]);

// A string, or NULL with the last error set. It lasts until the next string is read from the file.
const char *json_text(const JsonValue *value);

JsonReader json_boolean; // bool
JsonReader json_double;  // double, finite
JsonReader json_float;   // float, finite
JsonReader json_whole;   // uint32_t
JsonReader json_string;  // char *, for the caller to free

// "FILE:LINE: KEYS", for the caller to free.
char *json_place(const JsonValue *value);
// Puts the value's file, line and key path in front of the last error.
void json_locate_error(const JsonValue *value);
#define JSON_FAIL_AT(value) (json_locate_error(value), false)
#define JSON_FAIL(value, ...) (error_set(__VA_ARGS__), JSON_FAIL_AT(value))
// Warnings that keep repeating are counted instead, and the count is logged at the end of the file.
PRINTF_LIKE(2) void json_warn(const JsonValue *value, const char *format, ...);
// Once no more warnings will be shown, counts one and returns true, so that the caller can skip formatting it.
bool json_drop_warning(const JsonValue *value);

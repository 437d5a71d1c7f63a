// Reads JSON into structs from tables, so that a new key is one line.
#pragma once

#include "io/json.h"

// A table has at most JSON_MAX_FIELDS rows, and ends with {0}.
typedef struct JsonField {
    const char *key;
    JsonReader *read; // with no reader, choices or range, the key is accepted and left for other code to read
    size_t offset;    // of what the reader fills; 0 hands it the whole struct
    bool required;
    JsonReader *each;           // runs on each item of a list
    const char *const *choices; // as for json_choice
    float low, high;            // a float in this range
    const char *advice;         // marks a likely mistake: the key is unknown, and this says what to write instead
} JsonField;

enum { JSON_MAX_FIELDS = 64 };

// A row whose key is the member's name.
#define JSON_FIELD(Type, member, reader)                                                                               \
    { #member, reader, .offset = offsetof(Type, member) }
#define JSON_CHOICE(Type, member, names)                                                                               \
    { #member, .offset = offsetof(Type, member), .choices = (names) }
#define JSON_RANGE(Type, member, from, to)                                                                             \
    { #member, .offset = offsetof(Type, member), .low = (from), .high = (to) }

// Reads in the table's order, whatever the file's, so a reader can rely on the rows above it. A missing key leaves its
// member alone. An unknown key gets a warning, and so does a repeated one, of which the last counts.
bool json_fields(const JsonValue *object, const JsonField *fields, void *out);
// Reads an object that has exactly one of the table's keys, such as {"sphere": 0.5}.
bool json_one_of(const JsonValue *object, const JsonField *fields, void *out);

// Reads a list into a new array of zeroed items. The array and its count are set even if an item fails, so that the
// caller can free what the items own.
bool json_list(const JsonValue *list, JsonReader *read, size_t item_size, void *items_pointer, uint32_t *count);
// These run `read` on each item of a list, or each member of a map (see json_expect_map), with the same `out`.
bool json_each_item(const JsonValue *list, JsonReader *read, void *out);
bool json_each_member(const JsonValue *map, JsonReader *read, void *out);
// `unit` follows the range in the error, as " metres".
bool json_in_range(const JsonValue *value, float *out, float low, float high, const char *unit);
// A list of exactly `count` numbers.
bool json_floats(const JsonValue *list, uint32_t count, float *out);
// Finds a string in a list of names that ends with NULL.
bool json_choice(const JsonValue *value, const char *const *names, uint32_t *index);

// Takes the last error, which reads "KEY: rule", and places it at that key, in the object or one directly inside it.
// A key that the file left out is blamed on the object. Always false.
bool json_blame(const JsonValue *object);

JsonReader json_flag;    // uint32_t, 0 or 1, from true or false
JsonReader json_degrees; // float, in radians
JsonReader json_color;   // uint32_t, 0xRRGGBBFF from "#rrggbb"

// Resolves a path that the value gave against the value's file, which must exist. The caller frees the result.
char *json_resolve_path(const JsonValue *value, const char *written);
// Checks a file's "format" before anything else is read: a missing one is 1, and one after `newest` is refused.
bool json_check_format(const JsonValue *root, uint32_t newest);

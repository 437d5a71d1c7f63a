#include "io/json_fields.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "io/path_written.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LISTING_SIZE = 512 };

static void append_name(char listing[LISTING_SIZE], const char *name, bool is_last) {
    size_t used = strlen(listing);
    const char *separator = is_last ? " or " : ", ";
    snprintf(listing + used, LISTING_SIZE - used, "%s\"%s\"", used ? separator : "", name);
}

static void warn_unknown(const JsonValue *member, const char *key, const JsonField *fields) {
    if (json_drop_warning(member)) {
        return;
    }
    Suggestion suggestion = {.given = key};
    for (; fields->key; fields++) {
        if (!fields->advice) {
            suggest_offer(&suggestion, fields->key);
        }
    }
    json_warn(member, "unknown key \"%s\" is ignored; the nearest known one is \"%s\"", key, suggestion.nearest);
}

// Sets bit i of the result, and members[i], for each row that the object has.
static uint64_t match_members(const JsonValue *object, const JsonField *fields, JsonValue members[JSON_MAX_FIELDS]) {
    uint64_t found = 0;
    for (JsonValue member = {0}; json_next(object, &member);) {
        char key[JSON_KEY_SIZE];
        json_key(&member, key);
        uint32_t row = 0;
        while (row < JSON_MAX_FIELDS && fields[row].key && strcmp(fields[row].key, key) != 0) {
            row++;
        }
        if (row == JSON_MAX_FIELDS || !fields[row].key) {
            warn_unknown(&member, key, fields);
            continue;
        }
        if (fields[row].advice) {
            json_warn(&member, "unknown key \"%s\" is ignored; %s", key, fields[row].advice);
            continue;
        }
        if (found >> row & 1) {
            json_warn(&member, "duplicate key \"%s\"; the last one counts", key);
        }
        found |= UINT64_C(1) << row;
        members[row] = member;
    }
    return found;
}

static bool read_field(const JsonValue *value, const JsonField *field, void *out) {
    return field->read      ? field->read(value, out)
           : field->each    ? json_each_item(value, field->each, out)
           : field->choices ? json_choice(value, field->choices, out)
                            : field->low == field->high || json_in_range(value, out, field->low, field->high, "");
}

static bool read_members(const JsonValue *object, const JsonField *fields, const JsonValue *members, uint64_t found,
                         void *out) {
    for (uint32_t row = 0; fields[row].key; row++, found >>= 1) {
        const JsonField *field = &fields[row];
        if (found & 1) {
            if (!read_field(&members[row], field, (char *)out + field->offset)) {
                return false;
            }
        } else if (field->required) {
            return JSON_FAIL(object, "needs the key \"%s\"", field->key);
        }
    }
    return true;
}

bool json_fields(const JsonValue *object, const JsonField *fields, void *out) {
    JsonValue members[JSON_MAX_FIELDS];
    return json_expect(object, JSON_OBJECT) &&
           read_members(object, fields, members, match_members(object, fields, members), out);
}

bool json_one_of(const JsonValue *object, const JsonField *fields, void *out) {
    JsonValue members[JSON_MAX_FIELDS];
    uint64_t found = json_kind(object) == JSON_OBJECT ? match_members(object, fields, members) : 0;
    if (found != 0 && (found & (found - 1)) == 0) {
        return read_members(object, fields, members, found, out);
    }
    char listing[LISTING_SIZE] = "";
    for (; fields->key; fields++) {
        append_name(listing, fields->key, !fields[1].key);
    }
    return JSON_FAIL(object, "must be an object with exactly one of the keys %s", listing);
}

bool json_list(const JsonValue *list, JsonReader *read, size_t item_size, void *items_pointer, uint32_t *count) {
    if (!json_expect(list, JSON_LIST)) {
        return false;
    }
    uint32_t length = json_count(list);
    char *items = allocate(length, item_size);
    if (!items) {
        return JSON_FAIL_AT(list);
    }
    memcpy(items_pointer, &items, sizeof items);
    *count = length;
    bool ok = true;
    for (JsonValue item = {0}; ok && json_next(list, &item);) {
        ok = read(&item, items + item.index * item_size);
    }
    return ok;
}

static bool read_children(const JsonValue *parent, JsonReader *read, void *out) {
    bool ok = true;
    for (JsonValue child = {0}; ok && json_next(parent, &child);) {
        ok = read(&child, out);
    }
    return ok;
}

bool json_each_item(const JsonValue *list, JsonReader *read, void *out) {
    return json_expect(list, JSON_LIST) && read_children(list, read, out);
}

bool json_each_member(const JsonValue *map, JsonReader *read, void *out) {
    return json_expect_map(map) && read_children(map, read, out);
}

bool json_in_range(const JsonValue *value, float *out, float low, float high, const char *unit) {
    return json_float(value, out) && ((*out >= low && *out <= high) ||
                                      JSON_FAIL(value, "must be from %g to %g%s, not %g", low, high, unit, *out));
}

bool json_floats(const JsonValue *list, uint32_t count, float *out) {
    if (json_kind(list) != JSON_LIST) {
        return JSON_FAIL(list, "must be a list of %u numbers", count);
    }
    uint32_t length = 0;
    for (JsonValue item = {0}; json_next(list, &item); length++) {
        if (length < count && !json_float(&item, &out[length])) {
            return false;
        }
    }
    return length == count || JSON_FAIL(list, "must be a list of %u numbers, not of %u", count, length);
}

bool json_choice(const JsonValue *value, const char *const *names, uint32_t *index) {
    const char *given = json_text(value);
    for (*index = 0; given && names[*index]; ++*index) {
        if (strcmp(names[*index], given) == 0) {
            return true;
        }
    }
    char listing[LISTING_SIZE] = "";
    for (; *names; names++) {
        append_name(listing, *names, !names[1]);
    }
    return given && JSON_FAIL(value, "must be %s, not \"%s\"", listing, given);
}

static bool blame_member(const JsonValue *object, const char *key) {
    JsonValue member;
    if (!json_find(object, key, &member)) {
        return false;
    }
    const char *rule = keel_last_error() + strlen(key);
    error_set("%s", rule + strspn(rule, ": "));
    json_locate_error(&member);
    return true;
}

bool json_blame(const JsonValue *object) {
    char key[JSON_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(keel_last_error(), ":"), keel_last_error());
    bool placed = blame_member(object, key);
    for (JsonValue inner = {0}; !placed && json_next(object, &inner);) {
        placed = blame_member(&inner, key);
    }
    if (!placed) {
        json_locate_error(object);
    }
    return false;
}

bool json_flag(const JsonValue *value, void *out) {
    bool flag = false;
    bool ok = json_boolean(value, &flag);
    *(uint32_t *)out = flag;
    return ok;
}

bool json_degrees(const JsonValue *value, void *out) {
    float degrees = 0;
    bool ok = json_float(value, &degrees);
    *(float *)out = (float)(degrees * (M_PI / 180));
    return ok;
}

bool json_color(const JsonValue *value, void *out) {
    const char *text = json_text(value);
    if (!text || text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        return JSON_FAIL(value, "must be a colour written as \"#rrggbb\"");
    }
    *(uint32_t *)out = (uint32_t)strtoul(text + 1, NULL, 16) << 8 | 0xFF;
    return true;
}

char *json_resolve_path(const JsonValue *value, const char *written) {
    char *path = path_written(json_file_path(value), written);
    if (path && !path_require_file(path)) {
        json_locate_error(value);
        free(path);
        return NULL;
    }
    return path;
}

bool json_check_format(const JsonValue *root, uint32_t newest) {
    JsonValue member;
    uint32_t format = 1;
    if (!json_find(root, "format", &member)) {
        return true;
    }
    return json_whole(&member, &format) && (format >= 1 || JSON_FAIL(&member, "must be 1 or more")) &&
           (format <= newest ||
            JSON_FAIL(&member, "this file is format %u, and this Keel reads up to format %u: use a newer Keel", format,
                      newest));
}

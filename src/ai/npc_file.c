// Reads an NPC file: one JSON object that maps each type's name to its settings.
#include "ai/npc_reader.h"
#include "base/suggest.h"

#include <string.h>

enum { NEWEST_FORMAT = 1 };

typedef struct TypeEntry {
    NpcType type;
    NpcSpriteOptions sprite;
} TypeEntry;

static bool read_scale(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"x", .read = npc_read_positive}, {"y", npc_read_positive, .offset = sizeof(float)}, {0}};
    return json_kind(value) == JSON_NULL || json_fields(value, fields, out);
}

// A shipped character's name has no slash or dot.
static bool read_character(const JsonValue *value, void *out) {
    const char *name = json_text(value);
    return name && (*name || JSON_FAIL(value, "must name a shipped character or a file")) &&
           (*(char **)out = strpbrk(name, "/\\.") ? json_resolve_path(value, name) : text_copy(name));
}

#define KEY(key, reader, member)                                                                                       \
    { key, reader, .offset = offsetof(TypeEntry, member) }

static const JsonField TYPE_FIELDS[] = {KEY("health", npc_read_positive, type.health),
                                        KEY("baseAttack", npc_read_non_negative, type.base_attack),
                                        KEY("isDirectable", json_boolean, type.is_directional),
                                        KEY("isDirectional", json_boolean, type.is_directional),
                                        KEY("jumpHeight", npc_read_non_negative, type.jump_height),
                                        KEY("hurtTime", npc_read_non_negative, type.hurt_time),
                                        KEY("mass", npc_read_positive, type.mass),
                                        KEY("punchDamage", npc_read_non_negative, type.punch_damage),
                                        KEY("corpseTime", npc_read_non_negative, type.corpse_time),
                                        KEY("character", read_character, type.character),
                                        KEY("tasks", npc_read_tasks, type),
                                        KEY("attacks", npc_read_attacks, type),
                                        KEY("isScaled", json_boolean, sprite.is_scaled),
                                        KEY("scale", read_scale, sprite.scale),
                                        KEY("premultiplied", json_boolean, sprite.is_premultiplied),
                                        {"atlas", .read = NULL}, // npc_read_sprite reads these two afterwards
                                        {"animations", .read = NULL},
                                        {0}};

static void free_type(NpcType *type) {
    free(type->name);
    free(type->character);
    free(type->flipbooks.books);
}

static bool read_type(const JsonValue *value, const char *name, NpcFile *file) {
    TypeEntry entry = {npc_type_defaults(), {.is_scaled = true}};
    entry.type.name = text_copy(name);
    if (!entry.type.name || !json_fields(value, TYPE_FIELDS, &entry) ||
        !(entry.type.character || npc_read_sprite(value, &entry.sprite, file, &entry.type)) ||
        !ARRAY_PUSH(file->types, entry.type)) {
        free_type(&entry.type);
        return false;
    }
    return true;
}

static bool read_file(const JsonValue *root, void *out) {
    NpcFile *file = out;
    bool ok = json_expect_map(root) && json_check_format(root, NEWEST_FORMAT);
    for (JsonValue member = {0}; ok && json_next(root, &member);) {
        char name[JSON_KEY_SIZE];
        json_key(&member, name);
        if (json_kind(&member) == JSON_OBJECT) {
            ok = read_type(&member, name, file);
        } else if (strcmp(name, "format") != 0) {
            json_warn(&member, "\"%s\" is ignored: a type of NPC is an object", name);
        }
    }
    return ok && (file->types.count || JSON_FAIL(root, "it has no types of NPC; write {\"dog\": {\"health\": 40}}"));
}

NpcFile *npc_file_load(const char *path) {
    NpcFile *file = NEW(NpcFile, 1);
    if (file && !json_read_file(path, read_file, file, NULL)) {
        npc_file_destroy(file);
        return NULL;
    }
    return file;
}

void npc_file_destroy(NpcFile *file) {
    if (!file) {
        return;
    }
    for (uint32_t i = 0; i < file->types.count; i++) {
        free_type(&file->types.items[i]);
    }
    for (uint32_t i = 0; i < file->atlases.count; i++) {
        atlas_destroy(file->atlases.items[i]);
    }
    free(file->types.items);
    free(file->atlases.items);
    free(file);
}

bool npc_file_find(const NpcFile *file, const char *name, uint32_t *type) {
    Suggestion suggestion = {.given = name};
    for (*type = 0; *type < file->types.count; ++*type) {
        if (strcmp(file->types.items[*type].name, name) == 0) {
            return true;
        }
        suggest_offer(&suggestion, file->types.items[*type].name);
    }
    return FAIL("there is no type of NPC called \"%s\"; the nearest is \"%s\"", name, suggestion.nearest);
}

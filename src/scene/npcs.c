// A scene's "npc_types" and "npcs".
#include "scene/reader.h"
#include "scene/sprites.h"

#include <string.h>

static bool read_npc_file(const JsonValue *value, void *out) {
    (void)out;
    SceneSprites *sprites = scene_sprites_of(value);
    SceneNpcFile read = {0};
    if (!scene_read_path_text(value, &read.path) || !ARRAY_RESERVE(sprites->npc_files, sprites->npc_files.count + 1)) {
        return false;
    }
    read.file = npc_file_load(read.path);
    return read.file ? ARRAY_PUSH(sprites->npc_files, read) : JSON_FAIL(value, "%s", keel_last_error());
}

bool scene_read_npc_files(const JsonValue *value, void *out) {
    return json_kind(value) == JSON_LIST ? scene_read_each(value, read_npc_file) : read_npc_file(value, out);
}

static bool read_type(const JsonValue *value, void *out) {
    const SceneSprites *sprites = scene_sprites_of(value);
    const char **name = out;
    if (!scene_read_text(value, name)) {
        return false;
    }
    error_set("there are no types of NPC: give the path of an NPC file in the scene's \"npc_types\"");
    for (uint32_t i = 0; i < sprites->npc_files.count; i++) {
        if (npc_file_find(sprites->npc_files.items[i].file, *name, &(uint32_t){0})) {
            return true;
        }
    }
    return JSON_FAIL(value, "%s", keel_last_error());
}

// The trace lists NPCs by name, and a mover's among the characters too.
static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    char **name = out;
    return scene_read_name(value, reader->character_names, NULL, out) && (!*name || scene_keep(value, *name));
}

static bool read_motion(const JsonValue *value, void *out) {
    static const char *const names[] = {[KEEL_NPC_MOVER] = "mover", [KEEL_NPC_BODY] = "body", NULL};
    return json_choice(value, names, out);
}

static bool read_npc(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"type", read_type, offsetof(keel_npc_def, type), true},
                                       JSON_FIELD(keel_npc_def, name, read_name),
                                       JSON_FIELD(keel_npc_def, position, scene_read_vector),
                                       JSON_FIELD(keel_npc_def, motion, read_motion),
                                       JSON_FIELD(keel_npc_def, layer, scene_read_draw_layer),
                                       JSON_FIELD(keel_npc_def, layers, scene_read_own_layers),
                                       JSON_FIELD(keel_npc_def, collides_with, scene_read_layers),
                                       {0}};
    (void)out;
    SceneSprites *sprites = scene_sprites_of(value);
    keel_npc_def def = KEEL_NPC_DEFAULTS;
    return json_fields(value, fields, &def) && (npc_def_check(&def) || json_blame(value)) &&
           ARRAY_PUSH(sprites->npcs, def);
}

bool scene_read_npcs(const JsonValue *value, void *out) {
    (void)out;
    return scene_read_each(value, read_npc);
}

// Reads a scene's "npc_types" and "npcs".
#include "scene/reader.h"

#include "ai/npc_type.h"

static bool read_npc_file(const JsonValue *value, void *out) {
    SceneNpcFile *entry = out;
    if (!scene_read_file_path(value, &entry->path)) {
        return false;
    }
    entry->file = npc_file_load(entry->path);
    return entry->file || JSON_FAIL_AT(value);
}

// One path, or a list of them.
bool scene_read_npc_files(const JsonValue *value, void *out) {
    Scene *scene = out;
    if (json_kind(value) == JSON_LIST) {
        return json_list(value, read_npc_file, sizeof(SceneNpcFile), &scene->npc_files, &scene->npc_file_count);
    }
    scene->npc_files = NEW(SceneNpcFile, 1);
    scene->npc_file_count = scene->npc_files != NULL;
    return scene->npc_files && read_npc_file(value, scene->npc_files);
}

static bool read_type(const JsonValue *value, void *out) {
    const Scene *scene = scene_of(value);
    const char **name = out;
    if (!scene_read_text(value, name)) {
        return false;
    }
    error_set("there are no types of NPC: give the path of an NPC file in the scene's \"npc_types\"");
    for (uint32_t i = 0; i < scene->npc_file_count; i++) {
        if (npc_file_find(scene->npc_files[i].file, *name, &(uint32_t){0})) {
            return true;
        }
    }
    return JSON_FAIL_AT(value);
}

// NPCs and characters share one set of names, because a trace also lists a mover NPC among the characters.
static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    return scene_read_name(value, reader->character_names, NULL, out);
}

bool scene_read_npc(const JsonValue *value, void *out) {
    static const char *const motions[] = {[KEEL_NPC_MOVER] = "mover", [KEEL_NPC_BODY] = "body", NULL};
    static const JsonField fields[] = {{"type", read_type, offsetof(keel_npc_def, type), .required = true},
                                       JSON_FIELD(keel_npc_def, name, read_name),
                                       JSON_FIELD(keel_npc_def, position, scene_read_vector),
                                       JSON_CHOICE(keel_npc_def, motion, motions),
                                       JSON_FIELD(keel_npc_def, layer, scene_read_draw_layer),
                                       JSON_FIELD(keel_npc_def, layers, scene_read_own_layers),
                                       JSON_FIELD(keel_npc_def, collides_with, scene_read_layers),
                                       {0}};
    keel_npc_def *def = out;
    *def = KEEL_NPC_DEFAULTS;
    return json_fields(value, fields, def) && (npc_def_check(def) || json_blame(value));
}

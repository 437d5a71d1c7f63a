// Reads a scene file: its top-level keys, in the order that they depend on each other.
#include "scene/reader.h"

#include "base/limits.h"
#include "def/definitions.h"

#include <linkhash.h>
#include <string.h>

enum { NEWEST_FORMAT = 1, FIRST_NAME_CAPACITY = 64 };

static bool read_dimensions(const JsonValue *value, void *out) {
    Scene *scene = out;
    return json_whole(value, &scene->dimensions) && (scene->dimensions == 2 || scene->dimensions == 3 ||
                                                     JSON_FAIL(value, "must be 2 or 3, not %u", scene->dimensions));
}

static bool check_length(const JsonValue *list, uint32_t limit) {
    uint32_t count = json_count(list);
    return count <= limit || JSON_FAIL(list, "there are %u of them, and the limit is %u", count, limit);
}

static bool read_bodies(const JsonValue *value, void *out) {
    Scene *scene = out;
    return check_length(value, MAX_BODIES) &&
           json_list(value, scene_read_body, sizeof(keel_body_def), &scene->bodies, &scene->body_count);
}

static bool read_characters(const JsonValue *value, void *out) {
    Scene *scene = out;
    return json_list(value, scene_read_character, sizeof(SceneCharacter), &scene->characters, &scene->character_count);
}

static bool read_joints(const JsonValue *value, void *out) {
    Scene *scene = out;
    return check_length(value, MAX_JOINTS) &&
           json_list(value, scene_read_joint, sizeof(SceneJoint), &scene->joints, &scene->joint_count);
}

static bool read_queries(const JsonValue *value, void *out) {
    Scene *scene = out;
    return json_list(value, scene_read_query, sizeof(SceneQuery), &scene->queries, &scene->query_count);
}

static bool read_npcs(const JsonValue *value, void *out) {
    Scene *scene = out;
    return json_list(value, scene_read_npc, sizeof(keel_npc_def), &scene->npcs, &scene->npc_count);
}

static const char IN_THE_SKY[] = "it goes inside \"sky\"";

static const JsonField scene_fields[] = {
    {"format", .read = NULL},
    {"dimensions", .read = read_dimensions},
    JSON_FIELD(Scene, gravity, scene_read_vector),
    JSON_FIELD(Scene, tick_rate, json_float),
    JSON_FIELD(Scene, solver_rate, json_float),
    JSON_FIELD(Scene, sleep, json_boolean),
    {"layers", .read = scene_declare_layers},
    {"atlases", .each = scene_read_atlas},
    {"bodies", .read = read_bodies},
    {"joints", .read = read_joints},
    {"queries", .read = read_queries},
    {"characters", .read = read_characters},
    {"filters", .each = scene_read_filter},
    {"sprites", .each = scene_read_sprite},
    {"tile_maps", .each = scene_read_tile_map},
    {"pixel_camera", .read = scene_read_pixel_camera},
    {"npc_types", .read = scene_read_npc_files},
    {"npcs", .read = read_npcs},
    {"props", .each = scene_read_prop},
    {"lights", .each = scene_read_light},
    {"emitters", .each = scene_read_emitter},
    {"sky", .read = scene_read_sky},
    {"camera", .read = scene_read_camera},
    {"sun", .advice = IN_THE_SKY},
    {"ambient", .advice = IN_THE_SKY},
    {"fog", .advice = IN_THE_SKY},
    {"exposure", .advice = IN_THE_SKY},
    {"bloom", .advice = IN_THE_SKY},
    {"particles", .advice = "the key is \"emitters\""},
    {0},
};

static bool read_scene(const JsonValue *root, void *out) {
    Scene *scene = out;
    keel_world_def world = KEEL_WORLD_DEFAULTS;
    scene->dimensions = world.dimensions;
    scene->gravity = world.gravity;
    scene->tick_rate = world.tick_rate;
    scene->solver_rate = world.solver_rate;
    scene->sleep = world.sleep;
    // Check the format first, or each new key of a newer file would get a warning before the file is refused.
    if (!json_check_format(root, NEWEST_FORMAT) || !json_fields(root, scene_fields, scene)) {
        return false;
    }
    world.gravity = scene->gravity;
    world.tick_rate = scene->tick_rate;
    world.solver_rate = scene->solver_rate;
    return world_def_check(&world) || json_blame(root);
}

static bool read_file(Scene *scene) {
    SceneReader reader = {.scene = scene, .layers.count = 1};
    struct lh_table **tables[] = {&reader.shape_hashes, &reader.body_names, &reader.character_names,
                                  &reader.joint_names, &reader.query_names};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        *tables[i] =
            (tables[i] == &reader.shape_hashes ? lh_kptr_table_new : lh_kchar_table_new)(FIRST_NAME_CAPACITY, NULL);
        ok = ok && (*tables[i] || FAIL("%s: out of memory", scene->path));
    }
    ok = ok && json_read_file(scene->path, read_scene, scene, &reader);
    if (ok) {
        scene_check_layers(&reader.layers);
        memcpy(scene->layer_names, reader.layers.names, sizeof scene->layer_names);
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (*tables[i]) {
            lh_table_free(*tables[i]);
        }
    }
    return ok;
}

Scene *scene_load(const char *path) {
    Scene *scene = NEW(Scene, 1);
    if (!scene) {
        return NULL;
    }
    scene->path = text_copy(path);
    scene->sprites = NEW(SceneSprites, 1);
    scene->scenery = NEW(SceneScenery, 1);
    if (!scene->path || !scene->sprites || !scene->scenery || !read_file(scene)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

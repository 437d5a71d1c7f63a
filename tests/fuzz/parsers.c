// Adapts each parser for the fuzzer.
#include "tests/fuzz/parsers.h"

#include "ai/npc_type.h"
#include "asset/character/character_file.h"
#include "asset/import/import.h"
#include "base/hash.h"
#include "input/input_map.h"
#include "io/file.h"
#include "io/json.h"
#include "platform/platform.h"
#include "scene/scene.h"
#include "session/recording.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <unistd.h>

static bool decode_everything(const JsonValue *value, void *out) {
    char *text = NULL;
    JsonKind kind = json_kind(value);
    bool ok = (kind != JSON_NUMBER || json_double(value, &(double){0})) &&
              (kind != JSON_STRING || json_string(value, &text)) && (kind != JSON_OBJECT || json_expect_map(value));
    free(text);
    for (JsonValue child = {0}; ok && json_next(value, &child);) {
        ok = decode_everything(&child, out);
    }
    return ok;
}

static bool read_json(const char *path) {
    return json_read_file(path, decode_everything, NULL, NULL);
}

static bool read_scene(const char *path) {
    Scene *scene = scene_load(path);
    bool ok = scene != NULL;
    scene_free(scene);
    return ok;
}

static bool read_character(const char *path) {
    CharacterFile character;
    bool ok = character_file_load(path, &character);
    character_file_free(&character);
    return ok;
}

static bool read_npcs(const char *path) {
    NpcFile *file = npc_file_load(path);
    bool ok = file != NULL;
    npc_file_destroy(file);
    return ok;
}

static bool read_controls(const char *path) {
    InputMap map;
    return input_map_load(&map, path);
}

static bool read_atlas(const char *path) {
    Atlas *atlas = atlas_load(path, false);
    bool ok = atlas != NULL;
    atlas_destroy(atlas);
    return ok;
}

// Calls the importer itself, so that no input is answered from the cache.
static bool read_gltf(const char *path) {
    Import import = {.model = NEW(Model, 1), .path = path};
    size_t size = 0;
    char *contents = file_read(path, &size);
    bool ok = contents && ((gltf_import(&import, contents, size) && model_check(import.model)) || FAIL_IN("%s", path));
    import_free(&import);
    free(contents);
    return ok;
}

static bool read_replay(const char *path) {
    Recording recording = {0};
    bool ok = recording_read(&recording, path);
    recording_free(&recording);
    return ok;
}

static bool read_save(const char *path) {
    static keel_world *world;
    world = world ? world : keel_world_create(&KEEL_WORLD_DEFAULTS);
    assert_ok(world);
    return keel_world_restore_file(world, path);
}

static uint64_t replay_checksum(const char *bytes, size_t size) {
    return hash_bytes(HASH_START, bytes, size);
}

const Parser PARSERS[] = {{"json", read_json, NULL},           {"scene", read_scene, NULL},
                          {"character", read_character, NULL}, {"npc", read_npcs, NULL},
                          {"controls", read_controls, NULL},   {"atlas", read_atlas, NULL},
                          {"gltf", read_gltf, NULL},           {"replay", read_replay, replay_checksum},
                          {"save", read_save, hash_checksum},  {0}};

static const char *prepare_folder(void) {
    static const char *const links[][2] = {
        {"assets/characters", KEEL_SOURCE_DIR "/assets/characters"},
        {"assets/configs", KEEL_SOURCE_DIR "/assets/configs"},
        {"assets/images", KEEL_SOURCE_DIR "/assets/images"},
        {"assets/scenery", KEEL_SOURCE_DIR "/tests/scenery"},
        {"assets/own/hero.glb", KEEL_SOURCE_DIR "/assets/characters/hero.glb"},
        {"assets/own/fox.png", KEEL_SOURCE_DIR "/assets/images/npc/fox/fox.png"},
        {"assets/own/figure.gltf", KEEL_SOURCE_DIR "/tests/fuzz/inputs/gltf/figure.gltf"},
    };
    assert_ok(platform_make_folder(scratch_path("assets")) && platform_make_folder(scratch_path("assets/own")));
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        assert_int_equal(symlink(links[i][1], scratch_path(links[i][0])), 0);
    }
    return scratch_path("assets/own/input");
}

bool parser_try(const Parser *parser, const void *bytes, size_t size) {
    static const char *path;
    path = path ? path : prepare_folder();
    char *copy = allocate(size, 1);
    assert_ok(copy);
    memcpy(copy, bytes, size);
    if (parser->checksum && size >= sizeof(uint64_t)) {
        uint64_t sum = parser->checksum(copy, size - sizeof sum);
        memcpy(copy + size - sizeof sum, &sum, sizeof sum);
    }
    // Renaming over an old file makes some file systems wait for the disk.
    remove(path);
    assert_ok(file_write(path, copy, size));
    free(copy);
    error_set("no error was set");
    bool ok = parser->read(path);
    if (!ok && !strstr(keel_last_error(), path)) {
        fprintf(stderr, "the refusal does not name the file: %s\n", keel_last_error());
        abort();
    }
    return ok;
}

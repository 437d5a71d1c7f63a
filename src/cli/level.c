#include "cli/level.h"

#include "asset/rig.h"
#include "base/memory.h"
#include "base/platform.h"
#include "cli/output.h"
#include "world/world.h"

#include <string.h>

static bool is_shipped(const char *name) {
    char *asset = strpbrk(name, "/.") ? NULL : text_format("characters/%s.glb", name);
    char *path = asset ? platform_asset_path(asset) : NULL;
    bool found = path && platform_is_file(path);
    free(asset);
    free(path);
    return found;
}

static bool check_model(const char *name) {
    if (is_shipped(name)) {
        return true;
    }
    if (!strpbrk(name, "/.") && !platform_is_file(name)) {
        return strcmp(name, KEEL_CHARACTER_DEFAULTS.model) == 0
                   ? FAIL("cannot find the asset characters/%s.glb: set KEEL_ASSETS to Keel's assets folder", name)
                   : FAIL("\"%s\" is neither a shipped character nor a file: use \"hero\", or a model's path", name);
    }
    // The world reads the model again, from the cache, and gives its warnings then.
    output_show_log(false);
    Rig rig = {0};
    Model *model = model_load(name);
    bool ok = model && (rig_guess(model, &rig) || FAIL_IN("%s", name));
    output_show_log(true);
    rig_free(&rig);
    model_free(model);
    return ok;
}

static bool is_first_use_of_model(const Scene *scene, uint32_t character) {
    uint32_t first = 0;
    while (strcmp(scene->characters[first].def.model, scene->characters[character].def.model) != 0) {
        first++;
    }
    return first == character;
}

// `checked` is a model that has passed already, or NULL.
static bool check_models(const Scene *scene, const char *checked) {
    for (uint32_t i = 0; i < scene->character_count; i++) {
        const char *model = scene->characters[i].def.model;
        if ((!checked || strcmp(model, checked) != 0) && is_first_use_of_model(scene, i) && !check_model(model)) {
            return FAIL_IN("%s: characters[%u]", scene->path, i);
        }
    }
    return true;
}

static SceneCharacter *find_or_add_player(Scene *scene) {
    for (uint32_t i = 0; i < scene->character_count; i++) {
        if (scene->characters[i].def.player) {
            return &scene->characters[i];
        }
    }
    uint32_t capacity = scene->character_count;
    if (!array_reserve(&scene->characters, &capacity, (size_t)capacity + 1, sizeof(SceneCharacter))) {
        return NULL;
    }
    SceneCharacter *player = &scene->characters[scene->character_count++];
    player->def = KEEL_CHARACTER_DEFAULTS;
    player->def.player = 1;
    player->def.model = NULL;
    return player;
}

static bool set_player_model(Scene *scene, const char *model) {
    SceneCharacter *player = check_model(model) ? find_or_add_player(scene) : NULL;
    if (!player) {
        return false;
    }
    free((char *)player->def.model);
    player->def.model = text_copy(model);
    return player->def.model != NULL;
}

static Scene *load_demo(void) {
    char *path = platform_asset_path("scenes/demo.json");
    Scene *scene = path ? scene_load(path) : NULL;
    free(path);
    return scene;
}

Scene *level_load(const char *path, const char *character) {
    Scene *scene = path ? scene_load(path) : load_demo();
    if (!scene || (character && !set_player_model(scene, character)) || !check_models(scene, character)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

keel_world *level_start(const Scene *scene, const char *device) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.device = device;
    return world_from_scene(scene, &def);
}

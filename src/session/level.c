// Loads a level's scene, checks the files that it names, and lists them for hot reloading.
#include "session/level.h"

#include "ai/npc_type.h"
#include "asset/character/character_file.h"
#include "asset/import/load.h"
#include "base/memory.h"
#include "io/file.h"
#include "platform/platform.h"
#include "scene/sprites.h"
#include "world/attachment/outfit.h"
#include "world/world.h"

#include <string.h>

// A model that is listed already has been checked.
static bool check_scene_model(const char *path, TextList *checked, TextList *scene_files) {
    if (!path || text_list_has(checked, path)) {
        return true;
    }
    Model *model = model_load_tracked(path, scene_files);
    bool ok = model && text_list_add(checked, path);
    model_free(model);
    return ok;
}

static bool check_model(const char *name, TextList *character_files) {
    // Warnings are muted because the world loads the model again, from the cache, and gives them then.
    log_set_muted(true);
    CharacterFile character;
    Outfit outfit = {0};
    bool ok = character_file_load_tracked(name, &character, character_files) &&
              outfit_load(name, &character, &outfit, character_files);
    log_set_muted(false);
    outfit_free(&outfit);
    character_file_free(&character);
    return ok;
}

// `passed` is a model that has been checked already, or NULL.
static bool check_models(const Scene *scene, const char *passed, TextList *character_files) {
    TextList seen = {0};
    bool ok = !passed || text_list_add(&seen, passed);
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        const char *model = scene->characters[i].def.model;
        uint32_t known = seen.count;
        ok = !model || (text_list_add(&seen, model) && (seen.count == known || check_model(model, character_files))) ||
             FAIL_IN("%s: characters[%u]", scene->path, i);
    }
    text_list_free(&seen);
    return ok;
}

static bool check_shapes_and_props(const Scene *scene, TextList *scene_files) {
    const SceneScenery *scenery = scene->scenery;
    TextList checked = {0};
    bool ok = !scenery->sky.picture || text_list_add(scene_files, scenery->sky.picture);
    for (uint32_t i = 0; ok && i < scenery->emitters.count; i++) {
        const char *picture = scenery->emitters.items[i].def.picture;
        ok = !picture || text_list_add(scene_files, picture);
    }
    log_set_muted(true);
    for (const SceneShape *shape = scene->shapes; ok && shape < scene->shapes + scene->shape_count; shape++) {
        ok = check_scene_model(shape->model, &checked, scene_files) || FAIL_IN("%s", shape->place);
    }
    for (const SceneProp *prop = scenery->props.items; ok && prop < scenery->props.items + scenery->props.count;
         prop++) {
        ok = check_scene_model(prop->def.model, &checked, scene_files) ||
             FAIL_IN("%s: %s[%u]", scene->path, prop->list, prop->item);
    }
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        const SceneAttachments *list = &scene->characters[i].attachments;
        for (uint32_t k = 0; ok && k < list->count; k++) {
            ok = check_scene_model(list->items[k].def.model, &checked, scene_files) ||
                 FAIL_IN("%s", list->items[k].place);
        }
    }
    log_set_muted(false);
    text_list_free(&checked);
    return ok;
}

static bool list_atlas_files(const Atlas *atlas, TextList *scene_files) {
    bool ok = text_list_add(scene_files, atlas->path);
    for (uint32_t i = 0; ok && i < atlas->pages.count; i++) {
        ok = text_list_add(scene_files, atlas->pages.items[i].path);
    }
    return ok;
}

static bool list_sprite_files(const Scene *scene, TextList *scene_files) {
    const SceneSprites *sprites = scene->sprites;
    bool ok = true;
    for (uint32_t i = 0; ok && sprites && i < sprites->atlases.count; i++) {
        ok = list_atlas_files(sprites->atlases.items[i].atlas, scene_files);
    }
    for (uint32_t i = 0; ok && i < scene->npc_file_count; i++) {
        const SceneNpcFile *npcs = &scene->npc_files[i];
        ok = text_list_add(scene_files, npcs->path);
        for (uint32_t k = 0; ok && k < npcs->file->atlases.count; k++) {
            ok = list_atlas_files(npcs->file->atlases.items[k], scene_files);
        }
    }
    return ok;
}

SceneCharacter *level_player(const Scene *scene) {
    for (uint32_t i = 0; i < scene->character_count; i++) {
        if (scene->characters[i].def.player) {
            return &scene->characters[i];
        }
    }
    return NULL;
}

static SceneCharacter *add_player(Scene *scene) {
    uint32_t capacity = scene->character_count;
    if (!array_reserve(&scene->characters, &capacity, (size_t)capacity + 1, sizeof(SceneCharacter))) {
        return NULL;
    }
    SceneCharacter *player = &scene->characters[scene->character_count++];
    *player = scene_character_start(scene->dimensions);
    player->def.player = 1;
    return player;
}

static bool set_player_model(Scene *scene, const char *model) {
    SceneCharacter *player = level_player(scene);
    player = player ? player : add_player(scene);
    return player && scene_character_set_model(player, model);
}

static char *shipped_path(const char *name, int length) {
    char *asset = text_format("scenes/%.*s.json", length, name);
    char *path = asset ? platform_asset_path(asset) : NULL;
    free(asset);
    return path;
}

// A bare name stands for a shipped scene, unless there is a file of that name.
static char *find_scene(const char *name) {
    if (strpbrk(name, "/.") || !*name || platform_is_file(name)) {
        return text_copy(name);
    }
    char *path = shipped_path(name, (int)strlen(name));
    if (path && platform_is_file(path)) {
        return path;
    }
    error_set("%s: there is no such file, and no shipped scene %s.json", name, name);
    free(path);
    return NULL;
}

char *level_lasting_name(const char *path) {
    const char *name = path_name(path);
    int length = (int)strcspn(name, ".");
    char *shipped = shipped_path(name, length);
    char *whole = platform_real_path(path), *whole_shipped = shipped ? platform_real_path(shipped) : NULL;
    bool is_shipped = whole && whole_shipped && strcmp(whole, whole_shipped) == 0;
    char *result = is_shipped ? text_format("%.*s", length, name) : text_copy(whole ? whole : path);
    free(shipped);
    free(whole);
    free(whole_shipped);
    return result;
}

Scene *level_load_listing_files(const char *name, const char *character, TextList *scene_files,
                                TextList *character_files) {
    char *path = find_scene(name);
    Scene *scene = path && text_list_add(scene_files, path) ? scene_load(path) : NULL;
    free(path);
    if (!scene || (character && !(check_model(character, character_files) && set_player_model(scene, character))) ||
        !check_models(scene, character, character_files) || !check_shapes_and_props(scene, scene_files) ||
        !list_sprite_files(scene, scene_files)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

Scene *level_load(const char *name, const char *character) {
    TextList files = {0};
    Scene *scene = level_load_listing_files(name, character, &files, &files);
    text_list_free(&files);
    return scene;
}

keel_world *level_start(const Scene *scene, const char *device) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.device = device;
    return world_from_scene(scene, &def);
}

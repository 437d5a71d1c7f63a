#include "cli/inspect/check_scenery.h"

#include "asset/character/character_file.h"
#include "asset/image/hdr_image.h"
#include "base/text_list.h"
#include "platform/platform.h"
#include "sprite/pixels.h"
#include "world/attachment/outfit.h"
#include "world/attachment/placing.h"
#include "world/scenery/scenery.h"

typedef struct Checker {
    const Scene *scene;
    ModelLibrary *models;
    TextList pictures;       // that have been read
    CharacterFile character; // the latest that something rides on
    Outfit outfit;
    const char *character_name;
} Checker;

static bool load_character(Checker *checker, uint32_t index) {
    const char *name = checker->scene->characters[index].def.model;
    if (!name) {
        return FAIL("character: it has no model, and so no bones");
    }
    if (name != checker->character_name) {
        outfit_free(&checker->outfit);
        character_file_free(&checker->character);
        log_set_muted(true); // its warnings are not about the scenery
        checker->character_name = character_file_load(name, &checker->character) &&
                                          outfit_load(name, &checker->character, &checker->outfit, NULL)
                                      ? name
                                      : NULL;
        log_set_muted(false);
    }
    return checker->character_name != NULL;
}

static bool starts_with_attachment(const SceneAttachments *list, const char *name) {
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (list->items[i].at == FROM_THE_START && strcmp(list->items[i].def.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_bone(Checker *checker, SceneParent parent, const char *bone) {
    return parent.character == SCENE_NO_BODY ||
           (load_character(checker, parent.character) &&
            (!bone || starts_with_attachment(&checker->scene->characters[parent.character].attachments, bone) ||
             starts_with_attachment(checker->outfit.entries, bone) ||
             rig_find_bone(checker->character.model, &checker->character.rig, bone, &(int32_t){0})));
}

static bool check_attachments(Checker *checker, uint32_t character) {
    const SceneAttachments *list = &checker->scene->characters[character].attachments;
    bool ok = !list->count || load_character(checker, character);
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = attachment_check(&list->items[i], checker->character.model, &checker->character.rig, checker->models,
                              &(uint32_t){0}, &(SharedVariant *){0});
    }
    return ok;
}

static bool check_prop(Checker *checker, const SceneProp *prop) {
    VariantKey key = scene_prop_key(prop);
    // The reference keeps the model loaded, so that it gives its warnings once.
    SharedVariant *variant = model_library_variant(checker->models, &key);
    if (!variant || !ARRAY_PUSH(checker->models->pinned, variant)) {
        variant_release((const ModelVariant *)variant);
        return false;
    }
    return check_bone(checker, prop->parent, prop->def.parent.bone);
}

static bool check_particle_picture(Checker *checker, const char *path) {
    if (!path || text_list_has(&checker->pictures, path)) {
        return true;
    }
    Pixels pixels = {0};
    bool is_missing = !platform_is_file(path), ok = is_missing || pixels_load(&pixels, path);
    if (is_missing) {
        log_warning("%s: the picture %s is missing", checker->scene->path, path);
    }
    free(pixels.rgba);
    return ok && text_list_add(&checker->pictures, path);
}

static bool check_sky(const keel_sky *sky) {
    HdrImage image = {0};
    bool ok = !sky->picture || hdr_image_load(sky->picture, &image);
    free(image.pixels);
    return ok || FAIL_IN("sky");
}

static bool check_lists(Checker *checker) {
    const Scene *scene = checker->scene;
    const SceneScenery *scenery = scene->scenery;
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        ok = check_attachments(checker, i) || FAIL_IN("characters[%u]", i);
    }
    for (uint32_t i = 0; ok && i < scenery->props.count; i++) {
        const SceneProp *prop = &scenery->props.items[i];
        ok = check_prop(checker, prop) || FAIL_IN("%s[%u]", prop->list, prop->item);
    }
    for (uint32_t i = 0; ok && i < scene->shape_count; i++) {
        const char *model = scene->shapes[i].model;
        ok = !model || check_prop(checker, &(SceneProp){.def.model = model, .parent = SCENE_NO_PARENT});
    }
    for (uint32_t i = 0; ok && i < scenery->lights.count; i++) {
        const SceneLight *light = &scenery->lights.items[i];
        ok = check_bone(checker, light->parent, light->def.parent.bone) || FAIL_IN("%s[%u]", light->list, light->item);
    }
    for (uint32_t i = 0; ok && i < scenery->emitters.count; i++) {
        const SceneEmitter *emitter = &scenery->emitters.items[i];
        ok = (check_bone(checker, emitter->parent, emitter->def.parent.bone) &&
              check_particle_picture(checker, emitter->def.picture)) ||
             FAIL_IN("%s[%u]", emitter->list, emitter->item);
    }
    return ok;
}

bool check_scenery(const Scene *scene) {
    const SceneScenery *scenery = scene->scenery;
    Checker checker = {scene, .models = NEW(ModelLibrary, 1)};
    bool ok = checker.models && check_lists(&checker) && check_sky(&scenery->sky) &&
              (!scenery->camera.size || check_bone(&checker, scenery->camera_parent, scenery->camera.parent.bone) ||
               FAIL_IN("camera"));
    model_library_destroy(checker.models);
    text_list_free(&checker.pictures);
    outfit_free(&checker.outfit);
    character_file_free(&checker.character);
    return ok || FAIL_IN("%s", scene->path);
}

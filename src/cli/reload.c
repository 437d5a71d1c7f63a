#include "cli/reload.h"

#include "base/platform.h"
#include "base/vector.h"
#include "session/level.h"
#include "world/world.h"

Scene *reload_read(Reload *reload) {
    reload->has_new_scenery |= file_watch_take(&reload->scenery);
    file_watch_take(&reload->cast);
    const Arguments *arguments = reload->arguments;
    char *name = arguments->operand ? text_copy(arguments->operand) : platform_asset_path("scenes/demo.json");
    Scene *scene =
        name ? level_load_noting(name, arguments->character, &reload->scenery.files, &reload->cast.files) : NULL;
    free(name);
    file_watch_adopt(&reload->scenery);
    file_watch_adopt(&reload->cast);
    return scene;
}

void reload_refuse(Reload *reload) {
    free(reload->problem);
    reload->problem = text_copy(keel_last_error());
    log_warning("%s", keel_last_error());
}

keel_world *reload_poll(Reload *reload, Scene **scene) {
    bool is_starting = !reload->loader && (file_watch_changed(&reload->scenery) || file_watch_changed(&reload->cast));
    if (is_starting) {
        reload->scene = reload_read(reload);
        reload->loader = reload->scene ? loader_start(reload->scene, reload->arguments->device) : NULL;
    }
    if (reload->loader ? !loader_is_done(reload->loader) : !is_starting) {
        return NULL;
    }
    keel_world *world = reload->loader ? loader_finish(reload->loader) : NULL;
    if (world) {
        *scene = reload->scene;
    } else {
        reload_refuse(reload);
        scene_free(reload->scene);
    }
    reload->loader = NULL;
    reload->scene = NULL;
    return world;
}

// A restore reads the characters' files afresh, but brings back their old controllers.
static bool keep_history(keel_world *old, keel_world *world, const Scene *scene) {
    size_t size = 0;
    void *save = keel_world_save(old, &size);
    log_set_muted(true); // the files' warnings have just been given
    bool ok = save && keel_world_restore(world, save, size);
    log_set_muted(false);
    free(save);
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        keel_character character = {i + 1}; // a scene's characters are a world's first
        keel_controller living = KEEL_CONTROLLER_DEFAULTS;
        ok = !keel_character_get_controller(world, character, &living) ||
             keel_character_set_controller(world, character, &scene->characters[i].controller);
    }
    return ok;
}

static bool starts_alike(const Scene *a, const Scene *b) {
    const SceneCharacter *first = level_player(a), *second = level_player(b);
    return first && second && a->dimensions == b->dimensions && first->def.heading == second->def.heading &&
           glms_vec3_eqv(vec3_from_keel(first->def.position), vec3_from_keel(second->def.position));
}

static bool keep_place(const keel_world *old, keel_world *world) {
    keel_character_state state = {.size = sizeof state};
    return !keel_character_get(old, keel_character_find(old, NULL), &state) ||
           keel_character_teleport(world, keel_character_find(world, NULL), state.position, state.heading);
}

bool reload_carry_over(Reload *reload, keel_world *old, const Scene *old_scene, keel_world *world, const Scene *scene) {
    if (reload->has_new_scenery ? starts_alike(old_scene, scene) && !keep_place(old, world)
                                : !keep_history(old, world, scene)) {
        reload_refuse(reload);
        return false;
    }
    log_progress("reloaded %s", reload->has_new_scenery ? scene->path : "the characters");
    reload->has_new_scenery = false;
    free(reload->problem);
    reload->problem = NULL;
    return true;
}

void reload_free(Reload *reload) {
    keel_world_destroy(reload->loader ? loader_finish(reload->loader) : NULL);
    scene_free(reload->scene);
    file_watch_free(&reload->scenery);
    file_watch_free(&reload->cast);
    free(reload->problem);
}

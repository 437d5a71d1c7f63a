// Copies the state of play from a level to its reloaded version.
#include "session/level.h"
#include "window/active_level.h"

#include <string.h>

// A restore reloads the characters' files but brings back their old controller settings, so the scene's are set again.
static bool copy_world_state(const keel_session *old, keel_session *session) {
    const Scene *scene = session->scene;
    size_t size = 0;
    void *save = keel_world_save(old->world, &size);
    log_set_muted(true); // loading has just given the files' warnings
    bool ok = save && keel_world_restore(session->world, save, size);
    log_set_muted(false);
    free(save);
    memcpy(session->state, old->state, session->level.state_size);
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        keel_character character = world_scene_character(session->world, i);
        keel_controller existing = KEEL_CONTROLLER_DEFAULTS;
        ok = !keel_character_get_controller(session->world, character, &existing) ||
             keel_character_set_controller(session->world, character, &scene->characters[i].controller);
    }
    return ok;
}

static bool have_same_start(const Scene *a, const Scene *b) {
    const SceneCharacter *first = level_player(a), *second = level_player(b);
    return first && second && a->dimensions == b->dimensions && first->def.heading == second->def.heading &&
           glms_vec3_eqv(vec3_from_keel(first->def.position), vec3_from_keel(second->def.position));
}

static bool copy_player_position(const keel_world *old, keel_world *world) {
    keel_character_state state = {.size = sizeof state};
    return !keel_character_get(old, keel_character_find(old, NULL), &state) ||
           keel_character_teleport(world, keel_character_find(world, NULL), state.position, state.heading);
}

bool reload_carry_over(const ActiveLevel *old, ActiveLevel *active, bool has_new_scene) {
    const keel_session *before = old->session;
    keel_session *after = active->session;
    if (has_new_scene
            ? have_same_start(before->scene, after->scene) && !copy_player_position(before->world, after->world)
            : !copy_world_state(before, after)) {
        return false;
    }
    active->camera = before->scene->dimensions == after->scene->dimensions ? old->camera : active->camera;
    log_progress("reloaded %s", has_new_scene ? after->scene->path : "the characters");
    return simulation_step(active->simulation);
}

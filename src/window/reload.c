#include "window/reload.h"

#include "session/level.h"

#include <string.h>

// A restore reads the characters' files afresh, but brings back their old controllers.
static bool keep_history(const keel_session *old, keel_session *session) {
    const Scene *scene = session->scene;
    size_t size = 0;
    void *save = keel_world_save(old->world, &size);
    log_set_muted(true); // the files' warnings have just been given
    bool ok = save && keel_world_restore(session->world, save, size);
    log_set_muted(false);
    free(save);
    memcpy(session->state, old->state, session->level.state_size);
    for (uint32_t i = 0; ok && i < scene->character_count; i++) {
        keel_character character = {i + 1}; // a scene's characters are a world's first
        keel_controller living = KEEL_CONTROLLER_DEFAULTS;
        ok = !keel_character_get_controller(session->world, character, &living) ||
             keel_character_set_controller(session->world, character, &scene->characters[i].controller);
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

bool reload_carry_over(const ActiveLevel *old, ActiveLevel *round, bool has_new_scenery) {
    const keel_session *before = old->session;
    keel_session *after = round->session;
    if (has_new_scenery ? starts_alike(before->scene, after->scene) && !keep_place(before->world, after->world)
                        : !keep_history(before, after)) {
        return false;
    }
    round->camera = before->scene->dimensions == after->scene->dimensions ? old->camera : round->camera;
    log_progress("reloaded %s", has_new_scenery ? after->scene->path : "the characters");
    return simulation_step(round->simulation);
}

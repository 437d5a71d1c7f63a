#include "world/path.h"
#include "world/state.h"

#include <math.h>

uint64_t script_tick_at(const keel_world *world, double seconds) {
    // A time such as 0.1 is not exact, and must not be taken for later than the tick that it names.
    double tick = ceil(seconds * world->def.tick_rate - 1e-4);
    return tick < 0x1p63 ? (uint64_t)fmax(tick, 0) : UINT64_MAX;
}

// 0 if it is yet to come, or is gone.
static keel_body body_of(keel_world *world, uint32_t index) {
    if (index >= world->script.actors.count) {
        return (keel_body){0};
    }
    Actor *actor = &world->script.actors.items[index];
    keel_body body = actor->is_late ? keel_body_find(world, actor->name) : actor->body;
    if (!physics_body_index(world->physics, body)) {
        return (keel_body){0};
    }
    actor->body = body;
    return body;
}

// The scene's characters were the first, so their ids count from 1. It is 0 if that one is gone.
static keel_character character_of(const keel_world *world, uint32_t index) {
    keel_character character = {(uint64_t)index + 1};
    return characters_find(world->characters, character) ? character : (keel_character){0};
}

static bool add_body(keel_world *world, const Cue *cue) {
    Actor *actor = &world->script.actors.items[cue->index];
    keel_body_def def = cue->body;
    def.name = actor->name;
    actor->body = keel_body_add(world, &def);
    return actor->body.id || FAIL_IN("bodies[%u]", cue->index);
}

static bool add_joint(keel_world *world, const Cue *cue) {
    const uint32_t *ends = cue->joint.bodies;
    keel_joint_def def = cue->joint.def;
    def.body_a = body_of(world, ends[0]);
    def.body_b = body_of(world, ends[1]);
    bool is_missing_one = (ends[0] != SCENE_NO_BODY && !def.body_a.id) || (ends[1] != SCENE_NO_BODY && !def.body_b.id);
    return is_missing_one || keel_joint_add(world, &def).id || FAIL_IN("joints[%u]", cue->index);
}

static const keel_vec3 *point_of(const ScenePush *push) {
    return push->has_point ? &push->point : NULL;
}

static bool apply_impulse(keel_world *world, const Cue *cue) {
    const ScenePush *push = &cue->push;
    keel_body body = body_of(world, push->body);
    return !body.id || keel_body_apply_impulse(world, body, push->impulse, point_of(push), push->angular_impulse);
}

static bool set_input(keel_world *world, const Cue *cue) {
    keel_character character = character_of(world, cue->index);
    return !character.id || keel_character_set_input(world, character, &cue->input);
}

static bool set_ragdoll(keel_world *world, const Cue *cue) {
    keel_character character = character_of(world, cue->index);
    return !character.id || keel_character_set_ragdoll(world, character, cue->is_limp) ||
           FAIL_IN("characters[%u]", cue->index);
}

static bool set_filter(keel_world *world, const Cue *cue) {
    keel_filter def = cue->filter.def;
    def.body = body_of(world, cue->filter.body);
    def.character = character_of(world, cue->filter.character);
    bool is_missing_one =
        (!def.body.id && !def.layers) || (!def.character.id && cue->filter.character != SCENE_NO_BODY);
    return is_missing_one || keel_filter_set(world, &def);
}

static bool remove_body(keel_world *world, const Cue *cue) {
    keel_body body = body_of(world, cue->index);
    return !body.id || keel_body_remove(world, body);
}

bool script_play_cue(keel_world *world, const Cue *cue) {
    static bool (*const players[])(keel_world *, const Cue *) = {
        [CUE_ADD_BODY] = add_body,      [CUE_ADD_JOINT] = add_joint, [CUE_FILTER] = set_filter,
        [CUE_IMPULSE] = apply_impulse,  [CUE_INPUT] = set_input,     [CUE_RAGDOLL] = set_ragdoll,
        [CUE_REMOVE_BODY] = remove_body};
    return players[cue->kind](world, cue);
}

static int compare_cues(const void *left, const void *right) {
    const Cue *a = left, *b = right;
    if (a->tick != b->tick) {
        return a->tick < b->tick ? -1 : 1;
    }
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->order > b->order) - (a->order < b->order);
}

void script_sort(Script *script) {
    if (script->cues.count > 1) {
        qsort(script->cues.items, script->cues.count, sizeof(Cue), compare_cues);
    }
}

static uint32_t first_cue_from(const Script *script, uint64_t tick) {
    uint32_t low = 0, high = script->cues.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (script->cues.items[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool play_cues(keel_world *world) {
    const Script *script = &world->script;
    uint32_t end = first_cue_from(script, world->tick_count + 1);
    for (uint32_t i = first_cue_from(script, world->tick_count); i < end; i++) {
        if (!script_play_cue(world, &script->cues.items[i])) {
            return false;
        }
    }
    return true;
}

static bool apply_forces(keel_world *world) {
    for (uint32_t i = 0; i < world->script.forces.count; i++) {
        const Force *force = &world->script.forces.items[i];
        const ScenePush *push = &force->push;
        bool is_due = force->first_tick <= world->tick_count && world->tick_count < force->end_tick;
        keel_body body = body_of(world, is_due ? push->body : SCENE_NO_BODY);
        if (body.id && !keel_body_apply_force(world, body, push->force, point_of(push), push->torque)) {
            return false;
        }
    }
    return true;
}

static bool follow_routes(keel_world *world) {
    double dt = world_tick_duration(world);
    for (const Route *route = world->script.routes.items;
         route < world->script.routes.items + world->script.routes.count; route++) {
        keel_body body = body_of(world, route->path.body);
        double now = (double)(world->tick_count - route->first_tick) * dt;
        vec3s velocity = glms_vec3_divs(
            glms_vec3_sub(path_position(&route->path, now + dt), path_position(&route->path, now)), (float)dt);
        if (body.id && !keel_body_set_velocity(world, body, keel_vec3_load(velocity.raw), route->angular_velocity)) {
            return false;
        }
    }
    return true;
}

static bool ask_questions(keel_world *world) {
    Script *script = &world->script;
    for (uint32_t i = 0; i < script->questions.count; i++) {
        keel_query_def def = script->questions.items[i].def;
        def.ignore = body_of(world, script->questions.items[i].ignore);
        script->answers[i].ticket = keel_query_ask(world, &def);
        if (!script->answers[i].ticket.id) {
            return FAIL_IN("queries[%u]", i);
        }
    }
    return true;
}

bool script_play(keel_world *world) {
    return play_cues(world) && apply_forces(world) && follow_routes(world) && ask_questions(world);
}

void script_free(Script *script) {
    for (uint32_t i = 0; i < script->actors.count; i++) {
        free(script->actors.items[i].name);
    }
    for (uint32_t i = 0; i < script->cues.count; i++) {
        if (script->cues.items[i].kind == CUE_ADD_JOINT) {
            free((char *)script->cues.items[i].joint.def.name);
        }
    }
    for (uint32_t i = 0; i < script->questions.count; i++) {
        free(script->answers[i].name);
    }
    for (uint32_t i = 0; i < script->routes.count; i++) {
        free(script->routes.items[i].path.points);
    }
    for (uint32_t i = 0; i < script->actions.count; i++) {
        free(script->actions.items[i]);
    }
    free(script->routes.items);
    free(script->actions.items);
    free(script->actors.items);
    free(script->cues.items);
    free(script->forces.items);
    free(script->questions.items);
    free(script->answers);
}

const SceneAnswer *world_scene_answers(const keel_world *world, uint32_t *count) {
    *count = world->script.questions.count;
    return world->script.answers;
}

// Bodies that were there from the start took their places in order, so the search is seldom more than one look.
static uint32_t find_actor(const Script *script, keel_body body) {
    uint32_t count = script->actors.count, guess = MIN((uint32_t)body.id - 1, count);
    for (uint32_t step = 0; step < count; step++) {
        uint32_t index = (guess + step) % count;
        if (script->actors.items[index].body.id == body.id) {
            return index;
        }
    }
    return SCENE_NO_BODY;
}

char *world_body_label(const keel_world *world, keel_body body) {
    uint32_t index = find_actor(&world->script, body);
    const Actor *actor = index == SCENE_NO_BODY ? NULL : &world->script.actors.items[index];
    // A restore may have given a late body's old id to another, so the world's own name for it comes first.
    const char *name = !actor || actor->is_late ? world_body_name(world, body) : NULL;
    name = name || !actor ? name : actor->name;
    if (name) {
        return text_copy(name);
    }
    return actor ? text_format("bodies[%u]", index) : text_format("body %#llx", (unsigned long long)body.id);
}

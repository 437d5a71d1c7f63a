// Fills a new world from a scene, and writes its script.
#include "def/definitions.h"
#include "world/npc/npcs.h"
#include "world/sprite/sprite_system.h"
#include "world/state.h"

typedef struct Loading {
    keel_world *world;
    const Scene *scene;
    keel_shape *shapes;    // one for each of the scene's sources
    uint64_t *first_ticks; // of each body
} Loading;

static keel_shape resolve(const Loading *loading, keel_shape shape) {
    return shape.kind == SCENE_SHAPE_SOURCE ? loading->shapes[shape.geometry] : shape;
}

static keel_shape make_compound(const Loading *loading, const SceneShape *source) {
    keel_part *parts = NEW(keel_part, source->part_count);
    for (uint32_t i = 0; parts && i < source->part_count; i++) {
        parts[i] = source->parts[i];
        parts[i].shape = resolve(loading, parts[i].shape);
    }
    keel_shape shape = parts ? keel_compound(loading->world, parts, source->part_count) : (keel_shape){0};
    free(parts);
    return shape;
}

static keel_shape make_shape(const Loading *loading, const SceneShape *source) {
    keel_world *world = loading->world;
    switch (source->kind) {
    case SCENE_HULL:
        return source->model ? keel_hull_from_model(world, source->model, source->scale)
                             : keel_hull(world, source->points, source->point_count);
    case SCENE_MESH:
        return source->model
                   ? keel_mesh_from_model(world, source->model, source->scale)
                   : keel_mesh(world, source->points, source->point_count, source->indices, source->triangle_count);
    case SCENE_HEIGHT_FIELD:
        return keel_height_field(world, source->heights, source->columns, source->rows, source->spacing[0],
                                 source->spacing[1]);
    case SCENE_CHAIN:
        return keel_chain(world, source->points, source->point_count, source->loop);
    default:
        return make_compound(loading, source);
    }
}

static bool make_shapes(const Loading *loading) {
    for (uint32_t i = 0; i < loading->scene->shape_count; i++) {
        const SceneShape *source = &loading->scene->shapes[i];
        log_set_place(source->place);
        loading->shapes[i] = make_shape(loading, source);
        log_set_place(NULL);
        if (!loading->shapes[i].kind) {
            return FAIL_IN("%s", source->place);
        }
    }
    return true;
}

static bool plan(keel_world *world, Cue cue) {
    cue.order = world->script.cues.count;
    return ARRAY_PUSH(world->script.cues, cue);
}

static bool plan_lives(const Loading *loading) {
    for (uint32_t i = 0; i < loading->scene->life_count; i++) {
        const SceneLife *life = &loading->scene->lives[i];
        loading->first_ticks[life->body] = script_tick_at(loading->world, life->add_at);
        if (!plan(loading->world,
                  (Cue){script_tick_at(loading->world, life->remove_at), CUE_REMOVE_BODY, .index = life->body})) {
            return false;
        }
    }
    return true;
}

static bool load_body(const Loading *loading, uint32_t index) {
    keel_world *world = loading->world;
    Cue cue = {loading->first_ticks[index], CUE_ADD_BODY, .index = index, .body = loading->scene->bodies[index]};
    Actor *actor = &world->script.actors.items[world->script.actors.count++];
    actor->is_late = cue.tick > 0;
    if (cue.body.name || actor->is_late) {
        actor->name = cue.body.name ? text_copy(cue.body.name) : text_format("bodies[%u]", index);
        if (!actor->name) {
            return false;
        }
    }
    cue.body.name = NULL;
    cue.body.shape = resolve(loading, cue.body.shape);
    return actor->is_late ? plan(world, cue) : script_play_cue(world, &cue);
}

// A joint comes with the later of its bodies.
static bool load_joint(const Loading *loading, uint32_t index) {
    Cue cue = {.kind = CUE_ADD_JOINT, .index = index, .joint = loading->scene->joints[index]};
    for (int end = 0; end < 2; end++) {
        uint32_t body = cue.joint.bodies[end];
        cue.tick = body == SCENE_NO_BODY ? cue.tick : MAX(cue.tick, loading->first_ticks[body]);
    }
    char *name = cue.joint.def.name ? text_copy(cue.joint.def.name) : text_format("joints[%u]", index);
    cue.joint.def.name = name;
    bool ok = name && (cue.tick ? plan(loading->world, cue) : script_play_cue(loading->world, &cue));
    if (!ok || !cue.tick) {
        free(name);
    }
    return ok; // NOLINT(clang-analyzer-unix.Malloc): a planned cue keeps the name
}

static bool load_push(const Loading *loading, uint32_t index) {
    keel_world *world = loading->world;
    ScenePush push = loading->scene->pushes[index];
    uint64_t tick = script_tick_at(world, push.at);
    return (!push.is_sudden || plan(world, (Cue){tick, CUE_IMPULSE, .push = push})) &&
           (!push.is_lasting ||
            ARRAY_PUSH(world->script.forces, (Force){tick, script_tick_at(world, push.until), push}));
}

static bool load_query(const Loading *loading, uint32_t index) {
    Script *script = &loading->world->script;
    const SceneQuery *query = &loading->scene->queries[index];
    Question question = {query->def, query->ignore};
    question.def.shape = resolve(loading, question.def.shape);
    if (!ARRAY_PUSH(script->questions, question)) {
        return false;
    }
    char *name = query->name ? text_copy(query->name) : text_format("queries[%u]", index);
    script->answers[index] = (SceneAnswer){name, .kind = query->def.kind};
    return name != NULL;
}

static bool load_path(const Loading *loading, uint32_t index) {
    const ScenePath *path = &loading->scene->paths[index];
    Route route = {*path, loading->first_ticks[path->body], loading->scene->bodies[path->body].angular_velocity};
    route.path.points = NEW(keel_vec3, path->point_count);
    if (!route.path.points || !ARRAY_PUSH(loading->world->script.routes, route)) {
        free(route.path.points);
        return false;
    }
    memcpy(route.path.points, path->points, path->point_count * sizeof(keel_vec3));
    return true;
}

static bool load_filter(const Loading *loading, uint32_t index) {
    const SceneFilter *filter = &loading->scene->filters[index];
    Cue cue = {filter->body == SCENE_NO_BODY ? 0 : loading->first_ticks[filter->body], CUE_FILTER, .filter = *filter};
    return cue.tick ? plan(loading->world, cue) : script_play_cue(loading->world, &cue);
}

// Copies the names of a character's actions to the script, with NULL for those that it lacks.
static bool load_actions(Script *script, const SceneCharacter *from, const Character *member) {
    for (const SceneAction *action = from->actions; action < from->actions + from->action_count; action++) {
        bool is_known = layers_find_action(&member->asset->rig, action->name) != NO_INDEX;
        if (!is_known) {
            log_warning("%s: it is ignored: %s", action->place, keel_last_error());
        }
        if (!ARRAY_PUSH(script->actions, NULL) ||
            (is_known && !(script->actions.items[script->actions.count - 1] = text_copy(action->name)))) {
            return false;
        }
    }
    return true;
}

static bool load_character(const Loading *loading, uint32_t index) {
    keel_world *world = loading->world;
    const SceneCharacter *from = &loading->scene->characters[index];
    keel_character_def def = from->def;
    def.controller = &from->controller;
    keel_character character = keel_character_add(world, &def);
    uint32_t first_action = world->script.actions.count;
    bool ok = (character.id && keel_character_set_scale(world, character, 1, from->scale) &&
               load_actions(&world->script, from, characters_find(world->characters, character))) ||
              FAIL_IN("characters[%u]", index);
    for (uint32_t i = 0; ok && i < from->input_count; i++) {
        Cue cue = {script_tick_at(world, from->inputs[i].at), CUE_INPUT, .index = index,
                   .input = from->inputs[i].input};
        for (uint32_t action = 0; action < from->action_count; action++) {
            cue.input.action = cue.input.action == from->actions[action].name
                                   ? world->script.actions.items[first_action + action]
                                   : cue.input.action;
        }
        uint32_t is_limp = from->inputs[i].ragdoll;
        ok = plan(world, cue) && (is_limp == (i > 0 && from->inputs[i - 1].ragdoll) ||
                                  plan(world, (Cue){cue.tick, CUE_RAGDOLL, .index = index, .is_limp = is_limp}));
    }
    return ok;
}

static bool load_each(const Loading *loading, uint32_t count, bool (*load)(const Loading *, uint32_t)) {
    for (uint32_t i = 0; i < count; i++) {
        if (!load(loading, i)) {
            return FAIL_IN("%s", loading->scene->path);
        }
    }
    return true;
}

static bool populate(keel_world *world, const Scene *scene) {
    Script *script = &world->script;
    Loading loading = {world, scene, NEW(keel_shape, scene->shape_count), NEW(uint64_t, scene->body_count)};
    script->answers = NEW(SceneAnswer, scene->query_count);
    bool ok =
        loading.shapes && loading.first_ticks && script->answers && ARRAY_RESERVE(script->actors, scene->body_count) &&
        make_shapes(&loading) && plan_lives(&loading) && load_each(&loading, scene->body_count, load_body) &&
        load_each(&loading, scene->joint_count, load_joint) && load_each(&loading, scene->push_count, load_push) &&
        load_each(&loading, scene->query_count, load_query) &&
        load_each(&loading, scene->character_count, load_character) &&
        load_each(&loading, scene->path_count, load_path) && load_each(&loading, scene->filter_count, load_filter);
    free(loading.shapes);
    free(loading.first_ticks);
    script_sort(script);
    return ok && sprites_populate(world, scene) && npcs_populate(world, scene) && physics_apply_edits(world->physics);
}

keel_world *world_from_scene(const Scene *scene, const keel_world_def *given) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    if (given && !definition_read(&def, given, "keel_world_def")) {
        return NULL;
    }
    def.dimensions = scene->dimensions;
    def.gravity = scene->gravity;
    def.tick_rate = scene->tick_rate;
    def.solver_rate = scene->solver_rate;
    def.sleep = scene->sleep;
    keel_world *world = keel_world_create(&def);
    if (world && !populate(world, scene)) {
        keel_world_destroy(world);
        return NULL;
    }
    return world;
}

keel_world *keel_world_load(const char *scene_path, const keel_world_def *def) {
    if (!scene_path) {
        error_set("the scene's path is NULL");
        return NULL;
    }
    Scene *scene = scene_load(scene_path);
    keel_world *world = scene ? world_from_scene(scene, def) : NULL;
    scene_free(scene);
    return world;
}

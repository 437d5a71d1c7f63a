// Fills a new world from a scene, and builds its script.
#include "world/loading.h"

#include "base/hash.h"
#include "def/definitions.h"
#include "scene/sprites.h"
#include "world/attachment/attachments.h"
#include "world/particle/particle_system.h"
#include "world/scenery/scenery.h"
#include "world/script_runner.h"
#include "world/world_internal.h"

typedef struct SceneLoader {
    keel_world *world;
    const Scene *scene;
    keel_shape *shapes;          // one for each of the scene's sources
    ThingChange *const *changes; // NULL in a new world, which lacks everything
} SceneLoader;

static bool is_new(const SceneLoader *loader, ThingKind kind, uint32_t index) {
    return !loader->changes || (index != SCENE_NO_BODY && loader->changes[kind][index] & THING_NEW);
}

static SceneThing *thing_at(const SceneLoader *loader, ThingKind kind, uint32_t index) {
    return &loader->world->script.origin.things[kind][index];
}

static uint64_t first_tick_of(const SceneLoader *loader, uint32_t body) {
    return body == SCENE_NO_BODY ? 0 : thing_at(loader, THING_BODY, body)->first_tick;
}

static keel_shape resolve(const SceneLoader *loader, keel_shape shape) {
    return shape.kind == SCENE_SHAPE_SOURCE ? loader->shapes[shape.geometry] : shape;
}

static keel_shape make_compound(const SceneLoader *loader, const SceneShape *source) {
    keel_part *parts = NEW(keel_part, source->part_count);
    for (uint32_t i = 0; parts && i < source->part_count; i++) {
        parts[i] = source->parts[i];
        parts[i].shape = resolve(loader, parts[i].shape);
    }
    keel_shape shape = parts ? keel_compound(loader->world, parts, source->part_count) : (keel_shape){0};
    free(parts);
    return shape;
}

static keel_shape make_shape(const SceneLoader *loader, const SceneShape *source) {
    keel_world *world = loader->world;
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
    case SCENE_FITTED:
        return scenery_make_fitted_shape(world, loader->scene, source);
    case SCENE_CHAIN:
        return keel_chain(world, source->points, source->point_count, source->loop);
    default:
        return source->model ? keel_compound_from_model(world, source->model, source->scale)
                             : make_compound(loader, source);
    }
}

static bool make_shapes(const SceneLoader *loader) {
    for (uint32_t i = 0; i < loader->scene->shape_count; i++) {
        const SceneShape *source = &loader->scene->shapes[i];
        log_set_place(source->place);
        loader->shapes[i] = make_shape(loader, source);
        log_set_place(NULL);
        // The script may give it to a body at any tick.
        if (!loader->shapes[i].kind ||
            !shape_store_hold(physics_shape_store(loader->world->physics), &loader->shapes[i], NULL)) {
            return FAIL_IN("%s", source->place);
        }
    }
    return true;
}

static bool schedule(keel_world *world, ScriptCommand command) {
    command.order = world->script.commands.count;
    return ARRAY_PUSH(world->script.commands, command);
}

static bool schedule_lifetimes(const SceneLoader *loader) {
    for (uint32_t i = 0; i < loader->scene->life_count; i++) {
        const SceneLifetime *life = &loader->scene->lives[i];
        if (!schedule(loader->world, (ScriptCommand){script_tick_at(loader->world, life->remove_at),
                                                     COMMAND_REMOVE_BODY, .index = life->body})) {
            return false;
        }
    }
    return true;
}

static bool load_body(const SceneLoader *loader, uint32_t index) {
    keel_world *world = loader->world;
    ScriptCommand command = {first_tick_of(loader, index), COMMAND_ADD_BODY, .index = index,
                             .body = loader->scene->bodies[index]};
    ScriptBody *scene_body = &world->script.scene_bodies.items[world->script.scene_bodies.count++];
    scene_body->is_late = command.tick > 0;
    if (command.body.name || scene_body->is_late) {
        scene_body->name = command.body.name ? text_copy(command.body.name) : text_format("bodies[%u]", index);
        if (!scene_body->name) {
            return false;
        }
    }
    command.body.name = NULL;
    const SceneShape *source =
        command.body.shape.kind == SCENE_SHAPE_SOURCE ? &loader->scene->shapes[command.body.shape.geometry] : NULL;
    command.body.shape = resolve(loader, command.body.shape);
    if (source && (source->model || source->kind == SCENE_COMPOUND)) {
        const keel_shape *made = &command.body.shape; // a box that fits a model has only its size
        thing_at(loader, THING_BODY, index)->start.geometry =
            shape_def_is_stored(made) ? made->geometry : HASH_VALUE(HASH_START, made->size);
    }
    scene_body->shape_kind = command.body.shape.kind;
    return scene_body->is_late ? schedule(world, command) : script_run_command(world, &command);
}

// Runs the command now if it is for tick 0, or else schedules it.
static bool load_joint_command(keel_world *world, ScriptCommand command) {
    char *name = command.joint.def.name ? text_copy(command.joint.def.name) : text_format("joints[%u]", command.index);
    command.joint.def.name = name;
    command.joint.changes = NULL;
    bool ok = name && (command.tick ? schedule(world, command) : script_run_command(world, &command));
    if (!ok || !command.tick) {
        free(name);
    }
    return ok; // NOLINT(clang-analyzer-unix.Malloc): a scheduled command owns the name
}

// A joint is added on the tick of the later of its bodies, and changes that were due before then follow at once.
static bool load_joint(const SceneLoader *loader, uint32_t index) {
    const SceneJoint *joint = &loader->scene->joints[index];
    ScriptCommand command = {thing_at(loader, THING_JOINT, index)->first_tick, COMMAND_ADD_JOINT, .index = index,
                             .joint = *joint};
    // In a restored world, the script has its scheduled commands already.
    bool ok = (loader->changes && command.tick) || load_joint_command(loader->world, command);
    for (uint32_t i = 0; ok && i < joint->change_count; i++) {
        command.kind = COMMAND_CHANGE_JOINT;
        command.tick = MAX(command.tick, script_tick_at(loader->world, joint->changes[i].at));
        command.joint.def = joint->changes[i].def;
        ok = (loader->changes && command.tick) || load_joint_command(loader->world, command);
    }
    return ok;
}

// Changes that are due before a body is added follow it at once.
static bool load_body_change(const SceneLoader *loader, uint32_t index) {
    SceneBodyChange change = loader->scene->body_changes[index];
    change.def.name = NULL;
    change.def.shape = resolve(loader, change.def.shape);
    uint64_t tick = MAX(first_tick_of(loader, change.body), script_tick_at(loader->world, change.at));
    return schedule(loader->world, (ScriptCommand){tick, COMMAND_CHANGE_BODY, .change = change});
}

static bool load_push(const SceneLoader *loader, uint32_t index) {
    keel_world *world = loader->world;
    ScenePush push = loader->scene->pushes[index];
    uint64_t tick = script_tick_at(world, push.at);
    return (!push.has_impulse || schedule(world, (ScriptCommand){tick, COMMAND_IMPULSE, .push = push})) &&
           (!push.has_force ||
            ARRAY_PUSH(world->script.forces, (ScriptForce){tick, script_tick_at(world, push.until), push}));
}

static bool load_query(const SceneLoader *loader, uint32_t index) {
    Script *script = &loader->world->script;
    const SceneQuery *query = &loader->scene->queries[index];
    ScriptQuery scripted = {query->def, query->ignore};
    scripted.def.shape = resolve(loader, scripted.def.shape);
    if (!ARRAY_PUSH(script->queries, scripted)) {
        return false;
    }
    char *name = query->name ? text_copy(query->name) : text_format("queries[%u]", index);
    script->answers[index] = (SceneAnswer){name, .kind = query->def.kind};
    return name != NULL;
}

static bool load_path(const SceneLoader *loader, uint32_t index) {
    const ScenePath *path = &loader->scene->paths[index];
    ScriptPath follower = {*path, first_tick_of(loader, path->body),
                           loader->scene->bodies[path->body].angular_velocity};
    follower.path.points = NEW(keel_vec3, path->point_count);
    if (!follower.path.points || !ARRAY_PUSH(loader->world->script.paths, follower)) {
        free(follower.path.points);
        return false;
    }
    memcpy(follower.path.points, path->points, path->point_count * sizeof(keel_vec3));
    return true;
}

static bool load_filter(const SceneLoader *loader, uint32_t index) {
    const SceneFilter *filter = &loader->scene->filters[index];
    ScriptCommand command = {first_tick_of(loader, filter->body), COMMAND_FILTER, .filter = *filter};
    return command.tick ? schedule(loader->world, command) : script_run_command(loader->world, &command);
}

// Copies the names of a character's scripted actions into the script, with NULL for each that its model lacks.
static bool load_actions(Script *script, const SceneCharacter *from, const Character *character) {
    for (const SceneAction *action = from->actions; action < from->actions + from->action_count; action++) {
        bool is_known = (action->kind == KIND_LOCOMOTION_STATE && strcmp(action->name, "none") == 0) ||
                        rig_find_action(&character->asset->rig, action->kind, action->name) != NO_INDEX;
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

// Schedules an input's reaction, and its changes of own state. `first_name` is where load_actions began.
static bool schedule_cues(keel_world *world, const ScriptCommand *at, const SceneInput *input, const SceneInput *before,
                          uint32_t first_name) {
    bool ok = true;
    for (ActionKind kind = KIND_REACTION; ok && kind < KIND_COUNT; kind++) {
        uint32_t named = input->named[kind];
        const char *name = named ? world->script.actions.items[first_name + named - 1] : NULL;
        if (kind == KIND_REACTION ? name != NULL : named != (before ? before->named[kind] : 0)) {
            ok = schedule(world, (ScriptCommand){at->tick, COMMAND_CUE, .index = at->index, .cue = {kind, name}});
        }
    }
    return ok;
}

static bool add_character(const SceneLoader *loader, uint32_t index) {
    const SceneCharacter *from = &loader->scene->characters[index];
    keel_character_def def = from->def;
    def.controller = &from->controller;
    keel_character character = keel_character_add(loader->world, &def);
    thing_at(loader, THING_CHARACTER, index)->id = character.id;
    for (uint32_t i = 0; character.id && i < from->morph_count; i++) {
        const SceneMorph *morph = &from->morphs[i];
        keel_figure figure = keel_character_figure(loader->world, character);
        if (!figure.id || !keel_figure_set_morph(loader->world, figure, morph->name, morph->weight, 0)) {
            log_warning("%s: it is ignored: %s", morph->place, keel_last_error());
        }
    }
    return (character.id && keel_character_set_scale(loader->world, character, 1, from->scale) &&
            attachments_load_scene(loader->world, from, character)) ||
           FAIL_IN("characters[%u]", index);
}

static bool schedule_limb_cues(keel_world *world, uint64_t tick, uint32_t index, const SceneInput *input) {
    bool ok = true;
    for (const LimbCue *cue = input->cues; ok && cue < input->cues + CUE_KINDS; cue++) {
        ScriptCommand command = {tick, COMMAND_LIMB_CUE, .index = index, .limb_cue = *cue};
        ok = !cue->place || (script_keep_text(&world->script, &command.limb_cue.bone) &&
                             script_keep_text(&world->script, &command.limb_cue.place) && schedule(world, command));
    }
    return ok;
}

static bool load_character(const SceneLoader *loader, uint32_t index) {
    keel_world *world = loader->world;
    const SceneCharacter *from = &loader->scene->characters[index];
    if (!add_character(loader, index)) {
        return false;
    }
    keel_character character = {thing_at(loader, THING_CHARACTER, index)->id};
    uint32_t first_action = world->script.actions.count;
    bool ok = (load_actions(&world->script, from, characters_find(world->characters, character)) &&
               attachments_schedule(world, from, index)) ||
              FAIL_IN("characters[%u]", index);
    for (uint32_t i = 0; ok && i < from->input_count; i++) {
        ScriptCommand command = {script_tick_at(world, from->inputs[i].at), COMMAND_INPUT, .index = index,
                                 .input = from->inputs[i].input};
        for (uint32_t action = 0; action < from->action_count; action++) {
            command.input.action = command.input.action == from->actions[action].name
                                       ? world->script.actions.items[first_action + action]
                                       : command.input.action;
        }
        uint32_t is_limp = from->inputs[i].ragdoll;
        ok = schedule(world, command) &&
             schedule_cues(world, &command, &from->inputs[i], i ? &from->inputs[i - 1] : NULL, first_action) &&
             schedule_limb_cues(world, command.tick, index, &from->inputs[i]) &&
             (is_limp == (i > 0 && from->inputs[i - 1].ragdoll) ||
              schedule(world, (ScriptCommand){command.tick, COMMAND_RAGDOLL, .index = index, .is_limp = is_limp}));
    }
    return ok;
}

static bool load_each(const SceneLoader *loader, uint32_t count, bool (*load)(const SceneLoader *, uint32_t)) {
    for (uint32_t i = 0; i < count; i++) {
        if (!load(loader, i)) {
            return FAIL_IN("%s", loader->scene->path);
        }
    }
    return true;
}

// Adds the atlases, the pixel camera, the tile maps and the sprites. The bodies must exist.
static bool load_sprites(const SceneLoader *loader) {
    keel_world *world = loader->world;
    const Scene *scene = loader->scene;
    const SceneSprites *from = scene->sprites;
    if (!from) {
        return true;
    }
    keel_atlas *atlases = NEW(keel_atlas, from->atlases.count + 1); // maps the scene's ids to the world's
    bool ok = atlases != NULL;
    log_set_muted(true); // the scene reader has already logged these files' warnings
    for (uint32_t i = 0; ok && i < from->atlases.count; i++) {
        atlases[i + 1] = keel_atlas_load(world, &from->atlases.items[i].def);
        ok = atlases[i + 1].id;
    }
    log_set_muted(false);
    ok = ok && (!from->camera.size || loader->changes || keel_world_set_pixel_camera(world, &from->camera));
    for (uint32_t i = 0; ok && i < from->tile_maps.count; i++) {
        keel_tile_map_def def = from->tile_maps.items[i];
        def.atlas = atlases[def.atlas.id];
        ok = !is_new(loader, THING_TILE_MAP, i) ||
             (thing_at(loader, THING_TILE_MAP, i)->id = keel_tile_map_add(world, &def).id) ||
             FAIL_IN("tile_maps[%u]", i);
    }
    for (uint32_t i = 0; ok && i < from->sprites.count; i++) {
        keel_sprite_def def = from->sprites.items[i].def;
        uint32_t body = from->sprites.items[i].body;
        def.atlas = atlases[def.atlas.id];
        def.body = body == SCENE_NO_BODY ? def.body : script_body(world, body);
        bool has_lost_body = loader->changes && body != SCENE_NO_BODY && !def.body.id;
        ok = !is_new(loader, THING_SPRITE, i) || has_lost_body ||
             (thing_at(loader, THING_SPRITE, i)->id = keel_sprite_add(world, &def).id);
    }
    free(atlases);
    return ok || FAIL_IN("%s", scene->path);
}

static bool load_npcs(const SceneLoader *loader) {
    keel_world *world = loader->world;
    const Scene *scene = loader->scene;
    bool ok = true;
    log_set_muted(true); // the scene reader has already logged these files' warnings
    for (uint32_t i = 0; ok && i < scene->npc_file_count; i++) {
        ok = keel_npc_types_load(world, scene->npc_files[i].path);
    }
    log_set_muted(false);
    for (uint32_t i = 0; ok && i < scene->npc_count; i++) {
        ok = !is_new(loader, THING_NPC, i) ||
             (thing_at(loader, THING_NPC, i)->id = keel_npc_add(world, &scene->npcs[i]).id) || FAIL_IN("npcs[%u]", i);
    }
    return ok || FAIL_IN("%s", scene->path);
}

static bool populate(keel_world *world, const Scene *scene) {
    world_ids_set_plain(&world->ids, true);
    Script *script = &world->script;
    SceneLoader loader = {world, scene, NEW(keel_shape, scene->shape_count), NULL};
    script->answers = NEW(SceneAnswer, scene->query_count);
    bool ok = loader.shapes && script->answers && scene_origin_describe(&script->origin, scene, world->def.tick_rate) &&
              ARRAY_RESERVE(script->scene_bodies, scene->body_count) && make_shapes(&loader) &&
              schedule_lifetimes(&loader) && load_each(&loader, scene->body_count, load_body) &&
              load_each(&loader, scene->joint_count, load_joint) && load_each(&loader, scene->push_count, load_push) &&
              load_each(&loader, scene->body_change_count, load_body_change) &&
              load_each(&loader, scene->query_count, load_query) &&
              load_each(&loader, scene->character_count, load_character) &&
              load_each(&loader, scene->path_count, load_path) &&
              load_each(&loader, scene->filter_count, load_filter) && scenery_load_scene(world, scene, NULL) &&
              emitters_load_scene(world, scene, NULL);
    free(loader.shapes);
    script_sort(script);
    ok = ok && load_sprites(&loader) && load_npcs(&loader) && physics_apply_edits(world->physics);
    world_ids_set_plain(&world->ids, false);
    return ok;
}

static bool update_body(const SceneLoader *loader, uint32_t index) {
    keel_world *world = loader->world;
    ScriptCommand command = {0, COMMAND_ADD_BODY, .index = index, .body = loader->scene->bodies[index]};
    const keel_body_def *def = &command.body;
    command.body.shape = resolve(loader, def->shape);
    if (is_new(loader, THING_BODY, index)) {
        return first_tick_of(loader, index) || script_run_command(world, &command);
    }
    keel_body body = script_body(world, index);
    return !body.id || script_reset_body(world, body, def, loader->changes[THING_BODY][index]) ||
           FAIL_IN("bodies[%u]", index);
}

static bool update_joint(const SceneLoader *loader, uint32_t index) {
    return !is_new(loader, THING_JOINT, index) || load_joint(loader, index);
}

static bool update_character(const SceneLoader *loader, uint32_t index) {
    return !is_new(loader, THING_CHARACTER, index) || add_character(loader, index);
}

static bool update_filter(const SceneLoader *loader, uint32_t index) {
    const SceneFilter *filter = &loader->scene->filters[index];
    bool is_needed = is_new(loader, THING_BODY, filter->body) || is_new(loader, THING_CHARACTER, filter->character);
    return !is_needed || first_tick_of(loader, filter->body) || load_filter(loader, index);
}

bool world_load_changes(keel_world *world, const Scene *scene, ThingChange *const changes[THING_KINDS]) {
    SceneLoader loader = {world, scene, NEW(keel_shape, scene->shape_count), changes};
    bool ok = loader.shapes && make_shapes(&loader) && load_each(&loader, scene->body_count, update_body) &&
              load_each(&loader, scene->joint_count, update_joint) &&
              load_each(&loader, scene->character_count, update_character) &&
              load_each(&loader, scene->filter_count, update_filter) && load_sprites(&loader) && load_npcs(&loader) &&
              scenery_load_scene(world, scene, changes) && emitters_load_scene(world, scene, changes);
    free(loader.shapes);
    return ok;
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
    if (!world_allows(NULL, CALL_READS, __func__)) {
        return NULL;
    }
    if (!scene_path) {
        error_set("the scene's path is NULL");
        return NULL;
    }
    Scene *scene = scene_load(scene_path);
    keel_world *world = scene ? world_from_scene(scene, def) : NULL;
    scene_free(scene);
    return world;
}

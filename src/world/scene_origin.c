// Digests are saved, and must be the same in every later build. So they cover chosen fields, never whole structs.
#include "world/scene_origin.h"

#include "base/hash.h"
#include "base/path.h"
#include "platform/folder.h"
#include "scene/sprites.h"

#include <math.h>

uint64_t scene_tick_at(float tick_rate, double seconds) {
    // A time such as 0.1 is inexact in binary, and must not round up to the next tick.
    double tick = ceil(seconds * tick_rate - 1e-4);
    return tick < 0x1p63 ? (uint64_t)fmax(tick, 0) : UINT64_MAX;
}

char *scene_thing_label(ThingKind kind, uint32_t index, const char *name) {
    static const char *const lists[THING_KINDS] = {"bodies",    "joints", "characters", "npcs",  "sprites",
                                                   "tile_maps", "props",  "lights",     "views", "emitters"};
    return name ? text_copy(name) : text_format("%s[%u]", lists[kind], index);
}

static uint64_t hash_number(uint64_t hash, uint64_t number) {
    return HASH_VALUE(hash, number);
}

static uint64_t hash_optional(uint64_t hash, const char *text) {
    return hash_text(hash, text ? text : "");
}

// A rotation is computed from angles, so its last bits may differ between machines.
static uint64_t hash_pose(uint64_t hash, keel_vec3 position, keel_quat rotation) {
    const long rounded[] = {lroundf(1000 * rotation.x), lroundf(1000 * rotation.y), lroundf(1000 * rotation.z)};
    for (int axis = 0; axis < 3; axis++) {
        hash = hash_number(hash, (uint64_t)rounded[axis]);
    }
    return HASH_VALUE(hash, position);
}

static uint64_t hash_shape(uint64_t hash, keel_shape shape, const uint64_t *sources) {
    return shape.kind == SCENE_SHAPE_SOURCE ? hash_number(hash, sources[shape.geometry])
                                            : HASH_VALUE(hash_number(hash, shape.kind), shape.size);
}

static uint64_t source_digest(const SceneShape *source, const uint64_t *earlier) {
    uint64_t hash =
        hash_optional(hash_number(HASH_START, source->kind), source->model ? path_name(source->model) : NULL);
    hash = HASH_VALUE(HASH_VALUE(hash_number(hash, source->loop), source->scale), source->spacing);
    hash = source->fit_digest ? hash_number(hash, source->fit_digest) : hash;
    hash = hash_bytes(hash, source->points, source->point_count * sizeof(keel_vec3));
    hash = hash_bytes(hash, source->indices, source->triangle_count * sizeof(uint32_t[3]));
    hash = hash_bytes(hash, source->heights, (size_t)source->columns * source->rows * sizeof(float));
    for (uint32_t i = 0; i < source->part_count; i++) {
        const keel_part *part = &source->parts[i];
        hash = hash_pose(hash_shape(hash, part->shape, earlier), part->position, part->rotation);
    }
    return hash;
}

static bool describe(SceneThing *thing, const char *name, uint64_t form, keel_vec3 position) {
    uint64_t digest = HASH_VALUE(form, position);
    *thing = (SceneThing){name ? hash_text(HASH_START, name) : digest, digest, .name = name ? text_copy(name) : NULL,
                          .start = {form, .position = position}};
    return !name || thing->name;
}

static bool describe_body(SceneThing *thing, const keel_body_def *def, const uint64_t *sources) {
    uint64_t form = hash_shape(HASH_START, def->shape, sources);
    bool ok = describe(thing, def->name, form, def->position);
    thing->digest = hash_pose(hash_number(form, def->type), def->position, def->rotation);
    thing->key = def->name ? thing->key : thing->digest;
    uint64_t motion = HASH_VALUE(HASH_VALUE(HASH_START, def->velocity), def->angular_velocity);
    thing->start = (ThingStart){form,
                                0,
                                def->type == KEEL_KINEMATIC ? motion : 0,
                                def->position,
                                def->rotation,
                                def->layers,
                                def->collides_with,
                                def->type};
    return ok;
}

static uint64_t hash_path(uint64_t hash, const ScenePath *path) {
    hash = hash_bytes(hash, path->points, path->point_count * sizeof(keel_vec3));
    return hash_number(hash_number(HASH_VALUE(HASH_VALUE(hash, path->speed), path->wait), path->loop), path->ease);
}

static bool describe_bodies(SceneThing *things, const Scene *scene, float tick_rate) {
    uint64_t *sources = NEW(uint64_t, scene->shape_count);
    bool ok = sources != NULL;
    for (uint32_t i = 0; ok && i < scene->shape_count; i++) {
        sources[i] = source_digest(&scene->shapes[i], sources);
    }
    for (uint32_t i = 0; ok && i < scene->body_count; i++) {
        ok = describe_body(&things[i], &scene->bodies[i], sources);
    }
    for (uint32_t i = 0; ok && i < scene->path_count; i++) {
        ThingStart *start = &things[scene->paths[i].body].start;
        start->motion = hash_path(start->motion, &scene->paths[i]);
    }
    for (uint32_t i = 0; ok && i < scene->life_count; i++) {
        things[scene->lives[i].body].first_tick = scene_tick_at(tick_rate, scene->lives[i].add_at);
    }
    free(sources);
    return ok;
}

static SceneThing body_at(const SceneOrigin *origin, uint32_t index) {
    return index == SCENE_NO_BODY ? (SceneThing){0} : origin->things[THING_BODY][index];
}

// Its frames come from its anchors and from where its bodies start, so its digest covers both.
static bool describe_joint(const SceneOrigin *origin, const SceneJoint *joint, SceneThing *thing) {
    SceneThing a = body_at(origin, joint->bodies[0]), b = body_at(origin, joint->bodies[1]);
    const keel_joint_def *def = &joint->def;
    bool ok = describe(thing, def->name, hash_number(HASH_START, def->type), def->anchor);
    thing->key = hash_number(hash_number(hash_optional(HASH_START, def->name), a.key), b.key);
    uint64_t hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(thing->digest, def->anchor_b), def->axis), def->axle);
    thing->digest = hash_pose(hash_pose(hash, a.start.position, a.start.rotation), b.start.position, b.start.rotation);
    thing->first_tick = MAX(a.first_tick, b.first_tick);
    return ok;
}

// The player is the same one wherever it starts.
static bool describe_character(const keel_character_def *def, SceneThing *thing) {
    bool ok = describe(thing, def->name, HASH_START, def->position) &&
              (!def->model || (thing->model = text_copy(def->model)));
    thing->key = def->player && !def->name ? HASH_START : thing->key;
    return ok;
}

static bool describe_sprite(const SceneOrigin *origin, const SceneSprite *sprite, SceneThing *thing) {
    uint64_t form = HASH_VALUE(hash_optional(HASH_START, sprite->def.animation), sprite->def.layer);
    bool ok = describe(thing, NULL, form, sprite->def.position);
    thing->key = thing->digest = hash_number(thing->digest, body_at(origin, sprite->body).key);
    return ok;
}

// Its form is its size, which most edits to its tiles keep.
static bool describe_tile_map(const keel_tile_map_def *def, SceneThing *thing) {
    uint64_t form = hash_number(HASH_VALUE(HASH_VALUE(HASH_START, def->tile_size), def->layer), def->row_count);
    size_t width = 0;
    for (uint32_t i = 0; i < def->row_count; i++) {
        width = MAX(width, def->rows[i] ? strlen(def->rows[i]) : 0);
    }
    bool ok = describe(thing, NULL, hash_number(form, width), def->position);
    uint64_t hash = thing->digest;
    for (uint32_t i = 0; i < def->row_count; i++) {
        hash = hash_optional(hash, def->rows[i]);
    }
    for (const keel_tile *tile = def->legend; tile < def->legend + def->legend_count; tile++) {
        hash = hash_number(hash_optional(hash_optional(hash, tile->symbol), tile->animation), tile->collision);
    }
    thing->key = thing->digest = hash;
    return ok;
}

static uint64_t hash_file(uint64_t hash, const char *path) {
    return hash_optional(hash, path ? path_name(path) : NULL);
}

// An angle is computed from degrees, so it is rounded as a rotation is.
static uint64_t hash_angle(uint64_t hash, float angle) {
    return hash_number(hash, (uint64_t)llroundf(1e4F * angle));
}

// For something that is only drawn. `form` covers all its settings, but for its parent.
static bool describe_rider(const SceneOrigin *origin, SceneThing *thing, const char *name, uint64_t form,
                           SceneParent parent, const char *bone) {
    uint64_t character = parent.character == SCENE_NO_BODY ? 0 : origin->things[THING_CHARACTER][parent.character].key;
    form = hash_optional(hash_number(hash_number(form, body_at(origin, parent.body).key), character), bone);
    bool ok = describe(thing, name, form, (keel_vec3){0});
    thing->first_tick = body_at(origin, parent.body).first_tick;
    return ok;
}

static bool describe_prop(const SceneOrigin *origin, const SceneProp *prop, SceneThing *thing) {
    const keel_prop_def *def = &prop->def;
    const uint32_t words[] = {def->tint, def->visible, def->shadows, def->lights, def->worn, def->light_shadows};
    uint64_t form = hash_file(hash_file(scene_prop_fit_digest(prop), def->model), def->shader);
    form = HASH_VALUE(HASH_VALUE(hash_optional(form, def->shader_material), def->parameters), words);
    form = HASH_VALUE(form, def->light_scale);
    for (uint32_t i = 0; i < prop->part_count; i++) {
        form = hash_number(hash_text(form, prop->parts[i].name), prop->parts[i].tint);
    }
    for (uint32_t i = 0; i < prop->morph_count; i++) {
        form = HASH_VALUE(hash_text(form, prop->morphs[i].name), prop->morphs[i].weight);
    }
    return describe_rider(origin, thing, def->name, form, prop->parent, def->parent.bone);
}

static bool describe_light(const SceneOrigin *origin, const SceneLight *light, SceneThing *thing) {
    const keel_light_def *def = &light->def;
    const uint32_t words[] = {def->type, def->color, def->shadows};
    const float numbers[] = {def->intensity, def->range, def->flicker};
    uint64_t form =
        HASH_VALUE(HASH_VALUE(HASH_VALUE(HASH_VALUE(HASH_START, words), numbers), def->position), def->direction);
    form = hash_angle(hash_angle(form, def->inner_angle), def->outer_angle);
    return describe_rider(origin, thing, def->name, form, light->parent, def->parent.bone);
}

// The settings from its position to its frames have no padding, and later fields will come after them.
static bool describe_emitter(const SceneOrigin *origin, const SceneEmitter *emitter, SceneThing *thing) {
    const keel_emitter_def *def = &emitter->def;
    const size_t first = offsetof(keel_emitter_def, position),
                 end = offsetof(keel_emitter_def, frames) + sizeof def->frames;
    uint64_t form =
        hash_bytes(hash_file(hash_number(HASH_START, def->seed), def->picture), (const char *)def + first, end - first);
    return describe_rider(origin, thing, def->name, form, emitter->parent, def->parent.bone);
}

static bool describe_sky(const SceneOrigin *origin, const keel_sky *sky, SceneThing *thing) {
    const uint32_t colors[] = {sky->color, sky->sun_color, sky->ambient, sky->fog_color};
    const float numbers[] = {sky->picture_intensity, sky->sun_intensity, sky->ambient_intensity, sky->fog_density,
                             sky->exposure,          sky->bloom,         sky->ambient_occlusion};
    uint64_t form =
        HASH_VALUE(HASH_VALUE(HASH_VALUE(hash_file(HASH_START, sky->picture), colors), numbers), sky->sun_direction);
    return describe_rider(origin, thing, "sky", hash_angle(form, sky->picture_rotation), SCENE_NO_PARENT, NULL);
}

static bool describe_camera(const SceneOrigin *origin, const SceneScenery *scenery, SceneThing *thing) {
    const keel_camera *camera = &scenery->camera;
    const keel_vec3 vectors[] = {
        camera->position, camera->look_at, camera->up, {camera->orthographic, camera->near_plane, camera->far_plane}};
    uint64_t form = hash_angle(hash_number(HASH_VALUE(HASH_START, vectors), camera->placed), camera->fov);
    return describe_rider(origin, thing, "camera", form, scenery->camera_parent, camera->parent.bone);
}

static bool describe_other(SceneOrigin *origin, const Scene *scene, ThingKind kind, uint32_t i) {
    SceneThing *thing = &origin->things[kind][i];
    switch (kind) {
    case THING_JOINT:
        return describe_joint(origin, &scene->joints[i], thing);
    case THING_CHARACTER:
        origin->has_player |= scene->characters[i].def.player;
        return describe_character(&scene->characters[i].def, thing);
    case THING_NPC:
        return describe(thing, scene->npcs[i].name, hash_optional(HASH_START, scene->npcs[i].type),
                        scene->npcs[i].position);
    case THING_SPRITE:
        return describe_sprite(origin, &scene->sprites->sprites.items[i], thing);
    case THING_PROP:
        return describe_prop(origin, &scene->scenery->props.items[i], thing);
    case THING_LIGHT:
        return describe_light(origin, &scene->scenery->lights.items[i], thing);
    case THING_EMITTER:
        return describe_emitter(origin, &scene->scenery->emitters.items[i], thing);
    case THING_VIEW:
        return i == 0 && scene->scenery->sky.size ? describe_sky(origin, &scene->scenery->sky, thing)
                                                  : describe_camera(origin, scene->scenery, thing);
    default:
        return describe_tile_map(&scene->sprites->tile_maps.items[i], thing);
    }
}

bool scene_origin_describe(SceneOrigin *origin, const Scene *scene, float tick_rate) {
    const SceneSprites *sprites = scene->sprites;
    const SceneScenery *scenery = scene->scenery ? scene->scenery : &(SceneScenery){0};
    const uint32_t counts[THING_KINDS] = {scene->body_count,
                                          scene->joint_count,
                                          scene->character_count,
                                          scene->npc_count,
                                          sprites ? sprites->sprites.count : 0,
                                          sprites ? sprites->tile_maps.count : 0,
                                          scenery->props.count,
                                          scenery->lights.count,
                                          (scenery->sky.size != 0) + (scenery->camera.size != 0),
                                          scenery->emitters.count};
    char *absolute = path_relative(NULL, scene->path);
    *origin = (SceneOrigin){text_copy(scene->path), absolute ? absolute : text_copy(scene->path),
                            .dimensions = scene->dimensions};
    for (uint32_t bit = 0; bit < MAX_LAYERS; bit++) {
        origin->layer_keys[bit] = scene->layer_names[bit] ? hash_text(HASH_START, scene->layer_names[bit]) : 0;
    }
    bool ok = origin->path && origin->absolute_path;
    for (ThingKind kind = 0; ok && kind < THING_KINDS; kind++) {
        origin->things[kind] = NEW(SceneThing, counts[kind]);
        origin->counts[kind] = origin->things[kind] ? counts[kind] : 0;
        ok = origin->things[kind] && (kind != THING_BODY || describe_bodies(origin->things[kind], scene, tick_rate));
        for (uint32_t i = 0; ok && kind != THING_BODY && i < counts[kind]; i++) {
            ok = describe_other(origin, scene, kind, i);
        }
    }
    return ok;
}

void scene_origin_free(SceneOrigin *origin) {
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            free(origin->things[kind][i].name);
            free(origin->things[kind][i].model);
        }
        free(origin->things[kind]);
    }
    free(origin->path);
    free(origin->absolute_path);
}

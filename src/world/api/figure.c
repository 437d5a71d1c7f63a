// The public calls on figures, including the figures of characters.
#include "asset/model/names.h"
#include "def/definitions.h"
#include "world/world_internal.h"

#include <inttypes.h>

_Static_assert(sizeof(keel_matrix) == sizeof(Affine), "bones are read straight into the caller's matrices");

static const uint64_t next_generation = UINT64_C(1) << 32;

// NULL, with the last error set, for an id that is not a live figure's.
static Figure *figures_find(const FigureSystem *system, keel_figure id) {
    uint32_t slot = (uint32_t)id.id - 1;
    Figure *figure = slot < system->list.count ? &system->list.items[slot] : NULL;
    if (!figure || figure->instance == NO_INDEX || figure->id.id != id.id) {
        error_set("figure %" PRIu64 " is not in this world: it was removed, or never added", id.id);
        return NULL;
    }
    return figure;
}

// The skeleton instance of a figure or a character. NULL, with the last error set, if there is none.
static SkeletonInstance *find_instance(const keel_world *world, keel_figure id) {
    SkeletonInstance *instances = world->skeletons->instances.items;
    if (id.id & OF_CHARACTER) {
        const Character *found = characters_find(world->characters, figure_character(id));
        bool ok = found && (found->asset->model || FAIL("the character has no model, so it has no figure"));
        return ok ? &instances[found->fit.instance] : NULL;
    }
    const Figure *figure = figures_find(&world->figures, id);
    return figure ? &instances[figure->instance] : NULL;
}

const SkeletonInstance *world_figure_instance(const keel_world *world, keel_figure figure, uint32_t *place) {
    *place = (uint32_t)figure.id - 1 + (figure.id & OF_CHARACTER ? 0 : characters_end(world->characters));
    return find_instance(world, figure);
}

static Figure *find_standalone_figure(const keel_world *world, keel_figure id) {
    return !(id.id & OF_CHARACTER) || FAIL("this figure is a character's: move, scale or remove the character instead")
               ? figures_find(&world->figures, id)
               : NULL;
}

static bool remove_figure(keel_world *world, Figure *figure) {
    if (!world_strip_figure(world, figure->id)) {
        return false;
    }
    skeletons_release(world->skeletons, figure->instance);
    world->figures.first_free = MIN(world->figures.first_free, (uint32_t)(figure - world->figures.list.items));
    *figure = (Figure){figure->id, .instance = NO_INDEX};
    return true;
}

keel_figure keel_figure_add(keel_world *world, const keel_figure_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_figure){0});
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    if (!definition_read(&def, given, "keel_figure_def")) {
        return (keel_figure){0};
    }
    Figure figure = {.scale = def.scale, .position = def.position, .stretch = def.stretch, .rotation = def.rotation};
    FigureSystem *system = &world->figures;
    while (system->first_free < system->list.count && system->list.items[system->first_free].instance != NO_INDEX) {
        system->first_free++;
    }
    uint32_t slot = system->first_free;
    bool ok = figure_check(&figure) && (def.model || FAIL("model: a figure needs one")) &&
              ARRAY_RESERVE(system->list, slot + 1);
    CharacterAsset *asset = ok ? skeletons_find_asset(world->skeletons, def.model) : NULL;
    figure.instance = asset ? skeletons_acquire(world->skeletons, asset, NO_INDEX) : NO_INDEX;
    if (figure.instance == NO_INDEX) {
        return (keel_figure){0};
    }
    uint64_t earlier = system->list.items[slot].id.id;
    figure.id.id = earlier ? earlier + next_generation : slot + 1;
    system->list.items[slot] = figure;
    system->list.count = MAX(system->list.count, slot + 1);
    if (!world_equip_figure(world, figure.id)) {
        remove_figure(world, &system->list.items[slot]);
        return (keel_figure){0};
    }
    return EXPORTED(world, figure.id);
}

bool keel_figure_remove(keel_world *world, keel_figure figure) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    figure = IMPORTED(world, figure);
    Figure *found = find_standalone_figure(world, figure);
    return found && remove_figure(world, found);
}

static bool update_figure(Figure *figure, Figure changed) {
    bool ok = figure_check(&changed);
    *figure = ok ? changed : *figure;
    return ok;
}

bool keel_figure_set_pose(keel_world *world, keel_figure figure, keel_vec3 position, keel_quat rotation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    figure = IMPORTED(world, figure);
    Figure *found = find_standalone_figure(world, figure);
    return found &&
           update_figure(found, (Figure){figure, found->instance, found->scale, position, found->stretch, rotation});
}

bool keel_figure_set_scale(keel_world *world, keel_figure figure, float scale, keel_vec3 stretch) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    figure = IMPORTED(world, figure);
    Figure *found = find_standalone_figure(world, figure);
    return found &&
           update_figure(found, (Figure){figure, found->instance, scale, found->position, stretch, found->rotation});
}

keel_figure keel_character_figure(const keel_world *world, keel_character character) {
    REFUSE_NULL(world, (keel_figure){0});
    character = IMPORTED(world, character);
    keel_figure figure = character_figure(character);
    return find_instance(world, figure) ? EXPORTED(world, figure) : (keel_figure){0};
}

bool keel_figure_play(keel_world *world, keel_figure figure, keel_layer layer, const keel_clip *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    figure = IMPORTED(world, figure);
    SkeletonInstance *instance = find_instance(world, figure);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    if (!instance || !definition_read(&clip, given, "keel_clip")) {
        return false;
    }
    ClipBakeContext context = skeletons_bake_context(world->skeletons, instance->asset);
    context.stays = figure_character(figure).id != 0;
    return clip_player_play(&instance->clips, context, layer, &clip);
}

bool keel_figure_adjust(keel_world *world, keel_figure figure, keel_layer layer, float speed, float weight) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    figure = IMPORTED(world, figure);
    SkeletonInstance *instance = find_instance(world, figure);
    return instance && clip_player_adjust(&instance->clips, layer, speed, weight);
}

bool keel_figure_stop(keel_world *world, keel_figure figure, keel_layer layer, float blend_time) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    figure = IMPORTED(world, figure);
    SkeletonInstance *instance = find_instance(world, figure);
    return instance && clip_player_stop(&instance->clips, layer, blend_time);
}

bool keel_figure_playing(const keel_world *world, keel_figure figure, keel_layer layer, keel_clip *clip) {
    REFUSE_NULL(world, false);
    figure = IMPORTED(world, figure);
    SkeletonInstance *instance = find_instance(world, figure);
    keel_clip result;
    return instance && clip_player_get(&instance->clips, layer, &result) &&
           definition_write(clip, &result, "keel_clip");
}

uint32_t keel_figure_joint_count(const keel_world *world, keel_figure figure) {
    REFUSE_NULL(world, 0);
    figure = IMPORTED(world, figure);
    const SkeletonInstance *instance = find_instance(world, figure);
    return instance ? instance->asset->model->node_count : 0;
}

static bool bone_range_check(const SkeletonInstance *instance, uint32_t first, uint32_t count) {
    uint64_t end = (uint64_t)first + count;
    return instance && (end <= instance->asset->model->node_count ||
                        FAIL("there is no joint %llu: the model has %u", (unsigned long long)end - 1,
                             instance->asset->model->node_count));
}

const char *keel_figure_joint_name(const keel_world *world, keel_figure figure, uint32_t joint) {
    REFUSE_NULL(world, NULL);
    figure = IMPORTED(world, figure);
    const SkeletonInstance *instance = find_instance(world, figure);
    return bone_range_check(instance, joint, 1) ? instance->asset->model->nodes[joint].name : NULL;
}

bool keel_figure_joint_find(const keel_world *world, keel_figure figure, const char *name, uint32_t *joint) {
    REFUSE_NULL(world, false);
    figure = IMPORTED(world, figure);
    const SkeletonInstance *instance = find_instance(world, figure);
    int32_t node;
    if (!instance || !((name && joint) || FAIL("name and joint: neither may be NULL")) ||
        !(rig_find_bone(instance->asset->model, &instance->asset->rig, name, &node) ||
          model_find_node(instance->asset->model, name, "joint", &node))) { // for its wording of the error
        return false;
    }
    *joint = (uint32_t)node;
    return true;
}

bool keel_figure_joints(keel_world *world, keel_figure figure, uint32_t first, uint32_t count, keel_matrix *matrices) {
    BEGIN_CALL(world, CALL_READS, false);
    figure = IMPORTED(world, figure);
    SkeletonInstance *instance = find_instance(world, figure);
    uint32_t index = instance ? (uint32_t)(instance - world->skeletons->instances.items) : 0;
    const Animator *animator = world->skeletons->animator;
    return bone_range_check(instance, first, count) && (matrices || !count || FAIL("matrices: must not be NULL")) &&
           (instance->is_posed || FAIL("the figure has no pose until the next step")) &&
           buffer_read(world->device, animator_bones(animator),
                       ((size_t)animator_first_bone(animator, index) + first) * sizeof(Affine), matrices,
                       count * sizeof(Affine));
}

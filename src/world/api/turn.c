// The public calls that turn a figure's bones.
#include "animation/instance/bone_turns.h"
#include "def/definitions.h"
#include "world/world_internal.h"

// False, with the last error set, if there is no such figure or bone.
static bool find_bone(const keel_world *world, keel_figure figure, const char *bone, uint32_t *index, uint32_t *node) {
    const SkeletonInstance *instance = world_figure_instance(world, IMPORTED(world, figure), &(uint32_t){0});
    int32_t found = -1;
    if (!instance || !(bone || FAIL("bone: must not be NULL")) ||
        !rig_find_bone(instance->asset->model, &instance->asset->rig, bone, &found)) {
        return false;
    }
    *index = (uint32_t)(instance - world->skeletons->instances.items);
    *node = (uint32_t)found;
    return true;
}

bool keel_figure_turn_bone(keel_world *world, keel_figure figure, const char *bone, const keel_turn *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_turn turn = KEEL_TURN_DEFAULTS;
    uint32_t instance, node;
    return find_bone(world, figure, bone, &instance, &node) && definition_read(&turn, given, "keel_turn") &&
           bone_turns_set(world->skeletons, instance, node, &turn);
}

bool keel_figure_release_bone(keel_world *world, keel_figure figure, const char *bone, float blend_time) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    uint32_t instance, node;
    return find_bone(world, figure, bone, &instance, &node) &&
           bone_turns_release(world->skeletons, instance, node, blend_time);
}

bool keel_figure_get_turn(const keel_world *world, keel_figure figure, const char *bone, keel_turn *turn) {
    REFUSE_NULL(world, false);
    uint32_t instance, node;
    if (!find_bone(world, figure, bone, &instance, &node)) {
        return false;
    }
    keel_turn result = bone_turns_get(world->skeletons, instance, node);
    return definition_write(turn, &result, "keel_turn");
}

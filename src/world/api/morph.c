// The public calls on a figure's morph targets.
#include "animation/instance/morph_holds.h"
#include "world/world_internal.h"

// The figure's skeleton instance. NO_INDEX, with the last error set, if it has none.
static uint32_t instance_of(const keel_world *world, keel_figure figure) {
    const SkeletonInstance *instance = world_figure_instance(world, IMPORTED(world, figure), &(uint32_t){0});
    return instance ? (uint32_t)(instance - world->skeletons->instances.items) : NO_INDEX;
}

static const Model *model_of(const keel_world *world, keel_figure figure) {
    uint32_t instance = instance_of(world, figure);
    return instance == NO_INDEX ? NULL : world->skeletons->instances.items[instance].asset->model;
}

uint32_t keel_figure_morph_count(const keel_world *world, keel_figure figure) {
    REFUSE_NULL(world, 0);
    const Model *model = model_of(world, figure);
    return model ? model->morph_count : 0;
}

const char *keel_figure_morph_name(const keel_world *world, keel_figure figure, uint32_t morph) {
    REFUSE_NULL(world, NULL);
    const Model *model = model_of(world, figure);
    bool exists = model && (morph < model->morph_count ||
                            FAIL("there is no morph %u: the model has %u", morph, model->morph_count));
    return exists ? model->morphs[morph].name : NULL;
}

bool keel_figure_set_morph(keel_world *world, keel_figure figure, const char *name, float weight, float blend_time) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    uint32_t instance = instance_of(world, figure);
    return instance != NO_INDEX &&
           morph_holds_set(world->skeletons, instance, name, (HeldMorph){1, weight}, blend_time);
}

bool keel_figure_release_morph(keel_world *world, keel_figure figure, const char *name, float blend_time) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    uint32_t instance = instance_of(world, figure);
    return instance != NO_INDEX && morph_holds_set(world->skeletons, instance, name, (HeldMorph){0}, blend_time);
}

bool keel_figure_get_morph(keel_world *world, keel_figure figure, const char *name, float *weight) {
    BEGIN_CALL(world, CALL_READS, false);
    REFUSE_NULL(weight, false);
    uint32_t instance = instance_of(world, figure);
    return instance != NO_INDEX && morph_holds_get(world->skeletons, instance, name, weight);
}

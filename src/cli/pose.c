// keel pose: a clip's pose at one time, computed by the kernels.
#include "asset/model/pose.h"
#include "animation/animator.h"
#include "asset/import/load.h"
#include "asset/model/names.h"
#include "cli/arguments.h"
#include "cli/pose_json.h"

#include <math.h>

enum { REST_POSE = -1 };

static void print_pose(const Model *model, const Affine *world_matrices, const float *weights) {
    JsonWriter writer = {.file = stdout};
    float low[3], high[3];
    writer_begin_object(&writer, NULL);
    write_bone_positions(&writer, model, world_matrices);
    write_bounds(&writer, model_morphed_bounds(model, world_matrices, weights, NULL, low, high), low, high);
    writer_end(&writer);
}

static bool pose(const Model *model, const Arguments *arguments) {
    int32_t clip = !arguments->clip && !isnan(arguments->time) && model->clip_count ? 0 : REST_POSE;
    if (arguments->clip && !model_find_clip_or_index(model, arguments->clip, &clip)) {
        return FAIL_IN("%s", arguments->operand);
    }
    // The time is clamped to the clip, since a huge one would lose precision in baking. fmaxf turns NaN into 0.
    float time = clip == REST_POSE ? 0 : fminf(fmaxf(arguments->time, 0), model->clips[clip].duration);
    Affine *world_matrices = NEW(Affine, model->node_count);
    float *weights = world_matrices ? NEW(float, model->morph_count) : NULL;
    Device *device = weights ? device_open(&(DeviceOptions){.choice = arguments->device}) : NULL;
    bool ok =
        device && (animator_pose_clip(device, model, clip, time, world_matrices) || FAIL_IN("%s", arguments->operand));
    if (ok) {
        model_sample_morphs(model, clip, time, weights);
        print_pose(model, world_matrices, weights);
    }
    device_close(device);
    free(weights);
    free(world_matrices);
    return ok;
}

bool command_pose(const Arguments *arguments) {
    Model *model = model_load(arguments->operand);
    bool ok = model && pose(model, arguments);
    model_free(model);
    return ok;
}

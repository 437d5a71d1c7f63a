// Samples a single pose of a clip with the same kernels that play it.
#include "animation/animator.h"
#include "base/error.h"

#include <math.h>

static bool pose_once(Device *device, Animator *animator, float time, Affine *worlds) {
    PoseControl control = pose_control_unset();
    control.slots[0].clips[0] = (SlotClip){.index = 0, .time = time};
    const Placement origin = {.scale = 1, .rotation = {0, 0, 0, 1}};
    Buffer halt = {0}, placements = {0};
    buffer_reserve(device, &halt, sizeof(uint32_t));
    buffer_upload(device, &placements, 0, &origin, sizeof origin);
    animator_write_controls(animator, &control);
    animator_enqueue(animator, &halt, &placements, 0);
    bool ok = buffer_read(device, animator_bones(animator), 0, worlds, animator_bone_count(animator) * sizeof *worlds);
    if (!ok) {
        device_finish(device); // the queued write may still be reading `control`
    }
    buffer_free(&halt);
    buffer_free(&placements);
    return ok;
}

bool animator_pose_clip(Device *device, const Model *model, int32_t clip, float time, Affine *worlds) {
    if (!isfinite(time)) {
        return FAIL("the time must be a finite number of seconds");
    }
    // Bake only the second that contains the time, so that a long clip is no slower.
    const ClipDef part = {.clip = clip, .start = floorf(time), .end = floorf(time) + 1};
    const SkeletonDef def = {.model = model, .clips = &part, .clip_count = 1, .neck = -1, .head = -1};
    Animator *animator = animator_create(device);
    bool ok = animator && animator_add_skeleton(animator, &def) != NO_INDEX &&
              animator_add_instance(animator, 0) != NO_INDEX && pose_once(device, animator, time - part.start, worlds);
    animator_free(animator);
    return ok;
}

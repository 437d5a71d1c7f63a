// A skeleton's clips on the device, and those that a rig asks for.
#include "animation/bake.h"
#include "animation/internal.h"

#include <string.h>

static uint32_t find_clip(const HostSkeleton *skeleton, const ClipDef *def) {
    for (uint32_t i = 0; i < skeleton->defs.count; i++) {
        const ClipDef *known = &skeleton->defs.items[i];
        if (known->clip == def->clip && known->start == def->start && known->end == def->end &&
            known->in_place == def->in_place && known->anchored == def->anchored &&
            known->root_motion == def->root_motion && known->additive == def->additive) {
            return i;
        }
    }
    return NO_INDEX;
}

static bool upload_bake(Animator *animator, const HostSkeleton *skeleton, const Model *model, const ClipDef *def,
                        BakedClip *clip, RootPath *path) {
    const Skeleton *shared = &skeleton->shared;
    const BakeSubject subject = {model, vec3_load(shared->up), vec3_load(shared->forward), skeleton->root};
    Bake bake = {0};
    bool ok = bake_clip(&subject, def, &bake);
    *clip = (BakedClip){.key_count = bake.times.count, .ends_differ = bake.ends_differ, .is_additive = def->additive};
    ok = ok && append_rows(animator, shared, bake.poses.items, clip->key_count, KEY_ROWS, &clip->keys) &&
         table_append(animator->device, &animator->times, bake.times.items, clip->key_count, sizeof(float),
                      &clip->first_time);
    if (ok && bake.path) {
        *path = (RootPath){bake.path, clip->key_count};
        bake.path = NULL;
    }
    bake_free(&bake);
    return ok;
}

bool skeleton_append_clip(Animator *animator, HostSkeleton *skeleton, const Model *model, const ClipDef *def) {
    uint32_t index = skeleton->defs.count, twin = def->root_motion ? NO_INDEX : find_clip(skeleton, def);
    if (!ARRAY_RESERVE(skeleton->defs, index + 1) || !ARRAY_RESERVE(skeleton->clips, index + 1) ||
        !ARRAY_RESERVE(skeleton->paths, index + 1)) {
        return false;
    }
    if (twin != NO_INDEX) {
        skeleton->clips.items[index] = skeleton->clips.items[twin];
    } else if (!upload_bake(animator, skeleton, model, def, &skeleton->clips.items[index],
                            &skeleton->paths.items[index])) {
        return false;
    }
    skeleton->defs.items[index] = *def;
    skeleton->defs.count = skeleton->clips.count = skeleton->paths.count = index + 1;
    return true;
}

bool skeleton_publish(Animator *animator, HostSkeleton *skeleton, uint32_t index) {
    Skeleton *shared = &skeleton->shared;
    // A skeleton's clips lie side by side, so they move to the table's end unless they are there.
    if (shared->first_clip + shared->clip_count == animator->clips.count) {
        animator->clips.count = shared->first_clip;
    }
    if (!table_append(animator->device, &animator->clips, skeleton->clips.items, skeleton->clips.count,
                      sizeof(BakedClip), &shared->first_clip)) {
        return false;
    }
    shared->clip_count = skeleton->clips.count;
    buffer_upload(animator->device, &animator->skeleton_buffer, index * sizeof *shared, shared, sizeof *shared);
    return device_ok(animator->device);
}

uint32_t animator_add_clip(Animator *animator, uint32_t skeleton, const Model *model, const ClipDef *def) {
    HostSkeleton *host = find_skeleton(animator, skeleton);
    if (!host) {
        return NO_INDEX;
    }
    if (model->node_count != host->shared.node_count) {
        error_set("the model has %u nodes, and skeleton %u has %u", model->node_count, skeleton,
                  host->shared.node_count);
        return NO_INDEX;
    }
    uint32_t index = find_clip(host, def);
    if (index == NO_INDEX && skeleton_append_clip(animator, host, model, def) &&
        skeleton_publish(animator, host, skeleton)) {
        index = host->defs.count - 1;
    }
    return index;
}

const RootPaths *animator_root_paths(const Animator *animator, uint32_t skeleton) {
    const HostSkeleton *host = find_skeleton(animator, skeleton);
    return host ? &host->paths : NULL;
}

// `index` is a role, or beyond them for an action.
static ClipDef rig_clip_def(const RigClip *part, uint32_t index) {
    if (part->clip < 0) {
        return (ClipDef){.clip = -1};
    }
    bool is_cycle = (index >= ROLE_WALK && index <= ROLE_RUN) || index == ROLE_CROUCH_WALK ||
                    (index >= ROLE_SWIM && index <= ROLE_SWIM_DOWN);
    // Hips rightly end far from where they lay.
    bool gets_up = index == ROLE_GET_UP_FRONT || index == ROLE_GET_UP_BACK;
    return (ClipDef){part->clip,        part->start,   part->end, is_cycle, !is_cycle && !gets_up,
                     part->root_motion, part->additive};
}

uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig) {
    uint32_t count = ROLE_COUNT + rig->action_count;
    ClipDef *clips = NEW(ClipDef, count);
    if (!clips) {
        return NO_INDEX;
    }
    for (uint32_t i = 0; i < count; i++) {
        clips[i] = rig_clip_def(i < ROLE_COUNT ? &rig->roles[i] : &rig->actions[i - ROLE_COUNT].clip, i);
    }
    SkeletonDef def = {.model = model,
                       .affinity = rig->affinity,
                       .weight = rig->weight,
                       .clips = clips,
                       .clip_count = count,
                       .neck = rig->neck,
                       .head = rig->head,
                       .root = rig->root,
                       .legs = rig->legs,
                       .arms = rig->arms,
                       .leg_count = rig->leg_count,
                       .arm_count = rig->arm_count,
                       .floor = rig->floor,
                       .hidden = rig->hidden};
    memcpy(def.rotation, rig->rotation, sizeof def.rotation);
    uint32_t skeleton = animator_add_skeleton(animator, &def);
    free(clips);
    return skeleton;
}

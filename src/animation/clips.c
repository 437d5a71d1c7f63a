// Bakes a skeleton's clips into the device tables, and builds a skeleton from a rig.
#include "animation/animator_internal.h"
#include "animation/bake/bake.h"

#include <string.h>

static uint32_t find_clip(const HostSkeleton *skeleton, const ClipDef *def) {
    for (uint32_t i = 0; i < skeleton->defs.count; i++) {
        const ClipDef *known = &skeleton->defs.items[i];
        if (known->clip == def->clip && known->start == def->start && known->end == def->end &&
            known->in_place == def->in_place && known->climbs == def->climbs && known->anchored == def->anchored &&
            known->root_motion == def->root_motion && known->additive == def->additive) {
            return i;
        }
    }
    return NO_INDEX;
}

static bool append_times_and_weights(Animator *animator, const BakedKeys *bake, uint32_t *first) {
    size_t count = (size_t)bake->times.count + bake->weights.count;
    float *run = NEW(float, count);
    for (size_t i = 0; run && i < count; i++) {
        run[i] = i < bake->times.count ? bake->times.items[i] : bake->weights.items[i - bake->times.count];
    }
    bool ok = run && table_append(animator->device, &animator->times, run, count, sizeof *run, first);
    free(run);
    return ok;
}

static bool bake_and_upload(Animator *animator, const HostSkeleton *skeleton, const Model *model, const ClipDef *def,
                            BakedClip *clip, RootMotionTrack *path) {
    const Skeleton *shared = &skeleton->shared;
    const BakeTarget target = {model, vec3_load(shared->up), vec3_load(shared->forward), skeleton->root};
    BakedKeys bake = {0};
    bool ok = bake_clip(&target, def, &bake);
    *clip = (BakedClip){.key_count = bake.times.count, .ends_differ = bake.ends_differ, .is_additive = def->additive};
    ok = ok && append_rows(animator, shared, bake.poses.items, clip->key_count, KEY_ROWS, &clip->keys) &&
         append_times_and_weights(animator, &bake, &clip->first_time);
    if (ok && bake.path) {
        *path = (RootMotionTrack){bake.path, clip->key_count};
        bake.path = NULL;
    }
    bake_free(&bake);
    return ok;
}

bool skeleton_append_clip(Animator *animator, HostSkeleton *skeleton, const Model *model, const ClipDef *def) {
    uint32_t index = skeleton->defs.count, duplicate = def->root_motion ? NO_INDEX : find_clip(skeleton, def);
    if (!ARRAY_RESERVE(skeleton->defs, index + 1) || !ARRAY_RESERVE(skeleton->clips, index + 1) ||
        !ARRAY_RESERVE(skeleton->paths, index + 1)) {
        return false;
    }
    if (duplicate != NO_INDEX) {
        skeleton->clips.items[index] = skeleton->clips.items[duplicate];
    } else if (!bake_and_upload(animator, skeleton, model, def, &skeleton->clips.items[index],
                                &skeleton->paths.items[index])) {
        return false;
    }
    skeleton->defs.items[index] = *def;
    skeleton->defs.count = skeleton->clips.count = skeleton->paths.count = index + 1;
    return true;
}

bool skeleton_publish(Animator *animator, HostSkeleton *skeleton, uint32_t index) {
    Skeleton *shared = &skeleton->shared;
    // A skeleton's clips must be contiguous, so the whole list is placed again.
    range_pool_give(&animator->clips.spare, shared->first_clip, shared->clip_count);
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
    if (!host ||
        !(model->node_count == host->shared.node_count || FAIL("the model has %u nodes, and skeleton %u has %u",
                                                               model->node_count, skeleton, host->shared.node_count))) {
        return NO_INDEX;
    }
    uint32_t index = find_clip(host, def);
    if (index == NO_INDEX && skeleton_append_clip(animator, host, model, def) &&
        skeleton_publish(animator, host, skeleton)) {
        index = host->defs.count - 1;
    }
    return index;
}

uint32_t animator_find_clip(const Animator *animator, uint32_t skeleton, const ClipDef *def) {
    return find_clip(animator->skeletons.items[skeleton], def);
}

static void give_back_rows(Animator *animator, const HostSkeleton *skeleton, const BakedClip *clip) {
    range_pool_give(&animator->baked.spare, clip->keys, clip->key_count * KEY_ROWS * skeleton->shared.group_count);
    range_pool_give(&animator->times.spare, clip->first_time, clip->key_count * (1 + skeleton->morph_count));
}

void skeleton_drop_clips(Animator *animator, HostSkeleton *skeleton, uint32_t count) {
    for (uint32_t i = count; i < skeleton->clips.count; i++) {
        const BakedClip *clip = &skeleton->clips.items[i], *first_sharer = skeleton->clips.items;
        while (first_sharer->keys != clip->keys) {
            first_sharer++;
        }
        if (first_sharer == clip) {
            give_back_rows(animator, skeleton, clip);
        }
        free(skeleton->paths.items[i].keys);
        skeleton->paths.items[i] = (RootMotionTrack){0};
    }
    skeleton->defs.count = skeleton->clips.count = skeleton->paths.count = count;
}

void animator_truncate_clips(Animator *animator, uint32_t skeleton, uint32_t count) {
    skeleton_drop_clips(animator, animator->skeletons.items[skeleton], count);
    skeleton_publish(animator, animator->skeletons.items[skeleton], skeleton);
}

bool animator_replace_clip(Animator *animator, uint32_t skeleton, uint32_t index, const Model *model,
                           const ClipDef *def) {
    HostSkeleton *host = animator->skeletons.items[skeleton];
    BakedClip clip, old = host->clips.items[index];
    RootMotionTrack path = {0};
    if (!bake_and_upload(animator, host, model, def, &clip, &path)) {
        return false;
    }
    give_back_rows(animator, host, &old);
    free(host->paths.items[index].keys);
    host->paths.items[index] = path;
    host->clips.items[index] = clip;
    host->defs.items[index] = *def;
    return skeleton_publish(animator, host, skeleton);
}

const RootMotionTracks *animator_root_tracks(const Animator *animator, uint32_t skeleton) {
    const HostSkeleton *host = find_skeleton(animator, skeleton);
    return host ? &host->paths : NULL;
}

// `index` is a RigRole, or ROLE_COUNT plus the index of a custom action.
static ClipDef rig_clip_def(const RigClip *part, uint32_t index) {
    if (part->clip < 0) {
        return (ClipDef){.clip = -1};
    }
    bool is_cycle = (index >= ROLE_WALK && index <= ROLE_RUN) || index == ROLE_CROUCH_WALK ||
                    rig_is_directional_role(index) || (index >= ROLE_SWIM && index <= ROLE_SWIM_DOWN);
    // A get-up clip keeps its travel: the hips really do end far from where they lay.
    bool gets_up = index == ROLE_GET_UP_FRONT || index == ROLE_GET_UP_BACK;
    ClipDef def = {part->clip, part->start, part->end, .root_motion = part->root_motion, .additive = part->additive};
    def.in_place = is_cycle;
    def.anchored = !is_cycle && !gets_up;
    return def;
}

uint32_t animator_add_rig(Animator *animator, const Model *model, const Rig *rig) {
    uint32_t count = ROLE_COUNT + rig->action_count;
    ClipDef *clips = NEW(ClipDef, count);
    if (!clips) {
        return NO_INDEX;
    }
    for (uint32_t i = 0; i < count; i++) {
        clips[i] = rig_clip_def(i < ROLE_COUNT ? &rig->roles[i] : &rig->actions[i - ROLE_COUNT].clip, i);
        const RigAction *own = i < ROLE_COUNT ? NULL : &rig->actions[i - ROLE_COUNT];
        if (own && own->kind >= KIND_IDLE_STATE && own->clip.loops) {
            clips[i].in_place = true, clips[i].anchored = false;
            clips[i].climbs = own->along == ALONG_UP && !own->clip.root_motion;
        }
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
                       .height = rig->height,
                       .hidden = rig->hidden,
                       .has_springs = true};
    memcpy(def.rotation, rig->rotation, sizeof def.rotation);
    uint32_t skeleton = animator_add_skeleton(animator, &def);
    free(clips);
    return skeleton;
}

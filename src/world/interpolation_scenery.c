// Places props, lights and the camera between two snapshots.
#include "animation/affine.h"
#include "asset/model/pose.h"
#include "physics/pose.h"
#include "world/interpolation.h"

#include <string.h>

Affine affine_from_pose(Pose pose) {
    Transform transform = TRANSFORM_IDENTITY;
    memcpy(transform.translation, pose.position, sizeof transform.translation);
    memcpy(transform.rotation, pose.rotation, sizeof transform.rotation);
    return affine_from_transform(&transform);
}

Pose rigid_pose_of(const Affine *matrix) {
    mat3s axes;
    axes.col[0] = glms_vec3_normalize(affine_column(matrix, 0));
    axes.col[2] = glms_vec3_crossn(axes.col[0], affine_column(matrix, 1));
    axes.col[1] = glms_vec3_cross(axes.col[2], axes.col[0]);
    return pose_from_parts(affine_origin(matrix), 0, glms_quat_normalize(glms_mat3_quat(axes)));
}

static Affine parent_frame(const InterpolatedSnapshot *interpolated, SnapshotParent parent) {
    if (parent.character) {
        Affine bone = interpolated_bone(interpolated, parent.character - 1, parent.bone);
        return parent.is_rigid ? affine_from_pose(rigid_pose_of(&bone)) : bone;
    }
    return parent.body ? affine_from_pose(interpolated_body_pose(interpolated, parent.body)) : AFFINE_IDENTITY;
}

static bool is_same_parent(SnapshotParent a, SnapshotParent b) {
    return a.body == b.body && a.character == b.character && a.bone == b.bone && a.is_rigid == b.is_rigid;
}

static keel_vec3 blend_vectors(const InterpolatedSnapshot *interpolated, keel_vec3 from, keel_vec3 to) {
    return keel_vec3_load(glms_vec3_lerpc(vec3_from_keel(from), vec3_from_keel(to), interpolated->blend).raw);
}

static keel_vec3 point_in(const Affine *frame, keel_vec3 point) {
    vec3s placed = vec3_from_keel(point);
    affine_apply(frame, placed.raw, placed.raw);
    return keel_vec3_load(placed.raw);
}

static keel_vec3 direction_in(const Affine *frame, keel_vec3 direction) {
    return keel_vec3_load(glms_vec3_normalize(glms_mat3_mulv(affine_linear(frame), vec3_from_keel(direction))).raw);
}

static int compare_props(const void *id, const void *prop) {
    return COMPARE((uint32_t) * (const uint64_t *)id, (uint32_t)((const SnapshotProp *)prop)->id);
}

// The same prop in the previous snapshot, or NULL.
static const SnapshotProp *earlier_prop(const InterpolatedSnapshot *interpolated, const SnapshotProp *now) {
    const Snapshot *previous = interpolated->previous;
    const SnapshotProp *before =
        previous != interpolated->current && previous->prop_count
            ? bsearch(&now->id, previous->props, previous->prop_count, sizeof *now, compare_props)
            : NULL;
    return before && before->id == now->id ? before : NULL;
}

float interpolated_prop_morph(const InterpolatedSnapshot *interpolated, uint32_t index, uint32_t morph) {
    const SnapshotProp *now = &interpolated->current->props[index], *before = earlier_prop(interpolated, now);
    float weight = variant_morph_weight(now->variant, morph);
    return before && before->variant->model == now->variant->model
               ? glm_lerpc(variant_morph_weight(before->variant, morph), weight, interpolated->blend)
               : weight;
}

bool interpolated_prop(const InterpolatedSnapshot *interpolated, uint32_t index, Affine *placed) {
    const SnapshotProp *now = &interpolated->current->props[index], *before = earlier_prop(interpolated, now);
    *placed = now->transform;
    if (before && is_same_parent(before->parent, now->parent)) {
        *placed = interpolated_affine(interpolated, &before->transform, &now->transform);
    }
    if (now->parent.body || now->parent.character) {
        Affine frame = parent_frame(interpolated, now->parent);
        *placed = affine_multiply(&frame, placed);
    }
    // The spring arm hides the player by taking its model away, and what it holds goes with it.
    return (!now->parent.character || interpolated->current->characters[now->parent.character - 1].model) &&
           isfinite(glms_vec3_norm2(affine_origin(placed)));
}

Bounds prop_bounds(const SnapshotProp *prop, const Affine *placed) {
    vec3s low = vec3_load(prop->variant->low), high = vec3_load(prop->variant->high);
    vec3s center = glms_vec3_center(low, high), extent = glms_vec3_zero();
    affine_apply(placed, center.raw, center.raw);
    for (int axis = 0; axis < 3; axis++) {
        extent =
            glms_vec3_muladds(glms_vec3_abs(affine_column(placed, axis)), (high.raw[axis] - low.raw[axis]) / 2, extent);
    }
    return (Bounds){glms_vec3_sub(center, extent), glms_vec3_add(center, extent)};
}

// From -1 to 1. Three unrelated frequencies never visibly repeat, and the phase keeps neighbours out of step.
static float flame(double time, uint64_t id) {
    double phase = (double)((id * UINT64_C(0x9e3779b97f4a7c15)) >> 48);
    return (float)(0.5 * sin(7.3 * time + phase) + 0.3 * sin(12.9 * time + 2 * phase) +
                   0.2 * sin(23.7 * time + 3 * phase));
}

SnapshotLight interpolated_light(const InterpolatedSnapshot *interpolated, uint32_t index) {
    SnapshotLight light = interpolated->current->lights[index];
    const SnapshotLight *before =
        index < interpolated->previous->light_count ? &interpolated->previous->lights[index] : NULL;
    if (before && before->id == light.id && is_same_parent(before->parent, light.parent)) {
        light.position = blend_vectors(interpolated, before->position, light.position);
        keel_vec3 between = blend_vectors(interpolated, before->direction, light.direction);
        light.direction = glms_vec3_norm2(vec3_from_keel(between)) > 0.01F ? between : light.direction;
    }
    Affine frame = parent_frame(interpolated, light.parent);
    light.position = point_in(&frame, light.position);
    light.direction = direction_in(&frame, light.direction);
    light.intensity *= light.flicker > 0 ? 1 + light.flicker * flame(interpolated_time(interpolated), light.id) : 1;
    if (!isfinite(glms_vec3_norm2(vec3_from_keel(light.position)))) {
        light.position = (keel_vec3){0};
        light.intensity = 0;
    }
    light.parent = (SnapshotParent){0};
    return light;
}

// A move of more than this in one tick is a cut, in m.
static const float LONGEST_CAMERA_STEP = 2;

keel_camera interpolated_camera(const InterpolatedSnapshot *interpolated) {
    const SnapshotCamera *before = &interpolated->previous->camera, *now = &interpolated->current->camera;
    const keel_camera *from = &before->settings;
    keel_camera camera = now->settings.size ? now->settings : KEEL_CAMERA_DEFAULTS;
    if (from->placed && camera.placed && is_same_parent(before->parent, now->parent) &&
        glms_vec3_distance(vec3_from_keel(from->position), vec3_from_keel(camera.position)) <= LONGEST_CAMERA_STEP) {
        camera.position = blend_vectors(interpolated, from->position, camera.position);
        camera.look_at = blend_vectors(interpolated, from->look_at, camera.look_at);
        camera.up = blend_vectors(interpolated, from->up, camera.up);
    }
    if (from->fov > 0 && camera.fov > 0) {
        camera.fov = glm_lerpc(from->fov, camera.fov, interpolated->blend);
    }
    if (from->orthographic > 0 && camera.orthographic > 0) {
        camera.orthographic = glm_lerpc(from->orthographic, camera.orthographic, interpolated->blend);
    }
    Affine frame = parent_frame(interpolated, now->parent);
    camera.position = point_in(&frame, camera.position);
    camera.look_at = point_in(&frame, camera.look_at);
    camera.up = direction_in(&frame, camera.up);
    return camera;
}

#include "tests/bench/quality.h"

#include "base/memory.h"
#include "base/vector.h"

#include <stdio.h>

// An upright box, which reaches under any walls.
static bool is_over_floor(const float *size, vec3s offset) {
    return offset.y >= size[1] / 2 && fabsf(offset.x) <= size[0] / 2 && fabsf(offset.z) <= size[2] / 2;
}

static bool is_over_height_field(const SceneShape *field, vec3s offset) {
    float last_column = (float)field->columns - 1, last_row = (float)field->rows - 1;
    float column = offset.x / field->spacing[0] + last_column / 2, row = offset.z / field->spacing[1] + last_row / 2;
    if (column < 0 || column >= last_column || row < 0 || row >= last_row) {
        return false;
    }
    const float *near = field->heights + (size_t)row * field->columns + (size_t)column, *far = near + field->columns;
    return offset.y >= fminf(fminf(near[0], near[1]), fminf(far[0], far[1]));
}

static bool is_over_chain(const SceneShape *chain, vec3s offset) {
    for (uint32_t i = 1; i < chain->point_count; i++) {
        keel_vec3 from = chain->points[i - 1], to = chain->points[i];
        if ((offset.x - from.x) * (offset.x - to.x) <= 0) {
            return offset.y >= fminf(from.y, to.y);
        }
    }
    return false;
}

// A drum turns about z, and its outermost parts are its staves and its ends.
static bool is_in_drum(const SceneShape *drum, vec3s offset) {
    float radius = 0, half_depth = 0;
    for (const keel_part *part = drum->parts; part < drum->parts + drum->part_count; part++) {
        radius = fmaxf(radius, hypotf(part->position.x, part->position.y));
        half_depth = fmaxf(half_depth, fabsf(part->position.z));
    }
    return hypotf(offset.x, offset.y) <= radius && fabsf(offset.z) <= half_depth;
}

static bool is_held(const Scene *scene, vec3s position) {
    const keel_body_def *holder = &scene->bodies[0];
    vec3s offset = glms_vec3_sub(position, vec3_from_keel(holder->position));
    if (holder->shape.kind != SCENE_SHAPE_SOURCE) {
        return is_over_floor(holder->shape.size, offset);
    }
    const SceneShape *shape = &scene->shapes[holder->shape.geometry];
    return shape->kind == SCENE_HEIGHT_FIELD ? is_over_height_field(shape, offset)
           : shape->kind == SCENE_CHAIN      ? is_over_chain(shape, offset)
                                             : is_in_drum(shape, offset);
}

static versors as_versor(keel_quat q) {
    return (versors){{q.x, q.y, q.z, q.w}};
}

// Where a point is now that started at `start`, fixed to the body.
static bool follow_point(Engine *engine, const Scene *scene, uint32_t body, keel_vec3 start, vec3s *point) {
    *point = vec3_from_keel(start);
    if (body == SCENE_NO_BODY) {
        return true;
    }
    keel_vec3 position;
    keel_quat rotation;
    if (!engine_pose(engine, body, &position, &rotation)) {
        return false;
    }
    const keel_body_def *def = &scene->bodies[body];
    versors turn = glms_quat_mul(as_versor(rotation), glms_quat_conjugate(as_versor(def->rotation)));
    vec3s arm = glms_quat_rotatev(turn, glms_vec3_sub(*point, vec3_from_keel(def->position)));
    *point = glms_vec3_add(vec3_from_keel(position), arm);
    if (!isfinite(glms_vec3_norm(*point))) {
        fprintf(stderr, "bodies[%u] has no finite pose\n", body);
        return false;
    }
    return true;
}

bool quality_sample_joints(Engine *engine, const Scene *scene, Quality *quality) {
    for (const SceneJoint *joint = scene->joints; joint < scene->joints + scene->joint_count; joint++) {
        vec3s on_a, on_b;
        if (!follow_point(engine, scene, joint->bodies[0], joint->def.anchor, &on_a) ||
            !follow_point(engine, scene, joint->bodies[1], joint->def.anchor, &on_b)) {
            return false;
        }
        float gap = glms_vec3_distance(on_a, on_b);
        quality->widest_gap = MAX(quality->widest_gap, gap);
        quality->gap_sum += gap;
        quality->gap_count++;
    }
    return true;
}

bool quality_measure_bodies(Engine *engine, const Scene *scene, Quality *quality) {
    for (uint32_t i = 0; i < scene->body_count; i++) {
        keel_vec3 start = scene->bodies[i].position;
        vec3s end;
        if (scene->bodies[i].type != KEEL_DYNAMIC) {
            continue;
        }
        if (!follow_point(engine, scene, i, start, &end)) {
            return false;
        }
        quality->furthest_moved = MAX(quality->furthest_moved, glms_vec3_distance(end, vec3_from_keel(start)));
        quality->lost += !is_held(scene, end);
    }
    return true;
}

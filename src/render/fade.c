#include "render/fade.h"

static const float FADED_OPACITY = 0.16f, LEAST_OPACITY = 0.02f;
static const float LOWEST_LINE = 0.3f, LINE_GAP = 0.3f, SHORT_BY = 0.25f, MARGIN = 0.15f; // in the player's heights

SightLines sight_lines_make(const InterpolatedSnapshot *interpolated, const View *view) {
    SightLines sight = {.eye = glms_vec3(view->uniforms.eye), .near = fminf(0.36f * view->focus_distance, 2)};
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    if (!player) {
        return sight;
    }
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, (uint32_t)interpolated->current->player));
    sight.margin = MARGIN * player->height;
    sight.spread = LINE_GAP * character_height(player);
    for (; sight.line_count < SIGHT_LINE_COUNT; sight.line_count++) {
        float rise = LOWEST_LINE * character_height(player) + (float)sight.line_count * sight.spread;
        vec3s aim = glms_vec3_muladds(character_up(player), rise, feet);
        vec3s back = glms_vec3_normalize(glms_vec3_sub(sight.eye, aim));
        sight.ends[sight.line_count] = glms_vec3_muladds(back, SHORT_BY * player->height, aim);
    }
    return sight;
}

// The point is in the shape's frame. A hull is treated as its bounding box.
static float distance_to(const SnapshotShape *shape, vec3s point) {
    vec3s outside = glms_vec3_sub(glms_vec3_abs(point), vec3_load(shape->half_size));
    return glms_vec3_norm(glms_vec3_maxv(outside, glms_vec3_zero())) - shape->radius;
}

// Ternary search: along a line, the distance to a convex shape has one minimum.
static float distance_to_segment(const SnapshotShape *shape, vec3s from, vec3s to) {
    for (int iteration = 0; iteration < 16; iteration++) {
        vec3s first = glms_vec3_lerp(from, to, 1.f / 3), second = glms_vec3_lerp(from, to, 2.f / 3);
        if (distance_to(shape, first) < distance_to(shape, second)) {
            to = second;
        } else {
            from = first;
        }
    }
    return distance_to(shape, from);
}

float fade_opacity(const SightLines *sight, const InterpolatedSnapshot *interpolated, uint32_t index) {
    const SnapshotShape *shape = &interpolated->current->shapes[index];
    if (shape->body_type != KEEL_DYNAMIC || snapshot_is_flat(interpolated->current)) {
        return 1;
    }
    // Early out for nearly all shapes, by the body's position at the latest tick, with a margin for interpolation.
    const Pose *body = &interpolated->current->poses[shape->body];
    float radius =
        glms_vec3_norm(vec3_load(shape->half_size)) + shape->radius + glms_vec3_norm(vec3_load(shape->offset.position));
    vec3s far_end = sight->line_count ? sight->ends[1] : sight->eye;
    if (glms_vec3_norm(out_of_segment(sight->eye, far_end, vec3_load(body->position))) >
        radius + sight->near + sight->spread + sight->margin) {
        return 1;
    }
    Pose pose = interpolated_shape_pose(interpolated, index);
    vec3s eye = local_point(&pose, sight->eye);
    float clear = 1;
    for (uint32_t i = 0; i < sight->line_count; i++) {
        clear = fminf(clear, glm_smoothstep(0, sight->margin,
                                            distance_to_segment(shape, eye, local_point(&pose, sight->ends[i]))));
    }
    float opacity = clear < 1 ? glm_lerp(FADED_OPACITY, 1, clear) : 1;
    opacity *= glm_smoothstep(0.45f * sight->near, sight->near, distance_to(shape, eye));
    return opacity > LEAST_OPACITY ? opacity : 0;
}

#include "camera/camera.h"

#include "base/vector.h"

#include <string.h>

static const float FIELD_OF_VIEW = 0.87f;
static const float START_PITCH = 0.26f, MIN_PITCH = -0.9f, MAX_PITCH = 1.45f;
static const float OVERVIEW_YAW = 0.4f, OVERVIEW_PITCH = 0.4f;                    // on the sunny side
static const float FOCUS_HEIGHT = 0.75f, START_DISTANCE = 3;                      // in the player's heights
static const float MIN_DISTANCE = 1, MAX_DISTANCE = 2000, FLOOR_CLEARANCE = 0.2f; // m
static const float RADIANS_PER_POINT = 0.005f, TURN_SPEED = 2.2f, ZOOM_PER_NOTCH = 0.88f;
static const float TILT_SPEED = 1.3f, ZOOM_SPEED = 9; // radians, and wheel notches, a second
// In player heights. An eye that avoids walls needs a close near plane, which costs depth precision in the distance.
static const float MAX_ARM_LENGTH = 50;
// Exponential damping rates, in 1/s. Height is damped more slowly, so that a jump does not jolt the picture.
static const float FOLLOW_RATE = 12, RISE_RATE = 6, ZOOM_RATE = 12, RECENTER_RATE = 10, UP_RATE = 6;

static const float SIDE_FIELD_OF_VIEW = 0.36f, SIDE_PITCH = 0.17f;
static const float SIDE_FOCUS_HEIGHT = 0.85f, SIDE_DISTANCE = 14; // in the player's heights

static versors up_rotation_of(const Camera *camera) {
    return glms_quat_normalize(quat_load(camera->up_rotation));
}

// Rotates a vector out of the frame in which the camera's up is +y.
static keel_vec3 to_world(const Camera *camera, float x, float y, float z) {
    return keel_vec3_load(glms_quat_rotatev(up_rotation_of(camera), (vec3s){{x, y, z}}).raw);
}

// Turns the camera's up by a fraction of the shortest arc, so that walking over a pole never spins the picture. If the
// new up is exactly opposite, it rolls about the view direction.
static void turn_up_towards(Camera *camera, vec3s up, float fraction) {
    vec3s from = vec3_from_keel(to_world(camera, 0, 1, 0)), axis = glms_vec3_cross(from, up);
    float sine = glms_vec3_norm(axis), angle = atan2f(sine, glms_vec3_dot(from, up));
    axis = sine > 1e-5f ? axis : vec3_from_keel(to_world(camera, sinf(camera->yaw), 0, cosf(camera->yaw)));
    versors up_rotation = glms_quat_mul(glms_quatv(fraction * angle, axis), up_rotation_of(camera));
    memcpy(camera->up_rotation, up_rotation.raw, sizeof camera->up_rotation);
}

// The yaw that looks where the player faces. A heading is measured about the player's up, from +z rotated by the
// shortest arc from +y to that up.
static float yaw_behind(const Camera *camera, const SnapshotCharacter *player) {
    Camera level = {0};
    turn_up_towards(&level, character_up(player), 1);
    vec3s facing = vec3_from_keel(to_world(&level, sinf(player->state.heading), 0, cosf(player->state.heading)));
    facing = glms_quat_rotatev(glms_quat_conjugate(up_rotation_of(camera)), facing);
    return atan2f(facing.x, facing.z);
}

typedef struct SceneExtent {
    Bounds moving, fixed;
    float ground; // the lowest top of anything fixed
} SceneExtent;

static void extend(SceneExtent *extent, Bounds bounds, bool is_fixed) {
    Bounds *group = is_fixed ? &extent->fixed : &extent->moving;
    *group = bounds_join(*group, bounds);
    extent->ground = is_fixed ? fminf(extent->ground, bounds.high.y) : extent->ground;
}

static SceneExtent measure_scene(const Snapshot *whole) {
    const Bounds empty = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    SceneExtent extent = {empty, empty, INFINITY};
    for (uint32_t section = 0; section < snapshot_section_count(whole); section++) {
        const Snapshot *snapshot = snapshot_section(whole, section);
        InterpolatedSnapshot interpolated = interpolated_at(snapshot);
        for (uint32_t i = 0; i < snapshot->shape_count; i++) {
            if (snapshot_shape_is_drawn(snapshot, i)) {
                extend(&extent, snapshot_shape_bounds(snapshot, i), snapshot->shapes[i].body_type == KEEL_STATIC);
            }
        }
        for (uint32_t i = 0; i < snapshot->prop_count; i++) {
            Affine placed;
            if (interpolated_prop(&interpolated, i, &placed)) {
                extend(&extent, prop_bounds(&snapshot->props[i], &placed), section > 0);
            }
        }
    }
    return extent;
}

// The AABB of everything that can move, extended down to the ground; if nothing can, that of the rest.
static Bounds scene_bounds(const Snapshot *snapshot) {
    SceneExtent extent = measure_scene(snapshot);
    Bounds moving = extent.moving, fixed = extent.fixed;
    for (uint32_t i = 0; i < snapshot->character_count; i++) {
        vec3s feet = vec3_from_keel(snapshot->characters[i].state.position);
        moving = bounds_join(moving, (Bounds){feet, {{feet.x, feet.y + snapshot->characters[i].height, feet.z}}});
    }
    if (moving.low.y <= moving.high.y) {
        moving.low.y = fminf(moving.low.y, extent.ground);
        return moving;
    }
    return fixed.low.y <= fixed.high.y ? fixed : (Bounds){{{-1, 0, -1}}, {{1, 2, 1}}};
}

// The distance at which every corner of the bounds fits in a 4:3 picture, with a margin.
static float distance_to_fit(const Camera *camera, Bounds bounds) {
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s right = vec3_from_keel(camera_right(camera));
    vec3s up = glms_vec3_cross(right, ahead);
    vec3s half = glms_vec3_scale(glms_vec3_sub(bounds.high, bounds.low), 0.5f);
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner = {{i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z}};
        float off_center = fmaxf(0.75f * fabsf(glms_vec3_dot(corner, right)), fabsf(glms_vec3_dot(corner, up)));
        distance = fmaxf(distance, off_center / tanf(camera->field_of_view / 2) - glms_vec3_dot(corner, ahead));
    }
    return glm_clamp(distance + 2 * MIN_DISTANCE, MIN_DISTANCE, MAX_DISTANCE);
}

static Camera frame_scene(Camera camera, const Snapshot *snapshot) {
    Bounds bounds = scene_bounds(snapshot);
    if (camera.is_side) {
        bounds.low = (vec3s){{bounds.low.x, bounds.low.y - 1, SLAB_FRONT}};
        bounds.high = (vec3s){{bounds.high.x, bounds.high.y + 1, SLAB_FRONT}};
    }
    camera.focus = keel_vec3_load(glms_vec3_center(bounds.low, bounds.high).raw);
    camera.floor = bounds.low.y;
    camera.distance = distance_to_fit(&camera, bounds);
    return camera;
}

// A side view keeps its height when the player crouches, since it shows the whole level.
static void aim_at_player(Camera *camera, const InterpolatedSnapshot *interpolated) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, (uint32_t)interpolated->current->player));
    vec3s up = character_up(player);
    float height = camera->is_side ? SIDE_FOCUS_HEIGHT * player->height : FOCUS_HEIGHT * character_height(player);
    camera->target = keel_vec3_load(glms_vec3_muladds(up, height, feet).raw);
    camera->floor = up.y > 0.99f ? feet.y : -INFINITY;
    camera->carried_turn = interpolated_carried_turn(interpolated, (uint32_t)interpolated->current->player);
}

// With no easing, for a start or a teleport.
static void cut_to_player(Camera *camera, const InterpolatedSnapshot *interpolated) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    if (!camera->is_side) {
        turn_up_towards(camera, character_up(player), 1);
    }
    aim_at_player(camera, interpolated);
    camera->focus = camera->target;
    camera->teleports = player->state.teleports;
    camera->follows = true;
    camera->arm = (SpringArmState){0};
}

static Camera frame_player(Camera camera, const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    cut_to_player(&camera, &interpolated);
    camera.yaw = camera.is_side ? camera.yaw : yaw_behind(&camera, player);
    camera.distance = fmaxf((camera.is_side ? SIDE_DISTANCE : START_DISTANCE) * player->height, MIN_DISTANCE);
    return camera;
}

static void take_lens(Camera *camera, const keel_camera *settings) {
    if (settings->fov > 0 || camera->has_lens) {
        camera->field_of_view = settings->fov > 0 ? settings->fov
                                : camera->is_side ? SIDE_FIELD_OF_VIEW
                                                  : FIELD_OF_VIEW;
    }
    camera->has_lens = settings->fov > 0;
    camera->orthographic = settings->orthographic;
    camera->near_plane = settings->near_plane;
    camera->far_plane = settings->far_plane;
}

// Looking straight along its up, it turns so that +x is on the right.
static Camera placed_camera(const keel_camera *settings, bool is_side) {
    vec3s ahead = glms_vec3_sub(vec3_from_keel(settings->look_at), vec3_from_keel(settings->position));
    float distance = glms_vec3_norm(ahead);
    Camera camera = {.focus = settings->look_at,
                     .yaw = GLM_PIf,
                     .distance = distance,
                     .wanted_distance = distance,
                     .floor = -INFINITY,
                     .target = settings->look_at,
                     .is_side = is_side,
                     .is_placed = true,
                     .has_lens = true};
    take_lens(&camera, settings);
    turn_up_towards(&camera, glms_vec3_normalize(vec3_from_keel(settings->up)), 1);
    ahead = glms_quat_rotatev(glms_quat_conjugate(up_rotation_of(&camera)), ahead);
    float level = hypotf(ahead.x, ahead.z);
    camera.yaw = level > 1e-5F * distance ? atan2f(ahead.x, ahead.z) : camera.yaw;
    camera.pitch = atan2f(-ahead.y, level);
    return camera;
}

// A parent that has been lost, far outside the world, gives no place.
static bool is_placed(const keel_camera *settings) {
    return settings->placed &&
           isfinite(glms_vec3_distance(vec3_from_keel(settings->position), vec3_from_keel(settings->look_at)));
}

static Camera start_following(const Snapshot *snapshot, const keel_camera *settings) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    Camera camera = {.yaw = player ? 0 : OVERVIEW_YAW,
                     .pitch = player ? START_PITCH : OVERVIEW_PITCH,
                     .field_of_view = FIELD_OF_VIEW};
    if (snapshot_is_flat(snapshot)) {
        camera = (Camera){.yaw = GLM_PIf, .pitch = SIDE_PITCH, .field_of_view = SIDE_FIELD_OF_VIEW, .is_side = true};
    }
    take_lens(&camera, settings);
    camera = player ? frame_player(camera, snapshot) : frame_scene(camera, snapshot);
    const keel_pixel_camera *pixel = &snapshot->sprites.camera;
    if (pixel->size) {
        camera.focus = player ? camera.focus : pixel->position;
        camera.distance = pixel->height / (2 * tanf(camera.field_of_view / 2));
    }
    camera.wanted_distance = camera.distance;
    camera.target = camera.focus;
    return camera;
}

Camera camera_start(const Snapshot *snapshot) {
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    keel_camera settings = interpolated_camera(&interpolated);
    return is_placed(&settings) ? placed_camera(&settings, snapshot_is_flat(snapshot))
                                : start_following(snapshot, &settings);
}

// Solves x' = rate * (target - x) for a target that moves steadily from `from` to `to`. Easing towards `to` alone
// would trail by an amount that depends on the frame's length, so uneven frames would shake the player.
static float damp(float x, float from, float to, float rate, float seconds) {
    float closed = -expm1f(-rate * seconds);
    return x + (from - x) * closed + (to - from) * (1 - closed / (rate * seconds));
}

static void follow_target(Camera *camera, keel_vec3 from, float seconds) {
    vec3s focus = vec3_from_keel(camera->focus), start = vec3_from_keel(from), end = vec3_from_keel(camera->target);
    vec3s up = vec3_from_keel(to_world(camera, 0, 1, 0)), fast, slow;
    for (int i = 0; i < 3; i++) {
        fast.raw[i] = damp(focus.raw[i], start.raw[i], end.raw[i], FOLLOW_RATE, seconds);
        slow.raw[i] = damp(focus.raw[i], start.raw[i], end.raw[i], RISE_RATE, seconds);
    }
    focus = glms_vec3_muladds(up, glms_vec3_dot(glms_vec3_sub(slow, fast), up), fast);
    // However fast the fall, the player stays in the picture.
    float lag = glms_vec3_distance(focus, end), max_lag = 0.3f * camera->field_of_view * camera->distance;
    focus = camera->follows && lag > max_lag ? glms_vec3_lerp(end, focus, max_lag / lag) : focus;
    camera->focus = keel_vec3_load(focus.raw);
}

static void orbit(Camera *camera, const Controls *controls, float seconds) {
    float turn = controls->drag[0] * RADIANS_PER_POINT + controls->turn * TURN_SPEED * seconds;
    float tilt = controls->drag[1] * RADIANS_PER_POINT + controls->tilt * TILT_SPEED * seconds;
    float recentered = turn == 0 ? -expm1f(-RECENTER_RATE * seconds) * camera->recenter_yaw : 0;
    camera->recenter_yaw = turn == 0 ? camera->recenter_yaw - recentered : 0;
    camera->yaw = remainderf(camera->yaw - turn + recentered, 2 * GLM_PIf);
    camera->pitch = glm_clamp(camera->pitch + tilt, MIN_PITCH, MAX_PITCH);
}

static void zoom(Camera *camera, const SnapshotCharacter *player, float notches) {
    float nearest = camera->is_side ? 4 * MIN_DISTANCE : MIN_DISTANCE;
    float furthest = player && !camera->is_side ? fmaxf(MAX_ARM_LENGTH * player->height, nearest) : MAX_DISTANCE;
    // Zooming in starts from where a wall has put the eye, or the first notches would do nothing.
    bool from_arm = notches > 0 && camera->arm.is_retracted && camera->arm.delay > 0;
    float from = from_arm ? fminf(camera->wanted_distance, camera->arm.length) : camera->wanted_distance;
    camera->wanted_distance = glm_clamp(from * powf(ZOOM_PER_NOTCH, notches), nearest, furthest);
}

static void track_player(Camera *camera, const InterpolatedSnapshot *interpolated, const Controls *controls,
                         float seconds) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    float turned_before = camera->carried_turn;
    aim_at_player(camera, interpolated);
    if (camera->is_side) {
        return;
    }
    turn_up_towards(camera, character_up(player), -expm1f(-UP_RATE * seconds));
    camera->yaw = remainderf(camera->yaw + (camera->carried_turn - turned_before), 2 * GLM_PIf);
    if (controls->recenter) {
        camera->recenter_yaw = remainderf(yaw_behind(camera, player) - camera->yaw, 2 * GLM_PIf);
    }
}

// With no player, the movement keys pan the view.
static void pan(Camera *camera, const Controls *controls, float seconds) {
    vec3s move = vec3_from_keel(camera_move(camera, controls));
    if (camera->is_side) {
        move = glms_vec3_scale((vec3s){{controls->right, controls->forward, 0}}, camera->field_of_view);
    }
    vec3s target = glms_vec3_muladds(move, camera->distance * seconds, vec3_from_keel(camera->target));
    camera->target = keel_vec3_load(target.raw);
}

Camera camera_step(Camera camera, const InterpolatedSnapshot *interpolated, const Controls *controls, float seconds) {
    keel_camera settings = interpolated_camera(interpolated);
    return camera_step_with(camera, &settings, interpolated, controls, seconds);
}

Camera camera_step_with(Camera camera, const keel_camera *settings, const InterpolatedSnapshot *interpolated,
                        const Controls *controls, float seconds) {
    if (is_placed(settings)) {
        return placed_camera(settings, snapshot_is_flat(interpolated->current));
    }
    camera = camera.is_placed ? start_following(interpolated->current, settings) : camera;
    take_lens(&camera, settings);
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    controls = controls ? controls : &(const Controls){0};
    seconds = fmaxf(seconds, 0);
    if (!camera.is_side) {
        orbit(&camera, controls, seconds);
    }
    zoom(&camera, player, controls->zoom + controls->zoom_rate * ZOOM_SPEED * seconds);
    if (player && player->state.teleports != camera.teleports) {
        cut_to_player(&camera, interpolated);
    }
    if (seconds == 0) {
        return camera;
    }
    keel_vec3 from = camera.target;
    if (player) {
        track_player(&camera, interpolated, controls, seconds);
    } else {
        camera.follows = false;
        camera.arm = (SpringArmState){0};
        pan(&camera, controls, seconds);
    }
    follow_target(&camera, from, seconds);
    camera.distance = damp(camera.distance, camera.wanted_distance, camera.wanted_distance, ZOOM_RATE, seconds);
    return camera;
}

void camera_aim(Camera *camera, float yaw, float pitch, float distance) {
    if (camera->is_placed) {
        return;
    }
    if (!camera->is_side) {
        camera->yaw = isfinite(yaw) ? remainderf(yaw, 2 * GLM_PIf) : camera->yaw;
        camera->pitch = isfinite(pitch) ? glm_clamp(pitch, MIN_PITCH, MAX_PITCH) : camera->pitch;
    }
    if (isfinite(distance)) {
        camera->distance = camera->wanted_distance = glm_clamp(distance, MIN_DISTANCE, MAX_DISTANCE);
    }
}

keel_vec3 camera_direction(const Camera *camera) {
    float pitch = camera->pitch - camera->arm.pitch_cut, level = cosf(pitch);
    return to_world(camera, sinf(camera->yaw) * level, -sinf(pitch), cosf(camera->yaw) * level);
}

keel_vec3 camera_right(const Camera *camera) {
    return to_world(camera, -cosf(camera->yaw), 0, sinf(camera->yaw));
}

keel_vec3 camera_eye(const Camera *camera) {
    vec3s direction = vec3_from_keel(camera_direction(camera));
    bool has_arm = camera->arm.clearance > 0;
    float lowest = camera->is_side || has_arm ? -INFINITY : camera->floor + FLOOR_CLEARANCE;
    float distance = has_arm ? camera->arm.length : camera->distance;
    // When it looks up, the eye slides in along the floor.
    if (direction.y > 0) {
        distance = fminf(distance, fmaxf((camera->focus.y - lowest) / direction.y, MIN_DISTANCE));
    }
    vec3s eye = glms_vec3_muladds(direction, -distance, vec3_from_keel(camera->focus));
    return (keel_vec3){eye.x, fmaxf(eye.y, lowest), eye.z};
}

keel_camera camera_settings(const Camera *camera) {
    keel_vec3 eye = camera_eye(camera);
    vec3s look_at = glms_vec3_muladds(vec3_from_keel(camera_direction(camera)), camera->distance, vec3_from_keel(eye));
    return (keel_camera){.size = sizeof(keel_camera),
                         .placed = camera->is_placed,
                         .position = eye,
                         .look_at = keel_vec3_load(look_at.raw),
                         .up = to_world(camera, 0, 1, 0),
                         .fov = camera->field_of_view,
                         .orthographic = camera->orthographic,
                         .near_plane = camera->near_plane,
                         .far_plane = camera->far_plane};
}

keel_vec3 camera_move(const Camera *camera, const Controls *controls) {
    if (camera->is_side) {
        return (keel_vec3){controls->right, 0, 0};
    }
    float length = fmaxf(hypotf(controls->right, controls->forward), 1);
    float right = controls->right / length;
    float forward = controls->forward / length;
    float sine = sinf(camera->yaw);
    float cosine = cosf(camera->yaw);
    return to_world(camera, forward * sine - right * cosine, 0, forward * cosine + right * sine);
}

keel_vec3 camera_look_point(const Camera *camera) {
    if (camera->is_side) {
        return camera_eye(camera);
    }
    vec3s point = glms_vec3_muladds(vec3_from_keel(camera_direction(camera)), 30, vec3_from_keel(camera->focus));
    return keel_vec3_load(point.raw);
}

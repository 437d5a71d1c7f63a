#include "render/camera.h"

#include "base/vector.h"

static const float FIELD_OF_VIEW = 0.87f;
static const float START_PITCH = 0.26f, LOWEST_PITCH = -0.9f, HIGHEST_PITCH = 1.45f;
static const float OVERVIEW_YAW = 0.4f, OVERVIEW_PITCH = 0.4f;           // on the sunny side
static const float FOCUS_HEIGHT = 0.75f, START_DISTANCE = 3;             // in the player's heights
static const float NEAREST = 1, FURTHEST = 2000, FLOOR_CLEARANCE = 0.2f; // m
static const float RADIANS_A_POINT = 0.005f, RADIANS_A_SECOND = 2.2f, ZOOM_A_NOTCH = 0.88f;
// How fast gaps close, in 1/s. Height follows more lazily, so that a jump does not jolt the picture.
static const float FOLLOW_RATE = 12, RISE_RATE = 6, ZOOM_RATE = 12;

static const float SIDE_FIELD_OF_VIEW = 0.36f, SIDE_PITCH = 0.17f;
static const float SIDE_FOCUS_HEIGHT = 1.15f, SIDE_DISTANCE = 14; // in the player's heights

static void bounds_grow(Bounds *bounds, Bounds more) {
    *bounds = (Bounds){glms_vec3_minv(bounds->low, more.low), glms_vec3_maxv(bounds->high, more.high)};
}

// Round everything that can move, down to the ground that it will fall to; failing that, round the static shapes.
static Bounds scene_bounds(const Snapshot *snapshot) {
    Bounds moving = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    Bounds fixed = moving;
    float ground = INFINITY;
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_is_drawn(snapshot, i)) {
            bool is_static = snapshot->shapes[i].body_type == KEEL_STATIC;
            Bounds bounds = snapshot_shape_bounds(snapshot, i);
            bounds_grow(is_static ? &fixed : &moving, bounds);
            ground = is_static ? fminf(ground, bounds.high.y) : ground;
        }
    }
    for (uint32_t i = 0; i < snapshot->character_count; i++) {
        vec3s feet = vec3_from_keel(snapshot->characters[i].state.position);
        bounds_grow(&moving, (Bounds){feet, {{feet.x, feet.y + snapshot->characters[i].height, feet.z}}});
    }
    if (moving.low.y <= moving.high.y) {
        moving.low.y = fminf(moving.low.y, ground);
        return moving;
    }
    return fixed.low.y <= fixed.high.y ? fixed : (Bounds){{{-1, 0, -1}}, {{1, 2, 1}}};
}

// From how far every corner of the bounds fits in a 4:3 picture, with a margin.
static float distance_to_fit(const Camera *camera, Bounds bounds) {
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s right = vec3_from_keel(camera_move(camera, &(Controls){.right = 1}));
    vec3s up = glms_vec3_cross(right, ahead);
    vec3s half = glms_vec3_scale(glms_vec3_sub(bounds.high, bounds.low), 0.5f);
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner = {{i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z}};
        float off_center = fmaxf(0.75f * fabsf(glms_vec3_dot(corner, right)), fabsf(glms_vec3_dot(corner, up)));
        distance = fmaxf(distance, off_center / tanf(camera->field_of_view / 2) - glms_vec3_dot(corner, ahead));
    }
    return glm_clamp(distance + 2 * NEAREST, NEAREST, FURTHEST);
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

static float focus_height(const Camera *camera, const SnapshotCharacter *player) {
    return (camera->is_side ? SIDE_FOCUS_HEIGHT : FOCUS_HEIGHT) * player->height;
}

static Camera frame_player(Camera camera, const SnapshotCharacter *player) {
    keel_vec3 feet = player->state.position;
    camera.focus = (keel_vec3){feet.x, feet.y + focus_height(&camera, player), feet.z};
    camera.floor = feet.y;
    camera.distance = fmaxf((camera.is_side ? SIDE_DISTANCE : START_DISTANCE) * player->height, NEAREST);
    return camera;
}

Camera camera_start(const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    Camera camera = {.yaw = player ? player->state.heading : OVERVIEW_YAW,
                     .pitch = player ? START_PITCH : OVERVIEW_PITCH,
                     .field_of_view = FIELD_OF_VIEW};
    if (snapshot_is_flat(snapshot)) {
        camera = (Camera){.yaw = GLM_PIf, .pitch = SIDE_PITCH, .field_of_view = SIDE_FIELD_OF_VIEW, .is_side = true};
    }
    camera = player ? frame_player(camera, player) : frame_scene(camera, snapshot);
    camera.wanted_distance = camera.distance;
    camera.target = camera.focus;
    return camera;
}

// Solves x' = rate * (target - x) for a target that moves steadily from `from` to `to`. Easing towards `to` alone
// would trail by an amount that depends on the frame's length, so uneven frames would shake the player.
static float follow(float x, float from, float to, float rate, float seconds) {
    float closed = -expm1f(-rate * seconds);
    return x + (from - x) * closed + (to - from) * (1 - closed / (rate * seconds));
}

static Camera orbit(Camera camera, const Controls *controls, float seconds) {
    float turn = controls->drag[0] * RADIANS_A_POINT + controls->turn * RADIANS_A_SECOND * seconds;
    camera.yaw = remainderf(camera.yaw - turn, 2 * GLM_PIf);
    camera.pitch = glm_clamp(camera.pitch + controls->drag[1] * RADIANS_A_POINT, LOWEST_PITCH, HIGHEST_PITCH);
    return camera;
}

Camera camera_step(Camera camera, const Moment *moment, const Controls *controls, float seconds) {
    controls = controls ? controls : &(const Controls){0};
    camera = camera.is_side ? camera : orbit(camera, controls, fmaxf(seconds, 0));
    float nearest = camera.is_side ? 4 * NEAREST : NEAREST;
    camera.wanted_distance = glm_clamp(camera.wanted_distance * powf(ZOOM_A_NOTCH, controls->zoom), nearest, FURTHEST);
    if (!(seconds > 0)) {
        return camera;
    }
    keel_vec3 from = camera.target;
    const SnapshotCharacter *player = snapshot_player(moment->current);
    if (player) {
        camera.target = moment_character_position(moment, (uint32_t)moment->current->player);
        camera.floor = camera.target.y;
        camera.target.y += focus_height(&camera, player);
    } else if (camera.is_side) {
        float step = camera.field_of_view * camera.distance * seconds;
        camera.target.x += controls->right * step;
        camera.target.y += controls->forward * step;
    } else {
        // With nobody to steer, the keys slide the view.
        keel_vec3 move = camera_move(&camera, controls);
        camera.target.x += move.x * camera.distance * seconds;
        camera.target.z += move.z * camera.distance * seconds;
    }
    camera.focus.x = follow(camera.focus.x, from.x, camera.target.x, FOLLOW_RATE, seconds);
    camera.focus.y = follow(camera.focus.y, from.y, camera.target.y, RISE_RATE, seconds);
    camera.focus.z = follow(camera.focus.z, from.z, camera.target.z, FOLLOW_RATE, seconds);
    camera.distance = follow(camera.distance, camera.wanted_distance, camera.wanted_distance, ZOOM_RATE, seconds);
    return camera;
}

keel_vec3 camera_direction(const Camera *camera) {
    float level = cosf(camera->pitch);
    return (keel_vec3){sinf(camera->yaw) * level, -sinf(camera->pitch), cosf(camera->yaw) * level};
}

keel_vec3 camera_eye(const Camera *camera) {
    vec3s direction = vec3_from_keel(camera_direction(camera));
    float lowest = camera->is_side ? -INFINITY : camera->floor + FLOOR_CLEARANCE;
    float distance = camera->distance;
    // Looking up, it slides in along the floor.
    if (direction.y > 0) {
        distance = fminf(distance, fmaxf((camera->focus.y - lowest) / direction.y, NEAREST));
    }
    vec3s eye = glms_vec3_muladds(direction, -distance, vec3_from_keel(camera->focus));
    return (keel_vec3){eye.x, fmaxf(eye.y, lowest), eye.z};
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
    return (keel_vec3){forward * sine - right * cosine, 0, forward * cosine + right * sine};
}

keel_vec3 camera_look_point(const Camera *camera) {
    if (camera->is_side) {
        return camera_eye(camera);
    }
    vec3s point = glms_vec3_muladds(vec3_from_keel(camera_direction(camera)), 30, vec3_from_keel(camera->focus));
    return keel_vec3_load(point.raw);
}

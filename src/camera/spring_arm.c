#include "camera/spring_arm.h"

#include "base/memory.h"
#include "camera/obstacles.h"

#include <string.h>

// In the player's heights. The ball fits inside a usual capsule, so it starts clear of whatever the player touches.
static const float BALL_RADIUS = 0.11f, SMALLEST_BALL = 0.01f, HIDES_WITHIN = 0.34f, SHOWS_BEYOND = 0.38f;
// The focus keeps this much further from walls than the eye, so that the arm has room to swing.
static const float FOCUS_MARGIN = 1.35f;
static const float DEEPEST_DUCK = 0.35f, DUCK_SPEED = 1.5f; // radians, and radians a second
static const float WORTH_DUCKING = 0.85f;                   // of the length that ducking would give
// It waits before it eases back, or a row of pillars would pump it in and out.
static const float PATIENCE = 0.25f, EASE_RATE = 3.5f; // s, and 1/s

struct SpringArm {
    Obstacles *obstacles;
    Snapshot unmodelled;
    ARRAY(SnapshotCharacter) characters;
};

SpringArm *spring_arm_create(void) {
    SpringArm *spring_arm = NEW(SpringArm, 1);
    Obstacles *obstacles = spring_arm ? obstacles_create() : NULL;
    if (!obstacles) {
        free(spring_arm);
        return NULL;
    }
    spring_arm->obstacles = obstacles;
    return spring_arm;
}

void spring_arm_destroy(SpringArm *spring_arm) {
    if (spring_arm) {
        obstacles_destroy(spring_arm->obstacles);
        free(spring_arm->characters.items);
        free(spring_arm);
    }
}

// The focus trails the player, and so would cut corners and hang in the lintel of a tunnel.
static void clear_focus(const Obstacles *obstacles, Camera *camera, float height) {
    vec3s chest = vec3_from_keel(camera->target), trail = glms_vec3_sub(vec3_from_keel(camera->focus), chest);
    float room = fmaxf(obstacles_gap(obstacles, chest, FOCUS_MARGIN * BALL_RADIUS * height), SMALLEST_BALL * height);
    Sweep sweep = {chest, glms_vec3_normalize(trail), glms_vec3_norm(trail), room};
    camera->focus = keel_vec3_load(glms_vec3_muladds(sweep.direction, obstacles_sweep(obstacles, sweep), chest).raw);
    camera->arm.clearance = room / FOCUS_MARGIN;
}

static float free_length(const Obstacles *obstacles, Camera camera, float duck) {
    camera.arm.duck = duck;
    vec3s back = glms_vec3_negate(vec3_from_keel(camera_direction(&camera)));
    return obstacles_sweep(obstacles,
                           (Sweep){vec3_from_keel(camera.focus), back, camera.distance, camera.arm.clearance});
}

// The least that gets the arm under a lintel or a low roof. It grows smoothly as the player goes in.
static float needed_duck(const Obstacles *obstacles, const Camera *camera) {
    float too_little = 0, enough = glm_clamp(camera->pitch, 0, DEEPEST_DUCK);
    float upright = free_length(obstacles, *camera, 0);
    float best = upright < camera->distance ? free_length(obstacles, *camera, enough) : upright;
    if (upright >= WORTH_DUCKING * best) {
        return 0;
    }
    for (int round = 0; round < 10; round++) {
        float middle = (too_little + enough) / 2;
        *(free_length(obstacles, *camera, middle) >= 0.999f * best ? &enough : &too_little) = middle;
    }
    return enough;
}

// Falls to a lower limit at once. Rises to a higher one slowly, once nothing has pressed on it for a while.
static float give_way(float value, float limit, float *wait, float seconds) {
    if (limit <= value) {
        *wait = PATIENCE;
        return limit;
    }
    float easing = fmaxf(seconds - *wait, 0);
    *wait = fmaxf(*wait - seconds, 0);
    return limit + (value - limit) * expf(-EASE_RATE * easing);
}

static void place_arm(const Obstacles *obstacles, Camera *camera, bool is_new, float seconds) {
    Arm *arm = &camera->arm;
    float duck = needed_duck(obstacles, camera);
    duck = is_new ? duck : fminf(duck, arm->duck + DUCK_SPEED * seconds);
    arm->duck = is_new ? duck : -give_way(-arm->duck, -duck, &arm->duck_wait, seconds);
    arm->duck = fminf(arm->duck, fmaxf(camera->pitch, 0));
    float free = free_length(obstacles, *camera, arm->duck);
    // With nothing in the way it is the zoom that sets the pace.
    bool is_out = is_new || !arm->is_drawn_in;
    arm->length = give_way(is_out ? free : arm->length, free, &arm->wait, seconds);
    arm->is_drawn_in = arm->length < 0.9999f * camera->distance;
}

static bool hide_player(SpringArm *spring_arm, InterpolatedSnapshot *interpolated) {
    const Snapshot *snapshot = interpolated->current;
    if (!ARRAY_RESERVE(spring_arm->characters, snapshot->character_count)) {
        return false;
    }
    memcpy(spring_arm->characters.items, snapshot->characters,
           snapshot->character_count * sizeof *snapshot->characters);
    spring_arm->characters.items[snapshot->player].model = NULL;
    spring_arm->unmodelled = *snapshot;
    spring_arm->unmodelled.characters = spring_arm->characters.items;
    interpolated->current = &spring_arm->unmodelled;
    return true;
}

// From the line up the middle of the body.
static float distance_from_player(const Camera *camera, const InterpolatedSnapshot *interpolated) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, (uint32_t)interpolated->current->player));
    vec3s head = glms_vec3_muladds(character_up(player), 0.9f * character_height(player), feet);
    return glms_vec3_norm(out_of_segment(feet, head, vec3_from_keel(camera_eye(camera))));
}

bool spring_arm_step(SpringArm *spring_arm, Camera *camera, InterpolatedSnapshot *interpolated, float seconds) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    if (!player || !camera->follows || camera->is_side) {
        return true;
    }
    vec3s chest = vec3_from_keel(camera->target);
    float reach = glms_vec3_distance(chest, vec3_from_keel(camera->focus)) + camera->distance + player->height;
    if (!obstacles_gather(spring_arm->obstacles, interpolated, chest, reach)) {
        return false;
    }
    bool is_new = camera->arm.clearance == 0;
    clear_focus(spring_arm->obstacles, camera, player->height);
    place_arm(spring_arm->obstacles, camera, is_new, fmaxf(seconds, 0));
    float limit = (camera->arm.hides_player ? SHOWS_BEYOND : HIDES_WITHIN) * player->height;
    camera->arm.hides_player = distance_from_player(camera, interpolated) < limit;
    return !camera->arm.hides_player || hide_player(spring_arm, interpolated);
}

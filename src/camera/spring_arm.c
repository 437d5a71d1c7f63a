#include "camera/spring_arm.h"

#include <string.h>

// In player heights. The probe sphere fits inside a usual capsule, so it starts clear of whatever the player touches.
static const float PROBE_RADIUS = 0.11f, MIN_PROBE_RADIUS = 0.01f, HIDES_WITHIN = 0.34f, SHOWS_BEYOND = 0.38f;
// The focus keeps this many times the eye's clearance from walls, so that the arm has room to turn.
static const float FOCUS_MARGIN = 1.35f;
static const float MAX_PITCH_CUT = 0.35f, PITCH_CUT_SPEED = 1.5f; // radians, and radians a second
static const float CUTS_PITCH_BELOW = 0.85f;                      // as a fraction of the length that a cut would give
// The arm waits before it extends, or a row of pillars would pump it in and out.
static const float EASE_DELAY = 0.25f, EASE_RATE = 3.5f; // s, and 1/s

void spring_arm_free(SpringArm *spring_arm) {
    obstacles_free(&spring_arm->obstacles);
    free(spring_arm->characters.items);
    *spring_arm = (SpringArm){0};
}

// Keeps the focus out of walls. It lags behind the player, so it would cut corners and stick in a tunnel's roof.
static void clear_focus(const Obstacles *obstacles, Camera *camera, float height) {
    vec3s chest = vec3_from_keel(camera->target), trail = glms_vec3_sub(vec3_from_keel(camera->focus), chest);
    float clearance =
        fmaxf(obstacles_distance(obstacles, chest, FOCUS_MARGIN * PROBE_RADIUS * height), MIN_PROBE_RADIUS * height);
    SphereCast cast = {chest, glms_vec3_normalize(trail), glms_vec3_norm(trail), clearance};
    camera->focus = keel_vec3_load(glms_vec3_muladds(cast.direction, obstacles_cast(obstacles, cast), chest).raw);
    camera->arm.clearance = clearance / FOCUS_MARGIN;
}

static float clear_length(const Obstacles *obstacles, Camera camera, float pitch_cut) {
    camera.arm.pitch_cut = pitch_cut;
    vec3s back = glms_vec3_negate(vec3_from_keel(camera_direction(&camera)));
    return obstacles_cast(obstacles,
                          (SphereCast){vec3_from_keel(camera.focus), back, camera.distance, camera.arm.clearance});
}

// Bisects for the least cut in pitch that gets the arm under a low roof. It grows smoothly as the player goes in.
static float needed_pitch_cut(const Obstacles *obstacles, const Camera *camera) {
    float too_little = 0, enough = glm_clamp(camera->pitch, 0, MAX_PITCH_CUT);
    float uncut = clear_length(obstacles, *camera, 0);
    float best = uncut < camera->distance ? clear_length(obstacles, *camera, enough) : uncut;
    if (uncut >= CUTS_PITCH_BELOW * best) {
        return 0;
    }
    for (int iteration = 0; iteration < 10; iteration++) {
        float middle = (too_little + enough) / 2;
        *(clear_length(obstacles, *camera, middle) >= 0.999f * best ? &enough : &too_little) = middle;
    }
    return enough;
}

// Drops to a lower limit at once. Eases up to a higher one, after the limit has not been hit for EASE_DELAY.
static float snap_in_ease_out(float value, float limit, float *delay, float seconds) {
    if (limit <= value) {
        *delay = EASE_DELAY;
        return limit;
    }
    float easing = fmaxf(seconds - *delay, 0);
    *delay = fmaxf(*delay - seconds, 0);
    return limit + (value - limit) * expf(-EASE_RATE * easing);
}

static void place_arm(const Obstacles *obstacles, Camera *camera, bool is_new, float seconds) {
    SpringArmState *arm = &camera->arm;
    float pitch_cut = needed_pitch_cut(obstacles, camera);
    pitch_cut = is_new ? pitch_cut : fminf(pitch_cut, arm->pitch_cut + PITCH_CUT_SPEED * seconds);
    arm->pitch_cut =
        is_new ? pitch_cut : -snap_in_ease_out(-arm->pitch_cut, -pitch_cut, &arm->pitch_cut_delay, seconds);
    arm->pitch_cut = fminf(arm->pitch_cut, fmaxf(camera->pitch, 0));
    float length = clear_length(obstacles, *camera, arm->pitch_cut);
    // An unobstructed arm follows the zoom, with no easing of its own.
    bool is_extended = is_new || !arm->is_retracted;
    arm->length = snap_in_ease_out(is_extended ? length : arm->length, length, &arm->delay, seconds);
    arm->is_retracted = arm->length < 0.9999f * camera->distance;
}

static bool hide_player(SpringArm *spring_arm, InterpolatedSnapshot *interpolated) {
    const Snapshot *snapshot = interpolated->current;
    if (!ARRAY_RESERVE(spring_arm->characters, snapshot->character_count)) {
        return false;
    }
    memcpy(spring_arm->characters.items, snapshot->characters,
           snapshot->character_count * sizeof *snapshot->characters);
    spring_arm->characters.items[snapshot->player].model = NULL;
    spring_arm->without_player = *snapshot;
    spring_arm->without_player.characters = spring_arm->characters.items;
    interpolated->current = &spring_arm->without_player;
    return true;
}

// The eye's distance from the vertical axis of the player's body.
static float distance_from_player(const Camera *camera, const InterpolatedSnapshot *interpolated) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, (uint32_t)interpolated->current->player));
    vec3s head = glms_vec3_muladds(character_up(player), 0.9f * character_height(player), feet);
    return glms_vec3_norm(out_of_segment(feet, head, vec3_from_keel(camera_eye(camera))));
}

bool spring_arm_step(SpringArm *spring_arm, Camera *camera, InterpolatedSnapshot *interpolated, float seconds) {
    const SnapshotCharacter *player = snapshot_player(interpolated->current);
    if (!player || !camera->follows || camera->is_side || camera->orthographic > 0) {
        return true;
    }
    vec3s chest = vec3_from_keel(camera->target);
    float radius = glms_vec3_distance(chest, vec3_from_keel(camera->focus)) + camera->distance + player->height;
    if (!obstacles_gather(&spring_arm->obstacles, interpolated, chest, radius)) {
        return false;
    }
    bool is_new = camera->arm.clearance == 0;
    clear_focus(&spring_arm->obstacles, camera, player->height);
    place_arm(&spring_arm->obstacles, camera, is_new, fmaxf(seconds, 0));
    float limit = (camera->arm.hides_player ? SHOWS_BEYOND : HIDES_WITHIN) * player->height;
    camera->arm.hides_player = distance_from_player(camera, interpolated) < limit;
    return !camera->arm.hides_player || hide_player(spring_arm, interpolated);
}

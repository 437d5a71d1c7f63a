// Moves kinematic bodies to target poses. Each tick aims them afresh, on the device, so no error builds up and nothing
// is read.
#include "physics/physics_internal.h"
#include "physics/pose.h"

Target *target_of(const Physics *physics, uint32_t body) {
    const Targets *targets = &physics->targets;
    uint32_t place = body < targets->places.capacity ? targets->places.items[body] : 0;
    return place ? &targets->list.items[place - 1] : NULL;
}

bool target_set(Physics *physics, Target target) {
    Targets *targets = &physics->targets;
    Target *old = target_of(physics, target.body);
    if (old) {
        *old = target;
        return true;
    }
    if (!ARRAY_RESERVE(targets->places, (size_t)target.body + 1) || !ARRAY_PUSH(targets->list, target)) {
        return false;
    }
    targets->places.items[target.body] = targets->list.count;
    return true;
}

void target_drop(Physics *physics, uint32_t body) {
    Targets *targets = &physics->targets;
    Target *target = target_of(physics, body);
    if (target) {
        *target = targets->list.items[--targets->list.count];
        targets->places.items[target->body] = targets->places.items[body];
        targets->places.items[body] = 0;
    }
}

bool physics_move_to(Physics *physics, uint32_t index, keel_vec3 position, keel_quat rotation, float seconds) {
    if (physics_body_type(physics, index) != KEEL_KINEMATIC) {
        return FAIL("type: only a kinematic body can move to a target");
    }
    uint64_t ticks = (uint64_t)fmax(round((double)seconds / physics->next.duration), 1);
    return target_set(
        physics, (Target){index, pose_from_keel(position, rotation, physics->dimensions), physics->tick_count + ticks});
}

static bool aim(Physics *physics, const Target *target) {
    if (!invalidate_proxies(physics, target->body, false)) {
        return false;
    }
    Pose centre = pose_combine(target->pose, physics_body_centre(physics, target->body));
    vec3s axis = vec3_load(centre.rotation);
    float sine = glms_vec3_norm(axis), angle = 2 * atan2f(sine, fabsf(centre.rotation[3]));
    BodyEdit *edit = edit_body(physics, target->body);
    edit->flags |= EDIT_TARGET;
    edit->seconds = (float)(target->arrival - physics->tick_count) * physics->next.duration;
    vec3_store(edit->velocity, vec3_load(centre.position));
    vec3_store(edit->angular_velocity,
               glms_vec3_scale(axis, sine > 0 ? copysignf(angle / sine, centre.rotation[3]) : 0));
    return true;
}

bool physics_aim_at_targets(Physics *physics) {
    bool ok = true;
    for (uint32_t i = physics->targets.list.count; ok && i-- > 0;) {
        const Target *target = &physics->targets.list.items[i];
        ok = target->arrival > physics->tick_count
                 ? aim(physics, target)
                 : physics_set_velocity(physics, target->body, (keel_vec3){0}, (keel_vec3){0});
    }
    return ok;
}

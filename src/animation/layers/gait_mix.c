// A gait's clips lie on a ring of directions. The nearest leads, and its neighbour is mixed in unless the two clash.
// Orientation warping turns the mix the rest of the way.
#include "animation/layers/gait_mix.h"

#include "base/vector.h"

#define DEGREES (GLM_PIf / 180)
// Of the springs that the direction and the warp follow, in 1/s.
#define TURN_RATE 40.0f
#define WARP_RATE 25.0f
// The clips jump to a direction further off than this, and fade. Turning through those in between would be a spin.
#define JUMP_ANGLE (70 * DEGREES)
#define JUMP_BLEND_TIME 0.2f
#define FADE_PHASE 0.1f // roughly the cycles from the start of that fade to its middle
#define HYSTERESIS (8 * DEGREES)
#define MAX_MIX_ANGLE (135 * DEGREES)
#define HIPS_SHARE 0.7f // of the warp; the legs take the rest
#define MAX_HIPS_YAW (60 * DEGREES)
#define MAX_HIPS_SPEED 10.0f // rad/s
// Travel this far from the heading takes the aim for the gait's front, so that the hips never turn far from the chest.
#define FULL_STRAFE_ANGLE (60 * DEGREES)
#define MAX_FRONT (90 * DEGREES)
#define ALIGNED (2 * DEGREES)

static float wrapped(float angle) {
    return remainderf(angle, 2 * GLM_PIf);
}

// The gaits that a state mixes by speed: one twice, if it does not.
typedef struct GaitPair {
    Gait gaits[2];
    float faster_share;
} GaitPair;

// The cycle's clip is -1 if the gait does not go that way. A missing gait takes its fallback's clips.
static GaitCycle find_cycle(const LayerStep *step, Gait gait, Way way) {
    const LayerSetup *setup = step->setup;
    const float default_speeds[] = {setup->walk_speed, setup->jog_speed, setup->run_speed, setup->walk_speed};
    float speed = default_speeds[gait];
    RigRole forward = rig_fallback_role(setup->rig, rig_gait_role(gait, WAY_FORWARD));
    gait = forward == ROLE_CROUCH_WALK ? GAIT_CROUCH : (Gait)(forward - ROLE_WALK);
    GaitCycle cycle = {rig_gait_role(gait, way), .gait = &setup->rig->gaits[gait][way], .bit = gait_bit(gait, way)};
    cycle.clip = &setup->rig->roles[cycle.role];
    cycle.is_reversed = way == WAY_BACK && !(cycle.clip->clip >= 0 && cycle.clip->end > cycle.clip->start);
    cycle.role = cycle.is_reversed ? forward : cycle.role;
    cycle.clip = &setup->rig->roles[cycle.role];
    cycle.duration = cycle.clip->end - cycle.clip->start;
    cycle.stride = (cycle.clip->speed > 0 ? cycle.clip->speed * setup->scale : speed) * cycle.duration;
    cycle.angle = way_angle(way) + cycle.gait->veer;
    if (cycle.clip->root_motion && step->input->root_tracks) {
        RootMotion motion = root_motion_between(step->input->root_tracks, cycle.role, 0, cycle.duration, 0);
        cycle.stride = hypotf(motion.x, motion.z) * setup->scale;
    }
    return cycle;
}

typedef struct GaitRing {
    GaitCycle cycles[WAY_COUNT];
} GaitRing;

static bool has_way(const GaitRing *ring, Way way) {
    return way == WAY_FORWARD || way == WAY_BACK ||
           (ring->cycles[way].clip->clip >= 0 && ring->cycles[way].duration > 0);
}

// A diagonal goes to the forward or the backward clip, and straight sideways to the forward one before the backward.
static Way nearest_way(const GaitRing *ring, float angle, Way current) {
    static const float preferences[WAY_COUNT] = {[WAY_FORWARD] = 3 * HYSTERESIS, [WAY_BACK] = 1.5f * HYSTERESIS};
    Way best = WAY_FORWARD;
    float least = INFINITY;
    for (Way way = 0; way < WAY_COUNT; way++) {
        float cost =
            fabsf(wrapped(angle - ring->cycles[way].angle)) - preferences[way] - (way == current ? HYSTERESIS : 0);
        if (has_way(ring, way) && cost < least) {
            best = way, least = cost;
        }
    }
    return best;
}

// Shares `weight` between the leading clip and the next one round the ring towards `angle`.
static void mix_ring(const GaitRing *ring, Way way, float angle, float weight, GaitCycle *lead, GaitCycle *side) {
    *lead = *side = ring->cycles[has_way(ring, way) ? way : WAY_FORWARD];
    float turn = wrapped(angle - lead->angle), nearest = MAX_MIX_ANGLE;
    for (Way other = 0; other < WAY_COUNT; other++) {
        float gap = wrapped(ring->cycles[other].angle - lead->angle) * copysignf(1, turn);
        if (has_way(ring, other) && gap > ALIGNED && gap < nearest) {
            *side = ring->cycles[other], nearest = gap;
        }
    }
    bool mixes = side->bit != lead->bit && !(lead->gait->clashes & side->bit);
    side->weight = mixes ? weight * fminf(fabsf(turn) / nearest, 1) : 0;
    lead->weight = weight - side->weight;
}

static void mix_rings(const GaitRing rings[2], GaitPair pair, const GaitSteering *steering, float angle,
                      GaitCycle *cycles) {
    float share = steering->solo ? (float)(steering->solo - 1 > (uint32_t)pair.gaits[0]) : pair.faster_share;
    for (int i = 0; i < 2; i++) {
        mix_ring(&rings[i], steering->ways[pair.gaits[i]] % WAY_COUNT, angle, i ? share : 1 - share, &cycles[i],
                 &cycles[2 + i]);
    }
}

// Picks the leading clips. If they would not mix, one gait plays alone.
static void choose_ways(const GaitRing rings[2], GaitPair pair, GaitSteering *steering) {
    const GaitCycle *leads[2];
    for (int i = 0; i < 2; i++) {
        uint32_t *way = &steering->ways[pair.gaits[i]];
        *way = nearest_way(&rings[i], steering->angle, *way % WAY_COUNT);
        leads[i] = &rings[i].cycles[*way];
    }
    bool clash =
        leads[0]->gait->clashes & leads[1]->bit || fabsf(wrapped(leads[0]->angle - leads[1]->angle)) > MAX_MIX_ANGLE;
    float threshold = steering->solo == pair.gaits[1] + 1U ? 0.4f : 0.6f;
    steering->solo = clash ? pair.gaits[pair.faster_share > threshold] + 1 : 0;
}

static bool weights_differ(const GaitCycle *a, const GaitCycle *b) {
    for (int i = 0; i < 4; i++) {
        float change = 0;
        for (int j = 0; j < 4; j++) {
            change += (a[j].bit == a[i].bit ? a[j].weight : 0) - (b[j].bit == a[i].bit ? b[j].weight : 0);
        }
        if (fabsf(change) > 1e-4f) {
            return true;
        }
    }
    return false;
}

// A critically damped spring, which snaps to rest.
static void spring(float *value, float *speed, float wanted, float rate, float dt) {
    float gap = *value - wanted, push = (*speed + rate * gap) * dt, left = expf(-rate * dt);
    gap = (gap + push) * left;
    *speed = (*speed - rate * push) * left;
    bool rests = fabsf(gap) + fabsf(*speed) / rate < 1e-4f;
    *value = rests ? wanted : wanted + gap;
    *speed = rests ? 0 : *speed;
}

static void ease_warp(GaitSteering *steering, Warp wanted, float dt) {
    // The spring settles at half its rate times its stretch. Any faster, and a long animal's tail would whip.
    float stretch = 2 * MAX_HIPS_SPEED / WARP_RATE;
    wanted.hips = glm_clamp(wanted.hips, steering->warp.hips - stretch, steering->warp.hips + stretch);
    spring(&steering->warp.hips, &steering->warp_speed.hips, wanted.hips, WARP_RATE, dt);
    spring(&steering->warp.legs, &steering->warp_speed.legs, wanted.legs, WARP_RATE, dt);
    spring(&steering->warp.chest, &steering->warp_speed.chest, wanted.chest, WARP_RATE, dt);
    spring(&steering->warp.head, &steering->warp_speed.head, wanted.head, WARP_RATE, dt);
}

// Sets the mix's stride, and returns the warp that it needs. Clips blend bone by bone, so their strides add up in the
// frame of the hips.
static Warp measure_mix(GaitMix *mix, float angle, bool has_legs) {
    float left = 0, ahead = 0, hips = 0, chest = 0, head = 0;
    for (const GaitCycle *cycle = mix->cycles; cycle < mix->cycles + 4; cycle++) {
        left += cycle->weight * cycle->stride * sinf(cycle->angle - cycle->gait->hips_yaw);
        ahead += cycle->weight * cycle->stride * cosf(cycle->angle - cycle->gait->hips_yaw);
        hips += cycle->weight * cycle->gait->hips_yaw;
        chest += cycle->weight * cycle->gait->chest_yaw;
        head += cycle->weight * cycle->gait->head_yaw;
        mix->duration += cycle->weight * cycle->duration;
    }
    mix->stride = hypotf(left, ahead);
    float warp = mix->stride > 0 ? wrapped(angle - hips - atan2f(left, ahead)) : 0,
          most = fmaxf(MAX_HIPS_YAW, fabsf(hips));
    float turn = has_legs ? glm_clamp(hips + HIPS_SHARE * warp, -most, most) - hips : warp;
    return (Warp){turn, warp - turn, -chest, chest - head};
}

// Returns by how much the angle jumped, or 0 if it moved smoothly.
static float follow_travel(const LayerStep *step, bool has_root_motion) {
    const LayerFacing *facing = &step->input->facing;
    GaitSteering *steering = &step->layers->steering;
    float travel = has_root_motion ? facing->wanted_angle : facing->travel_angle, dt = step->input->dt;
    steering->is_released = !facing->is_set && (steering->is_released || fabsf(travel) < ALIGNED);
    travel = steering->is_released ? 0 : travel;
    float aim = facing->aims ? glm_clamp(facing->aim_angle, -MAX_FRONT, MAX_FRONT) : 0;
    steering->front = aim * glm_smoothstep(0, FULL_STRAFE_ANGLE, fabsf(travel));
    float wanted = wrapped(travel - steering->front), gap = wrapped(wanted - steering->angle);
    bool jumps = fabsf(gap) > JUMP_ANGLE || !steering->has_played;
    float angle = jumps ? wanted : wanted - gap;
    steering->angle_speed = jumps ? 0 : steering->angle_speed;
    spring(&angle, &steering->angle_speed, wanted, TURN_RATE, dt);
    steering->angle = wrapped(angle);
    return jumps ? gap : 0;
}

// Sideways, the legs are crossed for half of each cycle. A fade from one crossed pose to another, with the other leg in
// front, would take them through each other. So the phase is then mirrored, to where they are apart.
static float uncrossed_phase(float phase, float mid_stance, float old_angle, float angle) {
    float left_trails = sinf(2 * GLM_PIf * (phase + FADE_PHASE - mid_stance));
    float mirrored = 2 * mid_stance - phase - FADE_PHASE;
    return left_trails * sinf(old_angle) > 0 && left_trails * sinf(angle) > 0 ? mirrored - floorf(mirrored) : phase;
}

static void steer(const LayerStep *step, GaitPair pair, GaitMix *mix) {
    Layers *layers = step->layers;
    GaitSteering *steering = &layers->steering;
    GaitRing rings[2];
    for (int i = 0; i < 2 * WAY_COUNT; i++) {
        rings[i / WAY_COUNT].cycles[i % WAY_COUNT] = find_cycle(step, pair.gaits[i / WAY_COUNT], i % WAY_COUNT);
    }
    float jump = follow_travel(step, mix->cycles[0].clip->root_motion && step->input->root_tracks);
    GaitCycle unchanged[4];
    mix_rings(rings, pair, steering, steering->angle - jump, unchanged);
    choose_ways(rings, pair, steering);
    mix_rings(rings, pair, steering, steering->angle, mix->cycles);
    if (steering->has_played && weights_differ(unchanged, mix->cycles)) {
        step->slot->start = ++step->machine->start;
        step->slot->blend_time = step->machine->blend_time = JUMP_BLEND_TIME;
        layers->gait_phase = uncrossed_phase(layers->gait_phase, mix->cycles[pair.faster_share > 0.5f].gait->mid_stance,
                                             steering->angle - jump, steering->angle);
    }
    mix->count = mix->cycles[2].weight + mix->cycles[3].weight > 0 ? 4 : 2;
    Warp warp = measure_mix(mix, steering->angle, step->setup->rig->leg_count > 0);
    warp = steering->angle == 0 ? (Warp){0} : warp; // but for rounding, it is
    warp.hips += steering->front;
    // An action holds the chest to the front itself, and one that drives the legs is played as it was made.
    warp = steering->action_flags & SLOT_MODEL_SPACE ? (Warp){.hips = warp.hips, .legs = warp.legs} : warp;
    ease_warp(steering, steering->action_flags & SLOT_WHOLE_BODY ? (Warp){0} : warp, step->input->dt);
}

bool gait_mix_choose(const LayerStep *step, const State *state, GaitMix *mix) {
    Layers *layers = step->layers;
    GaitPair pair = {{GAIT_CROUCH, GAIT_CROUCH}, 0};
    if (state->play == PLAY_GAIT) {
        Gait slower = layers->gait_blend > 1 ? GAIT_JOG : GAIT_WALK;
        pair = (GaitPair){{slower, slower + 1}, layers->gait_blend - (float)slower};
    }
    GaitCycle *cycles = mix->cycles;
    cycles[0] = find_cycle(step, pair.gaits[0], WAY_FORWARD);
    mix->count = 2;
    mix->duration = 0;
    if (cycles[0].clip->clip < 0) {
        return false;
    }
    layers->steering.is_on |= step->input->facing.is_set;
    if (layers->steering.is_on) {
        steer(step, pair, mix);
    } else {
        cycles[1] = find_cycle(step, pair.gaits[1], WAY_FORWARD);
        cycles[0].weight = 1 - (cycles[1].weight = pair.faster_share);
        mix->duration = glm_lerp(cycles[0].duration, cycles[1].duration, pair.faster_share);
        mix->stride = glm_lerp(cycles[0].stride, cycles[1].stride, pair.faster_share);
    }
    layers->steering.has_played = true;
    return true;
}

// Steering outlasts its input until the character faces its way again.
void gait_finish(Layers *layers, const LayerInput *input, bool is_playing, PoseControl *control) {
    GaitSteering *steering = &layers->steering;
    LayerSlot *slot = &control->slots[KEEL_LAYER_LOCOMOTION];
    is_playing &= slot->clips[0].index != NO_INDEX;
    if (!is_playing) {
        ease_warp(steering, (Warp){0}, input->dt);
    }
    steering->action_flags = control->slots[KEEL_LAYER_ACTION].flags;
    control->warp = steering->warp;
    float warp = fabsf(steering->warp.hips) + fabsf(steering->warp.legs) + fabsf(steering->warp.chest) +
                 fabsf(steering->warp.head);
    control->flags |= warp > 0 ? POSE_WARPS : 0;
    steering->is_on =
        input->facing.is_set || steering->holds_aim_pose || warp > 0 || (is_playing && steering->angle != 0);
    if (!steering->is_on) {
        *steering = (GaitSteering){.has_played = steering->has_played};
    }
}

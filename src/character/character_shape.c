// A character's size, frame and place, from its settings.
#include "base/vector.h"
#include "character/character.h"

#include <string.h>

// A fist is never smaller than this share of the height, so that a punch that looks like a hit is one.
static const float least_fist_share = 0.06F;
static const float crouch_share = 0.6F;

static float standing_height(const keel_controller *controller) {
    return controller->shape == KEEL_FORM_SPHERE ? 2 * controller->radius : controller->height;
}

// A round shape cannot be oval, so it takes the wider of x and z, and is never lower than it is wide.
static CharacterShape stature_of(const Character *member, bool is_crouched, bool is_flat) {
    const keel_controller *controller = &member->controller;
    keel_vec3 scale = member->scale;
    float height = standing_height(controller), radius = controller->radius;
    if (is_crouched) {
        height = controller->crouch_height > 0 ? controller->crouch_height : crouch_share * height;
    }
    CharacterShape stature = {{radius * scale.x, height * scale.y / 2, radius * scale.z},
                              controller->shape == KEEL_FORM_BOX,
                              {scale.x, scale.y, scale.z},
                              controller->step_height * scale.y,
                              is_crouched};
    float *half = stature.half_size;
    if (!stature.is_box) {
        half[0] = half[2] = fminf(fmaxf(half[0], is_flat ? 0 : half[2]), standing_height(controller) * scale.y / 2);
        half[1] = fmaxf(half[1], half[0]);
    }
    return stature;
}

static void fit_model(Character *member) {
    const Rig *rig = &member->asset->rig;
    ModelFit *fit = &member->fit;
    float height = standing_height(&member->controller);
    fit->scale = rig->height > 0 ? height / rig->height : 1;
    fit->lift = -rig->floor * fit->scale;
    fit->fist_radius = fmaxf(rig->fist_radius * fit->scale, least_fist_share * height);
    memcpy(fit->rotation, rig->rotation, sizeof fit->rotation);
    memcpy(fit->fist_center, rig->fist_center, sizeof fit->fist_center);
}

void member_dress(Character *member, uint32_t instance, uint32_t first_joint) {
    int32_t fist = member->asset->rig.fist;
    member->fit.instance = instance;
    member->fit.fist_joint = instance == NO_INDEX || fist < 0 ? NO_INDEX : first_joint + (uint32_t)fist;
}

// The shortest turn between two directions. Between opposites it is about z, which suits two dimensions.
static versors turn_between(vec3s from, vec3s to) {
    vec3s axis = glms_vec3_cross(from, to);
    float cosine = glms_vec3_dot(from, to);
    if (cosine < 0 && glms_vec3_norm2(axis) < 1e-10F) {
        vec3s around = fabsf(from.z) < 0.9F ? (vec3s){{0, 0, 1}} : (vec3s){{1, 0, 0}};
        return glms_quatv(GLM_PIf, glms_vec3_sub(around, glms_vec3_scale(from, glms_vec3_dot(around, from))));
    }
    return glms_quatv(atan2f(glms_vec3_norm(axis), cosine), axis);
}

// Its frame turns as little as it can, so that walking round a planet never spins it. It turns about its middle, and
// what it remembers stays the same in the world.
static void turn_upright(Character *member, vec3s up) {
    MoverState *state = &member->last.state;
    Locomotion *locomotion = &member->mind.locomotion;
    versors old = quat_load(state->basis);
    vec3s old_up = glms_quat_rotatev(old, GLMS_YUP);
    if (glms_vec3_distance(old_up, up) < 1e-6F) {
        return;
    }
    versors basis = glms_quat_normalize(glms_quat_mul(turn_between(old_up, up), old));
    versors change = glms_quat_mul(glms_quat_conjugate(basis), old);
    float *vectors[] = {locomotion->velocity, locomotion->inherited, locomotion->drift, state->velocity,
                        state->carrier_velocity};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        vec3_store(vectors[i], glms_quat_rotatev(change, vec3_load(vectors[i])));
    }
    memcpy(state->basis, basis.raw, sizeof state->basis);
    if (glms_vec3_dot(old_up, up) < member->mover.slope_cosine) {
        vec3s shift = glms_vec3_scale(glms_vec3_sub(old_up, up), state->stature.half_size[1]);
        vec3_store(state->position, glms_vec3_add(vec3_load(state->position), shift));
        state->grounded = state->ground_body = state->carrier = 0;
    }
}

void member_settle(Character *member, keel_vec3 world_up, bool is_flat) {
    const keel_controller *controller = &member->controller;
    member->mover = (MoverSettings){cosf(controller->slope_limit),
                                    cosf(controller->launch_at_crests),
                                    controller->launch_at_ledges != 0,
                                    controller->mass,
                                    member->mover.body,
                                    controller->character_layers,
                                    controller->body_layers,
                                    controller->platform_layers,
                                    controller->ground_layers,
                                    member->mover.first_filter};
    member->statures[0] = stature_of(member, false, is_flat);
    member->statures[1] = stature_of(member, true, is_flat);
    fit_model(member);
    vec3s up = {{controller->up.x, controller->up.y, is_flat ? 0 : controller->up.z}};
    turn_upright(member, glms_vec3_norm2(up) > 1e-12F ? glms_vec3_normalize(up) : vec3_from_keel(world_up));
}

void member_place(Character *member, keel_vec3 position, float heading) {
    const MoverState old = member->last.state;
    MoverState *state = &member->last.state;
    // It is taken to stand until a tick has looked, so that it does not begin with a landing.
    *state = (MoverState){.position = {position.x, position.y, position.z},
                          .heading = remainderf(heading, 2 * GLM_PIf),
                          .grounded = true,
                          .ground_normal = {0, 1, 0},
                          .fist = {position.x, position.y, position.z},
                          .stature = old.stature};
    memcpy(state->basis, old.basis, sizeof old.basis);
    member->last.facts = (MoverFacts){.friction = 1};
    member->last.carrier = member->last.ground = (keel_body){0};
    member->mind.locomotion = LOCOMOTION_START;
    member->mind.move = (keel_move){0};
}

keel_body_def member_puppet(const Character *member) {
    const MoverState *state = &member->last.state;
    const keel_controller *controller = &member->controller;
    const float *half = state->stature.half_size, *q = state->basis;
    keel_vec3 rise = member_to_world(member, (const float[]){0, half[1], 0});
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_KINEMATIC;
    def.shape =
        state->stature.is_box ? keel_box(2 * half[0], 2 * half[1], 2 * half[2]) : keel_capsule(half[0], 2 * half[1]);
    def.position = keel_vec3_load(glms_vec3_add(vec3_load(state->position), vec3_from_keel(rise)).raw);
    def.rotation = (keel_quat){q[0], q[1], q[2], q[3]};
    // It stands still in the solver, so friction would hold back what it pushes.
    def.friction = 0;
    def.layers = controller->layers;
    uint32_t met = controller->character_layers | controller->body_layers | controller->platform_layers |
                   controller->ground_layers;
    def.collides_with = controller->no_clip || doll_is_limp(&member->doll) ? 0 : met & ~member->unmet_layers;
    return def;
}

static bool is_upright(const Character *member) {
    return member->last.state.basis[3] == 1;
}

keel_vec3 member_to_world(const Character *member, const float own[3]) {
    return keel_vec3_load(
        is_upright(member) ? own : glms_quat_rotatev(quat_load(member->last.state.basis), vec3_load(own)).raw);
}

void member_to_own(const Character *member, const float world[3], float own[3]) {
    vec3_store(own, is_upright(member) ? vec3_load(world)
                                       : glms_quat_rotatev(glms_quat_conjugate(quat_load(member->last.state.basis)),
                                                           vec3_load(world)));
}

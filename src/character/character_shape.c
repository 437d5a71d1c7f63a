// Derives a character's collision shape, local frame and kinematic proxy from its settings.
#include "base/vector.h"
#include "character/character.h"

#include <string.h>

static const float crouch_height_ratio = 0.6F;

float character_standing_height(const keel_controller *controller) {
    return controller->shape == KEEL_FORM_SPHERE ? 2 * controller->radius : controller->height;
}

// A capsule or sphere takes the larger of the x and z scales, and is never shorter than it is wide.
static CharacterShape scaled_shape(const Character *character, bool is_crouched, bool is_2d) {
    const keel_controller *controller = &character->controller;
    keel_vec3 scale = character->scale;
    float height = character_standing_height(controller), radius = controller->radius;
    if (is_crouched) {
        height = controller->crouch_height > 0 ? controller->crouch_height : crouch_height_ratio * height;
    }
    CharacterShape shape = {{radius * scale.x, height * scale.y / 2, radius * scale.z},
                            controller->shape == KEEL_FORM_BOX,
                            {scale.x, scale.y, scale.z},
                            controller->step_height * scale.y,
                            is_crouched};
    float *half = shape.half_size;
    if (!shape.is_box) {
        half[0] = half[2] =
            fminf(fmaxf(half[0], is_2d ? 0 : half[2]), character_standing_height(controller) * scale.y / 2);
        half[1] = fmaxf(half[1], half[0]);
    }
    return shape;
}

static void fit_model(Character *character) {
    const Rig *rig = &character->asset->rig;
    ModelFit *fit = &character->fit;
    float height = character_standing_height(&character->controller);
    fit->scale = rig->height > 0 ? height / rig->height : 1;
    fit->lift = -rig->floor * fit->scale;
    memcpy(fit->rotation, rig->rotation, sizeof fit->rotation);
}

// The shortest arc between two directions. Between opposites it turns about z, which keeps a 2D character in its plane.
static versors turn_between(vec3s from, vec3s to) {
    vec3s axis = glms_vec3_cross(from, to);
    float cosine = glms_vec3_dot(from, to);
    if (cosine < 0 && glms_vec3_norm2(axis) < 1e-10F) {
        vec3s fallback = fabsf(from.z) < 0.9F ? (vec3s){{0, 0, 1}} : (vec3s){{1, 0, 0}};
        return glms_quatv(GLM_PIf, glms_vec3_sub(fallback, glms_vec3_scale(from, glms_vec3_dot(fallback, from))));
    }
    return glms_quatv(atan2f(glms_vec3_norm(axis), cosine), axis);
}

// Aligns the local frame with a new up direction by the shortest arc, so that walking round a planet never spins the
// character. Stored velocities keep their world directions, and a sharp turn pivots about the shape's centre.
static void turn_upright(Character *character, vec3s up) {
    MoverState *state = &character->last.state;
    Locomotion *locomotion = &character->current.locomotion;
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
    if (glms_vec3_dot(old_up, up) < character->mover.slope_cosine) {
        vec3s shift = glms_vec3_scale(glms_vec3_sub(old_up, up), state->shape.half_size[1]);
        vec3_store(state->position, glms_vec3_add(vec3_load(state->position), shift));
        state->grounded = state->ground_body = state->carrier = 0;
    }
}

void character_apply_settings(Character *character, keel_vec3 world_up, bool is_2d) {
    const keel_controller *controller = &character->controller;
    character->mover = (MoverSettings){cosf(controller->slope_limit),
                                       cosf(controller->launch_at_crests),
                                       controller->launch_at_ledges != 0,
                                       controller->mass,
                                       character->mover.body,
                                       controller->character_layers,
                                       controller->body_layers,
                                       controller->platform_layers,
                                       controller->ground_layers,
                                       character->mover.first_filter};
    character->standing_shape = scaled_shape(character, false, is_2d);
    character->crouched_shape = scaled_shape(character, true, is_2d);
    fit_model(character);
    vec3s up = {{controller->up.x, controller->up.y, is_2d ? 0 : controller->up.z}};
    turn_upright(character, glms_vec3_norm2(up) > 1e-12F ? glms_vec3_normalize(up) : vec3_from_keel(world_up));
}

void character_place(Character *character, keel_vec3 position, float heading) {
    const MoverState old = character->last.state;
    MoverState *state = &character->last.state;
    // Assume grounded until the first move, so that the character does not start with a landing animation.
    *state = (MoverState){.position = {position.x, position.y, position.z},
                          .heading = remainderf(heading, 2 * GLM_PIf),
                          .grounded = true,
                          .ground_normal = {0, 1, 0},
                          .shape = old.shape};
    memcpy(state->basis, old.basis, sizeof old.basis);
    character->last.feedback = (MoverFeedback){.friction = 1};
    character->last.carrier = character->last.ground = (keel_body){0};
    character->current.locomotion = LOCOMOTION_START;
    character->current.move = (CustomMove){0};
}

keel_body_def character_proxy_def(const Character *character) {
    const MoverState *state = &character->last.state;
    const keel_controller *controller = &character->controller;
    const float *half = state->shape.half_size, *q = state->basis;
    keel_vec3 rise = character_to_world(character, (const float[]){0, half[1], 0});
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_KINEMATIC;
    def.shape =
        state->shape.is_box ? keel_box(2 * half[0], 2 * half[1], 2 * half[2]) : keel_capsule(half[0], 2 * half[1]);
    def.position = keel_vec3_load(glms_vec3_add(vec3_load(state->position), vec3_from_keel(rise)).raw);
    def.rotation = (keel_quat){q[0], q[1], q[2], q[3]};
    // The proxy is at rest in the solver, so friction would hold back the bodies that the character pushes.
    def.friction = 0;
    def.group = CHARACTER_GROUP;
    def.layers = controller->layers;
    uint32_t met = controller->character_layers | controller->body_layers | controller->platform_layers |
                   controller->ground_layers;
    def.collides_with =
        controller->no_clip || ragdoll_is_limp(&character->ragdoll) ? 0 : met & ~character->ignored_layers;
    return def;
}

static bool is_upright(const Character *character) {
    return character->last.state.basis[3] == 1;
}

keel_vec3 character_to_world(const Character *character, const float local[3]) {
    return keel_vec3_load(is_upright(character)
                              ? local
                              : glms_quat_rotatev(quat_load(character->last.state.basis), vec3_load(local)).raw);
}

void character_to_local(const Character *character, const float world[3], float local[3]) {
    vec3_store(local,
               is_upright(character)
                   ? vec3_load(world)
                   : glms_quat_rotatev(glms_quat_conjugate(quat_load(character->last.state.basis)), vec3_load(world)));
}

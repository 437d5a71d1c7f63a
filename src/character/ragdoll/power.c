#include "character/ragdoll/power.h"

#include "asset/model/pose.h"
#include "character/character_system_internal.h"
#include "character/ragdoll/ragdoll.h"
#include "def/range.h"

#include <string.h>

// Angular frequencies, in rad/s. A motor's stiffness is proportional to its strength.
#define FULL_FREQUENCY 16.0
#define HELD_FREQUENCY 60.0 // of a limb that was not chosen
#define LEAST_HIPS_FREQUENCY 8.0
#define FIRM_STRENGTH 0.05F
#define DAMPING_RATIO 0.7
#define SLACK_DECAY 1.5 // 1/s, of the swing of a limb with no strength
#define ONSET_TIME 0.1F // s, for a limb that is chosen later than the first
#define LOST_TIME 0.2F  // s, to fade out of limbs that are about to be made again
#define MAX_ERROR 0.25F // of the character's height
#define KICK_GAIN 2.0F  // the speed that the head gets from a knock-back, as a multiple of that
#define MAX_KICK 4.0F   // m/s

bool power_attach(CharacterSystem *system, Character *character) {
    if (!character->power && (character->power = NEW(RagdollPower, 1))) {
        system->power.count++;
        buffer_reserve(system->device, &system->power.power_histories,
                       (uint32_t)character->id.id * sizeof(PowerHistory));
    }
    return character->power && hulls_prepare(system);
}

bool power_end(CharacterSystem *system, Character *character) {
    bool ok = ragdoll_drop_powered_limbs(system, character);
    system->power.count -= character->power != NULL;
    free(character->power);
    character->power = NULL;
    return ok;
}

// A character of an older save may have a proxy from before the group was given to all.
static bool join_group(CharacterSystem *system, const Character *character) {
    keel_body_def def = *physics_body_def(system->physics, character->mover.body);
    bool has_joined = def.group == CHARACTER_GROUP;
    def.group = CHARACTER_GROUP;
    return has_joined || physics_set_material(system->physics, character->mover.body, &def);
}

static bool is_limb_in_use(const LimbPower *limb) {
    return limb->is_on || limb->weight > 0;
}

// Hips with no power get the whole character's mass, at a radius of its height. If they gave way, a blow to the chest
// under a big head would tip the head towards the blow. More mass than that would cost the solver substeps.
static bool weigh_hips(CharacterSystem *system, const Character *character) {
    keel_body hips = character->power->limbs[HIPS_HULL];
    if (!physics_has_body(system->physics, hips)) {
        return true;
    }
    keel_body_def def = *physics_body_def(system->physics, (uint32_t)hips.id);
    bool is_held = !is_limb_in_use(&character->power->powers[HIPS_HULL]);
    if (is_held == (def.mass > 0)) {
        return true;
    }
    def.mass = is_held ? character->controller.mass : 0;
    float inertia = def.mass * glm_pow2(2 * character->standing_shape.half_size[1]);
    def.inertia = (keel_vec3){inertia, inertia, inertia};
    def.inertia_rotation = physics_body_mass(system->physics, (uint32_t)hips.id).inertia_rotation;
    return physics_set_mass(system->physics, (uint32_t)hips.id, &def);
}

// Limbs start on the bones as they are shown, which must then be the animated pose.
static bool make_limbs_if_due(CharacterSystem *system, Character *character) {
    RagdollPower *power = character->power;
    const RagdollState *ragdoll = &character->ragdoll;
    if (power_has_limbs(power) || ragdoll_is_limp(ragdoll) || ragdoll->wants_limp || ragdoll->blend_time_left > 0 ||
        !system->skeletons->instances.items[character->fit.instance].is_posed) {
        return true;
    }
    const HullSet *set = hull_set_find(&system->hull_sets, character);
    if (!set || !join_group(system, character) || !ragdoll_make_limbs(system, character, set, power)) {
        ragdoll_drop_powered_limbs(system, character);
        return false;
    }
    const Buffer *all_bones = animator_bones(system->skeletons->animator);
    LAUNCH(system->hull_program, "start_targets", set->anatomy->count, set->anatomy->count, &system->buffers.start,
           &system->hull_sets.all_hulls, all_bones, &system->power.power_histories);
    power->size = set->size;
    power->has_history = true;
    for (LimbPower *limb = power->powers; limb < power->powers + MAX_HULLS; limb++) {
        limb->weight = limb->is_on ? 1 : 0;
    }
    return device_ok(system->device);
}

// The limbs from a bone down, as a bit mask, or 0 with the last error set. A bone that is inside a limb stands for that
// limb too, unless it is only one of several branches there, as a shoulder is.
static uint32_t choose_limbs(CharacterSystem *system, const Character *character, const char *bone) {
    const Model *model = character->asset->model;
    int32_t node = -1;
    bool ok = (model || FAIL("a character with no model cannot be a ragdoll")) &&
              (!bone || rig_find_bone(model, &character->asset->rig, bone, &node));
    const HullSet *set = ok ? ragdoll_hull_set(system, character) : NULL;
    if (!set) {
        return 0;
    }
    const Part *parts = set->anatomy->parts;
    uint32_t owner = anatomy_part_of(set->anatomy, model, node), chosen = 0, branches = 0;
    for (uint32_t i = 0; i < set->anatomy->count; i++) {
        chosen |= (uint32_t)(model_in_subtree(model, (int32_t)parts[i].node, node) || chosen >> parts[i].parent & 1)
                  << i;
        branches |= (uint32_t)(parts[i].parent == owner) << i;
    }
    if (owner != HIPS_HULL && (!chosen || (chosen & branches) == branches)) {
        chosen |= 1U << owner;
        for (uint32_t i = owner; i < set->anatomy->count; i++) {
            chosen |= (chosen >> parts[i].parent & 1) << i;
        }
    }
    if (!chosen) {
        error_set("bone: no limb hangs from \"%s\"; it moves with the hips", bone);
    }
    return chosen;
}

bool power_settings_check(float strength, float blend_time, float recovery_time) {
    return range_check("strength", strength, 0, 1) && range_check("blend_time", blend_time, 0, LARGEST_VALUE) &&
           range_check("recovery_time", recovery_time, 0, LARGEST_VALUE);
}

bool power_set(CharacterSystem *system, Character *character, const char *bone, const keel_ragdoll_power *def) {
    uint32_t chosen = power_settings_check(def->strength, def->blend_time, def->recovery_time)
                          ? choose_limbs(system, character, bone)
                          : 0;
    if (!chosen || !power_attach(system, character)) {
        return false;
    }
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        LimbPower *limb = &character->power->powers[i];
        *limb = chosen >> i & 1 ? (LimbPower){true, def->strength, def->blend_time, def->recovery_time, limb->weight}
                                : *limb;
    }
    // The program may push the hips before the next tick.
    return make_limbs_if_due(system, character) && weigh_hips(system, character);
}

bool power_release(CharacterSystem *system, Character *character, const char *bone, float blend_time) {
    uint32_t chosen = power_settings_check(0, blend_time, 0) ? choose_limbs(system, character, bone) : 0;
    for (uint32_t i = 0; character->power && i < MAX_HULLS; i++) {
        LimbPower *limb = &character->power->powers[i];
        *limb =
            chosen >> i & 1 && limb->is_on ? (LimbPower){false, limb->strength, blend_time, 0, limb->weight} : *limb;
    }
    return chosen != 0;
}

bool power_get(CharacterSystem *system, const Character *character, const char *bone, keel_ragdoll_power *def) {
    uint32_t chosen = choose_limbs(system, character, bone);
    const LimbPower *limb = chosen && character->power ? &character->power->powers[__builtin_ctz(chosen)] : NULL;
    *def = KEEL_RAGDOLL_POWER_DEFAULTS;
    def->strength = -1;
    if (limb && limb->is_on) {
        *def = (keel_ragdoll_power){sizeof *def, limb->strength, limb->recovery_time, limb->blend_time};
    }
    return chosen != 0;
}

// The exact step of a damped spring, written for the mean velocity over a tick. So it is stable at any tick rate.
static void set_spring(LimbMotor *motor, double frequency, double dt) {
    double decay = fmax(DAMPING_RATIO * frequency, SLACK_DECAY), shrink = exp(-decay * dt);
    double square = (frequency * frequency - decay * decay) * dt * dt;
    double swing = square > 0 ? cos(sqrt(square)) : cosh(sqrt(-square));
    motor->keep = (float)(shrink * shrink);
    motor->pull = (float)((1 - 2 * shrink * swing + shrink * shrink) / dt);
}

static LimbMotor describe_motor(const CharacterSystem *system, const RagdollPower *power, uint32_t index,
                                bool is_limp) {
    const LimbPower *limb = &power->powers[index];
    bool is_held = !is_limp && !is_limb_in_use(limb);
    float strength = is_held ? 1 : limb->strength * (is_limp ? limb->weight : 1), slack = 1 - strength;
    LimbMotor motor = {.joint = (uint32_t)power->joints[index].id,
                       .is_held = is_held,
                       .hold = 1 - slack * slack * slack,
                       .shown = glm_smooth(limb->weight) * (1 - glm_smooth(fminf(power->lost_time / LOST_TIME, 1)))};
    double frequency = fmax(FULL_FREQUENCY * sqrt((double)strength), index == HIPS_HULL ? LEAST_HIPS_FREQUENCY : 0);
    set_spring(&motor, is_held ? HELD_FREQUENCY : frequency, system->dt);
    motor.keep = is_limp && strength == 0 ? 1 : motor.keep;
    return motor;
}

// The program can remove a limb or a joint, or make a limb static.
static bool is_whole(const CharacterSystem *system, const keel_body *limbs, const keel_joint *joints, uint32_t count) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = physics_has_body(system->physics, limbs[i]) &&
             physics_body_type(system->physics, (uint32_t)limbs[i].id) == KEEL_DYNAMIC &&
             (!joints || i == HIPS_HULL ||
              (joints[i].id && physics_joint_id(system->physics, (uint32_t)joints[i].id).id == joints[i].id));
    }
    return ok;
}

// Clips put legs through steps, and any other limb that is under stairs of 45 degrees which start with the tallest
// step, such as a long arm or a quadruped's head. One that collided would trip all the time.
static bool meets_steps(const Character *character, const Part *part) {
    const Rig *rig = &character->asset->rig;
    float step = rig->floor + rig->height * character->controller.step_height / character->controller.height;
    bool is_low = false;
    for (const vec3s *point = part->points; point < part->points + PART_POINTS; point++) {
        is_low |= point->y < step + hypotf(point->x, point->z);
    }
    return is_low || part->kind == PART_THIGH || part->kind == PART_SHIN || part->kind == PART_FOOT;
}

// Only limbs that move bones touch the world. Low ones that have any strength are left to the clips and IK.
static bool update_layers(CharacterSystem *system, const Character *character, const HullSet *set,
                          const PowerCommand *command) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < command->hull_count; i++) {
        const keel_body_def *def = physics_body_def(system->physics, command->motors[i].body);
        const keel_body_def *proxy = physics_body_def(system->physics, character->mover.body);
        const LimbPower *limb = &character->power->powers[i];
        bool is_left_alone = limb->strength >= FIRM_STRENGTH && meets_steps(character, &set->anatomy->parts[i]);
        uint32_t met = limb->is_on && !is_left_alone && command->mode != POWER_LOST ? proxy->collides_with : 0;
        ok = (def->layers == proxy->layers && def->collides_with == met) ||
             physics_set_layers(system->physics, command->motors[i].body, proxy->layers, met);
    }
    return ok;
}

// Knock-back moves the whole character, which alone would bend no joint. So the upper body is also swung about the
// hips.
static bool share_kick(CharacterSystem *system, const Character *character, const HullSet *set) {
    vec3s kick = vec3_load(character->controls.kick);
    float speed = fminf(glms_vec3_norm(kick), MAX_KICK), levers[MAX_HULLS] = {0}, longest = 0;
    const Part *parts = set->anatomy->parts;
    for (uint32_t i = 1; speed > 0 && i < set->anatomy->count; i++) {
        bool is_upper = parts[i].kind == PART_CHEST || parts[i].kind == PART_HEAD || parts[i].kind == PART_UPPER_ARM;
        levers[i] = is_upper ? glms_vec3_distance(parts[i].middle, parts->middle) : 0;
        longest = fmaxf(longest, levers[i]);
    }
    bool ok = true;
    for (uint32_t i = 1; ok && longest > 0 && i < set->anatomy->count; i++) {
        float mass = character->controller.mass * set->mass_shares[i];
        vec3s impulse = glms_vec3_scale_as(kick, mass * KICK_GAIN * speed * levers[i] / longest);
        ok = !character->power->powers[i].is_on ||
             physics_push(system->physics, (uint32_t)character->power->limbs[i].id, PUSH_IMPULSE,
                          keel_vec3_load(impulse.raw), NULL, (keel_vec3){0});
    }
    return ok;
}

static bool is_in_use(const RagdollPower *power) {
    bool is_used = false;
    for (const LimbPower *limb = power->powers; limb < power->powers + MAX_HULLS; limb++) {
        is_used |= is_limb_in_use(limb);
    }
    return is_used;
}

static bool command_motors(CharacterSystem *system, Character *character, const HullSet *set) {
    RagdollPower *power = character->power;
    bool is_limp = ragdoll_is_limp(&character->ragdoll), ok = true;
    const keel_body *limbs = is_limp ? character->ragdoll.limbs : power->limbs;
    bool is_sound = is_whole(system, limbs, is_limp ? NULL : power->joints, set->anatomy->count);
    if (is_limp && !is_sound) {
        return true;
    }
    HullSize size = hull_size_of(&system->hull_sets, character);
    if (!is_limp && power->lost_time == 0 && (!is_sound || memcmp(&size, &power->size, sizeof size) != 0)) {
        power->lost_time = system->dt;
    }
    PowerCommand command = {(uint32_t)character->id.id - 1,
                            is_limp                ? power->has_history ? POWER_LIMP : POWER_GOES_LIMP
                            : power->lost_time > 0 ? POWER_LOST
                                                   : POWER_UPRIGHT,
                            set->first_hull,
                            set->anatomy->count,
                            animator_first_bone(system->skeletons->animator, character->fit.instance),
                            set->node_count,
                            set->first_node_limb,
                            .max_error = MAX_ERROR * 2 * character->standing_shape.half_size[1]};
    for (uint32_t i = 0; i < command.hull_count; i++) {
        command.motors[i] = describe_motor(system, power, i, is_limp);
        command.motors[i].body = (uint32_t)limbs[i].id;
        command.motors[i].parent = set->anatomy->parts[i].parent;
    }
    if (command.mode == POWER_GOES_LIMP) {
        ok = physics_refilter_pairs(system->physics, command.motors->body); // it may be asleep
    } else if (!is_limp && is_sound) {
        ok = weigh_hips(system, character) && update_layers(system, character, set, &command) &&
             share_kick(system, character, set);
    }
    return ok && ARRAY_PUSH(system->power.commands, command);
}

static bool decide_power(CharacterSystem *system, Character *character) {
    RagdollPower *power = character->power;
    if (!is_in_use(power)) {
        return power_end(system, character);
    }
    bool is_spent = power_has_limbs(power) && (!power->has_history || power->lost_time >= LOST_TIME + system->dt);
    if ((is_spent && !ragdoll_drop_powered_limbs(system, character)) || !make_limbs_if_due(system, character)) {
        return false;
    }
    if (!power_has_limbs(power) && !ragdoll_is_limp(&character->ragdoll)) {
        return true;
    }
    const HullSet *set = ragdoll_hull_set(system, character);
    return set && command_motors(system, character, set);
}

bool powers_decide(CharacterSystem *system) {
    system->power.commands.count = 0;
    for (uint32_t slot = 0; system->power.count > 0 && slot < system->list.count; slot++) {
        if (system->list.items[slot].power && !decide_power(system, &system->list.items[slot])) {
            return false;
        }
    }
    buffer_reserve(system->device, &system->power.power_commands, system->power.commands.count * sizeof(PowerCommand));
    buffer_reserve(system->device, &system->power.snags, system->power.commands.count * sizeof(uint32_t));
    return true;
}

void characters_enqueue_motors(CharacterSystem *system) {
    uint32_t count = system->power.commands.count;
    if (count > 0) {
        PhysicsView world = physics_view(system->physics);
        const Buffer *all_bones = animator_bones(system->skeletons->animator);
        buffer_write(system->device, &system->power.power_commands, 0, system->power.commands.items,
                     count * sizeof(PowerCommand));
        LAUNCH(system->hull_program, "drive_limbs", count, world.tick, count, &system->power.power_commands,
               &system->hull_sets.all_hulls, &system->hull_sets.node_limbs, world.poses, world.masses, world.motions,
               world.joints, &system->power.power_histories, all_bones, &system->power.snags);
    }
}

void powers_send(CharacterSystem *system, Readback *readback) {
    system->power.snags_offset =
        readback_add(readback, &system->power.snags, system->power.commands.count * sizeof(uint32_t));
}

static void advance_limb(LimbPower *limb, float dt) {
    limb->weight = limb->is_on ? fminf(limb->weight + dt / ONSET_TIME, 1)
                               : fmaxf(limb->weight - dt / fmaxf(limb->blend_time, dt), 0);
    if (limb->is_on && limb->recovery_time > 0) {
        bool goes_on = limb->recovery_time - dt > 1e-4F;
        limb->strength = goes_on ? limb->strength + (1 - limb->strength) * dt / limb->recovery_time : 1;
        limb->recovery_time = goes_on ? limb->recovery_time - dt : 0;
        limb->is_on = goes_on;
    }
}

void powers_conclude(CharacterSystem *system, const Readback *readback) {
    const uint32_t *snags = readback_at(readback, system->power.snags_offset);
    for (uint32_t i = 0; i < system->power.commands.count; i++) {
        RagdollPower *power = system->list.items[system->power.commands.items[i].slot].power;
        power->has_history = true;
        power->lost_time += power->lost_time > 0 || snags[i] ? system->dt : 0;
    }
    for (uint32_t slot = 0; system->power.count > 0 && slot < system->list.count; slot++) {
        for (uint32_t i = 0; system->list.items[slot].power && i < MAX_HULLS; i++) {
            advance_limb(&system->list.items[slot].power->powers[i], system->dt);
        }
    }
}

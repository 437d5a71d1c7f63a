// When a figure's second hand takes hold of an attachment and lets go. kernels/animation/socket/grip.cl moves the arms.
#include "world/attachment/attachments.h"

static const float grip_seconds = 0.3F;
static const float striking_seconds = 0.08F; // in which a hand lets go for a blow
// In rad/s and rad/s2: enough for a grip to undo a sprint's arm swing, and too little to be seen as a pop.
static const float fastest_turn = 30, fastest_gain = 1500;
static const float catching_up_seconds = 0.02F;

static HandGrip *grip_on(const WorldAttachment *attachment) {
    Holder *holder = attachment->holder;
    for (HandGrip *grip = holder->grips; grip < holder->grips + holder->grip_count; grip++) {
        if (grip->attachment == attachment->slot.id) {
            return grip;
        }
    }
    return NULL;
}

void grips_release(const WorldAttachment *attachment) {
    HandGrip *grip = grip_on(attachment);
    if (grip) {
        grip->attachment = 0;
    }
}

float grip_weight(const WorldAttachment *attachment) {
    const HandGrip *grip = grip_on(attachment);
    return grip ? glm_smooth(grip->progress) : 0;
}

static bool needs_both_arms(const keel_world *world, const Holder *holder) {
    keel_character id = figure_character(holder->figure);
    keel_character_state state = id.id ? character_state(characters_find(world->characters, id)) : KEEL_CHARACTER_STATE;
    return state.ragdoll || state.getting_up || state.swimming;
}

// A bit for each blow of the playing action that this arm strikes, with itself or with what it holds.
static uint32_t blows_of_arm(const keel_world *world, const Holder *holder, uint32_t arm) {
    keel_character id = figure_character(holder->figure);
    const CharacterAsset *asset = holder_instance(world, holder)->asset;
    const LayerMachine *playing =
        id.id ? &characters_find(world->characters, id)->current.layers.machines[KEEL_LAYER_ACTION] : NULL;
    if (!playing || !playing->state || arm == NO_INDEX) {
        return 0;
    }
    const ActionRules *rules = rig_action_rules(&asset->rig, playing->action);
    uint32_t blows = 0;
    for (const RigStriker *striker = rules->strikers; striker < rules->strikers + rules->striker_count; striker++) {
        const WorldAttachment *named =
            striker->kind == STRIKER_ATTACHMENT ? attachment_named(world, holder, striker->name) : NULL;
        uint32_t own = striker->kind == STRIKER_ATTACHMENT
                           ? (named ? named->arm : NO_INDEX)
                           : arm_of_node(asset->model, &asset->rig, (uint32_t)striker->node);
        blows |= own == arm ? striker->blows : 0;
    }
    return blows;
}

// Whether aiming, or a blow, decides the way that a weapon on this node points.
static bool is_aiming(const keel_world *world, const Holder *holder, uint32_t node) {
    keel_character id = figure_character(holder->figure);
    const CharacterAsset *asset = holder_instance(world, holder)->asset;
    return id.id && (character_input(characters_find(world->characters, id)).aiming ||
                     blows_of_arm(world, holder, arm_of_node(asset->model, &asset->rig, node)));
}

static void follow(keel_world *world, Holder *holder, const WorldAttachment *attachment, float step) {
    HandGrip *grip = grip_on(attachment);
    // A blow with both hands is one with the weapon.
    bool strikes = (grip || attachment->settings.two_handed) &&
                   (blows_of_arm(world, holder, attachment->arm == 0) & ~blows_of_arm(world, holder, attachment->arm));
    bool is_wanted = attachment->settings.two_handed && !strikes && !needs_both_arms(world, holder);
    // With no room, it waits for an earlier grip to end.
    if (!grip && is_wanted && holder->grip_count < MAX_GRIPS) {
        grip = &holder->grips[holder->grip_count++];
        *grip = (HandGrip){.attachment = attachment->slot.id, .aiming = is_aiming(world, holder, attachment->node)};
    }
    if (grip) {
        grip->node = attachment->node;
        grip->place = attachment->state.grip;
        grip->place.point =
            keel_vec3_load(glms_vec3_scale(vec3_from_keel(grip->place.point), holder_growth(world, holder)).raw);
        grip->next = is_wanted ? fminf(grip->progress + step, 1)
                     : strikes ? fmaxf(grip->progress - step * grip_seconds / striking_seconds, 0)
                               : grip->next;
    }
}

bool grips_update(keel_world *world, Holder *holder) {
    const SkeletonInstance *instance = holder_instance(world, holder);
    CharacterAsset *asset = instance->asset;
    // A figure that has yet to be posed has no pose to fade from.
    float step = instance->is_posed ? world->skeletons->dt / grip_seconds : 1;
    for (HandGrip *grip = holder->grips; grip < holder->grips + holder->grip_count; grip++) {
        grip->next = fmaxf(grip->progress - step, 0);
    }
    FOR_ATTACHMENTS (attachment, world->attachments, holder) {
        follow(world, holder, attachment, step);
    }
    if (!holder->grip_count && !holder->has_turns) {
        return true;
    }
    if (!grip_measures_take(&asset->grip_measures, asset->model, &asset->rig)) {
        return false;
    }
    Gripper gripper = gripper_of(holder->instance, &asset->grip_measures);
    gripper.last = holder->has_turns ? holder->turns : gripper.last;
    if (instance->is_posed) {
        gripper.most_turn = fastest_turn * world->skeletons->dt;
        gripper.most_gain = fastest_gain * glm_pow2(world->skeletons->dt);
        gripper.kept_lag = expf(-world->skeletons->dt / catching_up_seconds);
    }
    for (HandGrip *grip = holder->grips; grip < holder->grips + holder->grip_count; grip++) {
        grip->next_aiming = glm_clamp_zo(grip->aiming + (is_aiming(world, holder, grip->node) ? step : -step));
        Grip *row = &gripper.grips[gripper.count++];
        *row = grip_of(asset->model, &asset->rig, grip->node, vec3_from_keel(grip->place.point),
                       vec3_from_keel(grip->place.forward));
        row->aiming = glm_smooth(grip->next_aiming);
        row->weight = glm_smooth(grip->next);
    }
    return ARRAY_PUSH(world->attachments->grippers, gripper);
}

static bool is_turned(const ArmTurns *turns) {
    float sum = 0;
    for (int i = 0; i < 6; i++) {
        sum += glms_vec3_norm(vec3_load(turns->turns[i / 3][i % 3])) +
               glms_vec3_norm(vec3_load(turns->steps[i / 3][i % 3]));
    }
    return sum > 1e-4F;
}

void grips_conclude(Holder *holder, const ArmTurns **results) {
    if (holder->grip_count || holder->has_turns) {
        holder->turns = *(*results)++;
        holder->has_turns = is_turned(&holder->turns);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < holder->grip_count; i++) {
        holder->grips[kept] = holder->grips[i];
        holder->grips[kept].progress = holder->grips[kept].next;
        holder->grips[kept].aiming = holder->grips[kept].next_aiming;
        kept += holder->grips[kept].progress > 0;
    }
    holder->grip_count = kept;
}

// Lists the hitboxes of the blows that are landing, and queues their sweeps.
#include "asset/model/pose.h"
#include "character/character_system_internal.h"

#include <string.h>

// A sphere's least radius, as a fraction of the height, so that a punch that looks like a hit is one.
static const float MIN_RADIUS = 0.06F;

static const SkeletonInstance *instance_of(const CharacterSystem *system, const Character *character) {
    return &system->skeletons->instances.items[character->fit.instance];
}

static bool add_striker(CharacterSystem *system, uint32_t bone, const Affine *to_bone, uint32_t flags, float radius) {
    Striker striker = {.bone = bone, .flags = flags, .radius = radius};
    memcpy(striker.to_bone, to_bone->rows, sizeof striker.to_bone);
    return ARRAY_PUSH(system->strikers, striker);
}

static Affine affine_of(const float position[3], const float rotation[4], const float scale[3]) {
    Transform transform;
    memcpy(transform.translation, position, sizeof transform.translation);
    memcpy(transform.rotation, rotation, sizeof transform.rotation);
    memcpy(transform.scale, scale, sizeof transform.scale);
    return affine_from_transform(&transform);
}

static bool add_socket(CharacterSystem *system, const Socket *socket) {
    Affine frame = affine_of(socket->offset.position, socket->offset.rotation, (const float[]){1, 1, 1});
    bool ok = true;
    for (const SocketBox *box = socket->boxes; ok && box < socket->boxes + socket->box_count; box++) {
        Affine own = affine_of(box->centre, box->rotation, box->half_size), to_bone = affine_multiply(&frame, &own);
        ok = add_striker(system, socket->bone, &to_bone, STRIKER_IS_BOX | STRIKER_IS_RIGID, 0);
    }
    return ok;
}

static bool add_attachments(CharacterSystem *system, const Character *character, const RigStriker *striker) {
    const Sockets *sockets = &system->skeletons->sockets;
    SocketRange range = instance_of(system, character)->sockets;
    bool ok = true;
    for (uint32_t row = range.first; ok && row < range.first + range.count; row++) {
        const SocketLabel *label = &sockets->labels.items[row];
        bool strikes = striker->kind == STRIKER_HELD
                           ? model_in_subtree(character->asset->model, (int32_t)label->node, striker->node)
                           : label->name && strcmp(label->name, striker->name) == 0;
        ok = !strikes || add_socket(system, &sockets->rows.items[row]);
    }
    return ok;
}

// A limb that has a hull of its own strikes with that.
static bool gives_way_to_hull(CharacterSystem *system, Character *character, int32_t node) {
    HullCommand *hulls =
        system->hull_commands.count ? &system->hull_commands.items[system->hull_commands.count - 1] : NULL;
    const HullSet *set =
        node >= 0 && character->controller.hulls && hulls && hulls->slot == character - system->list.items
            ? hull_set_find(&system->hull_sets, character)
            : NULL;
    uint32_t part = set ? anatomy_part_of(set->anatomy, character->asset->model, node) : 0;
    if (!set || set->anatomy->parts[part].kind <= PART_CHEST) {
        return false;
    }
    hulls->striking_hulls |= 1U << part;
    return true;
}

static bool add_rig_striker(CharacterSystem *system, Character *character, const RigStriker *striker) {
    uint32_t bone = striker->node < 0 ? NO_INDEX
                                      : animator_first_bone(system->skeletons->animator, character->fit.instance) +
                                            (uint32_t)striker->node;
    if (striker->kind == STRIKER_SPHERE) {
        float height = character_standing_height(&character->controller);
        return gives_way_to_hull(system, character, striker->node) ||
               add_striker(system, bone, &striker->box, 0,
                           fmaxf(striker->radius * character->fit.scale, MIN_RADIUS * height));
    }
    return striker->kind == STRIKER_BOX ? add_striker(system, bone, &striker->box, STRIKER_IS_BOX, 0)
                                        : add_attachments(system, character, striker);
}

bool strikes_decide(CharacterSystem *system, Character *character, MoverCommand *command) {
    if (!(command->flags & MOVE_STRIKES)) {
        return true;
    }
    const Rig *rig = &character->asset->rig;
    const Layers *layers = &character->pending.layers;
    const ActionRules *rules = rig_action_rules(rig, layers->strike_action);
    rules = rules->striker_count ? rules : rig_action_rules(rig, PUNCH_ACTION);
    command->flags |= layers->strike_action == PUNCH_ACTION ? 0 : MOVE_STRIKES_AROUND;
    Blow blow = {(uint32_t)(character - system->list.items), system->strikers.count,
                 .was_posed = character->fit.instance != NO_INDEX && instance_of(system, character)->is_posed};
    bool ok = rules->striker_count || add_rig_striker(system, character, &(RigStriker){.node = -1});
    for (const RigStriker *striker = rules->strikers; striker < rules->strikers + rules->striker_count; striker++) {
        ok = ok && (!(striker->blows >> layers->strike_blow & 1) || add_rig_striker(system, character, striker));
    }
    blow.striker_count = system->strikers.count - blow.first_striker;
    buffer_reserve(system->device, &system->buffers.strikers, system->strikers.count * sizeof(Striker));
    buffer_reserve(system->device, &system->buffers.blows, (system->blows.count + 1) * sizeof blow);
    return ok && (blow.striker_count == 0 || ARRAY_PUSH(system->blows, blow));
}

// With no animator no character has a bone to read, so any buffer will do.
static const Buffer *bones_of(const SkeletonSystem *skeletons) {
    return skeletons->animator ? animator_bones(skeletons->animator) : &skeletons->placements;
}

void strikes_enqueue_notes(CharacterSystem *system) {
    uint32_t count = system->strikers.count;
    if (count > 0) {
        const Buffer *bones = bones_of(system->skeletons);
        buffer_write(system->device, &system->buffers.strikers, 0, system->strikers.items, count * sizeof(Striker));
        buffer_write(system->device, &system->buffers.blows, 0, system->blows.items,
                     system->blows.count * sizeof(Blow));
        LAUNCH(system->program, "note_strikers", count, physics_view(system->physics).tick, count, bones,
               &system->buffers.strikers);
    }
}

void strikes_enqueue_sweeps(CharacterSystem *system) {
    uint32_t count = system->blows.count;
    if (count > 0) {
        const Buffer *bones = bones_of(system->skeletons);
        PhysicsView world = physics_view(system->physics);
        LAUNCH(system->program, "sweep_strikers", count, world.tick, count, MOVER_WORLD_BUFFERS(world, system->filters),
               &system->buffers.blows, &system->buffers.strikers, bones, &system->buffers.commands,
               &system->buffers.records, &system->buffers.candidate_lists);
    }
}

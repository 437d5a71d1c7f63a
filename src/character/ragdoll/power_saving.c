// Saves and restores powered ragdolls. Their limbs and joints are saved by the physics.
#include "base/row_check.h"
#include "character/character_system_internal.h"
#include "character/ragdoll/power.h"
#include "character/ragdoll/ragdoll.h"
#include "compute/buffer_bytes.h"
#include "def/range.h"

extern const EmbeddedFile character_kernels[];

void powers_save(const CharacterSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->power.count);
    FOR_CHARACTERS (character, system) {
        if (character->power) {
            uint32_t slot = (uint32_t)(character - system->list.items);
            BYTES_PUT(writer, slot);
            bytes_put_block(writer, character->power, sizeof *character->power);
        }
    }
}

static bool numbers_check(const RagdollPower *power) {
    bool ok = range_check("lost_time", power->lost_time, 0, LARGEST_VALUE);
    for (const LimbPower *limb = power->powers; ok && limb < power->powers + MAX_HULLS; limb++) {
        ok = power_settings_check(limb->strength, limb->blend_time, limb->recovery_time) &&
             range_check("weight", limb->weight, 0, 1);
    }
    for (int axis = 0; axis < 3; axis++) {
        ok = ok && range_check("size", (float)power->size.steps[axis], -2000, 2000);
    }
    return ok;
}

// Limbs are marked as they pass, so that no body can be two.
static bool claim_limbs(CharacterSystem *system, const Character *character, const Anatomy *anatomy) {
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        keel_body limb = character->power->limbs[i];
        if (!limb.id || !body_is_current(system, limb)) {
            continue;
        }
        if (!physics_has_body(system->physics, limb) || physics_limb_owner(system->physics, (uint32_t)limb.id)) {
            return FAIL("limb %u is a body that has another use", i);
        }
        uint32_t overlaps = system->is_2d ? UINT32_MAX : anatomy->parts[i].overlaps;
        physics_mark_limb(system->physics, (uint32_t)limb.id, (uint32_t)character->id.id, i, overlaps);
    }
    return true;
}

// A kernel writes to these joints. One that is not its limb's, as after an edit of the model, is forgotten.
static void forget_wrong_joints(const CharacterSystem *system, RagdollPower *power, const Anatomy *anatomy) {
    for (uint32_t i = 1; i < anatomy->count; i++) {
        uint32_t index = (uint32_t)power->joints[i].id;
        bool exists = index && physics_joint_id(system->physics, index).id == power->joints[i].id;
        keel_joint_def def = exists ? physics_joint_def(system->physics, index) : KEEL_JOINT_DEFAULTS;
        if (exists &&
            (def.body_a.id != power->limbs[anatomy->parts[i].parent].id || def.body_b.id != power->limbs[i].id)) {
            power->joints[i] = (keel_joint){0};
        }
    }
}

static bool load_power(CharacterSystem *system, ByteReader *reader) {
    uint32_t slot;
    RagdollPower power = {0};
    BYTES_GET(reader, slot);
    bytes_get_record(reader, &power, sizeof power);
    Character *character = slot < system->list.count ? &system->list.items[slot] : NULL;
    if (!character || !character->is_alive || !character->asset->model || character->power ||
        (power.limbs[0].id && ragdoll_is_limp(&character->ragdoll))) {
        return FAIL("its character is missing");
    }
    if (!bytes_ok(reader) || !numbers_check(&power) || !power_attach(system, character)) {
        return false;
    }
    power.has_history = false; // until the cache brings it
    *character->power = power;
    const HullSet *set = ragdoll_hull_set(system, character);
    if (set) {
        forget_wrong_joints(system, character->power, set->anatomy);
    }
    return set && claim_limbs(system, character, set->anatomy);
}

bool powers_load(CharacterSystem *system, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(uint32_t)); i < count; i++) {
        if (!load_power(system, reader)) {
            return FAIL_IN("powered ragdoll %u", i + 1);
        }
    }
    return bytes_ok(reader);
}

void powers_save_cache(const CharacterSystem *system, ByteWriter *writer) {
    if (system->power.count == 0) {
        return;
    }
    uint64_t mark = kernels_fingerprint(character_kernels);
    BYTES_PUT(writer, mark);
    size_t size = system->power.power_histories.size;
    PowerHistory *histories = allocate(size, 1);
    writer->failed |= !histories || !buffer_read(system->device, &system->power.power_histories, 0, histories, size);
    FOR_CHARACTERS (character, system) {
        if (character->power && !writer->failed) {
            bytes_put_block(writer, &histories[character - system->list.items],
                            character->power->has_history ? sizeof *histories : 0);
        }
    }
    free(histories);
}

// The targets are of use only if the poses that they continue were restored.
bool powers_load_cache(CharacterSystem *system, ByteReader *reader) {
    if (system->power.count == 0 || !animator_was_loaded(system->skeletons->animator)) {
        return true;
    }
    uint64_t mark;
    BYTES_GET(reader, mark);
    bool is_own = mark == kernels_fingerprint(character_kernels);
    FOR_CHARACTERS (character, system) {
        ByteReader block = is_own && character->power ? bytes_get_block(reader) : (ByteReader){0};
        PowerHistory history;
        if (block.left == sizeof history) {
            BYTES_GET(&block, history);
            if (!rows_check("a powered ragdoll's targets", &history, 1, sizeof history, NULL)) {
                return false;
            }
            buffer_upload(system->device, &system->power.power_histories,
                          (size_t)(character - system->list.items) * sizeof history, &history, sizeof history);
            character->power->has_history = true;
        }
    }
    return device_ok(system->device);
}

// The row that poses the skeletons once their owners have moved, and puts the posed models in a snapshot.
#include "animation/morphs.h"
#include "compute/gl_interop.h"
#include "world/attachment/attachments.h"

static bool enqueue(keel_world *world) {
    const SkeletonSystem *skeletons = world->skeletons;
    if (skeletons->instances.count) {
        const Buffer *halt = physics_view(world->physics).tick;
        animator_set_gravity(skeletons->animator, world->def.gravity);
        animator_write_controls(skeletons->animator, skeletons->controls.items);
        animator_enqueue_pose(skeletons->animator, halt, &skeletons->placements, skeletons->dt);
        characters_enqueue_ik_probes(world->characters);
        animator_enqueue_ik(skeletons->animator, halt, &skeletons->placements, skeletons->dt);
        characters_enqueue_motors(world->characters);
        animator_enqueue_secondary(skeletons->animator, halt, &skeletons->placements, skeletons->dt);
        animator_enqueue_sockets(skeletons->animator, halt, &skeletons->sockets.buffer, skeletons->sockets.rows.count,
                                 world->def.dimensions, &world->attachments->frames,
                                 physics_view(world->physics).poses);
        stage_mark(world->timer, "animation");
    }
    characters_enqueue_hitboxes(world->characters, world->timer);
    return true;
}

typedef struct PoseCapture {
    ARRAY(SnapshotCharacter) characters;
    ARRAY(Affine) bones;
    ARRAY(float) morph_weights;
    Buffer shared_bones;
} PoseCapture;

static SnapshotCharacter describe_character(const Character *character, const Animator *animator) {
    if (!character->is_alive) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    CharacterAsset *asset = character->asset;
    return (SnapshotCharacter){asset->model,
                               asset->rig.hidden,
                               asset->model ? animator_first_bone(animator, character->fit.instance) : 0,
                               2 * character->standing_shape.half_size[1],
                               character_state(character),
                               character_asset_retain(asset),
                               .model_serial = asset->serial};
}

static SnapshotCharacter describe_figure(const Figure *figure, const SkeletonSystem *skeletons) {
    if (figure->instance == NO_INDEX || !skeletons->instances.items[figure->instance].is_posed) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    CharacterAsset *asset = skeletons->instances.items[figure->instance].asset;
    float height = asset->rig.height * figure->scale * figure->stretch.y;
    // Figures follow the characters in the list, so a new character shifts them. A teleport count made from the id
    // stops a figure from being interpolated with whatever had its index before.
    return (SnapshotCharacter){asset->model,
                               asset->rig.hidden,
                               animator_first_bone(skeletons->animator, figure->instance),
                               height,
                               {.position = figure->position,
                                .up.y = 1,
                                .height = height,
                                .rotation = figure->rotation,
                                .teleports = ~(uint32_t)(figure->id.id ^ figure->id.id >> 12)},
                               character_asset_retain(asset),
                               .model_serial = asset->serial};
}

static void release_assets(PoseCapture *own) {
    for (; own->characters.count > 0; own->characters.count--) {
        character_asset_release(own->characters.items[own->characters.count - 1].asset);
    }
}

// The index is among the snapshot's characters.
static void point_to_morphs(const keel_world *world, PoseCapture *own, uint32_t index) {
    SnapshotCharacter *shown = &own->characters.items[index];
    if (!shown->model || !shown->model->morph_count) {
        return;
    }
    uint32_t character_count = characters_end(world->characters);
    uint32_t instance = index < character_count ? characters_at(world->characters, index)->fit.instance
                                                : world->figures.list.items[index - character_count].instance;
    if (world->skeletons->instances.items[instance].is_posed) {
        shown->morph_count = shown->model->morph_count;
        shown->morph_weights = own->morph_weights.items + animator_first_morph(world->skeletons->animator, instance);
    }
}

static bool snapshot(keel_world *world, Capture *capture, void *memory) {
    PoseCapture *own = memory;
    Snapshot *out = &capture->snapshot;
    const Animator *animator = world->skeletons->animator;
    uint32_t character_count = characters_end(world->characters);
    out->character_count = character_count + world->figures.list.count;
    out->bone_count = animator ? animator_bone_count(animator) : 0;
    uint32_t morph_end = animator ? animator_morph_end(animator) : 0;
    if (!ARRAY_RESERVE(own->morph_weights, morph_end) || !ARRAY_RESERVE(own->characters, out->character_count) ||
        !ARRAY_RESERVE(own->bones, out->bone_count)) {
        return false;
    }
    release_assets(own);
    own->characters.count = out->character_count;
    out->characters = own->characters.items;
    out->bones = own->bones.items;
    for (uint32_t i = 0; i < out->character_count; i++) {
        own->characters.items[i] =
            i < character_count ? describe_character(characters_at(world->characters, i), animator)
                                : describe_figure(&world->figures.list.items[i - character_count], world->skeletons);
        point_to_morphs(world, own, i);
        keel_body *ground = &own->characters.items[i].state.ground;
        *ground = EXPORTED(world, *ground); // a window shows the program its player's state
    }
    size_t size = out->bone_count * sizeof(Affine);
    if (animator && device_shares_gl_context(world->device)) {
        buffer_reserve(world->device, &own->shared_bones, size);
        buffer_copy(world->device, &own->shared_bones, 0, animator_bones(animator), 0, size);
        out->shared_bones = &own->shared_bones;
    }
    // The bones are read even when they are shared, since sharing may fail at any frame. The fence covers the copy too.
    if (animator) {
        buffer_read_later(world->device, animator_bones(animator), own->bones.items, size, &capture->fence);
        buffer_read_later(world->device, animator_morph_weights(animator), own->morph_weights.items,
                          morph_end * sizeof(float), &capture->fence);
    }
    return true;
}

static void free_snapshot(void *memory) {
    PoseCapture *own = memory;
    release_assets(own);
    free(own->characters.items);
    free(own->bones.items);
    free(own->morph_weights.items);
    buffer_free(&own->shared_bones);
}

const WorldSystem pose_system = {"pose", .enqueue = enqueue, .snapshot = snapshot, .free_snapshot = free_snapshot,
                                 .snapshot_memory_size = sizeof(PoseCapture)};

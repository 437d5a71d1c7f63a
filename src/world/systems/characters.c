// The row for characters, with their skeletons, ragdolls and figures.
#include "character/animation.h"
#include "compute/gl_interop.h"
#include "world/capture_internal.h"
#include "world/state.h"

static bool create(keel_world *world) {
    world->characters = characters_create(world->device, world->physics, &world->def);
    return world->characters != NULL;
}

static void destroy(keel_world *world) {
    characters_destroy(world->characters);
}

static bool decide(keel_world *world, TickContext *tick) {
    (void)tick;
    return characters_decide(world->characters);
}

static bool enqueue(keel_world *world, TickContext *tick) {
    characters_enqueue(world->characters, tick->timer);
    return true;
}

static bool gather(keel_world *world, TickContext *tick) {
    (void)tick;
    characters_send(world->characters, &world->readback);
    return true;
}

static bool conclude(keel_world *world, TickContext *tick) {
    (void)tick;
    return characters_conclude(world->characters, &world->readback);
}

static bool save(keel_world *world, ByteWriter *writer) {
    characters_save(world->characters, writer);
    acting_save(world->characters, writer);
    return true;
}

static bool restore(keel_world *world, RestoreContext *from) {
    return characters_load(world->characters, from->old->characters, &from->state) &&
           acting_load(world->characters, &from->state) &&
           (!world->player.id || characters_find(world->characters, world->player) || FAIL("its player is missing"));
}

static bool save_cache(keel_world *world, ByteWriter *writer) {
    size_t controllers = bytes_open_block(writer);
    characters_save_cache(world->characters, writer);
    bytes_close_block(writer, controllers);
    acting_save_cache(world->characters, writer);
    return true;
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    ByteReader controllers = bytes_get_block(&from->cache);
    return characters_load_cache(world->characters, &controllers) && acting_load_cache(world->characters, &from->cache);
}

// Only posed skeletons count: a free or newly taken instance holds whatever its last user left.
static bool hash_bones(keel_world *world, const Animator *animator, ByteWriter *writer) {
    uint32_t count = animator_joint_count(animator), figure_count;
    const Figure *figures = figures_all(world->characters, &figure_count);
    Affine *bones = NEW(Affine, count);
    bool ok = bones && buffer_read(world->device, animator_joints(animator), 0, bones, count * sizeof *bones);
    for (uint32_t i = 0; ok && i < characters_end(world->characters); i++) {
        const Character *character = characters_at(world->characters, i);
        if (character->doll.is_posed && character->asset->model) {
            bytes_put(writer, bones + animator_first_joint(animator, character->fit.instance),
                      character->asset->model->node_count * sizeof *bones);
        }
    }
    for (uint32_t i = 0; ok && i < figure_count; i++) {
        if (figures[i].is_posed) {
            bytes_put(writer, bones + animator_first_joint(animator, figures[i].stand.instance),
                      figures[i].asset->model->node_count * sizeof *bones);
        }
    }
    free(bones);
    return ok;
}

// Also covers the cache, whose own bytes are not canonical: the controllers' state, and the bones.
static bool hash(keel_world *world, ByteWriter *writer) {
    const Animator *animator = characters_animator(world->characters);
    uint64_t controllers = characters_hash(world->characters, 0);
    BYTES_PUT(writer, controllers);
    return (!animator || hash_bones(world, animator, writer)) && save(world, writer);
}

typedef struct CharacterCapture {
    ARRAY(SnapshotCharacter) characters;
    ARRAY(Affine) bones;
    Buffer shared_bones;
} CharacterCapture;

static SnapshotCharacter describe_character(const Character *character, const Animator *animator) {
    if (!character->is_alive) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    const CharacterAsset *asset = character->asset;
    return (SnapshotCharacter){asset->model, asset->rig.hidden,
                               asset->model ? animator_first_joint(animator, character->fit.instance) : 0,
                               2 * character->statures[0].half_size[1], character_state(character)};
}

static SnapshotCharacter describe_figure(const Figure *figure, const Animator *animator) {
    if (!figure->is_posed) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    const CharacterAsset *asset = figure->asset;
    const Stand *stand = &figure->stand;
    float height = asset->rig.height * stand->scale * stand->stretch.y;
    // Figures follow the characters in the list, so a new character shifts them. A teleport count made from the id
    // stops a figure from being interpolated with whatever had its index before.
    return (SnapshotCharacter){asset->model,
                               asset->rig.hidden,
                               animator_first_joint(animator, stand->instance),
                               height,
                               {.position = stand->position,
                                .up.y = 1,
                                .height = height,
                                .rotation = stand->rotation,
                                .teleports = ~(uint32_t)(stand->id.id ^ stand->id.id >> 12)}};
}

static bool snapshot(keel_world *world, Capture *capture, void *memory) {
    CharacterCapture *own = memory;
    Snapshot *out = &capture->snapshot;
    const Animator *animator = characters_animator(world->characters);
    uint32_t character_count = characters_end(world->characters), figure_count;
    const Figure *figures = figures_all(world->characters, &figure_count);
    out->character_count = character_count + figure_count;
    out->joint_count = animator ? animator_joint_count(animator) : 0;
    if (!ARRAY_RESERVE(own->characters, out->character_count) || !ARRAY_RESERVE(own->bones, out->joint_count)) {
        return false;
    }
    out->characters = own->characters.items;
    out->joints = own->bones.items;
    for (uint32_t i = 0; i < out->character_count; i++) {
        own->characters.items[i] = i < character_count
                                       ? describe_character(characters_at(world->characters, i), animator)
                                       : describe_figure(&figures[i - character_count], animator);
    }
    size_t size = out->joint_count * sizeof(Affine);
    if (animator && device_shares_gl_context(world->device)) {
        buffer_reserve(world->device, &own->shared_bones, size);
        buffer_copy(world->device, &own->shared_bones, 0, animator_joints(animator), 0, size);
        out->shared_joints = &own->shared_bones;
    }
    // The bones are read even when they are shared, since sharing may fail at any frame. The fence covers the copy too.
    if (animator) {
        buffer_read_later(world->device, animator_joints(animator), own->bones.items, size, &capture->fence);
    }
    return true;
}

static void free_snapshot(void *memory) {
    CharacterCapture *own = memory;
    free(own->characters.items);
    free(own->bones.items);
    buffer_free(&own->shared_bones);
}

const WorldSystem character_system = {"characters",
                                      create,
                                      destroy,
                                      .decide = decide,
                                      .enqueue = enqueue,
                                      .gather = gather,
                                      .conclude = conclude,
                                      .tag = "CHAR",
                                      .version = 1,
                                      .save = save,
                                      .restore = restore,
                                      .save_cache = save_cache,
                                      .restore_cache = restore_cache,
                                      .hash = hash,
                                      .snapshot = snapshot,
                                      .free_snapshot = free_snapshot,
                                      .snapshot_memory_size = sizeof(CharacterCapture)};

// The public calls on atlases, sprites and the pixel camera.
#include "def/sized_struct.h"
#include "world/sprite/sprite_system.h"

#include <string.h>

keel_atlas keel_atlas_load(keel_world *world, const keel_atlas_def *given) {
    BEGIN_CALL(world, CALL_CHANGES, (keel_atlas){0});
    keel_atlas_def def = KEEL_ATLAS_DEFAULTS;
    uint32_t atlas;
    bool ok = definition_read(&def, given, "keel_atlas_def") &&
              sprite_library_add_atlas(world->sprites->library, &def, &atlas);
    return (keel_atlas){id_export(&world->ids, ok ? atlas + 1 : 0)};
}

static const Flipbooks *books_of(const keel_world *world, uint32_t atlas) {
    return &world->sprites->library->atlases.items[atlas].books;
}

bool keel_atlas_has(const keel_world *world, keel_atlas atlas, const char *animation) {
    REFUSE_NULL(world, false);
    atlas = IMPORTED(world, atlas);
    uint32_t index;
    return sprite_library_find_atlas(world->sprites->library, atlas, &index) && animation &&
           flipbook_exists(flipbooks_find(books_of(world, index), animation));
}

// Copies the fields that keel_sprite_def and SavedSprite share, in either direction.
#define COPY_SHARED_FIELDS(to, from)                                                                                   \
    ((to).body = (from).body, (to).position = (from).position, (to).angle = (from).angle, (to).tint = (from).tint,     \
     (to).flags = (from).flags, (to).layer = (from).layer, memcpy((to).anchor, (from).anchor, sizeof(to).anchor),      \
     memcpy((to).scale, (from).scale, sizeof(to).scale), memcpy((to).parallax, (from).parallax, sizeof(to).parallax),  \
     memcpy((to).drift, (from).drift, sizeof(to).drift))

bool saved_sprite_check(const SavedSprite *saved) {
    keel_sprite_def def = KEEL_SPRITE_DEFAULTS;
    COPY_SHARED_FIELDS(def, *saved);
    return sprite_def_check(&def);
}

// Validates a definition and fills in the sprite, except its slot and its playback's phase and seed.
static bool read_sprite(const keel_world *world, const keel_sprite_def *given, WorldSprite *sprite) {
    keel_sprite_def def = KEEL_SPRITE_DEFAULTS;
    SavedSprite *saved = &sprite->saved;
    bool is_read = definition_read(&def, given, "keel_sprite_def");
    def.atlas = IMPORTED(world, def.atlas);
    def.body = IMPORTED(world, def.body);
    if (!is_read || !sprite_def_check(&def) ||
        !sprite_library_find_atlas(world->sprites->library, def.atlas, &sprite->atlas) ||
        !flipbooks_require(books_of(world, sprite->atlas), def.animation, &saved->playback.pair) ||
        (def.body.id && !physics_body_index(world->physics, def.body))) {
        return FAIL_IN("sprite definition");
    }
    COPY_SHARED_FIELDS(*saved, def);
    saved->is_backdrop = sprite_def_is_backdrop(&def);
    saved->playback.facing = def.flags & KEEL_FACE_LEFT ? FACING_LEFT : FACING_RIGHT;
    return true;
}

keel_sprite keel_sprite_add(keel_world *world, const keel_sprite_def *def) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_sprite){0});
    WorldSprite read = {0};
    WorldSprite *sprite = read_sprite(world, def, &read) ? slots_take(&world->sprites->sprites) : NULL;
    if (!sprite) {
        return (keel_sprite){0};
    }
    read.slot = sprite->slot;
    read.saved.playback.seed = (uint32_t)read.slot.id;
    *sprite = read;
    return (keel_sprite){id_export(&world->ids, read.slot.id)};
}

bool keel_sprite_set(keel_world *world, keel_sprite sprite, const keel_sprite_def *def) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    sprite = IMPORTED(world, sprite);
    WorldSprite *old = slots_find(&world->sprites->sprites, sprite.id);
    if (!old) {
        return false;
    }
    WorldSprite read = *old;
    if (!read_sprite(world, def, &read)) {
        return false;
    }
    if (read.atlas != old->atlas ||
        read.saved.playback.pair.books[FACING_RIGHT] != old->saved.playback.pair.books[FACING_RIGHT]) {
        read.saved.playback.phase = 0;
    }
    *old = read;
    return true;
}

bool keel_sprite_play(keel_world *world, keel_sprite sprite, const char *animation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    sprite = IMPORTED(world, sprite);
    WorldSprite *found = slots_find(&world->sprites->sprites, sprite.id);
    FlipbookPair pair;
    if (!found || !flipbooks_require(books_of(world, found->atlas), animation, &pair)) {
        return false;
    }
    playback_start(&found->saved.playback, pair);
    return true;
}

bool keel_sprite_get(const keel_world *world, keel_sprite sprite, keel_sprite_state *state) {
    REFUSE_NULL(world, false);
    sprite = IMPORTED(world, sprite);
    const WorldSprite *found = slots_find(&world->sprites->sprites, sprite.id);
    if (!found) {
        return false;
    }
    const FlipbookPlayback *playback = &found->saved.playback;
    const Flipbooks *books = books_of(world, found->atlas);
    keel_sprite_state result = {sizeof result, playback_frame(playback, books), playback_name(playback, books),
                                .finished = playback_finished(playback, books)};
    return definition_write(state, &result, "keel_sprite_state");
}

bool keel_sprite_remove(keel_world *world, keel_sprite sprite) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    sprite = IMPORTED(world, sprite);
    Slot *slot = slots_find(&world->sprites->sprites, sprite.id);
    if (slot) {
        slots_release(&world->sprites->sprites, slot);
    }
    return slot != NULL;
}

bool keel_world_set_pixel_camera(keel_world *world, const keel_pixel_camera *camera) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_pixel_camera read = KEEL_PIXEL_CAMERA_DEFAULTS;
    if (camera &&
        (!definition_read(&read, camera, "keel_pixel_camera") || !pixel_camera_check(&read, world->def.dimensions))) {
        return false;
    }
    world->sprites->camera = camera ? read : (keel_pixel_camera){0};
    return true;
}

// Validates sprite definitions, and loads an atlas from its definition.
#include "sprite/sprite_defs.h"

#include "def/range.h"

static bool pair_check(const char *field, const float values[2], float low, float high) {
    return range_check(field, values[0], low, high) && range_check(field, values[1], low, high);
}

bool draw_layer_check(int32_t layer) {
    return range_check("layer", (float)layer, INT16_MIN, INT16_MAX);
}

static bool pixel_scale_check(float pixels_per_metre) {
    return range_check("pixels_per_metre", pixels_per_metre, 0.01F, 10000);
}

bool sprite_def_is_backdrop(const keel_sprite_def *def) {
    return def->parallax[0] != 1 || def->parallax[1] != 1 || def->drift[0] != 0 || def->drift[1] != 0 ||
           def->flags & (KEEL_REPEAT_X | KEEL_REPEAT_Y | KEEL_FILL_BELOW);
}

bool sprite_def_check(const keel_sprite_def *def) {
    return draw_layer_check(def->layer) && vector_check("position", def->position) &&
           range_check("angle", def->angle, -LARGEST_VALUE, LARGEST_VALUE) &&
           pair_check("anchor", def->anchor, -1000, 1000) && pair_check("scale", def->scale, 1e-4F, 1e4F) &&
           pair_check("parallax", def->parallax, -100, 100) && pair_check("drift", def->drift, -1000, 1000) &&
           (def->flags < 2 * KEEL_FILL_BELOW || FAIL("flags: this Keel does not know 0x%x", def->flags)) &&
           (!sprite_def_is_backdrop(def) || (!def->body.id && def->angle == 0) ||
            FAIL("parallax: a sprite that slides, drifts or repeats can have no body and no angle"));
}

bool tile_map_def_check(const keel_tile_map_def *def, uint32_t dimensions) {
    return (dimensions == 2 || FAIL("rows: a tile map needs a world of two dimensions")) &&
           draw_layer_check(def->layer) && vector_check("position", def->position) &&
           range_check("tile_size", def->tile_size, 0.01F, 1000) && pair_check("parallax", def->parallax, -100, 100) &&
           range_check("friction", def->friction, 0, LARGEST_VALUE);
}

bool pixel_camera_check(const keel_pixel_camera *camera, uint32_t dimensions) {
    return (dimensions == 2 || FAIL("a pixel camera needs a world of two dimensions")) &&
           pixel_scale_check(camera->pixels_per_metre) && range_check("height", camera->height, 0.1F, 10000) &&
           vector_check("position", camera->position) && vector_check("low", camera->low) &&
           vector_check("high", camera->high) &&
           ((camera->low.x <= camera->high.x && camera->low.y <= camera->high.y) ||
            FAIL("high: must not be below or to the left of low"));
}

bool flipbooks_require(const Flipbooks *books, const char *name, FlipbookPair *pair) {
    if (!name) {
        return FAIL("animation: it is NULL");
    }
    *pair = flipbooks_find(books, name);
    return flipbook_exists(*pair) || atlas_require(books->atlas, name, &(uint32_t){0}) || FAIL_IN("animation");
}

static bool set_flipbook(Flipbooks *books, const keel_flipbook *given) {
    if (!given->name || (unsigned)given->mode > KEEL_PLAY_LOOP_RANDOM) {
        return FAIL("flipbooks: each needs a name, and a keel_play_mode");
    }
    if (!range_check("frame_duration", given->frame_duration, 1e-4F, LARGEST_VALUE)) {
        return false;
    }
    if (!flipbooks_set(books, given->name, (Flipbook){given->frame_duration, given->mode})) {
        atlas_require(books->atlas, given->name, &(uint32_t){0});
        log_warning("an animation is ignored: %s", keel_last_error());
    }
    return true;
}

bool atlas_def_load(const keel_atlas_def *def, Atlas **atlas, Flipbooks *books) {
    if (!def->path) {
        return FAIL("path: it is NULL");
    }
    *atlas = pixel_scale_check(def->pixels_per_metre) ? atlas_load(def->path, def->premultiplied) : NULL;
    bool ok = *atlas && flipbooks_create(books, *atlas);
    for (uint32_t i = 0; ok && i < def->flipbook_count; i++) {
        ok = set_flipbook(books, &def->flipbooks[i]);
    }
    return ok;
}

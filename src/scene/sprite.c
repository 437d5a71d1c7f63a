// Reads a scene's "sprites" and "pixel_camera", and a body's "sprite".
#include "scene/reader.h"

typedef struct SpriteEntry {
    keel_sprite_def def; // first, so that the key table can use offsets into keel_sprite_def
    bool flags[6];       // indexed by bit of keel_sprite_def.flags
} SpriteEntry;

#define FLAG(key, bit)                                                                                                 \
    { key, json_boolean, .offset = offsetof(SpriteEntry, flags[bit]) }

static const JsonField sprite_fields[] = {
    {"animation", scene_read_text, offsetof(keel_sprite_def, animation), .required = true},
    JSON_FIELD(keel_sprite_def, atlas, scene_read_atlas_name),
    JSON_FIELD(keel_sprite_def, position, scene_read_vector),
    {"positions", .read = NULL},
    {"rotation", json_degrees, .offset = offsetof(keel_sprite_def, angle)},
    JSON_FIELD(keel_sprite_def, layer, scene_read_draw_layer),
    JSON_FIELD(keel_sprite_def, anchor, scene_read_pair),
    JSON_FIELD(keel_sprite_def, scale, scene_read_pair),
    JSON_FIELD(keel_sprite_def, tint, scene_read_tint),
    JSON_FIELD(keel_sprite_def, parallax, scene_read_pair),
    JSON_FIELD(keel_sprite_def, drift, scene_read_pair),
    FLAG("face_left", 0),
    FLAG("flip_x", 1),
    FLAG("flip_y", 2),
    FLAG("repeat_x", 3),
    FLAG("repeat_y", 4),
    FLAG("fill_below", 5),
    {0},
};

static bool add_sprite(const JsonValue *value, keel_sprite_def def, uint32_t body) {
    SceneSprites *sprites = scene_of(value)->sprites;
    keel_sprite_def checked = def;
    checked.body.id = body != SCENE_NO_BODY;
    return (sprite_def_check(&checked) || json_blame(value)) && ARRAY_PUSH(sprites->sprites, (SceneSprite){def, body});
}

bool scene_read_body_sprite(const JsonValue *value, uint32_t body) {
    const SceneSprites *sprites = scene_of(value)->sprites;
    SpriteEntry entry = {.def = KEEL_SPRITE_DEFAULTS};
    keel_sprite_def *def = &entry.def;
    if (!(json_kind(value) == JSON_STRING ? scene_read_text(value, &def->animation)
                                          : json_fields(value, sprite_fields, &entry))) {
        return false;
    }
    for (uint32_t bit = 0; bit < COUNT_OF(entry.flags); bit++) {
        def->flags |= (uint32_t)entry.flags[bit] << bit;
    }
    def->atlas = def->atlas.id ? def->atlas : scene_atlas_with(sprites, def->animation);
    if (!def->atlas.id) {
        return JSON_FAIL(value, "a sprite needs an atlas: list one in the scene's \"atlases\"");
    }
    if (!flipbooks_require(&sprites->atlases.items[def->atlas.id - 1].books, def->animation, &(FlipbookPair){0})) {
        return JSON_FAIL_AT(value);
    }
    JsonValue positions;
    if (!json_find(value, "positions", &positions)) {
        return add_sprite(value, *def, body);
    }
    bool ok = json_expect(&positions, JSON_LIST);
    for (JsonValue position = {0}; ok && json_next(&positions, &position);) {
        ok = scene_read_vector(&position, &def->position) && add_sprite(value, *def, body);
    }
    return ok;
}

bool scene_read_sprite(const JsonValue *value, void *out) {
    (void)out;
    return scene_read_body_sprite(value, SCENE_NO_BODY);
}

bool scene_read_pixel_camera(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(keel_pixel_camera, pixels_per_metre, json_float),
                                       JSON_FIELD(keel_pixel_camera, height, json_float),
                                       JSON_FIELD(keel_pixel_camera, background, json_color),
                                       JSON_FIELD(keel_pixel_camera, position, scene_read_vector),
                                       JSON_FIELD(keel_pixel_camera, low, scene_read_vector),
                                       JSON_FIELD(keel_pixel_camera, high, scene_read_vector),
                                       {0}};
    SceneSprites *sprites = ((Scene *)out)->sprites;
    keel_pixel_camera *camera = &sprites->camera;
    *camera = KEEL_PIXEL_CAMERA_DEFAULTS;
    if (sprites->atlases.count) {
        camera->pixels_per_metre = sprites->atlases.items->def.pixels_per_metre;
    }
    return (scene_is_flat(value) || JSON_FAIL(value, "it needs \"dimensions\": 2")) &&
           json_fields(value, fields, camera) && (pixel_camera_check(camera, 2) || json_blame(value));
}
